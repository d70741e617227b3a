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

/* Both are in cells, and the rows count from the band's first. */
static void
open_cells (const Strip *strip, Band columns, Band rows)
{
  const int16_t bits = (int16_t) ((1 << rows.end) - (1 << rows.first));
  int16_t *cells = strip->cells.data, *blocks = strip->blocks.data;

  for (int cell = columns.first; cell < columns.end; cell++)
    cells[cell] |= bits;
  for (int block = columns.first / BLOCK_CELLS, end = divide_up (columns.end, BLOCK_CELLS);
       block < end; block++)
    blocks[block] |= bits;
}

/* The cells that hold some samples and the margin around them, among `within`. */
static Band
cells_near (Band samples, Band within)
{
  const Band near = band_overlap ((Band){ samples.first - MARGIN, samples.end + MARGIN }, within);

  return (Band){ (near.first - within.first) / CELL_SIZE,
    divide_up (near.end - within.first, CELL_SIZE) };
}

bool
rlx_worklist_strip (const Scene *scene, const Plane *redrawn, Strip *strip)
{
  const Plane *picture = &scene->picture.at[strip->scale][0];
  const int tile_rows = TILE_HEIGHT >> strip->scale;
  const Band band = { strip->top, min_int (strip->top + BAND_ROWS, picture->height) };
  const Band near = band_widen (band, MARGIN, picture->height);
  Band wanted = { BAND_CELL_ROWS, 0 };

  strip->blocks.width = divide_up (picture->width, BLOCK_WIDTH);
  memset (strip->blocks.data, 0, (size_t) strip->blocks.width * sizeof *strip->blocks.data);
  memset (strip->cells.data, 0,
      (size_t) round_up (strip->blocks.width * BLOCK_CELLS, ROW_ALIGN) * sizeof *strip->cells.data);
  for (int tile_y = near.first / tile_rows; tile_y * tile_rows < near.end; tile_y++) {
    const Band rows = cells_near ((Band){ tile_y * tile_rows, (tile_y + 1) * tile_rows }, band);

    for (Span span = { 0 }; next_span (redrawn, tile_y, &span);) {
      open_cells (strip,
          cells_near ((Band){ span.first >> strip->scale, span.end >> strip->scale },
              (Band){ 0, picture->width }),
          rows);
      wanted = band_around (wanted, rows);
    }
  }
  strip->rows = (Band){ band.first + CELL_SIZE * wanted.first,
    min_int (band.first + CELL_SIZE * wanted.end, band.end) };
  return strip->rows.first < strip->rows.end;
}
