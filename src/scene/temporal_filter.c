/* SPDX-License-Identifier: MIT */
#include "scene/temporal_filter.h"

#include <string.h>

#include "scene/carry.h"
#include "scene/filter_kernels.h"
#include "scene/picture_kernels.h"

/* The picture has changed where a sample, a cell or a block of 3x3 cells leaves the mean by this
 * many sigmas of the noise that changes, and by this many quanta. The second is about the faintest
 * step that either analyser shows, spread over that area, and less is a codec's doing. At a key
 * frame, so is this many times the renewal more. */
typedef struct {
  float sigmas, quanta, renewals;
} Threshold;

static const Threshold sample_test = { 6.5f, 6, 8 }, cell_test = { 5, 2.7f, 1.4f },
                       block_test = { 4.2f, 1.35f, 0.7f };

/* Where a subject moves, change is the rule: the sigmas are multiplied by this, and the quanta
 * do not apply. */
#define SUBJECT_DISCOUNT 0.65f
#define MOST_RENEWAL 2.5f /* quanta; more is no codec's doing */
#define MOVING_INTERVAL 4 /* the most frames that a result is carried along for */
#define TILE_ROWS_PER_TASK 4
#define TASK_CELL_ROWS (TILE_ROWS_PER_TASK * TILE_CELLS_Y)

typedef struct {
  Plane before[MAX_PLANES]; /* one row of tiles of the mean, moved and relit */
  Plane changed;            /* the task's rows of cells, and one more on either side */
  Plane youngest;
  Plane spill; /* takes the rows of a cell that lie below the frame */
} Scratch;

struct TemporalFilter {
  const Compute *compute;
  const Scene *scene;
  const FilterKernels *kernels;
  const PictureKernels *picture_kernels;
  Scratch *scratch;
  Plane ages;
  Plane
      strictness; /* for each tile, in 32768ths: what a difference is multiplied by for the test */
  Plane no_subject;
  Plane no_residual; /* a row of zeros, for beyond the frame */

  unsigned count; /* of frames since the scene was fresh */
  float frames;   /* the most that the mean holds */
  int shown;      /* how many times in a row this frame has been */
  float repeats;  /* the same of late */

  const FilterInput *input;
  Limit sample_limit, limits[MAX_PLANES][2];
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
    .strictness = rlx_plane_new (arena, scene->due.width, scene->due.height),
    .no_subject = rlx_plane_new (arena, scene->due.width, scene->due.height),
    .no_residual = rlx_plane_new (arena, n_cells, 1),
  };
  for (int worker = 0; worker < compute->workers.capacity; worker++, scratch++) {
    for (int plane = 0; plane < scene->n_planes; plane++)
      scratch->before[plane] = rlx_plane_new (arena, pyramid_finest (&scene->picture, plane)->width,
          TILE_HEIGHT >> finest_scale (plane));
    scratch->changed = rlx_plane_new (arena, n_cells, TASK_CELL_ROWS + 2);
    scratch->youngest = rlx_plane_new (arena, n_cells, 1);
    scratch->spill = rlx_plane_new (arena, scene->width, 1);
  }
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

  return (TileNoise){ plane_row (&filter->strictness, tile_y) + tile_x,
    plane_row (&map->fixed, tile_y) + tile_x, plane_row (&map->fleeting, tile_y) + tile_x,
    plane_row (&filter->no_subject, tile_y) + tile_x };
}

static void
test_cells (const TemporalFilter *filter, int cell_y, int16_t *changed)
{
  const Plane *residuals = filter->input->changes->residual;

  memset (changed, 0, (size_t) residuals->width * sizeof *changed);
  for (int plane = 0; plane < filter->scene->n_planes && cell_y >= 0 && cell_y < residuals->height;
       plane++) {
    const TileNoise tiles = tile_noise (filter, cell_y, 0);
    const int16_t *rows[3];

    for (int near = 0, y = cell_y - 1; near < 3; near++, y++)
      rows[near] = y >= 0 && y < residuals->height ? plane_row (&residuals[plane], y)
                                                   : filter->no_residual.data;
    filter->kernels->test (rows, &tiles, filter->limits[plane], residuals->width, changed);
  }
}

