/* SPDX-License-Identifier: MIT */
/* Vector helpers that the edge kernels share. */
#pragma once

#include "base/simd/lanes.h"
#include "edge/evidence/tuning.h"
#include "edge/maps.h"

/* The length of (a, b) to within 3%, for values that are not negative. */
VECTOR_INLINE VecI16
length_i16 (VecI16 a, VecI16 b)
{
  const VecI16 longer = max_i16 (a, b), shorter = min_i16 (a, b);

  return max_i16 (longer, add_saturated_i16 (longer - (longer >> 3), shorter >> 1));
}

/* The size of a vector in Cb and Cr, less its noise, on the scale of intensity. */
VECTOR_INLINE VecI16
weigh_chroma (VecI16 cb_size, VecI16 cr_size, ChromaWeight weight)
{
  const int16_t step = 32768 / CHROMA_GAIN_ONE;
  const VecI16 excess =
      (VecI16) sub_saturated_u16 ((VecU16) length_i16 (cb_size, cr_size), splat_u16 (weight.noise));

  return min_i16 (scale_i16 (excess, splat_i16 (weight.gain)), splat_i16 (INT16_MAX / step)) * step;
}

VECTOR_INLINE VecI8
is_unsettled (VecU8 seeds)
{
  return (seeds & SEED_PROBABILITY) - 1 < SETTLED_EDGE - 1;
}

/* A gradient in steps of a seed's probability, before the first step is taken off. */
VECTOR_INLINE VecU16
seed_steps (VecI16 gradient, VecI16 gain)
{
  const VecU16 twice = (VecU16) gradient + (VecU16) gradient;

  return multiply_high_u16 (add_saturated_u16 (twice, twice), (VecU16) gain);
}
