/* SPDX-License-Identifier: MIT */
/* The few thousand points of the picture that the classes are learned from.
 *
 * Each is averaged over as large a neighbourhood as is flat around it, so classes closer than the
 * noise or the texture still show as separate peaks, while lines keep their own values. */
#pragma once

#include "base/statistics.h"
#include "segment/appearance.h"
#include "segment/classes/point.h"

#define MAX_SCATTERED 4096
#define MAX_STANDOUTS 64
#define MAX_SAMPLES (MAX_SCATTERED + MAX_STANDOUTS)

typedef struct {
  float value[MAX_PLANES]; /* in working units, with their shading */
  float variance;          /* that noise and edges leave in it, as a Point */
  float blend;     /* the square of how far a blurred boundary may have carried it from its class */
  float grain;     /* the variance of fine detail here, over that of the frame's noise */
  float roughness; /* the standard deviation of the cells around it */
  float weight;    /* 1 for the area of a scattered sample, and 0 if it is not of the scene */
  float cell_value; /* when it was taken */
  int cell;         /* its place in a plane of cells */
} Sample;

typedef struct {
  int n_scattered, n_standouts;
  Sample at[MAX_SAMPLES]; /* the standouts come last */
  Rect bounds;            /* that they were scattered over */
  unsigned turn;          /* frames since all were taken */
  int n_forgotten; /* about how many places that the scene did not remember in the last frame */
} Samples;

/* A small thing that the scattered samples may well miss. */
typedef struct {
  Place cell;
  int n_cells;
} Standout;

/* Spreads the samples over the picture. Unless `all`, those where the picture has changed by less
 * than `tolerance` take turns, and the others only follow the change of light. Drops the
 * standouts. */
void rlx_samples_scatter (Samples *samples, const Compute *compute, const Scene *scene,
    const Appearance *appearance, LightChange change, float tolerance, bool all);

/* Samples each standout, with the weight of its area. */
void rlx_samples_add (Samples *samples, const Scene *scene, const Appearance *appearance,
    const Standout *standouts, int count);
