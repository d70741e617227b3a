/* SPDX-License-Identifier: MIT */
/* The assignment problem, for as many rows and columns as there can be classes. */
#pragma once

#include <relax/relax.h>

typedef double Costs[RELAX_MAX_CLASSES][RELAX_MAX_CLASSES];

/* Gives each row a column of its own, at the least total cost. There must be enough columns. */
void rlx_match_cheapest (Costs costs, int n_rows, int n_columns, int *column_of);
