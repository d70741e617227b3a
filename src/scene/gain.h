/* SPDX-License-Identifier: MIT */
/* Measures how the light has changed since the running mean: for the frame, as exposure and lamps
 * change it, and for its rows, as a rolling shutter under mains light does. */
#pragma once

#include "base/statistics.h"
#include "scene/scene.h"

/* A frame's cells of intensity, beside those of the mean that has been moved to their places. */
typedef struct {
  const Scene *scene;
  const Plane *now, *before;
  const Plane *ages; /* 0 where `before` holds nothing */
  Exposure known;    /* what `before` is already known to need */
  float noise;       /* of a cell */
} CellPair;

/* The mean of 2x2 cells, from `place` on. */
static inline float
four_cells (const Plane *cells, Place place)
{
  const int16_t *top = plane_row (cells, place.y) + place.x;
  const int16_t *bottom = plane_row_clamped (cells, place.y + 1) + place.x;

  return (float) (top[0] + top[1] + bottom[0] + bottom[1]) / 4;
}

/* The change beyond the known one; none unless it explains most of the picture. */
Exposure rlx_gain_of_frame (const CellPair *cells);

/* Whether most rows have changed as a whole. If so, writes each row of cells' gain about black. */
bool rlx_gain_of_rows (const CellPair *cells, float *gains);
