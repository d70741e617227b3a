/* SPDX-License-Identifier: MIT */
#include "edge/evidence/tuning.h"

#include <math.h>

#include "edge/maps.h"

/* The blur's sigma in pixels: as little as the ratio of noise to contrast allows. */
#define LEAST_BLUR 1.2f
#define BLUR_PER_NOISE 1.4f
#define MOST_BLUR 2.6f
#define BLUR_CONTRAST \
  (10.0f * UNITS_PER_LEVEL)    /* at least: fine detail has contrast that patches miss */
#define LEAST_CHROMA_BLUR 0.8f /* in chroma samples */
#define BLUR_REACH 2.2f        /* sigmas; a longer kernel finds no better edges */
/* The variance that a pixel's own width and the difference across two add to a blur's. */
#define SAMPLING_VARIANCE 0.3f

/* Significance, in sigmas of noise: of the gradient, and of it and the coarse one together. */
#define NOISE_SIGMAS 2.65f
#define JOINT_SIGMAS 2.4f
#define MOST_JOINT 2.7f /* times the first limit, the gradient needs no second opinion */
/* A picture that is nothing but noise has no edges to lose, so it is asked for this much more. */
#define BLANK_CAUTION 0.5f
/* In quanta of the input. Lower steps are the banding and blocks of 8-bit video. */
#define LEAST_STEP 3.3f

/* Salience, fitted to people's outlines in photographs. Smooth areas count as having this share of
 * the contrast for texture, and noise adds this many times its mean difference to texture. */
#define SALIENCE 2.9f
#define LEAST_TEXTURE 0.024f
#define TEXTURE_NOISE 1.1f
/* A step of this many times the contrast, and this many levels, is an edge in any texture, as in a
 * page of print. */
#define BOLD_STEP 1.5f
#define BOLD_LEVELS 48
#define BOLD_SIGMAS 6.0f
/* From the default sensitivity to either end, salience changes by this factor. The limits that
 * keep noise out change by these powers of it. */
#define SENSITIVITY_RANGE 8.0f
#define NOISE_SENSITIVITY 0.1f
#define STEP_SENSITIVITY 0.5f

/* As shares of the threshold: where a seed's probability starts to rise, and where it is settled.
 * Relaxation decides all between. */
#define SEED_FROM 0.55f
#define SEED_SETTLED 1.6f
/* The prior is bounded, since probabilities of 0 and 1 would never change again. */
#define PRIOR_SHARE 0.15f /* of the threshold */
#define PRIOR_LEAD 0.1f   /* of the gradient */

/* Chroma spans a fraction of the range that intensity does. Its weight makes up half of that gap,
 * as a ratio, which stops at a picture whose chroma is this share of its contrast. */
#define CHROMA_WEIGHT 1.4f
#define LEAST_CHROMA 0.05f
#define CHROMA_AS_CONTRAST 1.5f
/* Times that weight. People follow colour most at the coarse scale. */
#define CHROMA_COARSE 1.4f
#define CHROMA_SALIENCE 0.9f /* colour steepens most edges, so more is asked of them */
/* In sigmas of chroma's own noise: what is taken off, and what the rest then counts as. */
#define CHROMA_SIGMAS 1.5f
#define CHROMA_RESIDUE 0.6f

/* In sigmas of a cell's noise: the coarse gradient's, and the mean difference between two cells. */
#define COARSE_NOISE 0.433f
#define MEAN_DIFFERENCE 1.128f

/* What the thresholds are relative to. */
typedef struct {
  float contrast, blur;
  float fine_noise, coarse_noise; /* of the two gradients */
  float color_demand;
} Scales;

static Blur
gaussian (float sigma)
{
  Blur blur = { .radius = clamp_int (
                    (int) ceilf (BLUR_REACH * sigma), MIN_BLUR_RADIUS, MAX_BLUR_RADIUS) };
  float pairs[MAX_BLUR_RADIUS + 1] = { 0 }, total = 1;
  int rest = 32768;

  for (int tap = 1; tap <= blur.radius; tap++) {
    pairs[tap] = 2 * expf (-(float) (tap * tap) / (2 * sigma * sigma));
    total += pairs[tap];
  }
  for (int tap = 1; tap <= blur.radius; tap++) {
    blur.weights[tap] = (int16_t) (32768 * pairs[tap] / total);
    rest -= blur.weights[tap];
  }
  blur.weights[0] = (int16_t) rest;
  return blur;
}

/* The gradient at a step of height 1, after a blur. */
static float
step_gradient (float blur)
{
  return 2 / sqrtf (2 * (float) M_PI * (blur * blur + SAMPLING_VARIANCE));
}

static float
gradient_noise (const Noise *noise, float blur)
{
  /* A Gaussian's derivative sees noise much as blocks of this many sigmas do. */
  const float block_side = 2.4f * blur;

  return 2 * rlx_noise_white (noise, block_side) /
         (sqrtf (8 * (float) M_PI) * (blur * blur + SAMPLING_VARIANCE));
}

