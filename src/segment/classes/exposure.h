/* SPDX-License-Identifier: MIT */
/* Notices when the whole picture has been brightened or dimmed, so that the classes can move with
 * it at once instead of being learned again. */
#pragma once

#include "segment/classes/sampler.h"

typedef struct {
  float brightness[MAX_SAMPLES]; /* around each sample, in the last frame */
} ExposureMeter;

/* The change since the last call, which is none unless it accounts for what the samples did. */
Exposure rlx_exposure_measure (ExposureMeter *meter, const Samples *samples);
