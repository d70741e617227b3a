/* SPDX-License-Identifier: MIT */
#include "segment/belief/belief_kernels.h"

#include "base/simd/bytes.h"
#include "base/simd/lanes.h"
#include "segment/belief/field.h"

/* The second colour follows this many runs behind the first, whose messages are by then written
 * but still in the first-level cache. */
#define COLOUR_LAG 2

/* Votes stand in for messages at this many times their score, which gives them about the same sum.
 * A pixel whose neighbours all agree then has full confidence, as it does in a pruned run. */
#define VOTES_FOR_MESSAGES 3
#define CONFIDENCE_PER_SCORE 3

/* The evidence and what the four neighbours sent, which is also left in `heard`. */
VECTOR_INLINE VecU8
belief_in (const Node *node, int at, int phase, bool listens, VecU8 heard[DIRECTIONS])
{
  const int x = phase % 2, y = phase / 2;
  const VecU8 silence = { 0 };

  heard[TO_LEFT] =
      listens ? load_near (&node->sent[TO_RIGHT], sizeof *node, at, x - 1, y) : silence;
  heard[TO_RIGHT] =
      listens ? load_near (&node->sent[TO_LEFT], sizeof *node, at, x + 1, y) : silence;
  heard[TO_ABOVE] =
      listens ? load_near (&node->sent[TO_BELOW], sizeof *node, at, x, y - 1) : silence;
  heard[TO_BELOW] =
      listens ? load_near (&node->sent[TO_ABOVE], sizeof *node, at, x, y + 1) : silence;
  return load_u8 (&node->evidence.phase[phase][at]) + heard[0] + heard[1] + heard[2] + heard[3];
}

/* Under a Potts prior a message depends only on how far a label trails the best, so the work is
 * linear in the labels. */
VECTOR_INLINE void
send (Window *window, int run, const int *ids, int n_ids, int at, int phase, bool listens,
    Outcome *outcome)
{
  VecU8 opinions[RELAX_MAX_CLASSES][DIRECTIONS], floors[DIRECTIONS] = { { 0 } };
  VecU8 top = { 0 }, best = splat_u8 ((uint8_t) first_of (window->live[run]));

  for (int i = 0; i < n_ids; i++) {
    VecU8 heard[DIRECTIONS];
    const VecU8 belief =
        belief_in (&window->labels[ids[i]].nodes[RUN (run)], at, phase, listens, heard);

    best = keep_unless_greater_u8 (best, splat_u8 ((uint8_t) ids[i]), belief, top);
    top = max_u8 (top, belief);
    UNROLLED
    for (int to = 0; to < DIRECTIONS; to++) {
      opinions[i][to] = belief - heard[to];
      floors[to] = max_u8 (floors[to], opinions[i][to]);
    }
  }
  UNROLLED
  for (int to = 0; to < DIRECTIONS; to++)
    floors[to] = sub_saturated_u8 (floors[to], splat_u8 (SUPPORT_REACH));
  for (int i = 0; i < n_ids; i++) {
    Node *node = &window->labels[ids[i]].nodes[RUN (run)];

    UNROLLED
    for (int to = 0; to < DIRECTIONS; to++) {
      const VecU8 above = sub_saturated_u8 (opinions[i][to], floors[to]);

      store_u8 (
          &node->sent[to].phase[phase][at], average_u8 (above, average_u8 (above, (VecU8){ 0 })));
    }
    outcome->chosen |= (LabelSet) any_equal_u8 (best, splat_u8 ((uint8_t) ids[i])) << ids[i];
  }
  outcome->changes += count_unequal_u8 (best, load_u8 (&window->best[RUN (run)].phase[phase][at]));
  store_u8 (&window->best[RUN (run)].phase[phase][at], best);
}

VECTOR_INLINE void
send_run (Window *window, int run, int n_ids, int colour, bool listens, Outcome *total)
{
  LabelSet live = window->live[run];
  Outcome outcome = *total;
  int ids[RELAX_MAX_CLASSES];

  for (int i = 0; i < n_ids; i++, live = without_first (live))
    ids[i] = first_of (live);
  for (int at = 0; at < RUN_BYTES; at += LANES_8) {
    send (window, run, ids, n_ids, at, colour, listens, &outcome);
    send (window, run, ids, n_ids, at, PHASES - 1 - colour, listens, &outcome);
  }
  *total = outcome;
}

VECTOR_INLINE void
update_run (Window *window, int run, int colour, bool listens, Outcome *outcome)
{
  /* Most runs have few labels, and a constant count keeps them in registers. */
  if (outcome->labels == 2)
    send_run (window, run, 2, colour, listens, outcome);
  else if (outcome->labels == 3)
    send_run (window, run, 3, colour, listens, outcome);
  else if (outcome->labels == 4)
    send_run (window, run, 4, colour, listens, outcome);
  else
    send_run (window, run, outcome->labels, colour, listens, outcome);
}

static void
propagate (Window *window, RunSet runs, bool first_round, Outcome *outcomes)
{
  FOR_EACH (run, runs | runs << COLOUR_LAG) {
    if (has_member (runs, run)) {
      outcomes[run] = (Outcome){ .labels = count_bits (window->live[run]) };
      if (first_round)
        update_run (window, run, 0, false, &outcomes[run]);
      else
        update_run (window, run, 0, true, &outcomes[run]);
    }
    if (has_member (runs << COLOUR_LAG, run))
      update_run (window, run - COLOUR_LAG, 1, true, &outcomes[run - COLOUR_LAG]);
  }
}

