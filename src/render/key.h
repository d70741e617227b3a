/* SPDX-License-Identifier: MIT */
/* The hue of the classes that `select` has chosen by their colour. A class is forced on what fits
 * none, so a matte leaves out the pixels of plainly another hue, or of none. */
#pragma once

#include "analysis/analyser.h"

/* All zero if there is none. */
typedef struct {
  int16_t cb, cr;   /* a unit vector, in 32768ths */
  int16_t faintest; /* along it, in units */
  int16_t noise;    /* across it */
} Key;

Key rlx_key_of (const Scene *scene, const Shade *shades, LabelSet chosen);
