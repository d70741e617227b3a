/* SPDX-License-Identifier: MIT */
#include "segment/rank_kernels.h"

#include "base/simd/lanes.h"

#define MOST_STEP 16

VECTOR_INLINE void
rank_rows (const int16_t *a, const int16_t *b, const int16_t *c, int width, Rank rank, int16_t *to)
{
  for (int x = 0; x < width; x += LANES_16) {
    const VecI16 low = min_i16 (load_i16 (a + x), load_i16 (b + x));
    const VecI16 high = max_i16 (load_i16 (a + x), load_i16 (b + x)), third = load_i16 (c + x);

    store_i16 (to + x, rank == RANK_LEAST  ? min_i16 (low, third)
                       : rank == RANK_MOST ? max_i16 (high, third)
                                           : max_i16 (low, min_i16 (high, third)));
  }
}

VECTOR_INLINE void
filter_by (const Plane from, const Plane to, Rank rank, int step, int16_t *spare)
{
  for (int y = 0; y < from.height; y++) {
    rank_rows (plane_row_clamped (&from, y - step), plane_row (&from, y),
        plane_row_clamped (&from, y + step), from.width, rank, spare);

    const int16_t first = spare[0], last = spare[from.width - 1];

    for (int x = 0; x < MOST_STEP; x++)
      spare[x - MOST_STEP] = first;
    for (int x = 0; x < MOST_STEP; x++)
      spare[from.width + x] = last;
    rank_rows (spare - step, spare, spare + step, from.width, rank, plane_row (&to, y));
  }
}

static void
filter (const Plane *from, const Plane *to, Rank rank, int step, int16_t *spare)
{
  if (rank == RANK_LEAST)
    filter_by (*from, *to, RANK_LEAST, step, spare);
  else if (rank == RANK_MEDIAN)
    filter_by (*from, *to, RANK_MEDIAN, step, spare);
  else
    filter_by (*from, *to, RANK_MOST, step, spare);
}

const RankKernels ISA_NAME (rlx_rank_kernels) = {
  .filter = filter,
};
