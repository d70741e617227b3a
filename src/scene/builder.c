/* SPDX-License-Identifier: MIT */
#include "scene/builder.h"

#include "scene/averager.h"

struct SceneBuilder {
  Scene scene;
  Source *source;
  Survey *survey;
  Averager *averager;
  bool is_empty;
};

SceneBuilder *
rlx_scene_builder_new (Arena *arena, const Compute *compute, int width, int height, int n_planes)
{
  const int cells_x = divide_up (width, CELL_SIZE), cells_y = divide_up (height, CELL_SIZE);
  SceneBuilder *builder = rlx_arena_alloc (arena, 1, sizeof *builder);
  Scene *scene;

  if (!builder)
    return NULL;
  scene = &builder->scene;
  *scene = (Scene){ .width = width, .height = height, .n_planes = n_planes };
  for (int plane = 0; plane < scene->n_planes; plane++) {
    const int step = plane ? 2 : 1;

    scene->mean[plane] =
        rlx_plane_new (arena, divide_up (scene->width, step), divide_up (scene->height, step));
    scene->cells[plane] = rlx_plane_new (arena, cells_x, cells_y);
  }
  scene->age = rlx_plane_new (arena, cells_x, cells_y);
  scene->due = rlx_plane_new (
      arena, divide_up (scene->width, TILE_WIDTH), divide_up (scene->height, TILE_HEIGHT));
  builder->source = rlx_source_new (arena, scene->width, compute->workers.capacity, compute->isa);
  builder->survey = rlx_survey_new (arena, compute, scene);
  builder->averager = rlx_averager_new (arena, compute, scene);
  builder->is_empty = true;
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

/* Carries a plane over to a new window on 16-bit input. */
static void
change_levels (const Plane *plane, const Levels *from, const Levels *to)
{
  const Exposure change = levels_change (from, to);
  const int end = round_up (plane->width, ROW_ALIGN) + ROW_ALIGN;

  for (int y = 0; y < plane->height; y++) {
    int16_t *row = plane_row (plane, y);

    for (int x = -ROW_ALIGN; x < end; x++)
      row[x] =
          (int16_t) clamp_int ((int) (change.offset + change.gain * (float) row[x]), 0, UNITS_MAX);
  }
}

void
rlx_scene_builder_advance (
    SceneBuilder *builder, const RelaxImage *image, const RelaxSettings *settings, bool all_due)
{
  Scene *scene = &builder->scene;
  const Levels before = scene->levels;
  const Findings *findings;
  bool new_levels;

  scene->fresh = builder->is_empty || !settings->warm_start;
  builder->is_empty = false;
  if (scene->fresh)
    rlx_source_forget (builder->source);
  rlx_source_open (builder->source, image, &scene->levels, &scene->picture);
  new_levels =
      !scene->fresh && (scene->levels.gain != before.gain || scene->levels.offset != before.offset);
  if (new_levels) {
    change_levels (&scene->mean[0], &before, &scene->levels);
    change_levels (&scene->cells[0], &before, &scene->levels);
  }

  findings = rlx_survey_take (builder->survey, builder->source, scene->fresh, new_levels);
  scene->cut = findings->cut;
  scene->activity = findings->activity;
  for (int plane = 0; plane < scene->n_planes; plane++) {
    scene->noise[plane] = findings->noise[plane];
    scene->contrast[plane] = findings->contrast[plane];
  }
  for (int scale = 0; settings->sigma > 0 && scale < NOISE_SCALES; scale++)
    scene->noise[0].white[scale] =
        clamp_float ((float) settings->sigma * scene->levels.gain, 1, UNITS_MAX);

  rlx_averager_run (builder->averager, builder->source, findings, all_due || new_levels);
}
