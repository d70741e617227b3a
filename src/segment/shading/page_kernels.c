/* SPDX-License-Identifier: MIT */
#include "segment/shading/page_kernels.h"

#include "base/simd/squares.h"
#include "segment/shading/boost_vectors.h"

static void
flatten_row (const int16_t *cells, const int16_t *boost, int width, int16_t *flat)
{
  for (int x = 0; x < width; x += LANES_16)
    store_i16 (flat + x,
        flatten_i16 (load_i16 (cells + x), 0, boost ? load_i16 (boost + x) : (VecI16){ 0 }));
}

static void
level (const int16_t *ground, const int16_t *blocks, const int16_t *boost, float paper, int width,
    int16_t *levelled)
{
  for (int x = 0; x < width; x += LANES_16) {
    const VecI16 before = boost ? load_i16 (boost + x) : (VecI16){ 0 };
    const VecI16 lit = max_i16 (load_i16 (ground + x) - UNITS_BLACK, splat_i16 (1));
    VecF32 factors[2];

    UNROLLED
    for (int odd = 0; odd < 2; odd++) {
      factors[odd] = min_f32 (boost_factors (before, odd) * (BOOST_ONE * (paper - UNITS_BLACK)) /
                                  half_to_f32 (lit, odd),
          splat_f32 (INT16_MAX));
    }
    store_i16 (levelled + x,
        select_i16 (load_i16 (blocks + x) != 0, before, join_halves_f32 (factors) - BOOST_ONE));
  }
}

const PageKernels ISA_NAME (rlx_page_kernels) = {
  .flatten = flatten_row,
  .level = level,
};
