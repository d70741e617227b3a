/* SPDX-License-Identifier: MIT */
/* All three updates on rows of pixels that may each hold any label. */
#pragma once

#include "edge/paper/dictionary.h"
#include "edge/paper/maps.h"

/* Smaller probabilities count as zero, which keeps products of odds clear of denormal numbers. */
#define LEAST_PROBABILITY 1e-6f

typedef struct {
  const Dictionary *dictionary;
  const Support *support;
  bool deng_iyengar;
  ptrdiff_t label_stride, row_stride; /* in floats */
  int width;
} FieldShape;

typedef struct {
  /* Writes the next round of the row at `from`. Returns how many pixels were unsettled. */
  int (*relax_row) (const FieldShape *shape, const float *from, float *to);
} FieldKernels;

ISA_DECLARE_KERNELS (FieldKernels, rlx_field_kernels);
