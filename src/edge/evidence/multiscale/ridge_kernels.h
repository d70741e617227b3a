/* SPDX-License-Identifier: MIT */
/* The gradient of a strip, and the candidates on its ridges. */
#pragma once

#include "edge/chains/steps.h"
#include "edge/evidence/multiscale/threshold_kernels.h"

#define FLANK 2 /* samples from a ridge to where its sharpness is judged */

/* One worker's band. The gradient's planes and the candidates have one stride, and row 0 is the
 * band's first; all have FLANK rows more above and below. */
typedef struct {
  Plane across, down;
  ByteMap candidates;
} Ridges;

typedef struct {
  void (*find) (const StripWork *work, const Ridges *ridges);
} RidgeKernels;

ISA_DECLARE_KERNELS (RidgeKernels, rlx_ridge_kernels);
