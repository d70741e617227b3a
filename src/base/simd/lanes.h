/* SPDX-License-Identifier: MIT */
/* Packing, shuffling and choosing among bytes, and looking across the lanes of a vector. */
#pragma once

#include "base/simd/vector.h"

#define UNROLLED _Pragma ("GCC unroll 4")

#define DEFINE_SHUFFLE_8(name, LANE)                           \
  VECTOR_INLINE VecU8 name (VecU8 a, VecU8 b)                  \
  {                                                            \
    return __builtin_shufflevector (a, b, EACH_LANE_8 (LANE)); \
  }

DEFINE_SHUFFLE_8 (evens_u8, LANE_EVEN) /* of a followed by b */
DEFINE_SHUFFLE_8 (odds_u8, LANE_ODD)

#if VECTOR_BYTES == 64
VECTOR_INLINE VecU8
load_halves_u8 (const uint8_t *low, const uint8_t *high)
{
  return (VecU8) _mm512_inserti64x4 (
      _mm512_castsi256_si512 (_mm256_loadu_si256 ((const void *) low)),
      _mm256_loadu_si256 ((const void *) high), 1);
}
#endif

/* a followed by b, clamped to 0 to 255. */
VECTOR_INLINE VecU8
narrow_saturated_i16 (VecI16 a, VecI16 b)
{
#ifdef X86
  const Native packed = X86 (packus_epi16) ((Native) a, (Native) b);

  /* The wider instructions pack each 16 bytes on their own. */
#if VECTOR_BYTES == 64
  return (VecU8) __builtin_shufflevector (packed, packed, 0, 2, 4, 6, 1, 3, 5, 7);
#elif VECTOR_BYTES == 32
  return (VecU8) __builtin_shufflevector (packed, packed, 0, 2, 1, 3);
#else
  return (VecU8) packed;
#endif
#else
  return vqmovun_high_s16 (vqmovun_s16 (a), b);
#endif
}

/* `other` in the lanes where a > b, and `kept` in the rest. */
VECTOR_INLINE VecU8
keep_unless_greater_u8 (VecU8 kept, VecU8 other, VecU8 a, VecU8 b)
{
#if VECTOR_BYTES == 64
  return (VecU8) _mm512_mask_mov_epi8 (
      (Native) kept, _mm512_cmpgt_epu8_mask ((Native) a, (Native) b), (Native) other);
#else
  return select_u8 (max_u8 (a, b) == b, kept, other);
#endif
}

/* A set of lanes, for &, | and ~. AVX-512 has registers for these, which compilers make poor use of
 * when comparisons are written as operators. */
#if VECTOR_BYTES == 64
typedef __mmask32 Lanes16;
#else
typedef VecI16 Lanes16;
#endif

VECTOR_INLINE Lanes16
greater_i16 (VecI16 a, VecI16 b)
{
#if VECTOR_BYTES == 64
  return _mm512_cmpgt_epi16_mask ((Native) a, (Native) b);
#else
  return a > b;
#endif
}

VECTOR_INLINE VecI16
choose_i16 (Lanes16 lanes, VecI16 yes, VecI16 no)
{
#if VECTOR_BYTES == 64
  return (VecI16) _mm512_mask_mov_epi16 ((Native) no, lanes, (Native) yes);
#elif VECTOR_BYTES == 32
  return (VecI16) _mm256_blendv_epi8 ((Native) no, (Native) yes, (Native) lanes);
#else
  return select_i16 (lanes, yes, no);
#endif
}

VECTOR_INLINE bool
any_i8 (VecI8 mask)
{
#ifdef X86
  return mask_bits_8 (mask) != 0;
#else
  return vmaxvq_u8 ((VecU8) mask) != 0;
#endif
}

/* Bit n is set if lane n of a comparison's result is. */
VECTOR_INLINE uint32_t
mask_bits_32 (VecI32 mask)
{
#if VECTOR_BYTES == 64
  return _mm512_movepi32_mask ((Native) mask);
#elif defined(X86)
  return (uint32_t) X86 (movemask_ps) ((VecF32) mask);
#else
  return vaddvq_u32 ((VecU32) mask & (VecU32){ 1, 2, 4, 8 });
#endif
}

VECTOR_INLINE int
count_bits (uint64_t bits)
{
  return __builtin_popcountll (bits);
}

VECTOR_INLINE uint64_t
equal_bits_u8 (VecU8 a, VecU8 b)
{
#if VECTOR_BYTES == 64
  return _mm512_cmpeq_epi8_mask ((Native) a, (Native) b);
#else
  return mask_bits_8 (a == b);
#endif
}

VECTOR_INLINE bool
any_equal_u8 (VecU8 a, VecU8 b)
{
#ifdef X86
  return equal_bits_u8 (a, b) != 0;
#else
  return any_i8 (a == b);
#endif
}

VECTOR_INLINE int
count_unequal_u8 (VecU8 a, VecU8 b)
{
#if VECTOR_BYTES > 16
  return LANES_8 - __builtin_popcountll (equal_bits_u8 (a, b));
#elif defined(X86)
  const VecU16 halves = (VecU16) _mm_sad_epu8 ((Native) ((a != b) & 1), (Native){ 0 });

  return halves[0] + halves[4];
#else
  return vaddvq_u8 ((VecU8) (a != b) & 1);
#endif
}

/* No lane may be negative. */
VECTOR_INLINE int
least_lane_i16 (VecI16 a)
{
#if VECTOR_BYTES == 64
  const __m256i half = _mm256_min_epi16 (
      _mm512_castsi512_si256 ((Native) a), _mm512_extracti64x4_epi64 ((Native) a, 1));
#elif VECTOR_BYTES == 32
  const __m256i half = (Native) a;
#endif
#if VECTOR_BYTES > 16
  return (int16_t) _mm_cvtsi128_si32 (_mm_minpos_epu16 (
      _mm_min_epi16 (_mm256_castsi256_si128 (half), _mm256_extracti128_si256 (half, 1))));
#else
  a = min_i16 (a, __builtin_shufflevector (a, a, 4, 5, 6, 7, 4, 5, 6, 7));
  a = min_i16 (a, __builtin_shufflevector (a, a, 2, 3, 2, 3, 4, 5, 6, 7));
  return a[0] < a[1] ? a[0] : a[1];
#endif
}

/* Neither may be NaN. */
VECTOR_INLINE VecF32
min_f32 (VecF32 a, VecF32 b)
{
#ifdef X86
  return X86 (min_ps) (a, b);
#else
  return vminq_f32 (a, b);
#endif
}

VECTOR_INLINE VecF32
max_f32 (VecF32 a, VecF32 b)
{
#ifdef X86
  return X86 (max_ps) (a, b);
#else
  return vmaxq_f32 (a, b);
#endif
}

/* Of each two neighbouring lanes, in `a` and then in `b`. */
VECTOR_INLINE VecI16
pair_means (VecI16 a, VecI16 b)
{
  return average_i16 (evens_i16 (a, b), odds_i16 (a, b));
}

VECTOR_INLINE VecI16
pair_peaks (VecI16 a, VecI16 b)
{
  return max_i16 (evens_i16 (a, b), odds_i16 (a, b));
}
