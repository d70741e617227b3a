/* SPDX-License-Identifier: MIT */
/* From bits to lanes. */
#pragma once

#include "base/simd/vector.h"

#define LANE_BIT(i) (1 << (i) % 8)
/* Each 16 bytes are shuffled on their own, and hold the whole word. */
#define LANE_BYTE_OF_BIT(i) ((i) / 8 + (i) / 16 * 16)

/* All ones in lane n if bit n is set, counting from the lowest of the first byte. */
VECTOR_INLINE VecU8
load_bits_u8 (const uint8_t *from)
{
#if VECTOR_BYTES == 64
  uint64_t bits;

  memcpy (&bits, from, sizeof bits);
  return (VecU8) _mm512_movm_epi8 (bits);
#else
  int32_t bits = 0;
  VecU8 bytes;

  memcpy (&bits, from, LANES_8 / 8);
  bytes = (VecU8) splat_i32 (bits);
#if VECTOR_BYTES == 16 && defined(X86)
  bytes = (VecU8) _mm_unpacklo_epi8 ((Native) bytes, (Native) bytes);
  bytes = (VecU8) _mm_shuffle_epi32 (_mm_unpacklo_epi16 ((Native) bytes, (Native) bytes), 0x50);
#else
  bytes = __builtin_shufflevector (bytes, bytes, EACH_LANE_8 (LANE_BYTE_OF_BIT));
#endif
  return (VecU8) ((bytes & (VecU8){ EACH_LANE_8 (LANE_BIT) }) != 0);
#endif
}
