/* SPDX-License-Identifier: MIT */
/* Finds the cells that show no scene: black bars and surrounds, and rows of telemetry. */
#pragma once

#include "scene/frame.h"
#include "scene/scene.h"

typedef struct ValidityFinder ValidityFinder;

ValidityFinder *rlx_validity_finder_new (Arena *arena, Scene *scene);

/* For each row of cells as it is read, with its rows of pixels. */
void rlx_validity_look (ValidityFinder *finder, int cell_y, const int16_t *cells,
    const int16_t *const pixels[CELL_SIZE]);

/* Brings the scene's `validity`, `shown` and `bounds` up to date with a frame. */
void rlx_validity_follow (ValidityFinder *finder, const Frame *frame, Scene *scene);
