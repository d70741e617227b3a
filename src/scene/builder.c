/* SPDX-License-Identifier: MIT */
#include "scene/builder.h"

#include <math.h>

#include "scene/intake.h"
#include "scene/temporal_filter.h"
#include "scene/validity.h"

#define TILE_ROWS_PER_TASK 4
#define FLICKER_FRAMES 4
/* Blocks that differ in contrast by more than this match falsely. */
#define MOST_GAIN_IN_MOTION 0.2f

struct SceneBuilder {
  Scene scene;
  const Compute *compute;
  Frame frame;
  bool is_empty;
  const FrameStatistics *surveyed;
  float flicker; /* the depth of the changes of light, over the last few frames */

  Source *source;
  Intake *intake;
  ValidityFinder *validity;
  StatisticsMeter *statistics;
  MotionEstimator *motion;
  ChangeMeter *change;
  NoiseMeter *noise;
  TemporalFilter *filter;
};

SceneBuilder *
rlx_scene_builder_new (Arena *arena, const Compute *compute, const RelaxImage *image,
    const RelaxRoi *shapes, int n_planes)
{
  const Roi roi = rlx_roi_new (arena, shapes, image->width, image->height);
  const int width = roi.window.width, height = roi.window.height;
  const int cells_x = divide_up (width, CELL_SIZE), cells_y = divide_up (height, CELL_SIZE);
  SceneBuilder *builder = rlx_arena_alloc (arena, 1, sizeof *builder);
  Scene *scene;

  if (!builder)
    return NULL;
  scene = &builder->scene;
  *scene = (Scene){
    .roi = roi,
    .width = width,
    .height = height,
    .n_planes = n_planes,
    .picture = rlx_pyramid_new (arena, width, height, n_planes),
    .sigma = rlx_plane_new (arena, cells_x, cells_y),
    .validity = rlx_plane_new (arena, cells_x, cells_y),
    .remembered = rlx_plane_new (arena, cells_x, cells_y),
    .due = rlx_plane_new (arena, divide_up (width, TILE_WIDTH), divide_up (height, TILE_HEIGHT)),
  };
  builder->compute = compute;
  builder->is_empty = true;
  builder->source = rlx_source_new (arena, width, compute->workers.capacity, compute->isa);
  builder->frame = (Frame){
    .pyramid = rlx_pyramid_new (arena, width, height, n_planes),
    .last_cells = rlx_plane_new (arena, cells_x, cells_y),
    .source = builder->source,
    .keeps_luma = rlx_arena_alloc (arena, (size_t) scene->due.height, sizeof (bool)),
  };
  builder->validity = rlx_validity_finder_new (arena, scene);
  builder->intake =
      rlx_intake_new (arena, compute, scene, &builder->frame, builder->validity, image->interlaced);
  builder->statistics = rlx_statistics_meter_new (arena, compute->isa);
  builder->motion = rlx_motion_estimator_new (arena, compute, scene);
  builder->noise = rlx_noise_meter_new (arena, compute, scene);
  if (arena->failed)
    return NULL;
  builder->change = rlx_change_meter_new (arena, compute, scene, builder->noise);
  builder->filter = rlx_temporal_filter_new (arena, compute, scene);
  return builder;
}

const Scene *
rlx_scene_builder_get (const SceneBuilder *builder)
{
  return &builder->scene;
}

void
rlx_scene_builder_forget (SceneBuilder *builder)
{
  builder->is_empty = true;
}

static CodeRange
named_codes (const RelaxSettings *settings)
{
  CodeRange named = NO_CODES;

  for (const RelaxMean *mean = settings->means; mean < settings->means + settings->n_means;
       mean++) {
    if (!mean->is_color)
      named = (CodeRange){ min_int (named.low, (int) mean->grey),
        max_int (named.high, (int) ceil (mean->grey)) };
  }
  return named;
}

static void
finish_tiles (const SceneBuilder *builder, int tile_y, int worker)
{
  rlx_intake_finish (builder->intake, tile_y, worker);
  rlx_noise_meter_look (builder->noise, &builder->frame, tile_y, worker);
}

static void
read_task (void *context, int task, int worker)
{
  const SceneBuilder *builder = context;
  const Band tiles = plane_band (&builder->scene.due, TILE_ROWS_PER_TASK, task);

  for (int tile_y = tiles.first; tile_y < tiles.end; tile_y++) {
    rlx_intake_read (builder->intake, tile_y, worker);
    if (builder->scene.roi.is_whole)
      finish_tiles (builder, tile_y, worker);
  }
}

static void
finish_task (void *context, int task, int worker)
{
  const SceneBuilder *builder = context;
  const Band tiles = plane_band (&builder->scene.due, TILE_ROWS_PER_TASK, task);

  for (int tile_y = tiles.first; tile_y < tiles.end; tile_y++)
    finish_tiles (builder, tile_y, worker);
}

