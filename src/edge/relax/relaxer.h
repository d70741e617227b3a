/* SPDX-License-Identifier: MIT */
/* Decides which parts of each chain are edges. */
#pragma once

#include "edge/relax/chain_kernels.h"

typedef struct ChainRelaxer ChainRelaxer;

ChainRelaxer *rlx_chain_relaxer_new (Arena *arena, const Compute *compute);

/* What the settings say; the rest is zero. */
ChainRule rlx_chain_rule (const RelaxSettings *settings);

/* Smooths the chains' points, and fills in their marks. */
Effort rlx_chains_relax (ChainRelaxer *relaxer, const ChainList *list, const ChainRule *rule);
