/* SPDX-License-Identifier: MIT */
#include "edge/evidence/salience.h"

#include <string.h>

#define BAND_CELLS (EVIDENCE_BAND_ROWS / CELL_SIZE)
#define BORDER_PIXELS 3

static bool
is_at_border (int cell, int size)
{
  return cell == 0 || cell >= (size - BORDER_PIXELS) / CELL_SIZE;
}

Salience
rlx_salience_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  const int n_cells = scene->sigma.width;
  const Salience salience = {
    .kernels = ISA_KERNELS (rlx_salience_kernels, compute->isa),
    .coarse = rlx_plane_new (arena, n_cells, 2 * BAND_CELLS),
    .texture = rlx_plane_new (arena, n_cells, 2 * BAND_CELLS),
    .smooth_texture = rlx_plane_new (arena, n_cells, 2 * BAND_CELLS),
    .border = rlx_plane_new (arena, n_cells, 2),
    .hopeful = rlx_plane_new (arena, n_cells, 1),
    .gains = rlx_plane_new (arena, n_cells, TILE_CELLS_Y),
  };

  for (int x = 0; !arena->failed && x < n_cells; x++) {
    plane_row (&salience.border, 0)[x] = (int16_t) -is_at_border (x, scene->width);
    plane_row (&salience.border, 1)[x] = -1;
  }
  return salience;
}

static void
rows_around (const Plane *ring, const Scene *scene, int cell_y, int reach, const int16_t *rows[])
{
  for (int near = -reach; near <= reach; near++)
    rows[near + reach] =
        plane_row_wrapped (ring, clamp_int (cell_y + near, 0, scene->sigma.height - 1));
}

void
rlx_salience_begin (const Salience *salience, const Scene *scene, const Tuning *tuning, Band band)
{
  const SalienceKernels *kernels = salience->kernels;
  const int n_cells = scene->sigma.width, n_rows = scene->sigma.height;
  const Band own = { band.first / CELL_SIZE, divide_up (band.end, CELL_SIZE) };
  const Band smoothed = band_widen (own, QUIET_REACH, n_rows),
             described = band_widen (smoothed, 1, n_rows);

  for (int y = described.first; y < described.end; y++) {
    int16_t *coarse = plane_row_wrapped (&salience->coarse, y),
            *texture = plane_row_wrapped (&salience->texture, y);
    const int16_t *cells[MAX_PLANES][3];

    for (int plane = 0; plane < scene->n_planes; plane++)
      rows_around (&scene->picture.at[SCALE_CELL][plane], scene, y, 1, cells[plane]);
    kernels->describe (tuning, cells, scene->n_planes, n_cells, coarse, texture);
    rlx_row_extend (coarse, n_cells);
    rlx_row_extend (texture, n_cells);
  }
  for (int y = smoothed.first; y < smoothed.end; y++) {
    const int16_t *rows[3];

    rows_around (&salience->texture, scene, y, 1, rows);
    kernels->smooth (rows, n_cells, plane_row_wrapped (&salience->smooth_texture, y));
    rlx_row_extend (plane_row_wrapped (&salience->smooth_texture, y), n_cells);
  }
}

void
rlx_salience_judge (const Salience *salience, const Scene *scene, const Tuning *tuning, int tile_y,
    int16_t *promising)
{
  const SalienceKernels *kernels = salience->kernels;
  const int16_t *due = plane_row (&scene->due, tile_y);
  const int n_rows = min_int (TILE_CELLS_Y, scene->sigma.height - tile_y * TILE_CELLS_Y);
  const int16_t *middle = plane_row_clamped (
      pyramid_finest (&scene->picture, 0), tile_y * TILE_HEIGHT + TILE_HEIGHT / 2 - CELL_SIZE / 2);
  const int16_t *below = plane_row_clamped (
      pyramid_finest (&scene->picture, 0), tile_y * TILE_HEIGHT + TILE_HEIGHT / 2 + CELL_SIZE / 2);
  int16_t *hopeful = salience->hopeful.data;
  SalienceRows rows[TILE_CELLS_Y];

  for (int row = 0, y = tile_y * TILE_CELLS_Y; row < n_rows; row++, y++) {
    rows[row].sigma = plane_row (&scene->sigma, y);
    rows[row].border = plane_row (&salience->border, is_at_border (y, scene->height));
    rows_around (&salience->coarse, scene, y, 1, rows[row].coarse);
    rows_around (&salience->smooth_texture, scene, y, QUIET_REACH, rows[row].smooth_texture);
  }
  memset (hopeful, 0, (size_t) scene->due.width * TILE_CELLS_X * sizeof *hopeful);
  for (Span span = { 0 }; rlx_next_span (&scene->due, tile_y, &span);) {
    for (int row = 0; row < n_rows; row++)
      kernels->gains (tuning, &rows[row], span.first / CELL_SIZE, span.end / CELL_SIZE,
          plane_row (&salience->gains, row), hopeful);
  }
  for (int tile = 0; tile < scene->due.width; tile++, hopeful += TILE_CELLS_X) {
    uint64_t words[TILE_CELLS_X * sizeof *hopeful / sizeof (uint64_t)];

    memcpy (words, hopeful, sizeof words);
    /* Stripes as wide as a cell have no gradient between cells, so one row is sampled for them. */
    promising[tile] =
        (int16_t) (due[tile] && (words[0] || words[1] ||
                                    kernels->has_bold_step (middle + tile * TILE_WIDTH,
                                        below + tile * TILE_WIDTH, tuning->bold_step)));
  }
  bridge_tiles (promising, scene->due.width);
}
