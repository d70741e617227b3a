/* SPDX-License-Identifier: MIT */
/* Relaxation of every pixel over all five labels, as in the paper. */
#pragma once

#include "edge/paper/dictionary.h"
#include "edge/paper/differences.h"

#define FIELD_BAND_ROWS 64 /* the most that a band may have */

typedef struct Field Field;

/* Keeps all its pointers. */
Field *rlx_field_new (Arena *arena, const Compute *compute, const Scene *scene,
    const RelaxSettings *settings, const Dictionary *dictionary, const Support *support,
    const Differences *differences);

/* Writes the probabilities and the labels of the band's due tiles. */
Effort rlx_field_relax (const Field *field, const EdgeMaps *maps, Band band, int worker);
