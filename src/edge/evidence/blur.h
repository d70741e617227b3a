/* SPDX-License-Identifier: MIT */
/* A separable Gaussian blur of one row, for the seed kernels. */
#pragma once

#include "base/simd/vector.h"
#include "edge/evidence/tuning.h"
#include "edge/maps.h"

VECTOR_INLINE VecI16
add_pair (VecI16 sum, const int16_t *a, const int16_t *b, VecI16 weight)
{
  return add_saturated_i16 (sum, scale_i16 (average_i16 (load_i16 (a), load_i16 (b)), weight));
}

VECTOR_INLINE void
blur_with_radius (const Blur *blur, int radius, const int16_t *const *centre_row, Span span,
    int16_t *spare, int16_t *blurred)
{
  const int16_t *rows[2 * MAX_BLUR_RADIUS + 1];
  VecI16 weights[MAX_BLUR_RADIUS + 1];

#pragma GCC unroll 15
  for (int row = 0; row <= 2 * radius; row++)
    rows[row] = centre_row[row - radius];
#pragma GCC unroll 8
  for (int tap = 0; tap <= radius; tap++)
    weights[tap] = splat_i16 (blur->weights[tap]);

  for (ptrdiff_t x = span.first & -LANES_16; x < span.end; x += LANES_16) {
    VecI16 sum = scale_i16 (load_i16 (rows[radius] + x), weights[0]);

#pragma GCC unroll 7
    for (int tap = 1; tap <= radius; tap++)
      sum = add_pair (sum, rows[radius - tap] + x, rows[radius + tap] + x, weights[tap]);
    store_i16 (spare + x, sum);
  }
  for (ptrdiff_t x = span.first; x < span.end; x += LANES_16) {
    VecI16 sum = scale_i16 (load_i16 (spare + x), weights[0]);

#pragma GCC unroll 7
    for (int tap = 1; tap <= radius; tap++)
      sum = add_pair (sum, spare + x - tap, spare + x + tap, weights[tap]);
    store_i16 (blurred + x, sum);
  }
}

/* The result is wrong within a radius of the span's ends. */
static inline void
blur_row (
    const Blur *blur, const int16_t *const *centre_row, Span span, int16_t *spare, int16_t *blurred)
{
  /* Unrolled for each radius, so that the weights stay in registers. */
#pragma GCC unroll 6
  for (int radius = MIN_BLUR_RADIUS; radius <= MAX_BLUR_RADIUS; radius++) {
    if (blur->radius == radius)
      blur_with_radius (blur, radius, centre_row, span, spare, blurred);
  }
}
