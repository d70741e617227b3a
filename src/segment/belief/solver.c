/* SPDX-License-Identifier: MIT */
#include "segment/belief/solver.h"

Solver
rlx_solver_for (Isa isa)
{
  return (Solver){
    .shortlist = ISA_KERNELS (rlx_shortlist_kernels, isa),
    .evidence = ISA_KERNELS (rlx_evidence_kernels, isa),
    .beliefs = ISA_KERNELS (rlx_belief_kernels, isa),
  };
}

/* The paper's two strategies, as reconstructed from its abstract.
 *
 * Adaptive label pruning: a label leaves a run when the values rule it out, when it fits nowhere,
 * or when no pixel has chosen it in a round. A run with one label left is done.
 *
 * Message self-convergence: a run stops sending once a round has changed next to nothing in it or
 * beside it, and its last messages stand. It starts again if a neighbour stirs. */
void
rlx_solver_solve (const Solver *solver, Window *window, const Likelihood *likelihood,
    int iterations, Effort *effort)
{
  RunSet contested, unsettled;

  solver->shortlist->shortlist (window, likelihood);
  contested = solver->evidence->fit (window, likelihood, iterations > 0);
  solver->evidence->gather (window, contested);
  unsettled = contested;
  for (int round = 0; round < iterations && unsettled; round++) {
    Outcome outcomes[MAX_RUNS];
    RunSet restless = 0;

    solver->beliefs->propagate (window, unsettled, round == 0, outcomes);
    FOR_EACH (run, unsettled) {
      const LabelSet unchosen = window->live[run] & ~outcomes[run].chosen;

      effort->updates += outcomes[run].labels * WINDOW_WIDTH * RUN_HEIGHT;
      restless |= (RunSet) (outcomes[run].changes > likelihood->settled_changes) << run;
      if (unchosen) {
        solver->beliefs->prune (window, run, unchosen);
        contested &= ~((RunSet) !is_contested (window->live[run]) << run);
      }
    }
    effort->rounds = max_int (effort->rounds, round + 1);
    unsettled = contested & (restless | restless << 1 | restless >> 1);
  }
}
