/* SPDX-License-Identifier: MIT */
#include "edge/relax/focus.h"

#include <math.h>

#include "edge/evidence/noise.h"

#define MOST_SAMPLES_OF_BLUR 1.5f /* FOCUS_REACH spans the whole of such an edge */
/* Blur leaves fine pattern a faint ripple, which is as narrow as any edge. */
#define RIPPLE_QUANTA 2
#define NOISE_SIGMAS 2

Focus
rlx_focus_choose (const Scene *scene, double max_blur)
{
  Scale scale = SCALE_FULL;
  float blur = (float) max_blur;

  if (max_blur == 0)
    return (Focus){ 0 };
  for (; blur > MOST_SAMPLES_OF_BLUR && scale + 1 < N_SCALES; scale++)
    blur /= 2;
  /* A Gaussian step is the root of 2 pi sigmas wide, and a perfect one is a sample. */
  return (Focus){ &scene->picture.at[scale][0], &scene->sigma, scale,
    sqrtf (2 * (float) M_PI * blur * blur + 1),
    NOISE_SIGMAS * rlx_sample_noise (scene, 0, (int) scale, 1) / SIGMA_ONE,
    RIPPLE_QUANTA * scene->levels.quantum };
}
