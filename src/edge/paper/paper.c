/* SPDX-License-Identifier: MIT */
/* The paper's three systems: differences in one pass over the frame, relaxation in a second. */
#include <string.h>

#include "edge/paper/field.h"
#include "edge/paper/map_kernels.h"
#include "scene/carrier.h"

typedef struct {
  const Compute *compute;
  const Scene *scene;
  const MapKernels *kernels;
  EdgeMaps maps;
  Carrier *carriers[2];
  Drawing drawing;

  Dictionary dictionary;
  Support support;
  double p_e; /* that the support was weighed for */
  Differences *differences;
  Field *field;

  int n_bands;
  Effort *efforts; /* of each band */
  double sensitivity;
  bool warm;
} Paper;

static void *
create (Arena *arena, const Compute *compute, const Scene *scene, const RelaxSettings *settings)
{
  Paper *paper = rlx_arena_alloc (arena, 1, sizeof *paper);

  if (!paper)
    return NULL;
  paper->compute = compute;
  paper->scene = scene;
  paper->kernels = ISA_KERNELS (rlx_map_kernels, compute->isa);
  paper->maps.probability = rlx_byte_map_new (arena, scene->width, scene->height);
  paper->maps.labels = rlx_byte_map_new (arena, scene->width, scene->height);
  paper->carriers[0] =
      rlx_carrier_new (arena, compute, scene, map_raster (&paper->maps.probability, scene));
  paper->carriers[1] =
      rlx_carrier_new (arena, compute, scene, map_raster (&paper->maps.labels, scene));
  paper->drawing = (Drawing){ rlx_bit_map_new (arena, scene->width, scene->height),
    rlx_byte_map_new (arena, scene->width, scene->height),
    new_offset_map (arena, scene->width, scene->height) };
  rlx_dictionary_build (&paper->dictionary);
  paper->differences = rlx_differences_new (arena, scene);
  paper->field = rlx_field_new (
      arena, compute, scene, settings, &paper->dictionary, &paper->support, paper->differences);
  paper->n_bands = divide_up (scene->height, FIELD_BAND_ROWS);
  paper->efforts = rlx_arena_alloc (arena, (size_t) paper->n_bands, sizeof (Effort));
  return paper;
}

static Band
band_of (const Paper *paper, int task)
{
  return rlx_band (paper->scene->height, TILE_HEIGHT, task, paper->n_bands);
}

static void
measure_task (void *context, int task, int worker)
{
  const Paper *paper = context;

  (void) worker;
  rlx_differences_measure (paper->differences, band_of (paper, task), paper->sensitivity,
      paper->warm ? &paper->maps.probability : NULL);
}

static void
relax_task (void *context, int task, int worker)
{
  const Paper *paper = context;

  paper->efforts[task] =
      rlx_field_relax (paper->field, &paper->maps, band_of (paper, task), worker);
}

/* A difference lies halfway to the next pixel. */
static void
draw_task (void *context, int task, int worker)
{
  const Paper *paper = context;
  const Drawing *drawing = &paper->drawing;
  const Band rows = band_of (paper, task);

  (void) worker;
  for (int y = rows.first; y < rows.end; y++) {
    const uint8_t *probability = byte_row (&paper->maps.probability, y),
                  *labels = byte_row (&paper->maps.labels, y);

    memset (bit_word (&drawing->edges, 0, y), 0,
        (size_t) divide_up (paper->scene->width, BIT_WORD_PIXELS) * sizeof (uint32_t));
    for (int x = 0; x < paper->scene->width; x++) {
      if (probability[x] < EDGE_FROM)
        continue;
      set_bit (&drawing->edges, x, y);
      byte_row (&drawing->marks, y)[x] = (uint8_t) ((probability[x] & ~LABEL_BITS) | labels[x]);
      *offset_at (&drawing->offsets, x, y) =
          labels[x] % 2 ? (Offset){ OFFSET_ONE / 2, 0 } : (Offset){ 0, OFFSET_ONE / 2 };
    }
  }
}

static void
carry (const Paper *paper)
{
  rlx_carrier_run (paper->carriers[0]);
  rlx_carrier_run (paper->carriers[1]);
  /* Edges are counted over whole rows, padding included. */
  for (int y = 0; y < paper->scene->height; y++)
    memset (byte_row (&paper->maps.probability, y) + paper->scene->width, 0, TILE_WIDTH);
}

static void
analyse (void *state, const Request *request, RelaxStats *stats)
{
  Paper *paper = state;
  const RelaxSettings *settings = request->settings;
  const ByteMap *probability = &paper->maps.probability;
  Effort effort = { 0 };

  if (settings->p_e != paper->p_e) {
    paper->p_e = settings->p_e;
    rlx_dictionary_weigh (&paper->dictionary, settings->update, settings->p_e, &paper->support);
  }
  if (paper->scene->moves)
    carry (paper);
  paper->sensitivity = settings->sensitivity;
  paper->warm = is_warm (request);
  rlx_workers_run (&paper->compute->workers, paper->n_bands, measure_task, paper);
  rlx_workers_run (&paper->compute->workers, paper->n_bands, relax_task, paper);
  if (request->wants_detail)
    rlx_workers_run (&paper->compute->workers, paper->n_bands, draw_task, paper);
  for (int band = 0; band < paper->n_bands; band++)
    effort = add_efforts (effort, paper->efforts[band]);
  report (paper->scene, effort,
      paper->kernels->count_edges (
          probability->data, paper->scene->height * (int) probability->stride),
      stats);
}

static const uint8_t *
map_row (const void *state, RelaxOutput map, int y, uint8_t *spare)
{
  const Paper *paper = state;
  const uint8_t *probability = byte_row (&paper->maps.probability, y);

  if (map == RELAX_OUTPUT_PROBABILITY)
    return probability;
  paper->kernels->show_edges (probability,
      map == RELAX_OUTPUT_LABELS ? byte_row (&paper->maps.labels, y) : NULL, paper->scene->width,
      spare);
  return spare;
}

static Drawing
drawing (const void *state)
{
  return ((const Paper *) state)->drawing;
}

const Analyser rlx_paper_analyser = {
  .create = create, .analyse = analyse, .map_row = map_row, .drawing = drawing
};
