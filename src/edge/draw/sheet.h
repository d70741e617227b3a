/* SPDX-License-Identifier: MIT */
/* What lines are drawn on. It is mostly bits, as walking along a line through a map of bytes would
 * miss the cache at every step. */
#pragma once

#include "edge/trails.h"

/* Rows of pixels whose gaps are closed as one task. No bridge is half as long. */
#define GAP_BAND_ROWS 64

_Static_assert(TILE_WIDTH == BIT_WORD_PIXELS, "tiles are wiped by the word");

/* Where a line stops, and the way that it was going. */
typedef struct {
  int16_t x, y;
  int16_t heading_x, heading_y; /* in NORMAL_ONEs */
  Offset offset;
  uint8_t mark;
  uint8_t reach; /* in pixels */
} LineEnd;

typedef struct {
  LineEnd *ends;
  int count;
} LineEnds;

typedef struct {
  const Scene *scene;
  BitMap edges;
  BitMap doubts;  /* pixels that are less likely than not to be edges, but are not settled */
  BitMap bridges; /* edges that close a gap, and are on no chain */
  BitMap held;    /* the last frame's edges */
  ByteMap marks;  /* of edges and doubts; arbitrary elsewhere */
  OffsetMap offsets;
  bool keeps_marks; /* and doubts */
  bool keeps_offsets;
  LineEnds *ends; /* for each GAP_BAND_ROWS rows */
  int most_ends;
} Sheet;

Sheet rlx_sheet_new (Arena *arena, const Scene *scene);

/* The rows of each area start and end with a band of gaps. Each step must be done for the whole
 * frame before the next begins. */
void rlx_sheet_wipe (const Sheet *sheet, const Area *area, bool warm);
void rlx_sheet_draw (
    const Sheet *sheet, const Area *area, const ChainList *list, const Trails *trails);

/* Carries the ends in one band on to a line or a border that is just ahead. The bands above and
 * below may not be closed at the same time. */
void rlx_sheet_close_gaps (const Sheet *sheet, const Plane *redrawn, int band);
