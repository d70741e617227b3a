/* SPDX-License-Identifier: MIT */
#include "edge/draw/sheet.h"

#include <string.h>

#define PIXELS_PER_END 32 /* in a denser band, the last gaps stay open */

Sheet
rlx_sheet_new (Arena *arena, const Scene *scene)
{
  const int n_bands = divide_up (scene->height, GAP_BAND_ROWS);
  const Sheet sheet = {
    .scene = scene,
    .edges = rlx_bit_map_new (arena, scene->width, scene->height),
    .doubts = rlx_bit_map_new (arena, scene->width, scene->height),
    .bridges = rlx_bit_map_new (arena, scene->width, scene->height),
    .held = rlx_bit_map_new (arena, scene->width, scene->height),
    .marks = rlx_byte_map_new (arena, scene->width, scene->height),
    .offsets = new_offset_map (arena, scene->width, scene->height),
    .ends = rlx_arena_alloc (arena, (size_t) n_bands, sizeof *sheet.ends),
    .most_ends = scene->width * GAP_BAND_ROWS / PIXELS_PER_END,
  };

  for (int band = 0; !arena->failed && band < n_bands; band++)
    sheet.ends[band].ends = rlx_arena_alloc (arena, (size_t) sheet.most_ends, sizeof (LineEnd));
  return sheet;
}

static void
keep_tiles (const uint32_t *from, const uint32_t *masks, int count, uint32_t *to)
{
  for (int tile = 0; tile < count; tile++)
    to[tile] = from[tile] & masks[tile];
}

void
rlx_sheet_wipe (const Sheet *sheet, const Area *area, bool warm)
{
  const BitMap *const wiped[] = { &sheet->edges, &sheet->bridges, &sheet->doubts };
  const int n_wiped = sheet->keeps_marks ? 3 : 2;
  const int n_tiles = area->redrawn.width;
  const size_t row_bytes = (size_t) n_tiles * sizeof (uint32_t);
  uint32_t standing[MOST_TILES];

  for (int top = area->rows.first; top < area->rows.end; top += TILE_HEIGHT) {
    const int16_t *redrawn = plane_row (&area->redrawn, top / TILE_HEIGHT);
    const bool any = next_span (&area->redrawn, top / TILE_HEIGHT, &(Span){ 0 });

    for (int tile = 0; tile < n_tiles; tile++)
      standing[tile] = redrawn[tile] ? 0 : UINT32_MAX;
    for (int y = top; y < min_int (top + TILE_HEIGHT, area->rows.end); y++) {
      if (warm)
        memcpy (bit_word (&sheet->held, 0, y), bit_word (&sheet->edges, 0, y), row_bytes);
      else
        memset (bit_word (&sheet->held, 0, y), 0, row_bytes);
      for (int i = 0; any && i < n_wiped; i++)
        keep_tiles (bit_word (wiped[i], 0, y), standing, n_tiles, bit_word (wiped[i], 0, y));
    }
    sheet->ends[top / GAP_BAND_ROWS].count = 0;
  }
}
