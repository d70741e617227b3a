/* SPDX-License-Identifier: MIT */
/* A gradient's ridge fades where lines meet, so corners and junctions are closed afterwards. */
#include <math.h>
#include <stdlib.h>

#include "edge/draw/sheet.h"

#define LONGEST_BRIDGE (GAP_BAND_ROWS / 2 - 2)
#define LEAST_COSINE 0.4f /* of the turn from a line to its bridge */
#define N_WAYS 8

static bool
is_inside (const Scene *scene, Place pixel)
{
  return (unsigned) pixel.x < (unsigned) scene->width &&
         (unsigned) pixel.y < (unsigned) scene->height;
}

/* A bridge in a tile that stands is no line to end on: it may be the first half of this one. */
static inline bool
can_end_on (const Sheet *sheet, const Area *area, Place edge)
{
  return !bit_at (&sheet->bridges, edge.x, edge.y) || area_holds (area, edge.x, edge.y);
}

/* The pixel `step` of `steps` along a bridge. The line itself runs straight, to `run` from
 * its end. */
static void
ink_bridge (const Sheet *sheet, const Area *area, const LineEnd *end, Place run, Place pixel,
    int step, int steps)
{
  if (!area_holds (area, pixel.x, pixel.y))
    return;
  set_bit (&sheet->edges, pixel.x, pixel.y);
  set_bit (&sheet->bridges, pixel.x, pixel.y);
  if (sheet->keeps_marks)
    byte_row (&sheet->marks, pixel.y)[pixel.x] = end->mark;
  if (sheet->keeps_offsets) {
    const Offset last = is_inside (sheet->scene, (Place){ end->x + run.x, end->y + run.y })
                            ? *offset_at (&sheet->offsets, end->x + run.x, end->y + run.y)
                            : end->offset;
    const int x = end->offset.x + (run.x * OFFSET_ONE + last.x - end->offset.x) * step / steps -
                  (pixel.x - end->x) * OFFSET_ONE;
    const int y = end->offset.y + (run.y * OFFSET_ONE + last.y - end->offset.y) * step / steps -
                  (pixel.y - end->y) * OFFSET_ONE;

    *offset_at (&sheet->offsets, pixel.x, pixel.y) =
        (Offset){ (int8_t) clamp_int (x, -INT8_MAX, INT8_MAX),
          (int8_t) clamp_int (y, -INT8_MAX, INT8_MAX) };
  }
}

static int
way_of (const LineEnd *end)
{
  static const int ways[3][3] = { { 5, 6, 7 }, { 4, 0, 0 }, { 3, 2, 1 } };
  const int least = NORMAL_ONE * 0.383; /* the sine of half an eighth of a turn */

  return ways[1 + (end->heading_y > least) - (end->heading_y < -least)]
             [1 + (end->heading_x > least) - (end->heading_x < -least)];
}

static inline bool
was_edge (const Sheet *sheet, Place pixel, Place shift)
{
  const Place before = { pixel.x + shift.x, pixel.y + shift.y };

  return is_inside (sheet->scene, before) && bit_at (&sheet->held, before.x, before.y);
}

/* Finds the way from an end to the same line in the last frame. Motion is known to a pixel. */
static bool
find_as_before (const Sheet *sheet, const LineEnd *end, Place *shift)
{
  const Place pixel = { end->x, end->y };
  const Shift moved = scene_shift_at (sheet->scene, pixel);
  const int upright = abs (end->heading_y) > abs (end->heading_x);
  static const int sideways[] = { 0, 1, -1 };

  for (int i = 0; i < (sheet->scene->moves ? 3 : 1); i++) {
    *shift = (Place){ moved.x + sideways[i] * upright, moved.y + sideways[i] * !upright };
    if (was_edge (sheet, pixel, *shift))
      return true;
  }
  return false;
}

/* Follows the last frame's line on from an end, and draws it again if it soon meets a line. */
static bool
close_as_before (const Sheet *sheet, const Area *area, const LineEnd *end, Place shift)
{
  static const Place compass[N_WAYS] = { { 1, 0 }, { 1, 1 }, { 0, 1 }, { -1, 1 }, { -1, 0 },
    { -1, -1 }, { 0, -1 }, { 1, -1 } };
  static const int veers[] = { 2, -2, 1, -1, 0 }; /* the last is the best */
  Place path[LONGEST_BRIDGE + 1] = { { end->x, end->y } };

  for (int length = 0, way = way_of (end); length < min_int (end->reach * 3 / 2, LONGEST_BRIDGE);
       length++) {
    int next = -1;

    for (size_t i = 0; i < sizeof veers / sizeof *veers; i++) {
      const int tried = (way + veers[i]) & (N_WAYS - 1);
      const Place pixel = { path[length].x + compass[tried].x, path[length].y + compass[tried].y };

      if (!is_inside (sheet->scene, pixel))
        continue;
      if (!bit_at (&sheet->edges, pixel.x, pixel.y) || !can_end_on (sheet, area, pixel)) {
        next = was_edge (sheet, pixel, shift) ? tried : next;
      } else if (abs (veers[i]) < 2 ||
                 length >= 2) { /* sooner, what is at the side is the line itself */
        for (int step = 1; step <= length; step++)
          ink_bridge (sheet, area, end, (Place){ pixel.x - end->x, pixel.y - end->y }, path[step],
              step, length + 1);
        return true;
      }
    }
    if (next < 0)
      return false;
    way = next;
    path[length + 1] = (Place){ path[length].x + compass[way].x, path[length].y + compass[way].y };
  }
  return false;
}

