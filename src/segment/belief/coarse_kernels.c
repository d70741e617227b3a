/* SPDX-License-Identifier: MIT */
#include "segment/belief/coarse_kernels.h"

#include "segment/belief/weights.h"
#include "segment/slopes.h"

/* From the cell at the middle of each site. */
VECTOR_INLINE VecI16
load_middle_cells (const Plane *cells, int x, int y, int octaves)
{
  const int middle = (1 << octaves) / 2;

  return load_thinned_i16 (plane_row_clamped (cells, (y << octaves) + middle) + middle, x, octaves);
}

static void
read (const CoarseSites *sites, const Weighing *weighing, int y)
{
  const Scene *scene = sites->scene;
  const int octaves = (int) sites->scale - SCALE_CELL;

  for (int x = 0; x < sites->weights.width; x += LANES_16) {
    const VecI16 boost =
        sites->boost ? load_middle_cells (sites->boost, x, y, octaves) : (VecI16){ 0 };
    VecI16 steepest = { 0 };

    for (int plane = 0; plane < scene->n_planes; plane++) {
      const Plane *from = &scene->picture.at[sites->scale][plane];
      const VecI16 value = load_i16 (plane_row (from, y) + x);

      steepest = max_i16 (steepest, stretched (slope_in_plane (from, x, y), plane));
      store_i16 (plane_row (&sites->values[plane], y) + x, flatten_i16 (value, plane, boost));
    }
    store_i16 (plane_row (&sites->weights, y) + x,
        weigh (weighing, load_middle_cells (&scene->sigma, x, y, octaves), boost, steepest));
  }
}

const CoarseKernels ISA_NAME (rlx_coarse_kernels) = {
  .read = read,
};
