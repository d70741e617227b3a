/* SPDX-License-Identifier: MIT */
#include "scene/gauge.h"

#include <math.h>
#include <string.h>

/* Noise is read from the quietest details, which edges and texture leave alone. */
#define QUIET_SHARE 0.15f
/* Their mean for Gaussian noise: that of the lowest 15% of (|a| + |b| + |c|) / 2, in sigmas. */
#define QUIET_MEAN 0.479f
/* Clipping at black and white keeps nearly all noise below this. A higher reading is believed by
 * as much again for each so many patches that bear it out. */
#define NOISE_CEILING (85.0f * UNITS_PER_LEVEL)
#define CEILING_PATCHES 300
/* Noise rises no faster than this from one scale to the next; what does is the picture. */
#define STEEPEST_RISE 2.6f
/* Patches this near black or white, or within their noise of it, have lost some of that noise. */
#define CLIPPING_MARGIN (2 * UNITS_PER_LEVEL)
#define LEAST_UNCLIPPED_PART 8 /* with less than one part in this many, clipped patches count */
/* Between these shares of flat patches, what is left turns from noise into the detail of a clean
 * picture. The change is gradual, or compressed video would flip from one to the other. */
#define NOISY_FLAT_SHARE 0.4f
#define CLEAN_FLAT_SHARE 0.7f
/* At each end, so that a caption or a lamp does not set the contrast or the activity. */
#define OUTLIERS 0.03f

/* Among n patches, chance and edges make the scales differ by this many times 1 / sqrt (n). */
#define DOUBT 2.5f
/* Too little noise is far the worse guess, so an estimate from n patches errs high by this over n.
 */
#define CAUTION 2.0f
#define FEW_PATCHES 12 /* too few to go by */

#define LEFT_OUT INT16_MAX

int
rlx_gauge_rank (const Gauge *gauge, int16_t *values, int count, int rank)
{
  for (int i = count; i < round_up (count, ROW_ALIGN); i++)
    values[i] = LEFT_OUT;
  return gauge->kernels->select (values, round_up (count, ROW_ALIGN), rank);
}

/* In whole or in part. Noise hardly ever leaves a cell flat, or two of four blocks of samples. */
static bool
is_flat (const Patches *patches, int patch)
{
  int score = 0;

  for (int i = 4 * patch; i < 4 * patch + 4; i++)
    score += (patches->detail[0][i] == 0) + 2 * (patches->detail[1][i] == 0);
  return score >= 2;
}

/* Marks the patches that say nothing about noise: clipped ones, and flat ones such as captions
 * and masks. */
static void
leave_out_noiseless (Gauge *gauge, Patches *patches)
{
  /* The median detail is a little over one sigma. */
  const int margin =
      max_int (rlx_gauge_rank (gauge, patches->detail[0], 4 * patches->count, 2 * patches->count),
          CLIPPING_MARGIN);
  int n_unclipped = 0, n_left = 0;

  for (int i = 0; i < patches->count; i++) {
    gauge->left_out[i] =
        (patches->mean[i] < UNITS_BLACK + margin) | (patches->mean[i] > UNITS_WHITE - margin);
    n_unclipped += !gauge->left_out[i];
  }
  if (n_unclipped <= max_int (patches->count / LEAST_UNCLIPPED_PART, FEW_PATCHES)) {
    memset (gauge->left_out, false, sizeof gauge->left_out);
    n_unclipped = patches->count;
  }
  for (int i = 0; i < patches->count; i++) {
    gauge->left_out[i] |= is_flat (patches, i);
    n_left += !gauge->left_out[i];
  }
  gauge->n_left = n_left;
  gauge->credit = clamp_float ((CLEAN_FLAT_SHARE - 1 + (float) n_left / (float) n_unclipped) /
                                   (CLEAN_FLAT_SHARE - NOISY_FLAT_SHARE),
      0, 1);
}

/* The sigma of the white noise that would give these details, of blocks of `side` samples. */
static float
noise_in (const Gauge *gauge, int16_t *details, int n_patches, int side)
{
  const int n_left = gauge->n_left;
  const int each = side == CELL_SIZE ? 1 : 4;
  const int count = each * n_patches, padded = round_up (count, ROW_ALIGN);
  const int n_quiet = max_int ((int) (QUIET_SHARE * (float) (each * n_left)), 1);
  const float caution = 1 + CAUTION / (float) max_int (n_left, FEW_PATCHES);
  int cap, sum;

  for (int patch = 0; n_left < n_patches && patch < n_patches; patch++) {
    for (int i = 0; gauge->left_out[patch] && i < each; i++)
      details[each * patch + i] = LEFT_OUT;
  }
  cap = rlx_gauge_rank (gauge, details, count, n_quiet - 1);
  sum = gauge->kernels->capped_sum (details, padded, cap) - cap * (padded - n_quiet);
  return clamp_float (
      caution * gauge->credit * (float) side * (float) sum / (float) n_quiet / QUIET_MEAN,
      NOISE_FLOOR, NOISE_CEILING * (1 + (float) n_left / CEILING_PATCHES));
}

void
rlx_gauge_noise (Gauge *gauge, Patches *patches, float white[NOISE_SCALES])
{
  float doubt;

  leave_out_noiseless (gauge, patches);
  doubt = 1 + DOUBT / sqrtf ((float) max_int (gauge->n_left, 1));
  for (int scale = 0; scale < NOISE_SCALES; scale++) {
    white[scale] = noise_in (gauge, patches->detail[scale], patches->count, 1 << scale);
    if (scale > 0) {
      const float finer = white[scale - 1];

      white[scale] = clamp_float (
          white[scale] / doubt, fminf (white[scale] * doubt, finer), STEEPEST_RISE * finer);
    }
  }
}

float
rlx_gauge_temporal_noise (
    Gauge *gauge, const Patches *patches, int16_t cells_before[2][2 * MAX_PATCHES])
{
  for (int row = 0; row < 2; row++) {
    for (int i = 0; i < 2 * patches->count; i++)
      gauge->change[row][i] =
          (int16_t) ((UNITS_MAX + patches->cells[row][i] - cells_before[row][i]) >> 1);
  }
  gauge->kernels->haar (
      gauge->change[0], gauge->change[1], patches->count, gauge->change_mean, gauge->change_detail);
  return sqrtf (2) * noise_in (gauge, gauge->change_detail, patches->count, CELL_SIZE);
}

float
rlx_gauge_contrast (const Gauge *gauge, Patches *patches)
{
  const int count = patches->count, outliers = (int) (OUTLIERS * (float) count);
  const int low = rlx_gauge_rank (gauge, patches->mean, count, outliers);
  const int high = rlx_gauge_rank (gauge, patches->mean, count, count - 1 - outliers);
  int64_t sum = 0, squares = 0;

  for (int i = 0; i < count; i++) {
    const int value = clamp_int (patches->mean[i], low, high);

    sum += value;
    squares += (int64_t) (value * value);
  }
  return fmaxf (sqrtf ((float) (count * squares - sum * sum)) / (float) count, NOISE_FLOOR);
}

float
rlx_gauge_activity (const Gauge *gauge, Patches *patches)
{
  const int count = patches->count, padded = round_up (count, ROW_ALIGN);
  const int cap = rlx_gauge_rank (
      gauge, patches->detail[2], count, count - 1 - (int) (2 * OUTLIERS * (float) count));

  return (float) (gauge->kernels->capped_sum (patches->detail[2], padded, cap) -
                  cap * (padded - count)) /
         (float) count;
}