/* Bits `first` to `last` of a row, which are fewer than 64. */
static inline uint64_t
bits_between (const BitMap *map, int first, int last, int y)
{
  const uint32_t *words = bit_word (map, first, y);
  const int shift = first % TILE_WIDTH;
  const uint64_t bits = (words[0] | (uint64_t) words[1] << 32) >> shift | (uint64_t) words[2]
                                                                              << 32 << (32 - shift);

  return bits & ((UINT64_C (2) << (last - first)) - 1);
}

/* Where the end leads, relative to it. A bridge costs its length over the cosine of its turn. */
typedef struct {
  Place run;
  float cost;
} Bridge;

static Bridge
to_the_border (
    const Scene *scene, const LineEnd *end, float heading_x, float heading_y, Bridge best)
{
  const float across = (float) (heading_x > 0 ? scene->width - end->x : end->x + 1);
  const float down = (float) (heading_y > 0 ? scene->height - end->y : end->y + 1);
  const float length = across * fabsf (heading_y) < down * fabsf (heading_x)
                           ? across / fabsf (heading_x)
                           : down / fabsf (heading_y);

  return length < best.cost
             ? (Bridge){ { (int) lrintf (length * heading_x), (int) lrintf (length * heading_y) },
                 length }
             : best;
}

static Bridge
cheapest_bridge (const Sheet *sheet, const Area *area, const LineEnd *end, float reach)
{
  const float heading_x = (float) end->heading_x / NORMAL_ONE,
              heading_y = (float) end->heading_y / NORMAL_ONE;
  /* All that is within reach lies in a circle with the end on its rim. */
  const int first = max_int (end->x - (int) (reach * (1 - heading_x) / 2), 0);
  const int last = min_int (end->x + (int) (reach * (1 + heading_x) / 2), sheet->scene->width - 1);
  const int top = max_int (end->y - (int) (reach * (1 - heading_y) / 2), 0);
  const int bottom =
      min_int (end->y + (int) (reach * (1 + heading_y) / 2), sheet->scene->height - 1);
  Bridge best = to_the_border (sheet->scene, end, heading_x, heading_y, (Bridge){ .cost = reach });

  for (int y = top; y <= bottom; y++) {
    for (uint64_t bits = bits_between (&sheet->edges, first, last, y); bits; bits &= bits - 1) {
      const Place edge = { first + __builtin_ctzll (bits), y },
                  run = { edge.x - end->x, edge.y - end->y };
      const float squared = (float) (run.x * run.x + run.y * run.y);
      const float ahead = (float) run.x * heading_x + (float) run.y * heading_y;

      if (squared < best.cost * ahead && ahead * ahead > LEAST_COSINE * LEAST_COSINE * squared &&
          can_end_on (sheet, area, edge))
        best = (Bridge){ run, squared / ahead };
    }
  }
  return best;
}

/* The two ends at a corner need one bridge between them, not one each. */
static bool
has_been_reached (const Sheet *sheet, const Area *area, const LineEnd *end)
{
  const int first = max_int (end->x - 1, 0);

  for (int y = max_int (end->y - 1, 0); y <= min_int (end->y + 1, sheet->scene->height - 1); y++) {
    for (uint64_t bits = bits_between (&sheet->bridges, first, end->x + 1, y); bits;
         bits &= bits - 1) {
      if (area_holds (area, first + __builtin_ctzll (bits), y))
        return true;
    }
  }
  return false;
}

static void
close_gap (const Sheet *sheet, const Area *area, const LineEnd *end)
{
  Place run, shift;

  if (has_been_reached (sheet, area, end) ||
      (find_as_before (sheet, end, &shift) && close_as_before (sheet, area, end, shift)))
    return;
  run = cheapest_bridge (sheet, area, end, (float) min_int (end->reach, LONGEST_BRIDGE)).run;
  for (int step = 1, steps = max_int (abs (run.x), abs (run.y)); step < steps; step++) {
    const Place pixel = { (2 * (end->x * steps + run.x * step) + steps) / (2 * steps),
      (2 * (end->y * steps + run.y * step) + steps) / (2 * steps) };

    if (is_inside (sheet->scene, pixel))
      ink_bridge (sheet, area, end, run, pixel, step, steps);
  }
}

void
rlx_sheet_close_gaps (const Sheet *sheet, const Plane *redrawn, int band)
{
  const Area frame = { *redrawn, { 0, sheet->scene->height } };

  for (int i = 0; i < sheet->ends[band].count; i++)
    close_gap (sheet, &frame, &sheet->ends[band].ends[i]);
}
