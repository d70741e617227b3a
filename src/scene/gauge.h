/* SPDX-License-Identifier: MIT */
/* Robust statistics of one plane's patches, in working units. */
#pragma once

#include "scene/patches.h"
#include "scene/scene_kernels.h"

/* Rounding to whole levels leaves this much noise in the cleanest picture. */
#define NOISE_FLOOR (0.29f * UNITS_PER_LEVEL)

typedef struct {
  const SceneKernels *kernels;
  bool left_out[MAX_PATCHES];
  int n_left;
  float credit; /* how far their details count as noise, from 0 to 1 */
  int16_t change[2][2 * MAX_PATCHES], change_mean[MAX_PATCHES], change_detail[MAX_PATCHES];
} Gauge;

/* The value that `rank` others are below. Pads `values` to whole vectors. */
int rlx_gauge_rank (const Gauge *gauge, int16_t *values, int count, int rank);

float rlx_gauge_contrast (const Gauge *gauge, Patches *patches);

/* About the mean size of the difference between neighbouring cells. */
float rlx_gauge_activity (const Gauge *gauge, Patches *patches);

/* Spoils the details of the patches that it leaves out. */
void rlx_gauge_noise (Gauge *gauge, Patches *patches, float white[NOISE_SCALES]);

/* The noise that differs from the last frame, at the scale of cells, in the patches that
 * rlx_gauge_noise() has just kept. */
float rlx_gauge_temporal_noise (
    Gauge *gauge, const Patches *patches, int16_t cells_before[2][2 * MAX_PATCHES]);
