/* SPDX-License-Identifier: MIT */
/* The vector loops behind the survey, the motion gate and the running mean. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/simd/isa.h"

/* Differences between cells are clamped to this, so that nine add up without overflow. */
#define CELL_CHANGE_LIMIT 3600

/* One plane's part in a row of cells. */
typedef struct {
  const int16_t *now[4]; /* of the new frame: four of intensity, two of chroma */
  int16_t *mean[4];      /* the same rows of the running mean */
  const int16_t *cells_now, *cells_before;
  int16_t *cells_after;
} BlendPlane;

typedef struct {
  int n_cells, n_planes;
  BlendPlane planes[3];
  const int16_t *fired[3]; /* the gate's verdicts above, on and below this row */
  int16_t sample_limit;    /* one sample of intensity this far from the mean resets its cell */
  bool repeat;             /* the frame brings no new noise to average */
  int16_t *age;
  int16_t *youngest; /* lowered to the new ages */
} BlendRow;

typedef struct {
  /* From each 2x2 block of two rows: its mean, and half the summed sizes of its three Haar
   * details, taken as differences between means of two samples. */
  void (*haar) (
      const int16_t *top, const int16_t *bottom, int n_blocks, int16_t *mean, int16_t *detail);

  /* The value with `rank` others before it, of a whole number of vectors of values >= 0. */
  int (*select) (const int16_t *values, int count, int rank);

  /* The sum of the values, each capped at `cap`. */
  int32_t (*capped_sum) (const int16_t *values, int count, int cap);

  void (*cell_means) (const int16_t *const rows[4], int side, int n_cells, int16_t *cells);

  /* now - before, clamped; zero beyond the last cell. */
  void (*cell_changes) (const int16_t *now, const int16_t *before, int n_cells, int16_t *change);

  /* Sets `fired` where a cell's change passes limits[0], or the sum over 3x3 cells limits[1]. */
  void (*gate) (
      const int16_t *const change[3], int n_cells, const int16_t limits[2], int16_t *fired);

  void (*blend) (const BlendRow *row);
} SceneKernels;

ISA_DECLARE_KERNELS (SceneKernels, rlx_scene_kernels);
