/* SPDX-License-Identifier: MIT */
#include "scene/motion_kernels.h"

#include <math.h>

#include "base/simd/lanes.h"

#define BLOCK_SAMPLES (BLOCK_SIDE * BLOCK_SIDE)
/* Noise alone passes this many times its expected misfit in one block of a few hundred. */
#define NOISE_MARGIN 1.6f
/* Interpolation leaves up to this share of a block's own variance at the right offset. */
#define INTERPOLATION_SHARE 0.1f
#define UNALIKE_SHARE 0.3f /* and more than this is another thing */
/* Interpolating noise can all but halve a misfit, so another guess must do better than that. */
#define CLEARLY_BETTER 0.55f
#define SIGNIFICANT_STEP 10.0f /* chi-squared, for two degrees of freedom */
#define MAX_STEPS 3
#define LAST_STEP 0.3f /* samples; a step this short lands where it aims */

/* One row of a block. The same eight lanes on every instruction set, so sums round alike. */
typedef float Row __attribute__ ((vector_size (BLOCK_SIDE * sizeof (float))));
typedef int32_t RowOfInts __attribute__ ((vector_size (BLOCK_SIDE * sizeof (int32_t))));
typedef int16_t RowOfSamples __attribute__ ((vector_size (BLOCK_SIDE * sizeof (int16_t))));
typedef RowOfSamples UnalignedRow __attribute__ ((aligned (1), may_alias));
typedef float HalfRow __attribute__ ((vector_size (BLOCK_SIDE / 2 * sizeof (float))));

/* Macros, as SSE2 has no way to pass these to a function. */
#if VECTOR_BYTES > 16
#define LOAD_ROW(from) \
  ((Row) _mm256_cvtepi32_ps (_mm256_cvtepi16_epi32 (_mm_loadu_si128 ((const void *) (from)))))
#else
#define LOAD_ROW(from) \
  __builtin_convertvector(__builtin_convertvector(*(const UnalignedRow *) (from), RowOfInts), Row)
#endif

typedef struct {
  Row samples[BLOCK_SIDE];
  Row across[BLOCK_SIDE], down[BLOCK_SIDE]; /* gradients, less their means */
} Template;

/* Of the differences from a template, less their mean. */
typedef struct {
  float misfit, across, down; /* the sums of their squares, and of their products with gradients */
} Fit;

VECTOR_INLINE float
sum_row (const Row *row)
{
  const HalfRow half = __builtin_shufflevector (*row, *row, 0, 1, 2, 3) +
                       __builtin_shufflevector (*row, *row, 4, 5, 6, 7);

  return (half[0] + half[2]) + (half[1] + half[3]);
}

VECTOR_INLINE void
load_samples (const Block *block, Template *template)
{
#pragma GCC unroll 8
  for (int y = 0; y < BLOCK_SIDE; y++)
    template->samples[y] = LOAD_ROW (plane_row_clamped (block->now, block->y + y) + block->x);
}

/* Returns the block's variance, summed over its samples. */
VECTOR_INLINE float
load_gradients (const Block *block, Template *template, Match *match)
{
  const Row above = LOAD_ROW (plane_row_clamped (block->now, block->y - 1) + block->x);
  const Row below = LOAD_ROW (plane_row_clamped (block->now, block->y + BLOCK_SIDE) + block->x);
  Row across = { 0 }, down = { 0 }, xx = { 0 }, xy = { 0 }, yy = { 0 }, sum = { 0 },
      squares = { 0 };
  float mean_across, mean_down, total;

#pragma GCC unroll 8
  for (int y = 0; y < BLOCK_SIDE; y++) {
    const int16_t *row = plane_row_clamped (block->now, block->y + y) + block->x;
    const Row value = template->samples[y] - template->samples[0][0];

    across += template->across[y] = (LOAD_ROW (row + 1) - LOAD_ROW (row - 1)) * 0.5f;
    down += template->down[y] =
        ((y + 1 < BLOCK_SIDE ? template->samples[(y + 1) % BLOCK_SIDE] : below) -
            (y > 0 ? template->samples[(y + BLOCK_SIDE - 1) % BLOCK_SIDE] : above)) *
        0.5f;
    sum += value;
    squares += value * value;
  }
  mean_across = sum_row (&across) / BLOCK_SAMPLES;
  mean_down = sum_row (&down) / BLOCK_SAMPLES;
#pragma GCC unroll 8
  for (int y = 0; y < BLOCK_SIDE; y++) {
    const Row gx = template->across[y] -= mean_across, gy = template->down[y] -= mean_down;

    xx += gx * gx;
    xy += gx * gy;
    yy += gy * gy;
  }
  match->xx = sum_row (&xx);
  match->xy = sum_row (&xy);
  match->yy = sum_row (&yy);
  total = sum_row (&sum);
  return sum_row (&squares) - total * total / BLOCK_SAMPLES;
}

