/* SPDX-License-Identifier: MIT */
/* Vector operations that move bytes between packed pixels and planes. */
#pragma once

#include "base/simd/vector.h"

#define LOOKUP_ENTRIES 32

typedef uint64_t VecU64 __attribute__ ((vector_size (VECTOR_BYTES)));

/* The processor's own prefetcher stops at the end of each page, and frames come from far memory.
 * A prefetch cannot fault, so it may run past the picture. */
#define PREFETCH_BYTES 2048

VECTOR_INLINE void
prefetch_ahead (const uint8_t *at)
{
  __builtin_prefetch ((const void *) ((uintptr_t) at + PREFETCH_BYTES));
}

/* LANES_16 bytes, each in a word. */
VECTOR_INLINE VecU16
load_widened_u8 (const uint8_t *from)
{
#if VECTOR_BYTES == 64
  return (VecU16) _mm512_cvtepu8_epi16 (_mm256_loadu_si256 ((const void *) from));
#elif VECTOR_BYTES == 32
  return (VecU16) _mm256_cvtepu8_epi16 (_mm_loadu_si128 ((const void *) from));
#elif defined(X86)
  return (VecU16) _mm_unpacklo_epi8 (_mm_loadu_si64 (from), _mm_setzero_si128 ());
#else
  return vmovl_u8 (vld1_u8 (from));
#endif
}

#define LANE_OF_TRIPLE(i) ((i) / 4 * 3 + (i) % 4 % 3)
/* The upper half is loaded 8 bytes on, so that it ends where the triples do. */
#define LANE_OF_TRIPLE_IN_HALF(i) (LANE_OF_TRIPLE (i) + (i) / 16 * 8)

/* LANES_32 triples of bytes, each in a 32-bit lane whose top byte is arbitrary. */
VECTOR_INLINE VecU8
load_triples (const uint8_t *from)
{
#if VECTOR_BYTES == 64
  const VecU8 bytes = (VecU8) _mm512_maskz_loadu_epi8 (UINT64_MAX >> LANES_32, from);

  return __builtin_shufflevector (bytes, bytes, EACH_LANE_8 (LANE_OF_TRIPLE));
#elif VECTOR_BYTES == 32
  const VecU8 bytes = (VecU8) _mm256_loadu2_m128i ((const void *) (from + 8), (const void *) from);

  return __builtin_shufflevector (bytes, bytes, EACH_LANE_8 (LANE_OF_TRIPLE_IN_HALF));
#else
  uint64_t first, last;

  memcpy (&first, from, sizeof first);
  memcpy (&last, from + 4, sizeof last);
  const VecU64 pairs = { first, last >> 16 };

  return (VecU8) ((pairs & UINT32_MAX) | (pairs >> 24 << 32));
#endif
}

#define LANE_OF_QUAD(i) (((i) / 3 * 4 + (i) % 3) % LANES_8)
#define LANE_OF_QUAD_IN_HALF(i) (LANE_OF_QUAD ((i) % 16) % 16 + (i) / 16 * 16)

/* The reverse. May write arbitrary bytes after the triples, up to a whole vector. */
VECTOR_INLINE void
store_triples (uint8_t *to, VecU8 quads)
{
#if VECTOR_BYTES == 32
  const Native halves =
      (Native) __builtin_shufflevector (quads, quads, EACH_LANE_8 (LANE_OF_QUAD_IN_HALF));

  _mm256_storeu2_m128i ((void *) (to + 12), (void *) to, halves);
#elif VECTOR_BYTES == 16 && defined(X86)
  const VecU64 pairs = ((VecU64) quads & 0xffffff) | ((VecU64) quads >> 32 << 24);
  const uint64_t first = pairs[0], last = pairs[1];

  memcpy (to, &first, sizeof first);
  memcpy (to + 6, &last, sizeof last);
#else
  store_u8 (to, __builtin_shufflevector (quads, quads, EACH_LANE_8 (LANE_OF_QUAD)));
#endif
}

/* table[index % LOOKUP_ENTRIES] */
VECTOR_INLINE VecU8
lookup_u8 (const uint8_t table[LOOKUP_ENTRIES], VecU8 index)
{
#if VECTOR_BYTES == 64
  return (VecU8) _mm512_permutexvar_epi8 (
      (Native) index, _mm512_broadcast_i64x4 (_mm256_loadu_si256 ((const void *) table)));
#elif VECTOR_BYTES == 32
  const Native low = _mm256_broadcastsi128_si256 (_mm_loadu_si128 ((const void *) table));
  const Native high = _mm256_broadcastsi128_si256 (_mm_loadu_si128 ((const void *) (table + 16)));
  const Native within = (Native) (index & 15);

  return (VecU8) _mm256_blendv_epi8 (_mm256_shuffle_epi8 (low, within),
      _mm256_shuffle_epi8 (high, within), (Native) ((VecU16) index << 3));
#elif defined(X86)
  uint8_t lanes[LANES_8];

  store_u8 (lanes, index % LOOKUP_ENTRIES);
  /* SSE2 has no byte shuffle, but most of a label map lies inside one region. */
  if (mask_bits_8 (index != lanes[0]) == 0)
    return splat_u8 (table[lanes[0]]);
#define LANE_LOOKED_UP(i) table[lanes[i]]
  return (VecU8){ EACH_LANE_8 (LANE_LOOKED_UP) };
#else
  return vqtbl2q_u8 (vld1q_u8_x2 (table), index % LOOKUP_ENTRIES);
#endif
}

#define LANE_ZIP_LOW_8(i) ((i) / 2 + (i) % 2 * LANES_8)
#define LANE_ZIP_HIGH_8(i) (LANE_ZIP_LOW_8 (i) + LANES_8 / 2)

/* a0 b0 a1 b1 ... */
VECTOR_INLINE void
zip_u8 (VecU8 a, VecU8 b, VecU8 zipped[2])
{
  zipped[0] = __builtin_shufflevector (a, b, EACH_LANE_8 (LANE_ZIP_LOW_8));
  zipped[1] = __builtin_shufflevector (a, b, EACH_LANE_8 (LANE_ZIP_HIGH_8));
}

/* Adds the words of each even 32-bit lane of a followed by b to those of the next lane. */
VECTOR_INLINE VecI16
add_neighbouring_pairs_i16 (VecI16 a, VecI16 b)
{
  return (VecI16) __builtin_shufflevector ((VecI32) a, (VecI32) b, EACH_LANE_32 (LANE_EVEN)) +
         (VecI16) __builtin_shufflevector ((VecI32) a, (VecI32) b, EACH_LANE_32 (LANE_ODD));
}

/* a0 * b0 + a1 * b1, a2 * b2 + a3 * b3 ... */
VECTOR_INLINE VecI32
dot_pairs_i16 (VecI16 a, VecI16 b)
{
#ifdef X86
  return (VecI32) X86 (madd_epi16) ((Native) a, (Native) b);
#else
  return vpaddq_s32 (vmull_s16 (vget_low_s16 (a), vget_low_s16 (b)), vmull_high_s16 (a, b));
#endif
}
