/* SPDX-License-Identifier: MIT */
/* Finds the class means in a histogram: k-means that knows about noise, and chooses its own k. */
#pragma once

#include "segment/classes/cluster_kernels.h"

/* What a centre's bins add up to. */
typedef struct {
  float weight, count;
  float texture; /* the variance about the centre that noise does not explain */
  float grain;
} Cluster;

typedef struct {
  int count;
  Point centre[RELAX_MAX_CLASSES + 1]; /* one more, while a swap is tried */
} Centres;

typedef struct {
  const Histogram *histogram;
  const ClusterKernels *kernels;
  Assignment *assignment; /* scratch */
  int most;               /* centres */
  float least_gap;        /* between two centres */
} Clustering;

/* Which births, deaths and swaps to make. */
typedef enum {
  SEARCH_URGENT,
  SEARCH_WORTHWHILE,
  SEARCH_THOROUGH,
} Search;

typedef struct {
  bool changed;  /* a centre has come or gone; otherwise each is still the one that it was */
  bool deferred; /* a change was worthwhile but not urgent */
} Fit;

/* Fits `centres` to the histogram, starting from where they are; there may be none. */
Fit rlx_cluster_fit (const Clustering *clustering, Centres *centres, Search mode);

void rlx_cluster_describe (const Clustering *clustering, const Centres *centres, Cluster *clusters);
