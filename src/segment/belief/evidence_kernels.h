/* SPDX-License-Identifier: MIT */
/* From pixels to each label's evidence, in the order in which a window goes through them. */
#pragma once

#include "segment/belief/likelihood.h"
#include "segment/belief/window.h"

typedef struct {
  /* Fits the live labels to each pixel, and if it `prunes`, drops those that have no chance in a
   * run. Returns the runs that are still contested. */
  RunSet (*fit) (Window *window, const Likelihood *likelihood, bool prunes);

  /* Adds the local region and the past to the fit. `best` becomes the last frame's labels, and
   * the runs that will not be updated get the constant messages that they send. */
  void (*gather) (Window *window, RunSet contested);
} EvidenceKernels;

ISA_DECLARE_KERNELS (EvidenceKernels, rlx_evidence_kernels);
