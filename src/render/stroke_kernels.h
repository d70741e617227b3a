/* SPDX-License-Identifier: MIT */
/* Draws lines wider than a pixel. */
#pragma once

#include "analysis/drawing.h"
#include "render/nib.h"

typedef struct {
  /* Writes the Cover of some rows of the scene, from row 0 of `cover` on. */
  void (*stroke) (
      const Scene *scene, const Drawing *drawing, const Nib *nib, Band rows, const ByteMap *cover);
} StrokeKernels;

ISA_DECLARE_KERNELS (StrokeKernels, rlx_stroke_kernels);
