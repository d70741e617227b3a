/* SPDX-License-Identifier: MIT */
/* Labels a small copy of the picture, on which texture has averaged out and messages travel far. */
#pragma once

#include "segment/belief/guide.h"
#include "segment/belief/likelihood.h"

typedef struct CoarseMap CoarseMap;

CoarseMap *rlx_coarse_map_new (Arena *arena, Isa isa, const Scene *scene);

const Guide *rlx_coarse_map_guide (const CoarseMap *map);

/* The three steps of a frame. Threads may prepare different rows of tiles at once, each after the
 * last frame's labels have been moved there. */
void rlx_coarse_map_begin (CoarseMap *map, const Labelling *labelling);
void rlx_coarse_map_prepare (const CoarseMap *map, int tile_y, const ByteMap *past);
void rlx_coarse_map_solve (CoarseMap *map, Effort *effort);
