/* SPDX-License-Identifier: MIT */
/* Reading the result out of the probabilities. */
#pragma once

#include "edge/paper/maps.h"

typedef struct {
  int (*count_edges) (const uint8_t *probability, int count);

  /* 0 off edges. On them, 255 or, given the labels, the label. */
  void (*show_edges) (const uint8_t *probability, const uint8_t *labels, int width, uint8_t *map);
} MapKernels;

ISA_DECLARE_KERNELS (MapKernels, rlx_map_kernels);
