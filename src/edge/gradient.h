/* Vector helpers that the salience and evidence kernels share. */
#pragma once

#include "simd/lanes.h"

/* The length of (a, b) to within 3%, for values that are not negative. */
VECTOR_INLINE VecI16
length_i16 (VecI16 a, VecI16 b)
{
  const VecI16 longer = max_i16 (a, b), shorter = min_i16 (a, b);

  return max_i16 (longer, add_saturated_i16 (longer - (longer >> 3), shorter >> 1));
}

/* What is left of a value above the noise. */
VECTOR_INLINE VecI16
excess_i16 (VecI16 value, int16_t noise)
{
  return (VecI16) sub_saturated_u16 ((VecU16) value, (VecU16) splat_i16 (noise));
}

#define GAIN_ONE 4096

/* value * gain / GAIN_ONE, for values that are not negative. */
VECTOR_INLINE VecI16
amplify_i16 (VecI16 value, int16_t gain)
{
  return min_i16 (scale_i16 (value, splat_i16 (gain)), splat_i16 (INT16_MAX / 8)) * 8;
}
