/* SPDX-License-Identifier: MIT */
/* Vector operations on sparse lists. */
#pragma once

#include "base/simd/lanes.h"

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
