/* SPDX-License-Identifier: MIT */
#include "scene/filter_kernels.h"

#include "scene/halving.h"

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
cell_ranges (const int16_t *const rows[CELL_SIZE], int cell)
{
  VecI16 high[CELL_SIZE], low[CELL_SIZE];

  UNROLLED
  for (int part = 0, x = CELL_SIZE * cell; part < CELL_SIZE; part++, x += LANES_16) {
    const VecI16 a = load_i16 (rows[0] + x), b = load_i16 (rows[1] + x), c = load_i16 (rows[2] + x),
                 d = load_i16 (rows[3] + x);

    high[part] = max_i16 (max_i16 (a, b), max_i16 (c, d));
    low[part] = -min_i16 (min_i16 (a, b), min_i16 (c, d));
  }
  return cell_peaks (high) + cell_peaks (low);
}

/* The largest change of a pixel in each cell. */
static __attribute__ ((noinline)) void
find_peaks (const CellBlend *shared)
{
  const CellBlend blend = *shared; /* a copy that the stores cannot alias */

  for (int cell = 0; cell < blend.n_cells; cell += LANES_16) {
    VecI16 columns[CELL_SIZE];

    UNROLLED
    for (int part = 0; part < CELL_SIZE; part++) {
      const int x = CELL_SIZE * cell + part * LANES_16;
      VecI16 sizes[CELL_SIZE];

      UNROLLED
      for (int row = 0; row < CELL_SIZE; row++)
        sizes[row] = abs_i16 (load_i16 (blend.now[row] + x) - load_i16 (blend.before[row] + x));
      columns[part] = max_i16 (max_i16 (sizes[0], sizes[1]), max_i16 (sizes[2], sizes[3]));
    }
    store_i16 (blend.peaks + cell, cell_peaks (columns));
  }
}

/* A thin line can move within a cell and leave its mean as it was. A pixel that is off by less than
 * half the range of its cell has moved by less than half a pixel. */
VECTOR_INLINE VecI16
has_changed_sample (const CellBlend *blend, int cell, Judge judge)
{
  const VecI16 peak = load_i16 (blend->peaks + cell),
               suspect = passes (peak, judge, blend->sample_limit);

  return any_i8 ((VecI8) suspect) ? suspect & (peak > cell_ranges (blend->now, cell) >> 1)
                                  : suspect;
}

static __attribute__ ((noinline)) void
count_ages (const CellBlend *shared)
{
  const CellBlend row = *shared;

  for (int i = 0; i < row.n_cells; i += LANES_16) {
    const Judge judge = load_judge (&row.noise, i);
    const VecI16 carried = load_i16 (row.carried_ages + i);
    const VecI16 lost = passes (load_i16 (row.mismatch + i),
                            (Judge){ judge.strictness, splat_i16 (-1) }, row.cell_limit) |
                        (carried == 0);
    VecI16 changed = has_changed_sample (&row, i, judge), age;

#pragma GCC unroll 9
    for (int near = 0; near < 9; near++)
      changed |= load_i16 (row.changed[near / 3] + i + near % 3 - 1);
    age = min_i16 ((carried & ~changed) + 1, splat_i16 (row.most_age));
    store_i16 (row.ages + i, age);
    store_i16 (row.remembered + i, ~lost);
    store_i16 (row.due + i, load_i16 (row.due + i) | (age <= row.oldest_due));
  }
}

/* Of the even or the odd cells, whose means keep `left` of the variance of the fleeting noise. */
VECTOR_INLINE VecF32
sigma_of (const TileNoise *noise, int cell, bool odd, VecF32 left)
{
  const VecF32 fixed = half_to_f32 (load_tiles (noise->fixed, cell), odd);
  const VecF32 fleeting = half_to_f32 (load_tiles (noise->fleeting, cell), odd);

  return min_f32 (
      sqrt_f32 (fixed * fixed + fleeting * fleeting * left) + 0.5f, splat_f32 (INT16_MAX));
}

