/* SPDX-License-Identifier: MIT */
#include "edge/evidence/outlines/feature_kernels.h"

#include <float.h>

#include "base/simd/lanes.h"

#define FRACTION_BITS (FLT_MANT_DIG - 1)

typedef struct {
  const int16_t *above, *middle, *below;
} ThreeRows;

VECTOR_INLINE ThreeRows
rows_of (const Plane slices[3], int channel)
{
  return (ThreeRows){ plane_row (&slices[0], channel), plane_row (&slices[1], channel),
    plane_row (&slices[2], channel) };
}

VECTOR_INLINE VecI16
apart (VecI16 a, VecI16 b)
{
  return abs_i16 (a - b);
}

VECTOR_INLINE VecI16
mean_121 (const int16_t *a, const int16_t *b, const int16_t *c)
{
  return average_i16 (average_i16 (load_i16 (a), load_i16 (c)), load_i16 (b));
}

VECTOR_INLINE VecI16
bump_at (ThreeRows rows, int x)
{
  return apart (load_i16 (rows.middle + x),
      average_i16 (average_i16 (load_i16 (rows.middle + x - 1), load_i16 (rows.middle + x + 1)),
          average_i16 (load_i16 (rows.above + x), load_i16 (rows.below + x))));
}

VECTOR_INLINE VecI16
across_at (ThreeRows rows, int x)
{
  return apart (mean_121 (rows.above + x - 1, rows.middle + x - 1, rows.below + x - 1),
      mean_121 (rows.above + x + 1, rows.middle + x + 1, rows.below + x + 1));
}

VECTOR_INLINE VecI16
down_at (ThreeRows rows, int x)
{
  return apart (mean_121 (rows.above + x - 1, rows.above + x, rows.above + x + 1),
      mean_121 (rows.below + x - 1, rows.below + x, rows.below + x + 1));
}

/* Towards the lower right if `side` is 1, and the lower left if it is -1. */
VECTOR_INLINE VecI16
diagonal_at (ThreeRows rows, int x, int side)
{
  return apart (mean_121 (rows.above + x, rows.above + x - side, rows.middle + x - side),
      mean_121 (rows.below + x, rows.below + x + side, rows.middle + x + side));
}

VECTOR_INLINE VecI16
fine_at (ThreeRows rows, int x, Feature feature)
{
  if (feature == FEATURE_FINE_ACROSS)
    return apart (load_i16 (rows.middle + x - 1), load_i16 (rows.middle + x + 1));
  if (feature == FEATURE_FINE_DOWN)
    return apart (load_i16 (rows.above + x), load_i16 (rows.below + x));
  return bump_at (rows, x);
}

/* The mean of each 2x2 pixels, in the low half of a 32-bit lane. */
VECTOR_INLINE VecI16
fine_mean_at (ThreeRows upper, ThreeRows lower, int x, Feature feature)
{
  const VecI16 columns = average_i16 (fine_at (upper, x, feature), fine_at (lower, x, feature));

  return average_i16 (columns, (VecI16) ((VecU32) columns >> 16));
}

static void
fine (const Plane rows[4], const Plane *slice)
{
  const ThreeRows upper = rows_of (rows, 0), lower = rows_of (rows + 1, 0);
  const Plane to = *slice; /* a copy that the stores cannot alias */

  for (int x = 0; x < to.width; x += LANES_16) {
    VecI16 means[3];

    UNROLLED
    for (int i = 0; i < 3; i++) {
      means[i] = evens_i16 (fine_mean_at (upper, lower, 2 * x, FEATURE_FINE_ACROSS + i),
          fine_mean_at (upper, lower, 2 * x + LANES_16, FEATURE_FINE_ACROSS + i));
    }
    for (int i = 0; i < 3; i++)
      store_i16 (plane_row (&to, i) + x, means[i]);
  }
}

static void
oriented (const Plane slices[3], const Plane *slice)
{
  const ThreeRows rows = rows_of (slices, 0);
  const Plane to = *slice;

  for (int x = 0; x < to.width; x += LANES_16) {
    const VecI16 sizes[] = { across_at (rows, x), down_at (rows, x), diagonal_at (rows, x, 1),
      diagonal_at (rows, x, -1), bump_at (rows, x) };

    for (int i = 0; i <= FEATURE_BUMP - FEATURE_ACROSS; i++)
      store_i16 (plane_row (&to, i) + x, sizes[i]);
  }
}

VECTOR_INLINE VecI16
slope_at (ThreeRows rows, int x)
{
  return average_i16 (across_at (rows, x), down_at (rows, x));
}

static void
slope (const Plane slices[3], int16_t *to)
{
  const int width = slices->width, last = slices->height - 1;
  const ThreeRows rows = rows_of (slices, 0), others = rows_of (slices, last);

  for (int x = 0; x < width; x += LANES_16) {
    const VecI16 size = slope_at (rows, x);

    store_i16 (to + x, last ? average_i16 (size, slope_at (others, x)) : size);
  }
}

VECTOR_INLINE VecI16
join_halves (const VecI32 halves[2])
{
  return (VecI16) ((VecU32) halves[0] | (VecU32) halves[1] << 16);
}

static void
rescale (const int16_t *from, int width, float gain, float offset, int16_t *to)
{
  for (int x = 0; x < width; x += LANES_16) {
    VecI32 halves[2];

    for (int odd = 0; odd < 2; odd++) {
      const VecF32 value = half_to_f32 (load_i16 (from + x), odd) * gain + offset;

      halves[odd] = __builtin_convertvector(
          max_f32 (min_f32 (value, splat_f32 (INT16_MAX)), splat_f32 (0)), VecI32);
    }
    store_i16 (to + x, join_halves (halves));
  }
}

static void
compress (const int16_t *from, int width, float gain, int16_t *to)
{
  for (int x = 0; x < width; x += LANES_16) {
    VecI32 halves[2];

    /* A float's bits are its exponent and then its fraction, which is just this logarithm. */
    for (int odd = 0; odd < 2; odd++) {
      const VecF32 value = 1 + half_to_f32 (load_i16 (from + x), odd) * gain;

      halves[odd] =
          ((VecI32) value - (VecI32) splat_f32 (1)) >> (FRACTION_BITS - __builtin_ctz (NET_ONE));
    }
    store_i16 (to + x, join_halves (halves));
  }
}

const FeatureKernels ISA_NAME (rlx_feature_kernels) = {
  .fine = fine,
  .oriented = oriented,
  .slope = slope,
  .rescale = rescale,
  .compress = compress,
};