static ChromaWeight
chroma_weight (float noise, float gain)
{
  return (ChromaWeight){ (uint16_t) fminf (noise, INT16_MAX),
    (int16_t) fminf (CHROMA_GAIN_ONE * gain, INT16_MAX) };
}

static void
add_chroma (Tuning *tuning, Scales *scales, const Scene *scene, float chroma)
{
  const Noise *noise = &scene->noise[scene->noise[1].white[2] > scene->noise[2].white[2] ? 1 : 2];
  const float blur = fmaxf (scales->blur / 2, LEAST_CHROMA_BLUR);
  const float fine = gradient_noise (noise, blur),
              cell = rlx_noise_of_mean (noise, CELL_SIZE / 2.0f);
  const float share = fmaxf (chroma, noise->white[1]) / scales->contrast;
  const float weight = CHROMA_WEIGHT / sqrtf (share + LEAST_CHROMA);
  const float fine_weight = weight * step_gradient (scales->blur) / step_gradient (blur);

  tuning->chroma_blur = gaussian (blur);
  tuning->chroma_gradient = chroma_weight (CHROMA_SIGMAS * fine, fine_weight);
  tuning->chroma_coarse =
      chroma_weight (CHROMA_SIGMAS * COARSE_NOISE * cell, CHROMA_COARSE * weight);
  scales->fine_noise = fmaxf (scales->fine_noise, CHROMA_RESIDUE * fine_weight * fine);
  scales->coarse_noise =
      fmaxf (scales->coarse_noise, CHROMA_RESIDUE * CHROMA_COARSE * weight * COARSE_NOISE * cell);
  scales->color_demand = 1 + CHROMA_SALIENCE * weight * chroma / scales->contrast;
}

void
rlx_tuning_choose (Tuning *tuning, const Scene *scene, double sensitivity)
{
  const Noise *noise = &scene->noise[0];
  const float chroma = scene->n_planes > 1 ? hypotf (scene->contrast[1], scene->contrast[2]) : 0;
  const float structure = fmaxf (scene->contrast[0], CHROMA_AS_CONTRAST * chroma);
  /* Near 1 when noise alone makes the contrast, which is measured on 2x2 cells. */
  const float blankness = fminf (rlx_noise_of_mean (noise, 2 * CELL_SIZE) / structure, 1);
  /* At the scale of cells, the survey cannot tell noise from the texture itself. */
  const float cell_difference = MEAN_DIFFERENCE * noise->white[1] / CELL_SIZE;
  const float activity =
      sqrtf (fmaxf (scene->activity * scene->activity - cell_difference * cell_difference, 0));
  const float strictness = powf (SENSITIVITY_RANGE, 1 - 2 * (float) sensitivity);
  const float caution =
      powf (strictness, NOISE_SENSITIVITY) * (1 + BLANK_CAUTION * blankness * blankness);
  const float steps_per_threshold = SEED_STEPS / (SEED_SETTLED - SEED_FROM);
  Scales scales = { .contrast = fmaxf (structure, noise->white[2]), .color_demand = 1 };
  float demand;

  scales.blur =
      fminf (LEAST_BLUR + BLUR_PER_NOISE * noise->white[0] / fmaxf (scales.contrast, BLUR_CONTRAST),
          MOST_BLUR);
  scales.fine_noise = gradient_noise (noise, scales.blur);
  scales.coarse_noise = COARSE_NOISE * rlx_noise_of_mean (noise, CELL_SIZE);
  if (scene->n_planes > 1)
    add_chroma (tuning, &scales, scene, chroma);

  demand = strictness * scales.color_demand * step_gradient (scales.blur);
  tuning->blur = gaussian (scales.blur);
  tuning->least_gradient = powf (strictness, STEP_SENSITIVITY) * LEAST_STEP *
                           scene->levels.quantum * step_gradient (scales.blur);
  tuning->noise_limit = caution * NOISE_SIGMAS * scales.fine_noise;
  tuning->joint_noise = powf (caution * JOINT_SIGMAS, 2) * scales.fine_noise * scales.coarse_noise;
  tuning->salience =
      demand * SALIENCE * sqrtf (scales.contrast * (activity + LEAST_TEXTURE * scales.contrast));
  tuning->most_salient =
      demand * fmaxf (BOLD_STEP * scales.contrast, BOLD_LEVELS * UNITS_PER_LEVEL);
  tuning->least_texture = LEAST_TEXTURE * scales.contrast;
  tuning->most_joint = MOST_JOINT * tuning->noise_limit;
  tuning->bold_step = (int16_t) fminf (fmaxf (tuning->most_salient / step_gradient (scales.blur),
                                           BOLD_SIGMAS * rlx_noise_sigma (noise)),
      UNITS_MAX);
  tuning->texture_noise = TEXTURE_NOISE * cell_difference;
  tuning->unit_gain = 65536.0f / 4 * steps_per_threshold;
  tuning->first_step = (uint16_t) (SEED_FROM * steps_per_threshold);
  tuning->prior_steps = (int16_t) (128 * PRIOR_SHARE * steps_per_threshold);
  tuning->prior_lead = (int16_t) (128 * PRIOR_LEAD);
}
