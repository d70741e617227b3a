/* SPDX-License-Identifier: MIT */
#include "scene/frame_statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/patches.h"

/* Noise is read from the quietest details, which edges and texture leave alone. */
#define QUIET_SHARE 0.15f
/* Their mean for Gaussian noise: that of the lowest 15% of (|a| + |b| + |c|) / 2, in sigmas. */
#define QUIET_MEAN 0.479f
/* From n patches, chance and edges put that out by a share of this over the root of n. Scales that
 * differ by less are taken as equal, and as too little noise is far the worse guess, the estimate
 * errs high by a third of its square. */
#define SAMPLING_ERROR 2.5f
#define FEW_PATCHES 12      /* too few to go by */
#define CUT_NOISE_MEAN 0.4f /* in sigmas, of noise whose lower half is cut to zero */
/* Noise changes no faster than this from one scale to the next; what does is the picture. */
#define STEEPEST_CHANGE 2.6f
/* At each end, so that a caption or a lamp does not set the contrast or the activity. */
#define OUTLIERS 0.03f
/* An estimate moves this share of the way each frame, but jumps if it is out by this ratio. */
#define EASING 0.125f
#define JUMP_RATIO 1.2f
#define REPEATED_SHARE 0.75f

#define LEFT_OUT INT16_MAX

struct StatisticsMeter {
  const NoiseKernels *kernels;
  Patches patches;
  bool is_witness[MAX_PATCHES]; /* to the noise */
  int16_t last_means[MAX_PATCHES];
  FrameStatistics statistics;
};

StatisticsMeter *
rlx_statistics_meter_new (Arena *arena, Isa isa)
{
  StatisticsMeter *meter = rlx_arena_alloc (arena, 1, sizeof *meter);

  if (meter)
    meter->kernels = ISA_KERNELS (rlx_noise_kernels, isa);
  return meter;
}

/* As in a layout, a mask or a caption. It says nothing about the noise elsewhere. */
static bool
is_constant (const Patches *patches, int patch)
{
  uint64_t details[2];

  memcpy (&details[0], &patches->detail[0][4 * patch], sizeof *details);
  memcpy (&details[1], &patches->detail[1][4 * patch], sizeof *details);
  return (details[0] | details[1]) == 0 && patches->detail[2][patch] == 0;
}

/* Noise hardly ever leaves a cell flat, or two of four blocks of samples. */
static bool
is_partly_flat (const Patches *patches, int patch)
{
  int score = 0;

  for (int i = 4 * patch; i < 4 * patch + 4; i++)
    score += (patches->detail[0][i] == 0) + 2 * (patches->detail[1][i] == 0);
  return score >= 2;
}

/* A patch within its noise of black or white has lost some of that noise, so it counts only for
 * want of others. Returns how many patches do. */
static int
choose_unclipped (StatisticsMeter *meter)
{
  Patches *patches = &meter->patches;
  /* The median detail is a little over one sigma. */
  const int margin =
      meter->kernels->select (patches->detail[0], 4 * patches->count, 2 * patches->count);
  int n_varied = 0, n_unclipped = 0;

  for (int i = 0; i < patches->count; i++) {
    n_varied += !is_constant (patches, i);
    n_unclipped += meter->is_witness[i] = !is_constant (patches, i) &&
                                          patches->mean[i] > UNITS_BLACK + margin &&
                                          patches->mean[i] < UNITS_WHITE - margin;
  }
  if (n_unclipped > max_int ((int) (QUIET_SHARE * (float) n_varied), FEW_PATCHES))
    return n_unclipped;
  for (int i = 0; i < patches->count; i++)
    meter->is_witness[i] = !is_constant (patches, i);
  return n_varied;
}

/* A few partly flat patches are captions, or the rims of masks. As many as the rest are the edges
 * of a clean picture. Between the two they count by degrees, or compressed video would flip. */
static int
choose_witnesses (StatisticsMeter *meter)
{
  const int n_unclipped = choose_unclipped (meter);
  int flat[MAX_PATCHES], n_flat = 0, n_dropped;

  for (int i = 0; i < meter->patches.count; i++) {
    flat[n_flat] = i;
    n_flat += meter->is_witness[i] & is_partly_flat (&meter->patches, i);
  }
  n_dropped = clamp_int (n_unclipped - 2 * n_flat, 0, n_flat);
  for (int i = 0; i < n_dropped; i++)
    meter->is_witness[flat[i]] = false;
  return n_unclipped - n_dropped;
}

/* The sigma of the white noise that would give the details at one scale, which it spoils. */
static float
noise_at (StatisticsMeter *meter, int scale, int n_witnesses)
{
  int16_t *details = meter->patches.detail[scale];
  const int each = scale == NOISE_SCALES - 1 ? 1 : 4;
  const int count = each * meter->patches.count, padded = round_up (count, ROW_ALIGN);
  const int n_quiet = max_int ((int) (QUIET_SHARE * (float) (each * n_witnesses)), 1);
  int cap, sum;

  if (n_witnesses == 0)
    return 0;
  for (int patch = 0; n_witnesses < meter->patches.count && patch < meter->patches.count; patch++) {
    for (int i = 0; !meter->is_witness[patch] && i < each; i++)
      details[each * patch + i] = LEFT_OUT;
  }
  cap = meter->kernels->select (details, count, n_quiet - 1);
  sum = meter->kernels->capped_sum (details, padded, cap) - cap * (padded - n_quiet);
  return (float) (sum << scale) / (float) n_quiet / QUIET_MEAN;
}

