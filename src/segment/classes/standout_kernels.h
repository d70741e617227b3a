/* SPDX-License-Identifier: MIT */
#pragma once

#include "scene/scene.h"
#include "segment/classes/point.h"

#define PART_COLUMNS 32 /* cells; the frame is searched in parts of this size */
#define PART_ROWS 16

typedef struct {
  const Scene *scene;
  const Plane *boost; /* may be NULL */
  int n_means;
  int16_t means[RELAX_MAX_CLASSES][MAX_PLANES];
  int16_t least; /* boldness that is of interest */
} StandoutSearch;

typedef struct {
  int boldness; /* 0 if there is no cell of interest */
  int x, y;
  int n_cells; /* that are at least half as bold */
} BoldestCell;

typedef struct {
  /* A valid cell's boldness is its distance from the nearest mean, in the plane where that is
   * largest, less what a slope explains. */
  BoldestCell (*search) (const StandoutSearch *search, int left, int top);
} StandoutKernels;

ISA_DECLARE_KERNELS (StandoutKernels, rlx_standout_kernels);
