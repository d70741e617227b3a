/* SPDX-License-Identifier: MIT */
/* The default evidence: ridges of the gradient at four scales, a band at a time. */
#include "edge/chains/stitch.h"
#include "edge/chains/trace_kernels.h"
#include "edge/evidence/evidence.h"
#include "edge/evidence/multiscale/point_kernels.h"

typedef struct {
  Plane blocks, cells;
  Thresholds thresholds;
  Ridges ridges;
  int32_t *places;
  Seam seam;
} Scratch;

typedef struct {
  const Compute *compute;
  const Scene *scene;
  const ThresholdKernels *threshold_kernels;
  const RidgeKernels *ridge_kernels;
  const TraceKernels *trace_kernels;
  const PointKernels *point_kernels;
  Heading headings[N_SECTORS];
  Routes routes;
  Scratch *scratch;
  BandChains *bands; /* of every scale, from the finest */
  int n_bands;
  BandChains **in_order; /* down the picture, so that a thread stays with its part at every scale */
  ChainList list;

  const Plane *redrawn;
  const Trails *past;
  Tuning tunings[LINE_SCALES];
} Searcher;

static void
make_bands (Searcher *searcher, Arena *arena)
{
  size_t most_chains = 1;
  int n_bands = 0;

  for (Scale scale = SCALE_FULL; scale < LINE_SCALES; scale++)
    n_bands += divide_up (searcher->scene->picture.at[scale][0].height, BAND_ROWS);
  searcher->bands = rlx_arena_alloc (arena, (size_t) n_bands, sizeof *searcher->bands);
  for (Scale scale = SCALE_FULL; scale < LINE_SCALES && !arena->failed; scale++) {
    const Plane *picture = &searcher->scene->picture.at[scale][0];

    for (int top = 0; top < picture->height; top += BAND_ROWS) {
      searcher->bands[searcher->n_bands] =
          rlx_band_chains_new (arena, scale, picture->width, (Band){ top, top + BAND_ROWS });
      most_chains += (size_t) searcher->bands[searcher->n_bands++].most_fragments;
    }
  }
  searcher->in_order = rlx_arena_alloc (arena, (size_t) n_bands, sizeof (BandChains *));
  searcher->list.chains = rlx_arena_alloc (arena, most_chains, sizeof (Chain));
}

/* Within each band of the coarsest scale, those of one scale follow each other, and share rows. */
static void
order_bands (const Searcher *searcher)
{
  const int rows = BAND_ROWS << (LINE_SCALES - 1);
  BandChains **next = searcher->in_order;

  for (int part = 0; part * rows < searcher->scene->height; part++) {
    for (BandChains *band = searcher->bands; band < searcher->bands + searcher->n_bands; band++) {
      if ((band->rows.first << band->scale) / rows == part)
        *next++ = band;
    }
  }
}

static Thresholds
new_thresholds (Arena *arena, const Scene *scene)
{
  const int width = scene->sigma.width;
  Thresholds planes = {
    .texture = rlx_plane_new (arena, width, THRESHOLD_ROWS),
    .smooth_texture = rlx_plane_new (arena, width, THRESHOLD_ROWS),
    .peak = rlx_plane_new (arena, width, THRESHOLD_ROWS),
    .sigma = rlx_plane_new (arena, width, 1),
    .hopeful = rlx_plane_new (arena, width, 1),
    .candidate = rlx_plane_new (arena, width, BAND_CELL_ROWS),
    .anchor = rlx_plane_new (arena, width, BAND_CELL_ROWS),
    .bold = rlx_plane_new (arena, width, BAND_CELL_ROWS),
    .threshold = rlx_plane_new (arena, width, BAND_CELL_ROWS),
  };

  for (int plane = 0; plane < scene->n_planes; plane++) {
    planes.mean[plane] = rlx_plane_new (arena, width, THRESHOLD_ROWS);
    planes.smooth_mean[plane] = rlx_plane_new (arena, width, THRESHOLD_ROWS);
  }
  return planes;
}

static Ridges
new_ridges (Arena *arena, int width)
{
  const int rows = BAND_ROWS + 2 * FLANK;
  const Plane both = rlx_plane_new (arena, width, 2 * rows);
  Ridges ridges = { both, both, new_candidates (arena, both.stride, BAND_ROWS) };

  if (!arena->failed) {
    ridges.across.data = plane_row (&both, FLANK);
    ridges.down.data = plane_row (&both, rows + FLANK);
  }
  return ridges;
}

