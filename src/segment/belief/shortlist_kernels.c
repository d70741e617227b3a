/* SPDX-License-Identifier: MIT */
#include "segment/belief/shortlist_kernels.h"

#include <float.h>

#include "base/simd/lanes.h"

/* Runs that share a shortlist. Fewer make it tighter, more make it cheaper. */
#define SHORTLIST_RUNS 6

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
      /* The next window lies to the right, in more rows than the processor follows by itself. */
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
      parabolas->curvature[plane][id] = steps * steps * (likelihood->weight / 65536);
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

const ShortlistKernels ISA_NAME (rlx_shortlist_kernels) = {
  .shortlist = shortlist,
};
