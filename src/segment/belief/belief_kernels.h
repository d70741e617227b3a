/* SPDX-License-Identifier: MIT */
/* Min-sum belief propagation on a graph whose evidence is in place. */
#pragma once

#include "segment/belief/graph.h"

/* Votes stand in for messages at this many times their score, which gives them about the same sum.
 * A pixel whose neighbours all agree then has full confidence, as it does in a pruned block. */
#define VOTES_FOR_MESSAGES 3
#define CONFIDENCE_PER_SCORE 3

typedef struct {
  /* Half a round: the sites of one colour of the checkerboard send to their four neighbours. Unless
   * they `listen`, nothing has been sent to them yet. Adds to the block's outcome. */
  void (*send) (const Graph *graph, Macroblock *block, int colour, bool listen);

  /* Writes a contested block's labels: from its beliefs and its neighbours' votes, or from its
   * evidence alone if no round was run. */
  void (*decide) (const Graph *graph, const Macroblock *block, bool propagated, const ByteMap *map);

  /* Likewise, how far the best label leads the next, from 0 to 255. */
  void (*rate) (const Macroblock *block, bool propagated, const ByteMap *map);
} BeliefKernels;

ISA_DECLARE_KERNELS (BeliefKernels, rlx_belief_kernels);
