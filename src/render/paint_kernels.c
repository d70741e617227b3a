/* SPDX-License-Identifier: MIT */
#include "render/paint_kernels.h"

#include "base/simd/bytes.h"
#include "base/simd/lanes.h"

_Static_assert(LOOKUP_ENTRIES == RELAX_MAX_CLASSES, "a table has an entry for each class");

static void
halve (const uint8_t *const map[2], int count, uint8_t *even, uint8_t *odd, uint8_t *highest)
{
  const uint8_t *upper = map[0], *lower = map[1];

  for (ptrdiff_t x = 0; x < count; x += LANES_8) {
    /* The padding of a map may end half way through the last step. */
    const ptrdiff_t left = 2 * x, right = x + LANES_16 < count ? left + LANES_8 : left;
    const VecU16 pairs[2] = { (VecU16) load_u8 (upper + left), (VecU16) load_u8 (upper + right) };
    VecI16 blocks[2];

    for (int i = 0; i < 2; i++) {
      const VecU8 columns = max_u8 ((VecU8) pairs[i], load_u8 (lower + (i ? right : left)));

      blocks[i] = (VecI16) max_u8 (columns, (VecU8) ((VecU16) columns >> 8));
    }
    store_u8 (even + x, evens_u8 ((VecU8) pairs[0], (VecU8) pairs[1]));
    store_u8 (odd + x, odds_u8 ((VecU8) pairs[0], (VecU8) pairs[1]));
    store_u8 (highest + x, evens_u8 ((VecU8) blocks[0], (VecU8) blocks[1]));
  }
}

VECTOR_INLINE VecU16
swap_bytes (VecU16 words)
{
  return words << 8 | words >> 8;
}

static void
share (const uint8_t *const map[PAINT_ROWS], int count, int shift, uint8_t *highest)
{
  for (int x = 0; x < count; x += LANES_8)
    store_u8 (highest + x, max_u8 (max_u8 (load_u8 (map[0] + x), load_u8 (map[1] + x)),
                               max_u8 (load_u8 (map[2] + x), load_u8 (map[3] + x))));
  memset (highest + count, 0, 1 << MAX_CHROMA_SHIFT);
  for (int x = 0; shift > 0 && x < count; x += LANES_8) {
    const VecU8 columns = load_u8 (highest + x);
    const VecU32 pairs = (VecU32) max_u8 (columns, (VecU8) swap_bytes ((VecU16) columns));

    store_u8 (highest + x,
        shift == 1 ? (VecU8) pairs : max_u8 ((VecU8) pairs, (VecU8) (pairs << 16 | pairs >> 16)));
  }
}

static void
translate (const uint8_t table[RELAX_MAX_CLASSES], const uint8_t *labels, int count, uint8_t *to)
{
  for (int x = 0; x < count; x += LANES_8)
    store_u8 (to + x, lookup_u8 (table, load_u8 (labels + x)));
}

VECTOR_INLINE void
store_quads (uint8_t *to, VecI16 quads, int group_bytes)
{
  if (group_bytes == 3)
    store_triples (to, (VecU8) quads);
  else
    store_u8 (to, (VecU8) quads);
}

VECTOR_INLINE void
store_groups (uint8_t *to, const VecU8 *bytes, int group_bytes)
{
  const ptrdiff_t step = (ptrdiff_t) group_bytes * LANES_32;
  VecU8 front[2], back[2];

  if (group_bytes == 1) {
    store_u8 (to, bytes[0]);
    return;
  }
  zip_u8 (bytes[0], bytes[1], front);
  if (group_bytes == 2) {
    store_u8 (to, front[0]);
    store_u8 (to + LANES_8, front[1]);
    return;
  }
  zip_u8 (bytes[2], bytes[group_bytes - 1], back);
#pragma GCC unroll 2
  for (int i = 0; i < 2; i++, to += 2 * step) {
    store_quads (to, zip_low_i16 ((VecI16) front[i], (VecI16) back[i]), group_bytes);
    store_quads (to + step, zip_high_i16 ((VecI16) front[i], (VecI16) back[i]), group_bytes);
  }
}

#define LANE_ZIP_LOW_32(i) ((i) / 2 + (i) % 2 * LANES_32)
#define LANE_ZIP_HIGH_32(i) (LANE_ZIP_LOW_32 (i) + LANES_32 / 2)

/* Groups of eight bytes, from their two halves. */
VECTOR_INLINE void
store_long_groups (uint8_t *to, const VecU8 bytes[MAX_GROUP_BYTES])
{
  VecI32 halves[2][4];

  store_groups ((uint8_t *) halves[0], bytes, 4);
  store_groups ((uint8_t *) halves[1], bytes + 4, 4);
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++, to += 2 * LANES_8) {
    store_u8 (to, (VecU8) __builtin_shufflevector (
                      halves[0][i], halves[1][i], EACH_LANE_32 (LANE_ZIP_LOW_32)));
    store_u8 (to + LANES_8, (VecU8) __builtin_shufflevector (
                                halves[0][i], halves[1][i], EACH_LANE_32 (LANE_ZIP_HIGH_32)));
  }
}

