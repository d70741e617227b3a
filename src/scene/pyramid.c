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

void
rlx_pyramid_reduce (const Pyramid *pyramid, Isa isa, int plane, int coarsest_y, BandList spans)
{
  const PictureKernels *kernels = ISA_KERNELS (rlx_picture_kernels, isa);

  for (Scale scale = finest_scale (plane); scale < N_SCALES && spans.first < spans.end; scale++) {
    const Plane *to = &pyramid->at[scale][plane];
    const Band rows = plane_band (to, 1 << (SCALE_SIXTEENTH - scale), coarsest_y);

    for (int y = rows.first; y < rows.end; y++) {
      if (scale > finest_scale (plane))
        plane_prefetch_row (to, y + 2);
      for (const Band *span = spans.first; span < spans.end && scale > finest_scale (plane);
           span++) {
        const Plane *from = &pyramid->at[scale - 1][plane];
        const int x = span->first >> scale;

        kernels->halve (plane_row (from, 2 * y) + 2 * x,
            plane_row_clamped (from, 2 * y + 1) + 2 * x, divide_up (span->end, 1 << scale) - x,
            plane_row (to, y) + x);
      }
      kernels->extend (plane_row (to, y), to->width);
    }
  }
}