static bool
row_moves (const Scene *scene, int tile_y)
{
  const TileMotion *motion = scene_motion_row (scene, tile_y);

  for (int tile = 0; scene->moves && tile < scene->due.width; tile++) {
    if (tile_moves (&motion[tile]))
      return true;
  }
  return false;
}

/* Brings one row of tiles of the mean and of the frame into one place and light. */
static void
align_tiles (const TemporalFilter *filter, const Scratch *scratch, int plane, int tile_y,
    const int16_t *before[TILE_HEIGHT])
{
  const Plane *mean = pyramid_finest (&filter->scene->picture, plane),
              *moved = &scratch->before[plane];
  const Scale scale = finest_scale (plane);
  const Band rows = plane_band (mean, TILE_HEIGHT >> scale, tile_y);
  const BandList spans = row_bands (&filter->scene->roi.spans, tile_y);
  const bool moves = row_moves (filter->scene, tile_y);

  if (moves) {
    const Raster from = plane_raster (mean, scale), to = plane_raster (moved, scale);

    /* Chroma rounds an odd shift each way in turn. */
    rlx_carry_tiles (filter->scene, &from, tile_y, plane && filter->count % 2, to.data, to.stride);
  }
  for (int y = rows.first, i = 0; y < rows.end; y++, i++) {
    int16_t *now = plane_row (pyramid_finest (filter->input->frame, plane), y);
    Exposure of_mean, of_frame;

    rlx_relighting_at (&filter->input->changes->light, plane,
        ((float) y + 0.5f) * (float) (1 << scale), &of_mean, &of_frame);
    before[i] = moves ? plane_row (moved, i) : plane_row (mean, y);
    if (exposure_changes (of_mean)) {
      filter->picture_kernels->relight (before[i], mean->width, of_mean, plane_row (moved, i));
      before[i] = plane_row (moved, i);
    }
    if (before[i] == plane_row (moved, i))
      filter->picture_kernels->extend (plane_row (moved, i), mean->width);
    for (const Band *span = spans.first; span < spans.end && exposure_changes (of_frame); span++) {
      const int x = span->first >> scale;

      filter->picture_kernels->relight (
          now + x, divide_up (span->end, 1 << scale) - x, of_frame, now + x);
      filter->picture_kernels->extend (now, mean->width);
    }
  }
}

static void
extend_cells (const TemporalFilter *filter, int cell_y)
{
  const Plane *const planes[] = { &filter->ages, &filter->scene->sigma,
    &filter->scene->remembered };

  for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
    filter->picture_kernels->extend (plane_row (planes[i], cell_y), planes[i]->width);
}

