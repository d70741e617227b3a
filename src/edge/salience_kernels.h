/* The vector loops that turn cell means into thresholds. */
#pragma once

#include "edge/tuning.h"

typedef struct {
  int n_cells, n_planes;
  const int16_t *rows[MAX_PLANES][3]; /* above, on and below */
} CellRows;

typedef struct {
  /* The mean size of each cell's differences from the four beside it. */
  void (*texture) (const Tuning *tuning, const CellRows *cells, int16_t *texture);

  /* The mean over 3x3 cells, weighted 1 2 1 each way. */
  void (*smooth) (const int16_t *const rows[3], int n_cells, int16_t *smoothed);

  /* For each cell, what turns a gradient into seed steps: times four times it, over 65536.
   * `least` and `least_again` are scratch rows. */
  void (*gains) (const Tuning *tuning, const CellRows *cells, const int16_t *texture,
      const int16_t *const smoothed[5], const int16_t *age, const int16_t *border, int16_t *gains);

  /* Repeats each cell's gain for each of its columns, and likewise whether it is still. */
  void (*spread) (
      const int16_t *gains, const int16_t *age, int n_cells, int16_t *pixel_gains, int16_t *still);
} SalienceKernels;

ISA_DECLARE_KERNELS (SalienceKernels, rlx_salience_kernels);
