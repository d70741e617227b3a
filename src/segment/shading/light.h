/* SPDX-License-Identifier: MIT */
/* The smooth light on a stream: ramps, vignettes and soft shadows. It follows the camera, and is
 * replaced only by one that is clearly better. */
#pragma once

#include "scene/scene.h"

typedef struct Light Light;

/* The boost that takes shading out, and how it has changed since the last frame. */
typedef struct {
  const Plane *boost; /* for each cell, with rows extended to the right; NULL if all are zero */
  float change;       /* on average over the picture, as a share of its brightness */
  bool of_page;       /* the picture is one; `change` is 1 or more when this turns on or off */
} Flattening;

Light *rlx_light_new (Arena *arena, Isa isa, const Scene *scene);

/* Takes in the scene's next frame. If `anew`, the light is fitted at once and from nothing. */
Flattening rlx_light_follow (Light *light, bool anew);
