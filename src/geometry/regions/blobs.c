/* SPDX-License-Identifier: MIT */
#include "geometry/regions/blobs.h"

#include <math.h>
#include <string.h>

#include "base/ranking.h"
#include "geometry/regions/outline.h"
#include "geometry/regions/run_kernels.h"

#define ROWS_PER_TASK 64

/* Whole numbers, so that it does not matter which worker adds which row. */
typedef struct {
  int64_t area, x, y, xx, xy, yy;
  UnitSums units;
  Band columns, rows;
  int32_t counts[RELAX_MAX_CLASSES];
  bool shows_scene;
} Totals;

typedef struct {
  int32_t *changes;
  Run *row;
  Totals *totals; /* for each blob */
  bool was_crowded;
} Workspace;

struct BlobFinder {
  const Compute *compute;
  const Scene *scene;
  const RunKernels *kernels;
  Workspace *workspaces;
  RunTable table, piece_table;
  uint64_t ranks[RELAX_MAX_REGIONS];
  BlobList list;

  ByteMap labels;
  uint8_t keys[RELAX_MAX_CLASSES];
  CodeRange window; /* the units that stand for sample values along one line */
};

static const Totals no_totals = { .columns = { RELAX_MAX_SIZE, 0 }, .rows = { RELAX_MAX_SIZE, 0 } };

BlobFinder *
rlx_blob_finder_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  BlobFinder *finder = rlx_arena_alloc (arena, 1, sizeof *finder);
  Workspace *space = rlx_arena_alloc (arena, (size_t) compute->workers.capacity, sizeof *space);

  if (arena->failed)
    return NULL;
  finder->compute = compute;
  finder->scene = scene;
  finder->kernels = ISA_KERNELS (rlx_run_kernels, compute->isa);
  finder->workspaces = space;
  finder->table = rlx_run_table_new (arena, scene->width, scene->height);
  finder->piece_table = rlx_run_table_new (arena, scene->width, scene->height);
  finder->list.at = rlx_arena_alloc (arena, RELAX_MAX_REGIONS, sizeof (Blob));
  for (int worker = 0; worker < compute->workers.capacity; worker++, space++) {
    space->changes = rlx_arena_alloc (arena, (size_t) scene->width + ROW_ALIGN, sizeof (int32_t));
    space->row = rlx_arena_alloc (arena, (size_t) scene->width + 1, sizeof (Run));
    space->totals = rlx_arena_alloc (arena, RELAX_MAX_REGIONS, sizeof (Totals));
  }
  return finder;
}

static Band
task_rows (const BlobFinder *finder, int task)
{
  return (
      Band){ task * ROWS_PER_TASK, min_int ((task + 1) * ROWS_PER_TASK, finder->scene->height) };
}

/* Into the workspace's row. Returns how many. */
static int
find_runs (const BlobFinder *finder, const Workspace *space, int y)
{
  const uint8_t *labels = byte_row (&finder->labels, y);
  const BandList inside = row_bands (&finder->scene->roi.inside, y);
  int count = 0;

  for (const Band *band = inside.first; band < inside.end; band++) {
    const Band columns = band_overlap (*band, finder->scene->shown[y / CELL_SIZE]);
    const int n_changes =
        finder->kernels->find_changes (labels, columns, finder->keys, space->changes);

    space->changes[n_changes] = columns.end;
    for (int i = 0, first = columns.first; first < columns.end; first = space->changes[i++]) {
      space->row[count] = run_new (first, space->changes[i], y, finder->keys[labels[first]]);
      count += finder->keys[labels[first]] != 0;
    }
  }
  return count;
}

static int
drop_short_runs (Run *runs, int count)
{
  int kept = 0;

  for (int i = 0; i < count; i++) {
    runs[kept] = runs[i];
    kept += runs[i].end - runs[i].first >= SHORTEST_CROWDED_RUN;
  }
  return kept;
}

static void
join_task (void *context, int task, int worker)
{
  const BlobFinder *finder = context;
  const RunTable *table = &finder->table;
  const Band rows = task_rows (finder, task);
  Workspace *space = &finder->workspaces[worker];

  for (int y = rows.first, next = y * table->row_capacity; y < rows.end; y++) {
    int count = find_runs (finder, space, y);

    if (count > table->row_capacity) {
      count = drop_short_runs (space->row, count);
      space->was_crowded = true;
    }
    memcpy (table->runs + next, space->row, (size_t) count * sizeof (Run));
    table->rows[y] = (Band){ next, next + count };
    next += count;
    if (y > rows.first)
      rlx_runs_join (table, y);
  }
}

