/* SPDX-License-Identifier: MIT */
/* The vector loops over a histogram's bins. Every instruction set sums in the same order. */
#pragma once

#include "segment/classes/histogram.h"

/* For each bin. */
typedef struct {
  int32_t centre[MAX_BINS];
  float nearest[MAX_BINS], second[MAX_BINS]; /* squared distances */
} Assignment;

/* What a centre would take from the others. */
typedef struct {
  float loss, count;
} Takings;

/* Of one sample at a squared distance from its centre. */
static inline float
bin_loss (const Histogram *histogram, int bin, float distance)
{
  return min_float (max_float (distance - histogram->explained[bin], 0), histogram->cap[bin]);
}

typedef struct {
  /* Returns the loss of all the samples. */
  float (*assign) (
      const Histogram *histogram, const Point *centres, int n_centres, Assignment *assignment);

  /* Leaves the assignment as it is. */
  Takings (*try_centre) (
      const Histogram *histogram, const Assignment *assignment, const Point *centre);
} ClusterKernels;

ISA_DECLARE_KERNELS (ClusterKernels, rlx_cluster_kernels);
