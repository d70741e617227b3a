/* SPDX-License-Identifier: MIT */
/* Writes an analyser's result into the caller's images. */
#pragma once

#include "analysis/analyser.h"
#include "geometry/geometry.h"

typedef struct Output Output;

RelaxStatus rlx_target_check (const RelaxTarget *target, const RelaxImage *input, RelaxKind kind);

Output *rlx_output_new (Arena *arena, const Compute *compute, const Scene *scene, RelaxKind kind,
    const Analyser *analyser);

/* All that is known of a frame. */
typedef struct {
  const RelaxImage *input;
  const RelaxSettings *settings;
  const void *state; /* the analyser's */
  const Geometry *geometry;
  LabelSet selected; /* with `regions` */
} Findings;

void rlx_output_write (Output *output, const Findings *findings, const RelaxTarget *target);
