/* SPDX-License-Identifier: MIT */
/* The samples gathered into bins, in one plane or three, so that clustering handles few points. */
#pragma once

#include "segment/classes/sampler.h"

#define BIN_ALIGN 16 /* bins are followed by empty ones up to a multiple of this */
#define MAX_BINS (MAX_SAMPLES + BIN_ALIGN)
#define HISTOGRAM_SLOTS 8192

/* The arrays describe the bins that hold anything, by the means of their samples. */
typedef struct {
  int n_planes, n_bins;
  float total;    /* count; never zero */
  Point mean;     /* of the samples */
  float variance; /* of the samples, less their noise */

  float value[MAX_PLANES][MAX_BINS];
  float count[MAX_BINS];
  float say[MAX_BINS];    /* in the loss; less than the count for samples on edges or in texture */
  float weight[MAX_BINS]; /* towards a mean; less than the count for samples that are unsure */
  float noise[MAX_BINS];  /* the variance of a sample */
  /* Squared distances from a centre: up to the first, noise explains it, and no more than the
   * second is charged for. */
  float explained[MAX_BINS], cap[MAX_BINS];

  /* Sums over the count. The last two are of 1 over the sample's roughness, and over its boost. */
  float grain[MAX_BINS], smoothness[MAX_BINS], light[MAX_BINS];

  uint32_t keys[MAX_BINS];
  uint16_t slots[HISTOGRAM_SLOTS]; /* a hash table of bins, counted from 1 */
} Histogram;

/* `boost` may be NULL. The bins are the finer the more classes there can be. */
void rlx_histogram_fill (Histogram *histogram, const Samples *samples, const Scene *scene,
    const Plane *boost, int n_classes);

static inline Point
bin_point (const Histogram *histogram, int bin)
{
  return (
      Point){ { histogram->value[0][bin], histogram->value[1][bin], histogram->value[2][bin] } };
}
