/* SPDX-License-Identifier: MIT */
/* The classes of a stream: learned from each frame or given, and held steady between frames. */
#pragma once

#include "analysis/analyser.h"
#include "segment/appearance.h"
#include "segment/classes/point.h"

typedef struct {
  int count;       /* of ids */
  LabelSet active; /* the others are dormant, and have only a shade */
  Point mean[RELAX_MAX_CLASSES];
  Shade shade[RELAX_MAX_CLASSES];     /* as the class looks in the picture, shading and all */
  float light[RELAX_MAX_CLASSES];     /* the mean factor of that shading */
  float share[RELAX_MAX_CLASSES];     /* of the samples */
  float grain[RELAX_MAX_CLASSES];     /* the variance of a class's noise over the frame's */
  float roughness[RELAX_MAX_CLASSES]; /* how much neighbouring cells differ in its flatter parts */
  float own_texture[RELAX_MAX_CLASSES]; /* its variance in each plane, less the noise */
  float texture;                        /* the same, pooled */

  bool are_new; /* some id has changed its class */
  bool moved;   /* enough that no earlier label stands */
} Classes;

typedef struct Learner Learner;

Learner *rlx_learner_new (Arena *arena, const Compute *compute, const Scene *scene);

/* The classes of the request's frame; valid until the next call. `reshaded` is the share of its
 * brightness by which the shading has changed the picture since the last. */
const Classes *rlx_learner_update (
    Learner *learner, const Request *request, const Appearance *appearance, float reshaded);
