/* SPDX-License-Identifier: MIT */
/* The edge analyser: evidence in one pass over the frame, relaxation in a second. */
#include <string.h>

#include "analysis/analyser.h"
#include "scene/carry.h"

#include "edge/evidence/evidence.h"
#include "edge/map_kernels.h"
#include "edge/relax/chains.h"
#include "edge/relax/field.h"

typedef struct {
  const Compute *compute;
  const Scene *scene;
  const MapKernels *kernels;
  EdgeMaps maps;
  ByteMap spare;

  Dictionary dictionary;
  Support support;
  double p_e; /* that the support was weighed for */

  /* One of each pair is NULL. */
  Evidence *evidence;
  Differences *differences;
  Chains *chains;
  Field *field;

  int least_bands, n_bands;
  Effort *efforts; /* of each band */
  int *n_edges;    /* in each row of tiles */

  double sensitivity;
  const ByteMap *prior;
} Edges;

static void *
create (Arena *arena, const Compute *compute, const Scene *scene, const RelaxSettings *settings)
{
  Edges *edges = rlx_arena_alloc (arena, 1, sizeof *edges);
  int band_rows = FIELD_BAND_ROWS;

  if (!edges)
    return NULL;
  edges->compute = compute;
  edges->scene = scene;
  edges->kernels = ISA_KERNELS (rlx_map_kernels, compute->isa);
  edges->maps.seeds = rlx_byte_map_new (arena, scene->width, scene->height);
  edges->maps.probability = rlx_byte_map_new (arena, scene->width, scene->height);
  edges->spare = rlx_byte_map_new (arena, scene->width, scene->height);
  rlx_dictionary_build (&edges->dictionary);

  if (settings->evidence != RELAX_EVIDENCE_DIFFERENCES)
    edges->evidence = rlx_evidence_new (arena, compute, scene);
  else
    edges->differences = rlx_differences_new (arena, scene);
  if (edges->evidence && settings->update == RELAX_UPDATE_DENG_IYENGAR) {
    edges->chains = rlx_chains_new (arena, compute, scene, settings->iterations, CROWDED_TILE);
    band_rows = rlx_chains_band_rows (scene);
  } else {
    edges->field = rlx_field_new (
        arena, compute, scene, settings, &edges->dictionary, &edges->support, edges->differences);
  }

  edges->least_bands = divide_up (scene->height, band_rows);
  edges->efforts =
      rlx_arena_alloc (arena, (size_t) edges->least_bands + RELAX_MAX_THREADS, sizeof (Effort));
  edges->n_edges = rlx_arena_alloc (arena, (size_t) scene->due.height, sizeof (int));
  return edges;
}

static void
evidence_task (void *context, int task, int worker)
{
  const Edges *edges = context;
  const Band band = { task * EVIDENCE_BAND_ROWS,
    min_int ((task + 1) * EVIDENCE_BAND_ROWS, edges->scene->height) };

  if (edges->evidence)
    rlx_evidence_measure (edges->evidence, &edges->maps.seeds, band, worker);
  else
    rlx_differences_measure (edges->differences, band, edges->sensitivity, edges->prior);
}

static void
relax_task (void *context, int task, int worker)
{
  const Edges *edges = context;
  const Scene *scene = edges->scene;
  const ByteMap *probability = &edges->maps.probability;
  const Band band = rlx_band (scene->height, TILE_HEIGHT, task, edges->n_bands);

  edges->efforts[task] = (Effort){ 0 };
  if (band.first == band.end)
    return;
  edges->efforts[task] = edges->chains
                             ? rlx_chains_relax (edges->chains, &edges->maps, band, worker)
                             : rlx_field_relax (edges->field, &edges->maps, band, worker);
  for (int y = band.first; y < band.end; y += TILE_HEIGHT) {
    if (scene->moves || rlx_any_marked (&scene->due, y / TILE_HEIGHT))
      edges->n_edges[y / TILE_HEIGHT] = edges->kernels->count_edges (byte_row (probability, y),
          min_int (TILE_HEIGHT, band.end - y) * (int) probability->stride);
  }
}

static void
carry (Edges *edges, ByteMap *map)
{
  const ByteMap from = *map;

  for (int tile_y = 0; tile_y < edges->scene->due.height; tile_y++)
    carry_map_tiles (edges->scene, &from, tile_y, &edges->spare);
  for (int y = 0; y < edges->scene->height; y++)
    memset (byte_row (&edges->spare, y) + edges->scene->width, 0, TILE_WIDTH);
  *map = edges->spare;
  edges->spare = from;
}

static void
analyse (void *state, const Request *request, RelaxStats *stats)
{
  Edges *edges = state;
  const Compute *compute = edges->compute;
  const Scene *scene = request->scene;
  const RelaxSettings *settings = request->settings;
  const double pixels = (double) scene->width * scene->height;

  if (settings->p_e != edges->p_e) {
    edges->p_e = settings->p_e;
    rlx_dictionary_weigh (&edges->dictionary, settings->update, settings->p_e, &edges->support);
    if (edges->chains)
      rlx_chains_set_support (edges->chains, &edges->dictionary, &edges->support);
  }
  edges->n_bands = round_up (edges->least_bands, compute->workers.count);
  if (scene->moves) {
    carry (edges, &edges->maps.seeds);
    carry (edges, &edges->maps.probability);
  }
  edges->sensitivity = settings->sensitivity;
  edges->prior = request->restart || scene->cut ? NULL : &edges->maps.probability;
  if (edges->evidence)
    rlx_evidence_begin (edges->evidence, edges->sensitivity, edges->prior);

  rlx_workers_run (
      &compute->workers, divide_up (scene->height, EVIDENCE_BAND_ROWS), evidence_task, edges);
  rlx_workers_run (&compute->workers, edges->n_bands, relax_task, edges);

  for (int band = 0; band < edges->n_bands; band++) {
    stats->iterations = max_int (stats->iterations, edges->efforts[band].rounds);
    stats->updates += (double) edges->efforts[band].updates;
  }
  for (int tile_y = 0; tile_y < scene->due.height; tile_y++)
    stats->edge_fraction += edges->n_edges[tile_y];
  stats->updates /= pixels;
  stats->edge_fraction /= pixels;
}

static Change
compare (const RelaxSettings *a, const RelaxSettings *b)
{
  if (a->evidence != b->evidence || a->update != b->update || a->iterations != b->iterations)
    return CHANGE_ANALYSER;
  return a->p_e != b->p_e || a->sensitivity != b->sensitivity || a->sigma != b->sigma ||
                 a->warm_start != b->warm_start
             ? CHANGE_RESULT
             : CHANGE_NOTHING;
}

static const uint8_t *
map_row (const void *state, RelaxOutput map, int y, uint8_t *spare)
{
  const Edges *edges = state;
  const uint8_t *probability = byte_row (&edges->maps.probability, y);

  if (map == RELAX_OUTPUT_PROBABILITY)
    return probability;
  edges->kernels->show_edges (probability,
      map == RELAX_OUTPUT_LABELS ? byte_row (&edges->maps.seeds, y) : NULL, edges->scene->width,
      spare);
  return spare;
}

const Analyser rlx_edge_analyser = {
  .create = create, .analyse = analyse, .compare = compare, .map_row = map_row
};
