/* SPDX-License-Identifier: MIT */
/* From samples to each label's evidence. */
#pragma once

#include "segment/belief/guide.h"
#include "segment/belief/likelihood.h"

/* What is known of the sites of a label map. */
typedef struct {
  const Likelihood *likelihood;
  int width, height;
  const Plane *values[MAX_PLANES];
  const Plane *weights; /* unsigned; see Weighing */
  const ByteMap *past;  /* the last frame's labels; any other value holds nothing */

  /* Only for pixels. Their chroma is at half size, and their weights are for cells. */
  const Guide *guide;
  const Plane *boost; /* NULL without shading */
  const Plane *remembered, *half_size;
} Sites;

typedef struct {
  /* Gives a block's live labels their evidence, in scores from the graph's pool, and makes the best
   * of them provisional. If it `prunes`, it first drops those that have no chance, and does no more
   * if that leaves one. */
  void (*gather) (Graph *graph, Macroblock *block, const Sites *sites, bool prunes);
} EvidenceKernels;

ISA_DECLARE_KERNELS (EvidenceKernels, rlx_evidence_kernels);
