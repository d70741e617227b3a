/* SPDX-License-Identifier: MIT */
#include "edge/worklist.h"

#include <string.h>

/* In samples. A chain's end is then too far away to unsettle it or to be taken for a gap. */
#define MARGIN 8

void
rlx_worklist_mark (const Scene *scene, const Plane *redrawn)
{
  for (int y = 0; y < redrawn->height; y++) {
    const TileMotion *motion = scene_motion_row (scene, y);
    const int16_t *due = plane_row (&scene->due, y);
    int16_t *marked = plane_row (redrawn, y);

    for (int x = 0, width = redrawn->width; x < width; x++)
      marked[x] = (int16_t) (due[x] || tile_moves (&motion[x]));
  }
}

bool
rlx_worklist_strip (const Scene *scene, const Plane *redrawn, Strip *strip)
{
  const Plane *picture = &scene->picture.at[strip->scale][0];
  const int tile_rows = TILE_HEIGHT >> strip->scale;
  const Band band = { strip->top, min_int (strip->top + BAND_ROWS, picture->height) };
  const Band near = band_widen (band, MARGIN, picture->height);
  Band wanted = { band.end, band.first };

  strip->blocks.width = divide_up (picture->width, BLOCK_WIDTH);
  memset (strip->blocks.data, 0, (size_t) strip->blocks.width * sizeof *strip->blocks.data);
  for (int tile_y = near.first / tile_rows; tile_y * tile_rows < near.end; tile_y++) {
    for (Span span = { 0 }; next_span (redrawn, tile_y, &span);) {
      const int end = min_int ((span.end >> strip->scale) + MARGIN, picture->width);

      for (int block = max_int ((span.first >> strip->scale) - MARGIN, 0) / BLOCK_WIDTH;
           block * BLOCK_WIDTH < end; block++)
        strip->blocks.data[block] = 1;
      wanted = (Band){ min_int (wanted.first, tile_y * tile_rows - MARGIN),
        max_int (wanted.end, (tile_y + 1) * tile_rows + MARGIN) };
    }
  }
  strip->rows = (Band){ max_int (wanted.first & -CELL_SIZE, band.first),
    min_int (round_up (wanted.end, CELL_SIZE), band.end) };
  return strip->rows.first < strip->rows.end;
}
