/* SPDX-License-Identifier: MIT */
#include "segment/classes/standout_kernels.h"

#include "base/simd/squares.h"
#include "segment/shading/boost_vectors.h"
#include "segment/slopes.h"

#define ACROSS (PART_COLUMNS / LANES_16) /* vectors */

VECTOR_INLINE VecI16
boldness_at (const StandoutSearch *search, int n_planes, int x, int y)
{
  const Plane *cells = search->scene->picture.at[SCALE_CELL];
  VecI16 values[MAX_PLANES], nearest = splat_i16 (INT16_MAX), steepest = { 0 };

  UNROLLED
  for (int plane = 0; plane < n_planes; plane++) {
    values[plane] = load_i16 (plane_row (&cells[plane], y) + x);
    if (search->boost)
      values[plane] =
          flatten_i16 (values[plane], plane, load_i16 (plane_row (search->boost, y) + x));
  }
  for (int i = 0; i < search->n_means; i++) {
    VecI16 chroma = { 0 };

    UNROLLED
    for (int plane = 1; plane < n_planes; plane++)
      chroma = max_i16 (chroma, abs_i16 (values[plane] - search->means[i][plane]));
    nearest = min_i16 (nearest, max_i16 (abs_i16 (values[0] - search->means[i][0]),
                                    n_planes > 1 ? stretched (chroma, 1) : chroma));
  }
  if (!any_i8 ((VecI8) (nearest > search->least)))
    return (VecI16){ 0 };

  UNROLLED
  for (int plane = 0; plane < n_planes; plane++)
    steepest = max_i16 (steepest, stretched (slope_in_plane (&cells[plane], x, y), plane));
  nearest -= steepest;
  return nearest & (nearest > search->least) &
         load_i16 (plane_row (&search->scene->validity, y) + x) &
         ((VecI16){ EACH_LANE_16 (LANE_SAME) } < (int16_t) (cells->width - x));
}

static BoldestCell
search_part (const StandoutSearch *search, int left, int top)
{
  const int n_rows = min_int (PART_ROWS, search->scene->validity.height - top);
  VecI16 boldness[PART_ROWS * ACROSS], most = { 0 };
  BoldestCell found = { 0 };

  for (int i = 0; i < n_rows * ACROSS; i++) {
    const int x = left + i % ACROSS * LANES_16, y = top + i / ACROSS;

    boldness[i] = search->scene->n_planes == 1 ? boldness_at (search, 1, x, y)
                                               : boldness_at (search, MAX_PLANES, x, y);
    most = max_i16 (most, boldness[i]);
  }
  found.boldness = INT16_MAX - least_lane_i16 (INT16_MAX - most);
  for (int i = 0; i < n_rows * ACROSS && found.boldness > 0; i++) {
    const uint64_t boldest = mask_bits_8 ((VecI8) (boldness[i] == (int16_t) found.boldness));

    found.n_cells +=
        count_bits (mask_bits_8 ((VecI8) (boldness[i] > (int16_t) (found.boldness / 2)))) / 2;
    if (boldest) {
      found.x = left + i % ACROSS * LANES_16 + (63 - __builtin_clzll (boldest)) / 2;
      found.y = top + i / ACROSS;
    }
  }
  return found;
}

const StandoutKernels ISA_NAME (rlx_standout_kernels) = {
  .search = search_part,
};
