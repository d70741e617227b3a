/* SPDX-License-Identifier: MIT */
#include "render/key.h"

#include <float.h>
#include <math.h>

#define DEEPEST_SHADE 0.2f /* of the chroma of the palest class */
#define NOISE_SIGMAS 2

Key
rlx_key_of (const Scene *scene, const Shade *shades, LabelSet chosen)
{
  float cb = 0, cr = 0, palest = FLT_MAX, length, noise;

  if (scene->n_planes == 1)
    return (Key){ 0 };
  for (; chosen; chosen &= chosen - 1) {
    const float *mean = shades[__builtin_ctz (chosen)].plane;

    cb += mean[1] - UNITS_NEUTRAL;
    cr += mean[2] - UNITS_NEUTRAL;
    palest = min_float (palest, hypotf (mean[1] - UNITS_NEUTRAL, mean[2] - UNITS_NEUTRAL));
  }
  length = hypotf (cb, cr);
  if (length == 0)
    return (Key){ 0 };
  noise = min_float (
      NOISE_SIGMAS * rlx_noise_sigma (&scene->noise[1]) + scene->levels.quantum, UNITS_NEUTRAL);
  return (Key){ (int16_t) (INT16_MAX * cb / length), (int16_t) (INT16_MAX * cr / length),
    (int16_t) (DEEPEST_SHADE * palest - noise), (int16_t) noise };
}
