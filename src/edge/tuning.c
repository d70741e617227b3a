#include "edge/tuning.h"

#include <math.h>

#define LEAST_BLUR ((float) 1.2)
#define BLUR_PER_NOISE ((float) 1.5)
#define MOST_BLUR ((float) 3)
#define BLUR_REACH ((float) 2.2)
#define LEAST_CHROMA_BLUR ((float) 0.8)
#define NOISE_SIGMAS ((float) 2.5)
#define JOINT_SIGMAS ((float) 3.3)
#define TEXTURE_NOISE ((float) 1.0)
#define LEAST_TEXTURE ((float) 0.008)
#define LEAST_ACTIVITY ((float) 0.008)
#define SALIENCE ((float) 1.0)
#define LEAST_CONTRAST_SIGMAS ((float) 1.0)
#define SEED_FROM ((float) 0.7)
#define SEED_SETTLED ((float) 1.4)
#define PRIOR_SHARE ((float) 0.15)
#define PRIOR_LEAD ((float) 0.1)
#define CHROMA_WEIGHT ((float) 1.3)
#define CHROMA_COARSE ((float) 1.3)
#define CHROMA_TEXTURE ((float) 0.3)
#define CHROMA_SIGMAS ((float) 2)
#define LEAST_CHROMA ((float) 0.05)
#define SENSITIVITY_OCTAVES 3.0f

static Blur
gaussian (float sigma)
{
  Blur blur = { .radius = clamp_int ((int) ceilf (BLUR_REACH * sigma), 2, MAX_BLUR_RADIUS) };
  float pairs[MAX_BLUR_RADIUS + 1], total = 1;
  int rest = 32768;

  for (int tap = 1; tap <= blur.radius; tap++)
    total += pairs[tap] = 2 * expf (-(float) (tap * tap) / (2 * sigma * sigma));
  for (int tap = 1; tap <= blur.radius; tap++)
    rest -= blur.weights[tap] = (int16_t) (32768 * pairs[tap] / total);
  blur.weights[0] = (int16_t) rest;
  return blur;
}

/* The standard deviation of a difference across two samples, after a Gaussian blur. */
static float
gradient_noise (const Noise *noise, float blur)
{
  return 2 * rlx_noise_white (noise, 2.4f * blur) /
         (sqrtf (8 * (float) M_PI) * (blur * blur + 0.25f));
}

/* The standard deviation of the mean of a cell, in a plane with `side` samples to a cell. */
static float
cell_noise (const Noise *noise, float side)
{
  return rlx_noise_white (noise, 1.5f * side) / side;
}

static ChromaWeight
chroma_weight (float noise, float gain)
{
  return (
      ChromaWeight){ (int16_t) fminf (noise, INT16_MAX), (int16_t) fminf (4096 * gain, INT16_MAX) };
}

/* Sobel's operator on cells, over 8, has this much of a cell's noise. */
#define COARSE_NOISE 0.433f
/* The mean size of the difference between two cells, in sigmas of one. */
#define MEAN_DIFFERENCE 1.128f

void
rlx_tuning_choose (Tuning *tuning, const Frame *frame, double sensitivity)
{
  const Noise *noise = &frame->noise[0];
  const float luma_noise = rlx_noise_white (noise, CELL_SIZE);
  const float strictness = exp2f (SENSITIVITY_OCTAVES * (1 - 2 * (float) sensitivity));
  const float noise_strictness = powf (strictness, 0.1f);
  float contrast = fmaxf (frame->contrast[0], LEAST_CONTRAST_SIGMAS * luma_noise);
  float weight = 0, blur, fine, coarse = COARSE_NOISE * cell_noise (noise, CELL_SIZE);

  if (frame->n_planes > 1) {
    const float chroma = hypotf (frame->contrast[1], frame->contrast[2]);
    const float chroma_noise = fmaxf (frame->noise[1].white[1], frame->noise[2].white[1]);

    contrast = fmaxf (contrast, ((float) 1.5) * chroma);
    weight =
        CHROMA_WEIGHT * powf (contrast / (fmaxf (chroma, chroma_noise) + LEAST_CHROMA * contrast),
                            ((float) 0.5));
  }
  blur = fminf (LEAST_BLUR + BLUR_PER_NOISE * luma_noise / contrast, MOST_BLUR);
  fine = gradient_noise (noise, blur);
  tuning->blur = gaussian (blur);

  if (frame->n_planes > 1) {
    const float chroma_blur = fmaxf (blur / 2, LEAST_CHROMA_BLUR);
    const float chroma_fine = fmaxf (gradient_noise (&frame->noise[1], chroma_blur),
        gradient_noise (&frame->noise[2], chroma_blur));
    const float chroma_cell =
        fmaxf (cell_noise (&frame->noise[1], 2), cell_noise (&frame->noise[2], 2));
    /* Makes a step in chroma as steep as the same step in intensity. */
    const float steepness =
        sqrtf ((chroma_blur * chroma_blur + 0.4f) / (blur * blur + 0.4f)) * ((float) 0.8);

    tuning->chroma_blur = gaussian (chroma_blur);
    tuning->chroma_gradient = chroma_weight (CHROMA_SIGMAS * chroma_fine, weight * steepness);
    tuning->chroma_coarse =
        chroma_weight (CHROMA_SIGMAS * COARSE_NOISE * chroma_cell, weight * CHROMA_COARSE);
    tuning->chroma_texture =
        chroma_weight (2 * MEAN_DIFFERENCE * chroma_cell, weight * CHROMA_TEXTURE);
    fine = fmaxf (fine, ((float) 0.6) * weight * steepness * chroma_fine);
    coarse = fmaxf (coarse, ((float) 0.6) * weight * CHROMA_COARSE * COARSE_NOISE * chroma_cell);
  }

  {
    const float texture_noise = MEAN_DIFFERENCE * cell_noise (noise, CELL_SIZE);
    const float activity = sqrtf (fmaxf (
        frame->activity * frame->activity - ((float) 1) * texture_noise * texture_noise, 0));

    tuning->salience = strictness * SALIENCE * contrast *
                       powf (activity / contrast + 3 * LEAST_ACTIVITY, ((float) 0.5)) *
                       powf (1.2f / blur, ((float) 0.8));
    tuning->texture_noise = TEXTURE_NOISE * texture_noise;
  }
  tuning->least_texture = 3 * LEAST_TEXTURE * contrast;
  tuning->noise_limit = noise_strictness * NOISE_SIGMAS * fine;
  tuning->joint_noise =
      noise_strictness * noise_strictness * JOINT_SIGMAS * JOINT_SIGMAS * fine * coarse;
  tuning->temporal_share = noise->temporal_share;
  tuning->steps_per_threshold = SEED_STEPS / (SEED_SETTLED - SEED_FROM);
  tuning->first_step = (int16_t) (SEED_FROM * tuning->steps_per_threshold);
  tuning->prior_steps = (int16_t) (128 * PRIOR_SHARE * tuning->steps_per_threshold);
  tuning->prior_lead = (int16_t) (128 * PRIOR_LEAD);
  tuning->t1 = (int16_t) (32767 * ((float) 0.4));
  tuning->t2 = (int16_t) (100 * ((float) 1.5));
}
