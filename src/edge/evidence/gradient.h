/* SPDX-License-Identifier: MIT */
/* The gradient, for the kernels of either evidence: the difference across two samples, after a blur
 * of about one. */
#pragma once

#include "base/simd/bytes.h"
#include "base/simd/floats.h"
#include "edge/common.h"
#include "edge/evidence/noise.h"

#define TAPS 5
#define MOST_GRADIENT_ROWS 40

/* (a + 2b + c) / 4, for values that are not negative. */
VECTOR_INLINE VecI16
mean_121 (VecI16 a, VecI16 b, VecI16 c)
{
  return average_i16 (average_i16 (a, c), b);
}

/* The length of (a, b) to within 3%, for values that are not negative. */
VECTOR_INLINE VecI16
length_i16 (VecI16 a, VecI16 b)
{
  const VecI16 longer = max_i16 (a, b), shorter = min_i16 (a, b);

  return max_i16 (longer, add_saturated_i16 (longer - (longer >> 3), shorter >> 1));
}

/* The size of a difference in Cb and Cr, less its noise, on the scale of intensity. */
VECTOR_INLINE VecI16
weigh_chroma (VecI16 cb, VecI16 cr, ChromaWeight weight)
{
  const int16_t step = 32768 / CHROMA_GAIN_ONE;
  const VecI16 excess = (VecI16) sub_saturated_u16 (
      (VecU16) length_i16 (abs_i16 (cb), abs_i16 (cr)), splat_u16 (weight.noise));

  return min_i16 (scale_i16 (excess, splat_i16 (weight.gain)), splat_i16 (INT16_MAX / step)) * step;
}

/* Weights of 1 2 1 down a column, for the row before the one that is added. */
typedef struct {
  VecU16 last, before;
} Taps;

VECTOR_INLINE VecU16
push_121 (Taps *taps, VecU16 value)
{
  const VecU16 mean = average_u16 (average_u16 (taps->before, value), taps->last);

  *taps = (Taps){ value, taps->last };
  return mean;
}

/* One vector's width of the gradient, from the first of some rows on. */
typedef struct {
  int16_t *across, *down;
  ptrdiff_t stride;
} GradientColumn;

typedef struct {
  Taps rises[2], blurs[2];
} GradientTaps;

/* Weights of 1 2 0 -2 -1 across the edge and 1 4 6 4 1 along it. The result is for the row half the
 * taps above. */
VECTOR_INLINE void
push_samples (GradientTaps *taps, const int16_t *at, VecI16 *across, VecI16 *down)
{
  const VecI16 b = load_i16 (at - 1), c = load_i16 (at), d = load_i16 (at + 1);
  const VecI16 left = mean_121 (load_i16 (at - 2), b, c),
               right = mean_121 (c, d, load_i16 (at + 2));
  const VecU16 blur =
      push_121 (&taps->blurs[0], (VecU16) mean_121 (left, mean_121 (b, c, d), right));
  const VecU16 rise = push_121 (&taps->rises[0], (VecU16) (right - left) ^ 0x8000);

  /* The processor does not see the next column coming. */
  __builtin_prefetch (at + 2 * CACHE_LINE_BYTES / sizeof *at);
  *across = (VecI16) (push_121 (&taps->rises[1], rise) ^ 0x8000);
  *down = (VecI16) (blur - taps->blurs[1].before);
  taps->blurs[1] = (Taps){ blur, taps->blurs[1].last };
}

/* Going down a column keeps the taps in registers. */
static void
plane_gradient (const Plane *shared, int x, Band rows, GradientColumn to)
{
  const Plane picture = *shared; /* a copy that the stores cannot alias */
  const int16_t *at = plane_row_clamped (&picture, rows.first - TAPS / 2) + x;
  GradientTaps taps = { 0 };
  VecI16 across, down;
  int y = rows.first - TAPS / 2;

  UNROLLED
  for (int tap = 1; tap < TAPS; tap++, y++) {
    push_samples (&taps, at, &across, &down);
    at += (unsigned) y < (unsigned) picture.height - 1 ? picture.stride : 0;
  }
#pragma GCC unroll 2
  for (ptrdiff_t done = 0; y < rows.end + TAPS / 2; y++, done += to.stride) {
    push_samples (&taps, at, &across, &down);
    at += (unsigned) y < (unsigned) picture.height - 1 ? picture.stride : 0;
    store_i16 (to.across + done, across);
    store_i16 (to.down + done, down);
  }
}

/* Intensity gives the sign unless it has next to nothing to say; then redder counts as brighter. */
VECTOR_INLINE void
join_chroma (const int16_t *cb_part, const int16_t *cr_part, ChromaWeight weight, int16_t *part)
{
  const VecI16 luma = load_i16 (part), cb = load_i16 (cb_part), cr = load_i16 (cr_part);
  const VecI16 chroma = weigh_chroma (cb, cr, weight);
  const VecI16 negative = select_i16 (abs_i16 (luma) > chroma >> 2, luma >> 15, cb > cr);

  store_i16 (part, (length_i16 (abs_i16 (luma), chroma) ^ negative) - negative);
}

/* Of up to MOST_GRADIENT_ROWS rows. `weight` is NULL without colour. */
static inline void
gradient_column (
    const Plane planes[MAX_PLANES], const ChromaWeight *weight, int x, Band rows, GradientColumn to)
{
  int16_t across[2][MOST_GRADIENT_ROWS][LANES_16], down[2][MOST_GRADIENT_ROWS][LANES_16];

  plane_gradient (planes, x, rows, to);
  if (!weight)
    return;
  for (int i = 0; i < 2; i++)
    plane_gradient (&planes[1 + i], x, rows, (GradientColumn){ *across[i], *down[i], LANES_16 });
  for (int row = 0; row < rows.end - rows.first; row++) {
    join_chroma (across[0][row], across[1][row], *weight, to.across + row * to.stride);
    join_chroma (down[0][row], down[1][row], *weight, to.down + row * to.stride);
  }
}