/* A root that has been ranked holds its blob in place of its area. */
static int32_t
blob_as_parent (int blob)
{
  return NO_BLOB - 1 - blob;
}

static int
blob_of (const RunTable *table, int run)
{
  return blob_as_parent (table->runs[run_root (table->runs, run)].parent);
}

static void
rank_components (const RunTable *table, Band rows, int min_area, Ranking *ranking)
{
  Run *runs = table->runs;

  for (int y = rows.first; y < rows.end; y++) {
    for (int i = table->rows[y].first; i < table->rows[y].end; i++) {
      run_flatten (runs, i);
      if (runs[i].parent >= 0)
        continue;
      if (-runs[i].parent >= min_area)
        rlx_ranking_offer (ranking, -runs[i].parent, i);
      runs[i].parent = blob_as_parent (NO_BLOB);
    }
  }
  rlx_ranking_sort (ranking);
}

/* Of the squares of the numbers below `end`. */
static int64_t
sum_of_squares (int64_t end)
{
  return (end - 1) * end * (2 * end - 1) / 6;
}

static void
add_run (const BlobFinder *finder, const Run *run, Totals *totals)
{
  const Scene *scene = finder->scene;
  const Band columns = { run->first, run->end };
  const int64_t length = run->end - run->first, y = run->y;
  const int64_t x = length * (run->first + run->end - 1) / 2;

  totals->area += length;
  totals->x += x;
  totals->y += length * y;
  totals->xx += sum_of_squares (run->end) - sum_of_squares (run->first);
  totals->xy += x * y;
  totals->yy += length * y * y;
  totals->columns = band_around (totals->columns, columns);
  totals->rows = band_around (totals->rows, (Band){ run->y, run->y + 1 });
  totals->shows_scene =
      totals->shows_scene || scene_is_valid_at (scene, (run->first + run->end) / 2, run->y);
  finder->kernels->count (byte_row (&finder->labels, run->y), columns, totals->counts);
  finder->kernels->sum (
      pyramid_finest (&scene->picture, 0), run->y, columns, finder->window, &totals->units);
}

static void
add_totals (Totals *totals, const Totals *more)
{
  totals->area += more->area;
  totals->x += more->x;
  totals->y += more->y;
  totals->xx += more->xx;
  totals->xy += more->xy;
  totals->yy += more->yy;
  totals->columns = band_around (totals->columns, more->columns);
  totals->rows = band_around (totals->rows, more->rows);
  totals->shows_scene |= more->shows_scene;
  for (int label = 0; label < RELAX_MAX_CLASSES; label++)
    totals->counts[label] += more->counts[label];
  totals->units.within += more->units.within;
  totals->units.below += more->units.below;
  totals->units.above += more->units.above;
}

static void
measure_task (void *context, int task, int worker)
{
  const BlobFinder *finder = context;
  const RunTable *table = &finder->table;
  const Band rows = task_rows (finder, task);

  for (int i = table->rows[rows.first].first; i < table->rows[rows.end - 1].end; i++) {
    const int blob = blob_of (table, i);

    if (blob != NO_BLOB)
      add_run (finder, &table->runs[i], &finder->workspaces[worker].totals[blob]);
  }
}

/* A hot thing's pixels may lie on both sides of the window's end, so each part has its own gain. */
static double
mean_sample (const Levels *levels, const Totals *totals)
{
  const UnitSums *units = &totals->units;
  const double beyond = levels->is_stretched ? (double) units->above / levels->high_gain -
                                                   (double) units->below / levels->low_gain
                                             : 0;
  const double area = (double) totals->area;

  return ((double) units->within / area - levels->offset) / levels->gain + beyond / area;
}

