/* SPDX-License-Identifier: MIT */
/* From a vector of cells' pixels to their means. Only *_kernels.c includes this. */
#pragma once

#include "base/simd/lanes.h"
#include "scene/pyramid.h"

/* The pixels take CELL_SIZE vectors a row. For each, the means of the upper and the lower two rows.
 */
typedef struct {
  VecI16 of[CELL_SIZE][2];
} RowPairs;

VECTOR_INLINE void
pair_rows (RowPairs *pairs, int part, const VecI16 rows[CELL_SIZE])
{
  pairs->of[part][0] = average_i16 (rows[0], rows[1]);
  pairs->of[part][1] = average_i16 (rows[2], rows[3]);
}

/* The samples of the half scale, by vector and by row. */
typedef struct {
  VecI16 of[2][2];
} Halves;

VECTOR_INLINE Halves
halve_pairs (const RowPairs *pairs)
{
  Halves halves;

  UNROLLED
  for (int i = 0; i < 4; i++)
    halves.of[i / 2][i % 2] =
        pair_means (pairs->of[i / 2 * 2][i % 2], pairs->of[i / 2 * 2 + 1][i % 2]);
  return halves;
}

VECTOR_INLINE VecI16
cell_means (Halves halves)
{
  return pair_means (average_i16 (halves.of[0][0], halves.of[0][1]),
      average_i16 (halves.of[1][0], halves.of[1][1]));
}
