/* Vector access to the pixels of a Field. Only *_kernels.c includes this.
 *
 * A vector holds the same corner of consecutive 2x2 quads. `at` is the place of its first quad in
 * a phase, and (x, y), from -1 to 2, is a pixel in or around each quad. */
#pragma once

#include "segment/window.h"
#include "simd/vector.h"

#define UNROLLED _Pragma ("GCC unroll 4")

VECTOR_INLINE int
run_start (int run)
{
  return (run + 1) * RUN_BYTES;
}

/* Zero beyond the window's sides. */
VECTOR_INLINE VecU8
load_near (const Field *field, int at, int x, int y)
{
  const VecU8 column =
      ((VecU8){ EACH_LANE_8 (LANE_SAME) } + (uint8_t) (LANES_8 < PHASE_WIDTH ? at : 0)) %
      PHASE_WIDTH;
  const VecU8 value =
      load_u8 (&field->phase[(y & 1) * 2 + (x & 1)][at + (y >> 1) * PHASE_WIDTH + (x >> 1)]);

  if (x == 0 || x == 1)
    return value;
  return value & (VecU8) (column != (uint8_t) (x < 0 ? 0 : PHASE_WIDTH - 1));
}

/* The 4x4 pixels around each quad. */
VECTOR_INLINE void
load_surroundings (const Field *field, int at, VecU8 near[4][4])
{
  UNROLLED
  for (int y = 0; y < 4; y++) {
    UNROLLED
    for (int x = 0; x < 4; x++)
      near[y][x] = load_near (field, at, x - 1, y - 1);
  }
}

/* For each phase, the sum over the 3x3 pixels around it. */
VECTOR_INLINE void
sum_regions (VecU8 near[4][4], VecU8 sums[PHASES])
{
  VecU8 across[4][2];

  UNROLLED
  for (int y = 0; y < 4; y++) {
    const VecU8 middle = near[y][1] + near[y][2];

    across[y][0] = middle + near[y][0];
    across[y][1] = middle + near[y][3];
  }
  UNROLLED
  for (int x = 0; x < 2; x++) {
    const VecU8 middle = across[1][x] + across[2][x];

    sums[x] = middle + across[0][x];
    sums[2 + x] = middle + across[3][x];
  }
}
