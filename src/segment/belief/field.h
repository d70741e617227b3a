/* SPDX-License-Identifier: MIT */
/* Vector access to the pixels of a Field. Only *_kernels.c includes this.
 *
 * A vector holds the same corner of consecutive 2x2 quads. `at` is the place of its first quad in
 * a phase, and (x, y), from -1 to 2, is a pixel in or around each quad. */
#pragma once

#include "base/simd/lanes.h"
#include "segment/belief/window.h"

#define LANE_BEFORE(i) ((i) % PHASE_WIDTH ? (i) -1 : LANES_8)
#define LANE_AFTER(i) (((i) + 1) % PHASE_WIDTH ? (i) + 1 : LANES_8)

/* `pitch` is the bytes from a run's field to the next run's. Zero beyond the window's sides. */
VECTOR_INLINE VecU8
load_near (const Field *field, ptrdiff_t pitch, int at, int x, int y)
{
  const uint8_t *phase = field->phase[(y & 1) * 2 + (x & 1)];
  const bool beside = x < 0 || x > 1;
#if VECTOR_BYTES == RUN_BYTES
  /* Shuffles are cheaper than loads that straddle cache lines. */
  const VecU8 zero = { 0 };
  const VecU8 value = y < 0   ? load_halves_u8 (phase - pitch + PHASE_WIDTH, phase)
                      : y > 1 ? load_halves_u8 (phase + PHASE_WIDTH, phase + pitch)
                              : load_u8 (phase + at);

  if (!beside)
    return value;
  return x < 0 ? __builtin_shufflevector (value, zero, EACH_LANE_8 (LANE_BEFORE))
               : __builtin_shufflevector (value, zero, EACH_LANE_8 (LANE_AFTER));
#else
  const int place = at + (y >> 1) * PHASE_WIDTH;
  const VecU8 column = (VecU8){ EACH_LANE_8 (LANE_SAME) } + (uint8_t) (at % PHASE_WIDTH);
  const ptrdiff_t to_run = ((place >= RUN_BYTES) - (place < 0)) * (pitch - RUN_BYTES);
  const VecU8 value = load_u8 (phase + to_run + place + (x >> 1));

  return beside ? value & (VecU8) (column != (uint8_t) (x < 0 ? 0 : PHASE_WIDTH - 1)) : value;
#endif
}

/* The 4x4 pixels around each quad, from an array of fields. */
VECTOR_INLINE void
load_surroundings (const Field *field, int at, VecU8 near[4][4])
{
  UNROLLED
  for (int y = 0; y < 4; y++) {
    UNROLLED
    for (int x = 0; x < 4; x++)
      near[y][x] = load_near (field, sizeof *field, at, x - 1, y - 1);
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

VECTOR_INLINE void
fill_field (Field *field, uint8_t value)
{
  UNROLLED
  for (int phase = 0; phase < PHASES; phase++) {
    UNROLLED
    for (int offset = 0; offset < RUN_BYTES; offset += LANES_8)
      store_u8 (&field->phase[phase][offset], splat_u8 (value));
  }
}
