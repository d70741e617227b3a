/* SPDX-License-Identifier: MIT */
#include "edge/relax/relaxer.h"

/* At least. A batch's columns stay in the nearest cache through every round. */
#define BATCH_POINTS 1024
#define CHAINS_PER_TASK 128
#define MOST_TASKS 64

struct ChainRelaxer {
  const Compute *compute;
  const ChainKernels *kernels;
  Batch *batches; /* one for each worker */

  const ChainList *list;
  ChainRule rule;
  int n_tasks;
  int starts[LINE_SCALES + 1]; /* of the chains of each scale */
  Effort efforts[MOST_TASKS];
};

static void *
new_column (Arena *arena)
{
  const int margin = WIDEST_STRIDE + MAX_VECTOR_BYTES;
  float *column =
      rlx_arena_alloc (arena, BATCH_POINTS + LONGEST_CHAIN + 2 * margin, sizeof *column);

  return column ? column + margin : NULL;
}

ChainRelaxer *
rlx_chain_relaxer_new (Arena *arena, const Compute *compute)
{
  ChainRelaxer *relaxer = rlx_arena_alloc (arena, 1, sizeof *relaxer);
  Batch *batches = rlx_arena_alloc (arena, (size_t) compute->workers.capacity, sizeof *batches);

  if (arena->failed)
    return NULL;
  relaxer->compute = compute;
  relaxer->kernels = ISA_KERNELS (rlx_chain_kernels, compute->isa);
  relaxer->batches = batches;
  for (int worker = 0; worker < compute->workers.capacity; worker++)
    batches[worker] = (Batch){
      .points = { new_column (arena), new_column (arena), new_column (arena), new_column (arena),
          new_column (arena) },
      .cold = new_column (arena),
      .warm = new_column (arena),
      .behind = new_column (arena),
      .ahead = new_column (arena),
      .spare = new_column (arena),
      .restless = new_column (arena),
    };
  return relaxer;
}

/* Relaxes the chains from `*chain` on that make one batch, and moves past them. */
static Effort
relax_batch (const ChainRelaxer *relaxer, Batch batch, Chain **chain, Chain *end)
{
  const ChainKernels *kernels = relaxer->kernels;
  Chain *first = *chain;
  Effort effort;

  batch.scale = first->scale;
  for (; *chain < end && batch.count < BATCH_POINTS; ++*chain) {
    prefetch_later_chain (*chain, end);
    kernels->append (&batch, *chain);
  }
  effort = kernels->decide (&batch, &relaxer->rule);
  for (int at = 0; first < *chain; at += first->count, first++)
    kernels->give_back (&batch, at, first);
  return effort;
}

/* A task takes the same share of each scale, and so stays in one part of the picture. */
static void
relax_task (void *context, int task, int worker)
{
  ChainRelaxer *relaxer = context;
  Effort effort = { 0 };

  for (const int *start = relaxer->starts; start < relaxer->starts + LINE_SCALES; start++) {
    const Band share = rlx_band (start[1] - start[0], 1, task, relaxer->n_tasks);
    Chain *const chains = relaxer->list->chains + *start, *chain = chains + share.first;

    while (chain < chains + share.end)
      effort = add_efforts (
          effort, relax_batch (relaxer, relaxer->batches[worker], &chain, chains + share.end));
  }
  relaxer->efforts[task] = effort;
}

/* A line may go on or end, so of the eight labellings of three points the dictionary permits six:
 * all but a lone edge and a lone gap. By equations 8 and 9, each of those two comes from the three
 * with its centre, by one error in either neighbour or by errors in both. */
ChainRule
rlx_chain_rule (const RelaxSettings *settings)
{
  const double p_e = settings->update == RELAX_UPDATE_KITTLER_HANCOCK ? 0 : settings->p_e;

  return (ChainRule){ .deng_iyengar = settings->update == RELAX_UPDATE_DENG_IYENGAR,
    .contradicted = (float) (2 * p_e * (1 - p_e) + p_e * p_e),
    .iterations = settings->iterations };
}

Effort
rlx_chains_relax (ChainRelaxer *relaxer, const ChainList *list, const ChainRule *rule)
{
  Effort effort = { 0 };

  relaxer->list = list;
  relaxer->rule = *rule;
  for (int scale = 0, end = 0; scale < LINE_SCALES; relaxer->starts[++scale] = end) {
    while (end < list->count && (int) list->chains[end].scale == scale)
      end++;
  }
  relaxer->n_tasks = min_int (divide_up (list->count, CHAINS_PER_TASK), MOST_TASKS);
  rlx_workers_run (&relaxer->compute->workers, relaxer->n_tasks, relax_task, relaxer);
  for (int task = 0; task < relaxer->n_tasks; task++)
    effort = add_efforts (effort, relaxer->efforts[task]);
  return effort;
}
