#include "segment/labeller.h"

#include <string.h>

#include "segment/belief_kernels.h"
#include "segment/evidence_kernels.h"

#define BLOCK_TILES (BLOCK_HEIGHT / TILE_HEIGHT)
#define TILE_RUNS (TILE_HEIGHT / RUN_HEIGHT)
#define WINDOW_ROWS (MAX_RUNS * RUN_HEIGHT)

typedef struct {
  Window *window;
  int16_t mirrored[MAX_PLANES][WINDOW_ROWS][WINDOW_WIDTH]; /* for windows over a side */
} Scratch;

struct Labeller {
  const Frame *frame;
  const EvidenceKernels *evidence;
  const BeliefKernels *beliefs;
  int n_labels, n_columns, n_bands;
  Scratch *scratch;

  uint8_t *labels, *confidence;
  ptrdiff_t stride;
  uint16_t *counts; /* of each label, in each column of blocks in each row of tiles */
  Tally *tallies;   /* for each band, which is a row of blocks */
  uint8_t unlabelled[WINDOW_WIDTH];

  const Labelling *labelling;
};

static uint8_t *
map_at (const Labeller *labeller, uint8_t *map, int x, int y)
{
  return map + y * labeller->stride + ROW_ALIGN + x;
}

Labeller *
rlx_labeller_new (Arena *arena, const Frame *frame, int n_labels)
{
  Labeller *labeller = rlx_arena_alloc (arena, 1, sizeof *labeller);
  const size_t rows = (size_t) round_up (frame->height, RUN_HEIGHT);

  if (!labeller)
    return NULL;
  *labeller = (Labeller){
    .frame = frame,
    .evidence = ISA_KERNELS (rlx_evidence_kernels, frame->isa),
    .beliefs = ISA_KERNELS (rlx_belief_kernels, frame->isa),
    .n_labels = n_labels,
    .n_columns = divide_up (frame->width, BLOCK_WIDTH),
    .n_bands = divide_up (frame->height, BLOCK_HEIGHT),
    .stride = round_up (frame->width, ROW_ALIGN) + 2 * ROW_ALIGN,
  };
  labeller->labels = rlx_arena_alloc (arena, rows, (size_t) labeller->stride);
  labeller->confidence = rlx_arena_alloc (arena, rows, (size_t) labeller->stride);
  labeller->counts =
      rlx_arena_alloc (arena, (size_t) frame->due.height * (size_t) labeller->n_columns,
          (size_t) n_labels * sizeof (uint16_t));
  labeller->tallies = rlx_arena_alloc (arena, (size_t) labeller->n_bands, sizeof (Tally));
  labeller->scratch = rlx_arena_alloc (arena, (size_t) frame->team.size, sizeof (Scratch));
  for (int worker = 0; worker < frame->team.size && !arena->failed; worker++)
    labeller->scratch[worker].window =
        rlx_arena_alloc (arena, 1, sizeof (Window) + (size_t) n_labels * sizeof (LabelFields));
  if (arena->failed)
    return NULL;
  memset (labeller->labels, NO_LABEL, rows * (size_t) labeller->stride);
  memset (labeller->unlabelled, NO_LABEL, sizeof labeller->unlabelled);
  return labeller;
}

/* The picture is mirrored at its borders, since repeating the last pixel would make a region of
 * its noise. */
static int
mirror (int place, int size)
{
  return clamp_int (place < 0      ? -place
                    : place < size ? place
                                   : 2 * (size - 1) - place,
      0, size - 1);
}

