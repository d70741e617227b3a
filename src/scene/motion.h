/* SPDX-License-Identifier: MIT */
/* Finds where each cell of a frame was in the running mean, and fetches the mean's cells from
 * there. Matching against the mean, not the last frame, makes up for what whole pixels left over.
 */
#pragma once

#include "scene/prediction.h"

typedef struct MotionEstimator MotionEstimator;

MotionEstimator *rlx_motion_estimator_new (Arena *arena, const Compute *compute, Scene *scene);

/* Sets the scene's motion; its picture is still the last frame's, with these `ages`, of at most
 * `frames`. `loudness` is each tile's multiple of the `noise`, as Scene's sigma. The prediction
 * lasts until either changes. A fresh scene has no motion and no prediction. */
Prediction rlx_motion_estimate (MotionEstimator *estimator, const Pyramid *frame, const Plane *ages,
    float frames, const Noise *noise, const Plane *loudness);

/* Sets the scene's motion to none, and returns the prediction for that. */
Prediction rlx_motion_forget (MotionEstimator *estimator);
