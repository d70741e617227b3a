/* SPDX-License-Identifier: MIT */
/* The samples gathered into bins, in one plane or three, so that clustering handles few points. */
#pragma once

#include "segment/classes/sampler.h"

#define HISTOGRAM_SLOTS (2 * MAX_SAMPLES)

/* The arrays describe the bins that hold anything, by the weighted means of their samples. */
typedef struct {
  int n_planes, n_bins, n_samples;
  float variance; /* of the samples, less their noise */
  float value[MAX_PLANES][MAX_SAMPLES];
  float weight[MAX_SAMPLES]; /* less for samples in doubt */
  float count[MAX_SAMPLES];
  float doubt[MAX_SAMPLES];

  float cap[MAX_SAMPLES];   /* the largest squared distance that the bin can be charged for */
  float grain[MAX_SAMPLES]; /* a plain mean, since the noisiest samples weigh least */

  uint32_t keys[MAX_SAMPLES];
  uint16_t slots[HISTOGRAM_SLOTS]; /* a hash table of bins, counted from 1 */
} Histogram;

void rlx_histogram_fill (Histogram *histogram, const Samples *samples, int n_planes, int n_classes);

static inline Point
bin_point (const Histogram *histogram, int bin)
{
  return (
      Point){ { histogram->value[0][bin], histogram->value[1][bin], histogram->value[2][bin] } };
}