VECTOR_INLINE Displacement
within_reach (const Block *block, Displacement offset)
{
  const float reach = MAX_SHIFT * block->pixel;

  return (
      Displacement){ clamp_float (offset.x, -reach, reach), clamp_float (offset.y, -reach, reach) };
}

static Fit
fit_at (const Block *block, const Template *template, Displacement offset)
{
  const int whole_x = (int) (offset.x + ROW_ALIGN) - ROW_ALIGN,
            whole_y = (int) (offset.y + ROW_ALIGN) - ROW_ALIGN;
  const float part_x = offset.x - (float) whole_x, part_y = offset.y - (float) whole_y;
  Row upper = { 0 }, sum = { 0 }, squares = { 0 }, across = { 0 }, down = { 0 };
  float total;

#pragma GCC unroll 9
  for (int y = 0; y <= BLOCK_SIDE; y++) {
    const int16_t *row =
        plane_row_clamped (block->before, block->y + whole_y + y) + block->x + whole_x;
    const Row left = LOAD_ROW (row), lower = left + (LOAD_ROW (row + 1) - left) * part_x;

    if (y > 0) {
      const Row difference = template->samples[y - 1] - (upper + (lower - upper) * part_y);

      sum += difference;
      squares += difference * difference;
      across += difference * template->across[y - 1];
      down += difference * template->down[y - 1];
    }
    upper = lower;
  }
  total = sum_row (&sum);
  return (Fit){ sum_row (&squares) - total * total / BLOCK_SAMPLES, sum_row (&across),
    sum_row (&down) };
}

/* Damped by the noise, so that a block with one straight edge does not slide along it. */
static void
refine (const Block *block, const Template *template, Fit fit, Match *match)
{
  for (int round = 0; round < MAX_STEPS; round++) {
    const float damping = max_float (block->noise, fit.misfit / BLOCK_SAMPLES);
    const float xx = match->xx + damping, yy = match->yy + damping;
    const float scale = 1 / max_float (xx * yy - match->xy * match->xy, damping * damping);
    const Displacement step = { clamp_float (
                                    (yy * fit.across - match->xy * fit.down) * scale, -1, 1),
      clamp_float ((xx * fit.down - match->xy * fit.across) * scale, -1, 1) };
    const float gained = step.x * fit.across + step.y * fit.down;
    const Displacement next =
        within_reach (block, (Displacement){ match->offset.x + step.x, match->offset.y + step.y });
    const float length = max_float (fabsf (step.x), fabsf (step.y));
    const bool is_last = length < LAST_STEP;
    const float misfit = fit.misfit;

    match->likeliest = next;
    match->misfit = max_float (block->noise, (misfit - gained) / BLOCK_SAMPLES);
    if (gained < SIGNIFICANT_STEP * match->misfit || length < block->least_motion * block->pixel)
      return;
    if (!is_last && (fit = fit_at (block, template, next)).misfit >= misfit) {
      match->likeliest = match->offset;
      return;
    }
    match->offset = next;
    match->differs = true;
    if (is_last)
      return;
  }
}

static Match
match_block (const Block *block, const Displacement *guesses, int n_guesses)
{
  Match match = { .offset = within_reach (block, guesses[0]) };
  Template template;
  const float noise = NOISE_MARGIN * BLOCK_SAMPLES * block->noise;
  float variance, good_enough, to_beat;
  Fit best;

  load_samples (block, &template);
  variance = load_gradients (block, &template, &match);
  /* Any plain place would do for a plain block, so it says nothing of motion. */
  if (variance <= noise)
    return (Match){ .offset = match.offset, .likeliest = match.offset, .is_alike = true };
  good_enough = noise + INTERPOLATION_SHARE * variance;
  best = fit_at (block, &template, match.offset);
  to_beat = CLEARLY_BETTER * best.misfit;
  for (int i = 1; i < n_guesses && best.misfit > good_enough; i++) {
    const Displacement offset = within_reach (block, guesses[i]);
    const Fit fit = fit_at (block, &template, offset);

    if (fit.misfit < to_beat) {
      best = fit;
      to_beat = fit.misfit;
      match.offset = offset;
      match.differs = true;
    }
  }
  refine (block, &template, best, &match);
  match.is_alike = BLOCK_SAMPLES * match.misfit <= noise + UNALIKE_SHARE * variance;
  return match;
}

