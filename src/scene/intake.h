/* SPDX-License-Identifier: MIT */
/* Reads a frame, mends it, and makes its coarser scales. What it does not keep is read again
 * through frame.h, so nothing after this depends on the input's format. */
#pragma once

#include "scene/frame.h"
#include "scene/validity.h"

typedef struct Intake Intake;

Intake *rlx_intake_new (Arena *arena, const Compute *compute, const Scene *scene,
    const Frame *frame, ValidityFinder *validity, bool interlaced);

/* One row of tiles of the scene's next frame, at the finest scale. */
void rlx_intake_read (Intake *intake, int tile_y, int worker);

/* The rest of it. Unless the roi is whole, every row of tiles must have been read by then. */
void rlx_intake_finish (const Intake *intake, int tile_y, int worker);
