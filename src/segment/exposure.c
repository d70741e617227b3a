#include "segment/exposure.h"

#include <math.h>

/* This many samples, or up to twice as many, fix two numbers well enough. */
#define METERED_SAMPLES 512
/* The picture is still the same one if it correlates this well with the last. */
#define SAME_PICTURE 0.9
/* Exposure must leave no more than this share of the squared change to motion and noise. */
#define UNEXPLAINED_SHARE 0.6

Exposure
rlx_exposure_measure (ExposureMeter *meter, const Samples *samples)
{
  const int stride = max_int (samples->count / METERED_SAMPLES, 1) | 1;
  const int count = divide_up (samples->count, stride);
  double before = 0, now = 0, before_spread = 0, now_spread = 0, shared = 0;
  double change, residue, gain;

  for (int i = 0; i < samples->count; i += stride) {
    const double a = meter->brightness[i], b = samples->at[i].brightness;

    before += a;
    now += b;
    before_spread += a * a;
    now_spread += b * b;
    shared += a * b;
    meter->brightness[i] = samples->at[i].brightness;
  }
  change = before_spread + now_spread - 2 * shared;
  before_spread -= before * before / count;
  now_spread -= now * now / count;
  shared -= before * now / count;
  if (before_spread < count || now_spread < count ||
      shared < SAME_PICTURE * sqrt (before_spread * now_spread))
    return (Exposure){ 1, 0 };

  /* The ratio of the spreads, as a regression would read noise and motion as a loss of contrast. */
  gain = sqrt (now_spread / before_spread);
  residue = 2 * (now_spread - gain * shared);
  if (residue >= UNEXPLAINED_SHARE * change)
    return (Exposure){ 1, 0 };
  return (Exposure){ (float) gain, (float) ((now - gain * before) / count) };
}
