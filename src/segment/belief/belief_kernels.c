/* SPDX-License-Identifier: MIT */
#include "segment/belief/belief_kernels.h"

#include "segment/belief/phases.h"

/* One label's scores in a block and in the four around it. */
typedef struct {
  LabelScores *own;
  const LabelScores *beyond[DIRECTIONS];
} Hearing;

VECTOR_INLINE Hearing
hearing_of (const Graph *graph, const Macroblock *block, int id)
{
  Hearing hearing = { .own = block->scores[id] };

  UNROLLED
  for (Direction direction = 0; direction < DIRECTIONS; direction++) {
    const Macroblock *other = block + graph_step (graph, direction);
    const LabelScores *const choices[2] = { &graph->silent, other->scores[id] };

    hearing.beyond[direction] = choices[has_member (other->live, id)];
  }
  return hearing;
}

/* The evidence and what the four neighbours sent, which is also left in `heard`. */
VECTOR_INLINE VecU8
belief_in (const Hearing *hearing, int phase, int at, bool listen, VecU8 heard[DIRECTIONS])
{
  VecU8 belief = load_u8 (&hearing->own->evidence.phase[phase][at]);

  UNROLLED
  for (Direction from = 0; from < DIRECTIONS; from++) {
    heard[from] = listen ? load_neighbours (&hearing->own->sent[from ^ 1],
                               &hearing->beyond[from]->sent[from ^ 1], phase, at, from)
                         : (VecU8){ 0 };
    belief += heard[from];
  }
  return belief;
}

/* Under a Potts prior a message depends only on how far a label trails the best, so the work is
 * linear in the labels. */
VECTOR_INLINE void
send_phase (Macroblock *block, const int *ids, const Hearing *hearings, int n_ids, int phase,
    int at, bool listen, Outcome *outcome)
{
  VecU8 opinions[RELAX_MAX_CLASSES][DIRECTIONS], floors[DIRECTIONS] = { { 0 } };
  VecU8 top = { 0 }, best = splat_u8 ((uint8_t) first_of (block->live));

  for (int i = 0; i < n_ids; i++) {
    VecU8 heard[DIRECTIONS];
    const VecU8 belief = belief_in (&hearings[i], phase, at, listen, heard);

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
    UNROLLED
    for (int to = 0; to < DIRECTIONS; to++) {
      const VecU8 above = sub_saturated_u8 (opinions[i][to], floors[to]);

      store_u8 (&hearings[i].own->sent[to].phase[phase][at],
          average_u8 (above, average_u8 (above, (VecU8){ 0 })));
    }
    outcome->chosen |= (LabelSet) any_equal_u8 (best, splat_u8 ((uint8_t) ids[i])) << ids[i];
  }
  outcome->changes += count_unequal_u8 (best, load_u8 (&block->best.phase[phase][at]));
  store_u8 (&block->best.phase[phase][at], best);
}

VECTOR_INLINE void
send_labels (const Graph *graph, Macroblock *block, int n_ids, int colour, bool listen)
{
  LabelSet live = block->live;
  Outcome outcome = block->outcome;
  Hearing hearings[RELAX_MAX_CLASSES];
  int ids[RELAX_MAX_CLASSES];

  for (int i = 0; i < n_ids; i++, live = without_first (live)) {
    ids[i] = first_of (live);
    hearings[i] = hearing_of (graph, block, ids[i]);
  }
  for (int at = 0; at < QUADS; at += LANES_8) {
    send_phase (block, ids, hearings, n_ids, colour, at, listen, &outcome);
    send_phase (block, ids, hearings, n_ids, PHASES - 1 - colour, at, listen, &outcome);
  }
  block->outcome = outcome;
}

VECTOR_INLINE void
send_colour (const Graph *graph, Macroblock *block, int colour, bool listen)
{
  const int n_ids = count_members (block->live);

  /* Most blocks have few labels, and a constant count keeps them in registers. */
  if (n_ids == 2)
    send_labels (graph, block, 2, colour, listen);
  else if (n_ids == 3)
    send_labels (graph, block, 3, colour, listen);
  else
    send_labels (graph, block, n_ids, colour, listen);
}

static void
send (const Graph *graph, Macroblock *block, int colour, bool listen)
{
  if (colour)
    send_colour (graph, block, 1, true);
  else if (listen)
    send_colour (graph, block, 0, true);
  else
    send_colour (graph, block, 0, false);
}

