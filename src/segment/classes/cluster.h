/* SPDX-License-Identifier: MIT */
/* Finds the class means in a histogram, and how many there are, by one penalised likelihood.
 *
 * In nats for each sample, a set of centres costs
 *
 *   ln (floor + loss) / 2  +  label cost * entropy of the classes' shares  +  CLASS_COST * count
 *
 * where the loss is the mean squared distance that noise does not explain. The second term is the
 * price of saying which class a sample has. It is high for a split down the middle of a surface,
 * and next to nothing for a small thing. A change from the classes in use costs more again. */
#pragma once

#include "segment/classes/cluster_kernels.h"

typedef struct {
  int count;
  Point centre[RELAX_MAX_CLASSES + 1]; /* one more, while a swap is tried */
} Centres;

typedef struct {
  const Histogram *histogram;
  const ClusterKernels *kernels;
  int most;    /* centres */
  float floor; /* a variance too small to matter */
  float label_cost;
  float faint; /* a distance */

  /* Of the centres last given to a function here. */
  Assignment assignment;
  float loss, naming;
  float shares[RELAX_MAX_CLASSES + 1];

  /* The classes in use. */
  int n_incumbents;
  int32_t incumbent[MAX_BINS];
} Clustering;

float rlx_cluster_cost (Clustering *clustering, const Centres *centres);

/* Makes these the classes in use. Returns their cost. */
float rlx_cluster_install (Clustering *clustering, const Centres *centres);

/* The share of the picture that the centres last costed would repaint, whatever their ids. */
float rlx_cluster_repaint (const Clustering *clustering, const Centres *centres);

/* Moves each centre towards the mean of its bins. Returns the cost. */
float rlx_cluster_settle (Clustering *clustering, Centres *centres);

void rlx_cluster_follow (Clustering *clustering, Centres *centres);

/* The best centres that can be found without any to start from. */
Centres rlx_cluster_afresh (Clustering *clustering);

typedef enum {
  VERDICT_KEEP,
  VERDICT_WAIT, /* a change would pay in time, but not at this price */
  VERDICT_CHANGE,
} Verdict;

/* Makes the births, deaths and swaps that gain more than their switching cost, which falls with the
 * frames that a change has `waited`. */
Verdict rlx_cluster_improve (Clustering *clustering, Centres *centres, int waited, bool thorough);
