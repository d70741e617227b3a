/* SPDX-License-Identifier: MIT */
#include "edge/paper/field_kernels.h"

#include "base/simd/lists.h"

#define SETTLED ((SETTLED_EDGE - 0.01f) / 255) /* a settled seed stays so after rounding */

/* Each neighbour's probabilities over its P(no edge). A setting's weight, equation 5, is then a
 * product of at most three of these, times a factor that normalising removes. */
VECTOR_INLINE void
load_odds (const FieldShape *shape, const float *centre, VecF32 odds[N_MARKS])
{
  for (int neighbour = 0; neighbour < NEIGHBOURS; neighbour++) {
    const float *from =
        centre + neighbour_dy (neighbour) * shape->row_stride + neighbour_dx (neighbour);
    const VecF32 scale = 1 / max_f32 (load_f32 (from), splat_f32 (LEAST_PROBABILITY));

    for (int label = RELAX_EDGE_RIGHT; label < RELAX_EDGE_LABELS; label++)
      odds[mark_of (neighbour, label)] = scale * load_f32 (from + label * shape->label_stride);
  }
  odds[NO_MARK] = splat_f32 (1);
}

/* Equations 3 and 4, or 6 and 7: they differ in whether each setting's support is normalised. */
VECTOR_INLINE void
sum_support (const FieldShape *shape, const VecF32 odds[N_MARKS],
    const VecF32 old[RELAX_EDGE_LABELS], VecF32 sums[RELAX_EDGE_LABELS])
{
  for (int setting = 0; setting < shape->dictionary->n_settings; setting++) {
    const uint8_t *marks = shape->dictionary->settings[setting].marks;
    const float *support = shape->support->of[setting];
    VecF32 weight = odds[marks[0]] * odds[marks[1]] * odds[marks[2]];

    if (shape->deng_iyengar)
      weight /= old[0] * support[0] + old[1] * support[1] + old[2] * support[2] +
                old[3] * support[3] + old[4] * support[4];
#pragma GCC unroll 5
    for (int label = 0; label < RELAX_EDGE_LABELS; label++)
      sums[label] += weight * support[label];
  }
}

static int
relax_row (const FieldShape *shape, const float *from, float *to)
{
  int updates = 0;

  for (int x = 0; x < shape->width; x += LANES_32) {
    VecF32 old[RELAX_EDGE_LABELS], next[RELAX_EDGE_LABELS] = { 0 }, odds[N_MARKS], total = { 0 };
    VecI32 unsettled = splat_i32 (-1);

    for (int label = 0; label < RELAX_EDGE_LABELS; label++) {
      old[label] = load_f32 (from + label * shape->label_stride + x);
      unsettled &= old[label] < SETTLED;
    }
    if (mask_bits_32 (unsettled)) {
      updates += count_bits (mask_bits_32 (unsettled));
      load_odds (shape, from + x, odds);
      sum_support (shape, odds, old, next);
    }
    for (int label = 0; label < RELAX_EDGE_LABELS; label++) {
      next[label] *= old[label];
      total += next[label];
    }
    unsettled &= total > 0;
    total = select_f32 (unsettled, total, splat_f32 (1));
    for (int label = 0; label < RELAX_EDGE_LABELS; label++) {
      const VecI32 matters = next[label] > total * LEAST_PROBABILITY;
      const VecF32 value = (VecF32) ((VecI32) next[label] & matters) / total;

      store_f32 (to + label * shape->label_stride + x, select_f32 (unsettled, value, old[label]));
    }
  }
  return updates;
}

const FieldKernels ISA_NAME (rlx_field_kernels) = { .relax_row = relax_row };
