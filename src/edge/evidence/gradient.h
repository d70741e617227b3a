/* SPDX-License-Identifier: MIT */
/* The gradient, for the kernels of either evidence: the difference across two samples, after a blur
 * of about one. */
#pragma once

#include "base/simd/bytes.h"
#include "base/simd/floats.h"
#include "base/simd/slide.h"
#include "edge/common.h"
#include "edge/evidence/noise.h"

#define TAPS 5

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

/* Of each lane and the two before it; `last` holds the vector before. */
VECTOR_INLINE VecU16
slide_121 (VecU16 a, VecU16 *last)
{
  const VecU16 middle = (VecU16) lanes_before_i16 ((VecI16) *last, (VecI16) a);
  const VecU16 first = (VecU16) lanes_two_before_i16 ((VecI16) *last, (VecI16) a);

  *last = a;
  return average_u16 (average_u16 (first, a), middle);
}

/* Weights of 1 2 0 -2 -1 across the edge and 1 4 6 4 1 along it. */
VECTOR_INLINE void
gradient_row (const Plane *picture, int y, Span span, int16_t *across, int16_t *down)
{
  const int16_t *rows[TAPS];
  VecU16 last[3] = { 0 };
  VecI16 last_blurred = { 0 };

#pragma GCC unroll 5
  for (int tap = 0; tap < TAPS; tap++)
    rows[tap] = plane_row_clamped (picture, y + tap - TAPS / 2);
  /* The results lag the samples by half the taps, and the first few are incomplete. */
  for (ptrdiff_t x = span.first - TAPS / 2; x < span.end + TAPS / 2; x += LANES_16) {
    const VecI16 b = load_i16 (rows[1] + x), c = load_i16 (rows[2] + x), d = load_i16 (rows[3] + x);
    const VecI16 above = mean_121 (load_i16 (rows[0] + x), b, c),
                 below = mean_121 (c, d, load_i16 (rows[4] + x));
    const VecI16 blurred =
        (VecI16) slide_121 ((VecU16) mean_121 (above, mean_121 (b, c, d), below), &last[0]);
    const VecU16 rise = (VecU16) (below - above) ^ 0x8000;

    store_i16 (across + x - TAPS / 2, blurred - lanes_two_before_i16 (last_blurred, blurred));
    store_i16 (
        down + x - TAPS / 2, (VecI16) (slide_121 (slide_121 (rise, &last[1]), &last[2]) ^ 0x8000));
    last_blurred = blurred;
  }
}

/* Intensity gives the sign unless it has next to nothing to say; then redder counts as brighter. */
VECTOR_INLINE void
join_chroma (
    const int16_t *cb_row, const int16_t *cr_row, ChromaWeight weight, Span span, int16_t *row)
{
  for (ptrdiff_t x = span.first; x < span.end; x += LANES_16) {
    const VecI16 luma = load_i16 (row + x), cb = load_i16 (cb_row + x), cr = load_i16 (cr_row + x);
    const VecI16 chroma = weigh_chroma (cb, cr, weight);
    const VecI16 negative = select_i16 (abs_i16 (luma) > chroma >> 2, luma >> 15, cb > cr);

    store_i16 (row + x, (length_i16 (abs_i16 (luma), chroma) ^ negative) - negative);
  }
}

/* Adds chroma's part to a row of the gradient. `spare` has four rows. */
static inline void
add_chroma (const Plane planes[MAX_PLANES], ChromaWeight weight, const Plane *spare, int y,
    Span span, int16_t *across, int16_t *down)
{
  for (int i = 0; i < 2; i++)
    gradient_row (&planes[1 + i], y, span, plane_row (spare, i), plane_row (spare, 2 + i));
  join_chroma (plane_row (spare, 0), plane_row (spare, 1), weight, span, across);
  join_chroma (plane_row (spare, 2), plane_row (spare, 3), weight, span, down);
}
