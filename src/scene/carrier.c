/* SPDX-License-Identifier: MIT */
#include "scene/carrier.h"

/* In rows of tiles. Those at the end of a task's band are put aside before any task starts, as are
 * the first, which prime a ring. */
#define MOST_REACH ((MAX_SHIFT + TILE_HEIGHT - 1) / TILE_HEIGHT)
#define STRIPS_PER_TASK (2 * MOST_REACH + 1)

struct Carrier {
  const Compute *compute;
  const CarryKernels *kernels;
  const Scene *scene;
  Raster raster;
  uint8_t *strips;
  int reach, rounding;
};

static ptrdiff_t
strip_bytes (const Raster *raster)
{
  return (TILE_HEIGHT >> raster->scale) * raster->stride;
}

Carrier *
rlx_carrier_new (Arena *arena, const Compute *compute, const Scene *scene, Raster raster)
{
  const int n_tasks = min_int (compute->workers.capacity, scene->due.height);
  Carrier *carrier = rlx_arena_alloc (arena, 1, sizeof *carrier);
  uint8_t *strips =
      rlx_arena_alloc (arena, (size_t) n_tasks * STRIPS_PER_TASK, (size_t) strip_bytes (&raster));

  if (arena->failed)
    return NULL;
  *carrier = (Carrier){ compute, ISA_KERNELS (rlx_carry_kernels, compute->isa), scene, raster,
    strips + ROW_ALIGN * raster.sample_bytes, 0, 0 };
  return carrier;
}

static uint8_t *
strip_of (const Carrier *carrier, int task, int tile_y)
{
  const int left = carrier_band (carrier->compute, carrier->scene, task).end - tile_y;
  const int slot = left <= carrier->reach ? MOST_REACH + left : tile_y % (carrier->reach + 1);

  return carrier->strips + (task * STRIPS_PER_TASK + slot) * strip_bytes (&carrier->raster);
}

/* Finds the next run of tiles that move, from run->end on. */
static bool
next_moving (const Scene *scene, int tile_y, Band *run)
{
  const TileMotion *motion = scene_motion_row (scene, tile_y);
  const int n_tiles = scene->moves ? scene->due.width : 0;
  int tile = run->end;

  while (tile < n_tiles && !tile_moves (&motion[tile]))
    tile++;
  run->first = tile;
  while (tile < n_tiles && tile_moves (&motion[tile]))
    tile++;
  run->end = tile;
  return run->first < run->end;
}

static Carry
carry_of (const Carrier *carrier, int task, int tile_y)
{
  return (Carry){ carrier->raster, tile_y, carrier->rounding, strip_of (carrier, task, tile_y),
    carrier->raster.stride };
}

static void
put_aside (const Carrier *carrier, int task, int tile_y)
{
  const Carry carry = carry_of (carrier, task, tile_y);

  for (Band run = { 0 }; next_moving (carrier->scene, tile_y, &run);)
    carrier->kernels->carry (carrier->scene, &carry, run);
}

static void
prime_task (void *context, int task, int worker)
{
  const Carrier *carrier = context;
  const Band band = carrier_band (carrier->compute, carrier->scene, task);

  (void) worker;
  for (int tile_y = band.first; tile_y < band.end; tile_y++) {
    if (min_int (tile_y - band.first, band.end - 1 - tile_y) < carrier->reach)
      put_aside (carrier, task, tile_y);
  }
}

void
rlx_carrier_begin (Carrier *carrier, int rounding)
{
  const Scene *scene = carrier->scene;

  carrier->rounding = rounding;
  carrier->reach = divide_up (scene->most_shift_y, TILE_HEIGHT);
  if (carrier->reach > 0)
    rlx_workers_run (&carrier->compute->workers, count_carrier_tasks (carrier->compute, scene),
        prime_task, carrier);
}

static uint8_t *
advance (const Carrier *carrier, int task, int tile_y, bool may_stay_aside)
{
  const Raster *raster = &carrier->raster;
  const Scene *scene = carrier->scene;
  const Carry carry = carry_of (carrier, task, tile_y);
  uint8_t *moved = NULL;

  if (tile_y + 2 * carrier->reach < carrier_band (carrier->compute, scene, task).end)
    put_aside (carrier, task, tile_y + carrier->reach);
  for (Band run = { 0 }; next_moving (scene, tile_y, &run);) {
    if (may_stay_aside && run.end - run.first == scene->due.width)
      return carry.to;
    carrier->kernels->put_back (&carry, run);
    moved = raster->data + tile_y * strip_bytes (raster);
  }
  return moved;
}

void
rlx_carrier_move (const Carrier *carrier, int task, int tile_y)
{
  advance (carrier, task, tile_y, false);
}

void *
rlx_carrier_fetch (const Carrier *carrier, int task, int tile_y)
{
  return advance (carrier, task, tile_y, true);
}

static void
move_task (void *context, int task, int worker)
{
  const Carrier *carrier = context;
  const Band band = carrier_band (carrier->compute, carrier->scene, task);

  (void) worker;
  for (int tile_y = band.first; tile_y < band.end; tile_y++)
    rlx_carrier_move (carrier, task, tile_y);
}

void
rlx_carrier_run (Carrier *carrier)
{
  if (!carrier->scene->moves)
    return;
  rlx_carrier_begin (carrier, 0);
  rlx_workers_run (&carrier->compute->workers,
      count_carrier_tasks (carrier->compute, carrier->scene), move_task, carrier);
}
