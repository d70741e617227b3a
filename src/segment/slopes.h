/* SPDX-License-Identifier: MIT */
/* Finds the samples that are blends of two sides of a boundary. Only *_kernels.c includes this. */
#pragma once

#include "base/simd/lanes.h"
#include "segment/classes/point.h"

/* How far a sample is from the nearer of two neighbours that it lies between, along the axis where
 * that is furthest. It is positive only on a slope: not on a plateau, a ledge or a ridge. */
VECTOR_INLINE VecI16
slope_i16 (VecI16 middle, const VecI16 around[4])
{
  VecI16 slope = { 0 };

  UNROLLED
  for (int i = 0; i < 4; i += 2) {
    slope = max_i16 (slope, min_i16 (middle - min_i16 (around[i], around[i + 1]),
                                max_i16 (around[i], around[i + 1]) - middle));
  }
  return slope;
}

VECTOR_INLINE VecI16
slope_in_plane (const Plane *plane, int x, int y)
{
  const int16_t *at = plane_row (plane, y) + x;

  return slope_i16 (load_i16 (at), (VecI16[]){ load_i16 (at - 1), load_i16 (at + 1),
                                       load_i16 (plane_row_clamped (plane, y - 1) + x),
                                       load_i16 (plane_row_clamped (plane, y + 1) + x) });
}

/* A distance in one plane, as between Points. */
VECTOR_INLINE VecI16
stretched (VecI16 distance, int plane)
{
  return plane
             ? min_i16 (distance, splat_i16 (INT16_MAX / (int) CHROMA_GAIN)) * (int16_t) CHROMA_GAIN
             : distance;
}
