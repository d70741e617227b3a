/* SPDX-License-Identifier: MIT */
/* How much of the scene's noise gets into a gradient. */
#pragma once

#include "scene/scene.h"

#define CHROMA_GAIN_ONE 4096

/* How much a measure of chroma counts beside the same measure of intensity. */
typedef struct {
  uint16_t noise; /* taken off first */
  int16_t gain;
} ChromaWeight;

/* The white noise that would do the same harm to one sample at a scale, as a filter `side` samples
 * wide sees it. */
float rlx_sample_noise (const Scene *scene, int plane, int scale, float side);

/* The standard deviation of either part of the gradient. */
float rlx_gradient_noise (const Scene *scene, int plane, int scale);

/* Nothing without colour. */
ChromaWeight rlx_chroma_weight (const Scene *scene, int scale);
