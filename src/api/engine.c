/* SPDX-License-Identifier: MIT */
/* The public API: checks arguments, owns the memory, and walks a frame through the layers. */
#include <stdlib.h>

#include "api/settings.h"
#include "render/output.h"
#include "scene/builder.h"

#define LENT_BAND_ROWS 64 /* as relax.h promises: no tile or block of chroma spans two bands */

struct RelaxEngine {
  RelaxKind kind;
  const Analyser *analyser;
  Compute compute;
  RelaxSettings settings;

  /* What the memory and the history were made for. */
  RelaxImage stream;
  RelaxSettings applied;
  bool had_confidence;

  Arena scene_memory, analyser_memory;
  SceneBuilder *builder;
  const Scene *scene;
  Output *output; /* NULL until the frame's memory is in place */
  void *state;    /* likewise for the analyser's */
};

RelaxEngine *
relax_engine_new (RelaxKind kind)
{
  static const Analyser *const analysers[] = {
    [RELAX_KIND_EDGES] = &rlx_edge_analyser,
    [RELAX_KIND_SEGMENTS] = &rlx_segment_analyser,
  };
  RelaxEngine *engine;

  if (kind != RELAX_KIND_EDGES && kind != RELAX_KIND_SEGMENTS)
    return NULL;
  engine = calloc (1, sizeof *engine);
  if (!engine)
    return NULL;
  engine->kind = kind;
  engine->analyser = analysers[kind];
  engine->compute = (Compute){ rlx_isa_choose (), rlx_workers_new () };
  relax_settings_init (&engine->settings, kind);
  rlx_pool_acquire ();
  return engine;
}

static void
drop_analyser (RelaxEngine *engine)
{
  rlx_arena_clear (&engine->analyser_memory);
  engine->state = NULL;
}

static void
drop_all (RelaxEngine *engine)
{
  drop_analyser (engine);
  rlx_arena_clear (&engine->scene_memory);
  engine->output = NULL;
}

void
relax_engine_free (RelaxEngine *engine)
{
  if (!engine)
    return;
  drop_all (engine);
  free (engine);
  rlx_pool_release ();
}

RelaxStatus
relax_engine_configure (RelaxEngine *engine, const RelaxSettings *settings)
{
  if (!engine || !settings || !rlx_settings_are_valid (settings))
    return RELAX_ERROR_ARGUMENT;
  engine->settings = *settings;
  return RELAX_OK;
}

void
relax_engine_reset (RelaxEngine *engine)
{
  if (engine && engine->output)
    rlx_scene_builder_forget (engine->builder);
}

static RelaxStatus
check_arguments (
    const RelaxEngine *engine, const RelaxImage *input, const RelaxTarget *targets, int n_targets)
{
  RelaxStatus status;

  if (!engine || !input || n_targets < 0 || (n_targets > 0 && !targets))
    return RELAX_ERROR_ARGUMENT;
  status = rlx_image_check (input);
  for (int i = 0; i < n_targets && status == RELAX_OK; i++)
    status = rlx_target_check (&targets[i], input, engine->kind);
  return status;
}

/* Lays the memory out again if the image or the settings call for it. */
static RelaxStatus
prepare (RelaxEngine *engine, const RelaxImage *input, Change change)
{
  const RelaxSettings *settings = &engine->settings;
  const int n_planes = settings->color && rlx_format_has_color (input->format) ? MAX_PLANES : 1;
  const Compute *compute = &engine->compute;

  if (!engine->output || input->width != engine->scene->width ||
      input->height != engine->scene->height || n_planes != engine->scene->n_planes)
    drop_all (engine);
  else if (change == CHANGE_ANALYSER)
    drop_analyser (engine);

  if (!engine->output) {
    engine->builder = rlx_scene_builder_new (
        &engine->scene_memory, compute, input->width, input->height, n_planes);
    if (engine->builder) {
      engine->scene = rlx_scene_builder_get (engine->builder);
      engine->output = rlx_output_new (
          &engine->scene_memory, compute, engine->scene, engine->kind, engine->analyser);
    }
  }
  if (!engine->state && !engine->scene_memory.failed)
    engine->state =
        engine->analyser->create (&engine->analyser_memory, compute, engine->scene, settings);
  if (engine->scene_memory.failed || engine->analyser_memory.failed) {
    drop_all (engine);
    return RELAX_ERROR_MEMORY;
  }

  if (!rlx_images_are_coded_alike (input, &engine->stream))
    rlx_scene_builder_forget (engine->builder);
  rlx_workers_choose (&engine->compute.workers, settings->n_threads, input->width, input->height);
  engine->stream = *input;
  engine->applied = *settings;
  return RELAX_OK;
}

