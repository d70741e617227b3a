/* SPDX-License-Identifier: MIT */
/* Writes an analyser's result into the caller's images. */
#pragma once

#include "analysis/analyser.h"

typedef struct Output Output;

RelaxStatus rlx_target_check (const RelaxTarget *target, const RelaxImage *input, RelaxKind kind);

Output *rlx_output_new (Arena *arena, const Compute *compute, const Scene *scene, RelaxKind kind,
    const Analyser *analyser);

void rlx_output_write (Output *output, const void *state, const RelaxImage *input,
    const RelaxTarget *target, const RelaxSettings *settings);
