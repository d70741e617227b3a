/* SPDX-License-Identifier: MIT */
/* The vector loops that a net is made of. Each makes one slice. */
#pragma once

#include "base/simd/isa.h"
#include "edge/evidence/outlines/model.h"
#include "edge/evidence/outlines/tensor.h"

#define INTERLEAVE_SHIFT 2 /* leaves room for the sums of smooth() */

typedef struct {
  /* Adds the products to the bias two at a time, and then `base` unless that is NULL, saturating
   * each time. Leaves a zero after each row, for filter(). */
  void (*mix) (const NetMix *layer, const Plane *from, const Plane *base, const Plane *to);

  /* Rounds each product. Samples beyond a row count as zero, and the first after it must be. */
  void (*filter) (const NetFilter *layer, const Plane from[3], const Plane *to);

  /* The mean of rectified values, weighted 1 3 3 1 each way. Unlike the mean of 2x2, it changes
   * little as the picture moves. `spare` is as large as `from`. */
  void (*halve) (const Plane from[4], const Plane *spare, const Plane *to);

  /* Interpolates between the nearest two slices of half the width, the nearer first, and adds
   * `base`. `spare` is as large as they are. Leaves a zero after each row. */
  void (*add_doubled) (
      const Plane nearest[2], const Plane *spare, const Plane *base, const Plane *to);

  /* Interleaves two channels into one row, less their lowest INTERLEAVE_SHIFT bits. */
  void (*interleave) (const Plane *pair, int16_t *row);

  /* The mean of extended rows, weighted 1 2 1 each way. */
  void (*smooth) (const int16_t *const rows[3], int width, int16_t *smoothed);
} TensorKernels;

ISA_DECLARE_KERNELS (TensorKernels, rlx_tensor_kernels);
