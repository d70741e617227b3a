/* One frame's scale and thresholds, which follow from its noise and contrast alone. */
#pragma once

#include "frame/frame.h"

#define MAX_BLUR_RADIUS 7

/* A seed's probability rises from 0 to settled over this many steps of gradient. */
#define SEED_STEPS 63

typedef struct {
  int radius;
  int16_t weights[MAX_BLUR_RADIUS + 1]; /* in 32768ths: the centre, then each pair of samples */
} Blur;

/* How much a measure of chroma counts beside the same measure of intensity. */
typedef struct {
  int16_t noise; /* taken off first */
  int16_t gain;  /* in 4096ths */
} ChromaWeight;

/* Gradients are differences across two pixels, in working units. */
typedef struct {
  Blur blur, chroma_blur;
  ChromaWeight chroma_gradient, chroma_coarse, chroma_texture;

  /* A cell's threshold on the gradient is the larger of
   *   noise_limit * left, and
   *   (salience * (texture + least_texture) + joint_noise * left^2) / coarse,
   * where `left` is the share of the noise that the running mean leaves. */
  float noise_limit, salience, least_texture, joint_noise;
  float texture_noise; /* times `left`, taken off the texture */
  float temporal_share;

  /* steps = gradient / threshold * steps_per_threshold - first_step, and more with a prior. */
  float steps_per_threshold;
  int16_t first_step;
  int16_t prior_steps,
      prior_lead; /* for a probability of 1, in 128ths; the lead is a share of the gradient */
  int16_t t1, t2;
} Tuning;

void rlx_tuning_choose (Tuning *tuning, const Frame *frame, double sensitivity);
