/* SPDX-License-Identifier: MIT */
#include "scene/filter_kernels.h"

#include "base/simd/lanes.h"

#define LANE_OF_TILE(i) ((i) / TILE_CELLS_X)

/* The value of its tile for each cell from `cell` on. */
VECTOR_INLINE VecI16
load_tiles (const int16_t *tiles, int cell)
{
  const VecI16 values = load_i16 (tiles + cell / TILE_CELLS_X);

  return __builtin_shufflevector (values, values, EACH_LANE_16 (LANE_OF_TILE));
}

VECTOR_INLINE VecI16
excess_over (VecI16 size, VecI16 allowed)
{
  return (VecI16) sub_saturated_u16 ((VecU16) size, (VecU16) allowed);
}

static void
compare (const CellComparison *shared, int n_cells)
{
  const CellComparison row = *shared; /* a copy that the stores cannot alias */

  for (int i = 0; i < n_cells; i += LANES_16) {
    const VecI16 now = load_i16 (row.now[1] + i), difference = now - load_i16 (row.predicted + i);
    const VecI16 across = max_i16 (abs_i16 (load_i16 (row.now[1] + i - 1) - now),
        abs_i16 (load_i16 (row.now[1] + i + 1) - now));
    const VecI16 down = max_i16 (
        abs_i16 (load_i16 (row.now[0] + i) - now), abs_i16 (load_i16 (row.now[2] + i) - now));
    const VecI16 structure =
        excess_over (max_i16 (across, down), load_tiles (row.least_structure, i));
    const VecI16 allowed = scale_i16 (structure, splat_i16 (row.allowance));
    const VecI16 mismatch = excess_over (abs_i16 (difference), structure >> 1);

    store_i16 (row.residual + i, difference - max_i16 (min_i16 (difference, allowed), -allowed));
    store_i16 (row.mismatch + i,
        row.is_first_plane ? mismatch : max_i16 (mismatch, load_i16 (row.mismatch + i)));
  }
  store_i16 (row.residual + n_cells, (VecI16){ 0 });
}

/* How hard the test is, for a vector of cells. */
typedef struct {
  VecI16 strictness, no_subject;
} Judge;

VECTOR_INLINE Judge
load_judge (const TileNoise *tiles, int cell)
{
  return (Judge){ load_tiles (tiles->strictness, cell), load_tiles (tiles->no_subject, cell) };
}

VECTOR_INLINE VecI16
passes (VecI16 size, Judge judge, Limit limit)
{
  return (scale_i16 (size, judge.strictness) > limit.noise) &
         (size > (judge.no_subject & limit.least));
}

static void
test (const int16_t *const residual[3], const TileNoise *tiles, const Limit limits[2], int n_cells,
    int16_t *changed)
{
  const Limit cell = limits[0], block = limits[1];

  for (int i = 0; i < n_cells; i += LANES_16) {
    const Judge judge = load_judge (tiles, i);
    VecI16 sum = { 0 };

#pragma GCC unroll 9
    for (int near = 0; near < 9; near++)
      sum = add_saturated_i16 (sum, load_i16 (residual[near / 3] + i + near % 3 - 1));
    store_i16 (changed + i,
        load_i16 (changed + i) | passes (abs_i16 (load_i16 (residual[1] + i)), judge, cell) |
            passes (abs_i16 (max_i16 (sum, splat_i16 (-INT16_MAX))), judge, block));
  }
  store_i16 (changed + n_cells, (VecI16){ 0 });
}

/* The largest in each cell, of the values in its columns. */
VECTOR_INLINE VecI16
cell_peaks (const VecI16 columns[CELL_SIZE])
{
  return pair_peaks (pair_peaks (columns[0], columns[1]), pair_peaks (columns[2], columns[3]));
}

VECTOR_INLINE VecI16
cell_ranges (const PlaneRows *luma, int cell)
{
  VecI16 high[CELL_SIZE] = { 0 }, low[CELL_SIZE] = { 0 }; /* the low ones counted from the top */

  UNROLLED
  for (int part = 0; part < CELL_SIZE; part++) {
    UNROLLED
    for (int row = 0; row < CELL_SIZE; row++) {
      const VecI16 value = load_i16 (luma->now[row] + CELL_SIZE * cell + part * LANES_16);

      high[part] = max_i16 (high[part], value);
      low[part] = max_i16 (low[part], value ^ UNITS_MAX);
    }
  }
  return cell_peaks (high) - (cell_peaks (low) ^ UNITS_MAX);
}

/* A thin line can move within a cell and leave its mean as it was. A pixel that is off by less than
 * half the range of its cell has moved by less than half a pixel. */
