/* SPDX-License-Identifier: MIT */
/* The histogram of brightness that is left when a light is taken out. The right light leaves each
 * surface as one narrow peak. */
#pragma once

#include "segment/shading/grid.h"

/* In nats; lower for narrower peaks. */
float rlx_peaks_entropy (const LightGrid *grid, const Observation *seen, const GridValues *light);

/* How far each point lies above the mean of those that are about as bright. */
void rlx_peaks_offsets (
    const LightGrid *grid, const Observation *seen, const GridValues *light, GridValues *offsets);