static void
describe (const Scene *scene, const Totals *totals, Blob *blob)
{
  const Rect *window = &scene->roi.window;
  const double area = (double) totals->area;
  const double x = (double) totals->x / area, y = (double) totals->y / area;
  const double of_a_pixel = 1.0 / 12;

  blob->body = (Body){
    .centre = { window->x + x + 0.5, window->y + y + 0.5 },
    .low = { window->x + totals->columns.first, window->y + totals->rows.first },
    .high = { window->x + totals->columns.end, window->y + totals->rows.end },
    .variance = { (double) totals->xx / area - x * x + of_a_pixel,
        (double) totals->yy / area - y * y + of_a_pixel },
    .covariance = (double) totals->xy / area - x * y,
    .area = (int) totals->area,
  };
  blob->mean = mean_sample (&scene->levels, totals);
  blob->label = 0;
  for (int label = 1; label < RELAX_MAX_CLASSES; label++)
    blob->label = totals->counts[label] > totals->counts[blob->label] ? label : blob->label;
}

static void
measure_blobs (BlobFinder *finder, const Ranking *ranking)
{
  const Workers *workers = &finder->compute->workers;
  Run *runs = finder->table.runs;

  for (int rank = 0; rank < ranking->count; rank++) {
    runs[ranking_item (ranking, rank)].parent = blob_as_parent (rank);
    for (int worker = 0; worker < workers_in_use (workers); worker++)
      finder->workspaces[worker].totals[rank] = no_totals;
  }
  rlx_workers_run (workers, divide_up (finder->scene->height, ROWS_PER_TASK), measure_task, finder);

  finder->list.count = 0;
  for (int rank = 0; rank < ranking->count; rank++) {
    Totals *totals = &finder->workspaces[0].totals[rank];
    Blob *blob = &finder->list.at[finder->list.count];

    for (int worker = 1; worker < workers_in_use (workers); worker++)
      add_totals (totals, &finder->workspaces[worker].totals[rank]);
    describe (finder->scene, totals, blob);
    blob->root = ranking_item (ranking, rank);
    /* One that lies wholly in telemetry is no thing. */
    runs[blob->root].parent = blob_as_parent (totals->shows_scene ? finder->list.count++ : NO_BLOB);
  }
}

BlobList
rlx_blobs_find (
    BlobFinder *finder, const Segmentation *segmentation, LabelSet selected, bool by_class)
{
  const Workers *workers = &finder->compute->workers;
  const Scene *scene = finder->scene;
  Ranking ranking = { .keys = finder->ranks, .capacity = RELAX_MAX_REGIONS };

  finder->labels = segmentation->labels;
  finder->window = scene->levels.is_stretched ? (CodeRange){ UNITS_BLACK, UNITS_WHITE }
                                              : (CodeRange){ 0, UNITS_MAX };
  for (int label = 0; label < RELAX_MAX_CLASSES; label++)
    finder->keys[label] = (uint8_t) (selected & label_bit (label) ? 1 + by_class * label : 0);
  for (int worker = 0; worker < workers_in_use (workers); worker++)
    finder->workspaces[worker].was_crowded = false;

  rlx_workers_run (workers, divide_up (scene->height, ROWS_PER_TASK), join_task, finder);
  for (int y = ROWS_PER_TASK; y < scene->height; y += ROWS_PER_TASK)
    rlx_runs_join (&finder->table, y);
  rank_components (&finder->table, (Band){ 0, scene->height },
      segmentation->request->settings->min_area, &ranking);
  measure_blobs (finder, &ranking);

  finder->list.truncated = ranking.overflowed;
  for (int worker = 0; worker < workers_in_use (workers); worker++)
    finder->list.truncated |= finder->workspaces[worker].was_crowded;
  return finder->list;
}

/* A body's box along one axis, in the scene's pixels. */
static Band
pixels_of (const BlobFinder *finder, const Body *body, Axis axis)
{
  const Rect *window = &finder->scene->roi.window;
  const int origin = axis == AXIS_X ? window->x : window->y;

  return (Band){ (int) floor (body->low[axis]) - origin, (int) ceil (body->high[axis]) - origin };
}

static bool
box_holds (const Body *body, const double point[N_AXES])
{
  return point[AXIS_X] >= body->low[AXIS_X] && point[AXIS_X] <= body->high[AXIS_X] &&
         point[AXIS_Y] >= body->low[AXIS_Y] && point[AXIS_Y] <= body->high[AXIS_Y];
}

