/* SPDX-License-Identifier: MIT */
/* The boost in vectors. Only *_kernels.c includes this. */
#pragma once

#include "base/simd/lanes.h"
#include "segment/shading/boost.h"

/* Exact for a boost of zero. */
VECTOR_INLINE VecI16
flatten_i16 (VecI16 value, int plane, VecI16 boost)
{
  VecI16 gained = scale_i16 (value - unlit_value (plane), boost);

  UNROLLED
  for (int doubled = BOOST_ONE; doubled < 32768; doubled *= 2)
    gained = add_saturated_i16 (gained, gained);
  return max_i16 (add_saturated_i16 (value, gained), (VecI16){ 0 });
}

/* Of the even or the odd lanes. */
VECTOR_INLINE VecF32
boost_factors (VecI16 boost, bool odd)
{
  return half_to_f32 (add_saturated_i16 (boost, splat_i16 (BOOST_ONE)), odd) * (1.0f / BOOST_ONE);
}
