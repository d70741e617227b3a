/* SPDX-License-Identifier: MIT */
/* Writes an analyser's result into the caller's images. */
#pragma once

#include "geometry/geometry.h"
#include "render/recipes.h"

typedef struct Output Output;

Output *rlx_output_new (Arena *arena, const Compute *compute, const Scene *scene, RelaxKind kind,
    const Analyser *analyser);

/* All that is known of a frame. */
typedef struct {
  const RelaxImage *input;
  const RelaxSettings *settings;
  const void *state; /* the analyser's */
  const Geometry *geometry;
  LabelSet selected; /* with `regions`, or for a matte */
  bool of_surfaces;
} Findings;

void rlx_output_write (Output *output, const Findings *findings, const RelaxTarget *target);
