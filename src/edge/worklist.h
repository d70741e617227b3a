/* SPDX-License-Identifier: MIT */
/* Which parts of a frame the line detector works on. It draws again each tile that is due or has
 * moved, and looks a little further, so that lines run on into the tiles that stand. */
#pragma once

#include "edge/common.h"

/* How many scales lines are sought at; each needs the next one too. */
#define LINE_SCALES SCALE_SIXTEENTH
#define BAND_ROWS 32           /* samples, at any scale */
#define BLOCK_WIDTH TILE_WIDTH /* likewise */
#define BLOCK_CELLS (BLOCK_WIDTH / CELL_SIZE)
#define BAND_CELL_ROWS (BAND_ROWS / CELL_SIZE)

/* The part of one band of one scale that is to be searched. */
typedef struct {
  Scale scale;
  int top;      /* the band's first row */
  Band rows;    /* on whole cells, but for the picture's last */
  Plane blocks; /* one row: for each block of columns, a bit for each of the band's rows of cells */
  Plane cells;  /* the same for each column of cells */
} Strip;

/* The rows that are searched in some of a span's blocks. */
static inline Band
strip_rows (const Strip *strip, Span span)
{
  unsigned bits = 0;

  for (int block = span.first / BLOCK_WIDTH; block < span.end / BLOCK_WIDTH; block++)
    bits |= (unsigned) strip->blocks.data[block];
  return (Band){ strip->top + CELL_SIZE * __builtin_ctz (bits),
    min_int (strip->top + CELL_SIZE * (32 - __builtin_clz (bits)), strip->rows.end) };
}

/* Marks the tiles to be drawn again. */
void rlx_worklist_mark (const Scene *scene, const Plane *redrawn);

/* Fills in all but `scale` and `top`. Returns false if there is nothing to search. */
bool rlx_worklist_strip (const Scene *scene, const Plane *redrawn, Strip *strip);

/* The pixels that one task may draw on: the redrawn tiles within some rows of them. */
typedef struct {
  Plane redrawn;
  Band rows;
} Area;

static inline bool
area_holds (const Area *area, int x, int y)
{
  return y >= area->rows.first && y < area->rows.end &&
         plane_row (&area->redrawn, (int) ((unsigned) y / TILE_HEIGHT))[(unsigned) x / TILE_WIDTH];
}

static inline bool
bands_overlap (Band a, Band b)
{
  return a.first < b.end && b.first < a.end;
}