static void *
create (Arena *arena, const Compute *compute, const Scene *scene)
{
  Searcher *searcher = rlx_arena_alloc (arena, 1, sizeof *searcher);
  Scratch *scratch = rlx_arena_alloc (arena, (size_t) compute->workers.capacity, sizeof *scratch);

  if (arena->failed)
    return NULL;
  *searcher = (Searcher){
    .compute = compute,
    .scene = scene,
    .threshold_kernels = ISA_KERNELS (rlx_threshold_kernels, compute->isa),
    .ridge_kernels = ISA_KERNELS (rlx_ridge_kernels, compute->isa),
    .trace_kernels = ISA_KERNELS (rlx_trace_kernels, compute->isa),
    .point_kernels = ISA_KERNELS (rlx_point_kernels, compute->isa),
    .scratch = scratch,
  };
  make_bands (searcher, arena);
  for (int worker = 0; !arena->failed && worker < compute->workers.capacity; worker++)
    scratch[worker] = (Scratch){
      .blocks = rlx_plane_new (arena, scene->due.width, 1),
      .cells = rlx_plane_new (arena, scene->sigma.width, 1),
      .thresholds = new_thresholds (arena, scene),
      .ridges = new_ridges (arena, scene->width),
      .seam = rlx_seam_new (arena, scene->width),
      .places = rlx_arena_alloc (
          arena, (size_t) searcher->bands->most_points + LONGEST_CHAIN, sizeof (int32_t)),
    };
  if (!arena->failed)
    order_bands (searcher);
  rlx_headings_build (searcher->headings, true);
  build_routes (&searcher->routes, true, (int) scratch->ridges.candidates.stride);
  return searcher;
}

static void
search_task (void *context, int task, int worker)
{
  const Searcher *searcher = context;
  Scratch *scratch = &searcher->scratch[worker];
  BandChains *band = searcher->in_order[task];
  Strip strip = { .scale = band->scale,
    .top = band->rows.first,
    .blocks = scratch->blocks,
    .cells = scratch->cells };
  const StripWork work = { searcher->scene, &searcher->tunings[band->scale], &strip,
    &scratch->thresholds };

  rlx_band_chains_empty (band);
  if (!rlx_worklist_strip (searcher->scene, searcher->redrawn, &strip))
    return;
  if (searcher->past)
    rlx_trails_prefetch (searcher->past, &strip);
  searcher->threshold_kernels->judge (&work);
  /* Where there was a line, any candidate is an anchor. */
  if (searcher->past)
    rlx_trails_clear_under (searcher->past, &strip, &scratch->thresholds.anchor);
  searcher->ridge_kernels->find (&work, &scratch->ridges);
  searcher->trace_kernels->trace (
      &searcher->routes, &strip, &scratch->ridges.candidates, scratch->places, band);
  searcher->point_kernels->measure (&work, &scratch->ridges, scratch->places, band);
}

static void
stitch_task (void *context, int task, int worker)
{
  const Searcher *searcher = context;
  const BandChains *band = searcher->in_order[task];

  if (band->rows.first > 0)
    rlx_seam_stitch (&searcher->scratch[worker].seam, searcher->headings, band - 1, band);
}

static const ChainList *
find (void *state, const Plane *redrawn, double sensitivity, const Trails *past)
{
  Searcher *searcher = state;

  /* At rest, anchors stay where they are by themselves. */
  searcher->past = searcher->scene->moves ? past : NULL;
  searcher->redrawn = redrawn;
  for (int worker = 0; worker < searcher->compute->workers.capacity; worker++)
    searcher->scratch[worker].thresholds.scale = N_SCALES;
  for (Scale scale = SCALE_FULL; scale < LINE_SCALES; scale++)
    searcher->tunings[scale] = rlx_tuning_choose (searcher->scene, scale, sensitivity);
  rlx_workers_run (&searcher->compute->workers, searcher->n_bands, search_task, searcher);
  rlx_workers_run (&searcher->compute->workers, searcher->n_bands, stitch_task, searcher);
  rlx_chains_list (searcher->bands, searcher->n_bands, &searcher->list);
  return &searcher->list;
}

const Evidence rlx_multiscale_evidence = { .create = create, .find = find, .has_sides = true };
