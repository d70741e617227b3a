/* SPDX-License-Identifier: MIT */
/* The space in which classes are near or far. */
#pragma once

#include "input/levels.h"
#include "segment/sets.h"

/* Chroma spans far less than intensity, yet tells things apart better, so distances stretch it. */
#define CHROMA_GAIN 4.0f

/* Working units without shading, with chroma stretched. Planes that the frame lacks are zero. */
typedef struct {
  float plane[MAX_PLANES];
} Point;

static inline float
plane_gain (int plane)
{
  return plane ? CHROMA_GAIN : 1;
}

static inline float
squared_distance (const Point *a, const Point *b)
{
  float sum = 0;

  for (int plane = 0; plane < MAX_PLANES; plane++)
    sum += (a->plane[plane] - b->plane[plane]) * (a->plane[plane] - b->plane[plane]);
  return sum;
}

static inline Point
grey_point (float units, int n_planes)
{
  const float neutral = n_planes > 1 ? UNITS_NEUTRAL * CHROMA_GAIN : 0;

  return (Point){ { units, neutral, neutral } };
}

typedef struct {
  Exposure exposure;
  float chroma_gain; /* about neutral */
} LightChange;

/* Nothing corrects a dormant class, so errors could carry it off without a bound. */
static inline Point
relit_point (Point point, LightChange change, int n_planes)
{
  const Point grey = grey_point (0, n_planes);

  point.plane[0] = exposure_apply (change.exposure, point.plane[0]);
  for (int plane = 1; plane < n_planes; plane++)
    point.plane[plane] += (change.chroma_gain - 1) * (point.plane[plane] - grey.plane[plane]);
  for (int plane = 0; plane < n_planes; plane++)
    point.plane[plane] =
        clamp_float (point.plane[plane], -UNITS_MAX, 2 * UNITS_MAX * plane_gain (plane));
  return point;
}
