/* SPDX-License-Identifier: MIT */
/* Turns chains into lines one pixel wide. */
#include <stdlib.h>

#include "edge/draw/sheet.h"
#include "edge/model.h"

/* An edge on the boundary between two pixels, as in graphics, goes to the first despite noise. */
#define ROUND_UP_FROM (PIXEL * 5 / 8)
/* A line keeps the pixel that it had until it is this far from its centre. */
#define HOLD (PIXEL * 15 / 16)

/* A long line is a sure one, and reaches a pixel further for each so many points: a faint line
 * stops a cell short of a bold one that it runs into. */
#define POINTS_PER_REACH 10
#define MOST_EARNED_REACH CELL_SIZE

typedef struct {
  int x, y;
  uint8_t mark;
  Place exact; /* where the line is, in the units of points */
} Dot;

/* Copies, which the stores cannot alias. */
typedef struct {
  Sheet sheet;
  Area area;
  int last_x, last_y;
} Page;

/* It holds one dot back, to see whether the line needs it. */
typedef struct {
  Dot inked, waiting;
} Pen;

ALWAYS_INLINE Offset
offset_of (Dot dot)
{
  const int step = PIXEL / OFFSET_ONE;

  return (Offset){ (int8_t) clamp_int ((dot.exact.x - dot.x * PIXEL) / step, -INT8_MAX, INT8_MAX),
    (int8_t) clamp_int ((dot.exact.y - dot.y * PIXEL) / step, -INT8_MAX, INT8_MAX) };
}

ALWAYS_INLINE void
ink (const Page *page, Dot dot)
{
  const Sheet *sheet = &page->sheet;

  if (!area_holds (&page->area, dot.x, dot.y))
    return;
  if (!sheet->keeps_marks || dot.mark >= EDGE_FROM)
    set_bit (&sheet->edges, dot.x, dot.y);
  else if (bit_at (&sheet->edges, dot.x, dot.y))
    return;
  else
    set_bit (&sheet->doubts, dot.x, dot.y);
  if (sheet->keeps_marks)
    byte_row (&sheet->marks, dot.y)[dot.x] = dot.mark;
  if (sheet->keeps_offsets)
    *offset_at (&sheet->offsets, dot.x, dot.y) = offset_of (dot);
}

ALWAYS_INLINE bool
touch (Dot a, Dot b)
{
  return (abs (a.x - b.x) | abs (a.y - b.y)) <= 1;
}

/* Leaves a line with no gap, and no pixel that it could do without. */
ALWAYS_INLINE void
move_pen (const Page *page, Pen *pen, Dot to)
{
  for (;;) {
    const bool arrives = touch (to, pen->waiting);
    Dot next = to;

    if (!arrives) {
      const int steps = max_int (abs (to.x - pen->waiting.x), abs (to.y - pen->waiting.y));
      const Place from = pen->waiting.exact;

      next.exact =
          (Place){ from.x + (to.exact.x - from.x) / steps, from.y + (to.exact.y - from.y) / steps };
      next.x = pen->waiting.x + clamp_int (to.x - pen->waiting.x, -1, 1);
      next.y = pen->waiting.y + clamp_int (to.y - pen->waiting.y, -1, 1);
    }
    if (!touch (next, pen->inked)) {
      ink (page, pen->waiting);
      pen->inked = pen->waiting;
    }
    pen->waiting = next;
    if (arrives)
      return;
  }
}

/* The pixel for a point of a line: the nearest, or the one beside it that the line had before. */
ALWAYS_INLINE Dot
place_dot (const Page *page, int x, int y, uint8_t mark, bool holds)
{
  const Dot dot = { (x + PIXEL - ROUND_UP_FROM) >> PIXEL_SHIFT,
    (y + PIXEL - ROUND_UP_FROM) >> PIXEL_SHIFT, mark, { x, y } };
  const Sheet *sheet = &page->sheet;

  if (holds && !bit_at (&sheet->held, dot.x, dot.y)) {
    const int upright = mark & 1, off = upright ? x - dot.x * PIXEL : y - dot.y * PIXEL;
    const int way = (off > PIXEL - HOLD) - (off < HOLD - PIXEL);
    const Dot other = { clamp_int (dot.x + way * upright, 0, page->last_x),
      clamp_int (dot.y + way * !upright, 0, page->last_y), mark, { x, y } };

    if (bit_at (&sheet->held, other.x, other.y))
      return other;
  }
  return dot;
}

/* `way` is 1 at the end of a line and -1 at its start. */
static void
note_end (const Page *page, Dot dot, int reach, int32_t normal, int way)
{
  LineEnds *ends = &page->sheet.ends[dot.y / GAP_BAND_ROWS];

  if (dot.mark >= EDGE_FROM && dot.y >= page->area.rows.first && dot.y < page->area.rows.end &&
      ends->count < page->sheet.most_ends)
    ends->ends[ends->count++] =
        (LineEnd){ (int16_t) dot.x, (int16_t) dot.y, (int16_t) (way * (normal >> 16)),
          (int16_t) (-way * (int16_t) normal), offset_of (dot), dot.mark, (uint8_t) reach };
}

/* A point of a chain that is to be drawn. */
typedef struct {
  int x, y;
  int32_t normal;
  uint8_t mark;
  bool is_still;
} Knot;

