/* SPDX-License-Identifier: MIT */
#include "segment/classes/cluster_kernels.h"

#include <float.h>

#include "base/simd/lanes.h"

#define PARTS (BIN_ALIGN / LANES_32)

VECTOR_INLINE float
total_of (const VecF32 sums[PARTS])
{
  float lanes[BIN_ALIGN];

  memcpy (lanes, sums, sizeof lanes);
  UNROLLED
  for (int count = BIN_ALIGN / 2; count > 0; count /= 2) {
    for (int i = 0; i < count; i++)
      lanes[i] += lanes[i + count];
  }
  return lanes[0];
}

VECTOR_INLINE VecF32
distances_to (const Histogram *histogram, int n_planes, int bin, const Point *centre)
{
  VecF32 distance = { 0 };

  UNROLLED
  for (int plane = 0; plane < n_planes; plane++) {
    const VecF32 difference = load_f32 (histogram->value[plane] + bin) - centre->plane[plane];

    distance += difference * difference;
  }
  return distance;
}

/* As bin_loss(), for all the samples. */
VECTOR_INLINE VecF32
losses (const Histogram *histogram, int bin, VecF32 distance)
{
  return load_f32 (histogram->say + bin) *
         min_f32 (max_f32 (distance - load_f32 (histogram->explained + bin), (VecF32){ 0 }),
             load_f32 (histogram->cap + bin));
}

VECTOR_INLINE float
assign_planes (const Histogram *histogram, int n_planes, const Point *centres, int n_centres,
    Assignment *assignment)
{
  VecF32 loss[PARTS] = { { 0 } };

  for (int bin = 0; bin < round_up (histogram->n_bins, BIN_ALIGN); bin += LANES_32) {
    VecF32 nearest = splat_f32 (FLT_MAX), second = nearest;
    VecI32 best = { 0 };

    for (int centre = 0; centre < n_centres; centre++) {
      const VecF32 distance = distances_to (histogram, n_planes, bin, &centres[centre]);

      best = select_i32 (distance < nearest, splat_i32 (centre), best);
      second = min_f32 (second, max_f32 (distance, nearest));
      nearest = min_f32 (nearest, distance);
    }
    store_i32 (assignment->centre + bin, best);
    store_f32 (assignment->nearest + bin, nearest);
    store_f32 (assignment->second + bin, second);
    loss[(unsigned) bin / LANES_32 % PARTS] += losses (histogram, bin, nearest);
  }
  return total_of (loss);
}

static float
assign (const Histogram *histogram, const Point *centres, int n_centres, Assignment *assignment)
{
  return histogram->n_planes == 1
             ? assign_planes (histogram, 1, centres, n_centres, assignment)
             : assign_planes (histogram, MAX_PLANES, centres, n_centres, assignment);
}

static Takings
try_centre (const Histogram *histogram, const Assignment *assignment, const Point *centre)
{
  VecF32 loss[PARTS] = { { 0 } }, count[PARTS] = { { 0 } };

  for (int bin = 0; bin < round_up (histogram->n_bins, BIN_ALIGN); bin += LANES_32) {
    const VecF32 now = load_f32 (assignment->nearest + bin);
    const VecF32 then = min_f32 (distances_to (histogram, histogram->n_planes, bin, centre), now);
    const unsigned part = (unsigned) bin / LANES_32 % PARTS;

    loss[part] += losses (histogram, bin, now) - losses (histogram, bin, then);
    count[part] += select_f32 (then < now, load_f32 (histogram->count + bin), (VecF32){ 0 });
  }
  return (Takings){ total_of (loss), total_of (count) };
}

const ClusterKernels ISA_NAME (rlx_cluster_kernels) = {
  .assign = assign,
  .try_centre = try_centre,
};
