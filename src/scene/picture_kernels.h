/* SPDX-License-Identifier: MIT */
/* The vector loops that work on rows of a picture. */
#pragma once

#include "base/simd/isa.h"
#include "input/levels.h"
#include "scene/pyramid.h"

typedef struct {
  /* As rlx_row_extend(), with the widest stores. */
  void (*extend) (int16_t *row, int width);
  void (*extend_rows) (const Plane *plane, Band rows);

  /* The means of `count` blocks of 2x2 samples. `means` may be `top`. */
  void (*halve) (const int16_t *top, const int16_t *bottom, int count, int16_t *means);

  /* The means of some cells of a row, as halving twice gives them. */
  void (*quarter) (const int16_t *const rows[CELL_SIZE], Band cells, int16_t *means);

  /* Copies the middle one of three extended rows, less its stuck pixels: those that lie at least
   * `least_jump` beyond all their neighbours but one, and far beyond the spread of those.
   * Returns whether there were any. */
  bool (*mend) (const int16_t *const rows[3], int width, int16_t least_jump, int16_t *mended);

  /* `to` may be `from`. */
  void (*relight) (const int16_t *from, int width, Exposure exposure, int16_t *to);
} PictureKernels;

ISA_DECLARE_KERNELS (PictureKernels, rlx_picture_kernels);
