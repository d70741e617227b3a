/* SPDX-License-Identifier: MIT */
/* A macroblock's part of a plane. Only *_kernels.c includes this. */
#pragma once

#include "base/simd/squares.h"
#include "segment/belief/graph.h"

/* A block's samples in one plane, with one more all round. */
typedef struct {
  const int16_t *corner;
  ptrdiff_t stride;
} View;

typedef int16_t SpareRows[BLOCK_SIDE + 2][BLOCK_SIDE + 2];

static __attribute__ ((noinline, unused)) View
copy_rows (const Plane *plane, int x, int y, SpareRows spare)
{
  for (int row = 0; row < BLOCK_SIDE + 2; row++)
    memcpy (spare[row], plane_row_clamped (plane, y + row - 1) + x - 1, sizeof spare[row]);
  return (View){ &spare[1][1], BLOCK_SIDE + 2 };
}

/* Planes have no rows beyond the frame, so blocks there look at a copy. */
VECTOR_INLINE View
view_of (const Plane *plane, const Macroblock *block, Scale scale, SpareRows spare)
{
  const int x = block->x >> scale, y = block->y >> scale;

  return y > 0 && y + (BLOCK_SIDE >> scale) < plane->height
             ? (View){ plane_row (plane, y) + x, plane->stride }
             : copy_rows (plane, x, y, spare);
}

/* Only the block's own cells, as another task may be writing those beside them. */
VECTOR_INLINE View
view_of_cells (const Plane *cells, const Macroblock *block, SpareRows spare)
{
  const int x = block->x / CELL_SIZE, y = block->y / CELL_SIZE, side = BLOCK_SIDE / CELL_SIZE;

  if (y + side <= cells->height)
    return (View){ plane_row (cells, y) + x, cells->stride };
  for (int row = 0; row < side; row++)
    memcpy (spare[row], plane_row_clamped (cells, y + row) + x, side * sizeof *spare[row]);
  return (View){ spare[0], BLOCK_SIDE + 2 };
}