static __attribute__ ((noinline)) void
weigh_ages (const CellBlend *shared)
{
  const CellBlend row = *shared;

  for (int i = 0; i < row.n_cells; i += LANES_16) {
    VecF32 keeps[2], sigmas[2];

    UNROLLED
    for (int odd = 0; odd < 2; odd++) {
      const VecF32 share = 1 / half_to_f32 (load_i16 (row.ages + i), odd);

      keeps[odd] = 32768 - 32768 * share;
      sigmas[odd] = sigma_of (&row.noise, i, odd, min_f32 (row.repeats * share, splat_f32 (1)));
    }
    store_i16 (row.keeps + i, join_halves_f32 (keeps));
    store_i16 (row.sigma + i, join_halves_f32 (sigmas));
  }
}

VECTOR_INLINE VecI16
blend_samples (const int16_t *now, const int16_t *before, VecI16 keep)
{
  return load_i16 (now) - scale_i16 (load_i16 (now) - load_i16 (before), keep);
}

/* A row that stands in for those below the frame is read before it is written. */
static __attribute__ ((noinline)) void
blend_luma (const CellBlend *shared)
{
  const CellBlend blend = *shared;

  for (int cell = 0; cell < blend.n_cells; cell += LANES_16) {
    RowPairs pairs;
    Halves halves;

    UNROLLED
    for (int part = 0; part < CELL_SIZE; part++) {
      const VecI16 keep = load_fourfold_i16 (blend.keeps + cell + part * LANES_16 / CELL_SIZE);
      const int x = CELL_SIZE * cell + part * LANES_16;
      VecI16 means[CELL_SIZE];

      UNROLLED
      for (int row = 0; row < CELL_SIZE; row++)
        means[row] = blend_samples (blend.now[row] + x, blend.before[row] + x, keep);
      UNROLLED
      for (int row = 0; row < CELL_SIZE; row++)
        store_i16 (blend.mean.pixels[row] + x, means[row]);
      pair_rows (&pairs, part, means);
    }
    halves = halve_pairs (&pairs);
    UNROLLED
    for (int i = 3; i >= 0; i--)
      store_i16 (blend.mean.halves[i / 2] + 2 * cell + i % 2 * LANES_16, halves.of[i % 2][i / 2]);
    store_i16 (blend.mean.cells + cell, cell_means (halves));
  }
}

static void
blend_chroma (ChromaBlend plane, const int16_t *keeps, int n_cells)
{
  for (int x = 0; x < 2 * n_cells; x += LANES_16) {
    const VecI16 keep = zip_low_i16 (load_i16 (keeps + x / 2), load_i16 (keeps + x / 2));
    VecI16 means[2];

    UNROLLED
    for (int row = 0; row < 2; row++)
      means[row] = blend_samples (plane.now[row] + x, plane.before[row] + x, keep);
    store_i16 (plane.mean[0] + x, means[0]);
    store_i16 (plane.mean[1] + x, means[1]);
  }
}

/* As one loop, these steps would be too long a chain for the processor to overlap with the next. */
static void
blend (const CellBlend *row)
{
  find_peaks (row);
  count_ages (row);
  weigh_ages (row);
  blend_luma (row);
  for (int plane = 1; plane < row->n_planes; plane++)
    blend_chroma (row->chroma[plane - 1], row->keeps, row->n_cells);
}

static void
first_sigma (const TileNoise *noise, int n_cells, int16_t *sigma)
{
  for (int i = 0; i < n_cells; i += LANES_16) {
    const VecF32 even = sigma_of (noise, i, false, splat_f32 (1));

    store_i16 (sigma + i, join_halves_f32 ((VecF32[]){ even, even }));
  }
}

const FilterKernels ISA_NAME (rlx_filter_kernels) = {
  .compare = compare,
  .test = test,
  .blend = blend,
  .first_sigma = first_sigma,
};
