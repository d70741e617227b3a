/* SPDX-License-Identifier: MIT */
/* The running mean's cells, and how many frames each holds, fetched from where the scene's motion
 * says that they were. */
#pragma once

#include "scene/motion_kernels.h"

typedef struct {
  Plane cells[MAX_PLANES];
  Plane ages; /* 0 for a cell from beyond the frame */
} Prediction;

Prediction rlx_prediction_new (Arena *arena, const Scene *scene);

/* Writes one row of tiles, from the scene's picture and its `ages`. */
void rlx_predict_tiles (const Prediction *prediction, const MotionKernels *kernels,
    const Scene *scene, const Plane *ages, int tile_y);
