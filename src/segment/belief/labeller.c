/* SPDX-License-Identifier: MIT */
#include "segment/belief/labeller.h"

#include <string.h>

#include "scene/carry.h"

#define BLOCK_TILES (BLOCK_HEIGHT / TILE_HEIGHT)
#define BLANK_ROW (-1) /* of the label map; it holds NO_LABEL */

/* Kernels walk a window in long strides, and the processor prefetches far beyond its end. Another
 * thread's window there would bounce between the cores, which costs a third of the speed if they
 * share no cache. */
#define WINDOW_GAP_BYTES ((size_t) 300 << 10)

struct Labeller {
  const Compute *compute;
  const Scene *scene;
  Solver solver;
  int n_labels, n_columns, n_bands;
  Window *windows[RELAX_MAX_THREADS];

  uint8_t *labels, *spare_labels, *confidence;
  ptrdiff_t stride;
  uint16_t *counts; /* of each label, in each column of blocks in each row of tiles */
  Tally *tallies;   /* for each band, which is a row of blocks */

  const Labelling *labelling;
};

static uint8_t *
map_at (const Labeller *labeller, uint8_t *map, int x, int y)
{
  return map + (y - BLANK_ROW) * labeller->stride + ROW_ALIGN + x;
}

Labeller *
rlx_labeller_new (Arena *arena, const Compute *compute, const Scene *scene, int n_labels)
{
  Labeller *labeller = rlx_arena_alloc (arena, 1, sizeof *labeller);
  const size_t rows = (size_t) round_up (scene->height, RUN_HEIGHT) + 1;

  if (!labeller)
    return NULL;
  *labeller = (Labeller){
    .compute = compute,
    .scene = scene,
    .solver = rlx_solver_for (compute->isa),
    .n_labels = n_labels,
    .n_columns = divide_up (scene->width, BLOCK_WIDTH),
    .n_bands = divide_up (scene->height, BLOCK_HEIGHT),
    .stride = round_up (scene->width, ROW_ALIGN) + 2 * ROW_ALIGN,
  };
  labeller->labels = rlx_arena_alloc (arena, rows, (size_t) labeller->stride);
  labeller->spare_labels = rlx_arena_alloc (arena, rows, (size_t) labeller->stride);
  labeller->confidence = rlx_arena_alloc (arena, rows, (size_t) labeller->stride);
  labeller->counts =
      rlx_arena_alloc (arena, (size_t) scene->due.height * (size_t) labeller->n_columns,
          (size_t) n_labels * sizeof (uint16_t));
  labeller->tallies = rlx_arena_alloc (arena, (size_t) labeller->n_bands, sizeof (Tally));
  for (int worker = 0; worker < compute->workers.capacity; worker++)
    labeller->windows[worker] =
        rlx_arena_alloc (arena, 1, window_size (n_labels) + WINDOW_GAP_BYTES);
  if (arena->failed)
    return NULL;
  memset (labeller->labels, NO_LABEL, rows * (size_t) labeller->stride);
  memset (labeller->spare_labels, NO_LABEL, rows * (size_t) labeller->stride);

  return labeller;
}

/* Turns the window to `rows` and their margin. */
static void
point_at_rows (const Labeller *labeller, Window *window, Band rows)
{
  const Scene *scene = labeller->scene;
  const int top = rows.first - MARGIN;

  window->n_runs = divide_up (rows.end + MARGIN - top, RUN_HEIGHT);
  window->frame = (Rect){ 0, -top, scene->width, scene->height };
  for (int plane = 0; plane < scene->n_planes; plane++) {
    const int step = plane ? 2 : 1;

    for (int row = 0; row < window->n_runs * RUN_HEIGHT / step; row++)
      window->rows[plane][row] =
          plane_row_clamped (pyramid_finest (&scene->picture, plane), top / step + row);
  }
  for (int run = 0; run < window->n_runs; run++) {
    window->sigmas[run] = plane_row_clamped (&scene->sigma, top / CELL_SIZE + run);
    window->remembered[run] = plane_row_clamped (&scene->remembered, top / CELL_SIZE + run);
  }
  /* The labels above and below may be in another thread's hands. */
  for (int row = 0; row < window->n_runs * RUN_HEIGHT; row++) {
    const int y = clamp_int (top + row, rows.first, rows.end - 1);

    window->past[row] =
        map_at (labeller, labeller->labels, 0, labeller->labelling->holds_past ? y : BLANK_ROW);
  }
}

static uint16_t *
counts_at (const Labeller *labeller, int column, int tile_y)
{
  return labeller->counts +
         ((ptrdiff_t) tile_y * labeller->n_columns + column) * labeller->n_labels;
}

/* Copies a run's rows out of its map, or without one fills them with `plain`. */
static void
write_rows (const Labeller *labeller, uint8_t *to, uint8_t (*from)[WINDOW_WIDTH], int plain)
{
  for (int row = 0; row < RUN_HEIGHT; row++, to += labeller->stride) {
    __builtin_prefetch (to + 2 * WINDOW_WIDTH, 1, 2);
    if (from)
      memcpy (to, from[row] + MARGIN, BLOCK_WIDTH);
    else
      memset (to, plain, BLOCK_WIDTH);
  }
}

