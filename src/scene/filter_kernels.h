/* SPDX-License-Identifier: MIT */
/* The vector loops behind the test of change and the running mean. All take one row of cells. */
#pragma once

#include "scene/scene.h"

/* How far the cells of one plane are from what was predicted. */
typedef struct {
  const int16_t *now[3]; /* the rows above, on and below */
  const int16_t *predicted;
  const int16_t *least_structure; /* for each tile: what noise alone makes of it */
  int16_t allowance;              /* the share of the structure that is forgiven, in 32768ths */
  int16_t *residual;              /* signed, less that share */
  int16_t *mismatch;              /* raised to the residual's size less half the structure */
  bool is_first_plane;            /* which sets `mismatch` instead */
} CellComparison;

/* A difference counts if it passes `noise`, once multiplied by its tile's strictness, and passes
 * `least` too where the tile has no subject. */
typedef struct {
  int16_t noise, least;
} Limit;

/* For the tiles that a row of cells lies in. */
typedef struct {
  const int16_t *strictness, *fixed, *fleeting;
  const int16_t *no_subject; /* all ones or zero */
} TileNoise;

typedef struct {
  const int16_t *now[2], *before[2];
  int16_t *mean[2];
} ChromaBlend;

/* The rows of the last mean, `before`, may be those of the new one. */
typedef struct {
  int n_cells, n_planes;
  const int16_t *now[CELL_SIZE], *before[CELL_SIZE];
  CellRows mean;
  ChromaBlend chroma[MAX_PLANES - 1];
  const int16_t *changed[3]; /* the verdicts of the test above, on and below this row */
  const int16_t *mismatch, *carried_ages;
  TileNoise noise;
  Limit sample_limit, cell_limit;
  int16_t most_age;
  float repeats; /* how many times each frame has been shown */

  int16_t *peaks, *keeps; /* scratch */
  int16_t *ages, *sigma, *remembered;
  int16_t oldest_due;
  int16_t *due; /* set to all ones for each cell that is no older than that */
} CellBlend;

typedef struct {
  void (*compare) (const CellComparison *comparison, int n_cells);

  /* Sets `changed` where a cell's residual passes limits[0], or the sum over 3x3 cells limits[1].
   */
  void (*test) (const int16_t *const residual[3], const TileNoise *tiles, const Limit limits[2],
      int n_cells, int16_t *changed);

  void (*blend) (const CellBlend *blend);

  /* Scene's sigma, for cells that hold a single frame. */
  void (*first_sigma) (const TileNoise *noise, int n_cells, int16_t *sigma);
} FilterKernels;

ISA_DECLARE_KERNELS (FilterKernels, rlx_filter_kernels);
