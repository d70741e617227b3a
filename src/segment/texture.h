/* SPDX-License-Identifier: MIT */
/* Maps the texture of a scene, as Appearance describes it. */
#pragma once

#include "scene/scene.h"

typedef struct TextureMeter TextureMeter;

/* The scale at which texture has averaged out. */
Scale rlx_coarse_scale (const Scene *scene);

/* The texture that noise alone shows, where the scene's sigma is one. */
float rlx_texture_of_noise (const Scene *scene);

TextureMeter *rlx_texture_meter_new (Arena *arena, const Compute *compute, const Scene *scene);

/* All zero unless it is `wanted`. */
const Plane *rlx_texture_measure (TextureMeter *meter, bool wanted);
