/* SPDX-License-Identifier: MIT */
/* The stage after the analyser: regions or contours, with the memory that they need. */
#pragma once

#include "geometry/contours/contours.h"
#include "geometry/regions/regions.h"
#include "geometry/regions/selection.h"

/* All zero at first. */
typedef struct {
  Geometry geometry; /* of the last frame */
  Selector selector;
  LabelSet selected;

  Arena memory; /* for one scene */
  RegionFinder *regions;
  ContourFinder *contours;

  /* Tracks outlast a change of the roi or of the classes. */
  Arena track_memory;
  Tracker *tracker;
  uint64_t last_id;
} Things;

/* Takes or frees memory as the settings need. Returns false if there is none. */
bool rlx_things_prepare (Things *things, const Compute *compute, const Scene *scene, RelaxKind kind,
    const RelaxSettings *settings);

/* Before the scene is freed. */
void rlx_things_leave_scene (Things *things);

/* Drops the tracks and the last result. */
void rlx_things_forget (Things *things);

void rlx_things_clear (Things *things);

void rlx_things_find (Things *things, const Analyser *analyser, const void *state,
    const Request *request, bool wants_selection, const RelaxStats *stats);