/* The adaptive local prior of equations 3 and 4: VOTE_SCORE for each of the eight neighbours whose
 * provisional label is `id`. */
VECTOR_INLINE void
count_votes (const Macroblock *block, int id, VecU8 votes[PHASES][CHUNKS])
{
  VecU8 ballots[PHASES][CHUNKS];

  FOR_EACH_VECTOR (phase, chunk) {
    ballots[phase][chunk] = votes[phase][chunk] =
        (VecU8) (load_u8 (&block->best.phase[phase][chunk * LANES_8]) == (uint8_t) id) & VOTE_SCORE;
  }
  sum_regions (votes);
  FOR_EACH_VECTOR (phase, chunk)
    votes[phase][chunk] -= ballots[phase][chunk];
}

VECTOR_INLINE void
store_block (const Macroblock *block, VecU8 sites[PHASES][CHUNKS], const ByteMap *map)
{
  uint8_t *const corner = byte_row (map, block->y) + block->x;
  const ptrdiff_t stride = map->stride;

  UNROLLED
  for (int chunk = 0; chunk < CHUNKS; chunk++) {
    const VecU8 phases[PHASES] = { sites[0][chunk], sites[1][chunk], sites[2][chunk],
      sites[3][chunk] };

    store_phases (corner, stride, chunk * LANES_8, phases);
  }
}

static void
decide (const Graph *graph, const Macroblock *block, bool propagated, const ByteMap *map)
{
  VecU8 best[PHASES][CHUNKS], top[PHASES][CHUNKS];

  FOR_EACH_VECTOR (phase, chunk) {
    best[phase][chunk] = propagated ? splat_u8 ((uint8_t) first_of (block->live))
                                    : load_u8 (&block->best.phase[phase][chunk * LANES_8]);
    top[phase][chunk] = (VecU8){ 0 };
  }
  FOR_EACH (id, propagated ? block->live : 0) {
    const Hearing hearing = hearing_of (graph, block, id);
    VecU8 votes[PHASES][CHUNKS], heard[DIRECTIONS];

    count_votes (block, id, votes);
    FOR_EACH_VECTOR (phase, chunk) {
      /* The subtraction makes room in the byte. */
      const VecU8 score =
          sub_saturated_u8 (belief_in (&hearing, phase, chunk * LANES_8, true, heard),
              splat_u8 (8 * VOTE_SCORE)) +
          votes[phase][chunk];

      best[phase][chunk] = keep_unless_greater_u8 (
          best[phase][chunk], splat_u8 ((uint8_t) id), score, top[phase][chunk]);
      top[phase][chunk] = max_u8 (top[phase][chunk], score);
    }
  }
  store_block (block, best, map);
}

/* The lead in the local posterior of equation 6. A lead in the beliefs would show where a block had
 * stopped a round before its neighbour. */
static void
rate (const Macroblock *block, bool propagated, const ByteMap *map)
{
  VecU8 top[PHASES][CHUNKS] = { { { 0 } } }, next[PHASES][CHUNKS] = { { { 0 } } };

  FOR_EACH (id, block->live) {
    VecU8 votes[PHASES][CHUNKS];

    count_votes (block, id, votes);
    FOR_EACH_VECTOR (phase, chunk) {
      const VecU8 score = load_u8 (&block->scores[id]->evidence.phase[phase][chunk * LANES_8]) +
                          (propagated ? votes[phase][chunk] * VOTES_FOR_MESSAGES : (VecU8){ 0 });

      next[phase][chunk] = max_u8 (next[phase][chunk], min_u8 (score, top[phase][chunk]));
      top[phase][chunk] = max_u8 (top[phase][chunk], score);
    }
  }
  FOR_EACH_VECTOR (phase, chunk) {
    top[phase][chunk] = min_u8 (top[phase][chunk] - next[phase][chunk],
                            splat_u8 (UINT8_MAX / CONFIDENCE_PER_SCORE)) *
                        CONFIDENCE_PER_SCORE;
  }
  store_block (block, top, map);
}

const BeliefKernels ISA_NAME (rlx_belief_kernels) = {
  .send = send,
  .decide = decide,
  .rate = rate,
};
