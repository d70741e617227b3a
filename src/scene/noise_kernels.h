/* SPDX-License-Identifier: MIT */
/* The vector loops behind the estimates of noise and contrast. */
#pragma once

#include <stdint.h>

#include "base/simd/isa.h"

typedef struct {
  /* From each 2x2 block of two rows: its mean, and half the summed sizes of its three Haar
   * details, taken as differences between means of two samples. */
  void (*haar) (
      const int16_t *top, const int16_t *bottom, int n_blocks, int16_t *mean, int16_t *detail);

  /* The value with `rank` others below it, of values >= 0. Pads them to a multiple of ROW_ALIGN. */
  int (*select) (int16_t *values, int count, int rank);

  /* The sum of padded values, each capped at `cap`. */
  int32_t (*capped_sum) (const int16_t *values, int count, int cap);

  /* For each column, the smaller of the diagonal details in rows 0 and 1 and in rows 2 and 3. */
  void (*quiet_details) (const int16_t *const rows[4], int width, int16_t *details);

  /* For each column, the smaller in size of two signed values. */
  void (*quiet_values) (const int16_t *first, const int16_t *second, int width, int16_t *sizes);

  /* The mean, or else the largest, of the 3x3 values around each in the middle row. */
  void (*blur) (const int16_t *const rows[3], int width, int16_t *to);
  void (*dilate) (const int16_t *const rows[3], int width, int16_t *to);
} NoiseKernels;

ISA_DECLARE_KERNELS (NoiseKernels, rlx_noise_kernels);
