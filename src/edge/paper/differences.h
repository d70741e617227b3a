/* SPDX-License-Identifier: MIT */
/* The paper's evidence: the differences to the next pixel across and the next one down. */
#pragma once

#include "edge/paper/maps.h"

typedef struct Differences Differences;

Differences *rlx_differences_new (Arena *arena, const Scene *scene);

/* `prior` is the last frame's probabilities, or NULL. */
void rlx_differences_measure (
    const Differences *differences, Band band, double sensitivity, const ByteMap *prior);

/* Fills in a pixel's initial probabilities, which the caller has zeroed. */
void rlx_differences_get (
    const Differences *differences, int x, int y, float start[RELAX_EDGE_LABELS]);
