/* SPDX-License-Identifier: MIT */
/* Looks up what the last frame's trails say of points, for the chain kernels. */
#pragma once

#include "base/simd/gather.h"
#include "edge/trails.h"

/* How far each pixel has come, as the two bytes of a Shift. */
VECTOR_INLINE VecI32
shifts_at (const Scene *scene, VecI32 x, VecI32 y)
{
  const VecI32 tile = ((y >> 4) * scene->due.width + (x >> 5)) * (int) sizeof (TileMotion);
  const VecI32 cell = (y >> 2 & (TILE_CELLS_Y - 1)) * TILE_CELLS_X + (x >> 2 & (TILE_CELLS_X - 1));
  const VecI32 shifts = gather_words (scene->motion, tile);
  const VecI32 on_subject = (gather_words (&scene->motion->subject_cells, tile) >> cell & 1) != 0;

  _Static_assert(
      TILE_WIDTH == 1 << 5 && TILE_HEIGHT == 1 << 4 && CELL_SIZE == 1 << 2, "as shifted");
  _Static_assert(offsetof (TileMotion, subject) == sizeof (Shift), "both are read at once");
  return select_i32 (on_subject, shifts >> 16, shifts) & 0xffff;
}

/* From the 2x2 traces around a point: the best across its line, but the mean along it, or lines
 * would creep. */
VECTOR_INLINE VecI32
record_among (VecU8 traces, VecI32 upright)
{
  const VecU8 records = traces & TRACE_RECORD;
  const VecI32 in_rows = (VecI32) max_u8 (records, (VecU8) ((VecU32) records >> 8));
  const VecI32 in_columns = (VecI32) max_u8 (records, (VecU8) ((VecU32) records >> 16));
  const VecI32 first = select_i32 (upright, in_rows, in_columns) & UINT8_MAX;
  const VecI32 second = select_i32 (upright, in_rows >> 16, in_columns >> 8) & UINT8_MAX;

  return (first + second + TRACE_RECORD_STEP) >> 1 & TRACE_RECORD;
}

/* Of pixels up to one beyond the frame. */
VECTOR_INLINE VecI32
is_remembered (const Scene *scene, VecI32 x, VecI32 y)
{
  const Plane *cells = &scene->remembered;

  return gather_i16 (cells->data,
             clamp_i32 (y >> 2, cells->height - 1) * (int) cells->stride + (x >> 2)) != 0;
}

/* Returns the traces and the flags for the marks of points. With `sides`, a line that had its
 * brighter side the other way is another line. */
VECTOR_INLINE VecI32
recall (const Trails *trails, int scale, bool sides, VecI32 exact_x, VecI32 exact_y, VecI32 label)
{
  const Scene *scene = trails->scene;
  const ByteMap *trail = &trails->of[scale];
  const int half = 1 << scale; /* of a trace's side, in pixels */
  const int32_t if_still = scene->camera.x == 0 && scene->camera.y == 0 ? MARK_IS_STILL : 0;
  const VecI32 x = (exact_x + PIXEL / 2) >> PIXEL_SHIFT, y = (exact_y + PIXEL / 2) >> PIXEL_SHIFT;
  const VecI32 upright = (label & 1) != 0;
  /* An edge lies between two pixels, and is new if either is. */
  const VecI32 remembered = is_remembered (scene, x + upright, y + ~upright) &
                            is_remembered (scene, x - upright, y - ~upright);
  const VecU32 shift = scene->moves ? (VecU32) shifts_at (scene, x, y) : (VecU32){ 0 };
  const VecI32 old_x = clamp_i32 (x + ((VecI32) (shift << 24) >> 24), scene->width - 1);
  const VecI32 old_y = clamp_i32 (y + ((VecI32) (shift << 16) >> 24), scene->height - 1);
  const VecI32 at =
      ((old_y - half) >> (scale + 1)) * (int) trail->stride + ((old_x - half) >> (scale + 1));
  VecU8 traces = (VecU8) (((VecU32) gather_words (trail->data, at) & 0xffff) |
                          (VecU32) gather_words (trail->data + trail->stride, at) << 16);

  if (sides)
    traces &= (VecU8) (((traces ^ (VecU8) (label * 0x01010101)) & LABEL_BITS) != 2);
  return select_i32 (remembered,
      record_among (traces, upright) << TRACE_SHIFT | ((shift == 0) & if_still),
      splat_i32 (MARK_IS_NEW));
}