/* Returns how the units have changed. */
static Exposure
read_frame (SceneBuilder *builder, const RelaxImage *image, const RelaxSettings *settings)
{
  Scene *scene = &builder->scene;
  const Levels before = scene->levels;
  const RelaxImage window = rlx_image_crop (image, scene->roi.window);
  const int n_tasks = divide_up (scene->due.height, TILE_ROWS_PER_TASK);
  Plane *cells = &builder->frame.pyramid.at[SCALE_CELL][0];
  const Plane free_cells = builder->frame.last_cells;

  builder->frame.last_cells = *cells;
  *cells = free_cells;
  if (scene->fresh)
    rlx_source_forget (builder->source);
  rlx_source_open (builder->source, &window, scene->roi.is_whole ? NULL : &scene->roi.inside,
      named_codes (settings), &scene->levels);
  builder->frame.keeps_chroma = frame_must_keep (&builder->frame, &scene->roi, 1);
  rlx_workers_run (&builder->compute->workers, n_tasks, read_task, builder);
  if (!scene->roi.is_whole)
    rlx_workers_run (&builder->compute->workers, n_tasks, finish_task, builder);
  return scene->fresh ? SAME_EXPOSURE : levels_change (&before, &scene->levels);
}

static void
publish (SceneBuilder *builder, const FrameStatistics *statistics, const FilterInput *found,
    double given_sigma)
{
  Scene *scene = &builder->scene;

  scene->exposure = found->changes ? found->changes->light.exposure : SAME_EXPOSURE;
  scene->chroma_gain = found->changes ? found->changes->light.chroma_gain : 1;
  scene->activity = statistics->activity;
  for (int plane = 0; plane < scene->n_planes; plane++) {
    scene->noise[plane] = found->noise->noise[plane];
    scene->contrast[plane] = statistics->contrast[plane];
  }
  for (int scale = 0; given_sigma > 0 && scale < NOISE_SCALES; scale++)
    scene->noise[0].white[scale] =
        clamp_float ((float) given_sigma * scene->levels.gain, 1, UNITS_MAX);
}

/* Takes the motion and the light out of the difference from the mean. */
static const CellChanges *
measure_changes (SceneBuilder *builder, const FrameStatistics *statistics, Exposure window,
    Prediction *prediction)
{
  const float frames = rlx_temporal_filter_frames (builder->filter);
  const CellChanges *changes =
      rlx_change_measure (builder->change, &builder->frame, prediction, statistics, window, frames);

  if (builder->scene.moves && fabsf (changes->light.exposure.gain - 1) > MOST_GAIN_IN_MOTION) {
    *prediction = rlx_motion_forget (builder->motion);
    changes = rlx_change_measure (
        builder->change, &builder->frame, prediction, statistics, window, frames);
  }
  if (changes->is_cut)
    rlx_motion_forget (builder->motion);
  return changes;
}

static void
survey_frame (void *context)
{
  SceneBuilder *builder = context;

  rlx_validity_follow (builder->validity, &builder->frame, &builder->scene);
  builder->surveyed =
      rlx_statistics_measure (builder->statistics, &builder->scene, &builder->frame);
}

/* With the last frame's noise, so that this one's can be measured meanwhile. */
static Prediction
survey_and_follow_motion (SceneBuilder *builder)
{
  const NoiseMap *noise = rlx_noise_meter_map (builder->noise);
  const MotionInput input = {
    .frame = &builder->frame,
    .ages = rlx_temporal_filter_ages (builder->filter),
    .frames = rlx_temporal_filter_frames (builder->filter),
    .noise = &noise->noise[0],
    .loudness = &noise->total,
    .flicker = builder->flicker,
    .meanwhile = survey_frame,
    .context = builder,
  };

  return rlx_motion_estimate (builder->motion, &input);
}

void
rlx_scene_builder_advance (
    SceneBuilder *builder, const RelaxImage *image, const RelaxSettings *settings, bool all_due)
{
  Scene *scene = &builder->scene;
  const float frames = rlx_temporal_filter_frames (builder->filter);
  const FrameStatistics *statistics;
  Prediction prediction;
  FilterInput input = { .frame = &builder->frame,
    .noise = rlx_noise_meter_map (builder->noise),
    .carried_ages = &prediction.ages,
    .all_due = all_due };
  Exposure window;

  scene->fresh = builder->is_empty || !settings->warm_start;
  builder->is_empty = false;
  window = read_frame (builder, image, settings);
  if (window.gain != 1)
    rlx_noise_meter_rescale (builder->noise, window.gain);
  prediction = survey_and_follow_motion (builder);
  statistics = builder->surveyed;
  input.changes = scene->fresh ? NULL : measure_changes (builder, statistics, window, &prediction);
  scene->cut = input.changes && input.changes->is_cut;
  builder->flicker =
      input.changes && !scene->cut
          ? builder->flicker + (input.changes->light.depth - builder->flicker) / FLICKER_FRAMES
          : 0;
  rlx_noise_meter_update (builder->noise, statistics, input.changes && !scene->cut, frames);
  input.repeats = statistics->repeats;
  rlx_temporal_filter_run (builder->filter, &input);
  publish (builder, statistics, &input, settings->sigma);
}
