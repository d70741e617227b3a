/* SPDX-License-Identifier: MIT */
/* A thin, even sample of the picture in 8x8 patches, and the Haar transform of each. */
#pragma once

#include "scene/scene.h"

#define PATCH_SIZE 8
#define MAX_PATCHES 1024

/* One plane's patches, side by side. */
typedef struct {
  int count;
  int16_t detail[NOISE_SCALES][4 * MAX_PATCHES]; /* four values a patch; one at the last scale */
  int16_t cells[2][2 * MAX_PATCHES];             /* the means of its quarters */
  int16_t mean[MAX_PATCHES];
} Patches;

typedef struct PatchReader PatchReader;

PatchReader *rlx_patch_reader_new (Arena *arena, const Compute *compute, const Scene *scene);

/* Fills in one Patches for each of the frame's planes. */
void rlx_patches_read (PatchReader *reader, const Source *source, Patches *patches);
