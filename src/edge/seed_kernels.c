#include "edge/seed_kernels.h"

#include "edge/gradient.h"
#include "simd/bytes.h"

/* Columns beyond a span: enough for what the later stages read, in whole vectors. */
#define MARGIN LANES_16
#define BLUR_MARGIN (LANES_16 > 16 ? LANES_16 : 16)

#define TIE 3 /* working units */

_Static_assert(BLUR_MARGIN >= MAX_BLUR_RADIUS + 2, "the blur reads beyond its margin");

VECTOR_INLINE void
blur_with_radius (const Blur *blur, int radius, const int16_t *const shared_rows[], Span span,
    int16_t *scratch, int16_t *blurred)
{
  const int16_t *rows[2 * MAX_BLUR_RADIUS + 1];
  VecI16 weights[MAX_BLUR_RADIUS + 1];

#pragma GCC unroll 15
  for (int row = 0; row <= 2 * radius; row++)
    rows[row] = shared_rows[row];
#pragma GCC unroll 8
  for (int tap = 0; tap <= radius; tap++)
    weights[tap] = splat_i16 (blur->weights[tap]);

  for (int x = span.first - BLUR_MARGIN; x < span.end + BLUR_MARGIN; x += LANES_16) {
    VecI16 sum = scale_i16 (load_i16 (rows[radius] + x), weights[0]);

#pragma GCC unroll 7
    for (int tap = 1; tap <= radius; tap++)
      sum = add_saturated_i16 (sum, scale_i16 (average_i16 (load_i16 (rows[radius - tap] + x),
                                                   load_i16 (rows[radius + tap] + x)),
                                        weights[tap]));
    store_i16 (scratch + x, sum);
  }
  for (int x = span.first - MARGIN; x < span.end + MARGIN; x += LANES_16) {
    VecI16 sum = scale_i16 (load_i16 (scratch + x), weights[0]);

#pragma GCC unroll 7
    for (int tap = 1; tap <= radius; tap++)
      sum = add_saturated_i16 (
          sum, scale_i16 (average_i16 (load_i16 (scratch + x - tap), load_i16 (scratch + x + tap)),
                   weights[tap]));
    store_i16 (blurred + x, sum);
  }
}

static void
blur_row (
    const Blur *blur, const int16_t *const rows[], Span span, int16_t *scratch, int16_t *blurred)
{
  /* Unrolled for each radius, so that the weights stay in registers. */
#pragma GCC unroll 6
  for (int radius = MIN_BLUR_RADIUS; radius <= MAX_BLUR_RADIUS; radius++) {
    if (blur->radius == radius)
      blur_with_radius (blur, radius, rows, span, scratch, blurred);
  }
}

VECTOR_INLINE VecI16
difference_across (const int16_t *const rows[3], int x)
{
  return load_i16 (rows[1] + x + 1) - load_i16 (rows[1] + x - 1);
}

VECTOR_INLINE VecI16
difference_down (const int16_t *const rows[3], int x)
{
  return load_i16 (rows[2] + x) - load_i16 (rows[0] + x);
}

VECTOR_INLINE VecI16
chroma_part (VecI16 cb, VecI16 cr, ChromaWeight weight)
{
  return weigh_chroma (abs_i16 (cb), abs_i16 (cr), weight) - (cb > cr);
}

/* Three quarters of the nearer sample and one of the farther. */
VECTOR_INLINE VecI16
interpolate (VecI16 near, VecI16 far)
{
  return average_i16 (near, average_i16 (near, far));
}

VECTOR_INLINE void
double_width (const int16_t *from, int x, int16_t *to)
{
  const VecI16 near = load_i16 (from + x), sign = near & 1;
  const VecI16 even = (interpolate (near, load_i16 (from + x - 1)) & ~1) | sign;
  const VecI16 odd = (interpolate (near, load_i16 (from + x + 1)) & ~1) | sign;

  store_i16 (to + 2 * x, zip_low_i16 (even, odd));
  store_i16 (to + 2 * x + LANES_16, zip_high_i16 (even, odd));
}

static void
chroma_gradient (const Tuning *tuning, const int16_t *const cb[3], const int16_t *const cr[3],
    Span span, const ChromaRow *scratch, const ChromaRow *out)
{
  const ChromaWeight weight = tuning->chroma_gradient;

  for (int x = span.first - MARGIN; x < span.end + MARGIN; x += LANES_16) {
    store_i16 (scratch->across + x,
        chroma_part (difference_across (cb, x), difference_across (cr, x), weight));
    store_i16 (
        scratch->down + x, chroma_part (difference_down (cb, x), difference_down (cr, x), weight));
  }
  for (int x = span.first - MARGIN / 2; x < span.end + MARGIN / 2; x += LANES_16) {
    double_width (scratch->across, x, out->across);
    double_width (scratch->down, x, out->down);
  }
}

