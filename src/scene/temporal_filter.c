/* SPDX-License-Identifier: MIT */
#include "scene/temporal_filter.h"

#include <string.h>

#include "scene/carrier.h"
#include "scene/change_limits.h"
#include "scene/due.h"
#include "scene/picture_kernels.h"

#define NEAR_ROWS 3

typedef struct {
  Plane now[MAX_PLANES]; /* a row of cells of the frame, where it must be read again or relit */
  Plane changed;         /* a ring of the NEAR_ROWS rows of cells around one */
  Plane due, peaks, keeps;
} Scratch;

struct TemporalFilter {
  const Compute *compute;
  const Scene *scene;
  const FilterKernels *kernels;
  const PictureKernels *picture_kernels;
  Scratch *scratch;
  Carrier *carriers[MAX_PLANES];
  Plane ages;
  ChangeLimits limits;
  Plane no_residual; /* a row of zeros, for beyond the frame */

  unsigned count; /* of frames since the scene was fresh */
  float frames;   /* the most that the mean holds */
  int shown;      /* how many times in a row this frame has been */
  float repeats;  /* the same of late */

  const FilterInput *input;
};

TemporalFilter *
rlx_temporal_filter_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  TemporalFilter *filter = rlx_arena_alloc (arena, 1, sizeof *filter);
  Scratch *scratch = rlx_arena_alloc (arena, (size_t) compute->workers.capacity, sizeof *scratch);
  const int n_cells = scene->sigma.width;

  if (arena->failed)
    return NULL;
  *filter = (TemporalFilter){
    .compute = compute,
    .scene = scene,
    .kernels = ISA_KERNELS (rlx_filter_kernels, compute->isa),
    .picture_kernels = ISA_KERNELS (rlx_picture_kernels, compute->isa),
    .scratch = scratch,
    .ages = rlx_plane_new (arena, n_cells, scene->sigma.height),
    .limits = rlx_change_limits_new (arena, scene),
    .no_residual = rlx_plane_new (arena, n_cells, 1),
  };
  for (int worker = 0; worker < compute->workers.capacity; worker++, scratch++) {
    for (int plane = 0; plane < scene->n_planes; plane++)
      scratch->now[plane] =
          rlx_plane_new (arena, pyramid_finest (&scene->picture, plane)->width, CELL_SIZE);
    scratch->changed = rlx_plane_new (arena, n_cells, NEAR_ROWS);
    scratch->due = rlx_plane_new (arena, n_cells, 1);
    scratch->peaks = rlx_plane_new (arena, n_cells, 1);
    scratch->keeps = rlx_plane_new (arena, n_cells, 1);
  }
  for (int plane = 0; plane < scene->n_planes; plane++)
    filter->carriers[plane] = rlx_carrier_new (arena, compute, scene,
        plane_raster (pyramid_finest (&scene->picture, plane), finest_scale (plane)));
  return filter;
}

const Plane *
rlx_temporal_filter_ages (const TemporalFilter *filter)
{
  return &filter->ages;
}

float
rlx_temporal_filter_frames (const TemporalFilter *filter)
{
  return filter->frames;
}

static TileNoise
tile_noise (const TemporalFilter *filter, int cell_y, int tile_x)
{
  const NoiseMap *map = filter->input->noise;
  const int tile_y = cell_y / TILE_CELLS_Y;

  return (TileNoise){ plane_row (&filter->limits.strictness, tile_y) + tile_x,
    plane_row (&map->fixed, tile_y) + tile_x, plane_row (&map->fleeting, tile_y) + tile_x,
    plane_row (&filter->limits.no_subject, tile_y) + tile_x };
}

static int16_t *
changed_row (const Scratch *scratch, int cell_y)
{
  return plane_row (&scratch->changed, (cell_y + NEAR_ROWS) % NEAR_ROWS);
}

