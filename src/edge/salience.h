/* How steep an edge must be, cell by cell, to stand out from the noise and the texture around it.
 */
#pragma once

#include "edge/tuning.h"

#define SALIENCE_BAND_ROWS 64 /* the most that a band may have */

/* One worker's. */
typedef struct {
  Plane texture, smoothed, border, cell_gains;
  /* A row for each row of cells and a column for each pixel. */
  Plane gains;
  Plane still; /* all ones or zero */
} Salience;

Salience rlx_salience_new (Arena *arena, const Frame *frame);

/* Fills in `gains` and `still`, as rings, for the rows of the band that have due tiles. */
void rlx_salience_measure (
    const Salience *salience, const Frame *frame, const Tuning *tuning, Band band);