static void
prune (Window *window, int run, LabelSet labels)
{
  window->live[run] &= ~labels;
  FOR_EACH (id, labels) {
    fill_field (&window->labels[id].nodes[RUN (run)].sent[TO_ABOVE], 0);
    fill_field (&window->labels[id].nodes[RUN (run)].sent[TO_BELOW], 0);
  }
}

/* Back from phases to picture order. */
VECTOR_INLINE void
store_quads (RunMap rows, int at, const VecU8 phases[PHASES])
{
  UNROLLED
  for (int phase = 0; phase < PHASES; phase += 2) {
    const int y = at / PHASE_WIDTH * 2 + phase / 2;
    uint8_t *row = rows[y] + at % PHASE_WIDTH * 2;
    VecU8 zipped[2];

    zip_u8 (phases[phase], phases[phase + 1], zipped);
    store_u8 (row, zipped[0]);
    store_u8 (LANES_8 < WINDOW_WIDTH ? row + LANES_8 : rows[y + 2], zipped[1]);
  }
}

/* The adaptive local prior of equations 3 and 4: for each phase, VOTE_SCORE for each of the eight
 * neighbours whose provisional label is `id`. */
VECTOR_INLINE void
count_votes (VecU8 near[4][4], int id, VecU8 votes[PHASES])
{
  VecU8 ballots[4][4];

  UNROLLED
  for (int y = 0; y < 4; y++) {
    UNROLLED
    for (int x = 0; x < 4; x++)
      ballots[y][x] = (VecU8) (near[y][x] == (uint8_t) id) & VOTE_SCORE;
  }
  sum_regions (ballots, votes);
  UNROLLED
  for (int phase = 0; phase < PHASES; phase++)
    votes[phase] -= ballots[1 + phase / 2][1 + phase % 2];
}

static void
decide (const Window *window, int run, bool propagated, RunMap labels)
{
  for (int at = 0; at < RUN_BYTES; at += LANES_8) {
    VecU8 near[4][4], best[PHASES], top[PHASES] = { { 0 } };

    UNROLLED
    for (int phase = 0; phase < PHASES; phase++)
      best[phase] = splat_u8 ((uint8_t) first_of (window->live[run]));
    load_surroundings (&window->best[RUN (run)], at, near);
    FOR_EACH (id, window->live[run]) {
      const Node *node = &window->labels[id].nodes[RUN (run)];
      VecU8 votes[PHASES], heard[DIRECTIONS];

      count_votes (near, id, votes);
      UNROLLED
      for (int phase = 0; phase < PHASES; phase++) {
        /* The subtraction makes room in the byte. */
        const VecU8 score = propagated ? sub_saturated_u8 (belief_in (node, at, phase, true, heard),
                                             splat_u8 (8 * VOTE_SCORE)) +
                                             votes[phase]
                                       : belief_in (node, at, phase, false, heard);

        best[phase] =
            keep_unless_greater_u8 (best[phase], splat_u8 ((uint8_t) id), score, top[phase]);
        top[phase] = max_u8 (top[phase], score);
      }
    }
    store_quads (labels, at, best);
  }
}

/* The lead in the local posterior of equation 6. A lead in the beliefs would show where a run had
 * stopped a round before its neighbour. */
static void
rate (const Window *window, int run, bool propagated, RunMap confidence)
{
  for (int at = 0; at < RUN_BYTES; at += LANES_8) {
    VecU8 near[4][4], top[PHASES] = { { 0 } }, next[PHASES] = { { 0 } };

    load_surroundings (&window->best[RUN (run)], at, near);
    FOR_EACH (id, window->live[run]) {
      VecU8 votes[PHASES];

      count_votes (near, id, votes);
      UNROLLED
      for (int phase = 0; phase < PHASES; phase++) {
        const VecU8 score =
            load_u8 (&window->labels[id].nodes[RUN (run)].evidence.phase[phase][at]) +
            (propagated ? votes[phase] * VOTES_FOR_MESSAGES : (VecU8){ 0 });

        next[phase] = max_u8 (next[phase], min_u8 (score, top[phase]));
        top[phase] = max_u8 (top[phase], score);
      }
    }
    UNROLLED
    for (int phase = 0; phase < PHASES; phase++)
      top[phase] = min_u8 (top[phase] - next[phase], splat_u8 (UINT8_MAX / CONFIDENCE_PER_SCORE)) *
                   CONFIDENCE_PER_SCORE;
    store_quads (confidence, at, top);
  }
}

static int
count (RunMap labels, int label, int n_rows, uint64_t columns)
{
  int found = 0;

  for (int y = 0; y < n_rows; y++) {
    uint64_t bits = 0;

    UNROLLED
    for (int x = 0; x < WINDOW_WIDTH; x += LANES_8)
      bits |= equal_bits_u8 (load_u8 (labels[y] + x), splat_u8 ((uint8_t) label)) << x;
    found += count_bits (bits & columns);
  }
  return found;
}

const BeliefKernels ISA_NAME (rlx_belief_kernels) = {
  .propagate = propagate,
  .prune = prune,
  .decide = decide,
  .rate = rate,
  .count = count,
};
