/* SPDX-License-Identifier: MIT */
#include "edge/evidence/multiscale/tuning.h"

#include <math.h>

#include "edge/evidence/evidence.h"
#include "edge/model.h"

/* The limits that keep noise out follow the sensitivity too, but only this far. */
#define FLOOR_OCTAVES 0.3f
/* A picture is seen whole, so what is detail in a small one is texture in a large one. The scale
 * that suits it has this many samples. */
#define SUITED_PIXELS (480 * 360)
/* Stretched values, as in a thermal picture, say nothing about the light, so it counts as this. */
#define LIGHT_IN_SIGMAS 8
#define MEAN_DIFFERENCE 1.128f /* between two samples of Gaussian noise, in sigmas */

Tuning
rlx_tuning_choose (const Scene *scene, Scale scale, double sensitivity)
{
  const EdgeModel *model = &rlx_edge_model;
  const Levels *levels = &scene->levels;
  const float strictness = strictness_of (sensitivity),
              caution = exp2f (FLOOR_OCTAVES * strictness);
  const float pixels = (float) scene->bounds.width * (float) scene->bounds.height;
  const float sigmas = scale == SCALE_FULL ? model->finest_sigmas : model->noise_sigmas;
  /* No scale takes over from the last, so it accepts edges twice as soft. */
  const float sharpness = scale + 1 == LINE_SCALES ? 0.5f : 1;

  const float white = UINT8_MAX * levels->quantum;
  const float most_light =
      levels->is_stretched ? min_float (white, LIGHT_IN_SIGMAS * rlx_noise_sigma (&scene->noise[0]))
                           : white;

  return (Tuning){
    .black = levels->is_stretched ? levels->offset : UNITS_BLACK,
    .most_light = most_light,
    .dark = model->dark / UINT8_MAX * most_light,
    .bias = model->bias + SENSITIVITY_OCTAVES * strictness,
    .bold = log2f (model->bold) + SENSITIVITY_OCTAVES * strictness,
    /* What is bold and quite sharp is print or graphics, in a picture of any size. */
    .fine_bold_bias = scale == SCALE_FULL ? 0 : model->fine_bold_bias,
    .small_bold = model->small_bold * exp2f (SENSITIVITY_OCTAVES * strictness),
    .scale = (float) scale,
    .scale_for_size = clamp_float (log2f (pixels / SUITED_PIXELS) / 2, 0, LINE_SCALES - 1),
    .least_gradient = caution * model->least_quanta * levels->quantum,
    .gradient_noise = caution * sigmas / SIGMA_ONE * rlx_gradient_noise (scene, 0, (int) scale),
    .sure_noise = scale == SCALE_FULL
                      ? model->sure_sigmas / SIGMA_ONE * rlx_gradient_noise (scene, 0, SCALE_FULL)
                      : 0,
    .texture_noise = model->texture_noise * MEAN_DIFFERENCE / SIGMA_ONE *
                     rlx_sample_noise (scene, 0, (int) scale + 1, 1),
    .scale_noise = model->noise_scale / SIGMA_ONE * rlx_gradient_noise (scene, 0, SCALE_FULL),
    .chroma_gradient = rlx_chroma_weight (scene, (int) scale),
    .chroma_coarse = rlx_chroma_weight (scene, (int) scale + SCALE_CELL),
    .softness_from = sharpness * model->softness_from,
    .coarse_share = sharpness * model->coarse_share,
  };
}
