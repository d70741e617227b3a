/* SPDX-License-Identifier: MIT */
/* The scene reports a change of exposure only where that explains the picture well. This finds what
 * is left, such as a camera's slow answer to a bright car, which would otherwise carry a large
 * class into its neighbour's place. */
#pragma once

#include "scene/scene.h"

#define DRIFT_PROBES 256

typedef struct {
  float anchors[DRIFT_PROBES]; /* brightness above black, as the scene's exposure has changed it */
  int age;                     /* frames since they were taken */
} Drift;

/* The gain, about black, that most of the picture has gone through beyond the scene's exposure
 * since it was last other than 1. */
float rlx_drift_measure (Drift *drift, const Scene *scene, bool anew);
