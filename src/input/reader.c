/* SPDX-License-Identifier: MIT */
#include "input/reader.h"

#include <math.h>
#include <orc/orc.h>
#include <pthread.h>
#include <string.h>

#include "input/color.h"
#include "input/intensity_orc.h"

#define OPAQUE_FILL 0xff /* for the pixels after the end of a row */

static void ensure_orc (void);

static void
compile_orc (void)
{
  /* A fork waits for the end of this, or the child would inherit ORC's locks held. */
  pthread_atfork (ensure_orc, NULL, NULL);
  orc_init ();
  rlx_orc_init ();
}

static void
ensure_orc (void)
{
  static pthread_once_t compiled = PTHREAD_ONCE_INIT;

  pthread_once (&compiled, compile_orc);
}

/* `shift` is how far the sample is moved up in its word. The gain is rounded up because the
 * product is rounded down: full-range values then land exactly on their levels. */
static WordScale
word_scale (float gain, int shift, float offset)
{
  return (
      WordScale){ (uint16_t) ceilf (ldexpf (gain, WORD_BITS - shift)), (int16_t) lrintf (offset) };
}

static void
init_stretch (Reader *reader, const Levels *levels)
{
  const CodeRange all = { max_int (0, (int) ceilf (-levels->offset / levels->gain)),
    (int) fminf (floorf ((UNITS_MAX - 2 - levels->offset) / levels->gain), UINT16_MAX) };
  const Stretch stretch = {
    .window = levels->is_stretched ? levels->window : all,
    .shift = max_int (0, ilogbf (levels->gain) + 1),
    .low_gain = (int) ldexpf (levels->low_gain, WORD_BITS),
    .high_gain = (int) ldexpf (levels->high_gain, WORD_BITS),
  };

  reader->stretch = stretch;
  reader->luma = word_scale (
      levels->gain, stretch.shift, levels->offset + levels->gain * (float) stretch.window.low);
}

static void
init_weights (Reader *reader, const Levels *levels)
{
  const Component *component = reader->format.component;
  const float gain = levels->gain * (1 << WEIGHT_BITS);
  float weights[MAX_PLANES][MAX_PLANES];

  rlx_rgb_weights (levels->matrix, weights);
  for (int p = 0; p < MAX_PLANES; p++) {
    int16_t *of_byte = reader->weights[p].of_byte;
    const long red = lrintf (gain * weights[p][0]), blue = lrintf (gain * weights[p][2]);

    /* Green takes the rounding, so that grey pixels read as they do in GRAY8. */
    of_byte[component[0].offset] = (int16_t) red;
    of_byte[component[1].offset] = (int16_t) ((p == 0 ? lrintf (gain) : 0) - red - blue);
    of_byte[component[2].offset] = (int16_t) blue;
    reader->weights[p].offset = (int16_t) (p == 0 ? lrintf (levels->offset) : UNITS_NEUTRAL);
  }
}

static WordScale
chroma_scale (const RelaxImage *image, int shift)
{
  const uint16_t gain = word_scale (rlx_chroma_gain (image), shift, 0).gain;

  return (WordScale){ gain, (int16_t) (UNITS_NEUTRAL - gain / 2) };
}

static void
init_channels (Reader *reader, const Levels *levels)
{
  const int shift = WORD_BITS - reader->format.depth;
  ChannelScales *scales = &reader->channels;
  float weights[MAX_PLANES][MAX_PLANES];

  scales->luma = word_scale (levels->gain, shift, levels->offset);
  scales->chroma = chroma_scale (&reader->image, shift);
  rlx_rgb_weights (levels->matrix, weights);
  for (int p = 0; p < MAX_PLANES; p++) {
    scales->of_red[p] = (int16_t) lrintf (ldexpf (weights[p][0], WORD_BITS - 1));
    scales->of_blue[p] = (int16_t) lrintf (ldexpf (weights[p][2], WORD_BITS - 1));
  }
}

