/* SPDX-License-Identifier: MIT */
#include "edge/evidence/outlines/net.h"

#include "edge/evidence/outlines/tensor_kernels.h"

#define RING_SLICES 3     /* that a filter reads */
#define LEAST_BAND_ROWS 8 /* in fewer, the overlap with the next band is too much of the work */

_Static_assert(2 * LOG_ODDS_ONE == NET_ONE >> INTERLEAVE_SHIFT, "the exit gives half the log-odds");

typedef struct {
  Tensor rings; /* one for each stage of a pass */
  Tensor spare;
} LevelScratch;

typedef struct {
  const NetLevel *model;
  Tensor kept;           /* from the way down, for the next level and for the way up */
  Tensor result;         /* for the level before */
  Tensor zeros;          /* the slice above the first and below the last */
  LevelScratch *scratch; /* for each worker */
} LevelMemory;

struct Net {
  const Compute *compute;
  const TensorKernels *kernels;
  Features *features;
  LevelMemory levels[NET_LEVELS];
  Plane quarters; /* the log-odds before they are smoothed */
  Plane log_odds;
};

/* A level's part of the way down or of the way up. Stage 0 gathers a slice, and each later stage
 * is a block. They follow each other down a band a slice apart, so their rings stay in
 * the cache. */
typedef struct {
  const Net *net;
  const LevelMemory *level;
  bool gathers_finer; /* or else what was kept, and the coarser level's result */
  const NetBlock *blocks;
  int n_blocks;
  bool leaves; /* or else keeps */
  int n_bands;
} LevelPass;

static LevelMemory
level_new (Arena *arena, int n_workers, const NetLevel *model, int width, int height)
{
  const int n_channels = model->entry.n_outputs, n_stages = 1 + model->n_down + model->n_up;
  const LevelMemory level = {
    .model = model,
    .kept = tensor_new (arena, width, height, n_channels),
    .result = tensor_new (arena, width, height, model->exit.n_outputs),
    .zeros = tensor_new (arena, width, 1, n_channels),
    .scratch = rlx_arena_alloc (arena, (size_t) n_workers, sizeof (LevelScratch)),
  };

  for (int worker = 0; level.scratch && worker < n_workers; worker++) {
    level.scratch[worker] = (LevelScratch){
      .rings = tensor_new (arena, width, RING_SLICES * n_stages, n_channels),
      .spare = tensor_new (arena, width, 1, MOST_MIX_INPUTS),
    };
  }
  return level;
}

Net *
rlx_net_new (Arena *arena, const Compute *compute, int width, int height, int n_planes)
{
  Net *net = rlx_arena_alloc (arena, 1, sizeof *net);

  if (!net)
    return NULL;
  net->compute = compute;
  net->kernels = ISA_KERNELS (rlx_tensor_kernels, compute->isa);
  net->features = rlx_features_new (arena, compute, width, height, n_planes);
  for (int depth = 0; depth < NET_LEVELS; depth++) {
    net->levels[depth] = level_new (arena, compute->workers.capacity, &rlx_net_levels[depth],
        divide_up (width, NET_CELL << depth), divide_up (height, NET_CELL << depth));
  }
  net->quarters = rlx_plane_new (arena, divide_up (width, 2), divide_up (height, 2));
  return net;
}

static Plane
spare_slice (const LevelMemory *level, int worker)
{
  return tensor_slice (&level->scratch[worker].spare, 0);
}

static Plane
stage_slice (const LevelPass *pass, int worker, int stage, int y)
{
  const LevelMemory *level = pass->level;

  if (y < 0 || y >= level->kept.height)
    return tensor_slice (&level->zeros, 0);
  if (stage == pass->n_blocks && !pass->leaves)
    return tensor_slice (&level->kept, y);
  return tensor_slice (&level->scratch[worker].rings, RING_SLICES * stage + y % RING_SLICES);
}

static void
enter (const LevelPass *pass, int worker, int y, const Plane *to)
{
  const Net *net = pass->net;
  const NetMix *entry = &pass->level->model->entry;
  const Plane input = slice_channels (spare_slice (pass->level, worker), 0, entry->n_inputs);

  if (pass->level == net->levels) {
    rlx_features_slice (net->features, y, &input);
  } else {
    const LevelMemory *finer = pass->level - 1;
    const Plane spare = spare_slice (finer, worker);
    Plane slices[4];

    for (int i = 0; i < 4; i++)
      slices[i] = tensor_slice_clamped (&finer->kept, 2 * y - 1 + i);
    net->kernels->halve (slices, &spare, &input);
  }
  net->kernels->mix (entry, &input, NULL, to);
}

