/* SPDX-License-Identifier: MIT */
/* The three updates, written as the paper's equations are, in double precision. */
#pragma once

#include "edge/paper/dictionary.h"

typedef struct {
  double of[RELAX_EDGE_LABELS];
} Probabilities;

typedef struct {
  RelaxUpdate update;
  Dictionary dictionary;
  double joint[MAX_SETTINGS][RELAX_EDGE_LABELS]; /* P(centre, setting) */
  double prior[RELAX_EDGE_LABELS];
} Oracle;

void oracle_init (Oracle *oracle, RelaxUpdate update, double p_e);

Probabilities oracle_update (
    const Oracle *oracle, Probabilities centre, const Probabilities neighbours[NEIGHBOURS]);

Probabilities probabilities_normalised (Probabilities weights);
