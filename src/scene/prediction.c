/* SPDX-License-Identifier: MIT */
#include "scene/prediction.h"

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

/* Of those in `cells`, in each of some tiles that have moved by `shift`. */
static void
forget_cells_from_outside (
    const Plane *ages, const Scene *scene, Band tiles, int y, Shift shift, uint32_t cells)
{
  const Band columns = cells_from_within (shift.x, scene->width);
  const Band rows = cells_from_within (shift.y, scene->height);
  const bool has_rows = y >= rows.first && y + TILE_CELLS_Y <= rows.end;

  for (int x = tiles.first * TILE_CELLS_X; x < tiles.end * TILE_CELLS_X; x += TILE_CELLS_X) {
    if (has_rows && x >= columns.first && x + TILE_CELLS_X <= columns.end)
      continue;
    for (int row = 0; row < TILE_CELLS_Y; row++) {
      const bool has_row = y + row >= rows.first && y + row < rows.end;
      int16_t *age = plane_row (ages, y + row) + x;

      for (int i = 0; i < TILE_CELLS_X; i++)
        age[i] &= (int16_t) - ((has_row & (x + i >= columns.first) & (x + i < columns.end)) |
                                  !(cells >> (TILE_CELLS_X * row + i) & 1));
    }
  }
}

void
rlx_predict_tiles (const Prediction *prediction, const MotionKernels *kernels, const Scene *scene,
    const Plane *ages, int tile_y)
{
  const Plane *cells = scene->picture.at[SCALE_CELL];
  const TileMotion *motion = scene_motion_row (scene, tile_y);
  const int y = tile_y * TILE_CELLS_Y;

  for (Band run = { 0 }; next_camera_run (motion, scene->due.width, &run);) {
    /* The light is measured from a cell and the next. */
    const Band columns = { run.first * TILE_CELLS_X, run.end * TILE_CELLS_X + 1 };
    const Shift shift = motion[run.first].camera;

    for (int plane = 0; plane < scene->n_planes; plane++)
      kernels->fetch (&cells[plane], columns, y, shift, &prediction->cells[plane]);
    kernels->fetch (ages, columns, y, shift, &prediction->ages);
    forget_cells_from_outside (&prediction->ages, scene, run, y, shift, UINT32_MAX);
  }
  for (int tile = 0, x = 0; tile < scene->due.width; tile++, x += TILE_CELLS_X, motion++) {
    if (!motion->subject_cells)
      continue;
    for (int plane = 0; plane < scene->n_planes; plane++)
      kernels->fetch_subject (&cells[plane], x, y, motion, UNITS_MAX, &prediction->cells[plane]);
    kernels->fetch_subject (ages, x, y, motion, SUBJECT_FRAMES, &prediction->ages);
    forget_cells_from_outside (&prediction->ages, scene, (Band){ tile, tile + 1 }, y,
        motion->subject, motion->subject_cells);
  }
}
