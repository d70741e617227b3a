/* SPDX-License-Identifier: MIT */
/* Filters that take the least, the median or the most of the samples around each. */
#pragma once

#include "base/plane.h"
#include "base/simd/isa.h"

typedef enum {
  RANK_LEAST,
  RANK_MEDIAN,
  RANK_MOST,
} Rank;

typedef struct {
  /* Of 3x3 samples that are `step` apart, up to 16: first down the columns, then along the rows.
   * The rim of the plane repeats beyond it. `spare` is a row of another such plane. */
  void (*filter) (const Plane *from, const Plane *to, Rank rank, int step, int16_t *spare);
} RankKernels;

ISA_DECLARE_KERNELS (RankKernels, rlx_rank_kernels);
