/* SPDX-License-Identifier: MIT */
/* Reads a frame, once, into a pyramid. Nothing after this depends on the input's format. */
#pragma once

#include "input/source.h"
#include "scene/scene.h"

typedef struct Intake Intake;

Intake *rlx_intake_new (
    Arena *arena, const Compute *compute, const Source *source, const Pyramid *frame);

/* One row of tiles, of the scene's next frame. */
void rlx_intake_read (Intake *intake, const Scene *scene, int tile_y, int worker);
