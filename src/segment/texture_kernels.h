/* SPDX-License-Identifier: MIT */
#pragma once

#include "base/plane.h"
#include "base/simd/isa.h"

typedef struct {
  /* For each 4x4 samples of `fine` in row `y` of them, the mean size of the difference between a
   * sample and the mean of its four neighbours. Every other row is looked at. */
  void (*measure_detail) (const Plane *fine, int y, int width, int16_t *detail);
} TextureKernels;

ISA_DECLARE_KERNELS (TextureKernels, rlx_texture_kernels);
