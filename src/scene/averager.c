/* SPDX-License-Identifier: MIT */
#include "scene/averager.h"

#include <math.h>
#include <string.h>

#include "scene/scene_kernels.h"

/* The gate fires on a sample, a cell or 3x3 cells that leave the mean by this many sigmas. They
 * are sigmas of one frame, so a cell that has just moved, whose mean is as noisy, fires sooner. */
#define SAMPLE_SIGMAS 7.0f
#define CELL_SIGMAS 5.0f
#define BLOCK_SIGMAS 4.2f
/* While the camera moves, change is the rule and less proof is asked for. */
#define MOVING_CAMERA_DISCOUNT 0.3f
/* Changes below these shares of the contrast are a codec's doing, or too faint to leave a ghost. */
#define SAMPLE_FLOOR 0.5f
#define CELL_FLOOR 0.12f
#define BLOCK_FLOOR 0.06f
/* In quanta of the input. A codec errs no less for the picture being empty. */
#define LEAST_CONTRAST 32
/* But no floor is above these shares of the least step that would show in the result. */
#define CELL_FLOOR_STEPS 0.9f
#define BLOCK_FLOOR_STEPS 0.45f
/* Chroma varies far less than intensity but is coded no more finely, so it borrows this share. */
#define CHROMA_CONTRAST 0.85f

/* A row of cells is blended once the gate has seen this many rows beyond it. */
#define GATE_REACH 2
#define RING_CELL_ROWS (GATE_REACH + 1)

/* Rings of rows, indexed by their place in the frame. */
typedef struct {
  Plane samples[MAX_PLANES], cells[MAX_PLANES], changes[MAX_PLANES];
  Plane fired, youngest;
  Plane spill; /* takes the rows of a cell that lie below the frame */
} Scratch;

struct Averager {
  const Compute *compute;
  Scene *scene;
  const SceneKernels *kernels;
  Scratch *scratch;
  Plane cells_before[MAX_PLANES]; /* kept apart, as bands look at each other's */
  unsigned frames;

  const Source *source;
  bool repeat, all_due;
  int16_t sample_limit, cell_limits[MAX_PLANES][2];
};

static int
cell_side (int plane)
{
  return plane ? CELL_SIZE / 2 : CELL_SIZE;
}

Averager *
rlx_averager_new (Arena *arena, const Compute *compute, Scene *scene)
{
  Averager *averager = rlx_arena_alloc (arena, 1, sizeof *averager);
  Scratch *scratch = rlx_arena_alloc (arena, (size_t) compute->workers.capacity, sizeof *scratch);
  const int n_cells = scene->age.width;

  if (arena->failed)
    return NULL;
  averager->compute = compute;
  averager->scene = scene;
  averager->kernels = ISA_KERNELS (rlx_scene_kernels, compute->isa);
  averager->scratch = scratch;
  for (int plane = 0; plane < scene->n_planes; plane++)
    averager->cells_before[plane] = rlx_plane_new (arena, n_cells, scene->age.height);
  for (int worker = 0; worker < compute->workers.capacity; worker++, scratch++) {
    for (int plane = 0; plane < scene->n_planes; plane++) {
      scratch->samples[plane] =
          rlx_plane_new (arena, scene->mean[plane].width, RING_CELL_ROWS * cell_side (plane));
      scratch->cells[plane] = rlx_plane_new (arena, n_cells, RING_CELL_ROWS);
      scratch->changes[plane] = rlx_plane_new (arena, n_cells, 3);
    }
    scratch->fired = rlx_plane_new (arena, n_cells, 3);
    scratch->youngest = rlx_plane_new (arena, n_cells, 1);
    scratch->spill = rlx_plane_new (arena, scene->width, 1);
  }
  return averager;
}

static void
fill_row (int16_t *row, int width, int16_t value)
{
  for (int x = 0; x < width; x++)
    row[x] = value;
}

/* Row `row` of a row of cells; the frame's last row stands in for those below it. */
static int16_t *
sample_row (const Scene *scene, const Plane *planes, int plane, int cell_y, int row)
{
  return plane_row_wrapped (
      &planes[plane], min_int (cell_y * cell_side (plane) + row, scene->mean[plane].height - 1));
}

