/* SPDX-License-Identifier: MIT */
#include "segment/belief/screen_kernels.h"

#include "segment/belief/weights.h"

#define BLOCK_CELLS (BLOCK_SIDE / CELL_SIZE)
#define STRIP_PIXELS (STRIP_BLOCKS * BLOCK_SIDE)
#define STRIP_CELLS (STRIP_BLOCKS * BLOCK_CELLS)

/* A label that the coarse map lacks must also make up for this much of the support of the pixels
 * around it. */
#define STRANGER_GAP (FULL_SUPPORT / 2)

/* Each array ends up with a value for each block at its start. */
typedef struct {
  int16_t low[MAX_PLANES][STRIP_PIXELS], high[MAX_PLANES][STRIP_PIXELS]; /* without shading */
  int16_t heaviest[STRIP_CELLS];                                         /* half the weight */
  LabelSet own[STRIP_BLOCKS], near[STRIP_BLOCKS]; /* coarse labels in it, and within a site of it */
} BlockSummary;

/* Whether any is, of the blocks under a vector of samples of `scale`. */
VECTOR_INLINE bool
is_due (const BlockStrip *strip, int x, Scale scale)
{
  return strip->due >> ((unsigned) x << scale) / BLOCK_SIDE &
         all_below (divide_up (LANES_16 << scale, BLOCK_SIDE));
}

VECTOR_INLINE int16_t *
strip_row (const BlockStrip *strip, const Plane *plane, Scale scale, int y)
{
  return plane_row_clamped (plane, (strip->y * BLOCK_SIDE >> scale) + y) +
         (strip->x * BLOCK_SIDE >> scale);
}

/* From samples of `scale` to the least or the most of each block. */
VECTOR_INLINE void
fold (int16_t *values, Scale scale, bool most)
{
  UNROLLED
  for (int count = STRIP_PIXELS >> scale >> 1; count >= STRIP_BLOCKS; count /= 2) {
    for (int i = 0; i < count; i += LANES_16) {
      const VecI16 a = load_i16 (values + 2 * i), b = load_i16 (values + 2 * i + LANES_16);

      store_i16 (
          values + i, most ? pair_peaks (a, b) : min_i16 (evens_i16 (a, b), odds_i16 (a, b)));
    }
  }
}

static uint64_t
find_changed (const BlockStrip *strip)
{
  int16_t forgotten[STRIP_CELLS];
  uint64_t changed = 0;

  for (int x = 0; x < STRIP_CELLS; x += LANES_16) {
    VecI16 remembered = splat_i16 (-1);

    UNROLLED
    for (int y = 0; y < BLOCK_CELLS; y++) {
      if (x < strip->n_blocks * BLOCK_CELLS)
        remembered &= load_i16 (strip_row (strip, strip->sites->remembered, SCALE_CELL, y) + x);
    }
    store_i16 (forgotten + x, ~remembered);
  }
  fold (forgotten, SCALE_CELL, false);
  for (int block = 0; block < STRIP_BLOCKS; block += LANES_8) {
    changed |= mask_bits_8 ((VecI8) evens_u8 ((VecU8) load_i16 (forgotten + block),
                   (VecU8) load_i16 (forgotten + block + LANES_16)))
               << block;
  }
  return changed;
}

VECTOR_INLINE void
weigh_cells (const BlockStrip *strip, BlockSummary *summary)
{
  const Sites *sites = strip->sites;
  const Weighing weighing = sites->likelihood->weighing;
  const Scale coarse = sites->guide->scale;
  const int octaves = (int) coarse - SCALE_CELL,
            width = strip->sigma->width - strip->x * BLOCK_CELLS;
  const int n_rows = min_int (BLOCK_CELLS, strip->sigma->height - strip->y * BLOCK_CELLS);

  for (int x = 0; x < STRIP_CELLS; x += LANES_16) {
    const VecI16 inside = (VecI16){ EACH_LANE_16 (LANE_SAME) } < (int16_t) (width - x);
    VecI16 heaviest = { 0 };

    for (int y = 0; y < n_rows && is_due (strip, x, SCALE_CELL); y++) {
      const VecI16 weights = weigh (&weighing,
          load_i16 (strip_row (strip, strip->sigma, SCALE_CELL, y) + x),
          sites->boost ? load_i16 (strip_row (strip, sites->boost, SCALE_CELL, y) + x)
                       : (VecI16){ 0 },
          load_stretched_i16 (strip_row (strip, strip->texture, coarse, y >> octaves), x, octaves));

      store_i16 (strip_row (strip, sites->weights, SCALE_CELL, y) + x, weights);
      heaviest = max_i16 (heaviest, (VecI16) ((VecU16) weights >> 1) & inside);
    }
    store_i16 (summary->heaviest + x, heaviest);
  }
  fold (summary->heaviest, SCALE_CELL, true);
}

