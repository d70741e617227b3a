/* SPDX-License-Identifier: MIT */
/* Relaxation along chains. Each point is an edge or not, and has a neighbour on either side. */
#pragma once

#include "edge/relax/focus.h"
#include "edge/trails.h"

#define WIDEST_STRIDE 16 /* points from one to its neighbours */

/* Chains of one scale, laid end to end. Every column may be read WIDEST_STRIDE entries before its
 * start, and read and written that far and a vector beyond `count`. */
typedef struct {
  Points points;
  int32_t *behind, *ahead; /* how many points of the same chain */
  float *cold, *warm;      /* the probabilities without the last frame, and with it */
  float *spare;
  int32_t *restless; /* the first points of the vectors that the last round updated any of */
  int n_restless;
  int count;
  Scale scale;
} Batch;

typedef struct {
  bool deng_iyengar;
  /* The support for a label that both neighbours contradict, where any other has 1. */
  float contradicted;
  int iterations;
  float bend_cost;
  Focus focus;
  const Trails *trails; /* the last frame's, or NULL for a cold start */
  bool sides;
} ChainRule;

/* The neighbours of a round: ever further away, so that support travels, then ever nearer, so that
 * lines end cleanly. */
static inline int
stride_of_round (int round, int iterations)
{
  return 1 << min_int (min_int (round, iterations - 1 - round), __builtin_ctz (WIDEST_STRIDE));
}

typedef struct {
  void (*append) (Batch *batch, const Chain *chain);

  /* Relaxes the points and fills in their marks. */
  Effort (*decide) (Batch *batch, const ChainRule *rule);

  /* Marks the chain that starts at `first` as blank, or gives its fragments their marks and
   * smoothed positions. */
  void (*give_back) (const Batch *batch, int first, Chain *chain);
} ChainKernels;

ISA_DECLARE_KERNELS (ChainKernels, rlx_chain_kernels);
