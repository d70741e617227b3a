/* SPDX-License-Identifier: MIT */
#include "segment/classes/cluster_kernels.h"

#include <float.h>

#include "base/simd/lanes.h"

VECTOR_INLINE void
assign_planes (const Histogram *histogram, int n_planes, const Point *centres, int n_centres,
    Assignment *assignment)
{
  for (int bin = 0; bin < histogram->n_bins; bin += LANES_32) {
    VecF32 nearest = splat_f32 (FLT_MAX), second = nearest;
    VecI32 best = { 0 };

    for (int centre = 0; centre < n_centres; centre++) {
      VecF32 distance = { 0 };

      for (int plane = 0; plane < n_planes; plane++) {
        const VecF32 difference =
            load_f32 (histogram->value[plane] + bin) - centres[centre].plane[plane];

        distance += difference * difference;
      }
      best = select_i32 (distance < nearest, splat_i32 (centre), best);
      second = min_f32 (second, max_f32 (distance, nearest));
      nearest = min_f32 (nearest, distance);
    }
    store_i32 (assignment->centre + bin, best);
    store_f32 (assignment->nearest + bin, nearest);
    store_f32 (assignment->second + bin, second);
  }
}

static void
assign (const Histogram *histogram, const Point *centres, int n_centres, Assignment *assignment)
{
  if (histogram->n_planes == 1)
    assign_planes (histogram, 1, centres, n_centres, assignment);
  else
    assign_planes (histogram, MAX_PLANES, centres, n_centres, assignment);
}

const ClusterKernels ISA_NAME (rlx_cluster_kernels) = {
  .assign = assign,
};
