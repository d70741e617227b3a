/* SPDX-License-Identifier: MIT */
/* A frame's regions or contours, as the API hands them out: in the frame's coordinates. */
#pragma once

#include <relax/relax.h>

typedef struct {
  RelaxRegion *regions;
  RelaxContour *contours;
  RelaxPoint *points;
  int n_regions, n_contours, n_points;
  bool truncated;
} Geometry;
