/* SPDX-License-Identifier: MIT */
/* Vector types and the operations that C's operators lack. Only *_kernels.c includes this.
 * Every operation gives the same values in every instruction set. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/simd/isa.h"

#define ISA_PASTE(name, suffix) name##_##suffix
#define ISA_EXPAND(name, suffix) ISA_PASTE (name, suffix)
/* The name of a table of kernels in the set being compiled. */
#define ISA_NAME(name) ISA_EXPAND (name, ISA_SUFFIX)

#if defined(__AVX512VBMI2__)
#include <immintrin.h>
#define VECTOR_BYTES 64
#define X86(operation) _mm512_##operation
typedef __m512i Native;
#elif defined(__AVX2__)
#include <immintrin.h>
#define VECTOR_BYTES 32
#define X86(operation) _mm256_##operation
typedef __m256i Native;
#elif defined(__SSE2__)
#include <emmintrin.h>
#define VECTOR_BYTES 16
#define X86(operation) _mm_##operation
typedef __m128i Native;
#elif defined(__aarch64__)
#include <arm_neon.h>
#define VECTOR_BYTES 16
#else
#error "gst-relax needs x86-64 or aarch64"
#endif

enum {
  LANES_8 = VECTOR_BYTES,
  LANES_16 = VECTOR_BYTES / 2,
  LANES_32 = VECTOR_BYTES / 4,
};

typedef uint8_t VecU8 __attribute__ ((vector_size (VECTOR_BYTES)));
typedef int8_t VecI8 __attribute__ ((vector_size (VECTOR_BYTES)));
typedef uint16_t VecU16 __attribute__ ((vector_size (VECTOR_BYTES)));
typedef int16_t VecI16 __attribute__ ((vector_size (VECTOR_BYTES)));
typedef uint32_t VecU32 __attribute__ ((vector_size (VECTOR_BYTES)));
typedef int32_t VecI32 __attribute__ ((vector_size (VECTOR_BYTES)));
typedef float VecF32 __attribute__ ((vector_size (VECTOR_BYTES)));

#define VECTOR_INLINE static inline __attribute__ ((always_inline))

/* load_T and store_T take any alignment. select_T takes the result of a comparison. */
#define DEFINE_BASICS(suffix, Vector, Scalar)                                      \
  VECTOR_INLINE Vector load_##suffix (const Scalar from[])                         \
  {                                                                                \
    Vector value;                                                                  \
    memcpy (&value, from, sizeof value);                                           \
    return value;                                                                  \
  }                                                                                \
  VECTOR_INLINE void store_##suffix (Scalar to[], Vector value)                    \
  {                                                                                \
    memcpy (to, &value, sizeof value);                                             \
  }                                                                                \
  VECTOR_INLINE Vector splat_##suffix (Scalar value)                               \
  {                                                                                \
    return value - (Vector){ 0 };                                                  \
  }                                                                                \
  VECTOR_INLINE Vector select_##suffix (                                           \
      __typeof__ ((Vector){ 0 } < (Vector){ 0 }) mask, Vector yes, Vector no)      \
  {                                                                                \
    return (Vector) (((VecU8) mask & (VecU8) yes) | (~(VecU8) mask & (VecU8) no)); \
  }

DEFINE_BASICS (u8, VecU8, uint8_t)
DEFINE_BASICS (u16, VecU16, uint16_t)
DEFINE_BASICS (i16, VecI16, int16_t)
DEFINE_BASICS (i32, VecI32, int32_t)
DEFINE_BASICS (f32, VecF32, float)

#ifdef X86
#define DEFINE_BINARY(name, Vector, x86, neon)          \
  VECTOR_INLINE Vector name (Vector a, Vector b)        \
  {                                                     \
    return (Vector) X86 (x86) ((Native) a, (Native) b); \
  }
#else
#define DEFINE_BINARY(name, Vector, x86, neon)   \
  VECTOR_INLINE Vector name (Vector a, Vector b) \
  {                                              \
    return neon (a, b);                          \
  }
#endif

