/* SPDX-License-Identifier: MIT */
/* The sparse grid of points on which the light is measured and described. */
#pragma once

#include "base/simd/isa.h"

#define GRID_SIDE 64     /* the most points, either way */
#define PAIR_DISTANCES 3 /* points are compared with those 1, 2 and 4 further on */
#define PAIR_REACH (1 << (PAIR_DISTANCES - 1))
#define GRID_ALIGN (MAX_VECTOR_BYTES / (int) sizeof (float))
#define MOST_GRID_STRIDE (GRID_SIDE + GRID_ALIGN)

typedef struct {
  int width, height;
  int stride; /* a multiple of GRID_ALIGN, with room for PAIR_REACH points after a row */
} LightGrid;

/* A value for each point, between margins that stay zero. */
typedef struct {
  _Alignas(MAX_VECTOR_BYTES) float before[PAIR_REACH * MOST_GRID_STRIDE];
  float at[(GRID_SIDE + PAIR_REACH) * MOST_GRID_STRIDE];
} GridValues;

/* What a frame shows at the points. */
typedef struct {
  GridValues brightness; /* its natural logarithm */
  GridValues variance;   /* of that; never zero */
  GridValues usable;     /* 1, or 0 where the point is clipped or not of the scene */
  float sigma, noise;    /* a typical root of the variance, and the part of it that is noise */
} Observation;

static inline int
grid_size (const LightGrid *grid)
{
  return grid->height * grid->stride;
}
