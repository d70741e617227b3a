/* SPDX-License-Identifier: MIT */
/* Approximate logarithms and powers that are the same in every instruction set. */
#pragma once

#include "base/simd/lanes.h"

#define FLOAT_ONE_BITS 0x3f800000
#define FLOAT_OCTAVE_BITS 0x800000

VECTOR_INLINE VecF32
to_f32 (VecI32 a)
{
  return __builtin_convertvector(a, VecF32);
}

/* Rounds towards zero. */
VECTOR_INLINE VecI32
to_i32 (VecF32 a)
{
  return __builtin_convertvector(a, VecI32);
}

VECTOR_INLINE VecF32
clamp_f32 (VecF32 a, float low, float high)
{
  return min_f32 (max_f32 (a, splat_f32 (low)), splat_f32 (high));
}

/* For a > 0. Exact at powers of two and straight between them, so at most 0.09 too low. */
VECTOR_INLINE VecF32
rough_log2_f32 (VecF32 a)
{
  return to_f32 ((VecI32) a - FLOAT_ONE_BITS) * (1.0f / FLOAT_OCTAVE_BITS);
}

/* Its inverse, from -126 to 127. */
VECTOR_INLINE VecF32
rough_exp2_f32 (VecF32 a)
{
  return (VecF32) (to_i32 (a * FLOAT_OCTAVE_BITS) + FLOAT_ONE_BITS);
}
