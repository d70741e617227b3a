/* SPDX-License-Identifier: MIT */
/* How steep an edge must be, cell by cell, to stand out from the light, the noise and the texture
 * around it. At every scale, a cell is CELL_SIZE of that scale's samples a side. */
#pragma once

#include "edge/evidence/multiscale/tuning.h"

/* The quietest texture is sought this many cells away, clear of the edge itself. */
#define QUIET_REACH 2
#define THRESHOLD_ROWS 16

_Static_assert(
    THRESHOLD_ROWS >= BAND_CELL_ROWS + 2 * (QUIET_REACH + 1), "a band and its surroundings fit");

/* One worker's planes, with a column for each cell. */
typedef struct {
  Plane texture, peak, mean[MAX_PLANES]; /* rings of THRESHOLD_ROWS, as are the next */
  Plane smooth_texture, smooth_mean[MAX_PLANES];
  /* The rows of cells that those were last made for, in this frame; N_SCALES if there are none. */
  Scale scale;
  Band rows;
  Plane sigma, hopeful; /* one row */

  /* The rest start with the band's first row of cells. Each is a gradient. */
  Plane threshold; /* at which a point is as likely an edge as not, its bend aside */
  Plane bold;      /* the same for a line so short that it has no support */
  Plane candidate; /* the least for a point of a chain */
  Plane anchor;    /* and, if it is a candidate, for one to start from */
} Thresholds;

/* What each stage of a strip's search works from. */
typedef struct {
  const Scene *scene;
  const Tuning *tuning;
  const Strip *strip;
  Thresholds *thresholds;
} StripWork;

typedef struct {
  /* Judges the cells of a strip, and unmarks the blocks that cannot hold an edge. */
  void (*judge) (const StripWork *work);
} ThresholdKernels;

ISA_DECLARE_KERNELS (ThresholdKernels, rlx_threshold_kernels);
