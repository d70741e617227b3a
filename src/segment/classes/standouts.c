/* SPDX-License-Identifier: MIT */
#include "segment/classes/standouts.h"

#include <math.h>

#include "segment/classes/standout_kernels.h"

/* A cell is plainly different beyond this many sigmas of its noise, this many quanta, and this many
 * standard deviations of the classes' texture. */
#define PLAIN_SIGMAS 6
#define PLAIN_QUANTA 6
#define PLAIN_TEXTURES 5

struct StandoutFinder {
  const Compute *compute;
  int columns, rows; /* of parts */
  BoldestCell *parts;
  float *ranked;
  StandoutSearch search;
};

StandoutFinder *
rlx_standout_finder_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  StandoutFinder *finder = rlx_arena_alloc (arena, 1, sizeof *finder);
  const int columns = divide_up (scene->validity.width, PART_COLUMNS);
  const int rows = divide_up (scene->validity.height, PART_ROWS);

  if (finder) {
    *finder = (StandoutFinder){
      .compute = compute,
      .columns = columns,
      .rows = rows,
      .parts = rlx_arena_alloc (arena, (size_t) columns * (size_t) rows, sizeof (BoldestCell)),
      .ranked = rlx_arena_alloc (arena, (size_t) columns * (size_t) rows, sizeof (float)),
      .search.scene = scene,
    };
  }
  return finder;
}

static void
search_task (void *context, int row, int worker)
{
  const StandoutFinder *finder = context;
  const StandoutKernels *kernels = ISA_KERNELS (rlx_standout_kernels, finder->compute->isa);

  (void) worker;
  for (int column = 0; column < finder->columns; column++) {
    finder->parts[row * finder->columns + column] =
        kernels->search (&finder->search, column * PART_COLUMNS, row * PART_ROWS);
  }
}

int
rlx_standouts_find (StandoutFinder *finder, const Appearance *appearance, const Point *means,
    LabelSet large, float texture, Standout *standouts)
{
  StandoutSearch *search = &finder->search;
  const Scene *scene = search->scene;
  const int n_parts = finder->columns * finder->rows;
  float least = fmaxf (PLAIN_QUANTA * scene->levels.quantum, PLAIN_TEXTURES * sqrtf (texture));
  int count = 0;

  search->boost = appearance->boost;
  search->n_means = 0;
  FOR_EACH (id, large) {
    for (int plane = 0; plane < scene->n_planes; plane++) {
      search->means[search->n_means][plane] =
          (int16_t) clamp_float (means[id].plane[plane] / plane_gain (plane), 0, UNITS_MAX);
    }
    search->n_means++;
  }
  for (int plane = 0; plane < scene->n_planes; plane++) {
    const float side = (float) (CELL_SIZE >> finest_scale (plane));

    least = fmaxf (
        least, PLAIN_SIGMAS * plane_gain (plane) * rlx_noise_of_mean (&scene->noise[plane], side));
  }
  search->least = (int16_t) fminf (least, INT16_MAX);
  rlx_workers_run (&finder->compute->workers, finder->rows, search_task, finder);

  for (int i = 0; i < n_parts; i++)
    finder->ranked[i] = (float) -finder->parts[i].boldness;
  least = -rlx_quantile (
      finder->ranked, n_parts, fminf ((MAX_STANDOUTS - 1.0f) / (float) n_parts, 0.999f));
  for (const BoldestCell *part = finder->parts; part < finder->parts + n_parts; part++) {
    if (part->boldness > 0 && (float) part->boldness >= least && count < MAX_STANDOUTS)
      standouts[count++] = (Standout){ { part->x, part->y }, part->n_cells };
  }
  return count;
}