VECTOR_INLINE void
spread_of (int group_bytes, const LabelTables *tables, const uint8_t *const labels[MAX_GROUP_BYTES],
    int count, uint8_t *restrict groups)
{
  for (ptrdiff_t x = 0; x < count; x += LANES_8) {
    VecU8 bytes[MAX_GROUP_BYTES];

#pragma GCC unroll 8
    for (int i = 0; i < group_bytes; i++)
      bytes[i] = lookup_u8 (tables->of_byte[i], load_u8 (labels[i] + x));
    if (group_bytes == 8)
      store_long_groups (groups + x * group_bytes, bytes);
    else
      store_groups (groups + x * group_bytes, bytes, group_bytes);
  }
}

static void
spread (const LabelTables *tables, const uint8_t *const labels[MAX_GROUP_BYTES], int count,
    uint8_t *groups)
{
  if (tables->group_bytes == 1)
    spread_of (1, tables, labels, count, groups);
  else if (tables->group_bytes == 2)
    spread_of (2, tables, labels, count, groups);
  else if (tables->group_bytes == 3)
    spread_of (3, tables, labels, count, groups);
  else if (tables->group_bytes == 4)
    spread_of (4, tables, labels, count, groups);
  else
    spread_of (8, tables, labels, count, groups);
}

/* Rounds exactly: dividing by 255 is multiplying by 257 / 65536. */
VECTOR_INLINE VecU16
mix_low_bytes (VecU16 input, VecU16 color, VecU16 weight)
{
  return multiply_high_u16 (input * (weight ^ 255) + color * weight + 128, splat_u16 (257));
}

VECTOR_INLINE VecU16
mix_bytes (VecU16 input, VecU16 color, VecU16 weight)
{
  return mix_low_bytes (input & 255, color & 255, weight & 255) |
         mix_low_bytes (input >> 8, color >> 8, weight >> 8) << 8;
}

VECTOR_INLINE VecU16
mix_words (VecU16 input, VecU16 color, VecU16 weight, uint16_t used_bits)
{
  const VecU16 up = multiply_high_u16 (sub_saturated_u16 (color, input & used_bits), weight);
  const VecU16 down = multiply_high_u16 (sub_saturated_u16 (input & used_bits, color), weight);

  return select_u16 (weight == UINT16_MAX, color, input + (up & used_bits) - (down & used_bits));
}

/* Porter and Duff's "over": the ink's share of the colour is its share of the resulting alpha. */
VECTOR_INLINE VecU16
thicken_over_transparency (Component alpha, VecU16 input, VecU16 weight)
{
  const bool words = alpha.step == 8;
  const int shift = 8 * (alpha.offset + words);
  const VecU64 tops = (VecU64) input >> shift & 0xff;
  const VecI32 opacity = words ? (VecI32) (tops << 32 | tops) : (VecI32) input >> shift & 0xff;

  if (!any_i8 ((VecI8) (opacity != 0xff)))
    return weight;

  const VecU32 of_alpha =
      words ? (VecU32) (UINT16_MAX - (VecU64){ 0 }) : (0xffu << shift) - (VecU32){ 0 };
  VecU32 thicker = { 0 };

  /* Byte by byte, since chroma may have its whole block's weight. */
  for (int byte = 0; byte < 4; byte++) {
    const VecF32 ink = __builtin_convertvector((VecI32) weight >> 8 * byte & 0xff, VecF32);
    const VecF32 total = 255 * ink + (255 - ink) * __builtin_convertvector(opacity, VecF32);
    const VecF32 part = 255 * 255 * ink / max_f32 (total, splat_f32 (1));

    thicker |= (VecU32) __builtin_convertvector(part + 0.5f, VecI32) << 8 * byte;
  }
  return (VecU16) (((VecU32) weight & of_alpha) | (thicker & ~of_alpha));
}

static void
blend (const Format *format, bool minds_alpha, BlendRows rows, int bytes)
{
  const Component alpha = format->fourth;
  const bool words = format_sample_bytes (format) == 2, big_endian = format->big_endian;
  const uint16_t used_bits = (uint16_t) (UINT16_MAX << format->low_bits);

  for (int x = 0; x < bytes; x += LANES_8) {
    const VecU16 input = (VecU16) load_u8 (rows.input + x),
                 color = (VecU16) load_u8 (rows.color + x);
    VecU16 weight = (VecU16) load_u8 (rows.weight + x), mixed;

    prefetch_ahead (rows.input + x);
    prefetch_ahead (rows.output + x);
    if (minds_alpha)
      weight = thicken_over_transparency (alpha, input, weight);
    if (!words)
      mixed = mix_bytes (input, color, weight);
    else if (big_endian)
      mixed = swap_bytes (mix_words (swap_bytes (input), swap_bytes (color), weight, used_bits));
    else
      mixed = mix_words (input, color, weight, used_bits);
    store_u8 (rows.output + x, (VecU8) mixed);
  }
}

const PaintKernels ISA_NAME (rlx_paint_kernels) = { halve, share, translate, spread, blend };