void
rlx_reader_init (Reader *reader, const RelaxImage *image, const Levels *levels, Isa isa)
{
  const Format described = rlx_image_format (image), *format = &described;
  const int shift = WORD_BITS - format->depth;

  ensure_orc ();
  *reader = (Reader){
    .image = *image,
    .format = described,
    .kernels = ISA_KERNELS (rlx_read_kernels, isa),
    .channel_kernels = ISA_KERNELS (rlx_channel_kernels, isa),
  };

  if (format->has_alpha)
    init_channels (reader, levels);
  if (format->is_unpacked)
    return;

  if (format->family == FAMILY_RGB) {
    init_weights (reader, levels);
  } else if (format->depth == WORD_BITS) {
    init_stretch (reader, levels);
  } else {
    reader->luma = word_scale (levels->gain, shift, levels->offset);
    reader->chroma = chroma_scale (image, shift);
  }
}

static void
convert_pixels (const Reader *reader, const uint8_t *row, int count, int16_t *luma)
{
  const Format *format = &reader->format;

  if (format->is_unpacked)
    reader->channel_kernels->luma (format, &reader->channels, row, count, luma);
  else
    reader->kernels->rgb_luma (format, reader->weights, row, count, luma);
  if (format->has_alpha && !reader->channel_kernels->is_opaque (format, row, count))
    reader->channel_kernels->show_backdrop (format, row, count, luma);
}

void
rlx_reader_bytes (const Reader *reader, int component, int x, int y, int count, int16_t *units)
{
  reader->kernels->bytes (component ? reader->chroma : reader->luma,
      image_row (&reader->image, reader->format.component[component].plane, y) + x, count, units);
}

/* For formats that keep each pixel's components together. */
static void
read_pixel_luma (const Reader *reader, const uint8_t *row, int count, int16_t *luma)
{
  const size_t step = (size_t) reader->format.component[0].step;
  const int rest = count % ROW_ALIGN, body = count - rest;

  convert_pixels (reader, row, body, luma);
  if (rest > 0 && body > 0) {
    convert_pixels (
        reader, row + (size_t) (count - ROW_ALIGN) * step, ROW_ALIGN, luma + count - ROW_ALIGN);
  } else if (rest > 0) {
    uint8_t pixels[ROW_ALIGN * MAX_GROUP_BYTES];
    int16_t units[ROW_ALIGN];

    memset (pixels, OPAQUE_FILL, ROW_ALIGN * step);
    memcpy (pixels, row, rest * step);
    convert_pixels (reader, pixels, ROW_ALIGN, units);
    memcpy (luma, units, rest * sizeof *luma);
  }
}

static void
read_word_luma (const Reader *reader, const uint8_t *row, int count, int16_t *luma, uint16_t *spare)
{
  const Format *format = &reader->format;
  const Stretch *stretch = &reader->stretch;
  const WordScale scale = reader->luma;
  const void *words = row;

  /* ORC wants its words aligned, and a source apart from the destination. */
  if ((uintptr_t) row % sizeof *spare)
    words = memcpy (format->big_endian ? (void *) luma : spare, row, count * sizeof *spare);
  if (format->big_endian) {
    rlx_orc_swap_bytes (spare, words, count);
    words = spare;
  }

  if (format->depth == WORD_BITS) {
    rlx_orc_luma_from_window (luma, words, stretch->window.low, stretch->window.high,
        stretch->shift, scale.gain, scale.offset, stretch->low_gain, stretch->high_gain, count);
  } else {
    const int unused = WORD_BITS - format->depth;
    const int shift = unused - format->low_bits - 8 * format->component[0].offset;

    rlx_orc_luma_from_words (
        luma, words, shift, UINT16_MAX >> unused << unused, scale.gain, scale.offset, count);
  }
}

