/* SPDX-License-Identifier: MIT */
#include "geometry/contours/contours.h"

#include "geometry/contours/walk.h"

#define N_TASKS 16

struct ContourFinder {
  const Compute *compute;
  const Roi *roi;
  Walker *walker;
  uint64_t *ranks;

  Drawing drawing;
  const PathEntry *paths;
  Ranking ranking;
  Geometry geometry;
};

ContourFinder *
rlx_contour_finder_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  ContourFinder *finder = rlx_arena_alloc (arena, 1, sizeof *finder);

  if (finder)
    *finder = (ContourFinder){
      .compute = compute,
      .roi = &scene->roi,
      .walker = rlx_walker_new (arena, &scene->roi),
      .ranks = rlx_arena_alloc (arena, RELAX_MAX_CONTOURS, sizeof *finder->ranks),
      .geometry.contours = rlx_arena_alloc (arena, RELAX_MAX_CONTOURS, sizeof (RelaxContour)),
      .geometry.points = rlx_arena_alloc (arena, RELAX_MAX_POINTS, sizeof (RelaxPoint)),
    };
  return finder;
}

static void
turn_round (RelaxPoint *points, int count)
{
  for (RelaxPoint *last = points + count - 1; points < last; points++, last--) {
    const RelaxPoint swapped = *points;

    *points = *last;
    *last = swapped;
  }
}

static void
place_points (const ContourFinder *finder, const PathEntry *path, RelaxContour *contour)
{
  /* The way that each label travels. */
  static const Stop ways[LABEL_BITS + 1] = { { 1, 0 }, { 0, -1 }, { -1, 0 }, { 0, 1 } };
  const Drawing drawing = finder->drawing;
  const float left = (float) finder->roi->window.x + 0.5f,
              top = (float) finder->roi->window.y + 0.5f;
  const int count = contour->n_points;
  RelaxPoint *points = finder->geometry.points + contour->first_point;
  int probabilities = 0, agreement = 0;
  Stop before = path->stop;

  for (int i = 0; i < count; i++) {
    const Stop at = path[i].stop;
    const Offset offset = *offset_at (&drawing.offsets, at.x, at.y);
    const uint8_t mark = byte_row (&drawing.marks, at.y)[at.x];
    const Stop way = ways[mark & LABEL_BITS];

    points[i] = (RelaxPoint){ left + (float) at.x + (float) offset.x / OFFSET_ONE,
      top + (float) at.y + (float) offset.y / OFFSET_ONE };
    probabilities += mark & ~LABEL_BITS;
    agreement += way.x * (at.x - before.x) + way.y * (at.y - before.y);
    before = at;
  }
  contour->strength = (float) probabilities / (float) count / UINT8_MAX;
  if (agreement < 0)
    turn_round (points, count);
}

static void
place_task (void *context, int task, int worker)
{
  const ContourFinder *finder = context;

  (void) worker;
  for (int rank = task; rank < finder->geometry.n_contours; rank += N_TASKS)
    place_points (finder, finder->paths + ranking_item (&finder->ranking, rank) + 1,
        &finder->geometry.contours[rank]);
}

Geometry
rlx_contours_find (ContourFinder *finder, const Drawing *drawing)
{
  Geometry *geometry = &finder->geometry;
  Ranking *ranking = &finder->ranking;

  finder->drawing = *drawing;
  *ranking = (Ranking){ .keys = finder->ranks, .capacity = RELAX_MAX_CONTOURS };
  finder->paths = rlx_walker_walk (finder->walker, &drawing->edges, ranking);
  rlx_ranking_sort (ranking);
  geometry->n_contours = geometry->n_points = 0;
  geometry->truncated = ranking->overflowed;
  while (geometry->n_contours < ranking->count && geometry->n_points < RELAX_MAX_POINTS) {
    const PathEntry header = finder->paths[ranking_item (ranking, geometry->n_contours)];
    const int count = min_int ((int) header.count, RELAX_MAX_POINTS - geometry->n_points);
    const bool is_whole = count == (int) header.count;

    geometry->contours[geometry->n_contours++] = (RelaxContour){
      .first_point = geometry->n_points, .n_points = count, .closed = header.closed && is_whole
    };
    geometry->n_points += count;
    geometry->truncated |= !is_whole;
  }
  geometry->truncated |= geometry->n_contours < ranking->count;
  rlx_workers_run (&finder->compute->workers, N_TASKS, place_task, finder);
  return *geometry;
}
