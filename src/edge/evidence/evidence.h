/* SPDX-License-Identifier: MIT */
/* The default evidence: thin candidates that stand out from the noise and from their surroundings.
 */
#pragma once

#include "edge/maps.h"

/* The most that a band may have: few enough to share a frame evenly among threads. */
#define EVIDENCE_BAND_ROWS 64

typedef struct Evidence Evidence;

Evidence *rlx_evidence_new (Arena *arena, const Compute *compute, const Scene *scene);

/* Chooses this frame's scale and thresholds. `prior` is the last frame's probabilities, or NULL. */
void rlx_evidence_begin (Evidence *evidence, double sensitivity, const ByteMap *prior);

/* Writes the seeds of the band's due tiles. The band starts on a row of tiles. */
void rlx_evidence_measure (const Evidence *evidence, const ByteMap *seeds, Band band, int worker);
