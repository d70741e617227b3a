/* SPDX-License-Identifier: MIT */
#include "edge/evidence/outlines/tensor_kernels.h"

#include "base/simd/byte_pairs.h"
#include "base/simd/bytes.h"
#include "base/simd/lanes.h"
#include "base/simd/slide.h"

#define MIX_VECTORS 2 /* times MIX_GROUP sums, which fit the registers of every instruction set */
#define QUARTER (32768 / 4)

_Static_assert(MIX_WEIGHT_ONE <= MOST_PAIR_WEIGHT, "a pair of products must fit 16 bits");

VECTOR_INLINE VecI16
load_rectified (const int16_t *from)
{
  return max_i16 (load_i16 (from), splat_i16 (0));
}

VECTOR_INLINE void
zero_after_rows (const Plane *slice)
{
  for (int channel = 0; channel < slice->height; channel++)
    plane_row (slice, channel)[slice->width] = 0;
}

VECTOR_INLINE VecI16
load_mix_input (const int16_t *from)
{
  const VecI16 capped = min_i16 (load_rectified (from), splat_i16 (UINT8_MAX * MIX_WEIGHT_ONE));

  return (capped + MIX_WEIGHT_ONE / 2) >> __builtin_ctz (MIX_WEIGHT_ONE);
}

/* Outputs `first` and on, at x. The structures are copies, which the stores cannot alias. */
VECTOR_INLINE void
mix_group (NetMix layer, int first, BytePairs inputs[][MIX_VECTORS], Plane base, Plane to, int x)
{
  const int8_t *weights = layer.weights + first * layer.n_inputs;
  VecI16 sums[MIX_GROUP][MIX_VECTORS];

  UNROLLED
  for (int output = 0; output < MIX_GROUP; output++) {
    UNROLLED
    for (int part = 0; part < MIX_VECTORS; part++)
      sums[output][part] = splat_i16 (layer.biases[first + output]);
  }
  for (int pair = 0; pair < layer.n_inputs / 2; pair++) {
    UNROLLED
    for (int output = 0; output < MIX_GROUP; output++) {
      const BytePairs weight = splat_weight_pair (weights + output * layer.n_inputs + 2 * pair);

      UNROLLED
      for (int part = 0; part < MIX_VECTORS; part++) {
        sums[output][part] =
            add_saturated_i16 (sums[output][part], dot_byte_pairs (inputs[pair][part], weight));
      }
    }
  }
  UNROLLED
  for (int output = 0; output < MIX_GROUP; output++) {
    UNROLLED
    for (int part = 0; part < MIX_VECTORS; part++) {
      const int at = x + part * LANES_16;
      VecI16 sum = sums[output][part];

      if (base.data)
        sum = add_saturated_i16 (sum, load_i16 (plane_row (&base, first + output) + at));
      store_i16 (plane_row (&to, first + output) + at, sum);
    }
  }
}

static void
mix (const NetMix *shared, const Plane *from, const Plane *onto, const Plane *slice)
{
  const NetMix layer = *shared;
  const Plane base = onto ? *onto : (Plane){ 0 }, to = *slice;

  for (int x = 0; x < to.width; x += MIX_VECTORS * LANES_16) {
    BytePairs inputs[MOST_MIX_INPUTS / 2][MIX_VECTORS];

    for (int pair = 0; pair < layer.n_inputs / 2; pair++) {
      UNROLLED
      for (int part = 0; part < MIX_VECTORS; part++) {
        const int16_t *at = plane_row (from, 2 * pair) + x + part * LANES_16;

        inputs[pair][part] = pair_bytes (load_mix_input (at), load_mix_input (at + from->stride));
      }
    }
    for (int first = 0; first < layer.n_outputs; first += MIX_GROUP)
      mix_group (layer, first, inputs, base, to, x);
  }
  zero_after_rows (&to);
}

/* What one vector of a channel's three rows gives to the samples on its right, to its own and to
 * those on its left. The sums are unsigned, since only those may wrap. */
VECTOR_INLINE void
weigh_columns (const int16_t *const rows[3], int x, const VecI16 weights[], VecU16 sums[3])
{
  UNROLLED
  for (int column = 0; column < 3; column++) {
    sums[column] = (VecU16){ 0 };
    UNROLLED
    for (int row = 0; row < 3; row++)
      sums[column] += (VecU16) scale_i16 (load_i16 (rows[row] + x), weights[3 * row + column]);
  }
}

static void
filter (const NetFilter *layer, const Plane from[3], const Plane *to)
{
  for (int channel = 0, width = to->width; channel < from->height; channel++) {
    const VecU16 bias = (VecU16) splat_i16 (layer->biases[channel]);
    const int16_t *const rows[3] = { plane_row (&from[0], channel), plane_row (&from[1], channel),
      plane_row (&from[2], channel) };
    int16_t *result = plane_row (to, channel);
    VecI16 weights[FILTER_TAPS];
    VecU16 before = { 0 }, here[3], after[3];

    for (int tap = 0; tap < FILTER_TAPS; tap++)
      weights[tap] = splat_i16 (layer->weights[channel * FILTER_TAPS + tap]);
    weigh_columns (rows, 0, weights, here);
    for (int x = 0; x < width; x += LANES_16) {
      VecU16 sum = bias + here[1] + (VecU16) lanes_before_i16 ((VecI16) before, (VecI16) here[0]);

      after[0] = after[1] = after[2] = (VecU16){ 0 };
      if (x + LANES_16 < width)
        weigh_columns (rows, x + LANES_16, weights, after);
      sum += (VecU16) lanes_after_i16 ((VecI16) here[2], (VecI16) after[2]);
      sum = (VecU16) min_i16 (abs_i16 ((VecI16) sum), splat_i16 (INT16_MAX / FILTER_HEADROOM));
      store_i16 (result + x, (VecI16) (sum * FILTER_HEADROOM));
      before = here[0];
      UNROLLED
      for (int column = 0; column < 3; column++)
        here[column] = after[column];
    }
  }
}

