/* SPDX-License-Identifier: MIT */
/* How far a frame may leave the running mean before the picture counts as changed. */
#pragma once

#include "scene/filter_kernels.h"
#include "scene/noise_map.h"

typedef struct {
  Limit sample, cells[MAX_PLANES][2]; /* of one cell, and of a block of 3x3 */

  /* For each tile. */
  Plane strictness; /* in 32768ths: what a difference is multiplied by for the test */
  Plane no_subject;
} ChangeLimits;

ChangeLimits rlx_change_limits_new (Arena *arena, const Scene *scene);

/* `renewal` is that of the frame's CellChanges. */
void rlx_change_limits_set (
    ChangeLimits *limits, const Scene *scene, const NoiseMap *map, float renewal);