static void
add_coarser (const LevelPass *pass, int worker, int y, const Plane *to)
{
  const LevelMemory *coarser = pass->level + 1;
  const Plane nearest[2] = { tensor_slice (&coarser->result, y / 2),
    tensor_slice_clamped (&coarser->result, y / 2 + (y % 2 ? 1 : -1)) };
  const Plane spare = spare_slice (coarser, worker), kept = tensor_slice (&pass->level->kept, y);

  pass->net->kernels->add_doubled (nearest, &spare, &kept, to);
}

static void
run_stage (const LevelPass *pass, int worker, int stage, int y)
{
  const Plane to = stage_slice (pass, worker, stage, y);

  if (stage == 0) {
    (pass->gathers_finer ? enter : add_coarser) (pass, worker, y, &to);
  } else {
    const NetBlock *block = &pass->blocks[stage - 1];
    const Plane sizes = spare_slice (pass->level, worker);
    Plane from[3];

    for (int i = 0; i < 3; i++)
      from[i] = stage_slice (pass, worker, stage - 1, y - 1 + i);
    pass->net->kernels->filter (&block->filter, from, &sizes);
    pass->net->kernels->mix (&block->mix, &sizes, &from[1], &to);
  }
}

static void
leave (const LevelPass *pass, int worker, int y)
{
  const Net *net = pass->net;
  const Plane from = stage_slice (pass, worker, pass->n_blocks, y);
  const bool is_finest = pass->level == net->levels;
  const Plane result = tensor_slice (&pass->level->result, y);

  net->kernels->mix (&pass->level->model->exit, &from, NULL, &result);
  for (int row = 2 * y; is_finest && row < min_int (2 * y + 2, net->quarters.height); row++) {
    const Plane pair = slice_channels (result, 2 * (row % 2), 2);

    net->kernels->interleave (&pair, plane_row (&net->quarters, row));
    rlx_row_extend (plane_row (&net->quarters, row), net->quarters.width);
  }
}

static void
run_band (void *context, int task, int worker)
{
  const LevelPass *pass = context;
  const int height = pass->level->kept.height, last = pass->n_blocks;
  const Band band = rlx_band (height, 1, task, pass->n_bands);

  for (int front = band.first - last; front < band.end + last; front++) {
    for (int stage = 0; stage <= last; stage++) {
      const Band needed = band_widen (band, last - stage, height);

      if (front - stage >= needed.first && front - stage < needed.end)
        run_stage (pass, worker, stage, front - stage);
    }
    if (pass->leaves && front - last >= band.first)
      leave (pass, worker, front - last);
  }
}

static void
run_pass (const Net *net, int depth, bool down)
{
  const Workers *workers = &net->compute->workers;
  const LevelMemory *level = &net->levels[depth];
  const NetLevel *model = level->model;
  LevelPass pass = {
    .net = net,
    .level = level,
    .gathers_finer = down,
    .blocks = model->blocks + (down ? 0 : model->n_down),
    .n_blocks = down ? model->n_down : model->n_up,
    .leaves = !down || depth == NET_LEVELS - 1,
    .n_bands = clamp_int (level->kept.height / LEAST_BAND_ROWS, 1, workers->count),
  };

  rlx_workers_run (workers, pass.n_bands, run_band, &pass);
}

/* Each quarter has weights of its own, which would leave a pattern with the period of the cells. */
static void
smooth_band (void *context, int task, __attribute__ ((unused)) int worker)
{
  const Net *net = context;
  const Plane *quarters = &net->quarters;
  const Band band = rlx_band (quarters->height, 1, task, net->compute->workers.count);

  for (int y = band.first; y < band.end; y++) {
    const int16_t *const rows[3] = { plane_row_clamped (quarters, y - 1), plane_row (quarters, y),
      plane_row_clamped (quarters, y + 1) };

    net->kernels->smooth (rows, quarters->width, plane_row (&net->log_odds, y));
    rlx_row_extend (plane_row (&net->log_odds, y), quarters->width);
  }
}

void
rlx_net_run (Net *net, const NetPicture *picture, const Plane *log_odds)
{
  const Workers *workers = &net->compute->workers;

  net->log_odds = *log_odds;
  rlx_features_measure (net->features, picture);
  for (int depth = 0; depth < NET_LEVELS; depth++)
    run_pass (net, depth, true);
  for (int depth = NET_LEVELS - 2; depth >= 0; depth--)
    run_pass (net, depth, false);
  rlx_workers_run (workers, workers->count, smooth_band, net);
}
