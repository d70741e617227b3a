/* SPDX-License-Identifier: MIT */
/* The few thousand points of the picture that the classes are learned from.
 *
 * Each is averaged over as large a neighbourhood as is flat around it, so classes closer than the
 * noise still show as separate peaks, while lines and texture keep their own values. */
#pragma once

#include "analysis/analyser.h"

#define MAX_SAMPLES 4096

/* Chroma spans far less than intensity, yet tells things apart better, so distances stretch it. */
#define CHROMA_GAIN 2.5f

/* Working units, with chroma stretched. Planes that the frame lacks are zero. */
typedef struct {
  float plane[MAX_PLANES];
} Point;

typedef struct {
  Point value;
  float doubt;      /* the variance that noise and edges leave in the value, over all planes */
  float grain;      /* the variance of fine detail here, over that of the frame's noise */
  float brightness; /* the mean intensity of the whole neighbourhood, flat or not */
} Sample;

typedef struct {
  int count;
  Sample at[MAX_SAMPLES];
} Samples;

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

/* Spreads the samples over the picture. Unless `all`, only those in tiles that are due are read. */
void rlx_samples_take (Samples *samples, const Compute *compute, const Scene *scene, bool all);
