/* SPDX-License-Identifier: MIT */
/* The first stage of label pruning, which looks at no pixel's cost. */
#pragma once

#include "segment/belief/likelihood.h"
#include "segment/belief/window.h"

typedef struct {
  /* Sets `live` to the labels that the range of values around each run allows. */
  void (*shortlist) (Window *window, const Likelihood *likelihood);
} ShortlistKernels;

ISA_DECLARE_KERNELS (ShortlistKernels, rlx_shortlist_kernels);
