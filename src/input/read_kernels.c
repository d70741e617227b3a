/* SPDX-License-Identifier: MIT */
#include "input/read_kernels.h"

#include "base/simd/bytes.h"

/* Bytes 0 and 2, and 1 and 3, of LANES_32 pixels; or the weights for them. */
typedef struct {
  VecI16 even, odd;
} Quads;

typedef struct {
  VecU16 first, second;
} ChromaPair;

typedef enum {
  CHROMA_PLANAR,
  CHROMA_PLANAR_FULL_WIDTH,
  CHROMA_PLANAR_WORDS,
  CHROMA_PAIRED,
  CHROMA_PAIRED_WORDS,
  CHROMA_AMONG_LUMA,
} ChromaPacking;

VECTOR_INLINE VecU16
load_words (const uint8_t *row, ptrdiff_t index)
{
  prefetch_ahead (row + 2 * index);
  return (VecU16) load_u8 (row + 2 * index);
}

VECTOR_INLINE Quads
load_quads (const uint8_t *row, ptrdiff_t x, int pixel_bytes)
{
  const VecU16 words =
      (VecU16) (pixel_bytes == 3 ? load_triples (row + 3 * x) : load_u8 (row + 4 * x));

  prefetch_ahead (row + x * pixel_bytes);
  return (Quads){ (VecI16) (words & 0xff), (VecI16) (words >> 8) };
}

VECTOR_INLINE Quads
splat_weights (const RgbWeights *weights)
{
  const int16_t *of_byte = weights->of_byte;

  return (Quads){ zip_low_i16 (splat_i16 (of_byte[0]), splat_i16 (of_byte[2])),
    zip_low_i16 (splat_i16 (of_byte[1]), splat_i16 (of_byte[3])) };
}

VECTOR_INLINE VecI16
weigh (const Quads pixels[2], Quads weights, int bits)
{
  VecI32 sums[2];

  for (int i = 0; i < 2; i++) {
    sums[i] =
        dot_pairs_i16 (pixels[i].even, weights.even) + dot_pairs_i16 (pixels[i].odd, weights.odd);
    sums[i] >>= bits;
  }
  return evens_i16 ((VecI16) sums[0], (VecI16) sums[1]);
}

VECTOR_INLINE VecI16
units_of_bytes (WordScale scale, const uint8_t *from)
{
  return (VecI16) multiply_high_u16 (load_widened_u8 (from) << 8, splat_u16 (scale.gain)) +
         scale.offset;
}

static void
bytes (WordScale scale, const uint8_t *row, int count, int16_t *units)
{
  int x = 0;

  if (count < LANES_16) {
    uint8_t few[LANES_16] = { 0 };
    const VecI16 found = units_of_bytes (scale, memcpy (few, row, (size_t) count));

    memcpy (units, &found, (size_t) count * sizeof *units);
    return;
  }
  while (x + CACHE_LINE_BYTES <= count) {
    prefetch_ahead (row + x);
#pragma GCC unroll 8
    for (int part = 0; part < CACHE_LINE_BYTES / LANES_16; part++, x += LANES_16)
      store_i16 (units + x, units_of_bytes (scale, row + x));
  }
  /* The last vector may overlap the one before. */
  for (; x < count; x += LANES_16) {
    const int at = min_int (x, count - LANES_16);

    store_i16 (units + at, units_of_bytes (scale, row + at));
  }
}

VECTOR_INLINE void
rgb_luma_of (
    int pixel_bytes, const RgbWeights *weights, const uint8_t *row, int count, int16_t *luma)
{
  const Quads factors = splat_weights (weights);
  const int16_t offset = weights->offset;

  for (int x = 0; x < count; x += LANES_16) {
    const Quads pixels[2] = { load_quads (row, x, pixel_bytes),
      load_quads (row, x + LANES_32, pixel_bytes) };

    prefetch_ahead ((const uint8_t *) (luma + x));
    store_i16 (luma + x, weigh (pixels, factors, WEIGHT_BITS) + offset);
  }
}

static void
rgb_luma (
    const Format *format, const RgbWeights *weights, const uint8_t *row, int count, int16_t *luma)
{
  if (format->component[0].step == 3)
    rgb_luma_of (3, weights, row, count, luma);
  else
    rgb_luma_of (4, weights, row, count, luma);
}

VECTOR_INLINE Quads
sum_columns (const uint8_t *const rows[2], int x, int pixel_bytes)
{
  const Quads upper = load_quads (rows[0], x, pixel_bytes),
              lower = load_quads (rows[1], x, pixel_bytes);

  return (Quads){ upper.even + lower.even, upper.odd + lower.odd };
}

/* The sums of LANES_32 blocks of 2x2 pixels, from block x on. */
VECTOR_INLINE Quads
sum_blocks (const uint8_t *const rows[2], int x, int pixel_bytes)
{
  const Quads left = sum_columns (rows, 2 * x, pixel_bytes);
  const Quads right = sum_columns (rows, 2 * x + LANES_32, pixel_bytes);

  return (Quads){ add_neighbouring_pairs_i16 (left.even, right.even),
    add_neighbouring_pairs_i16 (left.odd, right.odd) };
}

