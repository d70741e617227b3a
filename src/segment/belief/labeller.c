/* SPDX-License-Identifier: MIT */
#include "segment/belief/labeller.h"

#include "scene/carrier.h"
#include "segment/belief/coarse.h"
#include "segment/belief/screen_kernels.h"
#include "segment/belief/solver.h"

/* Pixels are solved in graphs of this many macroblocks. No message crosses between them, so they
 * stay in cache, and the result is the same on any number of threads. A task is a strip wide and a
 * graph high. */
#define GRAPH_COLUMNS 16
#define GRAPH_ROWS 8
#define STRIP_GRAPHS (STRIP_BLOCKS / GRAPH_COLUMNS)

_Static_assert(BLOCK_SIDE == TILE_HEIGHT, "a row of blocks is a row of tiles");

typedef struct {
  ByteMap map;
  Carrier *carrier;
} MovingMap;

/* What is kept of a strip from frame to frame. */
typedef struct {
  uint64_t labelled; /* the blocks that were labelled in the last frame */
  uint64_t deferred; /* those that were due in it, but were put off */
  LabelCounts counts[STRIP_GRAPHS];
} StripState;

struct Labeller {
  const Compute *compute;
  const Scene *scene;
  const ScreenKernels *kernels;
  CoarseMap *coarse;
  Solver **solvers;        /* for each worker */
  int n_columns, n_strips; /* in a row of blocks */
  int n_tasks;

  MovingMap labels, confidence;
  bool had_confidence; /* in the last frame */
  Plane weights;       /* of each cell's evidence */
  StripState *strips;
  Effort *efforts; /* of each task */

  /* Of this frame. */
  const Labelling *labelling;
  bool all_due; /* no earlier result stands */
  Likelihood likelihood;
  Sites sites;
};

static MovingMap
moving_map_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  const ByteMap map = rlx_byte_map_new (arena, scene->width, round_up (scene->height, BLOCK_SIDE));

  return (MovingMap){ map, rlx_carrier_new (arena, compute, scene, map_raster (&map, scene)) };
}

Labeller *
rlx_labeller_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  Labeller *labeller = rlx_arena_alloc (arena, 1, sizeof *labeller);
  Solver **solvers = rlx_arena_alloc (arena, (size_t) compute->workers.capacity, sizeof (Solver *));
  const int n_columns = divide_up (scene->width, BLOCK_SIDE);
  const int n_strips = divide_up (n_columns, STRIP_BLOCKS);
  const int n_tasks = n_strips * divide_up (scene->due.height, GRAPH_ROWS);

  if (arena->failed)
    return NULL;
  *labeller = (Labeller){
    .compute = compute,
    .scene = scene,
    .kernels = ISA_KERNELS (rlx_screen_kernels, compute->isa),
    .coarse = rlx_coarse_map_new (arena, compute->isa, scene),
    .solvers = solvers,
    .n_columns = n_columns,
    .n_strips = n_strips,
    .n_tasks = n_tasks,
    .labels = moving_map_new (arena, compute, scene),
    .confidence = moving_map_new (arena, compute, scene),
    .weights = rlx_plane_new (arena, scene->sigma.width, scene->sigma.height),
    .strips = rlx_arena_alloc (
        arena, (size_t) n_strips * (size_t) scene->due.height, sizeof (StripState)),
    .efforts = rlx_arena_alloc (arena, (size_t) n_tasks, sizeof (Effort)),
  };
  for (int worker = 0; worker < compute->workers.capacity; worker++) {
    solvers[worker] = rlx_solver_new (arena, compute->isa, min_int (GRAPH_COLUMNS, n_columns),
        min_int (GRAPH_ROWS, scene->due.height));
  }
  return labeller;
}

static void
prepare_task (void *context, int task, int worker)
{
  const Labeller *labeller = context;
  const Band tiles = carrier_band (labeller->compute, labeller->scene, task);

  (void) worker;
  for (int tile_y = tiles.first; tile_y < tiles.end; tile_y++) {
    rlx_carrier_move (labeller->labels.carrier, task, tile_y);
    rlx_coarse_map_prepare (labeller->coarse, tile_y, &labeller->labels.map);
  }
}

/* Among textured classes a new frame adds little where nothing has changed, so a block that was
 * labelled in the last frame waits for the next. */
static uint64_t
choose_blocks (const Labeller *labeller, const BlockStrip *strip, StripState *state)
{
  const int16_t *tiles =
      plane_row (&labeller->scene->due, strip->y) + strip->x * BLOCK_SIDE / TILE_WIDTH;
  const uint64_t all = UINT64_MAX >> (STRIP_BLOCKS - strip->n_blocks);
  const bool all_due = labeller->all_due;
  uint64_t due = all_due ? all : state->deferred;

  for (int block = 0; block < strip->n_blocks; block += TILE_WIDTH / BLOCK_SIDE)
    due |= all & (uint64_t) (*tiles++ ? all_below (TILE_WIDTH / BLOCK_SIDE) : 0) << block;
  state->deferred = !all_due && labeller->likelihood.is_textured ? due & state->labelled : 0;
  if (state->deferred)
    state->deferred &= ~labeller->kernels->find_changed (strip);
  return state->labelled = due & ~state->deferred;
}