DEFINE_BINARY (min_u8, VecU8, min_epu8, vminq_u8)
DEFINE_BINARY (max_u8, VecU8, max_epu8, vmaxq_u8)
DEFINE_BINARY (sub_saturated_u8, VecU8, subs_epu8, vqsubq_u8)
DEFINE_BINARY (average_u8, VecU8, avg_epu8, vrhaddq_u8) /* halves round up */
DEFINE_BINARY (min_i16, VecI16, min_epi16, vminq_s16)
DEFINE_BINARY (max_i16, VecI16, max_epi16, vmaxq_s16)
DEFINE_BINARY (add_saturated_i16, VecI16, adds_epi16, vqaddq_s16)
DEFINE_BINARY (sub_saturated_i16, VecI16, subs_epi16, vqsubq_s16)
DEFINE_BINARY (average_i16, VecI16, avg_epu16, vrhaddq_s16) /* neither may be negative */
DEFINE_BINARY (average_u16, VecU16, avg_epu16, vrhaddq_u16)
DEFINE_BINARY (add_saturated_u16, VecU16, adds_epu16, vqaddq_u16)
DEFINE_BINARY (sub_saturated_u16, VecU16, subs_epu16, vqsubq_u16)

VECTOR_INLINE VecI16
abs_i16 (VecI16 a)
{
#if VECTOR_BYTES > 16
  return (VecI16) X86 (abs_epi16) ((Native) a);
#else
  return max_i16 (a, -a);
#endif
}

/* (a * b) >> 16 */
VECTOR_INLINE VecU16
multiply_high_u16 (VecU16 a, VecU16 b)
{
#ifdef X86
  return (VecU16) X86 (mulhi_epu16) ((Native) a, (Native) b);
#else
  return vuzp2q_u16 (
      (VecU16) vmull_u16 (vget_low_u16 (a), vget_low_u16 (b)), (VecU16) vmull_high_u16 (a, b));
#endif
}

/* a * fraction / 32768, rounded. */
VECTOR_INLINE VecI16
scale_i16 (VecI16 a, VecI16 fraction)
{
#if VECTOR_BYTES > 16
  return (VecI16) X86 (mulhrs_epi16) ((Native) a, (Native) fraction);
#elif defined(X86)
  const VecU16 high = (VecU16) _mm_mulhi_epi16 ((Native) a, (Native) fraction);
  const VecU16 low = (VecU16) a * (VecU16) fraction;

  return (VecI16) (high + high + (VecU16) average_i16 ((VecI16) (low >> 14), (VecI16){ 0 }));
#else
  return vqrdmulhq_s16 (a, fraction);
#endif
}

/* Bit n is set if lane n of a comparison's result is. */
VECTOR_INLINE uint64_t
mask_bits_8 (VecI8 mask)
{
#if VECTOR_BYTES == 64
  return _mm512_movepi8_mask ((Native) mask);
#elif defined(X86)
  return (uint32_t) X86 (movemask_epi8) ((Native) mask);
#else
  const VecU8 bits =
      (VecU8) mask & (VecU8){ 1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128 };

  return vaddv_u8 (vget_low_u8 (bits)) | (uint64_t) vaddv_u8 (vget_high_u8 (bits)) << 8;
#endif
}

/* LIST_n (F, first) lists F (first), F (first + 1) and so on, for shuffles. */
#define LIST_4(F, i) F (i), F ((i) + 1), F ((i) + 2), F ((i) + 3)
#define LIST_8(F, i) LIST_4 (F, i), LIST_4 (F, (i) + 4)
#define LIST_16(F, i) LIST_8 (F, i), LIST_8 (F, (i) + 8)
#define LIST_32(F, i) LIST_16 (F, i), LIST_16 (F, (i) + 16)
#define LIST_64(F, i) LIST_32 (F, i), LIST_32 (F, (i) + 32)
#if VECTOR_BYTES == 64
#define EACH_LANE_8(F) LIST_64 (F, 0)
#define EACH_LANE_16(F) LIST_32 (F, 0)
#define EACH_LANE_32(F) LIST_16 (F, 0)
#elif VECTOR_BYTES == 32
#define EACH_LANE_8(F) LIST_32 (F, 0)
#define EACH_LANE_16(F) LIST_16 (F, 0)
#define EACH_LANE_32(F) LIST_8 (F, 0)
#else
#define EACH_LANE_8(F) LIST_16 (F, 0)
#define EACH_LANE_16(F) LIST_8 (F, 0)
#define EACH_LANE_32(F) LIST_4 (F, 0)
#endif