void
rlx_reader_luma (const Reader *reader, int x, int y, int count, int16_t *luma, uint16_t *spare)
{
  const ptrdiff_t step = reader->format.component[0].step;
  const uint8_t *row = image_row (&reader->image, 0, y) + x * step;

  if (step == 1) {
    rlx_reader_bytes (reader, 0, x, y, count, luma);
    return;
  }
  if (step != 2) {
    read_pixel_luma (reader, row, count, luma);
    return;
  }
  /* ORC cannot prefetch, and the next row is nearly always the next to be read. */
  if (y + 1 < reader->image.height)
    prefetch_bytes (row + reader->image.stride[0], count * step);
  prefetch_bytes (luma + count, count * step);
  read_word_luma (reader, row, count, luma, spare);
}

void
rlx_reader_average (int16_t *mean, const int16_t *other, int count)
{
  rlx_orc_average (mean, other, count);
}

static bool
are_opaque (const Reader *reader, const uint8_t *const rows[2], int count)
{
  return !reader->format.has_alpha ||
         (reader->channel_kernels->is_opaque (&reader->format, rows[0], count) &&
             reader->channel_kernels->is_opaque (&reader->format, rows[1], count));
}

static void
convert_chroma (const Reader *reader, const ChromaRows *rows, int count, int16_t *cb, int16_t *cr)
{
  const Format *format = &reader->format;

  if (format->is_unpacked || !are_opaque (reader, rows->plane[0], 2 * count))
    reader->channel_kernels->chroma (format, &reader->channels, rows->plane[0], count, cb, cr);
  else if (format->family == FAMILY_RGB)
    reader->kernels->rgb_chroma (format, reader->weights + 1, rows, count, cb, cr);
  else
    reader->kernels->yuv_chroma (format, reader->chroma, rows, count, cb, cr);
}

/* Groups of bytes in a row for each half-size sample. */
static int
chroma_groups (const Format *format)
{
  return 2 >> format->chroma_shift_x;
}

static ChromaRows
chroma_rows (const Reader *reader, int x, const int y[2])
{
  ChromaRows rows;

  for (int c = 0; c < 2; c++) {
    const Component *component = &reader->format.component[c + 1];
    const int skipped = x * chroma_groups (&reader->format) * component->step;

    for (int i = 0; i < 2; i++)
      rows.plane[c][i] = image_row (&reader->image, component->plane, y[i]) + skipped;
  }
  return rows;
}

/* Up to ROW_ALIGN samples, from a copy that repeats the last column of an odd width. */
static void
read_chroma_tail (const Reader *reader, int x, const int y[2], int count, int16_t *cb, int16_t *cr)
{
  const Format *format = &reader->format;
  const size_t step = (size_t) format->component[1].step;
  const bool halved = !format->chroma_shift_x && 2 * (x + count) > reader->image.width;
  const size_t bytes = (size_t) (count * chroma_groups (format) - halved) * step;
  uint8_t copies[2][2][2 * ROW_ALIGN * MAX_GROUP_BYTES];
  int16_t units[2][ROW_ALIGN];
  ChromaRows rows = chroma_rows (reader, x, y);

  for (int c = 0; c < 2; c++) {
    for (int i = 0; i < 2; i++) {
      uint8_t *copy = memset (copies[c][i], OPAQUE_FILL, ROW_ALIGN * chroma_groups (format) * step);

      memcpy (copy, rows.plane[c][i], bytes);
      if (halved)
        memcpy (copy + bytes, copy + bytes - step, step);
      rows.plane[c][i] = copy;
    }
  }
  convert_chroma (reader, &rows, ROW_ALIGN, units[0], units[1]);
  memcpy (cb, units[0], count * sizeof *cb);
  memcpy (cr, units[1], count * sizeof *cr);
}

void
rlx_reader_chroma (const Reader *reader, int x, const int y[2], int count, int16_t *cb, int16_t *cr)
{
  const int body = min_int (count, reader->image.width / 2 - x) / ROW_ALIGN * ROW_ALIGN;
  const ChromaRows rows = chroma_rows (reader, x, y);

  convert_chroma (reader, &rows, body, cb, cr);
  if (body < count)
    read_chroma_tail (reader, x + body, y, count - body, cb + body, cr + body);
}
