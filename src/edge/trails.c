/* SPDX-License-Identifier: MIT */
#include "edge/trails.h"

#include <string.h>

static ByteMap
new_map (Arena *arena, const Scene *scene, int scale)
{
  const Plane *picture = &scene->picture.at[scale][0];
  /* is_covered() looks two rows beyond the picture. */
  ByteMap map = rlx_byte_map_new (arena, picture->width, picture->height + 2);

  if (map.data)
    map.data += map.stride;
  return map;
}

Trails
rlx_trails_new (Arena *arena, const Scene *scene)
{
  Trails trails = { .scene = scene };

  for (int scale = SCALE_FULL; scale < LINE_SCALES; scale++)
    trails.of[scale] = new_map (arena, scene, scale + 1);
  trails.covered[SCALE_HALF] = trails.of[SCALE_FULL];
  for (int scale = SCALE_CELL; scale < LINE_SCALES; scale++)
    trails.covered[scale] = new_map (arena, scene, scale);
  return trails;
}

static void
clear_tiles (const Trails *trails, const ByteMap *map, int scale, int tile_y, Span span)
{
  const Band rows = plane_band (&trails->scene->picture.at[scale][0], TILE_HEIGHT >> scale, tile_y);

  for (int y = rows.first; y < rows.end; y++)
    memset (
        byte_row (map, y) + (span.first >> scale), 0, (size_t) (span.end - span.first) >> scale);
}

static void
clear (const Trails *trails, const Area *area)
{
  for (int tile_y = area->rows.first / TILE_HEIGHT; tile_y * TILE_HEIGHT < area->rows.end;
       tile_y++) {
    for (Span span = { 0 }; next_span (&area->redrawn, tile_y, &span);) {
      for (int scale = SCALE_FULL; scale < LINE_SCALES; scale++)
        clear_tiles (trails, &trails->of[scale], scale + 1, tile_y, span);
      for (int scale = SCALE_CELL; scale < LINE_SCALES; scale++)
        clear_tiles (trails, &trails->covered[scale], scale, tile_y, span);
    }
  }
}

ALWAYS_INLINE void
lay_fragment (const Trails *trails, const Area *area, int scale, const Fragment *fragment)
{
  const Points points = fragment->band->points;

  for (int i = fragment->first, end = i + fragment->count; i < end; i++) {
    const int x = (points.x[i] + PIXEL / 2) >> PIXEL_SHIFT,
              y = (points.y[i] + PIXEL / 2) >> PIXEL_SHIFT;
    const uint8_t trace = (uint8_t) (points.marks[i] >> TRACE_SHIFT);
    uint8_t *kept = byte_row (&trails->of[scale], y >> (scale + 1)) + (x >> (scale + 1));

    if (!area_holds (area, x, y))
      continue;
    if (!(trace & TRACE_IS_EDGE)) {
      *kept = (uint8_t) max_int (*kept, trace);
      continue;
    }
    *kept = trace;
    for (int coarser = max_int (scale + 1, SCALE_CELL); coarser < LINE_SCALES; coarser++)
      byte_row (&trails->covered[coarser], y >> coarser)[x >> coarser] = trace;
  }
}

void
rlx_trails_lay (const Trails *shared_trails, const Area *shared_area, const ChainList *list)
{
  const Trails trails = *shared_trails; /* copies that the stores cannot alias */
  const Area area = *shared_area;
  const Chain *chain = list->chains, *const end = chain + list->count;

  clear (shared_trails, shared_area);
#pragma GCC unroll 4
  for (Scale scale = SCALE_FULL; scale < LINE_SCALES; scale++) {
    for (; chain < end && chain->scale == scale; chain++) {
      if (!chain->leaves_trace || !bands_overlap (chain->rows, area.rows))
        continue;
      prefetch_later_chain (chain, end);
      for (const Fragment *part = chain->first; part; part = part->next) {
        if (bands_overlap (part->band->pixels, area.rows))
          lay_fragment (&trails, &area, (int) scale, part);
      }
    }
  }
}

void
rlx_trails_prefetch (const Trails *trails, const Strip *strip)
{
  const ByteMap *trail = &trails->of[strip->scale];

  prefetch_bytes (byte_row (trail, strip->rows.first / 2),
      (strip->rows.end - strip->rows.first) / 2 * trail->stride);
}

/* A row of cells, or the two traces of each in one row of them. */
typedef int16_t BlockCells
    __attribute__ ((vector_size (BLOCK_CELLS * sizeof (int16_t)), aligned (1), may_alias));

void
rlx_trails_clear_under (const Trails *trails, const Strip *strip, const Plane *shared_cells)
{
  const Scene *scene = trails->scene;
  const int scale = (int) strip->scale, last_row = scene->picture.at[scale + 1][0].height - 1;
  const int middle_y = (strip->rows.first + strip->rows.end) / 2 << scale;
  const ByteMap trail = trails->of[scale]; /* copies that the stores cannot alias */
  const Plane cells = *shared_cells;

  for (int block = 0; block < strip->blocks.width; block++) {
    if (!strip->blocks.data[block])
      continue;

    const int middle_x =
        min_int ((block * BLOCK_WIDTH + BLOCK_WIDTH / 2) << scale, scene->width - 1);
    const Shift shift = scene_shift_at (scene, (Place){ middle_x, middle_y });
    const int x = block * BLOCK_WIDTH / 2 + ((shift.x + (1 << scale)) >> (scale + 1));
    const int top = strip->top / 2 + ((shift.y + (1 << scale)) >> (scale + 1));

    for (int row = 0; row < BAND_CELL_ROWS; row++) {
      const BlockCells traces =
          *(const BlockCells *) (byte_row (&trail, clamp_int (top + 2 * row, 0, last_row)) + x) |
          *(const BlockCells *) (byte_row (&trail, clamp_int (top + 2 * row + 1, 0, last_row)) + x);

      *(BlockCells *) (plane_row (&cells, row) + block * BLOCK_CELLS) &=
          (traces & (int16_t) (TRACE_IS_EDGE * 0x101)) == 0;
    }
  }
}