static void
blend_cells (const TemporalFilter *filter, const Scratch *scratch, int cell_y, Band span,
    const int16_t *before[MAX_PLANES][TILE_HEIGHT])
{
  const Scene *scene = filter->scene;
  const FilterInput *input = filter->input;
  const int cell = span.first / CELL_SIZE;
  CellBlend blend = {
    .n_cells = divide_up (span.end, CELL_SIZE) - cell,
    .n_planes = scene->n_planes,
    .mismatch = plane_row (&input->changes->mismatch, cell_y) + cell,
    .carried_ages = plane_row (input->carried_ages, cell_y) + cell,
    .noise = tile_noise (filter, cell_y, span.first / TILE_WIDTH),
    .sample_limit = filter->sample_limit,
    .cell_limit = filter->limits[0][0],
    .most_age = (int16_t) filter->frames,
    .repeats = filter->repeats,
    .ages = plane_row (&filter->ages, cell_y) + cell,
    .sigma = plane_row (&scene->sigma, cell_y) + cell,
    .remembered = plane_row (&scene->remembered, cell_y) + cell,
    .youngest = scratch->youngest.data + cell,
  };

  for (int near = 0; near < 3; near++)
    blend.changed[near] = plane_row (&scratch->changed, cell_y % TASK_CELL_ROWS + near) + cell;
  for (int plane = 0; plane < scene->n_planes; plane++) {
    const Plane *now = pyramid_finest (input->frame, plane);
    const int side = CELL_SIZE >> finest_scale (plane);

    for (int row = 0, y = cell_y * side; row < side; row++, y++) {
      const bool inside = y < now->height;

      if (!inside)
        memcpy (scratch->spill.data, plane_row (now, now->height - 1),
            (size_t) round_up (now->width, CELL_SIZE) * sizeof *now->data);
      blend.planes[plane].now[row] =
          (inside ? plane_row (now, y) : scratch->spill.data) + cell * side;
      blend.planes[plane].next_now[row] = plane_row_clamped (now, y + side) + cell * side;
      blend.planes[plane].next_mean[row] =
          plane_row_clamped (pyramid_finest (&scene->picture, plane), y + TILE_CELLS_Y * side) +
          cell * side;
      blend.planes[plane].before[row] =
          (inside ? before[plane][y % (TILE_CELLS_Y * side)] : scratch->spill.data) + cell * side;
    }
  }
  filter->kernels->blend (&blend);
}

/* The older a mean, the less a frame changes it, and the longer its result can stand. */
static unsigned
frames_between_looks (int age, const TileMotion *motion)
{
  const unsigned at_rest = age <= 2 ? 1 : age <= 4 ? 2 : age <= 8 ? 4 : MEAN_FRAMES;

  if (motion->subject_cells)
    return 1;
  return tile_moves (motion) && at_rest > MOVING_INTERVAL ? MOVING_INTERVAL : at_rest;
}

static void
keep_due_within_roi (const Scene *scene, int tile_y)
{
  const int16_t *inside = plane_row (&scene->roi.tiles, tile_y);
  int16_t *due = plane_row (&scene->due, tile_y);

  for (int tile = 0; tile < scene->due.width; tile++)
    due[tile] &= inside[tile];
}

static void
mark_due_tiles (const TemporalFilter *filter, int16_t *youngest, int tile_y)
{
  const Scene *scene = filter->scene;
  /* Rows of tiles take turns, which keeps the time of a frame even. */
  const unsigned turn = filter->input->all_due ? 0 : filter->count + (unsigned) tile_y / 2;
  const TileMotion *motion = scene_motion_row (scene, tile_y);
  int16_t *due = plane_row (&scene->due, tile_y);

  filter->picture_kernels->extend (youngest, filter->ages.width);
  for (int tile = 0; tile < scene->due.width; tile++, youngest += TILE_CELLS_X) {
    int16_t age = MEAN_FRAMES;

    for (int i = 0; i < TILE_CELLS_X; i++)
      age = (int16_t) min_int (age, youngest[i]);
    due[tile] = (int16_t) ((turn & (frames_between_looks (age, &motion[tile]) - 1)) == 0);
  }
  bridge_tiles (due, scene->due.width);
  keep_due_within_roi (scene, tile_y);
}

static void
blend_tiles (const TemporalFilter *filter, const Scratch *scratch, int tile_y)
{
  const Pyramid *frame = filter->input->frame;
  const Band cells = plane_band (&filter->ages, TILE_CELLS_Y, tile_y);
  const BandList spans = row_bands (&filter->scene->roi.spans, tile_y);
  const int16_t *before[MAX_PLANES][TILE_HEIGHT];

  if (spans.first == spans.end)
    return;
  for (int plane = 0; plane < frame->n_planes; plane++)
    align_tiles (filter, scratch, plane, tile_y, before[plane]);
  rlx_plane_fill (&scratch->youngest, (Band){ 0, 1 }, MEAN_FRAMES);
  for (int cell_y = cells.first; cell_y < cells.end; cell_y++) {
    for (const Band *span = spans.first; span < spans.end; span++)
      blend_cells (filter, scratch, cell_y, *span, before);
    extend_cells (filter, cell_y);
  }
  mark_due_tiles (filter, scratch->youngest.data, tile_y);

  for (int plane = 0; plane < frame->n_planes; plane++)
    rlx_pyramid_reduce (frame, filter->compute->isa, plane, tile_y, spans);
}

