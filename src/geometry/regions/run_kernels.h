/* SPDX-License-Identifier: MIT */
/* The vector loops over a row of labels. They may read ROW_ALIGN samples beyond the columns. */
#pragma once

#include "base/simd/isa.h"
#include "input/levels.h"

/* Of working units, in the three parts that levels_to_sample() treats apart. */
typedef struct {
  int64_t within, below, above;
} UnitSums;

typedef struct {
  /* Lists each column whose key differs from that of the one before it, leaving out the first.
   * May write four entries more. Returns how many there are. */
  int (*find_changes) (
      const uint8_t *labels, Band columns, const uint8_t keys[RELAX_MAX_CLASSES], int32_t *changes);

  /* Adds to the count of each label, modulo RELAX_MAX_CLASSES. */
  void (*count) (const uint8_t *labels, Band columns, int32_t counts[RELAX_MAX_CLASSES]);

  /* Adds each value in row y, held to `window`, and how far it lies on either side. */
  void (*sum) (const Plane *plane, int y, Band columns, CodeRange window, UnitSums *sums);
} RunKernels;

ISA_DECLARE_KERNELS (RunKernels, rlx_run_kernels);
