/* SPDX-License-Identifier: MIT */
/* Sums of products of bytes, two to each 16-bit lane. */
#pragma once

#include "base/simd/vector.h"

#define MOST_PAIR_WEIGHT 64 /* either way, so that two products fit a lane */

/* Two vectors of values from 0 to 255, or two weights, in the form that multiplies fastest. */
#if VECTOR_BYTES > 16
typedef VecI16 BytePairs;

VECTOR_INLINE BytePairs
pair_bytes (VecI16 first, VecI16 second)
{
  return (VecI16) ((VecU16) first | (VecU16) second << 8);
}

VECTOR_INLINE BytePairs
splat_weight_pair (const int8_t weights[2])
{
  int16_t both;

  memcpy (&both, weights, sizeof both);
  return splat_i16 (both);
}

VECTOR_INLINE VecI16
dot_byte_pairs (BytePairs values, BytePairs weights)
{
  return (VecI16) X86 (maddubs_epi16) ((Native) values, (Native) weights);
}
#else
typedef struct {
  VecI16 first, second;
} BytePairs;

VECTOR_INLINE BytePairs
pair_bytes (VecI16 first, VecI16 second)
{
  return (BytePairs){ first, second };
}

VECTOR_INLINE BytePairs
splat_weight_pair (const int8_t weights[2])
{
  return (BytePairs){ splat_i16 (weights[0]), splat_i16 (weights[1]) };
}

VECTOR_INLINE VecI16
dot_byte_pairs (BytePairs values, BytePairs weights)
{
  return values.first * weights.first + values.second * weights.second;
}
#endif