VECTOR_INLINE void
rgb_chroma_of (int pixel_bytes, const RgbWeights weights[2], ChromaRows rows, int count,
    int16_t *cb, int16_t *cr)
{
  const Quads cb_factors = splat_weights (&weights[0]), cr_factors = splat_weights (&weights[1]);
  const int16_t offset = weights->offset;

  for (int x = 0; x < count; x += LANES_16) {
    const Quads blocks[2] = { sum_blocks (rows.plane[0], x, pixel_bytes),
      sum_blocks (rows.plane[0], x + LANES_32, pixel_bytes) };

    store_i16 (cb + x, weigh (blocks, cb_factors, WEIGHT_BITS + 2) + offset);
    store_i16 (cr + x, weigh (blocks, cr_factors, WEIGHT_BITS + 2) + offset);
  }
}

static void
rgb_chroma (const Format *format, const RgbWeights weights[2], const ChromaRows *rows, int count,
    int16_t *cb, int16_t *cr)
{
  if (format->component[0].step == 3)
    rgb_chroma_of (3, weights, *rows, count, cb, cr);
  else
    rgb_chroma_of (4, weights, *rows, count, cb, cr);
}

VECTOR_INLINE VecU16
load_planar (ChromaPacking packing, const uint8_t *row, int x, int shift)
{
  if (packing == CHROMA_PLANAR) {
    prefetch_ahead (row + x);
    return load_widened_u8 (row + x) << 8;
  }

  const VecU16 words = load_words (row, x);

  return packing == CHROMA_PLANAR_WORDS ? words << shift : ((words & 0xff) + (words >> 8)) << 7;
}

/* Both components of one row, in the order of memory, at the top of their words. */
VECTOR_INLINE ChromaPair
load_chroma (ChromaPacking packing, const ChromaRows *rows, int row, int x, int shift)
{
  const uint8_t *first = rows->plane[0][row];

  if (packing <= CHROMA_PLANAR_WORDS)
    return (ChromaPair){ load_planar (packing, first, x, shift),
      load_planar (packing, rows->plane[1][row], x, shift) };
  if (packing == CHROMA_PAIRED)
    return (ChromaPair){ load_words (first, x) << 8, load_words (first, x) & 0xff00 };

  const uint16_t mask = packing == CHROMA_AMONG_LUMA ? 0xff00 : 0xffff;
  const int index = 2 * x;
  const VecI16 left = (VecI16) (load_words (first, index) << shift & mask);
  const VecI16 right = (VecI16) (load_words (first, index + LANES_16) << shift & mask);

  return (ChromaPair){ (VecU16) evens_i16 (left, right), (VecU16) odds_i16 (left, right) };
}

VECTOR_INLINE void
yuv_chroma_of (ChromaPacking packing, int shift, WordScale scale, ChromaRows rows, int count,
    int16_t *const out[2])
{
  const VecU16 gain = splat_u16 (scale.gain);
  int16_t *first = out[0], *second = out[1];

  for (int x = 0; x < count; x += LANES_16) {
    const ChromaPair upper = load_chroma (packing, &rows, 0, x, shift);
    const ChromaPair lower = load_chroma (packing, &rows, 1, x, shift);

    store_i16 (first + x,
        (VecI16) multiply_high_u16 (average_u16 (upper.first, lower.first), gain) + scale.offset);
    store_i16 (second + x,
        (VecI16) multiply_high_u16 (average_u16 (upper.second, lower.second), gain) + scale.offset);
  }
}

static void
yuv_chroma (const Format *format, WordScale scale, const ChromaRows *rows, int count, int16_t *cb,
    int16_t *cr)
{
  const Component *component = format->component;
  const bool cr_first = component[2].offset < component[1].offset;
  const bool planar = component[1].plane != component[2].plane;
  const int shift = 16 - format->depth - format->low_bits;
  int16_t *const out[2] = { cr_first ? cr : cb, cr_first ? cb : cr };

  if (component[1].plane == 0)
    yuv_chroma_of (CHROMA_AMONG_LUMA, 8 * component[0].offset, scale, *rows, count, out);
  else if (format->depth > 8 && planar)
    yuv_chroma_of (CHROMA_PLANAR_WORDS, shift, scale, *rows, count, out);
  else if (format->depth > 8)
    yuv_chroma_of (CHROMA_PAIRED_WORDS, shift, scale, *rows, count, out);
  else if (!planar)
    yuv_chroma_of (CHROMA_PAIRED, shift, scale, *rows, count, out);
  else if (format->chroma_shift_x)
    yuv_chroma_of (CHROMA_PLANAR, shift, scale, *rows, count, out);
  else
    yuv_chroma_of (CHROMA_PLANAR_FULL_WIDTH, shift, scale, *rows, count, out);
}

const ReadKernels ISA_NAME (rlx_read_kernels) = { bytes, rgb_luma, rgb_chroma, yuv_chroma };
