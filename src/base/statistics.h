/* SPDX-License-Identifier: MIT */
/* Small samples of a picture, and their order statistics. */
#pragma once

#include "base/plane.h"

typedef struct {
  int x, y;
} Place;

/* 2^32 over the golden ratio. Steps of this never line up with a pattern. */
#define GOLDEN_STEP 2654435769u

/* Place `index` of `count` that cover an area evenly, from the top down. */
static inline Place
scatter (Rect area, int index, int count)
{
  const uint32_t across = (uint32_t) index * GOLDEN_STEP;

  return (Place){ area.x + (int) ((uint64_t) across * (uint64_t) area.width >> 32),
    area.y + (int) ((2 * (int64_t) index + 1) * area.height / (2 * count)) };
}

/* The value with this share of the others below it. Reorders the values; there must be one. */
float rlx_quantile (float *values, int count, float share);
