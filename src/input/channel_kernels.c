/* SPDX-License-Identifier: MIT */
/* Opaque YUV is worked out just as the other readers do it, so unpacking changes no result. */
#include "input/channel_kernels.h"

#include "base/simd/bytes.h"

#define WORD_MIDDLE 0x8000

_Static_assert(UNITS_BACKDROP <= UNITS_MAX, "the backdrop fits the working range");

/* Where a channel lies in a pixel, and which bits count once it is at the top of a word. */
typedef struct {
  int shift;
  uint16_t mask;
} Channel;

typedef struct {
  Channel color[MAX_PLANES], alpha;
} Channels;

/* Cb and Cr, or R - G and B - G, about WORD_MIDDLE. */
typedef struct {
  VecU16 of[2];
} Tints;

static Channels
find_channels (const Format *format)
{
  Channels channels = { .alpha = { 8 * format->fourth.offset, UINT16_MAX } };

  for (int c = 0; c < MAX_PLANES; c++)
    channels.color[c] = (Channel){ 8 * format->component[c].offset,
      (uint16_t) (UINT16_MAX << (WORD_BITS - format->depth)) };
  return channels;
}

/* Of LANES_16 pixels. A byte fills both halves of its word, so that 255 is the most. */
VECTOR_INLINE VecU16
load_channel (int pixel_bytes, const uint8_t *pixels, Channel channel)
{
  VecI16 halves[2];

  for (int i = 0; i < 2; i++) {
    const uint8_t *at = pixels + i * LANES_32 * pixel_bytes;

    if (pixel_bytes == 4)
      halves[i] = (VecI16) ((VecU32) load_u8 (at) >> channel.shift);
    else
      halves[i] = (VecI16) __builtin_shufflevector (
          (VecI32) ((VecU64) load_u8 (at) >> channel.shift),
          (VecI32) ((VecU64) load_u8 (at + LANES_8) >> channel.shift), EACH_LANE_32 (LANE_EVEN));
  }

  const VecU16 words = (VecU16) evens_i16 (halves[0], halves[1]);

  return (pixel_bytes == 4 ? words << 8 | (words & 0xff) : words) & channel.mask;
}

static bool
is_opaque (const Format *format, const uint8_t *row, int count)
{
  const Component alpha = format->fourth;
  const uint64_t of_sample = (uint64_t) ((1 << 2 * alpha.step) - 1) << 8 * alpha.offset;
  const uint64_t of_lane = alpha.step == 4 ? of_sample << 32 | of_sample : of_sample;
  VecU8 common[2] = { splat_u8 (UINT8_MAX), splat_u8 (UINT8_MAX) };

  for (int at = 0; at < count * alpha.step; at += 2 * LANES_8) {
    common[0] &= load_u8 (row + at);
    common[1] &= load_u8 (row + at + LANES_8);
  }
  return mask_bits_8 ((VecU8) (~(VecU64) (common[0] & common[1]) & of_lane) != 0) == 0;
}

VECTOR_INLINE VecI16
load_units (int pixel_bytes, const uint8_t *pixels, Channel channel, WordScale scale)
{
  return (VecI16) multiply_high_u16 (
      load_channel (pixel_bytes, pixels, channel), splat_u16 (scale.gain));
}

VECTOR_INLINE VecI16
weigh_differences (const ChannelScales *scales, int plane, VecI16 more_red, VecI16 more_blue)
{
  return scale_i16 (more_red, splat_i16 (scales->of_red[plane])) +
         scale_i16 (more_blue, splat_i16 (scales->of_blue[plane]));
}

VECTOR_INLINE void
luma_of (int pixel_bytes, bool rgb, Channels channels, ChannelScales scales, const uint8_t *row,
    int count, int16_t *out)
{
  const Channel main_part = channels.color[rgb ? 1 : 0];

  for (int x = 0; x < count; x += LANES_16, row += LANES_16 * pixel_bytes) {
    VecI16 units = load_units (pixel_bytes, row, main_part, scales.luma);

    for (int at = 0; at < LANES_16 * pixel_bytes; at += CACHE_LINE_BYTES)
      prefetch_ahead (row + at);
    if (rgb)
      units += weigh_differences (&scales, 0,
          load_units (pixel_bytes, row, channels.color[0], scales.luma) - units,
          load_units (pixel_bytes, row, channels.color[2], scales.luma) - units);
    store_i16 (out + x, units + scales.luma.offset);
  }
}

