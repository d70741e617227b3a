/* SPDX-License-Identifier: MIT */
/* Joins the fragments of neighbouring bands into whole chains. */
#pragma once

#include "edge/chains/fragments.h"
#include "edge/chains/steps.h"

/* One worker's map of the heads on one side of a seam. */
typedef struct {
  Fragment **heads;
  int stride;
} Seam;

Seam rlx_seam_new (Arena *arena, int width);

void rlx_seam_stitch (const Seam *seam, const Heading headings[N_SECTORS], const BandChains *above,
    const BandChains *below);

/* Once every seam is stitched. */
void rlx_chains_list (const BandChains *bands, int n_bands, ChainList *list);
