/* SPDX-License-Identifier: MIT */
#include "geometry/regions/run_kernels.h"

#include "base/simd/bytes.h"
#include "base/simd/lists.h"

#define WORD_PIXELS 64
#define ROWS_AHEAD 2

/* The lowest `count` bits, or all of a vector's. */
VECTOR_INLINE uint64_t
lane_bits (int count)
{
  return UINT64_MAX >> (WORD_PIXELS - min_int (count, LANES_8));
}

static int
find_changes (
    const uint8_t *labels, Band columns, const uint8_t keys[RELAX_MAX_CLASSES], int32_t *changes)
{
  int32_t *end = changes;

  for (int x = columns.first + 1; x < columns.end; x += WORD_PIXELS) {
    uint64_t bits = 0;
    VecU8 differences = { 0 };

    prefetch_ahead (labels + x);
    UNROLLED
    for (int i = 0; i < WORD_PIXELS; i += LANES_8)
      differences |= load_u8 (labels + x + i) ^ load_u8 (labels + x + i - 1);
    if (!any_i8 (differences != 0))
      continue;
    UNROLLED
    for (int i = 0; i < WORD_PIXELS; i += LANES_8)
      bits |= equal_bits_u8 (lookup_u8 (keys, load_u8 (labels + x + i)),
                  lookup_u8 (keys, load_u8 (labels + x + i - 1)))
              << i;
    bits = ~bits & UINT64_MAX >> max_int (x + WORD_PIXELS - columns.end, 0);
    end = append_bits (end, bits, x);
  }
  return (int) (end - changes);
}

static void
count (const uint8_t *labels, Band columns, int32_t counts[RELAX_MAX_CLASSES])
{
  for (int x = columns.first; x < columns.end; x += LANES_8) {
    const VecU8 vector = load_u8 (labels + x);

    for (uint64_t left = lane_bits (columns.end - x); left;) {
      const uint8_t label = labels[x + __builtin_ctzll (left)];
      const uint64_t same = equal_bits_u8 (vector, splat_u8 (label)) & left;

      counts[label % RELAX_MAX_CLASSES] += count_bits (same);
      left ^= same;
    }
  }
}

/* A whole row of the largest values fits in 31 bits. */
VECTOR_INLINE void
sum_of (bool has_window, const Plane *plane, int y, Band columns, CodeRange window, UnitSums *sums)
{
  const VecI16 low = splat_i16 ((int16_t) window.low), high = splat_i16 ((int16_t) window.high);
  const int16_t *values = plane_row (plane, y);
  /* The next rows mostly have runs in the same place. */
  const int16_t *ahead = plane_row_clamped (plane, y + ROWS_AHEAD);
  VecI32 within = { 0 }, below = { 0 }, above = { 0 };

  for (int x = columns.first; x < columns.end; x += LANES_16) {
    const VecI16 counted = ((VecI16){ EACH_LANE_16 (LANE_SAME) } < (int16_t) (columns.end - x)) & 1;
    const VecI16 value = load_i16 (values + x);
    const VecI16 held = has_window ? min_i16 (max_i16 (value, low), high) : value;

    __builtin_prefetch (ahead + x);
    within += dot_pairs_i16 (held, counted);
    below += dot_pairs_i16 (max_i16 (held, value) - value, counted);
    above += dot_pairs_i16 (value - min_i16 (held, value), counted);
  }
  sums->within += sum_lanes_i32 (within);
  if (has_window) {
    sums->below += sum_lanes_i32 (below);
    sums->above += sum_lanes_i32 (above);
  }
}

static void
sum (const Plane *plane, int y, Band columns, CodeRange window, UnitSums *sums)
{
  if (window.low > 0 || window.high < UNITS_MAX)
    sum_of (true, plane, y, columns, window, sums);
  else
    sum_of (false, plane, y, columns, window, sums);
}

const RunKernels ISA_NAME (rlx_run_kernels) = { find_changes, count, sum };
