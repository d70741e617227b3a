/* SPDX-License-Identifier: MIT */
/* An analyser counts the pixels of its whole window. This counts those of the roi alone. */
#pragma once

#include "analysis/analyser.h"

/* Of each label, modulo RELAX_MAX_CLASSES. `spare` holds a row and ROW_ALIGN bytes more. */
void rlx_census_take (const Scene *scene, Isa isa, const Analyser *analyser, const void *state,
    uint8_t *spare, int32_t counts[RELAX_MAX_CLASSES]);
