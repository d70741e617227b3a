/* SPDX-License-Identifier: MIT */
/* How steep an edge must be, cell by cell, to stand out from the noise and the texture around it.
 */
#pragma once

#include "edge/evidence/evidence.h"
#include "edge/evidence/salience_kernels.h"

/* One worker's rings, with a row for each row of cells. */
typedef struct {
  const SalienceKernels *kernels;
  Plane coarse, texture, smooth_texture;
  Plane border; /* marks the border's cells: in row 0 of inner rows, in row 1 of outer ones */
  Plane hopeful;
  Plane gains; /* the result, for one row of tiles */
} Salience;

Salience rlx_salience_new (Arena *arena, const Compute *compute, const Scene *scene);

/* Describes the band and its surroundings. */
void rlx_salience_begin (
    const Salience *salience, const Scene *scene, const Tuning *tuning, Band band);

/* Fills in the gains for the due tiles in one of the band's rows of tiles, and marks in `promising`
 * those that could hold an edge. */
void rlx_salience_judge (const Salience *salience, const Scene *scene, const Tuning *tuning,
    int tile_y, int16_t *promising);