VECTOR_INLINE VecI16
has_changed_sample (const PlaneRows *luma, int cell, Judge judge, Limit limit)
{
  VecI16 columns[CELL_SIZE] = { 0 }, peak, suspect;

  UNROLLED
  for (int part = 0; part < CELL_SIZE; part++) {
    const int x = CELL_SIZE * cell + part * LANES_16;

    UNROLLED
    for (int row = 0; row < CELL_SIZE; row++)
      columns[part] = max_i16 (columns[part],
          abs_i16 (load_i16 (luma->now[row] + x) - load_i16 (luma->before[row] + x)));
  }
  peak = cell_peaks (columns);
  suspect = passes (peak, judge, limit);
  return any_i8 ((VecI8) suspect) ? suspect & (peak > cell_ranges (luma, cell) >> 1) : suspect;
}

VECTOR_INLINE void
blend_plane (const PlaneRows *plane, int side, int cell, VecI16 keep)
{
  VecI16 keeps[4] = { zip_low_i16 (keep, keep), zip_high_i16 (keep, keep) };

  if (side == 4) {
    keeps[3] = zip_high_i16 (keeps[1], keeps[1]);
    keeps[2] = zip_low_i16 (keeps[1], keeps[1]);
    keeps[1] = zip_high_i16 (keeps[0], keeps[0]);
    keeps[0] = zip_low_i16 (keeps[0], keeps[0]);
  }
  UNROLLED
  for (int row = 0; row < side; row++) {
    UNROLLED
    for (int part = 0; part < side; part++) {
      const int x = side * cell + part * LANES_16;
      const VecI16 now = load_i16 (plane->now[row] + x);

      if (part * VECTOR_BYTES % CACHE_LINE_BYTES == 0) {
        __builtin_prefetch (plane->next_now[row] + x, 1);
        __builtin_prefetch (plane->next_mean[row] + x, 0, 2);
      }
      store_i16 (plane->now[row] + x,
          now - scale_i16 (now - load_i16 (plane->before[row] + x), keeps[part]));
    }
  }
}

/* Of the even or the odd cells, whose means keep `left` of the variance of the fleeting noise. */
VECTOR_INLINE VecI32
sigma_of (const TileNoise *noise, int cell, bool odd, VecF32 left)
{
  const VecF32 fixed = half_to_f32 (load_tiles (noise->fixed, cell), odd);
  const VecF32 fleeting = half_to_f32 (load_tiles (noise->fleeting, cell), odd);

  return __builtin_convertvector(
      min_f32 (sqrt_f32 (fixed * fixed + fleeting * fleeting * left) + 0.5f, splat_f32 (INT16_MAX)),
      VecI32);
}

static void
blend (const CellBlend *shared)
{
  const CellBlend row = *shared; /* a copy that the stores cannot alias */

  for (int i = 0; i < row.n_cells; i += LANES_16) {
    const Judge judge = load_judge (&row.noise, i);
    const VecI16 carried = load_i16 (row.carried_ages + i);
    const VecI16 lost = passes (load_i16 (row.mismatch + i),
                            (Judge){ judge.strictness, splat_i16 (-1) }, row.cell_limit) |
                        (carried == 0);
    VecI16 changed = has_changed_sample (&row.planes[0], i, judge, row.sample_limit), age;
    VecI32 keep[2], sigma[2];

#pragma GCC unroll 9
    for (int near = 0; near < 9; near++)
      changed |= load_i16 (row.changed[near / 3] + i + near % 3 - 1);
    age = min_i16 ((carried & ~changed) + 1, splat_i16 (row.most_age));
    UNROLLED
    for (int odd = 0; odd < 2; odd++) {
      const VecF32 share = 1 / half_to_f32 (age, odd);

      keep[odd] = __builtin_convertvector(32768 - 32768 * share, VecI32);
      sigma[odd] = sigma_of (&row.noise, i, odd, min_f32 (row.repeats * share, splat_f32 (1)));
    }
    store_i16 (row.ages + i, age);
    store_i16 (row.sigma + i, (VecI16) (sigma[0] | sigma[1] << 16));
    store_i16 (row.remembered + i, ~lost);
    store_i16 (row.youngest + i, min_i16 (age, load_i16 (row.youngest + i)));

    blend_plane (&row.planes[0], CELL_SIZE, i, (VecI16) (keep[0] | keep[1] << 16));
    for (int plane = 1; plane < row.n_planes; plane++)
      blend_plane (&row.planes[plane], CELL_SIZE / 2, i, (VecI16) (keep[0] | keep[1] << 16));
  }
}

static void
first_sigma (const TileNoise *noise, int n_cells, int16_t *sigma)
{
  for (int i = 0; i < n_cells; i += LANES_16) {
    const VecI32 even = sigma_of (noise, i, false, splat_f32 (1));

    store_i16 (sigma + i, (VecI16) (even | even << 16));
  }
}

const FilterKernels ISA_NAME (rlx_filter_kernels) = {
  .compare = compare,
  .test = test,
  .blend = blend,
  .first_sigma = first_sigma,
};