int
rlx_blobs_under (const BlobFinder *finder, const Body *body)
{
  const Band columns = pixels_of (finder, body, AXIS_X);
  const Rect *extent = &finder->scene->roi.extent;
  /* The middle of what is left of it in the picture. */
  const double middle[N_AXES] = { (fmax (body->low[AXIS_X], extent->x) +
                                      fmin (body->high[AXIS_X], extent->x + extent->width)) /
                                      2,
    (fmax (body->low[AXIS_Y], extent->y) + fmin (body->high[AXIS_Y], extent->y + extent->height)) /
        2 };
  const int y = (int) floor (middle[AXIS_Y]) - finder->scene->roi.window.y;
  const Band runs = y >= 0 && y < finder->scene->height
                        ? rlx_runs_within (&finder->table, y, columns)
                        : (Band){ 0 };
  int found = NO_BLOB, longest = 0;

  for (int i = runs.first; i < runs.end; i++) {
    const Run *run = &finder->table.runs[i];
    const Band shared = band_overlap (columns, (Band){ run->first, run->end });
    const int blob = blob_of (&finder->table, i);

    if (blob != NO_BLOB && shared.end - shared.first > longest &&
        box_holds (&finder->list.at[blob].body, middle)) {
      found = blob;
      longest = shared.end - shared.first;
    }
  }
  return found;
}

/* Those of the columns whose pixels in row y have their centres within a piece's sides. */
static Band
columns_within (const Rect *window, const Blob *piece, int y, Band columns)
{
  for (const HalfPlane *side = piece->sides; side < piece->sides + piece->n_sides; side++) {
    const double across = side->normal[AXIS_X];
    const double room =
        side->limit - side->normal[AXIS_Y] * (window->y + y + 0.5) - across * (window->x + 0.5);
    const double crossing = across != 0 ? room / across : room > 0 ? RELAX_MAX_SIZE : 0;
    const int column = (int) ceil (fmin (fmax (crossing, 0), RELAX_MAX_SIZE));

    columns = band_overlap (
        columns, across >= 0 ? (Band){ 0, column } : (Band){ column, RELAX_MAX_SIZE });
  }
  return columns;
}

/* Copies a piece's runs to the start of the other table. Returns how many there are. */
static int
cut_runs (const BlobFinder *finder, const Blob *piece)
{
  const RunTable *from = &finder->table, *to = &finder->piece_table;
  const Band rows = pixels_of (finder, &piece->body, AXIS_Y);
  const Band box = pixels_of (finder, &piece->body, AXIS_X);
  int count = 0;

  for (int y = rows.first; y < rows.end; y++) {
    const Band columns = columns_within (&finder->scene->roi.window, piece, y, box);
    const Band runs = rlx_runs_within (from, y, columns);

    to->rows[y].first = count;
    for (int i = runs.first; i < runs.end; i++) {
      const Band kept = band_overlap (columns, (Band){ from->runs[i].first, from->runs[i].end });

      if (kept.first < kept.end && run_root (from->runs, i) == piece->root)
        to->runs[count++] = run_new (kept.first, kept.end, y, 1);
    }
    to->rows[y].end = count;
  }
  return count;
}

void
rlx_blobs_measure_piece (BlobFinder *finder, Blob *piece)
{
  const int count = cut_runs (finder, piece);
  Totals totals = no_totals;

  for (int i = 0; i < count; i++)
    add_run (finder, &finder->piece_table.runs[i], &totals);
  if (count > 0)
    describe (finder->scene, &totals, piece);
  else
    piece->body.area = 0;
}

/* A cut may leave crumbs beside a piece. Returns the root of its main part. */
static int
join_piece (const BlobFinder *finder, const Blob *piece)
{
  const Band rows = pixels_of (finder, &piece->body, AXIS_Y);
  uint64_t key;
  Ranking largest = { .keys = &key, .capacity = 1 };

  cut_runs (finder, piece);
  for (int y = rows.first + 1; y < rows.end; y++)
    rlx_runs_join (&finder->piece_table, y);
  rank_components (&finder->piece_table, rows, 0, &largest);
  return ranking_item (&largest, 0);
}

int
rlx_blobs_outline (BlobFinder *finder, const Blob *blob, Geometry *geometry)
{
  const Rect *window = &finder->scene->roi.window;
  const int count = rlx_outline_trace (blob->n_sides ? &finder->piece_table : &finder->table,
      blob->n_sides ? join_piece (finder, blob) : blob->root, (Place){ window->x, window->y },
      geometry->points + geometry->n_points, RELAX_MAX_POINTS - geometry->n_points);

  geometry->n_points += count;
  return count;
}
