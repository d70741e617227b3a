/* SPDX-License-Identifier: MIT */
#include "scene/picture_kernels.h"

#include "base/simd/floats.h"
#include "scene/halving.h"

/* No lens gives a spot this many times higher than the spread of the pixels around it. */
#define STUCK_SPREADS 3

static void
extend (int16_t *row, int width)
{
  const VecI16 first = splat_i16 (row[0]), last = splat_i16 (row[width - 1]);
  int16_t *padding = row + round_up (width, ROW_ALIGN);

  for (int x = 0; x < ROW_ALIGN; x += LANES_16) {
    store_i16 (row - ROW_ALIGN + x, first);
    store_i16 (row + width + x, last);
    store_i16 (padding + x, last);
  }
}

static void
extend_rows (const Plane *shared, Band rows)
{
  const Plane plane = *shared; /* a copy that the stores cannot alias */

  for (int y = rows.first; y < rows.end; y++)
    extend (plane_row (&plane, y), plane.width);
}

static void
halve (const int16_t *top, const int16_t *bottom, int count, int16_t *means)
{
  for (int i = 0; i < count; i += LANES_16, top += 2 * LANES_16, bottom += 2 * LANES_16) {
    const VecI16 left = average_i16 (load_i16 (top), load_i16 (bottom));
    const VecI16 right = average_i16 (load_i16 (top + LANES_16), load_i16 (bottom + LANES_16));

    store_i16 (means + i, pair_means (left, right));
  }
}

static void
quarter (const int16_t *const shared_rows[CELL_SIZE], Band cells, int16_t *means)
{
  const int16_t *const rows[] = { shared_rows[0], shared_rows[1], shared_rows[2], shared_rows[3] };

  for (int cell = cells.first; cell < cells.end; cell += LANES_16) {
    RowPairs pairs;

    UNROLLED
    for (int part = 0; part < CELL_SIZE; part++) {
      VecI16 pixels[CELL_SIZE];

      UNROLLED
      for (int row = 0; row < CELL_SIZE; row++)
        pixels[row] = load_i16 (rows[row] + CELL_SIZE * cell + part * LANES_16);
      pair_rows (&pairs, part, pixels);
    }
    store_i16 (means + cell, cell_means (halve_pairs (&pairs)));
  }
}

/* The two lowest and the two highest of the values seen. */
typedef struct {
  VecI16 lowest, low, high, highest;
} Extremes;

VECTOR_INLINE void
include_value (Extremes *seen, VecI16 value)
{
  seen->low = min_i16 (seen->low, max_i16 (seen->lowest, value));
  seen->lowest = min_i16 (seen->lowest, value);
  seen->high = max_i16 (seen->high, min_i16 (seen->highest, value));
  seen->highest = max_i16 (seen->highest, value);
}

/* Leaving out one neighbour at each end lets stuck pixels come in pairs, and keeps lines. */
VECTOR_INLINE VecI16
mend_suspects (const int16_t *const rows[3], int x, VecI16 suspect, VecI16 least_jump)
{
  const VecI16 centre = load_i16 (rows[1] + x);
  Extremes around = { .lowest = splat_i16 (UNITS_MAX), .low = splat_i16 (UNITS_MAX) };
  VecI16 jump;

#pragma GCC unroll 9
  for (int i = 0; i < 9; i++) {
    if (i != 4)
      include_value (&around, load_i16 (rows[i / 3] + x + i % 3 - 1));
  }
  jump = max_i16 (centre - around.high, around.low - centre);
  return select_i16 (
      suspect & (jump > least_jump) &
          (scale_i16 (jump, splat_i16 (32768 / STUCK_SPREADS)) > around.high - around.low),
      average_i16 (around.low, around.high), centre);
}

static bool
mend (const int16_t *const shared_rows[3], int width, int16_t least_jump, int16_t *mended)
{
  const int16_t *const rows[3] = { shared_rows[0], shared_rows[1], shared_rows[2] };
  const VecI16 least = splat_i16 (least_jump);
  VecI16 changed = { 0 };

  for (int x = 0; x < width; x += LANES_16) {
    const VecI16 centre = load_i16 (rows[1] + x);
    const VecI16 across = average_i16 (load_i16 (rows[1] + x - 1), load_i16 (rows[1] + x + 1));
    const VecI16 down = average_i16 (load_i16 (rows[0] + x), load_i16 (rows[2] + x));
    /* A twin halves one of the two. */
    const VecI16 suspect =
        average_i16 (abs_i16 (centre - across), abs_i16 (centre - down)) > least - least / 4;
    VecI16 value = centre;

    if (any_i8 ((VecI8) suspect)) {
      value = mend_suspects (rows, x, suspect, least);
      changed |= (value != centre) & ((VecI16){ EACH_LANE_16 (LANE_SAME) } < (int16_t) (width - x));
    }
    store_i16 (mended + x, value);
  }
  return any_i8 ((VecI8) changed);
}

static void
relight (const int16_t *from, int width, Exposure exposure, int16_t *to)
{
  for (int x = 0; x < width; x += LANES_16) {
    VecF32 halves[2];

    UNROLLED
    for (int odd = 0; odd < 2; odd++)
      halves[odd] = clamp_f32 (
          half_to_f32 (load_i16 (from + x), odd) * exposure.gain + (exposure.offset + 0.5f), 0,
          UNITS_MAX);
    store_i16 (to + x, join_halves_f32 (halves));
  }
}

const PictureKernels ISA_NAME (rlx_picture_kernels) = {
  .extend = extend,
  .extend_rows = extend_rows,
  .halve = halve,
  .quarter = quarter,
  .mend = mend,
  .relight = relight,
};
