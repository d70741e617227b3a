/* The edge analyser: evidence in one pass over the frame, relaxation in a second. */
#include "analysis/analyser.h"

#include "edge/evidence/evidence.h"
#include "edge/map_kernels.h"
#include "edge/relax/chains.h"
#include "edge/relax/field.h"

typedef struct {
  const Frame *frame;
  const MapKernels *kernels;
  EdgeMaps maps;

  Dictionary dictionary;
  Support support;
  double p_e; /* that the support was weighed for */

  /* One of each pair is NULL. */
  Evidence *evidence;
  Differences *differences;
  Chains *chains;
  Field *field;

  int n_bands;
  Effort *efforts; /* of each band */
  int *n_edges;    /* in each row of tiles */

  double sensitivity;
  const ByteMap *prior;
} Edges;

static void *
create (Arena *arena, const Frame *frame, const RelaxSettings *settings)
{
  Edges *edges = rlx_arena_alloc (arena, 1, sizeof *edges);
  int band_rows = FIELD_BAND_ROWS;

  if (!edges)
    return NULL;
  edges->frame = frame;
  edges->kernels = ISA_KERNELS (rlx_map_kernels, frame->isa);
  edges->maps.seeds = rlx_byte_map_new (arena, frame->width, frame->height);
  edges->maps.probability = rlx_byte_map_new (arena, frame->width, frame->height);
  rlx_dictionary_build (&edges->dictionary);

  if (settings->evidence == RELAX_EVIDENCE_MULTISCALE)
    edges->evidence = rlx_evidence_new (arena, frame);
  else
    edges->differences = rlx_differences_new (arena, frame);
  if (edges->evidence && settings->update == RELAX_UPDATE_DENG_IYENGAR) {
    edges->chains = rlx_chains_new (arena, frame, settings->iterations, CROWDED_TILE);
    band_rows = rlx_chains_band_rows (frame);
  } else {
    edges->field = rlx_field_new (
        arena, frame, settings, &edges->dictionary, &edges->support, edges->differences);
  }

  edges->n_bands = round_up (divide_up (frame->height, band_rows), frame->team.size);
  edges->efforts = rlx_arena_alloc (arena, (size_t) edges->n_bands, sizeof (Effort));
  edges->n_edges = rlx_arena_alloc (arena, (size_t) frame->due.height, sizeof (int));
  return edges;
}

static void
evidence_task (void *context, int task, int worker)
{
  const Edges *edges = context;
  const Band band = { task * EVIDENCE_BAND_ROWS,
    min_int ((task + 1) * EVIDENCE_BAND_ROWS, edges->frame->height) };

  if (edges->evidence)
    rlx_evidence_measure (edges->evidence, &edges->maps.seeds, band, worker);
  else
    rlx_differences_measure (edges->differences, band, edges->sensitivity, edges->prior);
}

static void
relax_task (void *context, int task, int worker)
{
  const Edges *edges = context;
  const Frame *frame = edges->frame;
  const ByteMap *probability = &edges->maps.probability;
  const Band band = rlx_band (frame->height, TILE_HEIGHT, task, edges->n_bands);

  if (band.first == band.end)
    return;
  edges->efforts[task] = edges->chains
                             ? rlx_chains_relax (edges->chains, &edges->maps, band, worker)
                             : rlx_field_relax (edges->field, &edges->maps, band, worker);
  for (int y = band.first; y < band.end; y += TILE_HEIGHT) {
    if (rlx_any_marked (&frame->due, y / TILE_HEIGHT))
      edges->n_edges[y / TILE_HEIGHT] = edges->kernels->count_edges (byte_row (probability, y),
          min_int (TILE_HEIGHT, band.end - y) * (int) probability->stride);
  }
}

static void
analyse (void *state, const Request *request, RelaxStats *stats)
{
  Edges *edges = state;
  const Frame *frame = request->frame;
  const RelaxSettings *settings = request->settings;
  const double pixels = (double) frame->width * frame->height;

  if (settings->p_e != edges->p_e) {
    edges->p_e = settings->p_e;
    rlx_dictionary_weigh (&edges->dictionary, settings->update, settings->p_e, &edges->support);
    if (edges->chains)
      rlx_chains_set_support (edges->chains, &edges->dictionary, &edges->support);
  }
  edges->sensitivity = settings->sensitivity;
  edges->prior = request->restart || frame->cut ? NULL : &edges->maps.probability;
  if (edges->evidence)
    rlx_evidence_begin (edges->evidence, edges->sensitivity, edges->prior);

  rlx_team_run (&frame->team, divide_up (frame->height, EVIDENCE_BAND_ROWS), evidence_task, edges);
  rlx_team_run (&frame->team, edges->n_bands, relax_task, edges);

  for (int band = 0; band < edges->n_bands; band++) {
    stats->iterations = max_int (stats->iterations, edges->efforts[band].rounds);
    stats->updates += (double) edges->efforts[band].updates;
  }
  for (int tile_y = 0; tile_y < frame->due.height; tile_y++)
    stats->edge_fraction += edges->n_edges[tile_y];
  stats->updates /= pixels;
  stats->edge_fraction /= pixels;
}

static float
least_step (const void *state)
{
  const Edges *edges = state;

  /* The paper's evidence sees whatever stands out from the noise. */
  return edges->evidence ? rlx_evidence_least_step (edges->evidence) : UNITS_PER_LEVEL;
}

static const uint8_t *
map_row (const void *state, RelaxOutput map, int y, uint8_t *spare)
{
  const Edges *edges = state;
  const uint8_t *probability = byte_row (&edges->maps.probability, y);

  if (map == RELAX_OUTPUT_PROBABILITY)
    return probability;
  edges->kernels->show_edges (probability,
      map == RELAX_OUTPUT_LABELS ? byte_row (&edges->maps.seeds, y) : NULL, edges->frame->width,
      spare);
  return spare;
}

const Analyser rlx_edge_analyser = {
  .create = create, .analyse = analyse, .least_step = least_step, .map_row = map_row
};
