/* SPDX-License-Identifier: MIT */
#include "segment/belief/coarse.h"

#include <math.h>
#include <string.h>

#include "segment/belief/coarse_kernels.h"
#include "segment/belief/solver.h"
#include "segment/texture.h"

#define MOST_ROUNDS 5 /* more move no boundary that the pixels would not */

struct CoarseMap {
  const CoarseKernels *kernels;
  Solver *solver;
  CoarseSites sites;
  Rect blocks;
  LabelSet *candidates; /* one row, which serves for all */
  Guide guide;

  Likelihood likelihood;
  int iterations;
};

/* The shares of TAP_ONE that the sites have at a quad. */
static void
find_taps (Scale scale, int quad, int taps[GUIDE_SIDE])
{
  const float place = GUIDE_REACH + (2 * (float) quad + 1) / (float) (1 << scale);
  float weights[GUIDE_SIDE], total = 0, passed = 0;

  for (int site = 0; site < GUIDE_SIDE; site++) {
    const float away = ((float) site + 0.5f - place) / GUIDE_REACH;
    const float bell = fmaxf (1 - away * away, 0);

    total += weights[site] = bell * bell;
  }
  for (int site = 0, given = 0; site < GUIDE_SIDE; given += taps[site++]) {
    passed += weights[site];
    taps[site] = (int) lrintf (TAP_ONE * passed / total) - given;
  }
}

static void
tabulate (Guide *guide)
{
  for (int quad = 0; quad < QUADS_ACROSS; quad++) {
    int taps[GUIDE_SIDE];

    find_taps (guide->scale, quad, taps);
    for (unsigned set = 1; set < 1 << GUIDE_SIDE; set++)
      guide->across[set][quad] = guide->across[without_first (set)][quad] + taps[first_of (set)];
    for (int i = 0; i < GUIDE_SIDE * QUADS_ACROSS; i++)
      guide->down[i / QUADS_ACROSS][quad * QUADS_ACROSS + i % QUADS_ACROSS] =
          taps[i / QUADS_ACROSS];
  }
}

CoarseMap *
rlx_coarse_map_new (Arena *arena, Isa isa, const Scene *scene)
{
  const Scale scale = rlx_coarse_scale (scene);
  const int width = divide_up (scene->width, 1 << scale);
  const int height = divide_up (scene->height, 1 << scale);
  CoarseMap *map = rlx_arena_alloc (arena, 1, sizeof *map);

  if (!map)
    return NULL;
  map->kernels = ISA_KERNELS (rlx_coarse_kernels, isa);
  map->blocks = (Rect){ 0, 0, divide_up (width, BLOCK_SIDE), divide_up (height, BLOCK_SIDE) };
  map->solver = rlx_solver_new (arena, isa, map->blocks.width, map->blocks.height);
  map->candidates = rlx_arena_alloc (arena, (size_t) map->blocks.width, sizeof (LabelSet));
  map->sites = (CoarseSites){
    .scene = scene,
    .scale = scale,
    .weights = rlx_plane_new (arena, width, height),
  };
  for (int plane = 0; plane < scene->n_planes; plane++)
    map->sites.values[plane] = rlx_plane_new (arena, width, height);
  map->guide.scale = scale;
  map->guide.width = width;
  map->guide.height = height;
  map->guide.labels = rlx_byte_map_new (arena, width, round_up (height, BLOCK_SIDE));
  tabulate (&map->guide);
  return map;
}

const Guide *
rlx_coarse_map_guide (const CoarseMap *map)
{
  return &map->guide;
}

void
rlx_coarse_map_begin (CoarseMap *map, const Labelling *labelling)
{
  map->sites.boost = labelling->appearance->boost;
  map->iterations = min_int (labelling->request->settings->iterations, MOST_ROUNDS);
  rlx_likelihood_init (&map->likelihood, labelling, true);
}

static int
middle_row (const CoarseMap *map, int y)
{
  const int side = 1 << map->guide.scale;

  return min_int (y * side + side / 2, map->sites.scene->height - 1);
}

/* Each site remembers the label of the pixel at its middle, or 255 where that is forgotten. */
static void
recall (const CoarseMap *map, int y, const ByteMap *past)
{
  const Scene *scene = map->sites.scene;
  const int side = 1 << map->guide.scale, last = map->guide.width - 1;
  const int pixel_y = middle_row (map, y);
  const int16_t *restrict remembered = plane_row (&scene->remembered, pixel_y / CELL_SIZE);
  const uint8_t *restrict pixels = byte_row (past, pixel_y);
  uint8_t *restrict sites = byte_row (&map->guide.labels, y);

  for (unsigned site = 0, x = side / 2; site < (unsigned) last; site++, x += side)
    sites[site] = pixels[x] | (uint8_t) ~remembered[x / CELL_SIZE];
  sites[last] = pixels[scene->width - 1] | (uint8_t) ~remembered[scene->remembered.width - 1];
}

void
rlx_coarse_map_prepare (const CoarseMap *map, int tile_y, const ByteMap *past)
{
  const Scene *scene = map->sites.scene;
  const Band rows = plane_band (&map->sites.weights, TILE_HEIGHT >> map->guide.scale, tile_y);

  for (int y = rows.first; y < rows.end; y++) {
    const int next = middle_row (map, y + 1);

    prefetch_bytes (byte_row (past, next), scene->width);
    plane_prefetch (&scene->remembered, (Band){ next / CELL_SIZE, next / CELL_SIZE + 1 });
    map->kernels->read (&map->sites, &map->likelihood.weighing, y);
    recall (map, y, past);
  }
}

void
rlx_coarse_map_solve (CoarseMap *map, Effort *effort)
{
  const Guide *guide = &map->guide;
  const Sites sites = {
    .likelihood = &map->likelihood,
    .width = guide->width,
    .height = guide->height,
    .values = { &map->sites.values[0], &map->sites.values[1], &map->sites.values[2] },
    .weights = &map->sites.weights,
    .past = &guide->labels,
  };

  for (int column = 0; column < map->blocks.width; column++)
    map->candidates[column] = map->likelihood.active;
  rlx_solver_solve (map->solver, &(Inference){ &sites, map->iterations, &guide->labels, NULL },
      map->blocks, map->candidates, 0, effort);
  for (int y = 0; y < guide->height; y++) {
    uint8_t *row = byte_row (&guide->labels, y);

    memset (row - GUIDE_REACH, row[0], GUIDE_REACH);
    memset (row + guide->width, row[guide->width - 1], 2 * GUIDE_SIDE);
  }
}
