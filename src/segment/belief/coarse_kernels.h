/* SPDX-License-Identifier: MIT */
/* The vector loops that make the sites of the coarse map. */
#pragma once

#include "segment/belief/likelihood.h"

typedef struct {
  const Scene *scene;
  const Plane *boost; /* NULL without shading */
  Scale scale;
  Plane values[MAX_PLANES], weights;
} CoarseSites;

typedef struct {
  /* One row of the values, without their shading, and of the weights. */
  void (*read) (const CoarseSites *sites, const Weighing *weighing, int y);
} CoarseKernels;

ISA_DECLARE_KERNELS (CoarseKernels, rlx_coarse_kernels);
