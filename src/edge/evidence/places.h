/* SPDX-License-Identifier: MIT */
/* From traced places to points, for the kernels of either evidence. */
#pragma once

#include "base/simd/floats.h"
#include "base/simd/gather.h"
#include "edge/chains/trace_kernels.h"

typedef struct {
  VecI32 sector, upright;
  VecI32 at, step; /* offsets: of the sample, and from it to the next across the line */
  VecI32 x, row;
} Places;

/* Lanes from `count` on repeat the first. */
VECTOR_INLINE Places
load_places (const int32_t *from, int count, int stride)
{
  const VecI32 place = select_i32 (lane_numbers_i32 () < count, load_i32 (from), splat_i32 (*from));
  const VecI32 at = place >> PLACE_SHIFT, upright = (place & SECTOR_UPRIGHT) != 0;
  const VecI32 row = to_i32 ((to_f32 (at) + 0.5f) / (float) stride);

  return (Places){ place & (N_SECTORS - 1), upright, at,
    select_i32 (upright, splat_i32 (1), splat_i32 (stride)), at - row * stride, row };
}

VECTOR_INLINE VecF32
gather_samples (const int16_t *samples, VecI32 at)
{
  return to_f32 (gather_i16 (samples, at));
}

VECTOR_INLINE VecI32
position (VecI32 sample, VecI32 shift, int scale, int size)
{
  return clamp_i32 ((sample << (scale + PIXEL_SHIFT)) + ((PIXEL << scale) - PIXEL) / 2 + shift,
      (size - 1) * PIXEL);
}

/* At the top of the parabola through a peak and the samples on either side. */
VECTOR_INLINE void
store_positions (const Scene *scene, BandChains *band, int i, const Places *places, VecF32 before,
    VecF32 peak, VecF32 after)
{
  const int scale = (int) band->scale;
  const VecI32 shift =
      to_i32 ((float) (PIXEL / 2 << scale) * (after - before) / (2 * peak - before - after));

  store_i32 (
      band->points.x + i, position (places->x, shift & places->upright, scale, scene->width));
  store_i32 (band->points.y + i,
      position (places->row + band->rows.first, shift & ~places->upright, scale, scene->height));
}

VECTOR_INLINE VecI32
pack_normal (VecF32 across, VecF32 down)
{
  return (to_i32 (across) & 0xffff) | (VecI32) ((VecU32) to_i32 (down) << 16);
}

/* `part` is that of the gradient across the line. */
VECTOR_INLINE VecI32
first_marks (VecI32 upright, VecF32 part, VecF32 clarity)
{
  return (upright & 1) | ((part < 0) & 2) |
         to_i32 (UINT8_MAX * clamp_f32 (clarity, 0, 1)) << CLARITY_SHIFT;
}
