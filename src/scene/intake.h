/* SPDX-License-Identifier: MIT */
/* Reads a frame, once, into a pyramid. Nothing after this depends on the input's format. */
#pragma once

#include "input/source.h"
#include "scene/scene.h"

typedef struct Intake Intake;

Intake *rlx_intake_new (
    Arena *arena, const Compute *compute, const Source *source, const Pyramid *frame);

/* One row of tiles. `follows` says that this worker has just read the one above. */
void rlx_intake_read (const Intake *intake, float quantum, int tile_y, bool follows, int worker);