/* Without overflow, for values that are not negative. */
VECTOR_INLINE RowOfSamples
between (RowOfSamples from, RowOfSamples to, int16_t quarters)
{
  const RowOfSamples step = to - from;

  return from + (step >> 2) * quarters + (((step & 3) * quarters + 2) >> 2);
}

VECTOR_INLINE void
fetch_shifted (const Plane *cells, int x, int y, Shift shift, RowOfSamples rows[TILE_CELLS_Y])
{
  RowOfSamples upper = { 0 };

#pragma GCC unroll 5
  for (int i = 0; i <= TILE_CELLS_Y; i++) {
    const int16_t *row =
        plane_row_clamped (cells, y + (shift.y >> SCALE_CELL) + i) + x + (shift.x >> SCALE_CELL);
    const RowOfSamples lower = between (
        *(const UnalignedRow *) row, *(const UnalignedRow *) (row + 1), shift.x & (CELL_SIZE - 1));

    if (i > 0)
      rows[i - 1] = between (upper, lower, shift.y & (CELL_SIZE - 1));
    upper = lower;
  }
}

static const RowOfSamples column_bits = { 1, 2, 4, 8, 16, 32, 64, 128 };

static void
fetch (const Plane *before, int x, int y, const TileMotion *motion, int16_t subject_cap,
    const Plane *to)
{
  RowOfSamples rows[TILE_CELLS_Y], by_subject[TILE_CELLS_Y];

  fetch_shifted (before, x, y, motion->camera, rows);
  if (motion->subject_cells) {
    fetch_shifted (before, x, y, motion->subject, by_subject);
    UNROLLED
    for (int i = 0; i < TILE_CELLS_Y; i++) {
      const RowOfSamples chosen =
          (column_bits & (int16_t) (uint8_t) (motion->subject_cells >> TILE_CELLS_X * i)) != 0;
      const RowOfSamples excess = (by_subject[i] - subject_cap) & (by_subject[i] > subject_cap);

      rows[i] = (rows[i] & ~chosen) | ((by_subject[i] - excess) & chosen);
    }
  }
  UNROLLED
  for (int i = 0; i < TILE_CELLS_Y; i++)
    *(UnalignedRow *) (plane_row (to, y + i) + x) = rows[i];
}

VECTOR_INLINE RowOfSamples
distance (RowOfSamples a, RowOfSamples b)
{
  const RowOfSamples sign = a < b;

  return ((a - b) ^ sign) - sign;
}

VECTOR_INLINE int
add_samples (RowOfSamples row)
{
  int sum = 0;

  for (int i = 0; i < BLOCK_SIDE; i++)
    sum += row[i];
  return sum;
}

static Preference
prefer (
    const Plane *now, const Plane *before, int x, int y, const TileMotion *motion, int16_t margin)
{
  RowOfSamples by_camera[TILE_CELLS_Y], by_subject[TILE_CELLS_Y], undecided = { 0 };
  Preference preference = { 0 };

  fetch_shifted (before, x, y, motion->camera, by_camera);
  fetch_shifted (before, x, y, motion->subject, by_subject);
  UNROLLED
  for (int i = 0; i < TILE_CELLS_Y; i++) {
    const RowOfSamples seen = *(const UnalignedRow *) (plane_row_clamped (now, y + i) + x);
    const RowOfSamples gained = distance (seen, by_camera[i]) - distance (seen, by_subject[i]);
    const RowOfSamples helped = gained > margin, harmed = -gained > margin;

    preference.for_subject |= (uint32_t) add_samples (helped & column_bits) << TILE_CELLS_X * i;
    preference.for_camera |= (uint32_t) add_samples (harmed & column_bits) << TILE_CELLS_X * i;
    undecided += gained & ~(helped | harmed);
  }
  preference.undecided = add_samples (undecided);
  return preference;
}

const MotionKernels ISA_NAME (rlx_motion_kernels) = {
  .match = match_block,
  .fetch = fetch,
  .prefer = prefer,
};