static void
write_run (const Labeller *labeller, const Window *window, int run, int column, int y)
{
  const int x = column * BLOCK_WIDTH, width = min_int (BLOCK_WIDTH, labeller->scene->width - x);
  const int height = min_int (RUN_HEIGHT, labeller->scene->height - y);
  const LabelSet live = window->live[run];
  const bool contested = is_contested (live), propagated = labeller->labelling->iterations > 0;
  uint16_t *counts = counts_at (labeller, column, y / TILE_HEIGHT);
  int rest = width * height;
  _Alignas(MAX_VECTOR_BYTES) RunMap map;

  if (labeller->labelling->wants_confidence) {
    if (contested)
      labeller->solver.beliefs->rate (window, run, propagated, map);
    write_rows (
        labeller, map_at (labeller, labeller->confidence, x, y), contested ? map : NULL, UINT8_MAX);
  }
  if (contested)
    labeller->solver.beliefs->decide (window, run, propagated, map);
  write_rows (
      labeller, map_at (labeller, labeller->labels, x, y), contested ? map : NULL, first_of (live));

  FOR_EACH (id, without_first (live)) {
    const int found =
        labeller->solver.beliefs->count (map, id, height, ((UINT64_C (1) << width) - 1) << MARGIN);

    counts[id] += found;
    rest -= found;
  }
  counts[first_of (live)] += rest;
}

static bool
is_due (const Labeller *labeller, int column, int tile_y)
{
  const Plane *due = &labeller->scene->due;
  const int last = min_int ((column * BLOCK_WIDTH + BLOCK_WIDTH - 1) / TILE_WIDTH, due->width - 1);
  bool found = labeller->labelling->all_due;

  for (int tile = column * BLOCK_WIDTH / TILE_WIDTH; tile <= last; tile++)
    found |= plane_row (due, tile_y)[tile] ||
             tile_moves (scene_motion_row (labeller->scene, tile_y) + tile);
  return found;
}

/* Labels one column of a band, from its first due row of tiles to its last. */
static void
label_block (
    const Labeller *labeller, Window *window, int column, Band tiles, Band *pointed, Tally *tally)
{
  Band rows;

  while (tiles.first < tiles.end && !is_due (labeller, column, tiles.first))
    tiles.first++;
  if (tiles.first == tiles.end)
    return;
  while (!is_due (labeller, column, tiles.end - 1))
    tiles.end--;
  rows = (Band){ tiles.first * TILE_HEIGHT,
    min_int (tiles.end * TILE_HEIGHT, labeller->scene->height) };

  if (rows.first != pointed->first || rows.end != pointed->end)
    point_at_rows (labeller, window, rows);
  *pointed = rows;
  window->left = column * BLOCK_WIDTH - MARGIN;
  window->frame.x = -window->left;
  rlx_solver_solve (&labeller->solver, window, labeller->labelling->likelihood,
      labeller->labelling->iterations, &tally->effort);
  for (int tile_y = tiles.first; tile_y < tiles.end; tile_y++)
    memset (
        counts_at (labeller, column, tile_y), 0, (size_t) labeller->n_labels * sizeof (uint16_t));
  for (int run = 1, y = rows.first; y < rows.end; run++, y += RUN_HEIGHT)
    write_run (labeller, window, run, column, y);
}

static void
label_band (void *context, int band, int worker)
{
  const Labeller *labeller = context;
  const Band tiles = { band * BLOCK_TILES,
    min_int ((band + 1) * BLOCK_TILES, labeller->scene->due.height) };
  const uint16_t *end = counts_at (labeller, 0, tiles.end);
  Band pointed = { 0 }; /* the rows that the window is on */
  Tally tally = { 0 };

  for (int column = 0; column < labeller->n_columns; column++)
    label_block (labeller, labeller->windows[worker], column, tiles, &pointed, &tally);
  for (const uint16_t *counts = counts_at (labeller, 0, tiles.first); counts < end;
       counts += labeller->n_labels) {
    for (int id = 0; id < labeller->n_labels; id++)
      tally.pixels[id] += counts[id];
  }
  labeller->tallies[band] = tally;
}

static void
carry_labels (Labeller *labeller)
{
  uint8_t *last = labeller->labels;
  const ByteMap from = { map_at (labeller, last, 0, 0), labeller->stride };
  const ByteMap to = { map_at (labeller, labeller->spare_labels, 0, 0), labeller->stride };

  for (int tile_y = 0; tile_y < labeller->scene->due.height; tile_y++)
    carry_map_tiles (labeller->scene, &from, tile_y, &to);
  for (int y = 0; y < labeller->scene->height; y++)
    memset (byte_row (&to, y) + labeller->scene->width, NO_LABEL, ROW_ALIGN);
  labeller->labels = labeller->spare_labels;
  labeller->spare_labels = last;
}

void
rlx_labeller_run (Labeller *labeller, const Labelling *labelling, Tally *tally)
{
  labeller->labelling = labelling;
  if (labeller->scene->moves)
    carry_labels (labeller);
  rlx_workers_run (&labeller->compute->workers, labeller->n_bands, label_band, labeller);

  *tally = (Tally){ 0 };
  for (const Tally *band = labeller->tallies; band < labeller->tallies + labeller->n_bands;
       band++) {
    tally->effort.rounds = max_int (tally->effort.rounds, band->effort.rounds);
    tally->effort.updates += band->effort.updates;
    for (int id = 0; id < labeller->n_labels; id++)
      tally->pixels[id] += band->pixels[id];
  }
}

const uint8_t *
rlx_labeller_row (const Labeller *labeller, bool confidence, int y)
{
  return map_at (labeller, confidence ? labeller->confidence : labeller->labels, 0, y);
}
