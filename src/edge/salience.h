/* How steep an edge must be, cell by cell, to stand out from the noise and the texture around it.
 */
#pragma once

#include "edge/evidence.h"
#include "edge/tuning.h"

/* One worker's rings, with a row for each row of cells. */
typedef struct {
  Plane coarse, texture, smooth_texture;
  Plane border;       /* marks the border's cells: in row 0 of inner rows, in row 1 of outer ones */
  Plane gains, still; /* the results, with a column for each pixel */
} Salience;

Salience rlx_salience_new (Arena *arena, const Frame *frame);

/* Covers the band and one row on either side. */
void rlx_salience_measure (
    const Salience *salience, const Frame *frame, const Tuning *tuning, Band band);