/* Reads a row of cells into `samples`, and their means into `cells`. */
static void
read_cells (
    const Averager *averager, int worker, int cell_y, const Plane *samples, const Plane *cells)
{
  const Scene *scene = averager->scene;

  for (int plane = 0; plane < scene->n_planes; plane++) {
    const int side = cell_side (plane), width = samples[plane].width;
    const int16_t *rows[CELL_SIZE];

    for (int row = 0, y = cell_y * side; row < side; row++, y++) {
      int16_t *to = sample_row (scene, samples, plane, cell_y, row);

      rows[row] = to;
      if (y >= scene->mean[plane].height)
        continue;
      if (plane == 0)
        rlx_source_read_luma (averager->source, worker, 0, y, width, to);
      else if (plane == 1)
        rlx_source_read_chroma (
            averager->source, 0, y, width, to, sample_row (scene, samples, 2, cell_y, row));
      rlx_row_extend (to, width);
    }
    averager->kernels->cell_means (
        rows, side, scene->age.width, plane_row_wrapped (&cells[plane], cell_y));
  }
}

static void
start_task (void *context, int task, int worker)
{
  const Averager *averager = context;
  const Scene *scene = averager->scene;
  const Band band =
      rlx_band (scene->age.height, TILE_CELLS_Y, task, averager->compute->workers.count);

  for (int cell_y = band.first; cell_y < band.end; cell_y++) {
    read_cells (averager, worker, cell_y, scene->mean, scene->cells);
    for (int plane = 0; plane < scene->n_planes; plane++)
      rlx_row_extend (plane_row (&scene->cells[plane], cell_y), scene->age.width);
    fill_row (plane_row (&scene->age, cell_y), scene->age.width, 1);
    rlx_row_extend (plane_row (&scene->age, cell_y), scene->age.width);
    fill_row (plane_row (&scene->due, cell_y / TILE_CELLS_Y), scene->due.width, 1);
  }
}

static void
measure_changes (const Averager *averager, int worker, int cell_y)
{
  const Scene *scene = averager->scene;
  const Scratch *scratch = &averager->scratch[worker];
  const bool inside = cell_y >= 0 && cell_y < scene->age.height;

  if (inside)
    read_cells (averager, worker, cell_y, scratch->samples, scratch->cells);
  for (int plane = 0; plane < scene->n_planes; plane++) {
    int16_t *change = plane_row_wrapped (&scratch->changes[plane], cell_y);

    if (inside)
      averager->kernels->cell_changes (plane_row_wrapped (&scratch->cells[plane], cell_y),
          plane_row (&averager->cells_before[plane], cell_y), scene->age.width, change);
    else
      fill_row (change, scene->age.width, 0);
  }
}

static void
run_gate (const Averager *averager, const Scratch *scratch, int cell_y)
{
  const Scene *scene = averager->scene;
  int16_t *fired = plane_row_wrapped (&scratch->fired, cell_y);

  fill_row (fired, scene->age.width, 0);
  for (int plane = 0; plane < scene->n_planes; plane++) {
    const int16_t *changes[3];

    for (int near = 0; near < 3; near++)
      changes[near] = plane_row_wrapped (&scratch->changes[plane], cell_y + near - 1);
    averager->kernels->gate (changes, scene->age.width, averager->cell_limits[plane], fired);
  }
}

static void
blend_cells (const Averager *averager, const Scratch *scratch, int cell_y)
{
  const Scene *scene = averager->scene;
  BlendRow blend = {
    .n_cells = scene->age.width,
    .n_planes = scene->n_planes,
    .sample_limit = averager->sample_limit,
    .repeat = averager->repeat,
    .age = plane_row (&scene->age, cell_y),
    .youngest = scratch->youngest.data,
  };

  for (int near = 0; near < 3; near++)
    blend.fired[near] = plane_row_wrapped (&scratch->fired, cell_y + near - 1);
  for (int plane = 0; plane < scene->n_planes; plane++) {
    const Plane *mean = &scene->mean[plane];
    BlendPlane *part = &blend.planes[plane];

    part->cells_now = plane_row_wrapped (&scratch->cells[plane], cell_y);
    part->cells_before = plane_row (&averager->cells_before[plane], cell_y);
    part->cells_after = plane_row (&scene->cells[plane], cell_y);

    for (int row = 0, y = cell_y * cell_side (plane); row < cell_side (plane); row++, y++) {
      part->now[row] =
          y < mean->height ? plane_row_wrapped (&scratch->samples[plane], y) : scratch->spill.data;
      part->mean[row] = y < mean->height ? plane_row (mean, y) : scratch->spill.data;
    }
  }
  averager->kernels->blend (&blend);
  rlx_row_extend (blend.age, scene->age.width);
  for (int plane = 0; plane < scene->n_planes; plane++) {
    rlx_row_extend (blend.planes[plane].cells_after, scene->age.width);
    for (int row = 0; row < cell_side (plane); row++)
      rlx_row_extend (blend.planes[plane].mean[row], scene->mean[plane].width);
  }
}

