/* SPDX-License-Identifier: MIT */
/* Measures traced candidates: where exactly each lies, and how far it stands out. */
#pragma once

#include "edge/chains/fragments.h"
#include "edge/evidence/multiscale/ridge_kernels.h"

typedef struct {
  /* Fills in the band's points from their places. */
  void (*measure) (
      const StripWork *work, const Ridges *ridges, const int32_t *traced, BandChains *band);
} PointKernels;

ISA_DECLARE_KERNELS (PointKernels, rlx_point_kernels);
