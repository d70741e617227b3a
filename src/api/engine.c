/* SPDX-License-Identifier: MIT */
/* The public API: checks arguments, owns the memory, and walks a frame through the layers. */
#include <stdlib.h>

#include "api/settings.h"
#include "api/things.h"
#include "geometry/census.h"
#include "input/format.h"
#include "render/output.h"
#include "scene/builder.h"

#define LENT_BAND_ROWS 64 /* as relax.h promises: no tile or block of chroma spans two bands */

/* What the targets need beyond a plain analysis. */
typedef struct {
  bool detail, marks, selection;
} Needs;

struct RelaxEngine {
  RelaxKind kind;
  const Analyser *analyser;
  Compute compute;
  RelaxSettings settings;

  /* What the memory and the history were made for. */
  RelaxImage stream;
  RelaxSettings applied;
  Needs needed;

  Arena scene_memory, analyser_memory;
  SceneBuilder *builder;
  const Scene *scene;
  Output *output; /* NULL until the frame's memory is in place */
  void *state;    /* likewise for the analyser's */
  ByteMap spare_row;
  Things things;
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
  rlx_things_leave_scene (&engine->things);
  rlx_arena_clear (&engine->scene_memory);
  engine->output = NULL;
}

void
relax_engine_free (RelaxEngine *engine)
{
  if (!engine)
    return;
  drop_all (engine);
  rlx_things_clear (&engine->things);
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
  if (!engine)
    return;
  rlx_things_forget (&engine->things);
  if (engine->output)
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

static bool
have_same_size (const RelaxImage *a, const RelaxImage *b)
{
  return a->width == b->width && a->height == b->height;
}

static bool
scene_suits (const RelaxEngine *engine, const RelaxImage *input, int n_planes)
{
  return engine->output && have_same_size (input, &engine->stream) &&
         n_planes == engine->scene->n_planes &&
         rlx_rois_are_equal (&engine->settings.roi, &engine->applied.roi) &&
         (engine->scene->roi.is_whole || input->interlaced == engine->stream.interlaced);
}

static Needs
needs_of (const RelaxEngine *engine, const RelaxTarget *targets, int n_targets)
{
  const RelaxSettings *settings = &engine->settings;
  Needs needs = { .detail = engine->kind == RELAX_KIND_EDGES && settings->contours };

  for (int i = 0; i < n_targets; i++) {
    const Recipe *recipe = rlx_recipe_of (&targets[i], engine->kind);

    needs.detail |= recipe->map == RELAX_OUTPUT_CONFIDENCE || draws_wide_lines (recipe, settings);
    needs.marks |= engine->kind == RELAX_KIND_EDGES && recipe->map != RELAX_OUTPUT_EDGES;
    needs.selection |= recipe->map == RELAX_OUTPUT_MATTE;
  }
  needs.marks |= needs.detail;
  return needs;
}

/* GRAY16 comes from thermal, depth and scientific cameras, whose values are measurements. */
static bool
models_surfaces (const RelaxSettings *settings, const RelaxImage *input)
{
  return settings->model == RELAX_MODEL_AUTO
             ? !format_is_grey16 (rlx_format (input->format)) && settings->n_means == 0
             : settings->model == RELAX_MODEL_SURFACES;
}

/* Lays the memory out again if the image or the settings call for it. */
static RelaxStatus
prepare (RelaxEngine *engine, const RelaxImage *input, Change change)
{
  const RelaxSettings *settings = &engine->settings;
  const bool color = settings->color ||
                     (engine->kind == RELAX_KIND_SEGMENTS && rlx_selection_needs_color (settings));
  const int n_planes = color && rlx_format_has_color (input->format) ? MAX_PLANES : 1;
  const Compute *compute = &engine->compute;

  if (!scene_suits (engine, input, n_planes))
    drop_all (engine);
  else if (change == CHANGE_ANALYSER)
    drop_analyser (engine);

  if (!engine->output) {
    engine->builder =
        rlx_scene_builder_new (&engine->scene_memory, compute, input, &settings->roi, n_planes);
    if (engine->builder) {
      engine->scene = rlx_scene_builder_get (engine->builder);
      engine->output = rlx_output_new (
          &engine->scene_memory, compute, engine->scene, engine->kind, engine->analyser);
      engine->spare_row = rlx_byte_map_new (&engine->scene_memory, engine->scene->width, 1);
    }
  }
  if (!engine->state && !engine->scene_memory.failed)
    engine->state =
        engine->analyser->create (&engine->analyser_memory, compute, engine->scene, settings);
  if (engine->scene_memory.failed || engine->analyser_memory.failed ||
      !rlx_things_prepare (&engine->things, compute, engine->scene, engine->kind, settings)) {
    drop_all (engine);
    relax_engine_reset (engine);
    return RELAX_ERROR_MEMORY;
  }

  if (!rlx_images_are_coded_alike (input, &engine->stream) ||
      !have_same_size (input, &engine->stream))
    relax_engine_reset (engine);
  rlx_workers_choose (
      &engine->compute.workers, settings->n_threads, engine->scene->width, engine->scene->height);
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

/* The analyser's shares are of the roi's window, and the caller's of the frame. */
static void
count_within_roi (const RelaxEngine *engine, RelaxStats *stats)
{
  const Scene *scene = engine->scene;
  const Roi *roi = &scene->roi;
  const double pixels = (double) roi->frame.width * roi->frame.height;
  const double window_share = (double) scene->width * scene->height / pixels;
  int32_t counts[RELAX_MAX_CLASSES] = { 0 };

  if (!roi->is_whole)
    rlx_census_take (scene, engine->compute.isa, engine->analyser, engine->state,
        engine->spare_row.data, counts);
  stats->roi_area = roi->area / pixels;
  stats->updates *= window_share;
  if (engine->kind == RELAX_KIND_EDGES)
    stats->edge_fraction = roi->is_whole ? stats->edge_fraction * window_share
                                         : (roi->area - counts[RELAX_EDGE_NONE]) / pixels;
  for (int id = 0; id < stats->n_classes; id++)
    stats->classes[id].area =
        roi->is_whole ? stats->classes[id].area * window_share : counts[id] / pixels;
}

static void
analyse (
    RelaxEngine *engine, const RelaxImage *input, Change change, Needs needs, RelaxStats *stats)
{
  Request request = {
    .scene = engine->scene,
    .settings = &engine->settings,
    .wants_detail = needs.detail,
    .wants_marks = needs.marks,
    .of_surfaces = models_surfaces (&engine->settings, input),
  };

  rlx_scene_builder_advance (engine->builder, input, &engine->settings,
      change != CHANGE_NOTHING || needs.detail > engine->needed.detail ||
          needs.marks > engine->needed.marks);
  request.restart = engine->scene->fresh || change != CHANGE_NOTHING;
  request.relearn = engine->scene->fresh || change >= CHANGE_RESULT;
  engine->needed = needs;

  engine->analyser->analyse (engine->state, &request, stats);
  describe_scene (engine, stats);
  count_within_roi (engine, stats);
  rlx_things_find (
      &engine->things, engine->analyser, engine->state, &request, needs.selection, stats);
  stats->truncated = engine->things.geometry.truncated;
}

RelaxStatus
relax_engine_process (RelaxEngine *engine, const RelaxImage *input, const RelaxTarget *targets,
    int n_targets, RelaxStats *stats)
{
  RelaxStatus status = check_arguments (engine, input, targets, n_targets);
  RelaxStats found = { 0 };
  Change change;

  if (status != RELAX_OK)
    return status;
  change = engine->analyser->compare (&engine->applied, &engine->settings);
  status = prepare (engine, input, change);
  if (status != RELAX_OK)
    return status;

  if (engine->scene->roi.area > 0)
    analyse (engine, input, change, needs_of (engine, targets, n_targets), &found);
  else
    rlx_things_forget (&engine->things);
  if (stats)
    *stats = found;

  for (int i = 0; i < n_targets; i++)
    rlx_output_write (engine->output,
        &(Findings){ input, &engine->settings, engine->state, &engine->things.geometry,
            engine->things.selected, models_surfaces (&engine->settings, input) },
        &targets[i]);
  return RELAX_OK;
}

static const Geometry *
geometry_of (const RelaxEngine *engine)
{
  static const Geometry nothing;

  return engine ? &engine->things.geometry : &nothing;
}

const RelaxRegion *
relax_engine_get_regions (const RelaxEngine *engine, int *count)
{
  if (count)
    *count = geometry_of (engine)->n_regions;
  return geometry_of (engine)->regions;
}

const RelaxContour *
relax_engine_get_contours (const RelaxEngine *engine, int *count)
{
  if (count)
    *count = geometry_of (engine)->n_contours;
  return geometry_of (engine)->contours;
}

const RelaxPoint *
relax_engine_get_points (const RelaxEngine *engine, int *count)
{
  if (count)
    *count = geometry_of (engine)->n_points;
  return geometry_of (engine)->points;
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
      return "Not enough memory for a frame of this size";
  }
  return "Unknown status";
}
