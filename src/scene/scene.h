/* SPDX-License-Identifier: MIT */
/* All that the analysers know of the stream, and may not change: the picture at a few scales,
 * averaged over time, with the noise, validity, gain and motion of each part. */
#pragma once

#include <string.h>

#include "base/compute.h"
#include "input/source.h"
#include "scene/noise.h"
#include "scene/pyramid.h"
#include "scene/roi.h"

#define MEAN_FRAMES 16 /* the most frames that the running mean spans */
#define SIGMA_ONE 256
#define MAX_SHIFT 60 /* pixels a frame, either way; the padding of a row covers it */

/* From a place in this frame to where it was in the last, in pixels. */
typedef struct {
  int8_t x, y;
} Shift;

/* A tile's cells move with the camera, or with a subject that moves on its own. */
typedef struct {
  Shift camera, subject;
  uint32_t subject_cells; /* a bit for each cell, in reading order */
} TileMotion;

/* How the picture as a whole has moved since the last frame. */
typedef struct {
  float x, y; /* of its centre, in pixels, to the right and down */
  float roll; /* radians, clockwise */
  float zoom; /* the share by which it has grown */
} CameraMotion;

typedef struct {
  /* Fixed for the scene's life, as are the sizes and strides of its planes. */
  Roi roi;
  int width, height; /* of its window */
  int n_planes;      /* 1, or 3 with colour */

  /* The running mean, in this frame's place and light: this frame alone wherever the past does not
   * explain it. Stuck pixels are mended. Beyond the roi
   * it holds a mirror image of what is inside, as far as ROI_MARGIN, and then grey. */
  Pyramid picture;

  Levels levels;
  Noise noise[MAX_PLANES];    /* of a single frame, where it is quiet */
  float contrast[MAX_PLANES]; /* the standard deviation of the valid picture, in working units */
  float activity; /* of intensity: the mean size of the difference between neighbouring cells */

  /* For each cell, with rows extended. */
  /* The root of the variance of the noise that is in the picture there, as a multiple of `noise`,
   * in 256ths. Below SIGMA_ONE where frames have been averaged, above it in a noisier part; never
   * 0. */
  Plane sigma;
  /* 0 outside the roi, and where the frame shows no scene, as in bars, a surround or telemetry;
   * otherwise all ones. Nothing may be learned from such cells. */
  Plane validity;
  /* All ones where the last frame, moved along, showed the same thing, so that its result there is
   * worth remembering. 0 where an analyser must start cold. */
  Plane remembered;
  const Band *shown; /* for each row of cells, the columns of pixels between bars or surrounds */
  Rect bounds;       /* of those, in pixels; never empty */

  /* The gain: how the units of intensity have changed since the last frame, by the light or by a
   * new window on 16-bit input. Whatever an analyser keeps in units must follow it. */
  Exposure exposure;
  float chroma_gain; /* likewise, about UNITS_NEUTRAL */

  /* For each tile. Whatever an analyser keeps by place must follow the motion: see carrier.h. */
  const TileMotion *motion; /* `due.width` to a row; all zero unless `moves` */
  /* Nonzero if the tile must be analysed. Elsewhere the last result, moved along, may stand. Every
   * tile of the roi falls due now and then, so results follow slow changes. No other tile ever
   * does, and no result there is shown. */
  Plane due;
  bool moves;
  int most_shift_y; /* the size of the largest, in pixels */
  CameraMotion camera;

  bool fresh; /* there is no history: nothing is remembered and every tile is due */
  bool cut;   /* the same, as most of the picture has just changed at once */
} Scene;

static inline const TileMotion *
scene_motion_row (const Scene *scene, int tile_y)
{
  return scene->motion + tile_y * scene->due.width;
}

static inline bool
tile_moves (const TileMotion *motion)
{
  return ((uint32_t) (motion->camera.x | motion->camera.y) | motion->subject_cells) != 0;
}

/* Finds the next run of a row's tiles that the camera shifts alike, from run->end up to `end`. */
static inline bool
next_camera_run (const TileMotion *row, int end, Band *run)
{
  run->first = run->end;
  while (
      ++run->end < end && !memcmp (&row[run->end].camera, &row[run->first].camera, sizeof (Shift)))
    ;
  return run->first < end;
}

static inline Band
cells_under (Band columns)
{
  return (Band){ columns.first / CELL_SIZE, divide_up (columns.end, CELL_SIZE) };
}

/* From a pixel to where it was in the last frame. */
static inline Shift
scene_shift_at (const Scene *scene, Place pixel)
{
  const TileMotion *motion = scene_motion_row (scene, pixel.y / TILE_HEIGHT) + pixel.x / TILE_WIDTH;
  const int cell =
      pixel.y % TILE_HEIGHT / CELL_SIZE * TILE_CELLS_X + pixel.x % TILE_WIDTH / CELL_SIZE;

  return motion->subject_cells >> cell & 1 ? motion->subject : motion->camera;
}

static inline bool
scene_is_valid_at (const Scene *scene, int x, int y)
{
  return plane_row (&scene->validity, y / CELL_SIZE)[x / CELL_SIZE];
}

/* Pixel `index` of `count` that cover the picture evenly. A few may not be valid. */
static inline Place
scene_scatter (const Scene *scene, int index, int count)
{
  return roi_scatter (&scene->roi, scene->bounds, SCALE_FULL, index, count);
}

/* Marks each lone tile between two marked ones, as starting a new run costs more than a tile. */
static inline void
bridge_tiles (int16_t *marked, int count)
{
  for (int tile = 1; tile + 1 < count; tile++)
    marked[tile] |= marked[tile - 1] & marked[tile + 1];
}
