/* SPDX-License-Identifier: MIT */
/* A picture at full size and at four halvings of it. */
#pragma once

#include "base/row_bands.h"
#include "base/simd/isa.h"

#define CELL_SIZE 4 /* pixels a side; change is judged cell by cell */

/* A sample at scale n is the mean of 2^n pixels each way. Sizes are rounded up. */
typedef enum {
  SCALE_FULL,
  SCALE_HALF,
  SCALE_CELL,
  SCALE_EIGHTH,
  SCALE_SIXTEENTH,
  N_SCALES,
} Scale;

/* Every row is extended into its padding. Chroma has no full scale. */
typedef struct {
  int n_planes;
  Plane at[N_SCALES][MAX_PLANES];
} Pyramid;

static inline Scale
finest_scale (int plane)
{
  return plane ? SCALE_HALF : SCALE_FULL;
}

static inline const Plane *
pyramid_finest (const Pyramid *pyramid, int plane)
{
  return &pyramid->at[finest_scale (plane)][plane];
}

/* One row of cells of intensity at the three finest scales. The last row stands in for any that are
 * below the frame. */
typedef struct {
  int16_t *pixels[CELL_SIZE], *halves[2], *cells;
} CellRows;

/* From a cell on. */
static inline CellRows
pyramid_cell_rows (const Pyramid *pyramid, int cell, int cell_y)
{
  CellRows rows = { .cells = plane_row (&pyramid->at[SCALE_CELL][0], cell_y) + cell };

  for (int row = 0; row < CELL_SIZE; row++)
    rows.pixels[row] = plane_row_clamped (&pyramid->at[SCALE_FULL][0], CELL_SIZE * cell_y + row) +
                       CELL_SIZE * cell;
  for (int row = 0; row < 2; row++)
    rows.halves[row] = plane_row_clamped (&pyramid->at[SCALE_HALF][0], 2 * cell_y + row) + 2 * cell;
  return rows;
}

Pyramid rlx_pyramid_new (Arena *arena, int width, int height, int n_planes);

void rlx_pyramid_fill (const Pyramid *pyramid, int16_t value);

/* Extends one plane at the scale `from` and makes the coarser ones from it, for one row of the
 * coarsest. Only the `spans`, which are in pixels, have changed. */
void rlx_pyramid_reduce (
    const Pyramid *pyramid, Isa isa, int plane, Scale from, int coarsest_y, BandList spans);
