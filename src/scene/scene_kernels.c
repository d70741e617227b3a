/* SPDX-License-Identifier: MIT */
#include "scene/scene_kernels.h"

#include "base/simd/vector.h"
#include "scene/scene.h"

VECTOR_INLINE VecI16
pair_means (VecI16 a, VecI16 b)
{
  return average_i16 (evens_i16 (a, b), odds_i16 (a, b));
}

VECTOR_INLINE VecI16
pair_peaks (VecI16 a, VecI16 b)
{
  return max_i16 (evens_i16 (a, b), odds_i16 (a, b));
}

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

VECTOR_INLINE int32_t
add_lanes (VecI32 values)
{
  int32_t sum = 0;

  for (int lane = 0; lane < LANES_32; lane++)
    sum += values[lane];
  return sum;
}

static int
select_rank (const int16_t *values, int count, int rank)
{
  int found = 0;

  for (int bit = 1 << 14; bit; bit >>= 1) {
    const VecI16 trial = splat_i16 ((int16_t) (found | bit));
    VecI16 below = { 0 };

    for (int i = 0; i < count; i += LANES_16)
      below -= load_i16 (values + i) < trial;
    if (add_lanes (add_pairs (below)) <= rank)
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
  return add_lanes (sum);
}

VECTOR_INLINE VecI16
column_means (const int16_t *const rows[4], int side, int x)
{
  const VecI16 upper = average_i16 (load_i16 (rows[0] + x), load_i16 (rows[1] + x));

  return side == 2
             ? upper
             : average_i16 (upper, average_i16 (load_i16 (rows[2] + x), load_i16 (rows[3] + x)));
}

VECTOR_INLINE VecI16
half_cell_means (const int16_t *const rows[4], int side, int x)
{
  return pair_means (column_means (rows, side, x), column_means (rows, side, x + LANES_16));
}

static void
cell_means (const int16_t *const rows[4], int side, int n_cells, int16_t *cells)
{
  for (int i = 0; i < n_cells; i += LANES_16) {
    if (side == 2)
      store_i16 (cells + i, half_cell_means (rows, 2, 2 * i));
    else
      store_i16 (cells + i, pair_means (half_cell_means (rows, 4, 4 * i),
                                half_cell_means (rows, 4, 4 * i + 2 * LANES_16)));
  }
}

static void
cell_changes (const int16_t *now, const int16_t *before, int n_cells, int16_t *change)
{
  const VecI16 limit = splat_i16 (CELL_CHANGE_LIMIT);

  for (int i = 0; i < n_cells; i += LANES_16)
    store_i16 (
        change + i, max_i16 (min_i16 (load_i16 (now + i) - load_i16 (before + i), limit), -limit));
  store_i16 (change + n_cells, (VecI16){ 0 });
}

static void
gate (const int16_t *const change[3], int n_cells, const int16_t limits[2], int16_t *fired)
{
  for (int i = 0; i < n_cells; i += LANES_16) {
    VecI16 sum = { 0 };

    for (int row = 0; row < 3; row++)
      sum += load_i16 (change[row] + i - 1) + load_i16 (change[row] + i) +
             load_i16 (change[row] + i + 1);
    store_i16 (fired + i, load_i16 (fired + i) | (abs_i16 (load_i16 (change[1] + i)) > limits[0]) |
                              (abs_i16 (sum) > limits[1]));
  }
  store_i16 (fired + n_cells, (VecI16){ 0 });
}

/* A thin line can move within a cell and leave its mean as it was. */
VECTOR_INLINE VecI16
has_stray_sample (const BlendPlane *luma, int cell, int16_t limit)
{
  VecI16 peaks[CELL_SIZE] = { 0 };

#pragma GCC unroll 4
  for (int part = 0; part < CELL_SIZE; part++) {
    const int x = CELL_SIZE * cell + part * LANES_16;

#pragma GCC unroll 4
    for (int row = 0; row < CELL_SIZE; row++)
      peaks[part] = max_i16 (
          peaks[part], abs_i16 (load_i16 (luma->now[row] + x) - load_i16 (luma->mean[row] + x)));
  }
  return pair_peaks (pair_peaks (peaks[0], peaks[1]), pair_peaks (peaks[2], peaks[3])) > limit;
}

/* 1 - 1 / age, in 32768ths. */
VECTOR_INLINE VecI16
share_to_keep (VecI16 age)
{
  const VecF32 even = half_to_f32 (age, false), odd = half_to_f32 (age, true);

  return (VecI16) (__builtin_convertvector(32768 - 32768 / even, VecI32) |
                   __builtin_convertvector(32768 - 32768 / odd, VecI32) << 16);
}

VECTOR_INLINE VecI16
mix (const int16_t *now, const int16_t *before, VecI16 keep)
{
  return load_i16 (now) - scale_i16 (load_i16 (now) - load_i16 (before), keep);
}

VECTOR_INLINE void
blend_plane (const BlendPlane *plane, int side, int cell, VecI16 keep)
{
  VecI16 keeps[4] = { zip_low_i16 (keep, keep), zip_high_i16 (keep, keep) };

  if (side == 4) {
    keeps[3] = zip_high_i16 (keeps[1], keeps[1]);
    keeps[2] = zip_low_i16 (keeps[1], keeps[1]);
    keeps[1] = zip_high_i16 (keeps[0], keeps[0]);
    keeps[0] = zip_low_i16 (keeps[0], keeps[0]);
  }
  store_i16 (
      plane->cells_after + cell, mix (plane->cells_now + cell, plane->cells_before + cell, keep));
#pragma GCC unroll 4
  for (int row = 0; row < side; row++) {
    const int16_t *now = plane->now[row] + side * cell;
    int16_t *mean = plane->mean[row] + side * cell;

#pragma GCC unroll 4
    for (int part = 0; part < side; part++)
      store_i16 (
          mean + part * LANES_16, mix (now + part * LANES_16, mean + part * LANES_16, keeps[part]));
  }
}

static void
blend (const BlendRow *shared)
{
  const BlendRow row = *shared; /* a copy that the stores cannot alias */

  for (int i = 0; i < row.n_cells; i += LANES_16) {
    VecI16 moved = has_stray_sample (&row.planes[0], i, row.sample_limit);
    VecI16 age = load_i16 (row.age + i), keep;

    for (int near = 0; near < 3; near++)
      moved |= load_i16 (row.fired[near] + i - 1) | load_i16 (row.fired[near] + i) |
               load_i16 (row.fired[near] + i + 1);

    if (row.repeat) {
      age = max_i16 (age & ~moved, splat_i16 (1));
      keep = ~moved & INT16_MAX;
    } else {
      age = min_i16 ((age & ~moved) + 1, splat_i16 (MEAN_FRAMES));
      keep = share_to_keep (age);
    }
    store_i16 (row.age + i, age);
    store_i16 (row.youngest + i, min_i16 (age, load_i16 (row.youngest + i)));

    blend_plane (&row.planes[0], CELL_SIZE, i, keep);
    for (int plane = 1; plane < row.n_planes; plane++)
      blend_plane (&row.planes[plane], CELL_SIZE / 2, i, keep);
  }
}

const SceneKernels ISA_NAME (rlx_scene_kernels) = {
  .haar = haar,
  .select = select_rank,
  .capped_sum = capped_sum,
  .cell_means = cell_means,
  .cell_changes = cell_changes,
  .gate = gate,
  .blend = blend,
};
