/* SPDX-License-Identifier: MIT */
#include "edge/evidence/multiscale/ridge_kernels.h"

#include "edge/chains/fragments.h"
#include "edge/evidence/gradient.h"

#define PREFETCH_ROWS 10
#define TAN_22_5 13573 /* in 32768ths */

typedef struct {
  const int16_t *across, *down, *candidate, *anchor;
  ptrdiff_t stride;
} PeakRows;

/* A candidate is a peak of the gradient's larger part along that part's axis. Unlike a peak of its
 * size, this tells the two sides of the thinnest line apart. With colour it is a peak of that
 * part's size, as the sign may turn on a flank where chroma reaches further than intensity. */
VECTOR_INLINE VecI16
peaks_at (const PeakRows *rows, ptrdiff_t x, bool color)
{
  const VecI16 across = load_i16 (rows->across + x), down = load_i16 (rows->down + x);
  const VecI16 across_size = abs_i16 (across), down_size = abs_i16 (down);
  const VecI16 upright = across_size >= down_size;
  const VecI16 part = select_i16 (upright, across, down), negative = part >> 15;
  const VecI16 before = select_i16 (
      upright, load_i16 (rows->across + x - 1), load_i16 (rows->down + x - rows->stride));
  const VecI16 after = select_i16 (
      upright, load_i16 (rows->across + x + 1), load_i16 (rows->down + x + rows->stride));
  const VecI16 is_peak =
      color ? (abs_i16 (part) > abs_i16 (before)) & (abs_i16 (part) >= abs_i16 (after))
            : ((part ^ negative) > (before ^ negative)) & ((part ^ negative) >= (after ^ negative));
  const VecI16 size = length_i16 (across_size, down_size);
  const VecI16 slanted = min_i16 (across_size, down_size) >
                         scale_i16 (max_i16 (across_size, down_size), splat_i16 (TAN_22_5));
  const VecI16 code = CANDIDATE | (across >> 15 & SECTOR_LEFTWARD) | (down >> 15 & SECTOR_UPWARD) |
                      (upright & SECTOR_UPRIGHT) | (slanted & SECTOR_SLANTED) |
                      ((size > load_fourfold_i16 (rows->anchor + (x >> 2))) & CANDIDATE_ANCHOR);

  return code & is_peak & (size > load_fourfold_i16 (rows->candidate + (x >> 2)));
}

VECTOR_INLINE void
find_peaks (const Thresholds *thresholds, const Ridges *ridges, int row, Span span, bool color)
{
  /* A chain that leaves the band may have its anchor in the next. */
  const bool at_seam = row < LONGEST_STEP || row >= BAND_ROWS - LONGEST_STEP;
  const PeakRows rows = { plane_row (&ridges->across, row), plane_row (&ridges->down, row),
    plane_row (&thresholds->candidate, row / CELL_SIZE),
    plane_row (at_seam ? &thresholds->candidate : &thresholds->anchor, row / CELL_SIZE),
    ridges->down.stride };
  uint8_t *candidates = byte_row (&ridges->candidates, row);

  for (ptrdiff_t x = span.first; x < span.end; x += LANES_16)
    store_narrowed_u8 (candidates + x, peaks_at (&rows, x, color));
}

/* Spans are too short for the processor to see them coming, and a large frame is not in cache. */
VECTOR_INLINE void
prefetch_row (const Plane *picture, int y, Span span)
{
  const int16_t *row = plane_row_clamped (picture, y);

  for (int x = span.first - BLOCK_WIDTH; x <= span.end; x += CACHE_LINE_BYTES / (int) sizeof *row)
    __builtin_prefetch (row + x);
}

static void
find (const StripWork *work, const Ridges *shared)
{
  const Ridges ridges = *shared; /* copies that the stores cannot alias */
  const Strip strip = *work->strip;
  const Plane picture = work->scene->picture.at[strip.scale][0];
  const bool color = work->scene->n_planes > 1 && strip.scale >= finest_scale (1);

  for (Span span = { 0 }; next_span (&strip.blocks, 0, &span);) {
    const Span wide = { span.first - FLANK, span.end + FLANK };
    const Band rows = strip_rows (&strip, span);

    for (int y = rows.first - FLANK - TAPS / 2; y < rows.first + PREFETCH_ROWS - FLANK; y++)
      prefetch_row (&picture, y, span);
    for (int y = rows.first - FLANK; y < rows.end + FLANK; y++) {
      int16_t *across = plane_row (&ridges.across, y - strip.top),
              *down = plane_row (&ridges.down, y - strip.top);

      prefetch_row (&picture, min_int (y + PREFETCH_ROWS, rows.end + FLANK + 1), span);
      gradient_row (&picture, y, wide, across, down);
      if (color)
        add_chroma (work->scene->picture.at[strip.scale], work->tuning->chroma_gradient,
            &ridges.chroma, y, wide, across, down);
    }
    for (int row = rows.first - strip.top; row < rows.end - strip.top; row++) {
      if (color)
        find_peaks (work->thresholds, &ridges, row, span, true);
      else
        find_peaks (work->thresholds, &ridges, row, span, false);
      if (span.end > picture.width)
        memset (byte_row (&ridges.candidates, row) + picture.width, 0, BLOCK_WIDTH);
    }
  }
}

const RidgeKernels ISA_NAME (rlx_ridge_kernels) = { .find = find };
