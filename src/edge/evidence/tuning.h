/* SPDX-License-Identifier: MIT */
/* One frame's scale and thresholds, which follow from its noise and contrast. */
#pragma once

#include "analysis/analyser.h"

#define MIN_BLUR_RADIUS 2
#define MAX_BLUR_RADIUS 6
#define CHROMA_GAIN_ONE 4096

typedef struct {
  int radius;
  int16_t weights[MAX_BLUR_RADIUS + 1]; /* in 32768ths: the centre, then each pair of samples */
} Blur;

/* How much a measure of chroma counts beside the same measure of intensity. */
typedef struct {
  uint16_t noise; /* taken off first */
  int16_t gain;
} ChromaWeight;

/* Gradients are differences across two pixels, in working units. */
typedef struct {
  Blur blur, chroma_blur;
  ChromaWeight chroma_gradient, chroma_coarse;

  /* A cell's threshold on the gradient is the largest of least_gradient, noise_limit * left, and
   *   salience * (texture + least_texture) / coarse + joint_noise * left^2 / coarse,
   * where `coarse` is the gradient between cells and `left` the share of the noise that the running
   * mean leaves. The two terms are capped at most_salient and most_joint. */
  float least_gradient, noise_limit, salience, least_texture, joint_noise, most_salient, most_joint;
  int16_t bold_step;   /* passes anywhere, and is no accident of noise */
  float texture_noise; /* times `left`, taken off the texture */

  /* A cell's gain is unit_gain / threshold, and a candidate's seed, in steps of probability, is
   *   4 * gradient * gain / 65536 - first_step. */
  float unit_gain;
  uint16_t first_step;
  /* What a last probability of 1 adds to the steps and, as a share, to the gradient; in 128ths. */
  int16_t prior_steps, prior_lead;
} Tuning;

void rlx_tuning_choose (Tuning *tuning, const Scene *scene, double sensitivity);
