/* SPDX-License-Identifier: MIT */
/* What both analysers work from: the picture averaged over time wherever it is still, its noise,
 * and the parts of it that are worth another look. */
#pragma once

#include <relax/relax.h>

#include "base/compute.h"
#include "base/plane.h"
#include "input/source.h"
#include "scene/noise.h"

#define CELL_SIZE 4 /* pixels a side; motion is judged cell by cell */
#define TILE_WIDTH 32
#define TILE_HEIGHT 16
#define TILE_CELLS_X (TILE_WIDTH / CELL_SIZE)
#define TILE_CELLS_Y (TILE_HEIGHT / CELL_SIZE)
#define MEAN_FRAMES 16 /* the most frames that the running mean spans */

typedef struct {
  /* Fixed for the life of the arena. */
  int width, height;
  int n_planes; /* 1, or 3 with colour */

  /* The running mean: this frame alone wherever it moved. Rows are extended into their padding. */
  Plane mean[MAX_PLANES];
  /* The same, averaged over each cell; extended too. */
  Plane cells[MAX_PLANES];
  /* For each cell, the frames in its mean: 1 where it moved, and at most MEAN_FRAMES. Extended. */
  Plane age;
  /* For each tile, nonzero if it must be analysed. Elsewhere the last result stands. Tiles at
   * rest fall due now and then, so results follow slow changes. */
  Plane due;

  Noise noise[MAX_PLANES];    /* of a single frame */
  float contrast[MAX_PLANES]; /* the picture's standard deviation, in working units */
  float activity; /* of intensity: the mean size of the difference between neighbouring cells */
  Rect picture;   /* the frame less any black bars */
  Levels levels;

  bool fresh; /* there is no history: every age is 1 and every tile is due */
  bool cut;   /* most of the picture has just changed at once */
} Scene;

/* Marks each lone tile between two marked ones, as starting a new run costs more than a tile. */
static inline void
bridge_tiles (int16_t *marked, int count)
{
  for (int tile = 1; tile + 1 < count; tile++)
    marked[tile] |= marked[tile - 1] & marked[tile + 1];
}