static void
blend_task (void *context, int task, int worker)
{
  const TemporalFilter *filter = context;
  const Scratch *scratch = &filter->scratch[worker];
  const Band cells = plane_band (&filter->ages, TASK_CELL_ROWS, task);
  const Band tiles = plane_band (&filter->scene->due, TILE_ROWS_PER_TASK, task);

  for (int cell_y = cells.first - 1; cell_y <= cells.end; cell_y++)
    test_cells (filter, cell_y, plane_row (&scratch->changed, cell_y + 1 - cells.first));
  for (int tile_y = tiles.first; tile_y < tiles.end; tile_y++)
    blend_tiles (filter, scratch, tile_y);
}

static void
set_strictness (const TemporalFilter *filter)
{
  for (int y = 0; y < filter->strictness.height; y++) {
    const int16_t *quietness = plane_row (&filter->input->noise->quietness, y);
    const TileMotion *motion = scene_motion_row (filter->scene, y);
    int16_t *strictness = plane_row (&filter->strictness, y),
            *no_subject = plane_row (&filter->no_subject, y);

    for (int x = 0, width = filter->strictness.width; x < width; x++) {
      strictness[x] =
          (int16_t) ((float) quietness[x] * (motion[x].subject_cells ? 1 : SUBJECT_DISCOUNT));
      no_subject[x] = (int16_t) - !motion[x].subject_cells;
    }
  }
}

/* For a sum of `count` differences, each with this much noise. */
static Limit
limit_for (const TemporalFilter *filter, Threshold threshold, float noise, float count)
{
  /* Short of where a sum saturates. */
  const float most = 0.9f * INT16_MAX, quantum = filter->scene->levels.quantum;
  const float renewal = min_float (filter->input->changes->renewal, MOST_RENEWAL * quantum);

  return (Limit){ (int16_t) (SUBJECT_DISCOUNT * min_float (count * threshold.sigmas * noise, most)),
    (int16_t) (count * (threshold.quanta * quantum + threshold.renewals * renewal)) };
}

static void
set_limits (TemporalFilter *filter)
{
  const NoiseMap *map = filter->input->noise;

  filter->sample_limit = limit_for (filter, sample_test,
      max_float (map->noise[0].white[0], map->changing_share * rlx_noise_sigma (&map->noise[0])),
      1);
  for (int plane = 0; plane < filter->scene->n_planes; plane++) {
    const float side = (float) (CELL_SIZE >> finest_scale (plane));
    const float cell = map->changing_share * rlx_noise_of_mean (&map->noise[plane], side);
    const float block = map->changing_share * rlx_noise_of_mean (&map->noise[plane], 3 * side);

    filter->limits[plane][0] = limit_for (filter, cell_test, cell, 1);
    filter->limits[plane][1] = limit_for (filter, block_test, block, 9);
  }
  set_strictness (filter);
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

  filter->count = 0;
  filter->shown = 1;
  filter->frames = filter->repeats = 1;
  rlx_plane_fill (&scene->remembered, (Band){ 0, scene->remembered.height }, 0);
  rlx_plane_fill (&scene->due, (Band){ 0, scene->due.height }, 1);
  for (int tile_y = 0; tile_y < scene->due.height; tile_y++)
    keep_due_within_roi (scene, tile_y);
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
    set_limits (filter);
    rlx_workers_run (&filter->compute->workers, divide_up (scene->due.height, TILE_ROWS_PER_TASK),
        blend_task, filter);
  }
}