static void
test_cells (const TemporalFilter *filter, const Scratch *scratch, int cell_y)
{
  int16_t *changed = changed_row (scratch, cell_y);
  const Plane *residuals = filter->input->changes->residual;

  memset (changed, 0, (size_t) residuals->width * sizeof *changed);
  for (int plane = 0; plane < filter->scene->n_planes && cell_y >= 0 && cell_y < residuals->height;
       plane++) {
    const TileNoise tiles = tile_noise (filter, cell_y, 0);
    const int16_t *rows[3];

    for (int near = 0, y = cell_y - 1; near < 3; near++, y++)
      rows[near] = y >= 0 && y < residuals->height ? plane_row (&residuals[plane], y)
                                                   : filter->no_residual.data;
    filter->kernels->test (rows, &tiles, filter->limits.cells[plane], residuals->width, changed);
  }
}

/* One row of tiles of the last mean, in this frame's place. */
static Plane
move_mean (const TemporalFilter *filter, int plane, int task, int tile_y)
{
  const Plane *mean = pyramid_finest (&filter->scene->picture, plane);
  const Band rows = plane_band (mean, TILE_HEIGHT >> finest_scale (plane), tile_y);
  int16_t *moved = rlx_carrier_fetch (filter->carriers[plane], task, tile_y);
  const Plane before = { moved ? moved : plane_row (mean, rows.first), mean->stride, mean->width,
    rows.end - rows.first };

  if (moved)
    filter->picture_kernels->extend_rows (&before, (Band){ 0, before.height });
  return before;
}

static void
relight_row (const TemporalFilter *filter, int plane, int y, Exposure exposure, const int16_t *from,
    int16_t *to)
{
  const Scale scale = finest_scale (plane);
  const BandList spans = row_bands (&filter->scene->roi.spans, (y << scale) / TILE_HEIGHT);

  for (const Band *span = spans.first; span < spans.end; span++) {
    const int x = span->first >> scale;

    filter->picture_kernels->relight (
        from + x, divide_up (span->end, 1 << scale) - x, exposure, to + x);
  }
  filter->picture_kernels->extend (to, pyramid_finest (&filter->scene->picture, plane)->width);
}

/* The samples of a row of cells in one plane. The last row stands in for any below the frame. */
typedef struct {
  const int16_t *now[CELL_SIZE], *before[CELL_SIZE];
} AlignedRows;

/* Brings the frame and the moved mean into one light. */
static void
align_rows (const TemporalFilter *filter, const Scratch *scratch, int plane, int cell_y,
    const Plane *moved, AlignedRows *rows)
{
  const Scale scale = finest_scale (plane);
  const int side = CELL_SIZE >> scale, top = cell_y % TILE_CELLS_Y * side;
  const int n_rows = min_int (side, moved->height - top);
  const Relighting *light = &filter->input->changes->light;
  const bool is_relit =
      exposure_changes (light->exposure) || light->chroma_gain != 1 || light->row_gains;

  for (int row = 0, y = cell_y * side; row < n_rows; row++, y++) {
    int16_t *spare = plane_row (&scratch->now[plane], row), *before = plane_row (moved, top + row);
    Exposure of_mean, of_frame;

    rows->now[row] = frame_row (filter->input->frame, plane, y, spare);
    rows->before[row] = before;
    if (!is_relit)
      continue;
    rlx_relighting_at (
        light, plane, ((float) y + 0.5f) * (float) (1 << scale), &of_mean, &of_frame);
    if (exposure_changes (of_mean))
      relight_row (filter, plane, y, of_mean, before, before);
    if (exposure_changes (of_frame)) {
      relight_row (filter, plane, y, of_frame, rows->now[row], spare);
      rows->now[row] = spare;
    }
  }
  for (int row = n_rows; row < side; row++) {
    rows->now[row] = rows->now[n_rows - 1];
    rows->before[row] = rows->before[n_rows - 1];
  }
}

static void
extend_cells (const TemporalFilter *filter, int cell_y)
{
  const Pyramid *mean = &filter->scene->picture;
  const Plane *const planes[] = { &filter->ages, &filter->scene->sigma,
    &filter->scene->remembered };

  for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
    filter->picture_kernels->extend (plane_row (planes[i], cell_y), planes[i]->width);
  for (Scale scale = SCALE_FULL; scale < SCALE_CELL; scale++)
    filter->picture_kernels->extend_rows (
        &mean->at[scale][0], plane_band (&mean->at[scale][0], CELL_SIZE >> scale, cell_y));
}

