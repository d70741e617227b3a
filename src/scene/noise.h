/* SPDX-License-Identifier: MIT */
/* The noise of one plane, at the scales where it is used. */
#pragma once

#define NOISE_SCALES 3 /* blocks of 1, 2 and 4 samples a side */

#define ROUNDING_NOISE 0.29f /* quanta; the cleanest picture has this much */

/* All in working units, and never zero. */
typedef struct {
  /* The sigma of the white noise that would differ as much from block to block. Equal for white
   * noise; rising with the scale for the correlated noise of cameras and codecs. */
  float white[NOISE_SCALES];
} Noise;

/* The standard deviation of one sample. */
float rlx_noise_sigma (const Noise *noise);

/* The white noise that is as harmful to a mean over blocks of `side` samples. */
float rlx_noise_white (const Noise *noise, float side);

/* The standard deviation of a block's mean, as it differs from the blocks around it. */
float rlx_noise_of_mean (const Noise *noise, float side);

/* The same noise, less what may be the picture's own texture at the coarsest scale. */
Noise rlx_noise_without_texture (const Noise *noise);