/* Each 32-bit lane is the mean of a pair of samples and the two around them. */
VECTOR_INLINE VecI16
mean_around_pairs (const int16_t *pairs)
{
  const VecI16 rising = (VecI16) splat_i32 (1 | 3 << 16), falling = 4 - rising;
  const VecI32 sum =
      dot_pairs_i16 (load_i16 (pairs - 1), rising) + dot_pairs_i16 (load_i16 (pairs + 1), falling);

  return (VecI16) ((sum + 4) >> 3);
}

static void
halve (const Plane from[4], const Plane *spare, const Plane *to)
{
  const Plane means = { spare->data, spare->stride, from->width, to->height };

  for (int channel = 0; channel < means.height; channel++) {
    const int16_t *rows[4];
    int16_t *result = plane_row (&means, channel);

    for (int row = 0; row < 4; row++)
      rows[row] = plane_row (&from[row], channel);
    for (int x = 0; x < means.width; x += LANES_16) {
      const VecI16 inner = average_i16 (load_rectified (rows[1] + x), load_rectified (rows[2] + x));
      const VecI16 outer = average_i16 (load_rectified (rows[0] + x), load_rectified (rows[3] + x));

      store_i16 (result + x, inner + ((outer - inner) >> 2));
    }
  }
  slice_extend (&means);
  for (int channel = 0, width = to->width; channel < means.height; channel++) {
    const int16_t *row = plane_row (&means, channel);
    int16_t *result = plane_row (to, channel);

    for (int x = 0; x < width; x += LANES_16) {
      store_i16 (result + x,
          evens_i16 (mean_around_pairs (row + 2 * x), mean_around_pairs (row + 2 * x + LANES_16)));
    }
  }
}

VECTOR_INLINE VecI16
quarter_towards (VecI16 from, VecI16 to)
{
  return add_saturated_i16 (from, scale_i16 (sub_saturated_i16 (to, from), splat_i16 (QUARTER)));
}

VECTOR_INLINE void
store_sum (int16_t *to, const int16_t *base, VecI16 values)
{
  store_i16 (to, add_saturated_i16 (load_i16 (base), values));
}

static void
add_doubled (const Plane nearest[2], const Plane *spare, const Plane *base, const Plane *to)
{
  const Plane between = { spare->data, spare->stride, nearest->width, to->height };

  for (int channel = 0; channel < between.height; channel++) {
    const int16_t *near = plane_row (&nearest[0], channel), *far = plane_row (&nearest[1], channel);
    int16_t *result = plane_row (&between, channel);

    for (int x = 0; x < between.width; x += LANES_16)
      store_i16 (result + x, quarter_towards (load_i16 (near + x), load_i16 (far + x)));
  }
  slice_extend (&between);
  for (int channel = 0; channel < between.height; channel++) {
    const int16_t *row = plane_row (&between, channel), *kept = plane_row (base, channel);
    int16_t *sums = plane_row (to, channel);

    for (int x = 0; x < between.width; x += LANES_16) {
      const VecI16 left = quarter_towards (load_i16 (row + x), load_i16 (row + x - 1));
      const VecI16 right = quarter_towards (load_i16 (row + x), load_i16 (row + x + 1));

      store_sum (sums + 2 * x, kept + 2 * x, zip_low_i16 (left, right));
      store_sum (sums + 2 * x + LANES_16, kept + 2 * x + LANES_16, zip_high_i16 (left, right));
    }
  }
  zero_after_rows (to);
}

static void
interleave (const Plane *pair, int16_t *row)
{
  for (int x = 0; x < pair->width; x += LANES_16) {
    const VecI16 left = load_i16 (plane_row (pair, 0) + x) >> INTERLEAVE_SHIFT;
    const VecI16 right = load_i16 (plane_row (pair, 1) + x) >> INTERLEAVE_SHIFT;

    store_i16 (row + 2 * x, zip_low_i16 (left, right));
    store_i16 (row + 2 * x + LANES_16, zip_high_i16 (left, right));
  }
}

VECTOR_INLINE VecI16
mean_121 (VecI16 a, VecI16 b, VecI16 c)
{
  return (a + b + b + c + 2) >> 2;
}

VECTOR_INLINE VecI16
mean_across (const int16_t *at)
{
  return mean_121 (load_i16 (at - 1), load_i16 (at), load_i16 (at + 1));
}

static void
smooth (const int16_t *const rows[3], int width, int16_t *smoothed)
{
  for (int x = 0; x < width; x += LANES_16) {
    store_i16 (smoothed + x,
        mean_121 (mean_across (rows[0] + x), mean_across (rows[1] + x), mean_across (rows[2] + x)));
  }
}

const TensorKernels ISA_NAME (rlx_tensor_kernels) = {
  .mix = mix,
  .filter = filter,
  .halve = halve,
  .add_doubled = add_doubled,
  .interleave = interleave,
  .smooth = smooth,
};
