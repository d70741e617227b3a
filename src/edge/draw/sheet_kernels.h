/* SPDX-License-Identifier: MIT */
/* Reading the result off the sheet. */
#pragma once

#include "edge/draw/sheet.h"

typedef struct {
  int (*count_edges) (const Sheet *sheet);

  /* Row y of RELAX_OUTPUT_EDGES, _LABELS or _PROBABILITY. */
  void (*show) (const Sheet *sheet, RelaxOutput map, int y, uint8_t *row);
} SheetKernels;

ISA_DECLARE_KERNELS (SheetKernels, rlx_sheet_kernels);
