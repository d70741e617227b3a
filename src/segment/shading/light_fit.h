/* SPDX-License-Identifier: MIT */
/* Finds the smooth light on a picture of flat surfaces, without knowing what the surfaces are. */
#pragma once

#include "segment/shading/light_kernels.h"

typedef struct LightFit LightFit;

LightFit *rlx_light_fit_new (Arena *arena, Isa isa, const LightGrid *grid);

/* Starts from an even light. The observation must stay as it is until the fit ends. */
void rlx_light_fit_start (LightFit *fit, const Observation *seen);

/* Takes up to `rounds` more. Once the fit has ended, returns the natural logarithm of the light,
 * whose mean over the usable points is zero; until then, NULL. */
const GridValues *rlx_light_fit_advance (LightFit *fit, int rounds);
