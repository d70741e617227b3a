/* SPDX-License-Identifier: MIT */
#include "segment/belief/evidence_kernels.h"

#include "base/simd/lanes.h"
#include "segment/belief/field.h"

static void
read_cells (Window *window, const Likelihood *likelihood, int run)
{
  const int16_t *restrict sigmas = window->sigmas[run] + window->left / CELL_SIZE;
  const int16_t *restrict remembered = window->remembered[run] + window->left / CELL_SIZE;
  uint32_t weights[RUN_CELLS];
  int16_t moved[RUN_CELLS];

  /* A cell is two lanes of a phase wide. */
  for (int cell = 0; cell < RUN_CELLS; cell++)
    weights[cell] = likelihood_weight (likelihood, sigmas[cell]) * 0x10001u;
  for (int cell = 0; cell < RUN_CELLS; cell++)
    moved[cell] = (int16_t) ~remembered[cell];
  memcpy (window->weight[run], weights, sizeof weights);
  memcpy (window->moved[run], moved, sizeof moved);
  memcpy (window->moved[run] + PHASE_WIDTH, moved, sizeof moved);
}

/* `cost` plus that of a class in one plane. */
VECTOR_INLINE VecI16
add_cost (VecI16 cost, const Likelihood *likelihood, int plane, int id, VecI16 value, VecU16 weight)
{
  const VecU16 steps = multiply_high_u16 ((VecU16) abs_i16 (value - likelihood->mean[plane][id]),
      splat_u16 (likelihood->steps_per_unit[plane][id]));
  const VecU16 near = (VecU16) min_i16 ((VecI16) steps, splat_i16 (FURTHEST_STEP));

  return add_saturated_i16 (cost, (VecI16) multiply_high_u16 (near * near + steps, weight));
}

/* The second largest. */
VECTOR_INLINE VecU8
runner_up (const VecU8 four[PHASES])
{
  return max_u8 (min_u8 (max_u8 (four[0], four[1]), max_u8 (four[2], four[3])),
      max_u8 (min_u8 (four[0], four[1]), min_u8 (four[2], four[3])));
}

/* Fits one vector of quads, `at` into a run. Returns the labels that are near the best in
 * two pixels of a quad: a lone pixel would be outvoted anyway. */
VECTOR_INLINE LabelSet
fit_quads (Window *window, const Likelihood *likelihood, int n_planes, int run, int at)
{
  VecI16 luma[PHASES][2], chroma[MAX_PLANES][2], least[PHASES][2],
      costs[RELAX_MAX_CLASSES][PHASES][2];
  VecU16 weight[2];
  LabelSet supported = 0;

  UNROLLED
  for (int half = 0; half < 2; half++) {
    const int quad = at + half * LANES_16, x = quad % PHASE_WIDTH;
    const int y = run * RUN_HEIGHT / 2 + quad / PHASE_WIDTH;

    weight[half] = load_u16 (window->weight[run] + x);
    UNROLLED
    for (int plane = 1; plane < n_planes; plane++)
      chroma[plane][half] = load_i16 (window->rows[plane][y] + window->left / 2 + x);
    UNROLLED
    for (int phase = 0; phase < PHASES; phase++) {
      const int16_t *row = window->rows[0][2 * y + phase / 2] + window->left + 2 * x;
      const VecI16 left = load_i16 (row), right = load_i16 (row + LANES_16);

      luma[phase][half] = phase % 2 ? odds_i16 (left, right) : evens_i16 (left, right);
      least[phase][half] = splat_i16 (INT16_MAX - FULL_FIT);
    }
  }

  FOR_EACH (id, window->live[run]) {
    UNROLLED
    for (int half = 0; half < 2; half++) {
      VecI16 shared = splat_i16 (likelihood->handicap[id]);

      UNROLLED
      for (int plane = 1; plane < n_planes; plane++)
        shared = add_cost (shared, likelihood, plane, id, chroma[plane][half], weight[half]);
      UNROLLED
      for (int phase = 0; phase < PHASES; phase++) {
        costs[id][phase][half] =
            add_cost (shared, likelihood, 0, id, luma[phase][half], weight[half]);
        least[phase][half] = min_i16 (least[phase][half], costs[id][phase][half]);
      }
    }
  }

  FOR_EACH (id, window->live[run]) {
    VecU8 fits[PHASES];

    UNROLLED
    for (int phase = 0; phase < PHASES; phase++) {
      fits[phase] = narrow_saturated_i16 (least[phase][0] + FULL_FIT - costs[id][phase][0],
          least[phase][1] + FULL_FIT - costs[id][phase][1]);
      store_u8 (&window->labels[id].fit[RUN (run)].phase[phase][at], fits[phase]);
    }
    supported |= (LabelSet) any_i8 ((VecI8) runner_up (fits) > FULL_FIT - PRUNING_GAP) << id;
  }
  return supported;
}

static RunSet
fit (Window *window, const Likelihood *likelihood, bool prunes)
{
  RunSet listed = 0, contested = 0;

  for (int run = 0; run < window->n_runs; run++)
    listed |= (RunSet) is_contested (window->live[run]) << run;
  FOR_EACH (run, listed)
    read_cells (window, likelihood, run);
  FOR_EACH (run, listed) {
    LabelSet live = 0;

    for (int at = 0; at < RUN_BYTES; at += LANES_8) {
      live |= likelihood->n_planes == 1 ? fit_quads (window, likelihood, 1, run, at)
                                        : fit_quads (window, likelihood, MAX_PLANES, run, at);
    }
    if (prunes && live)
      window->live[run] = live;
    contested |= (RunSet) is_contested (window->live[run]) << run;
  }
  return contested;
}

