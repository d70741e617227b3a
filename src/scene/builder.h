/* SPDX-License-Identifier: MIT */
/* Keeps a Scene up to date with a stream. */
#pragma once

#include "scene/scene.h"

typedef struct SceneBuilder SceneBuilder;

/* For frames of the size and interlacing of `image`. The caller checks the arena. */
SceneBuilder *rlx_scene_builder_new (Arena *arena, const Compute *compute, const RelaxImage *image,
    const RelaxRoi *shapes, int n_planes);

/* The same for the builder's whole life. */
const Scene *rlx_scene_builder_get (const SceneBuilder *builder);

void rlx_scene_builder_forget (SceneBuilder *builder);

/* Takes in the next frame; the roi may not be empty. `all_due` makes every tile due without
 * dropping what is known. */
void rlx_scene_builder_advance (
    SceneBuilder *builder, const RelaxImage *image, const RelaxSettings *settings, bool all_due);
