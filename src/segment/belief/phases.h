/* SPDX-License-Identifier: MIT */
/* Vector access to the sites of a macroblock. Only *_kernels.c includes this.
 *
 * A vector holds one phase of consecutive quads, from quad `at` on. */
#pragma once

#include "base/simd/squares.h"
#include "segment/belief/graph.h"

#define CHUNKS (QUADS / LANES_8) /* vectors in a phase */

#define FOR_EACH_VECTOR(phase, chunk)                         \
  UNROLLED for (int (chunk) = 0; (chunk) < CHUNKS; (chunk)++) \
      UNROLLED for (int (phase) = 0; (phase) < PHASES; (phase)++)

/* The byte of each site's neighbour, from its own block or from the one `beyond` it that way. */
VECTOR_INLINE VecU8
load_neighbours (
    const SiteBytes *own, const SiteBytes *beyond, int phase, int at, Direction direction)
{
  const int axis = direction < TO_ABOVE ? 1 : 2;
  const uint8_t *inside = own->phase[phase ^ axis], *outside = beyond->phase[phase ^ axis];
  const VecU8 in_quad = load_u8 (inside + at);

  if (((phase & axis) == 0) == (direction % 2 == 1))
    return in_quad;
  switch (direction) {
    case TO_LEFT:
      return bytes_to_left (in_quad, load_u8 (outside + at));
    case TO_RIGHT:
      return bytes_to_right (in_quad, load_u8 (outside + at));
    case TO_ABOVE:
      return bytes_above (
          in_quad, load_u8 (at ? inside + at - LANES_8 : outside + QUADS - LANES_8));
    default:
      return bytes_below (
          in_quad, load_u8 (at + LANES_8 < QUADS ? inside + at + LANES_8 : outside));
  }
}

/* Replaces each byte with the sum of the 3x3 around it. The block's rim repeats beyond it. */
VECTOR_INLINE void
sum_regions (VecU8 sites[PHASES][CHUNKS])
{
  UNROLLED
  for (int chunk = 0; chunk < CHUNKS; chunk++) {
    UNROLLED
    for (int phase = 0; phase < PHASES; phase += 2) {
      const VecU8 left = sites[phase][chunk], right = sites[phase + 1][chunk];

      sites[phase][chunk] += right + bytes_to_left (right, (VecU8) ((VecU64) left << 56));
      sites[phase + 1][chunk] += left + bytes_to_right (left, (VecU8) ((VecU64) right >> 56));
    }
  }
  UNROLLED
  for (int phase = 0; phase < 2; phase++) {
    VecU8 *const tops = sites[phase], *const bottoms = sites[phase + 2];
    VecU8 before = (VecU8) (((VecU64) tops[0])[0] - (VecU64){ 0 });

    UNROLLED
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
      const VecU8 top = tops[chunk], bottom = bottoms[chunk];
      const VecU8 after = chunk + 1 < CHUNKS
                              ? tops[chunk + 1]
                              : (VecU8) (((VecU64) bottom)[LANES_8 / 8 - 1] - (VecU64){ 0 });

      tops[chunk] += bottom + bytes_above (bottom, before);
      bottoms[chunk] += top + bytes_below (top, after);
      before = bottom;
    }
  }
}

/* From picture order to phases, and back. */
VECTOR_INLINE void
load_phases (const uint8_t *corner, ptrdiff_t stride, int at, VecU8 phases[PHASES])
{
  UNROLLED
  for (int y = 0; y < 2; y++) {
    const uint8_t *row = corner + (at / QUADS_ACROSS * 2 + y) * stride;
    const VecU8 first = load_rows_of_16 (row, 2 * stride);
    const VecU8 second = load_rows_of_16 (row + LANES_8 / QUADS_ACROSS * stride, 2 * stride);

    phases[2 * y] = evens_u8 (first, second);
    phases[2 * y + 1] = odds_u8 (first, second);
  }
}

VECTOR_INLINE void
store_phases (uint8_t *corner, ptrdiff_t stride, int at, const VecU8 phases[PHASES])
{
  UNROLLED
  for (int y = 0; y < 2; y++) {
    uint8_t *row = corner + (at / QUADS_ACROSS * 2 + y) * stride;
    VecU8 zipped[2];

    zip_u8 (phases[2 * y], phases[2 * y + 1], zipped);
    store_rows_of_16 (row, 2 * stride, zipped[0]);
    store_rows_of_16 (row + LANES_8 / QUADS_ACROSS * stride, 2 * stride, zipped[1]);
  }
}
