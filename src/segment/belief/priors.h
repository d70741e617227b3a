/* SPDX-License-Identifier: MIT */
/* What the coarse map says of the pixels of a macroblock: which labels it supports, and which may
 * be only a halo. Only *_kernels.c includes this. */
#pragma once

#include "segment/belief/evidence_kernels.h"
#include "segment/belief/view.h"

#define WORD_CHUNKS (QUADS / LANES_16)

/* A word for each quad of a block. */
typedef struct {
  VecI16 chunk[WORD_CHUNKS];
} QuadWords;

/* How much of the coarse map around each quad has each live label, and each of the `others` that
 * has any. Returns all those that have any. */
VECTOR_INLINE LabelSet
measure_support (const Guide *guide, const Macroblock *block, LabelSet others, QuadWords *support)
{
  const int n_rows = (BLOCK_SIDE >> guide->scale) + 2 * GUIDE_REACH;
  const int left = (block->x >> guide->scale) - GUIDE_REACH;
  const int top = (block->y >> guide->scale) - GUIDE_REACH;
  const uint64_t in_reach = all_below (n_rows) * UINT64_C (0x0101010101010101);
  _Alignas(MAX_VECTOR_BYTES) uint8_t around[GUIDE_SIDE * GUIDE_SIDE];
  uint64_t sites_of[RELAX_MAX_CLASSES];
  LabelSet present = 0;

#pragma GCC unroll 8
  for (int row = 0; row < GUIDE_SIDE; row++)
    memcpy (around + row * GUIDE_SIDE, guide_row (guide, top + min_int (row, n_rows - 1)) + left,
        GUIDE_SIDE);
  FOR_EACH (id, block->live | others) {
    uint64_t sites = 0;

    UNROLLED
    for (int at = 0; at < GUIDE_SIDE * GUIDE_SIDE; at += LANES_8)
      sites |= equal_bits_u8 (load_u8 (around + at), splat_u8 ((uint8_t) id)) << at;
    sites_of[id] = sites & in_reach;
    present |= (LabelSet) (sites_of[id] != 0) << id;
  }
  FOR_EACH (id, block->live | present) {
    QuadWords sum = { 0 };
    uint64_t sites = sites_of[id];

    for (int row = 0; row < n_rows; row++, sites >>= GUIDE_SIDE) {
      const VecI16 across = (VecI16) load_rows_of_16 (guide->across[(uint8_t) sites], 0);

#pragma GCC unroll 8
      for (int chunk = 0; chunk < WORD_CHUNKS; chunk++)
        sum.chunk[chunk] += across * load_i16 (guide->down[row] + chunk * LANES_16);
    }
    support[id] = sum;
  }
  return present;
}

/* Each quad of a block, and the range of the two beside it: across, then down. */
typedef struct {
  QuadWords own, lowest[2], highest[2];
} QuadSurroundings;

VECTOR_INLINE void
look_around (const Plane *half_size, const Macroblock *block, QuadSurroundings *found)
{
  SpareRows spare;
  const View view = view_of (half_size, block, SCALE_HALF, spare);

  for (int chunk = 0, at = 0; chunk < WORD_CHUNKS; chunk++, at += LANES_16) {
    found->own.chunk[chunk] = load_square_i16 (view.corner, view.stride, at);
    UNROLLED
    for (int axis = 0; axis < 2; axis++) {
      const ptrdiff_t step = axis ? view.stride : 1;
      const VecI16 before = load_square_i16 (view.corner - step, view.stride, at);
      const VecI16 after = load_square_i16 (view.corner + step, view.stride, at);

      found->lowest[axis].chunk[chunk] = min_i16 (before, after);
      found->highest[axis].chunk[chunk] = max_i16 (before, after);
    }
  }
}

/* How far both a pixel and its quad are from either side of a slope that they lie on. It must be
 * one slope: where three surfaces meet, the two lie between others along different axes. */
VECTOR_INLINE VecI16
slope_at_pixels (const QuadSurroundings *around, int chunk, VecI16 pixels)
{
  const VecI16 low = min_i16 (pixels, around->own.chunk[chunk]);
  const VecI16 high = max_i16 (pixels, around->own.chunk[chunk]);

  return max_i16 (
      min_i16 (low - around->lowest[0].chunk[chunk], around->highest[0].chunk[chunk] - high),
      min_i16 (low - around->lowest[1].chunk[chunk], around->highest[1].chunk[chunk] - high));
}

/* What the coarse map says of each label at each quad. */
typedef struct {
  bool are_flat; /* it says nothing */
  QuadWords cost[RELAX_MAX_CLASSES];
  /* The labels that may be only the halo of a blurred boundary, and in 32768ths, how surely each
   * lies between two others that both have support. */
  LabelSet halos;
  QuadWords flanked[RELAX_MAX_CLASSES];
  QuadSurroundings surroundings; /* only if there are any */
} Priors;

VECTOR_INLINE void
find_halos (const Sites *sites, const Macroblock *block, const QuadWords *support, LabelSet present,
    Priors *priors)
{
  const Likelihood *likelihood = sites->likelihood;

  FOR_EACH (id, block->live) {
    QuadWords flanks = { 0 };
    bool is_flanked = false;

    FOR_EACH (a, present) {
      FOR_EACH (c, present & likelihood->opposite[id][a]) {
        is_flanked = true;
        for (int i = 0; i < WORD_CHUNKS; i++)
          flanks.chunk[i] =
              max_i16 (flanks.chunk[i], min_i16 (support[a].chunk[i], support[c].chunk[i]));
      }
    }
    if (!is_flanked)
      continue;
    priors->halos |= 1u << id;
    for (int i = 0; i < WORD_CHUNKS; i++) {
      const int16_t full = FLANKING_SUPPORT;
      const VecI16 margin = max_i16 (flanks.chunk[i] - support[id].chunk[i] / 4, (VecI16){ 0 });

      priors->flanked[id].chunk[i] =
          min_i16 (margin, splat_i16 (full - 1)) * (int16_t) (32768 / full);
    }
  }
  if (priors->halos)
    look_around (sites->half_size, block, &priors->surroundings);
}

VECTOR_INLINE void
consult_guide (const Sites *sites, const Macroblock *block, Priors *priors)
{
  const VecU16 lead = splat_u16 (sites->likelihood->coarse_lead * (65536 / SUPPORT_ONE));
  QuadWords support[RELAX_MAX_CLASSES];
  /* The far side of a halo may lie in the next block, and be no candidate in this one. */
  const LabelSet flanks = sites->likelihood->has_halos ? sites->likelihood->active : 0;
  const LabelSet present = measure_support (sites->guide, block, flanks, support);

  FOR_EACH (id, block->live) {
    for (int i = 0; i < WORD_CHUNKS; i++)
      priors->cost[id].chunk[i] =
          (VecI16) multiply_high_u16 ((VecU16) (SUPPORT_ONE - support[id].chunk[i]), lead);
  }
  if (sites->likelihood->has_halos && is_contested (present) &&
      count_members (present | block->live) > 2)
    find_halos (sites, block, support, present, priors);
}
