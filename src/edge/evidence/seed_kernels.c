/* SPDX-License-Identifier: MIT */
#include "edge/evidence/seed_kernels.h"

#include "base/simd/bytes.h"
#include "edge/evidence/blur.h"
#include "edge/vectors.h"

#define PREFETCH_ROWS 6
#define TIE 3 /* working units */

#define CROWD_EDGE_FROM 176 /* about what relaxation would keep there */

_Static_assert(SPAN_MARGIN >= MAX_BLUR_RADIUS + 2, "the blur reads beyond the margin");

VECTOR_INLINE int16_t *
ring_row (const Plane *ring, int y)
{
  return plane_row (ring, y & (RING_ROWS - 1));
}

typedef struct {
  const int16_t *above, *on, *below;
} Rows;

VECTOR_INLINE Rows
rows_around (const Plane *ring, int y)
{
  return (Rows){ ring_row (ring, y - 1), ring_row (ring, y), ring_row (ring, y + 1) };
}

VECTOR_INLINE VecI16
difference_across (Rows rows, ptrdiff_t x)
{
  return load_i16 (rows.on + x + 1) - load_i16 (rows.on + x - 1);
}

VECTOR_INLINE VecI16
difference_down (Rows rows, ptrdiff_t x)
{
  return load_i16 (rows.below + x) - load_i16 (rows.above + x);
}