/* Writes what a contested run will read of `labels` in the run above or below it, which either
 * lacks them or has no others. */
static void
fill_neighbour (Window *window, int run, Direction sends, LabelSet labels)
{
  const LabelSet live = run >= 0 && run < window->n_runs ? window->live[run] : 0;

  if (is_contested (live))
    labels &= ~live;
  else if (live)
    fill_field (&window->best[RUN (run)], (uint8_t) first_of (live));
  FOR_EACH (id, labels) {
    const bool wins = has_member (live, id);

    fill_field (&window->labels[id].fit[RUN (run)], wins ? FULL_FIT : 0);
    fill_field (&window->labels[id].nodes[RUN (run)].sent[sends], wins ? FULL_SUPPORT : 0);
  }
}

VECTOR_INLINE void
gather_quads (Window *window, int run, int at)
{
  const uint8_t *const *rows = &window->past[run * RUN_HEIGHT + at / PHASE_WIDTH * 2];
  VecU8 past[PHASES];

  UNROLLED
  for (int phase = 0; phase < PHASES; phase++) {
    const uint8_t *row = rows[phase / 2] + window->left + at % PHASE_WIDTH * 2;
    const VecU8 first = load_u8 (row);
    const VecU8 second =
        load_u8 (LANES_8 < WINDOW_WIDTH ? row + LANES_8 : rows[phase / 2 + 2] + window->left);

    past[phase] = (phase % 2 ? odds_u8 (first, second) : evens_u8 (first, second)) |
                  load_u8 (window->moved[run] + at);
    store_u8 (&window->best[RUN (run)].phase[phase][at], past[phase]);
  }

  FOR_EACH (id, window->live[run]) {
    LabelFields *label = &window->labels[id];
    VecU8 near[4][4], region[PHASES];

    /* Without the cap, an edge between two classes would pass for the class between them. */
    load_surroundings (&label->fit[RUN (run)], at, near);
    UNROLLED
    for (int y = 0; y < 4; y++) {
      UNROLLED
      for (int x = 0; x < 4; x++)
        near[y][x] = sub_saturated_u8 (near[y][x], splat_u8 (FULL_FIT - FULL_SUPPORT));
    }
    sum_regions (near, region);
    UNROLLED
    for (int phase = 0; phase < PHASES; phase++) {
      const VecU8 held = (VecU8) (past[phase] == (uint8_t) id) & HOLD_SCORE;

      store_u8 (&label->nodes[RUN (run)].evidence.phase[phase][at],
          load_u8 (&label->fit[RUN (run)].phase[phase][at]) + (region[phase] >> REGION_SHIFT) +
              held);
    }
  }
}

VECTOR_INLINE VecI8
is_outside (VecI8 place, int first, int size)
{
  return (place < (int8_t) max_int (first, 0)) |
         (place >= (int8_t) min_int (first + size, INT8_MAX));
}

/* Beyond the frame every label fits alike. The last pixel is repeated there, and its noise would
 * otherwise pass for a region. */
static void
blank_outside (Window *window, int run)
{
  const Rect *frame = &window->frame;

  for (int at = 0; at < RUN_BYTES; at += LANES_8) {
    const VecU8 quad = (VecU8){ EACH_LANE_8 (LANE_SAME) } + (uint8_t) at;

    for (int phase = 0; phase < PHASES; phase++) {
      const VecU8 x = quad % PHASE_WIDTH * 2 + (uint8_t) (phase % 2);
      const VecU8 y = quad / PHASE_WIDTH * 2 + (uint8_t) (run * RUN_HEIGHT + phase / 2);
      const VecI8 outside = is_outside ((VecI8) x, frame->x, frame->width) |
                            is_outside ((VecI8) y, frame->y, frame->height);

      FOR_EACH (id, window->live[run]) {
        uint8_t *fit = &window->labels[id].fit[RUN (run)].phase[phase][at];

        store_u8 (fit, select_u8 (outside, splat_u8 (FULL_FIT), load_u8 (fit)));
      }
    }
  }
}

static void
gather (Window *window, RunSet contested)
{
  const Rect *frame = &window->frame;
  const bool overhangs = frame->x > 0 || frame->x + frame->width < WINDOW_WIDTH;

  FOR_EACH (run, contested) {
    if (overhangs || run * RUN_HEIGHT < frame->y ||
        (run + 1) * RUN_HEIGHT > frame->y + frame->height)
      blank_outside (window, run);
  }
  FOR_EACH (run, contested) {
    fill_neighbour (window, run - 1, TO_BELOW, window->live[run]);
    fill_neighbour (window, run + 1, TO_ABOVE, window->live[run]);
  }
  FOR_EACH (run, contested) {
    for (int at = 0; at < RUN_BYTES; at += LANES_8)
      gather_quads (window, run, at);
  }
}

const EvidenceKernels ISA_NAME (rlx_evidence_kernels) = {
  .fit = fit,
  .gather = gather,
};
