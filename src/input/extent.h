/* SPDX-License-Identifier: MIT */
/* The codes that a GRAY16 scene uses, leaving out stuck pixels, black bars and captions. */
#pragma once

#include "input/source.h"

/* Each survey reads a few rows. This many in turn cover the image evenly. */
#define EXTENT_PHASES 16

typedef struct {
  int low, high;
  int grain; /* the mean step from pixel to pixel where the scene is calmest */
} Extent;

/* Returns false for 8-bit values in 16-bit words. `spare` holds a row. */
bool rlx_extent_survey (
    const RelaxImage *image, const Levels *nominal, int phase, int16_t *spare, Extent *extent);