static void
point_at_plane (Scratch *scratch, const Plane *from, int plane, int left, int top)
{
  const int step = plane ? 2 : 1, x = left / step, y = top / step, width = WINDOW_WIDTH / step;
  const int n_rows = scratch->window->n_runs * RUN_HEIGHT / step;
  const int16_t **rows = scratch->window->rows[plane];

  for (int row = 0; row < n_rows; row++)
    rows[row] = plane_row (from, mirror (y + row, from->height)) + x;
  if (x >= 0 && x + width <= from->width)
    return;
  for (int row = 0; row < n_rows; row++) {
    int16_t *copy =
        memcpy (scratch->mirrored[plane][row], rows[row], sizeof scratch->mirrored[0][0]);

    for (int i = 0; x + i < 0; i++)
      copy[i] = rows[row][mirror (x + i, from->width) - x];
    for (int i = from->width - x; i < min_int (from->width - x + MARGIN, width); i++)
      copy[i] = rows[row][mirror (x + i, from->width) - x];
    rows[row] = copy;
  }
}

/* Turns the window to the block at column `x` and `rows`. */
static void
place_window (const Labeller *labeller, Scratch *scratch, int x, Band rows)
{
  const Frame *frame = labeller->frame;
  const int left = x - MARGIN, top = rows.first - MARGIN;
  Window *window = scratch->window;

  window->n_runs = divide_up (rows.end + MARGIN - top, RUN_HEIGHT);
  for (int plane = 0; plane < frame->n_planes; plane++)
    point_at_plane (scratch, &frame->mean[plane], plane, left, top);
  for (int run = 0; run < window->n_runs; run++)
    window->ages[run] = plane_row_clamped (&frame->age, top / CELL_SIZE + run) + left / CELL_SIZE;
  /* The rows above and below may be in another thread's hands. */
  for (int row = 0; row < window->n_runs * RUN_HEIGHT; row++) {
    window->past[row] = labeller->labelling->holds_past
                            ? map_at (labeller, labeller->labels, left,
                                  clamp_int (top + row, rows.first, rows.end - 1))
                            : labeller->unlabelled;
  }
}

/* Message self-convergence: a run stops sending once a round has changed no label in it or next
 * to it, and its last messages stand. It starts again if a neighbour changes. */
static void
solve_window (const Labeller *labeller, Window *window, Tally *tally)
{
  const Labelling *labelling = labeller->labelling;
  RunSet contested, unsettled;

  labeller->evidence->shortlist (window, labelling->likelihood);
  contested = labeller->evidence->fit (window, labelling->likelihood);
  labeller->evidence->gather (window, contested);
  unsettled = contested;
  for (int round = 0; round < labelling->iterations && unsettled; round++) {
    const RunSet changed = labeller->beliefs->propagate (window, unsettled, round == 0);

    FOR_EACH (run, unsettled)
      tally->updates +=
          (int64_t) __builtin_popcount (window->live[run]) * WINDOW_WIDTH * RUN_HEIGHT;
    tally->rounds = max_int (tally->rounds, round + 1);
    unsettled = contested & (changed | changed << 1 | changed >> 1);
  }
}

static uint16_t *
counts_at (const Labeller *labeller, int column, int tile_y)
{
  return labeller->counts +
         ((ptrdiff_t) tile_y * labeller->n_columns + column) * labeller->n_labels;
}

/* Copies a run's rows out of the verdict, or without one fills them with `plain`. */
static void
write_rows (const Labeller *labeller, uint8_t *to, uint8_t (*from)[WINDOW_WIDTH], int plain)
{
  for (int row = 0; row < RUN_HEIGHT; row++, to += labeller->stride) {
    if (from)
      memcpy (to, from[row] + MARGIN, BLOCK_WIDTH);
    else
      memset (to, plain, BLOCK_WIDTH);
  }
}

