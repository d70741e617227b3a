/* SPDX-License-Identifier: MIT */
#include "edge/evidence/salience_kernels.h"

#include "edge/vectors.h"

/* Repeating the outermost pixels into the blur multiplies the variance of their noise. */
#define BORDER_VARIANCE 2
/* An edge is steeper than this share of the coarse gradient; ringing beside one is not. */
#define FLANK_SHARE 0.35f
/* Hardly any edge is steeper than 2.75 times it, so many cells need no closer look. */
#define STEEPEST_MULTIPLE (32768 * 11 / 16) /* of four times it, in 32768ths */

VECTOR_INLINE VecI16
mean_121 (VecI16 a, VecI16 b, VecI16 c)
{
  return average_i16 (average_i16 (a, c), b);
}

VECTOR_INLINE VecI16
mean_down (const int16_t *const rows[3], int i)
{
  return mean_121 (load_i16 (rows[0] + i), load_i16 (rows[1] + i), load_i16 (rows[2] + i));
}

VECTOR_INLINE VecI16
mean_across (const int16_t *row, int i)
{
  return mean_121 (load_i16 (row + i - 1), load_i16 (row + i), load_i16 (row + i + 1));
}

VECTOR_INLINE VecI16
mean_around (const int16_t *const rows[3], int i)
{
  return mean_121 (mean_down (rows, i - 1), mean_down (rows, i), mean_down (rows, i + 1));
}

/* Sobel's gradient, as a difference from one cell to the next. */
VECTOR_INLINE VecI16
coarse_at (const int16_t *const rows[3], int i)
{
  return length_i16 (abs_i16 (mean_down (rows, i + 1) - mean_down (rows, i - 1)) >> 1,
      abs_i16 (mean_across (rows[2], i) - mean_across (rows[0], i)) >> 1);
}

VECTOR_INLINE VecI16
texture_at (const int16_t *const rows[3], int i)
{
  const VecI16 centre = load_i16 (rows[1] + i);

  return average_i16 (average_i16 (abs_i16 (load_i16 (rows[1] + i - 1) - centre),
                          abs_i16 (load_i16 (rows[1] + i + 1) - centre)),
      average_i16 (
          abs_i16 (load_i16 (rows[0] + i) - centre), abs_i16 (load_i16 (rows[2] + i) - centre)));
}

static void
describe (const Tuning *tuning, const int16_t *cells[][3], int n_planes, int n_cells,
    int16_t *coarse_row, int16_t *texture_row)
{
  for (int i = 0; i < n_cells; i += LANES_16) {
    VecI16 coarse = coarse_at (cells[0], i);

    if (n_planes > 1)
      coarse = length_i16 (coarse,
          weigh_chroma (coarse_at (cells[1], i), coarse_at (cells[2], i), tuning->chroma_coarse));
    store_i16 (coarse_row + i, coarse);
    store_i16 (texture_row + i, texture_at (cells[0], i));
  }
}

static void
smooth (const int16_t *const rows[3], int n_cells, int16_t *smoothed)
{
  for (int i = 0; i < n_cells; i += LANES_16)
    store_i16 (smoothed + i, mean_around (rows, i));
}

/* An outline has a quiet side; an edge within texture has none. */
VECTOR_INLINE VecI16
quietest (const int16_t *const smooth_texture[], int i)
{
  VecI16 least = splat_i16 (INT16_MAX);

  for (int row = 0; row <= 2 * QUIET_REACH; row += QUIET_REACH) {
    for (int column = -QUIET_REACH; column <= QUIET_REACH; column += QUIET_REACH)
      least = min_i16 (least, load_i16 (smooth_texture[row] + i + column));
  }
  return least;
}

VECTOR_INLINE VecU32
gain_for (const Tuning *tuning, VecF32 coarse, VecF32 quiet, VecF32 sigma, VecF32 variance)
{
  const VecF32 variance_left =
      variance * max_f32 (sigma * sigma / (SIGMA_ONE * SIGMA_ONE), splat_f32 (0.34f));
  const VecF32 left = sqrt_f32 (variance_left);
  const VecF32 texture =
      max_f32 (quiet - tuning->texture_noise * left, splat_f32 (0)) + tuning->least_texture;
  const VecF32 salient =
      min_f32 (tuning->salience * texture / (coarse + 1), splat_f32 (tuning->most_salient)) +
      min_f32 (tuning->joint_noise * variance_left / (coarse + 1), splat_f32 (tuning->most_joint));
  const VecF32 real = max_f32 (tuning->noise_limit * left, splat_f32 (tuning->least_gradient));
  const VecF32 threshold = max_f32 (max_f32 (salient, real), FLANK_SHARE * coarse);

  return (VecU32) __builtin_convertvector(
      min_f32 (tuning->unit_gain / threshold, splat_f32 (UINT16_MAX)), VecI32);
}

static void
gains (const Tuning *shared, const SalienceRows *rows, int first, int end, int16_t *gain_row,
    int16_t *hopeful)
{
  const Tuning tuning = *shared; /* a copy that the stores cannot alias */

  for (int i = first; i < end; i += LANES_16) {
    /* Smoothed, or a thin line would come and go as it crosses the grid of cells. */
    const VecI16 coarse = mean_around (rows->coarse, i);
    const VecI16 quiet = quietest (rows->smooth_texture, i);
    const VecI16 sigma = load_i16 (rows->sigma + i);
    const VecI16 variance = 1 + (load_i16 (rows->border + i) & (BORDER_VARIANCE - 1));
    VecU32 halves[2];
    VecI16 gain, steepest;

    for (int odd = 0; odd < 2; odd++)
      halves[odd] = gain_for (&tuning, half_to_f32 (coarse, odd), half_to_f32 (quiet, odd),
          half_to_f32 (sigma, odd), half_to_f32 (variance, odd));
    gain = (VecI16) (halves[0] | halves[1] << 16);
    steepest =
        scale_i16 (min_i16 (coarse, splat_i16 (INT16_MAX / 4)) * 4, splat_i16 (STEEPEST_MULTIPLE));
    store_i16 (
        hopeful + i, load_i16 (hopeful + i) | (seed_steps (steepest, gain) > tuning.first_step));
    store_i16 (gain_row + i, gain);
  }
}

static bool
has_bold_step (const int16_t *row, const int16_t *below, int16_t step)
{
  VecI16 peak = { 0 };

  for (int x = 0; x < TILE_WIDTH; x += LANES_16) {
    const VecI16 here = load_i16 (row + x);

    peak = max_i16 (peak, max_i16 (abs_i16 (here - load_i16 (row + x + CELL_SIZE)),
                              abs_i16 (here - load_i16 (below + x))));
  }
  return any_i8 ((VecI8) (peak > step));
}

const SalienceKernels ISA_NAME (rlx_salience_kernels) = {
  .describe = describe, .smooth = smooth, .gains = gains, .has_bold_step = has_bold_step
};
