/* SPDX-License-Identifier: MIT */
#include "edge/chains/fragments.h"

BandChains
rlx_band_chains_new (Arena *arena, Scale scale, int width, Band rows)
{
  /* As many as the finest stripes that can be drawn apart. */
  const int most_points = round_up (width, BLOCK_WIDTH) * round_up (rows.end - rows.first, 2) / 2;
  const size_t entries = (size_t) most_points + MAX_VECTOR_BYTES;
  /* A point lies within half a sample of its own, and is drawn within a pixel of that. */
  BandChains band = { .scale = scale,
    .rows = rows,
    .pixels = { (rows.first - 2) * (1 << scale), (rows.end + 2) << scale },
    .most_points = most_points,
    .most_fragments = most_points / SHORTEST_CHAIN };

  band.points.x = rlx_arena_alloc (arena, entries, sizeof *band.points.x);
  band.points.y = rlx_arena_alloc (arena, entries, sizeof *band.points.y);
  band.points.normal = rlx_arena_alloc (arena, entries, sizeof *band.points.normal);
  band.points.octaves = rlx_arena_alloc (arena, entries, sizeof *band.points.octaves);
  band.points.marks = rlx_arena_alloc (arena, entries, sizeof *band.points.marks);
  band.fragments = rlx_arena_alloc (arena, (size_t) band.most_fragments, sizeof (Fragment));
  for (int side = 0; side < N_SIDES; side++) {
    const size_t tips = (size_t) width * LONGEST_STEP + 1;

    band.entering[side].fragments = rlx_arena_alloc (arena, tips, sizeof (Fragment *));
    band.leaving[side].fragments = rlx_arena_alloc (arena, tips, sizeof (Fragment *));
  }
  return band;
}

void
rlx_band_chains_empty (BandChains *band)
{
  band->n_points = band->n_fragments = 0;
  for (int side = 0; side < N_SIDES; side++)
    band->entering[side].count = band->leaving[side].count = 0;
}