static void
screen_strip (const Labeller *labeller, int strip_x, int y, LabelSet candidates[STRIP_BLOCKS])
{
  BlockStrip strip = {
    .sites = &labeller->sites,
    .sigma = &labeller->scene->sigma,
    .texture = labeller->labelling->appearance->texture,
    .x = strip_x * STRIP_BLOCKS,
    .y = y,
    .n_blocks = min_int (STRIP_BLOCKS, labeller->n_columns - strip_x * STRIP_BLOCKS),
  };

  strip.due = choose_blocks (labeller, &strip, &labeller->strips[y * labeller->n_strips + strip_x]);
  for (int row = 0; row < BLOCK_SIDE && (strip.due || labeller->scene->moves); row++)
    prefetch_bytes (byte_row (&labeller->labels.map, y * BLOCK_SIDE + row) + strip.x * BLOCK_SIDE,
        strip.n_blocks * BLOCK_SIDE);
  labeller->kernels->screen (&strip, candidates);
  /* The screen leaves out what propagation would remove. */
  if (labeller->labelling->request->settings->iterations == 0) {
    for (int block = 0; block < strip.n_blocks; block++)
      candidates[block] = candidates[block] ? labeller->likelihood.active : 0;
  }
}

static void
count_labels (const Labeller *labeller, Rect blocks)
{
  const Scene *scene = labeller->scene;
  const int x = blocks.x * BLOCK_SIDE, within = blocks.x % STRIP_BLOCKS;

  for (int y = blocks.y; y < blocks.y + blocks.height; y++) {
    StripState *state = &labeller->strips[y * labeller->n_strips + blocks.x / STRIP_BLOCKS];
    const Rect pixels = { x, y * BLOCK_SIDE, min_int (blocks.width * BLOCK_SIDE, scene->width - x),
      min_int (BLOCK_SIDE, scene->height - y * BLOCK_SIDE) };

    if (scene->moves || (state->labelled >> within & all_below (GRAPH_COLUMNS))) {
      labeller->kernels->count (&labeller->labels.map, pixels, labeller->likelihood.active,
          &state->counts[within / GRAPH_COLUMNS]);
    }
  }
}

static void
label_task (void *context, int task, int worker)
{
  const Labeller *labeller = context;
  const Request *request = labeller->labelling->request;
  const int strip_x = task % labeller->n_strips, left = strip_x * STRIP_BLOCKS;
  const Band rows = plane_band (&labeller->scene->due, GRAPH_ROWS, task / labeller->n_strips);
  const Inference inference = { &labeller->sites, request->settings->iterations,
    &labeller->labels.map, request->wants_detail ? &labeller->confidence.map : NULL };
  LabelSet candidates[GRAPH_ROWS * STRIP_BLOCKS];
  Effort effort = { 0 };

  for (int y = rows.first; y < rows.end; y++)
    screen_strip (labeller, strip_x, y, candidates + (y - rows.first) * STRIP_BLOCKS);
  for (int x = left; x < min_int (left + STRIP_BLOCKS, labeller->n_columns); x += GRAPH_COLUMNS) {
    const Rect blocks = { x, rows.first, min_int (GRAPH_COLUMNS, labeller->n_columns - x),
      rows.end - rows.first };

    rlx_solver_solve (labeller->solvers[worker], &inference, blocks, candidates + (x - left),
        STRIP_BLOCKS, &effort);
    count_labels (labeller, blocks);
  }
  labeller->efforts[task] = effort;
}

static Sites
pixel_sites (const Labeller *labeller)
{
  const Scene *scene = labeller->scene;
  Sites sites = {
    .likelihood = &labeller->likelihood,
    .width = scene->width,
    .height = scene->height,
    .weights = &labeller->weights,
    .past = &labeller->labels.map,
    .guide = rlx_coarse_map_guide (labeller->coarse),
    .boost = labeller->labelling->appearance->boost,
    .remembered = &scene->remembered,
    .half_size = &scene->picture.at[SCALE_HALF][0],
  };

  for (int plane = 0; plane < scene->n_planes; plane++)
    sites.values[plane] = pyramid_finest (&scene->picture, plane);
  return sites;
}

Effort
rlx_labeller_run (Labeller *labeller, const Labelling *labelling)
{
  const Workers *workers = &labeller->compute->workers;
  Effort effort = { 0 };

  labeller->labelling = labelling;
  labeller->all_due = labelling->classes->moved || labelling->request->restart ||
                      (labelling->request->wants_detail && !labeller->had_confidence);
  labeller->had_confidence = labelling->request->wants_detail;
  labeller->sites = pixel_sites (labeller);
  rlx_likelihood_init (&labeller->likelihood, labelling, false);
  if (labelling->request->wants_detail)
    rlx_carrier_run (labeller->confidence.carrier);
  rlx_carrier_begin (labeller->labels.carrier, 0);

  rlx_coarse_map_begin (labeller->coarse, labelling);
  rlx_workers_run (
      workers, count_carrier_tasks (labeller->compute, labeller->scene), prepare_task, labeller);
  rlx_coarse_map_solve (labeller->coarse, &effort);
  rlx_workers_run (workers, labeller->n_tasks, label_task, labeller);
  for (int task = 0; task < labeller->n_tasks; task++) {
    effort.rounds = max_int (effort.rounds, labeller->efforts[task].rounds);
    effort.updates += labeller->efforts[task].updates;
  }
  return effort;
}

void
rlx_labeller_count (const Labeller *labeller, int pixels[RELAX_MAX_CLASSES])
{
  for (int id = 0; id < RELAX_MAX_CLASSES; id++)
    pixels[id] = 0;
  for (int strip = 0; strip < labeller->scene->due.height * labeller->n_strips; strip++) {
    for (int graph = 0; graph < STRIP_GRAPHS; graph++) {
      for (int id = 0; id < RELAX_MAX_CLASSES; id++)
        pixels[id] += labeller->strips[strip].counts[graph].of[id];
    }
  }
}

const ByteMap *
rlx_labeller_map (const Labeller *labeller, bool confidence)
{
  return confidence ? &labeller->confidence.map : &labeller->labels.map;
}
