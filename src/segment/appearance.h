/* SPDX-License-Identifier: MIT */
/* What a picture shows besides its classes: the shading on them, and the texture in them. */
#pragma once

#include "scene/scene.h"

typedef struct {
  bool of_surfaces;   /* otherwise values are measurements, and have neither */
  const Plane *boost; /* for each cell, see shading/boost.h; NULL without shading */

  /* At the coarse scale, the detail that a place has on its quietest side too. An edge or a thin
   * thing has none, however bold. */
  Scale coarse_scale;
  const Plane *texture;

  /* From 0 to 1: how much the camera has been moving of late, which shifts the picture against the
   * grid of the coarse scale. */
  float unrest;
} Appearance;
