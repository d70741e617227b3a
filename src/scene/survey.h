/* SPDX-License-Identifier: MIT */
/* What a sample of the picture says about all of it: noise, contrast and overall motion. */
#pragma once

#include "scene/scene.h"

typedef struct {
  Noise noise[MAX_PLANES];
  float contrast[MAX_PLANES];
  float activity;
  /* Like the temporal share of the noise, but it rises at once, as at a codec's key frame. */
  float changing_share[MAX_PLANES];
  bool cut;
  bool camera_moves;
  bool repeat; /* a noisy stream has shown the same frame again */
} Findings;

typedef struct Survey Survey;

Survey *rlx_survey_new (Arena *arena, const Compute *compute, const Scene *scene);

/* Estimates hold steady from frame to frame, unless `fresh`. A frame with `new_levels` is not
 * compared with the one before. */
const Findings *rlx_survey_take (Survey *survey, const Source *source, bool fresh, bool new_levels);
