/* SPDX-License-Identifier: MIT */
/* Adaptive loopy belief propagation on one window. */
#pragma once

#include "segment/belief/belief_kernels.h"
#include "segment/belief/evidence_kernels.h"
#include "segment/belief/shortlist_kernels.h"

typedef struct {
  const ShortlistKernels *shortlist;
  const EvidenceKernels *evidence;
  const BeliefKernels *beliefs;
} Solver;

Solver rlx_solver_for (Isa isa);

/* Leaves each run either with one live label or ready to be decided, and adds to `effort`. */
void rlx_solver_solve (const Solver *solver, Window *window, const Likelihood *likelihood,
    int iterations, Effort *effort);
