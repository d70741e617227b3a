/* SPDX-License-Identifier: MIT */
/* Relaxation of every pixel over all five labels, as in the paper: for its own evidence, and for
 * the two updates that it compares itself with. */
#pragma once

#include "edge/evidence/differences.h"
#include "edge/relax/dictionary.h"

#define FIELD_BAND_ROWS 64 /* the most that a band may have */

typedef struct Field Field;

/* Starts from `differences`, or from the seeds if that is NULL. Keeps all its pointers. */
Field *rlx_field_new (Arena *arena, const Compute *compute, const Scene *scene,
    const RelaxSettings *settings, const Dictionary *dictionary, const Support *support,
    const Differences *differences);

/* Writes the probabilities of the band's due tiles and, after differences, their labels. */
Effort rlx_field_relax (const Field *field, const EdgeMaps *maps, Band band, int worker);
