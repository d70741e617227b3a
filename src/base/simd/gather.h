/* SPDX-License-Identifier: MIT */
/* Vector operations on scattered 32-bit values, and on short runs of them. */
#pragma once

#include "base/simd/vector.h"

VECTOR_INLINE VecI32
lane_numbers_i32 (void)
{
  return (VecI32){ EACH_LANE_32 (LANE_SAME) };
}

VECTOR_INLINE int32_t
word_at (const void *base, int32_t offset)
{
  int32_t word;

  memcpy (&word, (const uint8_t *) base + offset, sizeof word);
  return word;
}

/* The four bytes at each offset, which is in bytes and may be odd. Plain loads are as quick as
 * x86's gathers, and work everywhere. */
VECTOR_INLINE VecI32
gather_words (const void *base, VecI32 offsets)
{
#define LANE_GATHERED(lane) word_at (base, offsets[lane])
  return (VecI32){ EACH_LANE_32 (LANE_GATHERED) };
}

/* base[index]; reads the next sample too. */
VECTOR_INLINE VecI32
gather_i16 (const int16_t *base, VecI32 indices)
{
  return (VecI32) ((VecU32) gather_words (base, 2 * indices) << 16) >> 16;
}

/* Stores the first `count` lanes, or all, and touches nothing beyond them. */
VECTOR_INLINE void
store_first_i32 (int32_t *to, VecI32 values, int count)
{
#if VECTOR_BYTES == 64
  _mm512_mask_storeu_epi32 (to,
      _mm512_cmplt_epi32_mask ((Native) lane_numbers_i32 (), (Native) splat_i32 (count)),
      (Native) values);
#elif VECTOR_BYTES == 32
  _mm256_maskstore_epi32 (to, (Native) (lane_numbers_i32 () < count), (Native) values);
#else
  if (count >= LANES_32)
    store_i32 (to, values);
  for (int lane = 0; count < LANES_32 && lane < count; lane++)
    to[lane] = values[lane];
#endif
}

/* From 0 to `high`. */
VECTOR_INLINE VecI32
clamp_i32 (VecI32 a, int high)
{
  return select_i32 (a > high, splat_i32 (high), a) & (a > 0);
}
