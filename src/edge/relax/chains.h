/* SPDX-License-Identifier: MIT */
/* Deng-Iyengar relaxation of thin candidates with one edge label each: the default's fast path. */
#pragma once

#include "edge/maps.h"
#include "edge/relax/dictionary.h"

typedef struct Chains Chains;

/* No tile may have more than `most_unsettled` seeds that are. */
Chains *rlx_chains_new (
    Arena *arena, const Compute *compute, const Scene *scene, int iterations, int most_unsettled);

void rlx_chains_set_support (Chains *chains, const Dictionary *dictionary, const Support *support);

/* The most rows that a band may have. */
int rlx_chains_band_rows (const Scene *scene);

/* From seeds to probabilities, in the band's due tiles. Elsewhere both stay as they are. */
Effort rlx_chains_relax (const Chains *chains, const EdgeMaps *maps, Band band, int worker);
