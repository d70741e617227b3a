/* SPDX-License-Identifier: MIT */
/* evidence=outlines: chains along the crests of the net's map. A crest has no brighter side to give
 * it a direction, so bands could not agree on one. The map is small, and is traced as one band. */
#include <math.h>

#include "edge/chains/stitch.h"
#include "edge/chains/trace_kernels.h"
#include "edge/evidence/evidence.h"
#include "edge/evidence/outlines/crest_kernels.h"
#include "edge/evidence/outlines/outlines.h"
#include "edge/model.h"
#include "scene/carry_kernels.h"

typedef struct {
  const Compute *compute;
  const CrestKernels *kernels;
  const TraceKernels *trace_kernels;
  Outlines outlines;
  Crests crests;
  Plane last_log_odds;
  unsigned n_frames;
  bool warm;
  Plane *spare; /* for each worker */

  Routes routes;
  Strip strip;
  int32_t *places;
  BandChains band;
  ChainList list;
} Decoder;

static void *
create (Arena *arena, const Compute *compute, const Scene *scene)
{
  Decoder *decoder = rlx_arena_alloc (arena, 1, sizeof *decoder);
  Plane *spare = rlx_arena_alloc (arena, (size_t) compute->workers.capacity, sizeof *spare);
  const Outlines outlines = rlx_outlines_new (arena, compute, scene);
  const int width = outlines.log_odds.width, height = outlines.log_odds.height;

  if (arena->failed)
    return NULL;
  *decoder = (Decoder){
    .compute = compute,
    .kernels = ISA_KERNELS (rlx_crest_kernels, compute->isa),
    .trace_kernels = ISA_KERNELS (rlx_trace_kernels, compute->isa),
    .outlines = outlines,
    .crests = { .scene = scene,
        .scale = outlines.scale,
        .log_odds = rlx_plane_new (arena, width, height),
        .across = rlx_plane_new (arena, width, height),
        .down = rlx_plane_new (arena, width, height),
        .height = rlx_plane_new (arena, width, height),
        .candidates = new_candidates (arena, outlines.log_odds.stride, height) },
    .last_log_odds = rlx_plane_new (arena, width, height),
    .spare = spare,
    .strip = { .scale = outlines.scale,
        .rows = { 0, height },
        .blocks = rlx_plane_new (arena, divide_up (width, BLOCK_WIDTH), 1) },
    .band = rlx_band_chains_new (arena, outlines.scale, width, (Band){ 0, height }),
  };
  decoder->places =
      rlx_arena_alloc (arena, (size_t) decoder->band.most_points + LONGEST_CHAIN, sizeof (int32_t));
  decoder->list.chains =
      rlx_arena_alloc (arena, (size_t) decoder->band.most_fragments + 1, sizeof (Chain));
  for (int worker = 0; worker < compute->workers.capacity; worker++)
    spare[worker] = rlx_plane_new (arena, width, TILE_HEIGHT);
  build_routes (&decoder->routes, false, (int) outlines.log_odds.stride);
  if (!arena->failed)
    rlx_plane_fill (&decoder->strip.blocks, (Band){ 0, 1 }, 1);
  return decoder;
}

/* A shift is in pixels, and a sample is several. The mean of two carries that round it half a
 * sample apart, and differently from frame to frame, moves the map by the true amount. */
static void
blend_tiles (const Decoder *decoder, const Plane *spare, int tile_y)
{
  const Crests *crests = &decoder->crests;
  const Raster from = plane_raster (&decoder->last_log_odds, crests->scale);
  const int tile_rows = TILE_HEIGHT >> crests->scale, half = 1 << (crests->scale - 1);
  const Band rows = plane_band (&crests->log_odds, tile_rows, tile_y);
  const bool moves = decoder->warm && crests->scene->moves;

  for (int i = 0; moves && i < 2; i++) {
    const Carry carry = { from, tile_y, (int) (decoder->n_frames % (unsigned) half) + i * half,
      (uint8_t *) plane_row (spare, i * tile_rows), from.stride };

    ISA_KERNELS (rlx_carry_kernels, decoder->compute->isa)
        ->carry (crests->scene, &carry, (Band){ 0, crests->scene->due.width });
  }
  for (int y = rows.first; y < rows.end; y++) {
    const int16_t *fresh = plane_row (&decoder->outlines.log_odds, y);
    const int16_t *before[2];

    for (int i = 0; i < 2; i++)
      before[i] = moves           ? plane_row (spare, i * tile_rows + y - rows.first)
                  : decoder->warm ? plane_row (&decoder->last_log_odds, y)
                                  : fresh;
    decoder->kernels->blend (crests, fresh, before, y);
  }
}

static void
raise_task (void *context, int task, int worker)
{
  const Decoder *decoder = context;
  const Band rows = plane_band (&decoder->crests.height, BAND_ROWS, task);

  const int tile_rows = TILE_HEIGHT >> decoder->crests.scale;

  for (int y = rows.first; y < rows.end; y += tile_rows)
    blend_tiles (decoder, &decoder->spare[worker], y / tile_rows);
  decoder->kernels->raise (&decoder->crests, rows);
}

static void
find_task (void *context, int task, int worker)
{
  const Decoder *decoder = context;
  const Band rows = plane_band (&decoder->crests.height, BAND_ROWS, task);

  (void) worker;
  for (int y = rows.first; y < rows.end; y++)
    decoder->kernels->find (&decoder->crests, y);
}

static const ChainList *
find (void *state, const Plane *redrawn, double sensitivity, const Trails *past)
{
  Decoder *decoder = state;
  Crests *crests = &decoder->crests;
  const Scene *scene = crests->scene;
  const int n_tasks = divide_up (crests->height.height, BAND_ROWS);

  const Plane free_plane = decoder->last_log_odds;

  (void) redrawn;
  decoder->last_log_odds = crests->log_odds;
  crests->log_odds = free_plane;
  decoder->warm = past != NULL;
  decoder->n_frames = past ? decoder->n_frames + 1 : 0;
  rlx_outlines_update (&decoder->outlines);
  crests->threshold =
      rlx_edge_model.outline_threshold + SENSITIVITY_OCTAVES * strictness_of (sensitivity);
  crests->chroma = rlx_chroma_weight (scene, (int) crests->scale);
  crests->contrast = 0;
  for (int plane = 0; plane < scene->n_planes; plane++)
    crests->contrast = max_float (crests->contrast, scene->contrast[plane]);
  rlx_workers_run (&decoder->compute->workers, n_tasks, raise_task, decoder);
  rlx_workers_run (&decoder->compute->workers, n_tasks, find_task, decoder);

  rlx_band_chains_empty (&decoder->band);
  decoder->trace_kernels->trace (
      &decoder->routes, &decoder->strip, &crests->candidates, decoder->places, &decoder->band);
  decoder->kernels->measure (crests, decoder->places, &decoder->band);
  rlx_chains_list (&decoder->band, 1, &decoder->list);
  return &decoder->list;
}

const Evidence rlx_outline_evidence = { .create = create, .find = find };
