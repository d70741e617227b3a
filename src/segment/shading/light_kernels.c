/* SPDX-License-Identifier: MIT */
#include "segment/shading/light_kernels.h"

#include "base/simd/squares.h"
#include "segment/shading/boost.h"

#define ROWS_AT_ONCE 4 /* independent sums, which hide the latency of adding */

static void
multiply (
    const float *a, int a_stride, const float *b, int rows, int inner, int columns, float *product)
{
  for (int row = 0; row < rows; row += ROWS_AT_ONCE) {
    int starts[ROWS_AT_ONCE];

    UNROLLED
    for (int i = 0; i < ROWS_AT_ONCE; i++)
      starts[i] = min_int (row + i, rows - 1);
    for (int x = 0; x < columns; x += LANES_32) {
      VecF32 sums[ROWS_AT_ONCE] = { { 0 } };

      for (int k = 0; k < inner; k++) {
        UNROLLED
        for (int i = 0; i < ROWS_AT_ONCE; i++)
          sums[i] += a[starts[i] * a_stride + k] * load_f32 (b + k * columns + x);
      }
      UNROLLED
      for (int i = 0; i < ROWS_AT_ONCE; i++)
        store_f32 (product + starts[i] * columns + x, sums[i]);
    }
  }
}

static void
tie (const Observation *seen, const float *residual, int count, int offset, float spread,
    float slack, float *weights)
{
  const float *variance = seen->variance.at, *usable = seen->usable.at;

  for (int i = 0; i < count; i += LANES_32) {
    const VecF32 scale =
        spread * (load_f32 (variance + i) + load_f32 (variance + i + offset)) + slack;
    const VecF32 difference = load_f32 (residual + i) - load_f32 (residual + i + offset);
    const VecF32 total = scale + difference * difference;

    store_f32 (weights + i,
        load_f32 (usable + i) * load_f32 (usable + i + offset) * scale / (total * total));
  }
}

static void
pull (const Springs *springs, const float *values, const float *from_anchors, int count,
    float *forces)
{
  const int n_kinds = springs->n_kinds;

  for (int i = 0; i < count; i += LANES_32) {
    const VecF32 value = load_f32 (values + i);
    VecF32 force = load_f32 (springs->anchors.at + i) * load_f32 (from_anchors + i);

    for (int kind = 0; kind < n_kinds; kind++) {
      const float *weights = springs->pairs[kind].at + i;
      const int offset = springs->offsets[kind];

      force += load_f32 (weights) * (value - load_f32 (values + i + offset)) +
               load_f32 (weights - offset) * (value - load_f32 (values + i - offset));
    }
    store_f32 (forces + i, force);
  }
}

static void
draw (const float *restrict above, const float *restrict below, float share, int width,
    int16_t *restrict boosts)
{
  for (int x = 0; x < width; x += LANES_32) {
    const VecF32 factor =
        load_f32 (above + x) + share * (load_f32 (below + x) - load_f32 (above + x));

    store_f32_as_i16 (boosts + x,
        min_f32 (max_f32 (factor * BOOST_ONE, splat_f32 (1)), splat_f32 (INT16_MAX)) - BOOST_ONE);
  }
  for (int x = 0, last = boosts[width - 1]; x < ROW_ALIGN; x++)
    boosts[width + x] = (int16_t) last;
}

const LightKernels ISA_NAME (rlx_light_kernels) = {
  .multiply = multiply,
  .tie = tie,
  .pull = pull,
  .draw = draw,
};
