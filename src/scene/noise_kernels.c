/* SPDX-License-Identifier: MIT */
#include "scene/noise_kernels.h"

#include "base/plane.h"
#include "base/simd/vector.h"

static void
haar (const int16_t *top, const int16_t *bottom, int n_blocks, int16_t *mean, int16_t *detail)
{
  for (int i = 0; i < n_blocks; i += LANES_16, top += 2 * LANES_16, bottom += 2 * LANES_16) {
    const VecI16 t0 = load_i16 (top), t1 = load_i16 (top + LANES_16);
    const VecI16 b0 = load_i16 (bottom), b1 = load_i16 (bottom + LANES_16);
    const VecI16 a = evens_i16 (t0, t1), b = odds_i16 (t0, t1);
    const VecI16 c = evens_i16 (b0, b1), d = odds_i16 (b0, b1);
    const VecI16 across = abs_i16 (average_i16 (a, c) - average_i16 (b, d));
    const VecI16 down = abs_i16 (average_i16 (a, b) - average_i16 (c, d));
    const VecI16 diagonal = abs_i16 (average_i16 (a, d) - average_i16 (b, c));

    store_i16 (mean + i, average_i16 (average_i16 (a, b), average_i16 (c, d)));
    store_i16 (detail + i, add_saturated_i16 (average_i16 (across, down), diagonal >> 1));
  }
}

/* Of values that are not negative. */
VECTOR_INLINE VecI32
add_pairs (VecI16 values)
{
  return ((VecI32) values & 0xffff) + ((VecI32) values >> 16);
}

static int
select_rank (int16_t *values, int count, int rank)
{
  int found = 0;

  for (int i = count; i % ROW_ALIGN; i++)
    values[i] = INT16_MAX;
  for (int bit = 1 << 14; bit; bit >>= 1) {
    const VecI16 trial = splat_i16 ((int16_t) (found | bit));
    VecI16 below = { 0 };

    for (int i = 0; i < count; i += LANES_16)
      below -= load_i16 (values + i) < trial;
    if (sum_lanes_i32 (add_pairs (below)) <= rank)
      found |= bit;
  }
  return found;
}

static int32_t
capped_sum (const int16_t *values, int count, int cap)
{
  VecI32 sum = { 0 };

  for (int i = 0; i < count; i += LANES_16)
    sum += add_pairs (min_i16 (load_i16 (values + i), splat_i16 ((int16_t) cap)));
  return sum_lanes_i32 (sum);
}

VECTOR_INLINE VecI16
diagonal_detail (const int16_t *top, const int16_t *bottom)
{
  return abs_i16 (average_i16 (load_i16 (top), load_i16 (bottom + 1)) -
                  average_i16 (load_i16 (top + 1), load_i16 (bottom)));
}

static void
quiet_details (const int16_t *const rows[4], int width, int16_t *details)
{
  for (int x = 0; x < width; x += LANES_16)
    store_i16 (details + x, min_i16 (diagonal_detail (rows[0] + x, rows[1] + x),
                                diagonal_detail (rows[2] + x, rows[3] + x)));
}

static void
quiet_values (const int16_t *first, const int16_t *second, int width, int16_t *sizes)
{
  for (int x = 0; x < width; x += LANES_16)
    store_i16 (
        sizes + x, min_i16 (abs_i16 (load_i16 (first + x)), abs_i16 (load_i16 (second + x))));
}

VECTOR_INLINE VecI16
mean_121 (VecI16 a, VecI16 b, VecI16 c)
{
  return average_i16 (average_i16 (a, c), b);
}

VECTOR_INLINE VecI16
largest (VecI16 a, VecI16 b, VecI16 c)
{
  return max_i16 (max_i16 (a, c), b);
}

VECTOR_INLINE void
filter_3x3 (const int16_t *const rows[3], int width, VecI16 (*combine) (VecI16, VecI16, VecI16),
    int16_t *to)
{
  for (int x = 0; x < width; x += LANES_16) {
    VecI16 across[3];

    for (int row = 0; row < 3; row++)
      across[row] = combine (
          load_i16 (rows[row] + x - 1), load_i16 (rows[row] + x), load_i16 (rows[row] + x + 1));
    store_i16 (to + x, combine (across[0], across[1], across[2]));
  }
}

static void
blur (const int16_t *const rows[3], int width, int16_t *to)
{
  filter_3x3 (rows, width, mean_121, to);
}

static void
dilate (const int16_t *const rows[3], int width, int16_t *to)
{
  filter_3x3 (rows, width, largest, to);
}

const NoiseKernels ISA_NAME (rlx_noise_kernels) = {
  .haar = haar,
  .select = select_rank,
  .capped_sum = capped_sum,
  .quiet_details = quiet_details,
  .quiet_values = quiet_values,
  .blur = blur,
  .dilate = dilate,
};
