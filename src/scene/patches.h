/* SPDX-License-Identifier: MIT */
/* A thin, even sample of the valid picture in 8x8 patches, and the Haar transform of each. */
#pragma once

#include "scene/frame.h"
#include "scene/noise_kernels.h"
#include "scene/scene.h"

#define PATCH_SIZE 8
#define MAX_PATCHES 1024

/* One plane's patches, side by side; there is at least one. */
typedef struct {
  int count;
  int16_t detail[NOISE_SCALES][4 * MAX_PATCHES]; /* four values a patch; one at the last scale */
  int16_t mean[MAX_PATCHES];
} Patches;

void rlx_patches_take (Patches *patches, const NoiseKernels *kernels, const Scene *scene,
    const Frame *frame, int plane);
