/* SPDX-License-Identifier: MIT */
/* The part of the picture that belief propagation works on at one time, laid out for vectors.
 *
 * The frame is solved in blocks. A block's window adds a margin, whose labels are thrown away, so
 * blocks need no messages from each other and a window's messages stay in cache.
 *
 * Four rows of a window make a run, the unit of pruning and of convergence. Pixels are stored by
 * phase, the parities of x and y, so that each colour of the checkerboard is a dense loop.
 *
 * All scores are bytes in which more is better. A pruned label is then simply zero. */
#pragma once

#include "scene/scene.h"
#include "segment/sets.h"

#define WINDOW_WIDTH 64
#define MARGIN CELL_SIZE
#define BLOCK_WIDTH (WINDOW_WIDTH - 2 * MARGIN)
#define BLOCK_HEIGHT (4 * TILE_HEIGHT)

#define RUN_HEIGHT CELL_SIZE
#define RUN_CELLS (WINDOW_WIDTH / CELL_SIZE)
#define MAX_RUNS ((BLOCK_HEIGHT + 2 * MARGIN) / RUN_HEIGHT)
#define PHASES 4
#define PHASE_WIDTH (WINDOW_WIDTH / 2)
#define RUN_BYTES (PHASE_WIDTH * RUN_HEIGHT / 2) /* in each phase */

/* The Potts weight, lambda. It is fixed, and p_e scales the evidence instead. */
#define FULL_SUPPORT 28
/* Messages rise at 3/4 of the belief behind them, so a label further behind than this sends none.
 * The gentler slope imitates sum-product, which errs on fewer pixels than the least energy does. */
#define SUPPORT_REACH 37
/* The fit of a pixel's best class. With all that is added to it, it still fits a byte. */
#define FULL_FIT 112
/* The local region adds the nine fits, each capped at FULL_SUPPORT, shifted down by this. */
#define REGION_SHIFT 4
/* What the last frame's label gains where nothing has moved: enough to stop a pixel that lies
 * between two classes from dithering. */
#define HOLD_SCORE 4
/* What a label gains for each of the eight neighbours that has it (equation 4). */
#define VOTE_SCORE 4
/* A label stays in a run only if it comes this near to the best fit there. The local region and
 * the past cannot make up much more. */
#define PRUNING_GAP 10
#define NO_LABEL UINT8_MAX

typedef enum {
  TO_LEFT,
  TO_RIGHT,
  TO_ABOVE,
  TO_BELOW,
  DIRECTIONS,
} Direction;

/* A byte for each pixel of a run. */
typedef struct {
  uint8_t phase[PHASES][RUN_BYTES];
} Field;

/* One label in one run. */
typedef struct {
  Field evidence; /* the fit, the local region and the past */
  Field sent[DIRECTIONS];
} Node;

/* Arrays of runs have an empty one at each end; RUN() skips the first. */
#define RUN_SLOTS (MAX_RUNS + 2)
#define RUN(run) ((run) + 1)

typedef struct {
  Field fit[RUN_SLOTS]; /* of each pixel alone */
  Node nodes[RUN_SLOTS];
} LabelFields;

typedef struct {
  /* What to solve. The rows are whole rows of the frame. */
  int left, n_runs;
  Rect frame; /* from the window's corner */
  const int16_t *rows[MAX_PLANES][MAX_RUNS * RUN_HEIGHT];
  const int16_t *sigmas[MAX_RUNS], *remembered[MAX_RUNS];
  const uint8_t *past[MAX_RUNS * RUN_HEIGHT]; /* the last frame's labels */

  LabelSet live[MAX_RUNS];

  /* For each quad: the weight of its costs, and all ones if it has just moved. */
  _Alignas(MAX_VECTOR_BYTES) uint16_t weight[MAX_RUNS][PHASE_WIDTH];
  uint8_t moved[MAX_RUNS][RUN_BYTES];
  Field best[RUN_SLOTS]; /* the provisional labels */
  LabelFields labels[];
} Window;

static inline size_t
window_size (int n_labels)
{
  return sizeof (Window) + (size_t) n_labels * sizeof (LabelFields);
}

/* A run's result, in picture order. */
typedef uint8_t RunMap[RUN_HEIGHT][WINDOW_WIDTH];
