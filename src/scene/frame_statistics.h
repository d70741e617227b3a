/* SPDX-License-Identifier: MIT */
/* What a sample of one frame says about all of it: its noise and its contrast. */
#pragma once

#include "scene/frame.h"
#include "scene/scene.h"

typedef struct StatisticsMeter StatisticsMeter;

typedef struct {
  Noise noise[MAX_PLANES]; /* what looks like noise, which fine pattern may */
  float contrast[MAX_PLANES];
  float activity;
  bool repeats; /* the frame before was the same in nearly every place */
} FrameStatistics;

StatisticsMeter *rlx_statistics_meter_new (Arena *arena, Isa isa);

/* Estimates hold steady from frame to frame, unless the scene is fresh. Its validity must be up to
 * date. */
const FrameStatistics *rlx_statistics_measure (
    StatisticsMeter *meter, const Scene *scene, const Frame *frame);
