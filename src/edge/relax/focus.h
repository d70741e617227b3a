/* SPDX-License-Identifier: MIT */
/* What `max-blur` asks of an edge. */
#pragma once

#include "scene/scene.h"

#define FOCUS_REACH 4   /* samples either way, over which an edge's height is measured */
#define FOCUS_OCTAVES 4 /* of evidence, for each octave by which an edge is narrower than it may be */

typedef struct {
  const Plane *plane; /* where that much blur is about a sample; NULL if any blur will do */
  Scale scale;
  float widest; /* in samples */
  float noise;  /* what it adds to the steepest difference, and to the height */
} Focus;

Focus rlx_focus_choose (const Scene *scene, double max_blur);
