/* SPDX-License-Identifier: MIT */
#include "edge/evidence/multiscale/ridge_kernels.h"

#include "edge/chains/fragments.h"
#include "edge/evidence/gradient.h"

#define TAN_22_5 13573 /* in 32768ths */

_Static_assert(BAND_ROWS + 2 * FLANK <= MOST_GRADIENT_ROWS, "a band and its flanks are one column");

/* The gradient down the picture at a vector of samples, and in the rows on either side. */
typedef struct {
  VecI16 above, here, below;
} Downward;

/* A candidate is a peak of the gradient's larger part along that part's axis. Unlike a peak of its
 * size, this tells the two sides of the thinnest line apart. With colour it is a peak of that
 * part's size, as the sign may turn on a flank where chroma reaches further than intensity. */
VECTOR_INLINE VecI16
peaks_at (const int16_t *across_at, Downward downward, VecI16 candidate, VecI16 anchor, bool color)
{
  const VecI16 across = load_i16 (across_at), down = downward.here;
  const VecI16 across_size = abs_i16 (across), down_size = abs_i16 (down);
  const Lanes16 level = greater_i16 (down_size, across_size);
  const VecI16 part = choose_i16 (level, down, across), negative = part >> 15;
  const VecI16 before = choose_i16 (level, downward.above, load_i16 (across_at - 1));
  const VecI16 after = choose_i16 (level, downward.below, load_i16 (across_at + 1));
  const VecI16 peak = color ? abs_i16 (part) : part ^ negative;
  const VecI16 size = length_i16 (across_size, down_size);
  const Lanes16 slanted = greater_i16 (min_i16 (across_size, down_size),
      scale_i16 (max_i16 (across_size, down_size), splat_i16 (TAN_22_5)));
  const Lanes16 is_candidate = greater_i16 (size, candidate) &
                               greater_i16 (peak, color ? abs_i16 (before) : before ^ negative) &
                               ~greater_i16 (color ? abs_i16 (after) : after ^ negative, peak);
  VecI16 code = choose_i16 (level, splat_i16 (CANDIDATE), splat_i16 (CANDIDATE | SECTOR_UPRIGHT)) |
                (across >> 15 & SECTOR_LEFTWARD) | (down >> 15 & SECTOR_UPWARD);

  code = choose_i16 (slanted, code + SECTOR_SLANTED, code);
  code = choose_i16 (greater_i16 (size, anchor), code + CANDIDATE_ANCHOR, code);
  return choose_i16 (is_candidate, code, (VecI16){ 0 });
}

/* Down one vector's width of some whole rows of cells. */
VECTOR_INLINE void
find_peaks (const Thresholds *thresholds, const Ridges *ridges, int x, Band rows, bool color)
{
  const ptrdiff_t stride = ridges->down.stride;
  const int16_t *across = plane_row (&ridges->across, rows.first) + x,
                *down = plane_row (&ridges->down, rows.first) + x;
  uint8_t *codes = byte_row (&ridges->candidates, rows.first) + x;
  Downward downward = { .here = load_i16 (down - stride), .below = load_i16 (down) };

  for (int top = rows.first; top < rows.end; top += CELL_SIZE) {
    const VecI16 candidate =
        load_fourfold_i16 (plane_row (&thresholds->candidate, top / CELL_SIZE) + x / CELL_SIZE);
    const VecI16 anchor =
        load_fourfold_i16 (plane_row (&thresholds->anchor, top / CELL_SIZE) + x / CELL_SIZE);

    for (int row = top; row < min_int (top + CELL_SIZE, rows.end);
         row++, across += stride, codes += stride) {
      /* A chain that leaves the band may have its anchor in the next. */
      const bool at_seam = row < LONGEST_STEP || row >= BAND_ROWS - LONGEST_STEP;

      down += stride;
      downward = (Downward){ downward.here, downward.below, load_i16 (down) };
      store_narrowed_u8 (
          codes, peaks_at (across, downward, candidate, at_seam ? candidate : anchor, color));
    }
  }
}

/* The peaks follow one column behind the gradient, while it is still in the nearest cache. */
static void
find (const StripWork *work, const Ridges *shared)
{
  const Ridges ridges = *shared; /* copies that the stores cannot alias */
  const Strip strip = *work->strip;
  const Thresholds thresholds = *work->thresholds;
  const Plane *planes = work->scene->picture.at[strip.scale];
  const bool color = work->scene->n_planes > 1 && strip.scale >= finest_scale (1);

  for (Span span = { 0 }; next_span (&strip.blocks, 0, &span);) {
    const Band rows = strip_rows (&strip, span), wide = { rows.first - FLANK, rows.end + FLANK };
    const Band own = { rows.first - strip.top, rows.end - strip.top };

    for (int x = span.first; x <= span.end; x += LANES_16) {
      const ptrdiff_t at = (own.first - FLANK) * ridges.down.stride + x - FLANK;

      gradient_column (planes, color ? &work->tuning->chroma_gradient : NULL, x - FLANK, wide,
          (GradientColumn){ ridges.across.data + at, ridges.down.data + at, ridges.down.stride });
      if (x > span.first && color)
        find_peaks (&thresholds, &ridges, x - LANES_16, own, true);
      else if (x > span.first)
        find_peaks (&thresholds, &ridges, x - LANES_16, own, false);
    }
    for (int row = own.first; row < own.end && span.end > planes->width; row++)
      memset (byte_row (&ridges.candidates, row) + planes->width, 0, BLOCK_WIDTH);
  }
}

const RidgeKernels ISA_NAME (rlx_ridge_kernels) = { .find = find };
