/* SPDX-License-Identifier: MIT */
#include "input/source.h"

#include "input/code_window.h"
#include "input/color.h"
#include "input/reader.h"

struct Source {
  Isa isa;
  Reader reader;
  CodeWindow window;
  Plane spare, lower; /* a row of each for every worker */
};

Source *
rlx_source_new (Arena *arena, int width, int workers, Isa isa)
{
  Source *source = rlx_arena_alloc (arena, 1, sizeof *source);

  if (source) {
    source->isa = isa;
    source->spare = rlx_plane_new (arena, width, workers);
    source->lower = rlx_plane_new (arena, width, workers);
  }
  return source;
}

void
rlx_source_forget (Source *source)
{
  source->window = (CodeWindow){ 0 };
}

void
rlx_source_open (Source *source, const RelaxImage *image, const RowBands *inside, CodeRange named,
    Levels *levels)
{
  *levels = rlx_nominal_levels (image);
  if (format_is_grey16 (rlx_format (image->format)))
    rlx_code_window_follow (
        &source->window, image, inside, named, plane_row (&source->spare, 0), levels);
  rlx_reader_init (&source->reader, image, levels, source->isa);
}

/* The rows of the top field on either side of row y, or row y twice if it is in that field. */
static void
find_field_rows (int y, int height, int rows[2])
{
  rows[0] = y - y % 2;
  rows[1] = y + 1 < height ? y + y % 2 : rows[0];
}

void
rlx_source_read_luma (const Source *source, int worker, int x, int y, int count, int16_t *luma)
{
  const Reader *reader = &source->reader;
  uint16_t *spare = (uint16_t *) plane_row (&source->spare, worker);
  int rows[2] = { y, y };

  if (reader->image.interlaced)
    find_field_rows (y, reader->image.height, rows);

  rlx_reader_luma (reader, x, rows[0], count, luma, spare);
  if (rows[1] != rows[0]) {
    int16_t *lower = plane_row (&source->lower, worker);

    rlx_reader_luma (reader, x, rows[1], count, lower, spare);
    rlx_reader_average (luma, lower, count);
  }
}

void
rlx_source_read_chroma (const Source *source, int x, int y, int count, int16_t *cb, int16_t *cr)
{
  const Reader *reader = &source->reader;
  const RelaxImage *image = &reader->image;
  int rows[2] = { y, y };

  if (image->interlaced && reader->format.block_shift_y)
    find_field_rows (y, divide_up (image->height, 2), rows);
  if (!reader->format.chroma_shift_y) {
    rows[0] *= 2;
    rows[1] = min_int (2 * rows[1] + !image->interlaced, image->height - 1);
  }
  rlx_reader_chroma (reader, x, rows, count, cb, cr);
}

bool
rlx_source_is_plain (const Source *source, int plane)
{
  const Format *format = &source->reader.format;

  return format->component[plane].step == 1 && !source->reader.image.interlaced &&
         (plane == 0 || (format->chroma_shift_x && format->chroma_shift_y));
}

void
rlx_source_read_plain (const Source *source, int plane, int x, int y, int count, int16_t *samples)
{
  rlx_reader_bytes (&source->reader, plane, x, y, count, samples);
}
