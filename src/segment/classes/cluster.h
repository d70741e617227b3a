/* SPDX-License-Identifier: MIT */
/* What a set of centres costs as the classes of a histogram, and the moves that may lower that.
 *
 * In nats for each sample, the cost is
 *
 *   ln (floor * exp (2 * FLOOR_NAMING * naming) + loss * exp (2 * naming)) / 2 + CLASS_COST * count
 *
 * The loss is the mean squared distance that noise does not explain. Well above the floor, the
 * first term is ln (loss) / 2 + naming, as in a penalised likelihood.
 *
 * Naming is the price of saying which class a sample has: `label_cost` times the entropy of the
 * classes' shares, and more for a class that differs only faintly from a larger one. It is high for
 * a split down the middle of a surface, and next to nothing for a small thing. */
#pragma once

#include "segment/classes/cluster_kernels.h"

#define CLASS_COST 0.004f

typedef struct {
  int count;
  Point centre[RELAX_MAX_CLASSES + 1]; /* one more, while a swap is tried */
} Centres;

typedef struct {
  const Histogram *histogram;
  const ClusterKernels *kernels;
  int most;         /* centres */
  float floor;      /* a variance too small to matter */
  float label_cost; /* for each nat of entropy */
  float faint;      /* classes this far apart pay halfway from that to 1 */

  /* Of the centres last given to a function here. */
  Assignment assignment;
  float loss, naming;
  float shares[RELAX_MAX_CLASSES + 1];

  /* The classes in use, and which of them each bin has. */
  int n_incumbents;
  int32_t incumbent[MAX_BINS];
} Clustering;

float rlx_cluster_cost (Clustering *clustering, const Centres *centres);

/* Makes these the classes in use. Returns their cost. */
float rlx_cluster_install (Clustering *clustering, const Centres *centres);

/* The share of the picture that the centres last costed would repaint, whatever their ids. */
float rlx_cluster_repaint (const Clustering *clustering, const Centres *centres);

/* Rounds of k-means: enough to judge a trial, and enough to converge. */
#define QUICK_ROUNDS 4
#define FULL_ROUNDS 24

/* Moves each centre towards the mean of its bins, for up to `rounds`. Returns the cost. */
float rlx_cluster_settle (Clustering *clustering, Centres *centres, int rounds);

/* Moves the last frame's centres as far as this frame's bins bear out. */
void rlx_cluster_follow (Clustering *clustering, Centres *centres);

/* Adds a centre to those last costed: the best of the furthest bin and of a few drawn in proportion
 * to their loss. Returns false if noise explains every bin. */
bool rlx_cluster_add (const Clustering *clustering, Centres *centres);

/* Removes the centre that would be missed least, of those last costed. The last `spared` stay. */
void rlx_cluster_remove (const Clustering *clustering, Centres *centres, int spared);
