/* SPDX-License-Identifier: MIT */
/* The segmenter's equations, site by site. Nothing is pruned and nothing stops early. */
#pragma once

#include <glib.h>

#include "segment/belief/solver.h"

#define ORACLE_COLUMNS 4 /* blocks */
#define ORACLE_ROWS 3
#define ORACLE_WIDTH (ORACLE_COLUMNS * BLOCK_SIDE)
#define ORACLE_HEIGHT (ORACLE_ROWS * BLOCK_SIDE)

typedef int Scores[RELAX_MAX_CLASSES]; /* more is better */

typedef struct {
  int width, height, n_labels;
  gboolean plain_min_sum; /* messages rise at the full slope */
  Scores evidence[ORACLE_HEIGHT][ORACLE_WIDTH];
  Scores heard[ORACLE_HEIGHT][ORACLE_WIDTH][DIRECTIONS];
  int provisional[ORACLE_HEIGHT][ORACLE_WIDTH];
} Lattice;

/* Before it is rounded down. `sigma` and `boost` are in the units of their planes. */
double oracle_weight (const Weighing *weighing, int sigma, int boost, int local);

int oracle_flatten (int value, int plane, int boost);

/* The active labels must be the first few, and the sites must reach into every block. */
Lattice *oracle_lattice (const Sites *sites, gboolean local_region);

void oracle_propagate (Lattice *lattice, int rounds);

/* Returns the best label. */
int oracle_beliefs (const Lattice *lattice, int x, int y, Scores beliefs);

int oracle_label (const Lattice *lattice, int x, int y, gboolean local_prior);
int oracle_confidence (const Lattice *lattice, int x, int y, gboolean local_prior);
