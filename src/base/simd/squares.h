/* SPDX-License-Identifier: MIT */
/* Vector operations on small squares of samples, which a vector holds several rows of. `at` is the
 * place of the vector's first lane in the square, in reading order. */
#pragma once

#include <stddef.h>

#include "base/simd/bytes.h"
#include "base/simd/lanes.h"

#define SQUARE_SIDE 8

/* Rows of 16 bytes, `stride` bytes apart. */
VECTOR_INLINE VecU8
load_rows_of_16 (const void *from, ptrdiff_t stride)
{
  const uint8_t *row = from;

#if VECTOR_BYTES == 64
  const __m256i low = _mm256_loadu2_m128i ((const void *) (row + stride), (const void *) row);
  const __m256i high =
      _mm256_loadu2_m128i ((const void *) (row + 3 * stride), (const void *) (row + 2 * stride));

  return (VecU8) _mm512_inserti64x4 (_mm512_castsi256_si512 (low), high, 1);
#elif VECTOR_BYTES == 32
  return (VecU8) _mm256_loadu2_m128i ((const void *) (row + stride), (const void *) row);
#else
  (void) stride;
  return load_u8 (row);
#endif
}

VECTOR_INLINE void
store_rows_of_16 (uint8_t *to, ptrdiff_t stride, VecU8 rows)
{
  UNROLLED
  for (int row = 0; row < LANES_8 / 16; row++)
    memcpy (to + row * stride, (const uint8_t *) &rows + 16 * row, 16);
}

/* From a square of words, whose rows are `stride` words apart. */
VECTOR_INLINE VecI16
load_square_i16 (const int16_t *from, ptrdiff_t stride, int at)
{
  return (VecI16) load_rows_of_16 (
      from + at / SQUARE_SIDE * stride, stride * (ptrdiff_t) sizeof *from);
}

/* The even and the odd columns of rows that are twice as wide. */
VECTOR_INLINE void
load_split_square_i16 (const int16_t *from, ptrdiff_t stride, int at, VecI16 split[2])
{
  const int16_t *row = from + at / SQUARE_SIDE * stride;
#if VECTOR_BYTES == 64
  const VecI16 first = (VecI16) load_halves_u8 ((const void *) row, (const void *) (row + stride));
  const VecI16 second = (VecI16) load_halves_u8 (
      (const void *) (row + 2 * stride), (const void *) (row + 3 * stride));
#else
  const VecI16 first = load_i16 (row);
  const VecI16 second = load_i16 (row + (LANES_16 > SQUARE_SIDE ? stride : SQUARE_SIDE));
#endif

  split[0] = evens_i16 (first, second);
  split[1] = odds_i16 (first, second);
}

#define LANE_DOUBLED_IN_ROW(i) ((i) / 8 * 8 + (i) % 8 / 2)

/* From a square of half the side, each of whose samples fills 2x2 lanes. */
VECTOR_INLINE VecI16
load_doubled_square_i16 (const int16_t *from, ptrdiff_t stride, int at)
{
  const int16_t *row = from + at / (2 * SQUARE_SIDE) * stride;
  uint64_t samples;
  VecU64 rows;

  memcpy (&samples, row, sizeof samples);
  rows = (VecU64){ 0 } + samples;
#if VECTOR_BYTES == 64
  memcpy (&samples, row + stride, sizeof samples);
  rows = __builtin_shufflevector (rows, (VecU64){ 0 } + samples, 0, 1, 2, 3, 12, 13, 14, 15);
#endif
  return __builtin_shufflevector ((VecI16) rows, (VecI16) rows, EACH_LANE_16 (LANE_DOUBLED_IN_ROW));
}

#if VECTOR_BYTES == 64
#define EACH_LANE_64(F) LIST_8 (F, 0)
#elif VECTOR_BYTES == 32
#define EACH_LANE_64(F) LIST_4 (F, 0)
#else
#define EACH_LANE_64(F) F (0), F (1)
#endif
#define ROW_BEFORE(i) ((i) + LANES_8 / SQUARE_SIDE - 1)
#define ROW_AFTER(i) ((i) + 1)

