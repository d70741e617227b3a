/* SPDX-License-Identifier: MIT */
/* A picture at full size and at four halvings of it. */
#pragma once

#include "base/row_bands.h"
#include "base/simd/isa.h"

/* A sample at scale n is the mean of 2^n pixels each way. Sizes are rounded up. */
typedef enum {
  SCALE_FULL,
  SCALE_HALF,
  SCALE_CELL,
  SCALE_EIGHTH,
  SCALE_SIXTEENTH,
  N_SCALES,
} Scale;

/* Every row is extended into its padding. Chroma has no full scale. */
typedef struct {
  int n_planes;
  Plane at[N_SCALES][MAX_PLANES];
} Pyramid;

static inline Scale
finest_scale (int plane)
{
  return plane ? SCALE_HALF : SCALE_FULL;
}

static inline const Plane *
pyramid_finest (const Pyramid *pyramid, int plane)
{
  return &pyramid->at[finest_scale (plane)][plane];
}

Pyramid rlx_pyramid_new (Arena *arena, int width, int height, int n_planes);

void rlx_pyramid_fill (const Pyramid *pyramid, int16_t value);

/* Extends one plane's finest scale and makes the others from it, for one row of the coarsest. Only
 * the `spans`, which are in pixels, have changed. */
void rlx_pyramid_reduce (
    const Pyramid *pyramid, Isa isa, int plane, int coarsest_y, BandList spans);