static void
write_run (const Labeller *labeller, const Window *window, int run, int column, int y)
{
  const int x = column * BLOCK_WIDTH, width = min_int (BLOCK_WIDTH, labeller->frame->width - x);
  const int height = min_int (RUN_HEIGHT, labeller->frame->height - y);
  const LabelSet live = window->live[run];
  const bool contested = is_contested (live);
  uint16_t *counts = counts_at (labeller, column, y / TILE_HEIGHT);
  int rest = width * height;
  _Alignas(MAX_VECTOR_BYTES) Verdict verdict;

  if (contested)
    labeller->beliefs->decide (window, run, labeller->labelling->iterations > 0, &verdict);
  write_rows (labeller, map_at (labeller, labeller->labels, x, y),
      contested ? verdict.labels : NULL, first_of (live));
  if (labeller->labelling->wants_confidence)
    write_rows (labeller, map_at (labeller, labeller->confidence, x, y),
        contested ? verdict.confidence : NULL, UINT8_MAX);

  FOR_EACH (id, live & (live - 1)) {
    const int found =
        labeller->beliefs->count (&verdict, id, height, ((UINT64_C (1) << width) - 1) << MARGIN);

    counts[id] += found;
    rest -= found;
  }
  counts[first_of (live)] += rest;
}

static bool
is_due (const Labeller *labeller, int column, int tile_y)
{
  const Plane *due = &labeller->frame->due;
  const int last = min_int ((column * BLOCK_WIDTH + BLOCK_WIDTH - 1) / TILE_WIDTH, due->width - 1);
  bool found = labeller->labelling->all_due;

  for (int tile = column * BLOCK_WIDTH / TILE_WIDTH; tile <= last; tile++)
    found |= plane_row (due, tile_y)[tile] != 0;
  return found;
}

static void
label_block (const Labeller *labeller, Scratch *scratch, int column, Band tiles, Tally *tally)
{
  Band rows;

  while (tiles.first < tiles.end && !is_due (labeller, column, tiles.first))
    tiles.first++;
  if (tiles.first == tiles.end)
    return;
  while (!is_due (labeller, column, tiles.end - 1))
    tiles.end--;
  rows = (Band){ tiles.first * TILE_HEIGHT,
    min_int (tiles.end * TILE_HEIGHT, labeller->frame->height) };

  place_window (labeller, scratch, column * BLOCK_WIDTH, rows);
  solve_window (labeller, scratch->window, tally);
  for (int tile_y = tiles.first; tile_y < tiles.end; tile_y++)
    memset (
        counts_at (labeller, column, tile_y), 0, (size_t) labeller->n_labels * sizeof (uint16_t));
  for (int run = 1, y = rows.first; y < rows.end; run++, y += RUN_HEIGHT)
    write_run (labeller, scratch->window, run, column, y);
}

static void
label_band (void *context, int band, int worker)
{
  const Labeller *labeller = context;
  const Band tiles = { band * BLOCK_TILES,
    min_int ((band + 1) * BLOCK_TILES, labeller->frame->due.height) };
  const uint16_t *end = counts_at (labeller, 0, tiles.end);
  Tally tally = { 0 };

  for (int column = 0; column < labeller->n_columns; column++)
    label_block (labeller, &labeller->scratch[worker], column, tiles, &tally);
  for (const uint16_t *counts = counts_at (labeller, 0, tiles.first); counts < end;
       counts += labeller->n_labels) {
    for (int id = 0; id < labeller->n_labels; id++)
      tally.pixels[id] += counts[id];
  }
  labeller->tallies[band] = tally;
}

void
rlx_labeller_run (Labeller *labeller, const Labelling *labelling, Tally *tally)
{
  labeller->labelling = labelling;
  rlx_team_run (&labeller->frame->team, labeller->n_bands, label_band, labeller);

  *tally = (Tally){ 0 };
  for (const Tally *band = labeller->tallies; band < labeller->tallies + labeller->n_bands;
       band++) {
    tally->rounds = max_int (tally->rounds, band->rounds);
    tally->updates += band->updates;
    for (int id = 0; id < labeller->n_labels; id++)
      tally->pixels[id] += band->pixels[id];
  }
}

const uint8_t *
rlx_labeller_row (const Labeller *labeller, bool confidence, int y)
{
  return map_at (labeller, confidence ? labeller->confidence : labeller->labels, 0, y);
}
