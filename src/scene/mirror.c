/* SPDX-License-Identifier: MIT */
#include "scene/mirror.h"

#include <string.h>

/* Rows of pixels, above and below, that a sample of an interlaced frame may be made from. */
#define FIELD_REACH_LUMA 1
#define FIELD_REACH_CHROMA 4
/* A sample that is partly inside is filled too, unless its shape is so thin that none that is
 * wholly inside lies within this many steps. */
#define PARTIAL_STEPS 4

typedef enum {
  SAMPLE_OUTSIDE,
  SAMPLE_PARTIAL,
  SAMPLE_FILLED,
  SAMPLE_KEPT,
} SampleState;

typedef struct {
  int8_t x, y; /* to the nearest sample that is kept */
  uint8_t state;
} Nearest;

/* A search outwards from the samples that are kept. */
typedef struct {
  int width, height;
  Nearest *nearest;
  uint8_t *rows_inside; /* for each sample of a row */
  Place *queue;
  int n_queued;
} Flood;

static const Place steps[] = { { 0, -1 }, { 0, 1 }, { -1, 0 }, { 1, 0 } };

static Nearest *
nearest_at (const Flood *flood, int x, int y)
{
  return (unsigned) x < (unsigned) flood->width && (unsigned) y < (unsigned) flood->height
             ? &flood->nearest[(size_t) y * (size_t) flood->width + (size_t) x]
             : NULL;
}

static void
classify_row (const Flood *flood, const Roi *roi, Scale scale, int reach, int y)
{
  const int side = 1 << scale;
  const Band own = { y * side, (y + 1) * side }, rows = band_widen (own, reach, roi->window.height);
  Nearest *row = nearest_at (flood, 0, y);

  memset (flood->rows_inside, 0, (size_t) flood->width);
  for (int pixel_y = rows.first; pixel_y < rows.end; pixel_y++) {
    const BandList inside = row_bands (&roi->inside, pixel_y);

    for (const Band *band = inside.first; band < inside.end; band++) {
      const int end = band->end == roi->window.width ? flood->width : band->end / side;

      for (int x = divide_up (band->first, side); x < end; x++)
        flood->rows_inside[x]++;
      for (int x = band->first / side, last = divide_up (band->end, side);
           pixel_y >= own.first && pixel_y < own.end && x < last; x++)
        row[x].state = SAMPLE_PARTIAL;
    }
  }
  for (int x = 0; x < flood->width; x++)
    row[x].state = flood->rows_inside[x] == rows.end - rows.first ? SAMPLE_KEPT : row[x].state;
}

/* Starts from each sample in this state that has a neighbour to fill. */
static void
start_from (Flood *flood, SampleState state)
{
  for (int y = 0; y < flood->height; y++) {
    Nearest *row = nearest_at (flood, 0, y);
    const Nearest *above = y > 0 ? row - flood->width : row;
    const Nearest *below = y + 1 < flood->height ? row + flood->width : row;

    for (int x = 0; x < flood->width; x++) {
      if (row[x].state != state)
        continue;
      row[x].state = SAMPLE_KEPT;
      if (min_int (min_int (above[x].state, below[x].state),
              min_int (row[max_int (x - 1, 0)].state,
                  row[min_int (x + 1, flood->width - 1)].state)) < SAMPLE_FILLED)
        flood->queue[flood->n_queued++] = (Place){ x, y };
    }
  }
}

/* Returns how many samples are filled. */
static int
spread (Flood *flood, int margin)
{
  int count = 0;

  start_from (flood, SAMPLE_KEPT);
  for (int distance = 0, next = 0; distance < margin; distance++) {
    if (distance == PARTIAL_STEPS)
      start_from (flood, SAMPLE_PARTIAL);
    for (const int end = flood->n_queued; next < end; next++) {
      const Place from = flood->queue[next];
      const Nearest known = *nearest_at (flood, from.x, from.y);

      for (const Place *step = steps; step < steps + sizeof steps / sizeof *steps; step++) {
        Nearest *found = nearest_at (flood, from.x + step->x, from.y + step->y);

        if (!found || found->state >= (distance < PARTIAL_STEPS ? SAMPLE_FILLED : SAMPLE_PARTIAL))
          continue;
        *found =
            (Nearest){ (int8_t) (known.x - step->x), (int8_t) (known.y - step->y), SAMPLE_FILLED };
        flood->queue[flood->n_queued++] = (Place){ from.x + step->x, from.y + step->y };
        count++;
      }
    }
  }
  return count;
}

static void
list_reflections (const Flood *flood, const Plane *plane, Scale scale, const Mirror *mirror)
{
  int count = 0;

  for (int y = 0; y < flood->height; y++) {
    const Nearest *row = nearest_at (flood, 0, y);

    for (int x = 0; x < flood->width; x++) {
      if (row[x].state != SAMPLE_FILLED)
        continue;

      const Nearest *image = nearest_at (flood, x + 2 * row[x].x, y + 2 * row[x].y);
      const int depth = image && image->state == SAMPLE_KEPT ? 2 : 1;
      const ptrdiff_t to = y * plane->stride + x;

      mirror->reflections[count++] = (Reflection){ (int32_t) to,
        (int32_t) (to + depth * (row[x].y * plane->stride + row[x].x)) };
    }
    mirror->starts[(y << scale) / TILE_HEIGHT + 1] = count;
  }
}

Mirror
rlx_mirror_new (Arena *arena, const Roi *roi, const Plane *plane, Scale scale, bool interlaced)
{
  const size_t n_samples = (size_t) plane->width * (size_t) plane->height;
  const int reach = !interlaced ? 0 : scale == SCALE_FULL ? FIELD_REACH_LUMA : FIELD_REACH_CHROMA;
  Arena scratch = { 0 };
  Flood flood = { .width = plane->width, .height = plane->height };
  Mirror mirror = { 0 };

  flood.nearest = rlx_arena_alloc (&scratch, n_samples, sizeof (Nearest));
  flood.rows_inside = rlx_arena_alloc (&scratch, (size_t) plane->width, 1);
  flood.queue = rlx_arena_alloc (&scratch, n_samples, sizeof (Place));
  arena->failed |= scratch.failed;
  if (!arena->failed) {
    for (int y = 0; y < flood.height; y++)
      classify_row (&flood, roi, scale, reach, y);
    mirror.reflections =
        rlx_arena_alloc (arena, (size_t) spread (&flood, ROI_MARGIN >> scale), sizeof (Reflection));
    mirror.starts = rlx_arena_alloc (arena, (size_t) roi->tiles.height + 1, sizeof (int));
  }
  if (!arena->failed)
    list_reflections (&flood, plane, scale, &mirror);
  rlx_arena_clear (&scratch);
  return mirror;
}

void
rlx_mirror_fill (const Mirror *mirror, const Plane *plane, int tile_y)
{
  const Reflection *const end = mirror->reflections + mirror->starts[tile_y + 1];
  int16_t *samples = plane->data;

  for (const Reflection *each = mirror->reflections + mirror->starts[tile_y]; each < end; each++)
    samples[each->to] = samples[each->from];
}
