/* SPDX-License-Identifier: MIT */
/* Between an image's own sample values, colours and working units. */
#pragma once

#include "input/format.h"
#include "input/source.h"

/* What the image's depth, range and matrix say, before any window. */
Levels rlx_nominal_levels (const RelaxImage *image);

/* Working units for each step of a YUV image's Cb or Cr. */
float rlx_chroma_gain (const RelaxImage *image);

/* weights[p][c] is the part that R, G or B plays in luma, Cb or Cr. */
void rlx_rgb_weights (RelaxMatrix matrix, float weights[MAX_PLANES][MAX_PLANES]);

/* From R, G and B in levels. */
void rlx_units_from_rgb (
    const Levels *levels, const float rgb[MAX_PLANES], float units[MAX_PLANES]);

/* The value of each of the format's components, rounded and clamped. */
void rlx_units_to_samples (const RelaxImage *image, const Levels *levels,
    const float units[MAX_PLANES], int samples[MAX_PLANES]);
