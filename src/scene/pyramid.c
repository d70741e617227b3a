/* SPDX-License-Identifier: MIT */
#include "scene/pyramid.h"

#include "scene/picture_kernels.h"

Pyramid
rlx_pyramid_new (Arena *arena, int width, int height, int n_planes)
{
  Pyramid pyramid = { .n_planes = n_planes };

  for (int plane = 0; plane < n_planes; plane++) {
    for (Scale scale = finest_scale (plane); scale < N_SCALES; scale++)
      pyramid.at[scale][plane] =
          rlx_plane_new (arena, divide_up (width, 1 << scale), divide_up (height, 1 << scale));
  }
  return pyramid;
}

void
rlx_pyramid_fill (const Pyramid *pyramid, int16_t value)
{
  for (int plane = 0; plane < pyramid->n_planes; plane++) {
    for (Scale scale = finest_scale (plane); scale < N_SCALES; scale++)
      rlx_plane_fill (
          &pyramid->at[scale][plane], (Band){ 0, pyramid->at[scale][plane].height }, value);
  }
}

/* Cells of intensity come straight from the pixels, as they must where there is no half scale. */
static void
reduce_row (const Pyramid *pyramid, const PictureKernels *kernels, int plane, Scale scale, int y,
    Band columns)
{
  const Plane *finer = &pyramid->at[scale - 1][plane];
  int16_t *to = plane_row (&pyramid->at[scale][plane], y);

  if (plane == 0 && scale == SCALE_CELL) {
    const CellRows rows = pyramid_cell_rows (pyramid, 0, y);

    kernels->quarter ((const int16_t *const *) rows.pixels, columns, to);
  } else {
    kernels->halve (plane_row (finer, 2 * y) + 2 * columns.first,
        plane_row_clamped (finer, 2 * y + 1) + 2 * columns.first, columns.end - columns.first,
        to + columns.first);
  }
}

void
rlx_pyramid_reduce (
    const Pyramid *pyramid, Isa isa, int plane, Scale from, int coarsest_y, BandList spans)
{
  const PictureKernels *kernels = ISA_KERNELS (rlx_picture_kernels, isa);

  for (Scale scale = from; scale < N_SCALES && spans.first < spans.end; scale++) {
    const Plane *to = &pyramid->at[scale][plane];
    const Band rows = plane_band (to, 1 << (SCALE_SIXTEENTH - scale), coarsest_y);

    for (const Band *span = spans.first; span < spans.end && scale > from; span++) {
      for (int y = rows.first; y < rows.end; y++)
        reduce_row (pyramid, kernels, plane, scale, y,
            (Band){ span->first >> scale, divide_up (span->end, 1 << scale) });
    }
    kernels->extend_rows (to, rows);
  }
}
