/* Min-sum belief propagation on a window whose evidence is in place. */
#pragma once

#include "segment/window.h"

typedef struct {
  /* One round on `runs`: pixels where x + y is even send to their four neighbours, and then the
   * others do. Returns the runs in which a provisional label changed. */
  RunSet (*propagate) (Window *window, RunSet runs, bool first_round);

  /* The labels of a contested run inside the margin: from its beliefs and its neighbours' votes,
   * or from its evidence alone if no round was run. */
  void (*decide) (const Window *window, int run, bool propagated, Verdict *verdict);

  /* How many of the pixels in the first `n_rows` rows and the set bits of `columns` have a label.
   */
  int (*count) (const Verdict *verdict, int label, int n_rows, uint64_t columns);
} BeliefKernels;

ISA_DECLARE_KERNELS (BeliefKernels, rlx_belief_kernels);