/* In squares of bytes: what lies one place from each lane of `own` in some direction, where
 * `beyond` is the vector that continues it that way. */
VECTOR_INLINE VecU8
bytes_to_left (VecU8 own, VecU8 beyond)
{
  return (VecU8) ((VecU64) own << 8 | (VecU64) beyond >> 56);
}

VECTOR_INLINE VecU8
bytes_to_right (VecU8 own, VecU8 beyond)
{
  return (VecU8) ((VecU64) own >> 8 | (VecU64) beyond << 56);
}

VECTOR_INLINE VecU8
bytes_above (VecU8 own, VecU8 beyond)
{
  return (VecU8) __builtin_shufflevector ((VecU64) beyond, (VecU64) own, EACH_LANE_64 (ROW_BEFORE));
}

VECTOR_INLINE VecU8
bytes_below (VecU8 own, VecU8 beyond)
{
  return (VecU8) __builtin_shufflevector ((VecU64) own, (VecU64) beyond, EACH_LANE_64 (ROW_AFTER));
}

/* The column and the row of each lane in a square of bytes. */
VECTOR_INLINE VecU8
square_columns (void)
{
  return (VecU8){ EACH_LANE_8 (LANE_SAME) } % SQUARE_SIDE;
}

VECTOR_INLINE VecU8
square_rows (int at)
{
  return (VecU8){ EACH_LANE_8 (LANE_SAME) } / SQUARE_SIDE + (uint8_t) (at / SQUARE_SIDE);
}

/* Consecutive samples from lane `x` on of a row that is drawn 1, 2 or 4 times as wide. */
VECTOR_INLINE VecI16
load_stretched_i16 (const int16_t *row, int x, int octaves)
{
  const int16_t *from = row + (x >> octaves);

  if (octaves == 2)
    return load_fourfold_i16 (from);
  return octaves ? zip_low_i16 (load_i16 (from), load_i16 (from)) : load_i16 (from);
}

/* Consecutive samples from lane `x` on of a row that keeps every sample, every second or fourth. */
VECTOR_INLINE VecI16
load_thinned_i16 (const int16_t *row, int x, int octaves)
{
  const int16_t *from = row + (x << octaves);
  VecI16 half;

  if (octaves == 0)
    return load_i16 (from);
  half = evens_i16 (load_i16 (from), load_i16 (from + LANES_16));
  return octaves == 1 ? half
                      : evens_i16 (half, evens_i16 (load_i16 (from + 2 * LANES_16),
                                             load_i16 (from + 3 * LANES_16)));
}

VECTOR_INLINE int
sum_lanes_u8 (VecU8 a)
{
#if VECTOR_BYTES == 64
  return (int) _mm512_reduce_add_epi64 (_mm512_sad_epu8 ((Native) a, (Native){ 0 }));
#elif defined(X86)
  const VecU64 parts = (VecU64) X86 (sad_epu8) ((Native) a, (Native){ 0 });
  uint64_t sum = 0;

  UNROLLED
  for (int i = 0; i < LANES_8 / 8; i++)
    sum += parts[i];
  return (int) sum;
#else
  return vaddlvq_u8 (a);
#endif
}

typedef int16_t HalfVecI16 __attribute__ ((vector_size (VECTOR_BYTES / 2)));

VECTOR_INLINE VecF32
load_i16_as_f32 (const int16_t *from)
{
  HalfVecI16 words;

  memcpy (&words, from, sizeof words);
  return __builtin_convertvector(__builtin_convertvector(words, VecI32), VecF32);
}

/* Rounds towards zero. */
VECTOR_INLINE void
store_f32_as_i16 (int16_t *to, VecF32 values)
{
  const HalfVecI16 words =
      __builtin_convertvector(__builtin_convertvector(values, VecI32), HalfVecI16);

  memcpy (to, &words, sizeof words);
}