VECTOR_INLINE void
blur_plane_row (const SeedWork *work, int plane, int y, Span span)
{
  blur_row (plane ? &work->tuning->chroma_blur : &work->tuning->blur, work->mean_rows[plane] + y,
      span, work->rings->spare.data, ring_row (&work->rings->blurred[plane], y));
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
double_width (const int16_t *from, ptrdiff_t x, int16_t *to)
{
  const VecI16 near = load_i16 (from + x), sign = near & 1;
  const VecI16 even = (interpolate (near, load_i16 (from + x - 1)) & ~1) | sign;
  const VecI16 odd = (interpolate (near, load_i16 (from + x + 1)) & ~1) | sign;

  store_i16 (to + 2 * x, zip_low_i16 (even, odd));
  store_i16 (to + 2 * x + LANES_16, zip_high_i16 (even, odd));
}

/* Of chroma row y, once the rows around it are blurred. */
static void
chroma_gradient (const SeedWork *work, int y, Span span)
{
  const SeedRings *rings = work->rings;
  const ChromaWeight weight = work->tuning->chroma_gradient;
  const Rows cb = rows_around (&rings->blurred[1], y), cr = rows_around (&rings->blurred[2], y);
  int16_t *across = plane_row (&rings->spare, 0), *down = plane_row (&rings->spare, 1);
  int16_t *wide_across = ring_row (&rings->chroma_across, y),
          *wide_down = ring_row (&rings->chroma_down, y);

  for (ptrdiff_t x = span.first; x < span.end; x += LANES_16) {
    store_i16 (
        across + x, chroma_part (difference_across (cb, x), difference_across (cr, x), weight));
    store_i16 (down + x, chroma_part (difference_down (cb, x), difference_down (cr, x), weight));
  }
  for (ptrdiff_t x = span.first; x < span.end; x += LANES_16) {
    double_width (across, x, wide_across);
    double_width (down, x, wide_down);
  }
}

/* One part of the joint gradient. Intensity gives the sign unless it has next to nothing to say. */
VECTOR_INLINE VecI16
add_chroma (VecI16 luma, const int16_t *near_row, const int16_t *far_row, ptrdiff_t x)
{
  const VecI16 near = load_i16 (near_row + x), chroma = interpolate (near, load_i16 (far_row + x));
  const VecI16 negative = select_i16 (abs_i16 (luma) > chroma >> 2, luma >> 15, -(near & 1));

  return (length_i16 (abs_i16 (luma), chroma) ^ negative) - negative;
}

/* Of row y, once the rows around it are blurred. */
VECTOR_INLINE void
gradient (const SeedWork *work, int y, Span span, bool color, bool prior)
{
  const SeedRings *rings = work->rings;
  const Rows blurred = rows_around (&rings->blurred[0], y);
  const int near_y = y >> 1, far_y = y & 1 ? near_y + 1 : near_y - 1;
  const int16_t *near_across = ring_row (&rings->chroma_across, near_y),
                *far_across = ring_row (&rings->chroma_across, far_y);
  const int16_t *near_down = ring_row (&rings->chroma_down, near_y),
                *far_down = ring_row (&rings->chroma_down, far_y);
  const uint8_t *probability = prior ? byte_row (work->prior, y) : NULL;
  const int16_t *remembered =
      plane_row_clamped (&work->scene->remembered, y / CELL_SIZE) + span.first / CELL_SIZE;
  const VecI16 lead = splat_i16 (work->tuning->prior_lead);
  int16_t *across_row = ring_row (&rings->across, y), *down_row = ring_row (&rings->down, y);
  int16_t *size_row = ring_row (&rings->size, y), *prior_row = ring_row (&rings->prior, y);

  for (ptrdiff_t x = span.first; x < span.end; x += LANES_16, remembered += LANES_16 / CELL_SIZE) {
    VecI16 across = difference_across (blurred, x), down = difference_down (blurred, x), size;

    if (color) {
      across = add_chroma (across, near_across, far_across, x);
      down = add_chroma (down, near_down, far_down, x);
    }
    size = length_i16 (abs_i16 (across), abs_i16 (down));
    if (prior) {
      const VecI16 before =
          (VecI16) load_widened_u8 (probability + x) & load_fourfold_i16 (remembered);

      /* The lead keeps an edge from hopping between two pixels that are nearly tied. */
      size = add_saturated_i16 (size, scale_i16 (size, before * lead));
      store_i16 (prior_row + x, before);
    }
    store_i16 (across_row + x, across);
    store_i16 (down_row + x, down);
    store_i16 (size_row + x, size);
  }
}

/* Above zero for a maximum. A sharp step ties two pixels but for rounding, and the first wins. */
VECTOR_INLINE VecI16
lead_over (VecI16 size, const int16_t *before, const int16_t *after)
{
  return sub_saturated_i16 (
      size - TIE, max_i16 (load_i16 (before), load_i16 (after) - (2 * TIE + 1)));
}

/* Keeps the maxima of row y's gradient across the edge, once the rows around it have theirs. */
VECTOR_INLINE void
thin (const SeedWork *work, int y, Span span, bool prior)
{
  const SeedRings *rings = work->rings;
  const Rows sizes = rows_around (&rings->size, y);
  const int16_t *across_row = ring_row (&rings->across, y), *down_row = ring_row (&rings->down, y);
  const int16_t *prior_row = ring_row (&rings->prior, y);
  const int16_t *gain =
      plane_row (work->gains, y % TILE_HEIGHT / CELL_SIZE) + span.first / CELL_SIZE;
  const VecU16 first_step = splat_u16 (work->tuning->first_step);
  const VecI16 prior_steps = splat_i16 (work->tuning->prior_steps);
  uint8_t *seeds = byte_row (work->seeds, y);

  for (ptrdiff_t x = span.first; x < span.end; x += LANES_16, gain += LANES_16 / CELL_SIZE) {
    const VecI16 size = load_i16 (sizes.on + x), across = load_i16 (across_row + x),
                 down = load_i16 (down_row + x);
    const VecI16 across_size = abs_i16 (across), down_size = abs_i16 (down);
    VecU16 steps = seed_steps (size, load_fourfold_i16 (gain));
    /* Near 45 degrees a maximum either way will do, or diagonal edges would break up. */
    const VecI16 upright = min_i16 (lead_over (size, sizes.on + x - 1, sizes.on + x + 1),
        across_size - down_size + (down_size >> 2));
    const VecI16 level = min_i16 (lead_over (size, sizes.above + x, sizes.below + x),
        down_size - across_size + (across_size >> 2));
    const VecI16 is_upright = (level <= 0) | ((upright > 0) & (across_size >= down_size));
    /* Less one: right or left by the sign downwards, up or down by the sign across. */
    const VecI16 label = select_i16 (is_upright, (across >> 15 & 2) + 1, down >> 15 & 2);
    VecI16 probability;

    if (prior)
      steps = add_saturated_u16 (steps, (VecU16) scale_i16 (load_i16 (prior_row + x), prior_steps));
    steps = sub_saturated_u16 (steps, first_step);
    probability = (VecI16) (steps - sub_saturated_u16 (steps, splat_u16 (SEED_STEPS)));
    store_narrowed_u8 (seeds + x,
        (probability * 4 + label) & (min_i16 (max_i16 (upright, level), probability) > 0));
  }
}

/* Spans are too short for the processor to see them coming, and a large frame is not in cache. */
VECTOR_INLINE void
prefetch_row (const SeedWork *work, int y, Span wide, bool prior)
{
  const int16_t *mean = work->mean_rows[0][y + work->tuning->blur.radius + 2];
  const int16_t *remembered = plane_row_clamped (&work->scene->remembered, (y + 1) / CELL_SIZE);

  for (int x = wide.first & -CACHE_LINE_BYTES; x < wide.end; x += CACHE_LINE_BYTES) {
    __builtin_prefetch (mean + x);
    __builtin_prefetch (mean + x + CACHE_LINE_BYTES / 2);
    __builtin_prefetch (byte_row (work->seeds, max_int (y, 0)) + x, 1);
    if (prior) {
      __builtin_prefetch (byte_row (work->prior, y + 1) + x);
      __builtin_prefetch (remembered + x / CELL_SIZE);
    }
  }
}

/* Streams the rows through every stage while they are in cache. Each stage runs a row ahead of the
 * next, so a block that does not resume starts a few rows early. */
VECTOR_INLINE void
stream (const SeedWork *work, Band rows, Span span, bool resume, bool color, bool prior)
{
  const Span wide = { span.first - SPAN_MARGIN, span.end + SPAN_MARGIN };
  const Span half = { wide.first / 2, wide.end / 2 };

  for (int y = rows.first - (resume ? 0 : 2); y < min_int (rows.first + PREFETCH_ROWS, rows.end);
       y++)
    prefetch_row (work, y, wide, prior);
  for (int y = resume ? rows.first : rows.first - 8; y < rows.end; y++) {
    if (y >= rows.first && y + PREFETCH_ROWS < rows.end)
      prefetch_row (work, y + PREFETCH_ROWS, wide, prior);
    if (color && y % 2 == 0) {
      blur_plane_row (work, 1, y / 2 + 2, half);
      blur_plane_row (work, 2, y / 2 + 2, half);
      if (y >= rows.first - 4)
        chroma_gradient (work, y / 2 + 1, half);
    }
    if (y >= rows.first - 4)
      blur_plane_row (work, 0, y + 2, wide);
    if (y >= rows.first - 2)
      gradient (work, y + 1, wide, color, prior);
    if (y >= rows.first)
      thin (work, y, span, prior);
  }
}

/* A tile this crowded is texture, which has no lines for relaxation to follow. Settling its seeds
 * at once bounds the time of the worst picture. */
VECTOR_INLINE void
settle_if_crowded (const SeedWork *work, Band rows, int first)
{
  const int end = min_int (first + TILE_WIDTH, work->scene->width);
  int unsettled = 0;

  for (int y = rows.first; y < rows.end; y++) {
    for (int x = first; x < first + TILE_WIDTH; x += LANES_8) {
      const uint64_t bits = mask_bits_8 (is_unsettled (load_u8 (byte_row (work->seeds, y) + x)));

      unsettled += count_bits (bits & ((UINT64_C (1) << max_int (end - x, 0)) - 1));
    }
  }
  for (int y = rows.first; unsettled > CROWDED_TILE && y < rows.end; y++) {
    uint8_t *seeds = byte_row (work->seeds, y) + first;

    for (int x = 0; x < TILE_WIDTH; x++)
      seeds[x] = seeds[x] >= CROWD_EDGE_FROM ? seeds[x] | SEED_PROBABILITY : 0;
  }
}

static void
seed (const SeedWork *work, Band rows, Span span, bool resume)
{
  if (work->scene->n_planes > 1)
    stream (work, rows, span, resume, true, work->prior);
  else if (work->prior)
    stream (work, rows, span, resume, false, true);
  else
    stream (work, rows, span, resume, false, false);
  for (int x = span.first; x < span.end; x += TILE_WIDTH)
    settle_if_crowded (work, rows, x);
}

const SeedKernels ISA_NAME (rlx_seed_kernels) = { .seed = seed };
