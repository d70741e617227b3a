/* SPDX-License-Identifier: MIT */
/* The edge analyser is one of two, by the evidence. */
#include "edge/common.h"

typedef struct {
  const Analyser *analyser;
  void *state;
} Edges;

static void *
create (Arena *arena, const Compute *compute, const Scene *scene, const RelaxSettings *settings)
{
  const Analyser *analyser =
      settings->evidence == RELAX_EVIDENCE_DIFFERENCES ? &rlx_paper_analyser : &rlx_line_analyser;
  Edges *edges = rlx_arena_alloc (arena, 1, sizeof *edges);

  if (edges)
    *edges = (Edges){ analyser, analyser->create (arena, compute, scene, settings) };
  return edges;
}

static void
analyse (void *state, const Request *request, RelaxStats *stats)
{
  const Edges *edges = state;

  edges->analyser->analyse (edges->state, request, stats);
}

static Change
compare (const RelaxSettings *a, const RelaxSettings *b)
{
  if (a->evidence != b->evidence || a->update != b->update || a->iterations != b->iterations)
    return CHANGE_ANALYSER;
  return a->p_e != b->p_e || a->sensitivity != b->sensitivity || a->sigma != b->sigma ||
                 a->warm_start != b->warm_start || a->max_blur != b->max_blur
             ? CHANGE_RESULT
             : CHANGE_NOTHING;
}

static const uint8_t *
map_row (const void *state, RelaxOutput map, int y, uint8_t *spare)
{
  const Edges *edges = state;

  return edges->analyser->map_row (edges->state, map, y, spare);
}

static Drawing
drawing (const void *state)
{
  const Edges *edges = state;

  return edges->analyser->drawing (edges->state);
}

const Analyser rlx_edge_analyser = {
  .create = create, .analyse = analyse, .compare = compare, .map_row = map_row, .drawing = drawing
};
