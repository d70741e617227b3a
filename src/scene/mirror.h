/* SPDX-License-Identifier: MIT */
/* Fills the roi's margin with a mirror image of what is inside. The border is then no edge, noise
 * goes on across it, and nothing that lies outside counts. */
#pragma once

#include "scene/pyramid.h"
#include "scene/roi.h"

/* Beyond the margin. Black could pass for bars. */
#define UNITS_OUTSIDE UNITS_NEUTRAL

/* Offsets in a plane. */
typedef struct {
  int32_t to, from;
} Reflection;

typedef struct {
  Reflection *reflections;
  int *starts; /* of those into each row of tiles, and the end of the last one's */
} Mirror;

/* For planes laid out as this one. The caller checks the arena. */
Mirror rlx_mirror_new (
    Arena *arena, const Roi *roi, const Plane *plane, Scale scale, bool interlaced);

/* Once all of the plane that is inside has been read. */
void rlx_mirror_fill (const Mirror *mirror, const Plane *plane, int tile_y);
