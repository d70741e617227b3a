/* SPDX-License-Identifier: MIT */
#include "scene/prediction.h"

#include <string.h>

/* Subjects turn and bend, and one block sees little of them, so their mean keeps one frame. */
#define SUBJECT_FRAMES 1

Prediction
rlx_prediction_new (Arena *arena, const Scene *scene)
{
  Prediction prediction = { 0 };

  for (int plane = 0; plane <= scene->n_planes; plane++) {
    Plane *cells = plane < scene->n_planes ? &prediction.cells[plane] : &prediction.ages;

    /* Tiles are fetched whole. */
    *cells =
        rlx_plane_new (arena, scene->sigma.width, round_up (scene->sigma.height, TILE_CELLS_Y));
    cells->height = scene->sigma.height;
  }
  return prediction;
}

/* The cells of a span of `length` pixels that come from within it, when it is shifted. */
static Band
cells_from_within (int shift, int length)
{
  return (Band){ shift < 0 ? divide_up (-shift, CELL_SIZE) : 0,
    shift > 0 ? max_int (length - shift, 0) / CELL_SIZE : divide_up (length, CELL_SIZE) };
}

/* Of those in `cells`, which the tile at (x, y) has moved by `shift`. */
static void
forget_cells_from_outside (
    const Plane *ages, const Scene *scene, int x, int y, Shift shift, uint32_t cells)
{
  const Band columns = cells_from_within (shift.x, scene->width);
  const Band rows = cells_from_within (shift.y, scene->height);

  if (x >= columns.first && x + TILE_CELLS_X <= columns.end && y >= rows.first &&
      y + TILE_CELLS_Y <= rows.end)
    return;
  for (; cells; cells &= cells - 1) {
    const int column = x + __builtin_ctz (cells) % TILE_CELLS_X,
              row = y + __builtin_ctz (cells) / TILE_CELLS_X;

    if (column < columns.first || column >= columns.end || row < rows.first || row >= rows.end)
      plane_row (ages, row)[column] = 0;
  }
}

static void
copy_rows (const Plane *from, Band rows, const Plane *to)
{
  memcpy (plane_row (to, rows.first), plane_row (from, rows.first),
      (size_t) ((rows.end - rows.first - 1) * from->stride + from->width) * sizeof *from->data);
}

void
rlx_predict_tiles (const Prediction *prediction, const MotionKernels *kernels, const Scene *scene,
    const Plane *ages, int tile_y)
{
  const Plane *cells = scene->picture.at[SCALE_CELL];
  const TileMotion *motion = scene_motion_row (scene, tile_y);
  const Band rows = plane_band (ages, TILE_CELLS_Y, tile_y);

  for (int plane = 0; plane < scene->n_planes; plane++)
    copy_rows (&cells[plane], rows, &prediction->cells[plane]);
  copy_rows (ages, rows, &prediction->ages);
  for (int x = 0; x < ages->width; x += TILE_CELLS_X, motion++) {
    if (!tile_moves (motion))
      continue;
    for (int plane = 0; plane < scene->n_planes; plane++)
      kernels->fetch (&cells[plane], x, rows.first, motion, UNITS_MAX, &prediction->cells[plane]);
    kernels->fetch (ages, x, rows.first, motion, SUBJECT_FRAMES, &prediction->ages);
    forget_cells_from_outside (
        &prediction->ages, scene, x, rows.first, motion->camera, ~motion->subject_cells);
    if (motion->subject_cells)
      forget_cells_from_outside (
          &prediction->ages, scene, x, rows.first, motion->subject, motion->subject_cells);
  }
}
