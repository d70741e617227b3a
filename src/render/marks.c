/* SPDX-License-Identifier: MIT */
/* Everything lies on a grid of an even number of pixels, so that no mark shares chroma with the
 * picture. */
#include "render/marks.h"

#include <string.h>

#include "render/inks.h"

#define ROWS_PER_DOT 360 /* of the frame, for each pixel of a dot's side */
#define DIGIT_COLUMNS 3  /* dots */
#define DIGIT_ROWS 5
#define MOST_DIGITS 20
/* The palette's nearest to black and to white. */
#define DARK_LABEL 7
#define LIGHT_LABEL 22

/* An octal digit for each row of dots. */
static const uint16_t digit_dots[10] = { 075557, 026227, 071747, 071717, 055711, 074717, 074757,
  071122, 075757, 075717 };

typedef struct {
  const PaintBand *band;
  int dot;     /* its side, in pixels */
  int columns; /* of pixels */
} Stamp;

/* `dots` may overhang the band. */
static void
fill (const Stamp *stamp, Rect dots, int label)
{
  const PaintBand *band = stamp->band;
  const Band rows =
      band_overlap (band->rows, (Band){ dots.y * stamp->dot, (dots.y + dots.height) * stamp->dot });
  const Band columns = band_overlap ((Band){ 0, stamp->columns },
      (Band){ dots.x * stamp->dot, (dots.x + dots.width) * stamp->dot });

  for (int y = rows.first; y < rows.end && columns.first < columns.end; y++) {
    memset (byte_row (&band->labels, y - band->rows.first) + columns.first, label,
        (size_t) (columns.end - columns.first));
    memset (byte_row (&band->cover, y - band->rows.first) + columns.first, COVER_MARK,
        (size_t) (columns.end - columns.first));
  }
}

static void
draw_box (const Stamp *stamp, Rect box, int label)
{
  fill (stamp, (Rect){ box.x, box.y, box.width, 1 }, label);
  fill (stamp, (Rect){ box.x, box.y + box.height - 1, box.width, 1 }, label);
  fill (stamp, (Rect){ box.x, box.y, 1, box.height }, label);
  fill (stamp, (Rect){ box.x + box.width - 1, box.y, 1, box.height }, label);
}

static int
label_that_shows_on (int label)
{
  const uint32_t color = relax_label_color (RELAX_KIND_SEGMENTS, label);
  const uint32_t tenfold_luma = 3 * (color >> 16 & 0xff) + 6 * (color >> 8 & 0xff) + (color & 0xff);

  return tenfold_luma > 10 * 128 ? DARK_LABEL : LIGHT_LABEL;
}

/* On a tag above the box, or within its top if there is no room. */
static void
draw_id (const Stamp *stamp, Rect box, const RelaxRegion *region)
{
  Rect tag = { .y = max_int (box.y - DIGIT_ROWS - 1, 0), .height = DIGIT_ROWS + 2 };
  int digits[MOST_DIGITS], count = 0, ink;

  if (tag.y * stamp->dot >= stamp->band->rows.end ||
      (tag.y + tag.height) * stamp->dot <= stamp->band->rows.first)
    return;
  for (uint64_t rest = region->id; rest > 0; rest /= 10)
    digits[count++] = (int) (rest % 10);
  tag.width = count * (DIGIT_COLUMNS + 1) + 1;
  tag.x = max_int (min_int (box.x, stamp->columns / stamp->dot - tag.width), 0);
  ink = label_that_shows_on (region->class_id);
  fill (stamp, tag, region->class_id);
  for (int x = tag.x + 1; count-- > 0; x += DIGIT_COLUMNS + 1) {
    for (unsigned dots = digit_dots[digits[count]]; dots; dots &= dots - 1) {
      const int dot = DIGIT_COLUMNS * DIGIT_ROWS - 1 - __builtin_ctz (dots);

      fill (stamp, (Rect){ x + dot % DIGIT_COLUMNS, tag.y + 1 + dot / DIGIT_COLUMNS, 1, 1 }, ink);
    }
  }
}

/* In dots, just around the region unless that would leave the window. */
static Rect
box_of (const RelaxRegion *region, const Rect *window, int dot)
{
  const int x = region->x - window->x, y = region->y - window->y;
  const Band columns = band_widen (
      (Band){ x / dot, divide_up (x + region->width, dot) }, 1, divide_up (window->width, dot));
  const Band rows = band_widen (
      (Band){ y / dot, divide_up (y + region->height, dot) }, 1, divide_up (window->height, dot));

  return (Rect){ columns.first, rows.first, columns.end - columns.first, rows.end - rows.first };
}

void
rlx_marks_draw (const PaintBand *band, const Roi *roi, const Geometry *geometry)
{
  const Stamp stamp = { band, round_up (divide_up (roi->frame.height, ROWS_PER_DOT), 2),
    roi->window.width };
  const int reach = (DIGIT_ROWS + 4) * stamp.dot;

  /* Ids go over boxes, and the largest region's over all. */
  for (int pass = 0; pass < 2; pass++) {
    for (int i = geometry->n_regions - 1; i >= 0; i--) {
      const RelaxRegion *region = &geometry->regions[i];
      const int top = region->y - roi->window.y;

      if (top - reach >= band->rows.end || top + region->height + reach <= band->rows.first)
        continue;
      if (pass == 0)
        draw_box (&stamp, box_of (region, &roi->window, stamp.dot), region->class_id);
      else
        draw_id (&stamp, box_of (region, &roi->window, stamp.dot), region);
    }
  }
}