static void
describe_scene (const RelaxEngine *engine, RelaxStats *stats)
{
  const Scene *scene = engine->scene;

  stats->sigma = engine->settings.sigma > 0
                     ? engine->settings.sigma
                     : rlx_noise_sigma (&scene->noise[0]) / scene->levels.gain;
  stats->camera =
      (RelaxCamera){ scene->camera.x, scene->camera.y, scene->camera.roll, scene->camera.zoom };
}

RelaxStatus
relax_engine_process (RelaxEngine *engine, const RelaxImage *input, const RelaxTarget *targets,
    int n_targets, RelaxStats *stats)
{
  RelaxStatus status = check_arguments (engine, input, targets, n_targets);
  RelaxStats found = { 0 };
  Request request;
  Change change;

  if (status != RELAX_OK)
    return status;
  change = engine->analyser->compare (&engine->applied, &engine->settings);
  status = prepare (engine, input, change);
  if (status != RELAX_OK)
    return status;

  request = (Request){
    .scene = engine->scene,
    .settings = &engine->settings,
    .is_measurement =
        input->format == RELAX_FORMAT_GRAY16_LE || input->format == RELAX_FORMAT_GRAY16_BE,
  };
  for (int i = 0; i < n_targets; i++)
    request.wants_confidence |= targets[i].output == RELAX_OUTPUT_CONFIDENCE;
  rlx_scene_builder_advance (engine->builder, input, &engine->settings,
      change != CHANGE_NOTHING || (request.wants_confidence && !engine->had_confidence));
  request.restart = engine->scene->fresh || change != CHANGE_NOTHING;
  request.relearn = engine->scene->fresh || change >= CHANGE_RESULT;
  engine->had_confidence = request.wants_confidence;

  engine->analyser->analyse (engine->state, &request, &found);
  describe_scene (engine, &found);
  if (stats)
    *stats = found;

  for (int i = 0; i < n_targets; i++)
    rlx_output_write (engine->output, engine->state, input, &targets[i], &engine->settings);
  return RELAX_OK;
}

typedef struct {
  RelaxBandFunc func;
  void *data;
  int height;
} BandJob;

static void
run_band (void *context, int task, int worker)
{
  const BandJob *job = context;

  (void) worker;
  job->func (job->data, task * LENT_BAND_ROWS, min_int ((task + 1) * LENT_BAND_ROWS, job->height));
}

RelaxStatus
relax_engine_run_bands (RelaxEngine *engine, int width, int height, RelaxBandFunc func, void *data)
{
  if (!engine || !func || width < 1 || height < 1)
    return RELAX_ERROR_ARGUMENT;
  if (width > RELAX_MAX_SIZE || height > RELAX_MAX_SIZE)
    return RELAX_ERROR_TOO_LARGE;
  rlx_workers_choose (&engine->compute.workers, engine->settings.n_threads, width, height);
  rlx_workers_run (&engine->compute.workers, divide_up (height, LENT_BAND_ROWS), run_band,
      &(BandJob){ func, data, height });
  return RELAX_OK;
}

const char *
relax_status_message (RelaxStatus status)
{
  switch (status) {
    case RELAX_OK:
      return "Success";
    case RELAX_ERROR_ARGUMENT:
      return "An argument is missing, out of range or does not match the input";
    case RELAX_ERROR_TOO_LARGE:
      return "The image is more than 16384 pixels wide or high";
    case RELAX_ERROR_MEMORY:
      return "Not enough memory for a scene of this size";
  }
  return "Unknown status";
}
