/* SPDX-License-Identifier: MIT */
#include "base/statistics.h"

/* Moves the values below `limit`, or up to it if `inclusive`, to the front without a branch. */
static inline int
partition (float *values, int first, int end, float limit, bool inclusive)
{
  for (int i = first; i < end; i++) {
    const float value = values[i];

    values[i] = values[first];
    values[first] = value;
    first += inclusive ? value <= limit : value < limit;
  }
  return first;
}

float
rlx_quantile (float *values, int count, float share)
{
  const int rank = min_int ((int) (share * (float) count), count - 1);

  for (int first = 0, end = count;;) {
    const float pivot = values[(first + end) / 2];
    const int below = partition (values, first, end, pivot, false);

    if (rank < below)
      end = below;
    else if (rank < (first = partition (values, below, end, pivot, true)))
      return pivot;
  }
}
