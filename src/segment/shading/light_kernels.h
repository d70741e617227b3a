/* SPDX-License-Identifier: MIT */
/* The vector loops that fit the light and draw it. Each sum is taken in one order in every lane, so
 * every instruction set rounds alike. Counts are multiples of GRID_ALIGN. */
#pragma once

#include "base/plane.h"
#include "segment/shading/grid.h"

#define PAIR_KINDS (2 * PAIR_DISTANCES) /* across, then down, for each distance */

/* How firmly each point is tied to the one further on in each kind of pair, and to its anchor. */
typedef struct {
  int n_kinds;
  int offsets[PAIR_KINDS];
  GridValues pairs[PAIR_KINDS], anchors;
} Springs;

typedef struct {
  /* A matrix of `rows` by `inner` times one of `inner` by `columns`. Only the first has a stride of
   * its own. */
  void (*multiply) (const float *a, int a_stride, const float *b, int rows, int inner, int columns,
      float *product);

  /* Ties the pairs that differ in `residual` by no more than `spread` times their variance, plus
   * `slack`. Those that differ by more straddle a boundary, and soon count for nothing. */
  void (*tie) (const Observation *seen, const float *residual, int count, int offset, float spread,
      float slack, float *weights);

  /* The force of the pairs and the anchors on each point, when the points are moved by `values`
   * and by `from_anchors` of those. */
  void (*pull) (const Springs *springs, const float *values, const float *from_anchors, int count,
      float *forces);

  /* Boosts from factors that lie `share` of the way between two rows. The row is extended. */
  void (*draw) (const float *above, const float *below, float share, int width, int16_t *boosts);
} LightKernels;

ISA_DECLARE_KERNELS (LightKernels, rlx_light_kernels);