ALWAYS_INLINE void
draw_knots (const Page *page, const Knot *knots, int count, Scale scale)
{
  const Dot start = place_dot (page, knots->x, knots->y, knots->mark, knots->is_still);
  const int reach =
      (int) (rlx_edge_model.reach_pixels + rlx_edge_model.reach_samples * (float) (1 << scale)) +
      min_int (count / POINTS_PER_REACH, MOST_EARNED_REACH);
  Pen pen = { start, start };

  ink (page, start);
  for (const Knot *knot = knots + 1; knot < knots + count; knot++) {
    const int run_x = knot->x - knot[-1].x, run_y = knot->y - knot[-1].y;
    const int steps =
        scale == SCALE_FULL ? 1 : (max_int (abs (run_x), abs (run_y)) + PIXEL * 3 / 4) / PIXEL;

    if (steps > 1) {
      const int step_x = run_x / steps, step_y = run_y / steps;

      for (int left = steps - 1; left > 0; left--)
        move_pen (page, &pen,
            place_dot (page, knot->x - left * step_x, knot->y - left * step_y, knot->mark,
                knot->is_still));
    }
    move_pen (page, &pen, place_dot (page, knot->x, knot->y, knot->mark, knot->is_still));
  }
  ink (page, pen.waiting);
  note_end (page, start, reach, knots->normal, -1);
  note_end (page, pen.waiting, reach, knots[count - 1].normal, 1);
}

static int
span_between (const Knot *a, const Knot *b)
{
  return abs (a->x - b->x) + abs (a->y - b->y);
}

/* A ridge runs on for a sample beyond a sharp corner. Where a loop starts, that would be a spur. */
static bool
overruns (const Knot *end, const Knot *next, const Knot *other_end, Scale scale)
{
  const int gap = span_between (end, other_end);

  return gap < (LONGEST_STEP + 1) * PIXEL << scale &&
         span_between (next, other_end) <= gap + PIXEL / 4;
}

static void
draw_stroke (const Page *shared, const Knot *knots, int count, Scale scale)
{
  Page page = *shared;

  if (count > 2 * SHORTEST_CHAIN) {
    const bool starts_early = overruns (knots, knots + 1, knots + count - 1, scale);

    knots += starts_early;
    count -= starts_early;
    count -= overruns (knots + count - 1, knots + count - 2, knots, scale);
  }
  /* The commonest cases are compiled for what is known in them. */
  if (page.sheet.keeps_marks) {
    draw_knots (&page, knots, count, scale);
    return;
  }
  page.sheet.keeps_offsets = false;
  if (scale == SCALE_FULL)
    draw_knots (&page, knots, count, SCALE_FULL);
  else
    draw_knots (&page, knots, count, scale);
}

typedef enum {
  POINT_BLANK,
  POINT_DOUBT,
  POINT_EDGE,
  POINT_COVERED,
} PointKind;

/* One point is no line. A coarse line that outruns a fine one by two has only blurred its end. */
static bool
is_worth_drawing (int count, PointKind before, PointKind after)
{
  return count >= ((before == POINT_COVERED) != (after == POINT_COVERED) ? SHORTEST_CHAIN : 2);
}

/* Draws each run of points of one kind as a stroke. */
static void
draw_chain (const Page *page, const Trails *trails, const Chain *chain, Knot *knots)
{
  PointKind before = POINT_BLANK, kind = POINT_BLANK;
  int count = 0;

  for (const Fragment *part = chain->first; part; part = part->next) {
    const Points points = part->band->points;

    for (int i = part->first, end = i + part->count; i < end; i++) {
      const uint8_t mark = (uint8_t) points.marks[i];
      PointKind next = mark >= EDGE_FROM   ? POINT_EDGE
                       : mark > LABEL_BITS ? POINT_DOUBT
                                           : POINT_BLANK;

      if (next != POINT_BLANK && chain->scale != SCALE_FULL &&
          is_covered (
              &trails->covered[chain->scale], chain->scale, points.x[i], points.y[i], mark & 1))
        next = POINT_COVERED;
      if (next != kind) {
        if (is_worth_drawing (count, before, next))
          draw_stroke (page, knots, count, chain->scale);
        before = kind;
        kind = next;
        count = 0;
      }
      if (kind == POINT_EDGE || (kind == POINT_DOUBT && page->sheet.keeps_marks))
        knots[count++] = (Knot){ points.x[i], points.y[i], points.normal[i], mark,
          points.marks[i] & MARK_IS_STILL };
    }
  }
  if (is_worth_drawing (count, before, POINT_BLANK))
    draw_stroke (page, knots, count, chain->scale);
}

void
rlx_sheet_draw (const Sheet *sheet, const Area *area, const ChainList *list, const Trails *trails)
{
  const Page page = { *sheet, *area, sheet->scene->width - 1, sheet->scene->height - 1 };
  Knot knots[LONGEST_CHAIN];

  for (const Chain *chain = list->chains; chain < list->chains + list->count; chain++) {
    if ((sheet->keeps_marks ? !chain->is_blank : chain->has_edges) &&
        bands_overlap (chain->rows, area->rows))
      draw_chain (&page, trails, chain, knots);
  }
}
