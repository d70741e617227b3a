/* SPDX-License-Identifier: MIT */
#include "scene/noise.h"

#include <math.h>

#include "base/plane.h"

/* Grain is a pixel or two across, so beyond the measured scales its rise levels off, at this power
 * of the last one. */
#define FURTHER_RISE 0.8f
/* Blocks a few apart share less grain than the neighbours that were measured, as if they were this
 * much larger. */
#define COMPARED_APART 1.5f

float
rlx_noise_sigma (const Noise *noise)
{
  const float *white = noise->white;

  /* Each scale of the Haar transform holds 3/4 of the coefficients that the finer ones leave. */
  return sqrtf ((12 * white[0] * white[0] + 3 * white[1] * white[1] + white[2] * white[2]) / 16);
}

float
rlx_noise_white (const Noise *noise, float side)
{
  const float *white = noise->white;
  const float octave = log2f (fmaxf (side, 1));

  if (octave < 1)
    return white[0] * powf (white[1] / white[0], octave);
  if (octave < 2)
    return white[1] * powf (white[2] / white[1], octave - 1);
  return white[2] * powf (fmaxf (white[2] / white[1], 1), FURTHER_RISE * (1 - exp2f (2 - octave)));
}

float
rlx_noise_of_mean (const Noise *noise, float side)
{
  return rlx_noise_white (noise, COMPARED_APART * side) / side;
}

Noise
rlx_noise_without_texture (const Noise *noise)
{
  const float *white = noise->white;
  /* Grain rises ever more slowly with the scale. */
  const float grain = white[1] * fmaxf (white[1] / white[0], 1);

  return (Noise){ { white[0], white[1], fminf (white[2], grain) } };
}
