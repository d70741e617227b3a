/* SPDX-License-Identifier: MIT */
/* The codes that a GRAY16 scene uses. What is small and far from the rest, as a hot spot, a caption
 * or a row of telemetry is, widens them only so far. */
#pragma once

#include "base/row_bands.h"
#include "input/levels.h"

/* Each survey reads a few rows. This many in turn cover the image evenly. */
#define EXTENT_PHASES 16

typedef struct {
  CodeRange codes;
  int grain; /* the usual step from one pixel to the next */
} Extent;

/* Returns false for 8-bit values in 16-bit words. `inside` may be NULL, for the whole image.
 * `spare` holds a row. */
bool rlx_extent_survey (const RelaxImage *image, const RowBands *inside, const Levels *nominal,
    int phase, int16_t *spare, Extent *extent);
