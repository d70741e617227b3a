/* SPDX-License-Identifier: MIT */
/* The neighbours of each lane, from vectors in registers. It is faster than loading them again
 * one sample along, since wide loads that straddle a cache line cost double. */
#pragma once

#include "base/simd/vector.h"

#define LANE_BEFORE_16(i) ((i) + LANES_16 - 1)
#define LANE_AFTER_16(i) ((i) + 1)

/* The last lane of `before`, then all but the last of `a`. */
VECTOR_INLINE VecI16
lanes_before_i16 (VecI16 before, VecI16 a)
{
#if VECTOR_BYTES == 16 && defined(X86)
  return (VecI16) (_mm_srli_si128 ((Native) before, 14) | _mm_slli_si128 ((Native) a, 2));
#else
  return __builtin_shufflevector (before, a, EACH_LANE_16 (LANE_BEFORE_16));
#endif
}

/* All but the first lane of `a`, then the first of `after`. */
VECTOR_INLINE VecI16
lanes_after_i16 (VecI16 a, VecI16 after)
{
#if VECTOR_BYTES == 16 && defined(X86)
  return (VecI16) (_mm_srli_si128 ((Native) a, 2) | _mm_slli_si128 ((Native) after, 14));
#else
  return __builtin_shufflevector (a, after, EACH_LANE_16 (LANE_AFTER_16));
#endif
}
