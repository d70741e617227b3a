/* SPDX-License-Identifier: MIT */
/* What real pictures add to flat regions: uneven light, texture and blur. */
#pragma once

#include "grey.h"

typedef enum {
  SHADING_RAMP,
  SHADING_VIGNETTE,
  SHADING_SHADOW, /* with a soft edge */
  SHADINGS,
} Shading;

/* The light at a pixel of `frame`, from about a half to one. */
double scenery_light (Shading shading, const Grey *frame, int x, int y);

Grey *scenery_shaded (const Grey *clean, Shading shading);

/* Adds a fixed pattern of this standard deviation, in clumps of a few pixels. */
Grey *scenery_textured (const Grey *clean, double sigma, guint32 seed);

/* Nearly a Gaussian blur of sigma `reach`. */
Grey *scenery_blurred (const Grey *clean, int reach);

Grey *scenery_crop (const Grey *whole, Rect part);
