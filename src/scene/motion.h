/* SPDX-License-Identifier: MIT */
/* Finds where each cell of a frame was in the running mean, and fetches the mean's cells from
 * there. Matching against the mean, not the last frame, makes up for what whole pixels
 * left over. */
#pragma once

#include "scene/frame.h"
#include "scene/prediction.h"

typedef struct MotionEstimator MotionEstimator;

MotionEstimator *rlx_motion_estimator_new (Arena *arena, const Compute *compute, Scene *scene);

/* What is known of the scene's picture, which is still the last frame's mean, and of the
 * new frame. */
typedef struct {
  const Frame *frame;
  const Plane *ages; /* how many frames each cell of the mean holds */
  float frames;      /* and the most that any does */
  const Noise *noise;
  const Plane *loudness; /* each tile's multiple of that, as Scene's sigma */
  float flicker;         /* in units: how much the light has lately changed within a block */

  /* Work of the caller's own, to share a pass with: much of the first takes only one thread. */
  void (*meanwhile) (void *context);
  void *context;
} MotionInput;

/* Sets the scene's motion. The prediction lasts until the mean or its ages change. A fresh scene
 * has no motion and no prediction. */
Prediction rlx_motion_estimate (MotionEstimator *estimator, const MotionInput *input);

/* Sets the scene's motion to none, and returns the prediction for that. */
Prediction rlx_motion_forget (MotionEstimator *estimator);
