#include "segment/evidence_kernels.h"

#include <float.h>

#include "segment/field.h"
#include "simd/lanes.h"

/* Runs that share a shortlist. Fewer make it tighter, more make it cheaper. */
#define SHORTLIST_RUNS 3

typedef struct {
  float end[2][MAX_PLANES]; /* the lowest and highest value in each plane */
} Box;

VECTOR_INLINE void
find_range (const int16_t *const *rows, int n_rows, int left, int width, Box *box, int plane)
{
  VecI16 low = splat_i16 (UNITS_MAX), high = { 0 };

  for (int y = 0; y < n_rows; y++) {
    UNROLLED
    for (int x = left; x < left + width; x += LANES_16) {
      __builtin_prefetch (rows[y] + x + width, 0, 2);
      low = min_i16 (low, load_i16 (rows[y] + x));
      high = max_i16 (high, load_i16 (rows[y] + x));
    }
  }
  box->end[0][plane] = (float) least_lane_i16 (low);
  box->end[1][plane] = (float) (UNITS_MAX - least_lane_i16 (UNITS_MAX - high));
}

/* The classes as floats, one to a lane, with costs in scores at the least weight. */
typedef struct {
  int n_lanes;
  float mean[MAX_PLANES][RELAX_MAX_CLASSES], curvature[MAX_PLANES][RELAX_MAX_CLASSES];
  float handicap[RELAX_MAX_CLASSES];
} Parabolas;

static void
make_parabolas (const Likelihood *likelihood, Parabolas *parabolas)
{
  parabolas->n_lanes = round_up (RELAX_MAX_CLASSES - __builtin_clz (likelihood->active), LANES_32);
  for (int plane = 0; plane < likelihood->n_planes; plane++) {
    for (int id = 0; id < RELAX_MAX_CLASSES; id++) {
      const float steps = (float) likelihood->steps_per_unit[plane][id] / 65536;

      parabolas->mean[plane][id] = likelihood->mean[plane][id];
      parabolas->curvature[plane][id] = steps * steps * ((float) likelihood->weight[1] / 65536);
    }
  }
  for (int id = 0; id < RELAX_MAX_CLASSES; id++)
    parabolas->handicap[id] = likelihood->handicap[id];
}

VECTOR_INLINE VecF32
lane_costs (const Parabolas *parabolas, int plane, int first, VecF32 value)
{
  const VecF32 distance = value - load_f32 (parabolas->mean[plane] + first);

  return distance * distance * load_f32 (parabolas->curvature[plane] + first);
}

VECTOR_INLINE int
best_class_at (const Parabolas *parabolas, int n_planes, LabelSet among, const float *point)
{
  float costs[RELAX_MAX_CLASSES], least = FLT_MAX;
  int best = 0;

  for (int first = 0; first < parabolas->n_lanes; first += LANES_32) {
    VecF32 cost = load_f32 (parabolas->handicap + first);

    for (int plane = 0; plane < n_planes; plane++)
      cost += lane_costs (parabolas, plane, first, splat_f32 (point[plane]));
    store_f32 (costs + first, cost);
  }
  FOR_EACH (id, among) {
    best = costs[id] < least ? id : best;
    least = costs[id] < least ? costs[id] : least;
  }
  return best;
}

/* The classes that come within reach of `rival` somewhere in the box. In each plane a class does
 * best at one end or near its own mean. */
VECTOR_INLINE LabelSet
within_reach (const Parabolas *parabolas, int n_planes, int rival, const Box *box)
{
  LabelSet found = 0;

  for (int first = 0; first < parabolas->n_lanes; first += LANES_32) {
    VecF32 behind = load_f32 (parabolas->handicap + first) - parabolas->handicap[rival];

    for (int plane = 0; plane < n_planes; plane++) {
      const VecF32 low = splat_f32 (box->end[0][plane]), high = splat_f32 (box->end[1][plane]);
      const VecF32 places[3] = { low, high,
        min_f32 (max_f32 (load_f32 (parabolas->mean[plane] + first), low), high) };
      VecF32 least = splat_f32 (FLT_MAX);

      UNROLLED
      for (int i = 0; i < 3; i++) {
        const VecF32 distance = places[i] - parabolas->mean[plane][rival];

        least = min_f32 (least, lane_costs (parabolas, plane, first, places[i]) -
                                    distance * distance * parabolas->curvature[plane][rival]);
      }
      behind += least;
    }
    found |= mask_bits_32 (behind < (float) PRUNING_GAP) << first;
  }
  return found;
}

static void
shortlist (Window *window, const Likelihood *likelihood)
{
  const int n_planes = likelihood->n_planes;
  Parabolas parabolas;

  make_parabolas (likelihood, &parabolas);
  for (int first = 0; first < window->n_runs; first += SHORTLIST_RUNS) {
    const int n_runs = min_int (SHORTLIST_RUNS, window->n_runs - first);
    LabelSet live = likelihood->active;
    Box box = { 0 };

    find_range (&window->rows[0][first * RUN_HEIGHT], n_runs * RUN_HEIGHT, window->left,
        WINDOW_WIDTH, &box, 0);
    for (int plane = 1; plane < n_planes; plane++)
      find_range (&window->rows[plane][first * RUN_HEIGHT / 2], n_runs * RUN_HEIGHT / 2,
          window->left / 2, PHASE_WIDTH, &box, plane);
    for (int end = 0; end < 2 && is_contested (live); end++)
      live &= within_reach (
          &parabolas, n_planes, best_class_at (&parabolas, n_planes, live, box.end[end]), &box);
    for (int run = first; run < first + n_runs; run++)
      window->live[run] = live;
  }
}

static void
read_ages (Window *window, const Likelihood *likelihood, int run)
{
  const int16_t *restrict ages = window->ages[run] + window->left / CELL_SIZE;
  uint32_t weights[RUN_CELLS];
  int16_t moved[RUN_CELLS];

  /* A cell is two lanes of a phase wide. */
  for (int cell = 0; cell < RUN_CELLS; cell++)
    weights[cell] = likelihood->weight[ages[cell]] * 0x10001u;
  for (int cell = 0; cell < RUN_CELLS; cell++)
    moved[cell] = (int16_t) - (ages[cell] == 1);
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

VECTOR_INLINE VecU8
runner_up (const VecU8 four[PHASES])
{
  return max_u8 (min_u8 (max_u8 (four[0], four[1]), max_u8 (four[2], four[3])),
      max_u8 (min_u8 (four[0], four[1]), min_u8 (four[2], four[3])));
}

/* Fits one vector of quads, `at` into a run. Returns the labels that are within reach. */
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
    read_ages (window, likelihood, run);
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
    const bool wins = live >> id & 1;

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
  .shortlist = shortlist,
  .fit = fit,
  .gather = gather,
};