static unsigned
turn_of (const TemporalFilter *filter, int tile_y)
{
  return filter->input->all_due ? EVERY_TURN : turn_of_tiles (filter->scene, filter->count, tile_y);
}

static void
blend_cells (const TemporalFilter *filter, const Scratch *scratch, int cell_y, Band span,
    const AlignedRows rows[MAX_PLANES])
{
  const Scene *scene = filter->scene;
  const FilterInput *input = filter->input;
  const int cell = span.first / CELL_SIZE;
  CellBlend blend = {
    .n_cells = divide_up (span.end, CELL_SIZE) - cell,
    .n_planes = scene->n_planes,
    .mean = pyramid_cell_rows (&scene->picture, cell, cell_y),
    .mismatch = plane_row (&input->changes->mismatch, cell_y) + cell,
    .carried_ages = plane_row (input->carried_ages, cell_y) + cell,
    .noise = tile_noise (filter, cell_y, span.first / TILE_WIDTH),
    .sample_limit = filter->limits.sample,
    .cell_limit = filter->limits.cells[0][0],
    .most_age = (int16_t) filter->frames,
    .repeats = filter->repeats,
    .peaks = scratch->peaks.data,
    .keeps = scratch->keeps.data,
    .ages = plane_row (&filter->ages, cell_y) + cell,
    .sigma = plane_row (&scene->sigma, cell_y) + cell,
    .remembered = plane_row (&scene->remembered, cell_y) + cell,
    .oldest_due = oldest_due (turn_of (filter, cell_y / TILE_CELLS_Y)),
    .due = scratch->due.data + cell,
  };

  for (int near = 0; near < NEAR_ROWS; near++)
    blend.changed[near] = changed_row (scratch, cell_y + near - 1) + cell;
  for (int row = 0; row < CELL_SIZE; row++) {
    blend.now[row] = rows[0].now[row] + span.first;
    blend.before[row] = rows[0].before[row] + span.first;
  }
  for (int plane = 1; plane < scene->n_planes; plane++) {
    ChromaBlend *chroma = &blend.chroma[plane - 1];

    for (int row = 0; row < 2; row++) {
      chroma->now[row] = rows[plane].now[row] + 2 * cell;
      chroma->before[row] = rows[plane].before[row] + 2 * cell;
      chroma->mean[row] =
          plane_row_clamped (pyramid_finest (&scene->picture, plane), 2 * cell_y + row) + 2 * cell;
    }
  }
  filter->kernels->blend (&blend);
}

static void
blend_tiles (const TemporalFilter *filter, const Scratch *scratch, int task, int tile_y)
{
  const Scene *scene = filter->scene;
  const Band cells = plane_band (&filter->ages, TILE_CELLS_Y, tile_y);
  const BandList spans = row_bands (&scene->roi.spans, tile_y);
  const int n_planes = scene->n_planes;
  const Plane *halves = &scene->picture.at[SCALE_HALF][0];
  Plane moved[MAX_PLANES];
  AlignedRows rows[MAX_PLANES] = { 0 };

  for (int plane = 0; plane < n_planes; plane++)
    moved[plane] = move_mean (filter, plane, task, tile_y);
  rlx_plane_fill (&scratch->due, (Band){ 0, 1 }, 0);
  for (int cell_y = cells.first; cell_y < cells.end; cell_y++) {
    test_cells (filter, scratch, cell_y + 1);
    if (spans.first == spans.end)
      continue;
    for (int plane = 0; plane < n_planes; plane++)
      align_rows (filter, scratch, plane, cell_y, &moved[plane], &rows[plane]);
    for (const Band *span = spans.first; span < spans.end; span++)
      blend_cells (filter, scratch, cell_y, *span, rows);
    extend_cells (filter, cell_y);
    plane_prefetch (halves, plane_band (halves, CELL_SIZE / 2, cell_y + 1));
  }
  filter->picture_kernels->extend (scratch->due.data, filter->ages.width);
  rlx_due_mark_row (scene, tile_y, turn_of (filter, tile_y), scratch->due.data);
  for (int plane = 0; plane < n_planes; plane++)
    rlx_pyramid_reduce (&scene->picture, filter->compute->isa, plane,
        plane ? SCALE_HALF : SCALE_CELL, tile_y, spans);
}

