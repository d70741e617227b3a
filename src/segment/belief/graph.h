/* SPDX-License-Identifier: MIT */
/* The part of a label map that belief propagation works on at one time, laid out for vectors.
 *
 * A macroblock of 16x16 sites is the unit of pruning and of convergence. Its sites are stored by
 * phase, the parities of x and y, so that each colour of the checkerboard is a dense loop. The four
 * sites at one place in the phases make a quad.
 *
 * All scores are bytes in which more is better. A pruned label is then simply zero. */
#pragma once

#include "base/byte_map.h"
#include "base/simd/isa.h"
#include "segment/sets.h"

#include <relax/relax.h>

#define BLOCK_SIDE 16
#define PHASES 4
#define QUADS_ACROSS (BLOCK_SIDE / 2)
#define QUADS (QUADS_ACROSS * QUADS_ACROSS)

/* The Potts weight, lambda. It is fixed, and p_e scales the evidence instead. */
#define FULL_SUPPORT 28
/* Messages rise at 3/4 of the belief behind them, so a label further behind than this sends none.
 * The gentler slope imitates sum-product, which errs on fewer pixels than the least energy does. */
#define SUPPORT_REACH 37
/* The fit of a site's best class. With all that is added to it, it still fits a byte. */
#define FULL_FIT (4 * FULL_SUPPORT)
/* The local region adds the nine fits, each capped at FULL_SUPPORT, shifted down by this. */
#define REGION_SHIFT 4
/* What a label gains for each of the eight neighbours that has it (equation 4). */
#define VOTE_SCORE 4
/* A label stays in a block only if it comes this near to the best fit there. The local region
 * cannot make up much more. */
#define PRUNING_GAP 10

/* Opposites differ in their lowest bit. */
typedef enum {
  TO_LEFT,
  TO_RIGHT,
  TO_ABOVE,
  TO_BELOW,
  DIRECTIONS,
} Direction;

/* A byte for each site of a block. */
typedef struct {
  _Alignas(MAX_VECTOR_BYTES) uint8_t phase[PHASES][QUADS];
} SiteBytes;

/* One label in one block. */
typedef struct {
  SiteBytes evidence;
  SiteBytes sent[DIRECTIONS];
} LabelScores;

/* What a round did to a block. */
typedef struct {
  int changes;     /* of provisional labels */
  LabelSet chosen; /* by at least one site */
} Outcome;

typedef struct {
  /* None in a block that takes no part, which then sends nothing. */
  LabelSet live;
  Outcome outcome;
  bool stirred; /* by the last round */
  int x, y;     /* of its first site in the map */
  LabelScores *scores[RELAX_MAX_CLASSES];
  SiteBytes best; /* the provisional labels */
} Macroblock;

typedef struct {
  int columns;        /* of blocks, with one more on either side that takes no part */
  Macroblock *blocks; /* likewise with a row above and below */
  /* Those that began with several labels, and those of them that send in the next round. */
  Macroblock **contested, **unsettled;
  int n_contested;

  LabelScores *pool, *unused; /* the second is the first that no block has taken */
  LabelScores silent;         /* stands in for a label that a block lacks */
  LabelScores certain;        /* and for its only one */
} Graph;

static inline Macroblock *
graph_block (const Graph *graph, int column, int row)
{
  return graph->blocks + (row + 1) * graph->columns + column + 1;
}

static inline int
graph_step (const Graph *graph, Direction direction)
{
  return (direction < TO_ABOVE ? 1 : graph->columns) * (direction % 2 ? 1 : -1);
}
