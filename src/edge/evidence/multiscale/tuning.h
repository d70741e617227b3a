/* SPDX-License-Identifier: MIT */
/* The model in the units of one frame at one scale. */
#pragma once

#include "edge/evidence/noise.h"
#include "edge/worklist.h"

typedef struct {
  float black, most_light, dark;
  float bias, bold, fine_bold_bias; /* octaves */
  float small_bold;
  float scale, scale_for_size;
  float least_gradient;
  float gradient_noise, sure_noise, texture_noise,
      scale_noise; /* for each unit of a cell's sigma */
  ChromaWeight chroma_gradient, chroma_coarse;
  float softness_from, coarse_share;
} Tuning;

Tuning rlx_tuning_choose (const Scene *scene, Scale scale, double sensitivity);
