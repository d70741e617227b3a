/* SPDX-License-Identifier: MIT */
/* The vector loops that turn cell means into thresholds. */
#pragma once

#include "edge/evidence/tuning.h"

/* The quietest texture is sought this many cells away, clear of the edge itself. */
#define QUIET_REACH 2

typedef struct {
  const int16_t *coarse[3];
  const int16_t *smooth_texture[2 * QUIET_REACH + 1];
  const int16_t *sigma;
  const int16_t *border; /* all ones for cells at the frame's border */
} SalienceRows;

typedef struct {
  /* From three rows of each plane's cells: the size of the gradient, and the texture of
   * intensity, which is the mean size of a cell's differences from the four beside it. */
  void (*describe) (const Tuning *tuning, const int16_t *cells[][3], int n_planes, int n_cells,
      int16_t *coarse, int16_t *texture);

  /* The mean over 3x3 cells, weighted 1 2 1 each way. */
  void (*smooth) (const int16_t *const rows[3], int n_cells, int16_t *smoothed);

  /* Each cell's gain, as in Tuning.
   * Makes `hopeful` nonzero for each cell that could hold an edge. */
  void (*gains) (const Tuning *tuning, const SalienceRows *rows, int first, int end, int16_t *gains,
      int16_t *hopeful);

  /* Whether a tile's width of a row differs by `step` from the pixels a cell across or below. */
  bool (*has_bold_step) (const int16_t *row, const int16_t *below, int16_t step);
} SalienceKernels;

ISA_DECLARE_KERNELS (SalienceKernels, rlx_salience_kernels);