/* The older a mean, the less a frame changes it, and the longer its result can stand. */
static unsigned
frames_between_looks (int age)
{
  return age <= 2 ? 1 : age <= 4 ? 2 : age <= 8 ? 4 : MEAN_FRAMES;
}

static void
mark_due_tiles (const Averager *averager, int16_t *youngest, int tile_y)
{
  const Scene *scene = averager->scene;
  /* Rows of tiles take turns, which keeps the time of a frame even. */
  const unsigned turn = averager->all_due ? 0 : averager->frames + (unsigned) tile_y / 2;
  int16_t *due = plane_row (&scene->due, tile_y);

  rlx_row_extend (youngest, scene->age.width);
  for (int tile = 0; tile < scene->due.width; tile++, youngest += TILE_CELLS_X) {
    int16_t age = MEAN_FRAMES;

    for (int i = 0; i < TILE_CELLS_X; i++)
      age = (int16_t) min_int (age, youngest[i]);
    due[tile] = (int16_t) ((turn & (frames_between_looks (age) - 1)) == 0);
  }
  bridge_tiles (due, scene->due.width);
}

static void
average_task (void *context, int task, int worker)
{
  const Averager *averager = context;
  const Scene *scene = averager->scene;
  const Scratch *scratch = &averager->scratch[worker];
  const Band band =
      rlx_band (scene->age.height, TILE_CELLS_Y, task, averager->compute->workers.count);

  for (int cell_y = band.first - 2 * GATE_REACH; band.first < band.end && cell_y < band.end;
       cell_y++) {
    measure_changes (averager, worker, cell_y + GATE_REACH);
    if (cell_y + 1 >= band.first - 1)
      run_gate (averager, scratch, cell_y + 1);
    if (cell_y < band.first)
      continue;
    if (cell_y % TILE_CELLS_Y == 0)
      fill_row (scratch->youngest.data, scene->age.width, MEAN_FRAMES);
    blend_cells (averager, scratch, cell_y);
    if ((cell_y + 1) % TILE_CELLS_Y == 0 || cell_y + 1 == band.end)
      mark_due_tiles (averager, scratch->youngest.data, cell_y / TILE_CELLS_Y);
  }
}

static int16_t
gate_limit (float noise, float floor, float most)
{
  return (int16_t) fminf (fmaxf (noise, floor), most);
}

static float
gate_contrast (const Scene *scene)
{
  return fmaxf (scene->contrast[0], LEAST_CONTRAST * scene->levels.quantum);
}

static void
set_limits (Averager *averager, int plane, const Findings *findings)
{
  const Scene *scene = averager->scene;
  const Noise *noise = &scene->noise[plane];
  const float side = (float) cell_side (plane);
  const float scale = sqrtf (findings->changing_share[plane]) *
                      (findings->camera_moves ? MOVING_CAMERA_DISCOUNT : 1);

  const float contrast =
      fmaxf (scene->contrast[plane], (plane ? CHROMA_CONTRAST : 1) * gate_contrast (scene));
  const float cell_noise = rlx_noise_of_mean (noise, side);
  const float sum_noise = 9 * rlx_noise_of_mean (noise, 3 * side);

  averager->cell_limits[plane][0] = gate_limit (CELL_SIGMAS * scale * cell_noise,
      fminf (CELL_FLOOR * contrast, CELL_FLOOR_STEPS * (3 * UNITS_PER_LEVEL)), UNITS_MAX);
  averager->cell_limits[plane][1] = gate_limit (BLOCK_SIGMAS * scale * sum_noise,
      9 * fminf (BLOCK_FLOOR * contrast, BLOCK_FLOOR_STEPS * (3 * UNITS_PER_LEVEL)),
      8 * CELL_CHANGE_LIMIT);
}

void
rlx_averager_run (Averager *averager, const Source *source, const Findings *findings, bool all_due)
{
  const Compute *compute = averager->compute;
  Scene *scene = averager->scene;

  averager->source = source;
  averager->repeat = findings->repeat;
  averager->all_due = all_due;
  averager->frames = scene->fresh ? 0 : averager->frames + 1;
  if (scene->fresh || scene->cut) {
    rlx_workers_run (&compute->workers, compute->workers.count, start_task, averager);
    return;
  }
  averager->sample_limit = gate_limit (SAMPLE_SIGMAS * rlx_noise_sigma (&scene->noise[0]),
      SAMPLE_FLOOR * gate_contrast (scene), UNITS_MAX);
  for (int plane = 0; plane < scene->n_planes; plane++) {
    const Plane spare = averager->cells_before[plane];

    averager->cells_before[plane] = scene->cells[plane];
    scene->cells[plane] = spare;
    set_limits (averager, plane, findings);
  }
  rlx_workers_run (&compute->workers, compute->workers.count, average_task, averager);
}
