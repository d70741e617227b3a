/* SPDX-License-Identifier: MIT */
/* The segmenter's equations, pixel by pixel, as costs. Nothing is pruned and nothing stops early.
 */
#pragma once

#include <glib.h>

#include "segment/belief/solver.h"

#define ORACLE_WIDTH WINDOW_WIDTH
#define ORACLE_HEIGHT (MAX_RUNS * RUN_HEIGHT)

/* Chroma and cells use the top left corner of their arrays. */
typedef struct {
  int n_labels;
  Likelihood likelihood;
  Rect frame;
  int16_t values[MAX_PLANES][ORACLE_HEIGHT][ORACLE_WIDTH];
  int16_t sigmas[ORACLE_HEIGHT][ORACLE_WIDTH], remembered[ORACLE_HEIGHT][ORACLE_WIDTH];
  uint8_t past[ORACLE_HEIGHT][ORACLE_WIDTH];
} Problem;

typedef int LabelCosts[RELAX_MAX_CLASSES];
typedef uint8_t Labels[ORACLE_HEIGHT][ORACLE_WIDTH];

typedef struct {
  int width, height, n_labels;
  gboolean plain_min_sum; /* messages rise at the full slope */
  LabelCosts evidence[ORACLE_HEIGHT][ORACLE_WIDTH];
  LabelCosts heard[ORACLE_HEIGHT][ORACLE_WIDTH][DIRECTIONS];
  Labels provisional;
} Lattice;

Lattice *oracle_lattice (const Problem *problem, gboolean local_region);

void oracle_propagate (Lattice *lattice, int rounds);

/* Less their minimum. */
void oracle_beliefs (const Lattice *lattice, int x, int y, LabelCosts beliefs);

/* Not for the outermost pixels if `local_prior`. */
int oracle_label (const Lattice *lattice, int x, int y, gboolean local_prior);
