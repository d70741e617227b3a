/* SPDX-License-Identifier: MIT */
/* The part of the frame that is analysed. The scene covers only a window around it. */
#pragma once

#include <relax/relax.h>

#include "base/row_bands.h"
#include "base/statistics.h"
#include "scene/pyramid.h"

#define TILE_WIDTH 32
#define TILE_HEIGHT 16
#define MOST_TILES (RELAX_MAX_SIZE / TILE_WIDTH) /* in a row */
#define TILE_CELLS_X (TILE_WIDTH / CELL_SIZE)
#define TILE_CELLS_Y (TILE_HEIGHT / CELL_SIZE)

#define ROI_MARGIN 32  /* pixels beyond its border that an analyser may look at */
#define SPAN_WIDTH 128 /* pixels: a vector of cells in any instruction set */

typedef struct {
  /* In the frame's coordinates. */
  Rect frame;
  Rect extent; /* the box around it; empty if it is */
  Rect window; /* that, widened to whole cells and blocks of chroma; never empty */

  int area;      /* in pixels */
  bool is_whole; /* it fills the window */

  /* In the window's coordinates, which are the scene's. */
  RowBands inside;
  /* For each row of tiles, the columns that are read and blended: all within the margin, from and
   * to a multiple of SPAN_WIDTH or the window's end. */
  RowBands spans;
  Plane cells, tiles; /* all ones for each that has any of it */
  /* The same cells in reading order; none are listed if that is all of them. */
  Place *listed;
  int n_listed;
} Roi;

/* The caller checks the arena. */
Roi rlx_roi_new (Arena *arena, const RelaxRoi *shapes, int width, int height);

bool rlx_rois_are_equal (const RelaxRoi *a, const RelaxRoi *b);

/* As scatter(), for an area of samples that each cover 1 << shift pixels. If the roi leaves gaps in
 * its window, the places cover the roi instead. */
static inline Place
roi_scatter (const Roi *roi, Rect area, int shift, int index, int count)
{
  const uint32_t jitter = (uint32_t) index * GOLDEN_STEP;
  Place cell;

  if (roi->n_listed == 0)
    return scatter (area, index, count);
  cell = roi->listed[(((uint64_t) index << 16) + (jitter >> 16)) * (uint64_t) roi->n_listed /
                         (uint64_t) count >>
                     16];
  return (Place){
    min_int (cell.x * CELL_SIZE + (int) (jitter >> 14) % CELL_SIZE, roi->window.width - 1) >> shift,
    min_int (cell.y * CELL_SIZE + (int) (jitter >> 12) % CELL_SIZE, roi->window.height - 1) >> shift
  };
}
