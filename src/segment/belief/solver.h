/* SPDX-License-Identifier: MIT */
/* Adaptive loopy belief propagation on a rectangle of macroblocks. */
#pragma once

#include "segment/belief/belief_kernels.h"
#include "segment/belief/evidence_kernels.h"

typedef struct {
  const EvidenceKernels *evidence;
  const BeliefKernels *beliefs;
  Graph graph;
} Solver;

/* What to solve, and where the result goes. */
typedef struct {
  const Sites *sites;
  int iterations;
  const ByteMap *labels, *confidence; /* the second may be NULL */
} Inference;

/* For rectangles of up to this many blocks. */
Solver *rlx_solver_new (Arena *arena, Isa isa, int columns, int rows);

/* Labels the blocks of `area` among their candidates, of which there are `stride` sets to a row,
 * and adds to `effort`. A block without any is left as it is. */
void rlx_solver_solve (Solver *solver, const Inference *inference, Rect area,
    const LabelSet *candidates, ptrdiff_t stride, Effort *effort);
