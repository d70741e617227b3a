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

VECTOR_INLINE VecI16
between (VecI16 from, VecI16 to, int8_t shift)
{
  return from + scale_i16 (to - from, splat_i16 ((shift & (CELL_SIZE - 1)) * (32768 / CELL_SIZE)));
}

/* The rows of cells that a row of tiles is interpolated from. */
typedef struct {
  const int16_t *rows[TILE_CELLS_Y + 1];
  Shift shift;
} Origin;

VECTOR_INLINE Origin
origin_of (const Plane *cells, int y, Shift shift)
{
  Origin origin = { .shift = shift };

#pragma GCC unroll 5
  for (int i = 0; i <= TILE_CELLS_Y; i++)
    origin.rows[i] =
        plane_row_clamped (cells, y + (shift.y >> SCALE_CELL) + i) + (shift.x >> SCALE_CELL);
  return origin;
}

VECTOR_INLINE void
fetch_shifted (Origin origin, int x, VecI16 rows[TILE_CELLS_Y])
{
  VecI16 upper = { 0 };

#pragma GCC unroll 5
  for (int i = 0; i <= TILE_CELLS_Y; i++) {
    const VecI16 lower =
        between (load_i16 (origin.rows[i] + x), load_i16 (origin.rows[i] + x + 1), origin.shift.x);

    if (i > 0)
      rows[i - 1] = between (upper, lower, origin.shift.y);
    upper = lower;
  }
}

static void
fetch (const Plane *before, Band cells, int y, Shift shift, const Plane *shared_to)
{
  const Origin origin = origin_of (before, y, shift);
  const Plane to = *shared_to; /* a copy that the stores cannot alias */

  for (int x = cells.first; x < cells.end; x += LANES_16) {
    VecI16 rows[TILE_CELLS_Y];

    fetch_shifted (origin, x, rows);
    UNROLLED
    for (int i = 0; i < TILE_CELLS_Y; i++)
      store_i16 (plane_row (&to, y + i) + x, rows[i]);
  }
}

/* A tile's row is the first lanes of a vector. */
VECTOR_INLINE RowOfSamples
tile_row (VecI16 cells)
{
  return __builtin_shufflevector (cells, cells, LIST_8 (LANE_SAME, 0));
}

static void
fetch_subject (const Plane *before, int x, int y, const TileMotion *motion, int16_t cap,
    const Plane *shared_to)
{
  const RowOfSamples column_bits = { 1, 2, 4, 8, 16, 32, 64, 128 };
  const uint32_t cells = motion->subject_cells;
  const Plane to = *shared_to;
  VecI16 rows[TILE_CELLS_Y];

  fetch_shifted (origin_of (before, y, motion->subject), x, rows);
  UNROLLED
  for (int i = 0; i < TILE_CELLS_Y; i++) {
    const RowOfSamples chosen =
        (column_bits & (int16_t) (uint8_t) (cells >> TILE_CELLS_X * i)) != 0;
    UnalignedRow *row = (UnalignedRow *) (plane_row (&to, y + i) + x);

    *row = (*row & ~chosen) | (tile_row (min_i16 (rows[i], splat_i16 (cap))) & chosen);
  }
}

static Preference
prefer (
    const Plane *now, const Plane *before, int x, int y, const TileMotion *motion, int16_t margin)
{
  VecI16 by_camera[TILE_CELLS_Y], by_subject[TILE_CELLS_Y], undecided = { 0 };
  Preference preference = { 0 };

  fetch_shifted (origin_of (before, y, motion->camera), x, by_camera);
  fetch_shifted (origin_of (before, y, motion->subject), x, by_subject);
  UNROLLED
  for (int i = 0; i < TILE_CELLS_Y; i++) {
    const VecI16 seen = load_i16 (plane_row_clamped (now, y + i) + x);
    const VecI16 gained = abs_i16 (seen - by_camera[i]) - abs_i16 (seen - by_subject[i]);
    const VecI16 helped = gained > margin, harmed = -gained > margin;
    const uint64_t bits = mask_bits_8 ((VecI8) evens_u8 ((VecU8) helped, (VecU8) harmed));

    preference.for_subject |= (uint32_t) (uint8_t) bits << TILE_CELLS_X * i;
    preference.for_camera |= (uint32_t) (uint8_t) (bits >> LANES_16) << TILE_CELLS_X * i;
    undecided += gained & ~(helped | harmed);
  }
  for (int i = 0; i < TILE_CELLS_X; i++)
    preference.undecided += tile_row (undecided)[i];
  return preference;
}

const MotionKernels ISA_NAME (rlx_motion_kernels) = {
  .match = match_block,
  .fetch = fetch,
  .fetch_subject = fetch_subject,
  .prefer = prefer,
};
