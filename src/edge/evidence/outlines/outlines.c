/* SPDX-License-Identifier: MIT */
#include "edge/evidence/outlines/outlines.h"

/* The net knows things at the sizes that they have in a picture of up to this many pixels. In a
 * larger one it would draw their texture. */
#define MOST_PIXELS (1024 * 576)

/* Tiles at rest take turns to fall due, so in a large frame some always are. While nothing changes,
 * they make do with a map up to this many frames old. */
#define MOST_RESTS 3

#define BLOCK_CELLS (1 << (SCALE_SIXTEENTH - SCALE_CELL))

_Static_assert(NET_CELL == CELL_SIZE, "at full scale, the net's cells are the scene's");

/* Chroma and the result are at the next scale. */
static Scale
scale_shown (const Scene *scene)
{
  Scale scale = SCALE_FULL;

  while (scale + 2 < N_SCALES && (scene->width >> scale) * (scene->height >> scale) > MOST_PIXELS)
    scale++;
  return scale;
}

/* Of the blocks that are valid from corner to corner, so that black bars do not darken it. */
static void
measure_means (const Scene *scene, float means[MAX_PLANES])
{
  const Plane *blocks = scene->picture.at[SCALE_SIXTEENTH];
  int64_t sums[MAX_PLANES] = { 0 }, total = 0;

  for (int y = 0; y < blocks->height; y++) {
    const int16_t *top = plane_row (&scene->validity, y * BLOCK_CELLS);
    const int16_t *bottom = plane_row_clamped (&scene->validity, (y + 1) * BLOCK_CELLS - 1);

    for (int x = 0; x < blocks->width; x++) {
      /* The others count for a trifle, in case there are none. */
      const int weight = 1 | (top[x * BLOCK_CELLS] & bottom[(x + 1) * BLOCK_CELLS - 1] & INT16_MAX);

      total += weight;
      for (int plane = 0; plane < scene->n_planes; plane++)
        sums[plane] += weight * plane_row (&blocks[plane], y)[x];
    }
  }
  for (int plane = 0; plane < scene->n_planes; plane++)
    means[plane] = (float) sums[plane] / (float) total;
}

NetPicture
rlx_outlines_picture (const Scene *scene)
{
  const Scale scale = scale_shown (scene);
  NetPicture picture = {
    .noise = rlx_noise_of_mean (&scene->noise[0], (float) (2 << scale)),
    .sigma = scene->sigma,
    .sigma_shift = (int) scale,
  };

  for (int plane = 0; plane < scene->n_planes; plane++) {
    picture.planes[plane] = scene->picture.at[scale + finest_scale (plane)][plane];
    picture.contrast[plane] = scene->contrast[plane];
  }
  measure_means (scene, picture.mean);
  return picture;
}

Outlines
rlx_outlines_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  const Scale scale = scale_shown (scene);
  const int width = divide_up (scene->width, 1 << scale);
  const int height = divide_up (scene->height, 1 << scale);

  return (Outlines){
    .log_odds = rlx_plane_new (arena, divide_up (width, 2), divide_up (height, 2)),
    .scale = scale + 1,
    .scene = scene,
    .net = rlx_net_new (arena, compute, width, height, scene->n_planes),
    .n_rests = -1,
  };
}

static bool
is_everywhere (const Plane *plane, int16_t value)
{
  for (int y = 0; y < plane->height; y++) {
    const int16_t *row = plane_row (plane, y);
    int16_t differences = 0;

    for (int x = 0; x < plane->width; x++)
      differences |= row[x] ^ value;
    if (differences)
      return false;
  }
  return true;
}

static bool
map_may_stand (const Outlines *outlines)
{
  const Scene *scene = outlines->scene;

  if (scene->moves || outlines->n_rests < 0)
    return false;
  return is_everywhere (&scene->due, 0) ||
         (outlines->n_rests < MOST_RESTS && is_everywhere (&scene->remembered, -1));
}

bool
rlx_outlines_update (Outlines *outlines)
{
  NetPicture picture;

  if (map_may_stand (outlines)) {
    outlines->n_rests = min_int (outlines->n_rests + 1, MOST_RESTS);
    return false;
  }
  outlines->n_rests = 0;
  picture = rlx_outlines_picture (outlines->scene);
  rlx_net_run (outlines->net, &picture, &outlines->log_odds);
  return true;
}
