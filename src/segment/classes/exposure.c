/* SPDX-License-Identifier: MIT */
#include "segment/classes/exposure.h"

#include <math.h>

/* This many samples, or up to twice as many, fix two numbers well enough. */
#define METERED_SAMPLES 512
/* The picture is still the same one if it correlates this well with the last. */
#define SAME_PICTURE 0.9
/* Exposure moves every sample. A thing that moves or leaves can shift the mean as much, but then
 * fewer than this share are twice as near to the new exposure as to the old. */
#define AGREEING_SHARE 0.6f

static const Exposure unchanged = { 1, 0 };

/* By the ratio of the spreads, as a regression would read noise and motion as a loss of contrast.
 */
static Exposure
fit_exposure (const ExposureMeter *meter, const Samples *samples, int stride)
{
  const int count = divide_up (samples->count, stride);
  double before = 0, now = 0, before_spread = 0, now_spread = 0, shared = 0, gain;

  for (int i = 0; i < samples->count; i += stride) {
    const double a = meter->brightness[i], b = samples->at[i].brightness;

    before += a;
    now += b;
    before_spread += a * a;
    now_spread += b * b;
    shared += a * b;
  }
  before_spread -= before * before / count;
  now_spread -= now * now / count;
  shared -= before * now / count;
  if (before_spread < count || now_spread < count ||
      shared < SAME_PICTURE * sqrt (before_spread * now_spread))
    return unchanged;
  gain = sqrt (now_spread / before_spread);
  return (Exposure){ (float) gain, (float) ((now - gain * before) / count) };
}

Exposure
rlx_exposure_measure (ExposureMeter *meter, const Samples *samples)
{
  const int stride = max_int (samples->count / METERED_SAMPLES, 1) | 1;
  const Exposure exposure = fit_exposure (meter, samples, stride);
  int n_agreeing = 0;

  for (int i = 0; i < samples->count; i += stride) {
    const float before = meter->brightness[i], now = samples->at[i].brightness;

    n_agreeing += fabsf (exposure.offset + exposure.gain * before - now) < fabsf (before - now) / 2;
    meter->brightness[i] = now;
  }
  return (float) (n_agreeing * stride) > AGREEING_SHARE * (float) samples->count ? exposure
                                                                                 : unchanged;
}