VECTOR_INLINE void
find_ranges (const BlockStrip *strip, int plane, Scale scale, BlockSummary *summary)
{
  const Sites *sites = strip->sites;
  const int side = CELL_SIZE >> scale;
  const int16_t *rows[BLOCK_SIDE], *boosts[BLOCK_CELLS] = { NULL };

  for (int y = 0; y < BLOCK_CELLS * side; y++)
    rows[y] = strip_row (strip, sites->values[plane], scale, y);
  for (int y = 0; y < BLOCK_CELLS && sites->boost; y++)
    boosts[y] = strip_row (strip, sites->boost, SCALE_CELL, y);
  for (int x = 0; x < STRIP_PIXELS >> scale; x += LANES_16) {
    VecI16 low = splat_i16 (UNITS_MAX), high = { 0 };

    if (is_due (strip, x, scale)) {
      UNROLLED
      for (int cell = 0; cell < BLOCK_CELLS; cell++) {
        VecI16 least = load_i16 (rows[cell * side] + x), most = least;

        UNROLLED
        for (int y = 1; y < side; y++) {
          least = min_i16 (least, load_i16 (rows[cell * side + y] + x));
          most = max_i16 (most, load_i16 (rows[cell * side + y] + x));
        }
        if (boosts[0]) {
          const VecI16 boost = load_stretched_i16 (boosts[cell], x, SCALE_CELL - (int) scale);

          least = flatten_i16 (least, plane, boost);
          most = flatten_i16 (most, plane, boost);
        }
        low = min_i16 (low, least);
        high = max_i16 (high, most);
      }
    }
    store_i16 (summary->low[plane] + x, low);
    store_i16 (summary->high[plane] + x, high);
  }
  fold (summary->low[plane], scale, false);
  fold (summary->high[plane], scale, true);
}

/* `side` is the sites to a block. */
VECTOR_INLINE void
find_coarse_labels (const BlockStrip *strip, int side, BlockSummary *summary)
{
  /* For each column of sites. */
  LabelSet inner[STRIP_CELLS + 2] = { 0 }, outer[STRIP_CELLS + 2] = { 0 };
  const uint8_t *rows[BLOCK_CELLS + 2];

  for (int y = 0; y < side + 2; y++)
    rows[y] = guide_row (strip->sites->guide, strip->y * side + y - 1) + strip->x * side - 1;
  for (int x = 0; x < strip->n_blocks * side + 2; x++) {
    LabelSet labels = 0;

    for (int y = 1; y <= side; y++)
      labels |= 1u << rows[y][x];
    inner[x] = labels;
    outer[x] = labels | 1u << rows[0][x] | 1u << rows[side + 1][x];
  }
  memset (summary->own, 0, sizeof summary->own);
  memset (summary->near, 0, sizeof summary->near);
  for (int block = 0; block < strip->n_blocks; block++) {
    summary->near[block] = outer[block * side] | outer[block * side + side + 1];
    for (int x = 1; x <= side; x++) {
      summary->own[block] |= inner[block * side + x];
      summary->near[block] |= outer[block * side + x];
    }
  }
}

/* One class for each lane. */
typedef struct {
  VecF32 mean[MAX_PLANES], steps_per_unit[MAX_PLANES], handicap;
} Rivals;

VECTOR_INLINE Rivals
rivals_of (const Likelihood *likelihood, int n_planes, VecI32 only_member)
{
  Rivals rivals = { 0 };

  FOR_EACH (id, likelihood->active) {
    const VecI32 chosen = only_member == (int32_t) (1u << id);

    rivals.handicap = select_f32 (chosen, splat_f32 (likelihood->handicap[id]), rivals.handicap);
    UNROLLED
    for (int plane = 0; plane < n_planes; plane++) {
      rivals.mean[plane] =
          select_f32 (chosen, splat_f32 (likelihood->mean[plane][id]), rivals.mean[plane]);
      rivals.steps_per_unit[plane] = select_f32 (
          chosen, splat_f32 (likelihood->steps_per_unit[plane][id]), rivals.steps_per_unit[plane]);
    }
  }
  return rivals;
}

/* A label joins the coarse map's if, at the end of the block's range, it would lead one of those by
 * more than the support that it lacks. */