static void
read_luma (
    const Format *format, const ChannelScales *scales, const uint8_t *row, int count, int16_t *luma)
{
  const Channels channels = find_channels (format);
  const bool rgb = format->family == FAMILY_RGB;

  if (format->fourth.step == 4)
    luma_of (4, rgb, channels, *scales, row, count, luma);
  else
    luma_of (8, rgb, channels, *scales, row, count, luma);
}

/* Whatever is hidden comes to one unit short of the backdrop. */
VECTOR_INLINE void
show_backdrop_of (int pixel_bytes, Channel alpha, const uint8_t *row, int count, int16_t *luma)
{
  for (int x = 0; x < count; x += LANES_16, row += LANES_16 * pixel_bytes) {
    const VecI16 units = load_i16 (luma + x);

    store_i16 (luma + x, units + (VecI16) multiply_high_u16 ((VecU16) (UNITS_BACKDROP - units),
                                     ~load_channel (pixel_bytes, row, alpha)));
  }
}

static void
show_backdrop (const Format *format, const uint8_t *row, int count, int16_t *luma)
{
  if (format->fourth.step == 4)
    show_backdrop_of (4, find_channels (format).alpha, row, count, luma);
  else
    show_backdrop_of (8, find_channels (format).alpha, row, count, luma);
}

VECTOR_INLINE Tints
load_tints (
    int pixel_bytes, bool rgb, const Channels *channels, WordScale scale, const uint8_t *pixels)
{
  const VecU16 alpha = load_channel (pixel_bytes, pixels, channels->alpha);
  Tints tints;

  for (int i = 0; i < 2; i++) {
    const VecI16 tint =
        rgb ? load_units (pixel_bytes, pixels, channels->color[i ? 2 : 0], scale) -
                  load_units (pixel_bytes, pixels, channels->color[1], scale)
            : (VecI16) (load_channel (pixel_bytes, pixels, channels->color[1 + i]) ^ WORD_MIDDLE);
    const VecI16 faded = tint - scale_i16 (tint, (VecI16) (~alpha >> 1));

    tints.of[i] = (VecU16) (faded & (alpha != 0)) ^ WORD_MIDDLE;
  }
  return tints;
}

/* The means of LANES_16 pairs of pixels. */
VECTOR_INLINE Tints
load_pairs (
    int pixel_bytes, bool rgb, const Channels *channels, WordScale scale, const uint8_t *pixels)
{
  const Tints left = load_tints (pixel_bytes, rgb, channels, scale, pixels);
  const Tints right =
      load_tints (pixel_bytes, rgb, channels, scale, pixels + LANES_16 * pixel_bytes);
  Tints pairs;

  for (int i = 0; i < 2; i++)
    pairs.of[i] = average_u16 ((VecU16) evens_i16 ((VecI16) left.of[i], (VecI16) right.of[i]),
        (VecU16) odds_i16 ((VecI16) left.of[i], (VecI16) right.of[i]));
  return pairs;
}

VECTOR_INLINE void
chroma_of (int pixel_bytes, bool rgb, Channels channels, ChannelScales scales,
    const uint8_t *const rows[2], int count, int16_t *const out[2])
{
  for (int x = 0; x < count; x += LANES_16) {
    const int at = 2 * x * pixel_bytes;
    const Tints upper = load_pairs (pixel_bytes, rgb, &channels, scales.luma, rows[0] + at);
    const Tints lower = load_pairs (pixel_bytes, rgb, &channels, scales.luma, rows[1] + at);
    const VecU16 means[2] = { average_u16 (upper.of[0], lower.of[0]),
      average_u16 (upper.of[1], lower.of[1]) };

    for (int i = 0; i < 2; i++) {
      store_i16 (
          out[i] + x, rgb ? UNITS_NEUTRAL + weigh_differences (&scales, 1 + i,
                                                (VecI16) (means[0] ^ WORD_MIDDLE),
                                                (VecI16) (means[1] ^ WORD_MIDDLE))
                          : (VecI16) multiply_high_u16 (means[i], splat_u16 (scales.chroma.gain)) +
                                scales.chroma.offset);
    }
  }
}

static void
read_chroma (const Format *format, const ChannelScales *scales, const uint8_t *const rows[2],
    int count, int16_t *cb, int16_t *cr)
{
  const Channels channels = find_channels (format);
  const bool rgb = format->family == FAMILY_RGB;
  int16_t *const out[2] = { cb, cr };

  if (format->fourth.step == 4)
    chroma_of (4, rgb, channels, *scales, rows, count, out);
  else
    chroma_of (8, rgb, channels, *scales, rows, count, out);
}

const ChannelKernels ISA_NAME (
    rlx_channel_kernels) = { is_opaque, read_luma, show_backdrop, read_chroma };
