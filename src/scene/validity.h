/* SPDX-License-Identifier: MIT */
/* Finds the cells that show no scene: black bars and surrounds, and rows of telemetry. */
#pragma once

#include "scene/scene.h"

typedef struct ValidityFinder ValidityFinder;

ValidityFinder *rlx_validity_finder_new (Arena *arena, Scene *scene);

/* Brings the scene's `validity`, `shown` and `bounds` up to date with a frame. */
void rlx_validity_follow (ValidityFinder *finder, const Pyramid *frame, Scene *scene);
