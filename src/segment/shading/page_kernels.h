/* SPDX-License-Identifier: MIT */
/* The vector loops over a page's rows of cells. `boost` may be NULL. */
#pragma once

#include "base/plane.h"
#include "base/simd/isa.h"

typedef struct {
  void (*flatten) (const int16_t *cells, const int16_t *boost, int width, int16_t *flat);

  /* The boost that also brings the ground to the paper's level, except where a block is marked. */
  void (*level) (const int16_t *ground, const int16_t *blocks, const int16_t *boost, float paper,
      int width, int16_t *levelled);
} PageKernels;

ISA_DECLARE_KERNELS (PageKernels, rlx_page_kernels);
