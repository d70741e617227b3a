/* SPDX-License-Identifier: MIT */
/* The frame that is joining the scene. Plain bytes are quicker to read again than to keep,
 * so it keeps its finest scale only where they took more work than that. */
#pragma once

#include "input/source.h"
#include "scene/roi.h"

typedef struct {
  Pyramid pyramid;  /* intensity has no half scale; for the finest, see below */
  Plane last_cells; /* of intensity, from the frame before */
  const Source *source;
  bool *keeps_luma; /* for each row of tiles */
  bool keeps_chroma;
} Frame;

/* Outside a roi the frame holds a mirror image, which the input does not. */
static inline bool
frame_must_keep (const Frame *frame, const Roi *roi, int plane)
{
  return !roi->is_whole || !rlx_source_is_plain (frame->source, plane);
}

static inline bool
frame_keeps (const Frame *frame, int plane, int tile_y)
{
  return plane ? frame->keeps_chroma : frame->keeps_luma[tile_y];
}

/* `count` samples of a plane's finest scale, from within the frame to at most ROW_ALIGN
 * beyond it. The frame's rim repeats beyond it. They are in the frame's memory, or in `spare`. */
static inline const int16_t *
frame_samples (const Frame *frame, int plane, Place from, int count, int16_t *spare)
{
  const Plane *samples = pyramid_finest (&frame->pyramid, plane);
  const int y = clamp_int (from.y, 0, samples->height - 1);
  const int inside = min_int (count, samples->width - from.x);

  if (frame_keeps (frame, plane, y / TILE_HEIGHT))
    return plane_row (samples, y) + from.x;
  rlx_source_read_plain (frame->source, plane, from.x, y, inside, spare);
  for (int x = inside; x < count; x++)
    spare[x] = spare[inside - 1];
  return spare;
}

/* A whole row, as far as a cell beyond the frame. `spare` is a row of a plane as wide. */
static inline const int16_t *
frame_row (const Frame *frame, int plane, int y, int16_t *spare)
{
  return frame_samples (frame, plane, (Place){ 0, y },
      pyramid_finest (&frame->pyramid, plane)->width + CELL_SIZE, spare);
}

/* The intensity of a row of cells. `spare` has CELL_SIZE rows. */
static inline void
frame_cell_rows (const Frame *frame, int cell_y, const Plane *spare, const int16_t *rows[CELL_SIZE])
{
  for (int row = 0; row < CELL_SIZE; row++)
    rows[row] = frame_row (frame, 0, CELL_SIZE * cell_y + row, plane_row (spare, row));
}
