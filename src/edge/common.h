/* SPDX-License-Identifier: MIT */
/* What the line detector and the paper's systems share. */
#pragma once

#include "analysis/analyser.h"
#include "base/byte_map.h"

/* Probabilities are in 255ths. One this sure either way is settled, and is updated no more. */
#define SETTLED_EDGE 252
#define SETTLED_BLANK (255 - SETTLED_EDGE)
#define EDGE_FROM 128

/* Neither has compare(). */
extern const Analyser rlx_line_analyser, rlx_paper_analyser;

/* Columns `first` to `end` - 1. */
typedef struct {
  int first, end;
} Span;

/* Finds the next run of marked tiles in a row, from span->end on; start from an empty span at 0. */
static inline bool
next_span (const Plane *tiles, int tile_y, Span *span)
{
  const int16_t *marked = plane_row (tiles, tile_y);
  int tile = span->end / TILE_WIDTH;

  while (tile < tiles->width && !marked[tile])
    tile++;
  span->first = tile * TILE_WIDTH;
  while (tile < tiles->width && marked[tile])
    tile++;
  span->end = tile * TILE_WIDTH;
  return span->first < span->end;
}

static inline Effort
add_efforts (Effort a, Effort b)
{
  return (Effort){ a.updates + b.updates, max_int (a.rounds, b.rounds) };
}

static inline bool
is_warm (const Request *request)
{
  return !request->restart && !request->scene->cut;
}

static inline void
report (const Scene *scene, Effort effort, int n_edges, RelaxStats *stats)
{
  const double pixels = (double) scene->width * scene->height;

  stats->iterations = effort.rounds;
  stats->updates = (double) effort.updates / pixels;
  stats->edge_fraction = n_edges / pixels;
}
