/* SPDX-License-Identifier: MIT */
#pragma once

#include "segment/classes/histogram.h"

/* For each bin of a histogram. */
typedef struct {
  int32_t centre[MAX_SAMPLES];
  float nearest[MAX_SAMPLES], second[MAX_SAMPLES]; /* squared distances */
} Assignment;

typedef struct {
  void (*assign) (
      const Histogram *histogram, const Point *centres, int n_centres, Assignment *assignment);
} ClusterKernels;

ISA_DECLARE_KERNELS (ClusterKernels, rlx_cluster_kernels);