#define LANE_SAME(i) (i)
#define LANE_EVEN(i) (2 * (i))
#define LANE_ODD(i) (2 * (i) + 1)
#define LANE_ZIP_LOW_16(i) ((i) / 2 + (i) % 2 * LANES_16)
#define LANE_ZIP_HIGH_16(i) (LANE_ZIP_LOW_16 (i) + LANES_16 / 2)

#define DEFINE_SHUFFLE_16(name, LANE)                           \
  VECTOR_INLINE VecI16 name (VecI16 a, VecI16 b)                \
  {                                                             \
    return __builtin_shufflevector (a, b, EACH_LANE_16 (LANE)); \
  }

DEFINE_SHUFFLE_16 (evens_i16, LANE_EVEN) /* of a followed by b */
DEFINE_SHUFFLE_16 (odds_i16, LANE_ODD)
DEFINE_SHUFFLE_16 (zip_low_i16, LANE_ZIP_LOW_16) /* a0 b0 a1 b1 ... */
DEFINE_SHUFFLE_16 (zip_high_i16, LANE_ZIP_HIGH_16)

VECTOR_INLINE VecF32
sqrt_f32 (VecF32 a)
{
#ifdef X86
  return X86 (sqrt_ps) (a);
#else
  return vsqrtq_f32 (a);
#endif
}

/* The low byte of each lane. */
VECTOR_INLINE void
store_narrowed_u8 (uint8_t *to, VecI16 values)
{
  typedef uint8_t HalfVector __attribute__ ((vector_size (LANES_16)));
  const HalfVector bytes = __builtin_convertvector(values, HalfVector);

  memcpy (to, &bytes, sizeof bytes);
}

#define LANE_QUARTER(i) ((i) / 4)

/* a0 a0 a0 a0 a1 ...; may read a whole vector. */
VECTOR_INLINE VecI16
load_fourfold_i16 (const int16_t *from)
{
#if VECTOR_BYTES == 32
  const Native words = _mm256_broadcastq_epi64 (_mm_loadu_si64 (from));

  return (VecI16) _mm256_shuffle_epi8 (
      words, (Native) ((VecI16){ EACH_LANE_16 (LANE_QUARTER) } * 0x0202 + 0x0100));
#elif VECTOR_BYTES == 16
  const VecI16 twofold = zip_low_i16 (load_i16 (from), load_i16 (from));

  return zip_low_i16 (twofold, twofold);
#else
  return __builtin_shufflevector (load_i16 (from), load_i16 (from), EACH_LANE_16 (LANE_QUARTER));
#endif
}

/* The even or the odd lanes, which may not be negative. */
VECTOR_INLINE VecF32
half_to_f32 (VecI16 a, bool odd)
{
  return __builtin_convertvector(odd ? (VecI32) a >> 16 : (VecI32) a & 0xffff, VecF32);
}

/* The reverse of half_to_f32(), for values that fit 16 bits. Rounds towards zero. */
VECTOR_INLINE VecI16
join_halves_f32 (const VecF32 halves[2])
{
  return (VecI16) ((VecU32) __builtin_convertvector(halves[0], VecI32) |
                   (VecU32) __builtin_convertvector(halves[1], VecI32) << 16);
}

VECTOR_INLINE int32_t
sum_lanes_i32 (VecI32 lanes)
{
  int32_t sum = 0;

  for (int lane = 0; lane < LANES_32; lane++)
    sum += lanes[lane];
  return sum;
}