VECTOR_INLINE VecI32
find_candidates (const Likelihood *likelihood, const BlockSummary *summary, int n_planes, int at)
{
  const VecI32 own = load_i32 ((const int32_t *) summary->own + at);
  const VecI32 near = load_i32 ((const int32_t *) summary->near + at);
  const Rivals rivals = rivals_of (likelihood, n_planes, own & (VecI32) - (VecU32) own);
  /* Steps, twice over, and weights are in 65536ths. */
  const VecF32 weight = load_i16_as_f32 (summary->heaviest + at) * (2 * 0x1p-48f);
  VecF32 low[MAX_PLANES], high[MAX_PLANES];
  VecI32 found = own;

  UNROLLED
  for (int plane = 0; plane < n_planes; plane++) {
    low[plane] = load_i16_as_f32 (summary->low[plane] + at);
    high[plane] = load_i16_as_f32 (summary->high[plane] + at);
  }
  FOR_EACH (id, likelihood->active) {
    const VecI32 member = splat_i32 ((int32_t) (1u << id));
    const VecI32 in_reach = (low[0] < likelihood->highest[id]) & (high[0] > likelihood->lowest[id]);
    VecF32 lead = { 0 };

    UNROLLED
    for (int plane = 0; plane < n_planes; plane++) {
      const VecF32 mean = splat_f32 (likelihood->mean[plane][id]);
      const VecF32 value = select_f32 (mean < rivals.mean[plane], low[plane], high[plane]);
      const VecF32 theirs = (value - rivals.mean[plane]) * rivals.steps_per_unit[plane];
      const VecF32 ours = (value - mean) * (float) likelihood->steps_per_unit[plane][id];

      lead += theirs * theirs - ours * ours;
    }
    lead = lead * weight + rivals.handicap - (float) likelihood->handicap[id];
    found |= (near & member & (lead > 0)) |
             (member & in_reach & (lead > (float) (likelihood->coarse_lead + STRANGER_GAP)));
  }
  return found;
}

static void
screen (const BlockStrip *strip, LabelSet candidates[STRIP_BLOCKS])
{
  const Likelihood *likelihood = strip->sites->likelihood;
  const Scale scale = strip->sites->guide->scale;
  BlockSummary summary;

  memset (candidates, 0, STRIP_BLOCKS * sizeof *candidates);
  if (!strip->due)
    return;
  weigh_cells (strip, &summary);
  find_ranges (strip, 0, SCALE_FULL, &summary);
  for (int plane = 1; plane < likelihood->n_planes; plane++)
    find_ranges (strip, plane, SCALE_HALF, &summary);
  /* Constants let the loops be vectorised. */
  if (scale == SCALE_CELL)
    find_coarse_labels (strip, BLOCK_SIDE >> SCALE_CELL, &summary);
  else if (scale == SCALE_EIGHTH)
    find_coarse_labels (strip, BLOCK_SIDE >> SCALE_EIGHTH, &summary);
  else
    find_coarse_labels (strip, BLOCK_SIDE >> SCALE_SIXTEENTH, &summary);

  for (int at = 0; at < STRIP_BLOCKS; at += LANES_32) {
    const int32_t due = (int32_t) (strip->due >> at & all_below (LANES_32));
    const VecI32 lanes = 1 << (VecI32){ EACH_LANE_32 (LANE_SAME) };

    if (due) {
      store_i32 ((int32_t *) candidates + at,
          ((lanes & due) != 0) &
              (likelihood->n_planes == 1 ? find_candidates (likelihood, &summary, 1, at)
                                         : find_candidates (likelihood, &summary, MAX_PLANES, at)));
    }
  }
}

/* Returns how many pixels have any of `labels`. */
VECTOR_INLINE int
count_some (
    const uint8_t *corner, ptrdiff_t stride, Rect area, LabelSet labels, LabelCounts *counts)
{
  int total = 0;

  FOR_EACH (id, labels) {
    int sum = 0;

    /* A byte counts this many vectors. */
    for (int left = 0; left < area.width; left += UINT8_MAX / BLOCK_SIDE * LANES_8) {
      VecU8 found = { 0 };

      for (int x = left; x < min_int (left + UINT8_MAX / BLOCK_SIDE * LANES_8, area.width);
           x += LANES_8) {
        VecU8 column[2] = { { 0 } };

#pragma GCC unroll 16
        for (int y = 0; y < area.height; y++)
          column[y % 2] -= (VecU8) (load_u8 (corner + y * stride + x) == (uint8_t) id);
        found += (column[0] + column[1]) & (VecU8) ((VecI8){ EACH_LANE_8 (LANE_SAME) } <
                                                    (int8_t) min_int (area.width - x, LANES_8));
      }
      sum += sum_lanes_u8 (found);
    }
    counts->of[id] = (uint16_t) sum;
    total += sum;
  }
  return total;
}

/* The labels that the area had before are nearly always all that it has. */
static void
count (const ByteMap *map, Rect area, LabelSet labels, LabelCounts *counts)
{
  const uint8_t *const corner = byte_row (map, area.y) + area.x;
  LabelSet likely = 0;
  int rest = area.width * area.height;

  FOR_EACH (id, labels)
    likely |= (LabelSet) (counts->of[id] > 0) << id;
  *counts = (LabelCounts){ 0 };
  rest -= area.height == BLOCK_SIDE
              ? count_some (corner, map->stride,
                    (Rect){ .width = area.width, .height = BLOCK_SIDE }, likely, counts)
              : count_some (corner, map->stride, area, likely, counts);
  if (rest > 0)
    rest -= count_some (corner, map->stride, area, labels & ~likely, counts);
  counts->of[*corner % RELAX_MAX_CLASSES] += (uint16_t) rest;
}

const ScreenKernels ISA_NAME (rlx_screen_kernels) = {
  .find_changed = find_changed,
  .screen = screen,
  .count = count,
};