static void
blend_task (void *context, int task, int worker)
{
  const TemporalFilter *filter = context;
  const Scratch *scratch = &filter->scratch[worker];
  const Band tiles = carrier_band (filter->compute, filter->scene, task);

  test_cells (filter, scratch, tiles.first * TILE_CELLS_Y - 1);
  test_cells (filter, scratch, tiles.first * TILE_CELLS_Y);
  for (int tile_y = tiles.first; tile_y < tiles.end; tile_y++)
    blend_tiles (filter, scratch, task, tile_y);
}

/* Makes the frame the mean. */
static void
adopt_task (void *context, int tile_y, int worker)
{
  const TemporalFilter *filter = context;
  const Scene *scene = filter->scene;
  const BandList spans = row_bands (&scene->roi.spans, tile_y);

  (void) worker;
  for (int plane = 0; plane < scene->n_planes && spans.first < spans.end; plane++) {
    const Plane *mean = pyramid_finest (&scene->picture, plane);
    const Band rows = plane_band (mean, TILE_HEIGHT >> finest_scale (plane), tile_y);

    for (int y = rows.first; y < rows.end; y++) {
      const int16_t *now = frame_row (filter->input->frame, plane, y, plane_row (mean, y));

      if (now != plane_row (mean, y))
        memcpy (plane_row (mean, y), now, (size_t) mean->width * sizeof *now);
    }
    rlx_pyramid_reduce (
        &scene->picture, filter->compute->isa, plane, finest_scale (plane), tile_y, spans);
  }
}

/* Brightening the mean raises its noise, and a repeated frame brings no new noise to average. */
static void
count_frames (TemporalFilter *filter)
{
  const float gain = max_float (filter->input->changes->light.chroma_gain, 1);

  filter->count++;
  filter->frames = min_float (filter->frames / (gain * gain) + 1, MEAN_FRAMES);
  filter->shown = filter->input->repeats ? min_int (filter->shown + 1, MEAN_FRAMES) : 1;
  filter->repeats =
      max_float ((float) filter->shown, filter->repeats - (filter->repeats - 1) / MEAN_FRAMES);
}

static void
start (TemporalFilter *filter)
{
  const Scene *scene = filter->scene;

  rlx_workers_run (&filter->compute->workers, scene->due.height, adopt_task, filter);
  filter->count = 0;
  filter->shown = 1;
  filter->frames = filter->repeats = 1;
  rlx_plane_fill (&scene->remembered, (Band){ 0, scene->remembered.height }, 0);
  rlx_due_mark_all (scene);
  rlx_plane_fill (&filter->ages, (Band){ 0, filter->ages.height }, 1);
  for (int cell_y = 0; cell_y < scene->sigma.height; cell_y++) {
    const TileNoise noise = tile_noise (filter, cell_y, 0);

    filter->kernels->first_sigma (&noise, scene->sigma.width, plane_row (&scene->sigma, cell_y));
    filter->picture_kernels->extend (plane_row (&scene->sigma, cell_y), scene->sigma.width);
  }
}

void
rlx_temporal_filter_run (TemporalFilter *filter, const FilterInput *input)
{
  const Scene *scene = filter->scene;

  filter->input = input;
  if (scene->fresh || scene->cut) {
    start (filter);
  } else {
    count_frames (filter);
    rlx_change_limits_set (&filter->limits, scene, input->noise, input->changes->renewal);
    /* Chroma rounds an odd shift each way in turn. */
    for (int plane = 0; plane < scene->n_planes; plane++)
      rlx_carrier_begin (filter->carriers[plane], plane && filter->count % 2);
    rlx_workers_run (&filter->compute->workers, count_carrier_tasks (filter->compute, scene),
        blend_task, filter);
  }
}
