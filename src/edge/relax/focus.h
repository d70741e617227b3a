/* SPDX-License-Identifier: MIT */
/* What `max-blur` asks of an edge. */
#pragma once

#include "scene/scene.h"

#define FOCUS_REACH 4 /* samples either way, over which an edge's height is measured */
/* Of evidence, for each octave by which an edge is narrower than it may be. */
#define FOCUS_OCTAVES 4

typedef struct {
  const Plane *plane; /* where that much blur is about a sample; NULL if any blur will do */
  const Plane *sigma;
  Scale scale;
  float widest; /* in samples */
  /* Taken off the steepest difference. The first is for each unit of sigma, and off the
   * height too. */
  float noise, ripple;
} Focus;

Focus rlx_focus_choose (const Scene *scene, double max_blur);
