/* SPDX-License-Identifier: MIT */
/* Vector operations on sparse lists. */
#pragma once

#include "base/simd/lanes.h"

/* Stores the lanes named by `bits` side by side, and anything in the rest of the vector. */
VECTOR_INLINE void
store_compressed (int32_t *to, VecI32 values, unsigned bits)
{
#if VECTOR_BYTES == 64
  store_i32 (to, (VecI32) _mm512_maskz_compress_epi32 ((__mmask16) bits, (Native) values));
#elif VECTOR_BYTES == 32
  const uint64_t lanes =
      _pext_u64 (0x0706050403020100, _pdep_u64 (bits, 0x0101010101010101) * 0xff);

  store_i32 (to, (VecI32) _mm256_permutevar8x32_epi32 ((Native) values,
                     _mm256_cvtepu8_epi32 (_mm_cvtsi64_si128 ((long long) lanes))));
#else
  for (int lane = 0; lane < LANES_32; lane++) {
    *to = values[lane];
    to += bits >> lane & 1;
  }
#endif
}

/* Appends `base` + n to the list for each bit n, and may write four entries more. Most words have
 * few bits, so taking four at a time spares the mispredicted branch of a plain loop. */
VECTOR_INLINE int32_t *
append_bits (int32_t *list, uint64_t bits, int32_t base)
{
  int32_t *const end = list + count_bits (bits);

  do {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++, bits &= bits - 1)
      *list++ = base + __builtin_ctzll (bits | UINT64_C (1) << 63);
  } while (bits);
  return end;
}