/* One part of the joint gradient. Intensity gives the sign unless it has next to nothing to say. */
VECTOR_INLINE VecI16
add_chroma (VecI16 luma, const int16_t *near_row, const int16_t *far_row, int x)
{
  const VecI16 near = load_i16 (near_row + x), chroma = interpolate (near, load_i16 (far_row + x));
  const VecI16 negative = select_i16 (abs_i16 (luma) > chroma >> 2, luma >> 15, -(near & 1));

  return (length_i16 (abs_i16 (luma), chroma) ^ negative) - negative;
}

VECTOR_INLINE void
gradient_with (const Tuning *tuning, const GradientInput *shared, bool color, bool prior, Span span,
    GradientRow out)
{
  const GradientInput input = *shared;
  const ChromaRow near = color ? *input.near_chroma : (ChromaRow){ 0 },
                  far = color ? *input.far_chroma : near;
  const VecI16 lead = splat_i16 (tuning->prior_lead);

  for (int x = span.first - MARGIN; x < span.end + MARGIN; x += LANES_16) {
    VecI16 across = difference_across (input.blurred, x), down = difference_down (input.blurred, x),
           size;

    if (color) {
      across = add_chroma (across, near.across, far.across, x);
      down = add_chroma (down, near.down, far.down, x);
    }
    size = length_i16 (abs_i16 (across), abs_i16 (down));
    if (prior) {
      const VecI16 before =
          (VecI16) load_widened_u8 (input.probability + x) & load_i16 (input.still + x);

      /* The lead keeps an edge from hopping between two pixels that are nearly tied. */
      size = add_saturated_i16 (size, scale_i16 (size, before * lead));
      store_i16 (out.prior + x, before);
    }
    store_i16 (out.across + x, across);
    store_i16 (out.down + x, down);
    store_i16 (out.size + x, size);
  }
}

static void
gradient (const Tuning *tuning, const GradientInput *input, Span span, const GradientRow *out)
{
  if (input->near_chroma)
    gradient_with (tuning, input, true, input->probability, span, *out);
  else
    gradient_with (tuning, input, false, input->probability, span, *out);
}

/* Above zero for a maximum. A sharp step ties two pixels but for rounding, and the first wins. */
VECTOR_INLINE VecI16
lead_over (VecI16 size, const int16_t *before, const int16_t *after)
{
  return sub_saturated_i16 (
      size - TIE, max_i16 (load_i16 (before), load_i16 (after) - (2 * TIE + 1)));
}

static void
seed (const Tuning *tuning, const GradientRow rows[3], const int16_t *gains, bool has_prior,
    Span span, uint8_t *seeds)
{
  const GradientRow row = rows[1];
  const int16_t *above = rows[0].size, *below = rows[2].size;
  const VecU16 first_step = splat_u16 (tuning->first_step);
  const VecI16 prior_steps = splat_i16 (tuning->prior_steps);

  for (int x = span.first; x < span.end; x += LANES_16) {
    const VecI16 size = load_i16 (row.size + x), across = load_i16 (row.across + x),
                 down = load_i16 (row.down + x);
    const VecI16 across_size = abs_i16 (across), down_size = abs_i16 (down);
    const VecU16 twice = (VecU16) size + (VecU16) size;
    VecU16 steps =
        multiply_high_u16 (add_saturated_u16 (twice, twice), (VecU16) load_i16 (gains + x));
    /* Near 45 degrees a maximum either way will do, or diagonal edges would break up. */
    const VecI16 upright = min_i16 (lead_over (size, row.size + x - 1, row.size + x + 1),
        across_size - down_size + (down_size >> 2));
    const VecI16 level = min_i16 (
        lead_over (size, above + x, below + x), down_size - across_size + (across_size >> 2));
    const VecI16 is_upright = (level <= 0) | ((upright > 0) & (across_size >= down_size));
    /* Less one: right or left by the sign downwards, up or down by the sign across. */
    const VecI16 label = select_i16 (is_upright, (across >> 15 & 2) + 1, down >> 15 & 2);
    VecI16 probability;

    if (has_prior)
      steps = add_saturated_u16 (steps, (VecU16) scale_i16 (load_i16 (row.prior + x), prior_steps));
    steps = sub_saturated_u16 (steps, first_step);
    probability = (VecI16) (steps - sub_saturated_u16 (steps, splat_u16 (SEED_STEPS)));
    store_narrowed_u8 (seeds + x,
        (probability * 4 + label) & (min_i16 (max_i16 (upright, level), probability) > 0));
  }
}

const SeedKernels ISA_NAME (rlx_seed_kernels) = {
  .blur = blur_row, .chroma_gradient = chroma_gradient, .gradient = gradient, .seed = seed
};
