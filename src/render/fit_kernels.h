/* SPDX-License-Identifier: MIT */
/* Finds the pixels whose colour is not their class's, as a class is forced on what fits none. */
#pragma once

#include "render/inks.h"

typedef struct {
  /* Writes the Cover of some rows of the scene, from an even one and from row 0 of `cover` on: full
   * where a class's mean fits the picture, and bare where it is plainly another colour. */
  void (*cover) (const Scene *scene, const ByteMap *labels, const Shade *shades, Band rows,
      const ByteMap *cover);
} FitKernels;

ISA_DECLARE_KERNELS (FitKernels, rlx_fit_kernels);
