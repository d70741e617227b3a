/* SPDX-License-Identifier: MIT */
/* The running mean of the picture, behind one test of change. */
#pragma once

#include "scene/change.h"
#include "scene/noise_map.h"

typedef struct TemporalFilter TemporalFilter;

/* What is known of a frame by the time that it joins the mean. */
typedef struct {
  const Frame *frame;
  const NoiseMap *noise;
  const CellChanges *changes; /* NULL for a fresh scene */
  const Plane *carried_ages;
  bool repeats, all_due;
} FilterInput;

TemporalFilter *rlx_temporal_filter_new (Arena *arena, const Compute *compute, const Scene *scene);

/* How many frames the mean holds: in each cell, and at most. */
const Plane *rlx_temporal_filter_ages (const TemporalFilter *filter);
float rlx_temporal_filter_frames (const TemporalFilter *filter);

/* Blends the frame into the scene's picture, and sets the scene's `sigma`, `remembered`
 * and `due`. */
void rlx_temporal_filter_run (TemporalFilter *filter, const FilterInput *input);