/* Where nearly all the picture is at black or white, half its noise is lost, and the quiet details
 * say nothing of the other half. That lifts the mean off the limit by a known share of its sigma.
 * Returns 0 for any other picture. */
static float
noise_at_limit (StatisticsMeter *meter)
{
  Patches *patches = &meter->patches;
  const int count = patches->count;
  const int margin = 2 * meter->kernels->select (patches->detail[1], 4 * count, 2 * count);
  int16_t lifts[MAX_PATCHES];

  for (int i = 0; i < count; i++) {
    lifts[i] = (int16_t) min_int (
        abs (patches->mean[i] - UNITS_BLACK), abs (patches->mean[i] - UNITS_WHITE));
  }
  if (meter->kernels->select (lifts, count, (int) ((1 - QUIET_SHARE) * (float) count)) >= margin)
    return 0;
  return (float) meter->kernels->select (lifts, count, count / 2) / CUT_NOISE_MEAN;
}

static Noise
measure_noise (StatisticsMeter *meter, float least)
{
  const float at_limit = noise_at_limit (meter);
  const int n_witnesses = choose_witnesses (meter);
  const float error = SAMPLING_ERROR / sqrtf ((float) max_int (n_witnesses, FEW_PATCHES));
  Noise noise;
  float *white = noise.white, rise;

  for (int scale = 0; scale < NOISE_SCALES; scale++)
    white[scale] = noise_at (meter, scale, n_witnesses) * (1 + error * error / 3);
  for (int scale = NOISE_SCALES - 1; scale > 0; scale--)
    white[scale - 1] = min_float (white[scale - 1], STEEPEST_CHANGE * white[scale]);
  for (int scale = 1; scale < NOISE_SCALES; scale++) {
    const float finer = white[scale - 1];

    white[scale] = clamp_float (white[scale] / (1 + error),
        min_float (white[scale] * (1 + error), finer), STEEPEST_CHANGE * finer);
  }
  rise = max_float (at_limit / max_float (rlx_noise_sigma (&noise), least), 1);
  for (int scale = 0; scale < NOISE_SCALES; scale++)
    white[scale] = max_float (white[scale] * rise, least);
  return noise;
}

/* Transparency is far from every value, and would pass for the contrast of what is cut out. */
static int
gather_opaque_means (const Patches *patches, int16_t *means)
{
  int count = 0;

  for (int i = 0; i < patches->count; i++) {
    means[count] = patches->mean[i];
    count += abs (patches->mean[i] - UNITS_BACKDROP) > UNITS_PER_LEVEL;
  }
  return max_int (count, 1);
}

static float
measure_contrast (StatisticsMeter *meter)
{
  int16_t means[MAX_PATCHES];
  const int count = gather_opaque_means (&meter->patches, means),
            outliers = (int) (OUTLIERS * (float) count);
  const int low = meter->kernels->select (means, count, outliers);
  const int high = meter->kernels->select (means, count, count - 1 - outliers);
  int64_t sum = 0, squares = 0;

  for (int i = 0; i < count; i++) {
    const int value = clamp_int (means[i], low, high);

    sum += value;
    squares += (int64_t) (value * value);
  }
  return sqrtf ((float) (count * squares - sum * sum)) / (float) count;
}

static float
measure_activity (StatisticsMeter *meter)
{
  int16_t *details = meter->patches.detail[NOISE_SCALES - 1];
  const int count = meter->patches.count, padded = round_up (count, ROW_ALIGN);
  const int cap =
      meter->kernels->select (details, count, count - 1 - (int) (2 * OUTLIERS * (float) count));

  return (float) (meter->kernels->capped_sum (details, padded, cap) - cap * (padded - count)) /
         (float) count;
}

static bool
detect_repeat (StatisticsMeter *meter)
{
  const Patches *patches = &meter->patches;
  int n_varied = 0, n_same = 0;

  for (int i = 0; i < patches->count; i++) {
    const bool varied = !is_constant (patches, i);

    n_varied += varied;
    n_same += varied && patches->mean[i] == meter->last_means[i];
    meter->last_means[i] = patches->mean[i];
  }
  return (float) n_same >= REPEATED_SHARE * (float) n_varied;
}

static void
ease (float *estimate, float measured, bool anew)
{
  if (anew || measured > *estimate * JUMP_RATIO || *estimate > measured * JUMP_RATIO)
    *estimate = measured;
  else
    *estimate += EASING * (measured - *estimate);
}

const FrameStatistics *
rlx_statistics_measure (StatisticsMeter *meter, const Scene *scene, const Frame *frame)
{
  FrameStatistics *statistics = &meter->statistics;

  for (int plane = 0; plane < scene->n_planes; plane++) {
    const float least = ROUNDING_NOISE * scene->levels.quantum;
    Noise noise;

    rlx_patches_take (&meter->patches, meter->kernels, scene, frame, plane);
    if (plane == 0) {
      statistics->repeats = detect_repeat (meter) && !scene->fresh;
      ease (&statistics->activity, measure_activity (meter), scene->fresh);
    }
    ease (&statistics->contrast[plane], max_float (measure_contrast (meter), least), scene->fresh);
    noise = measure_noise (meter, least);
    for (int scale = 0; scale < NOISE_SCALES; scale++)
      ease (&statistics->noise[plane].white[scale], noise.white[scale], scene->fresh);
  }
  return statistics;
}
