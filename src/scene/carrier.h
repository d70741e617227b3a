/* SPDX-License-Identifier: MIT */
/* Carries a raster in place. A second copy of it would push the first out of the cache, so each row
 * of tiles is put aside, already moved, just before the rows that it comes from are overwritten. */
#pragma once

#include "scene/carry_kernels.h"

typedef struct Carrier Carrier;

Carrier *rlx_carrier_new (Arena *arena, const Compute *compute, const Scene *scene, Raster raster);

static inline int
count_carrier_tasks (const Compute *compute, const Scene *scene)
{
  return min_int (workers_in_use (&compute->workers), scene->due.height);
}

/* The rows of tiles that a task goes down. */
static inline Band
carrier_band (const Compute *compute, const Scene *scene, int task)
{
  return rlx_band (scene->due.height, 1, task, count_carrier_tasks (compute, scene));
}

/* Before the tasks of a frame. `rounding` is as for a Carry. */
void rlx_carrier_begin (Carrier *carrier, int rounding);

/* Moves the task's next row of tiles, which may be written from then on. */
void rlx_carrier_move (const Carrier *carrier, int task, int tile_y);

/* The same, for a caller who will write the whole row: if that saves a copy, it stays aside.
 * Returns where it starts, with the raster's stride and padding, or NULL if none of it moved. */
void *rlx_carrier_fetch (const Carrier *carrier, int task, int tile_y);

/* All of a frame's steps. */
void rlx_carrier_run (Carrier *carrier);
