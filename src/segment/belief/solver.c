/* SPDX-License-Identifier: MIT */
/* The paper's two strategies, as reconstructed from its abstract.
 *
 * Adaptive label pruning: a label leaves a block when the values rule it out, when it fits nowhere,
 * or when no site has chosen it in a round. A block with one label left is done.
 *
 * Message self-convergence: a block stops sending once a round has changed next to nothing in it or
 * beside it, and its last messages stand. It starts again if a neighbour stirs. */
#include "segment/belief/solver.h"

#include <string.h>

Solver *
rlx_solver_new (Arena *arena, Isa isa, int columns, int rows)
{
  const size_t n_blocks = (size_t) columns * (size_t) rows;
  Solver *solver = rlx_arena_alloc (arena, 1, sizeof *solver);
  Graph *graph;

  if (!solver)
    return NULL;
  solver->evidence = ISA_KERNELS (rlx_evidence_kernels, isa);
  solver->beliefs = ISA_KERNELS (rlx_belief_kernels, isa);
  graph = &solver->graph;
  graph->columns = columns + 2;
  graph->blocks =
      rlx_arena_alloc (arena, (size_t) graph->columns * (size_t) (rows + 2), sizeof (Macroblock));
  graph->contested = rlx_arena_alloc (arena, n_blocks, sizeof (Macroblock *));
  graph->unsettled = rlx_arena_alloc (arena, n_blocks, sizeof (Macroblock *));
  graph->pool = rlx_arena_alloc (arena, n_blocks * RELAX_MAX_CLASSES, sizeof (LabelScores));
  memset (graph->certain.sent, FULL_SUPPORT, sizeof graph->certain.sent);
  return solver;
}

static void
fill_block (const ByteMap *map, const Macroblock *block, int value)
{
  const ptrdiff_t stride = map->stride;
  uint8_t *row = byte_row (map, block->y) + block->x;

  for (int y = 0; y < BLOCK_SIDE; y++, row += stride)
    memset (row, value, BLOCK_SIDE);
}

/* For a block that has one label left. */
static void
conclude (Graph *graph, Macroblock *block, const Inference *inference)
{
  block->scores[first_of (block->live)] = &graph->certain;
  fill_block (inference->labels, block, first_of (block->live));
  if (inference->confidence)
    fill_block (inference->confidence, block, UINT8_MAX);
}

static void
open_blocks (Solver *solver, const Inference *inference, Rect area, const LabelSet *candidates,
    ptrdiff_t stride)
{
  Graph *graph = &solver->graph;

  graph->unused = graph->pool;
  graph->n_contested = 0;
  for (int row = 0; row <= area.height; row++) {
    for (int column = 0; column <= area.width; column++) {
      Macroblock *block = graph_block (graph, column, row);

      block->stirred = false;
      block->live =
          row < area.height && column < area.width ? candidates[row * stride + column] : 0;
      if (!block->live)
        continue;
      block->x = (area.x + column) * BLOCK_SIDE;
      block->y = (area.y + row) * BLOCK_SIDE;
      if (is_contested (block->live))
        solver->evidence->gather (graph, block, inference->sites, inference->iterations > 0);
      if (is_contested (block->live))
        graph->contested[graph->n_contested++] = block;
      else
        conclude (graph, block, inference);
    }
  }
}

static void
run_round (Solver *solver, const Inference *inference, int n_unsettled, bool first, Effort *effort)
{
  Graph *graph = &solver->graph;

  for (int i = 0; i < n_unsettled; i++) {
    Macroblock *block = graph->unsettled[i];

    block->outcome = (Outcome){ 0 };
    solver->beliefs->send (graph, block, 0, !first);
  }
  for (int i = 0; i < n_unsettled; i++)
    solver->beliefs->send (graph, graph->unsettled[i], 1, true);
  for (int i = 0; i < n_unsettled; i++) {
    Macroblock *block = graph->unsettled[i];

    effort->updates += count_members (block->live) * BLOCK_SIDE * BLOCK_SIDE;
    block->stirred = block->outcome.changes > inference->sites->likelihood->settled_changes;
    block->live = block->outcome.chosen;
    if (!is_contested (block->live))
      conclude (graph, block, inference);
  }
}

/* Returns how many there are. */
static int
list_unsettled (Graph *graph)
{
  int count = 0;

  for (int i = 0; i < graph->n_contested; i++) {
    Macroblock *block = graph->contested[i];
    bool stirred = block->stirred;

    for (Direction direction = 0; direction < DIRECTIONS; direction++)
      stirred |= block[graph_step (graph, direction)].stirred;
    graph->unsettled[count] = block;
    count += stirred & is_contested (block->live);
  }
  for (int i = 0; i < graph->n_contested; i++)
    graph->contested[i]->stirred = false;
  return count;
}

void
rlx_solver_solve (Solver *solver, const Inference *inference, Rect area, const LabelSet *candidates,
    ptrdiff_t stride, Effort *effort)
{
  Graph *graph = &solver->graph;
  const bool propagates = inference->iterations > 0;
  int n_unsettled;

  open_blocks (solver, inference, area, candidates, stride);
  n_unsettled = graph->n_contested;
  memcpy (graph->unsettled, graph->contested, (size_t) n_unsettled * sizeof (Macroblock *));
  for (int round = 0; round < inference->iterations && n_unsettled > 0; round++) {
    run_round (solver, inference, n_unsettled, round == 0, effort);
    n_unsettled = list_unsettled (graph);
    effort->rounds = max_int (effort->rounds, round + 1);
  }
  for (int i = 0; i < graph->n_contested; i++) {
    const Macroblock *block = graph->contested[i];

    if (is_contested (block->live))
      solver->beliefs->decide (graph, block, propagates, inference->labels);
    if (is_contested (block->live) && inference->confidence)
      solver->beliefs->rate (block, propagates, inference->confidence);
  }
}
