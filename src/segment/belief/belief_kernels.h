/* SPDX-License-Identifier: MIT */
/* Min-sum belief propagation on a window whose evidence is in place. */
#pragma once

#include "segment/belief/window.h"

/* What a round did to a run. */
typedef struct {
  int labels;      /* that were updated */
  int changes;     /* of provisional labels */
  LabelSet chosen; /* by at least one pixel */
} Outcome;

typedef struct {
  /* One round on `runs`: pixels where x + y is even send to their four neighbours, and then the
   * others do. */
  void (*propagate) (Window *window, RunSet runs, bool first_round, Outcome outcomes[MAX_RUNS]);

  /* Takes `labels` out of a run for good. */
  void (*prune) (Window *window, int run, LabelSet labels);

  /* The labels of a contested run inside the margin: from its beliefs and its neighbours' votes,
   * or from its evidence alone if no round was run. */
  void (*decide) (const Window *window, int run, bool propagated, RunMap labels);

  /* Likewise, how far the best label leads the next, from 0 to 255. */
  void (*rate) (const Window *window, int run, bool propagated, RunMap confidence);

  /* How many of the pixels in the first `n_rows` rows and the set bits of `columns` have a label.
   */
  int (*count) (RunMap labels, int label, int n_rows, uint64_t columns);
} BeliefKernels;

ISA_DECLARE_KERNELS (BeliefKernels, rlx_belief_kernels);
