/* SPDX-License-Identifier: MIT */
/* Walks from candidate to candidate within one band. */
#pragma once

#include "edge/chains/fragments.h"
#include "edge/chains/steps.h"

/* A heading, with its steps as offsets in a map of candidates. */
typedef struct {
  _Alignas(CACHE_LINE_BYTES) int32_t offsets[N_STEPS];
  Followers followers;
} Route;

typedef struct {
  Route forwards[N_SECTORS], backwards[N_SECTORS];
  bool sides;
} Routes;

static inline void
build_routes (Routes *routes, bool sides, int stride)
{
  Heading headings[N_SECTORS];

  rlx_headings_build (headings, sides);
  routes->sides = sides;
  for (int sector = 0; sector < N_SECTORS; sector++) {
    routes->forwards[sector].followers = routes->backwards[sector].followers =
        headings[sector].followers;
    for (int i = 0; i < N_STEPS; i++) {
      routes->forwards[sector].offsets[i] =
          headings[sector].steps[i].y * stride + headings[sector].steps[i].x;
      routes->backwards[sector].offsets[i] = -routes->forwards[sector].offsets[i];
    }
  }
}

/* Blank, with a margin that a walk can look into. */
static inline ByteMap
new_candidates (Arena *arena, ptrdiff_t stride, int rows)
{
  uint8_t *codes = rlx_arena_alloc (arena, (size_t) stride, (size_t) rows + 2 * LONGEST_STEP + 1);

  return (ByteMap){ codes ? codes + ROW_ALIGN + LONGEST_STEP * stride : NULL, stride };
}

/* A traced point: its offset in the band's candidates, above its sector. */
#define PLACE_SHIFT 4

typedef struct {
  /* Leaves no candidates. Writes the band's fragments, and a place for each of their points.
   * `places` needs room for LONGEST_CHAIN more. */
  void (*trace) (const Routes *routes, const Strip *strip, const ByteMap *candidates,
      int32_t *places, BandChains *chains);
} TraceKernels;

ISA_DECLARE_KERNELS (TraceKernels, rlx_trace_kernels);
