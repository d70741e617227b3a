/* SPDX-License-Identifier: MIT */
/* A way of getting from the scene to measured chains. */
#pragma once

#include "edge/trails.h"

typedef struct {
  /* The caller checks the arena. */
  void *(*create) (Arena *arena, const Compute *compute, const Scene *scene);

  /* Finds the chains in and around the redrawn tiles. They are valid until the next call.
   * `past` is NULL for a cold start. */
  const ChainList *(*find) (
      void *state, const Plane *redrawn, double sensitivity, const Trails *past);

  bool has_sides; /* a line keeps its brighter side from frame to frame */
} Evidence;

extern const Evidence rlx_multiscale_evidence, rlx_outline_evidence;

/* From the default sensitivity to either end, thresholds change by this many octaves. */
#define SENSITIVITY_OCTAVES 2.0f

static inline float
strictness_of (double sensitivity)
{
  return 1 - 2 * (float) sensitivity;
}
