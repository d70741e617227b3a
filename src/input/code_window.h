/* SPDX-License-Identifier: MIT */
/* Spreads the few codes that a thermal or scientific camera uses over the working range. */
#pragma once

#include "input/extent.h"

/* All zero before the first frame. */
typedef struct {
  bool known;
  int zoom;  /* the window holds 65536 >> zoom codes */
  int first; /* the code that reads as black */
  int phase;
  Extent sweep, last_sweep; /* all that has been seen in this round of phases, and the one before */
} CodeWindow;

/* Changes `levels` from the image's nominal ones to the window's, which holds the `named` codes
 * whatever the image does. `spare` holds a padded row. */
void rlx_code_window_follow (CodeWindow *window, const RelaxImage *image, const RowBands *inside,
    CodeRange named, int16_t *spare, Levels *levels);
