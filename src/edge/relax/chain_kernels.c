/* SPDX-License-Identifier: MIT */
#include "edge/relax/chain_kernels.h"

#include "base/simd/bytes.h"
#include "base/simd/floats.h"
#include "edge/model.h"
#include "edge/relax/recall.h"

#define LEAST ((float) SETTLED_BLANK / UINT8_MAX)
#define MOST ((float) SETTLED_EDGE / UINT8_MAX)
#define BEND_STRIDES 4 /* 1, 2, 4 and 8 points either way */

static void
append (Batch *batch, const Chain *chain)
{
  const Batch to = *batch; /* a copy that the stores cannot alias */
  const int last = chain->count - 1;
  int behind = 0;

  for (const Fragment *part = chain->first; part; behind += part->count, part = part->next) {
    const Points from = part->band->points;

    for (int i = part->first, end = i + part->count, at = to.count + behind; i < end;
         i += LANES_32, at += LANES_32) {
      const VecI32 number = at - to.count + lane_numbers_i32 ();

      store_i32 (to.points.x + at, load_i32 (from.x + i));
      store_i32 (to.points.y + at, load_i32 (from.y + i));
      store_i32 (to.points.normal + at, load_i32 (from.normal + i));
      store_f32 (to.points.octaves + at, load_f32 (from.octaves + i));
      store_i32 (to.points.marks + at, load_i32 (from.marks + i));
      store_i32 (to.behind + at, number);
      store_i32 (to.ahead + at, last - number);
    }
  }
  batch->count += chain->count;
}

/* The sum over several strides of 1 - cos of the turn from the point behind to the point ahead.
 * Outlines run on; grass, leaves and noise do not. */
VECTOR_INLINE VecF32
bend_at (const Batch *batch, int i)
{
  const int32_t *normal = batch->points.normal + i;
  const VecI32 behind = load_i32 (batch->behind + i), ahead = load_i32 (batch->ahead + i);
  VecI32 cosines = { 0 };

  UNROLLED
  for (int stride = 1; stride < 1 << BEND_STRIDES; stride *= 2)
    cosines += dot_pairs_i16 (
        (VecI16) select_i32 (behind >= stride, load_i32 (normal - stride), load_i32 (normal)),
        (VecI16) select_i32 (ahead >= stride, load_i32 (normal + stride), load_i32 (normal)));
  return BEND_STRIDES - to_f32 (cosines) * (1.0f / NORMAL_ONE / NORMAL_ONE);
}

VECTOR_INLINE VecF32
probability_of (VecF32 doublings)
{
  const VecF32 odds = rough_exp2_f32 (clamp_f32 (doublings, -16, 16));

  return clamp_f32 (odds / (1 + odds), LEAST, MOST);
}

VECTOR_INLINE VecF32
record_of (VecI32 marks)
{
  return to_f32 (marks >> TRACE_SHIFT & TRACE_RECORD) * (1.0f / TRACE_RECORD);
}

/* In octaves. Having been no edge cannot hide a point that is plainly one now. */
VECTOR_INLINE VecF32
prior_of (const EdgeModel *model, VecI32 marks)
{
  const VecF32 octaves = model->record_octaves * (record_of (marks) - model->neutral_record);
  const VecF32 doubt = to_f32 (~marks >> CLARITY_SHIFT & UINT8_MAX) * (1.0f / UINT8_MAX);

  return select_f32 (marks < MARK_IS_NEW, max_f32 (octaves, octaves * doubt), splat_f32 (0));
}

static void
look_back (const Batch *batch, const ChainRule *rule)
{
  const Points points = batch->points;

  store_i32 (points.x + batch->count, (VecI32){ 0 });
  store_i32 (points.y + batch->count, (VecI32){ 0 });
  store_i32 (points.marks + batch->count, (VecI32){ 0 });
  for (int i = 0; i < batch->count; i += LANES_32) {
    const VecI32 marks = load_i32 (points.marks + i);

    store_i32 (points.marks + i,
        marks | (rule->trails
                        ? recall (rule->trails, (int) batch->scale, rule->sides,
                              load_i32 (points.x + i), load_i32 (points.y + i), marks & LABEL_BITS)
                        : splat_i32 (MARK_IS_NEW)));
  }
}

/* In octaves, by which the edges at some points are narrower than they may be. An edge's width is
 * its height over its steepest slope, which holds for a thin line as it does for a step. */
VECTOR_INLINE VecF32
sharpness_at (const Focus *focus, const Points *points, int i)
{
  const Plane *plane = focus->plane;
  const int shift = PIXEL_SHIFT + (int) focus->scale;
  const VecI32 x = (load_i32 (points->x + i) + PIXEL / 2) >> shift,
               y = (load_i32 (points->y + i) + PIXEL / 2) >> shift;
  const VecI32 upright = (load_i32 (points->marks + i) & 1) != 0,
               normal = load_i32 (points->normal + i);
  const VecF32 part =
      to_f32 (select_i32 (upright, (VecI32) ((VecU32) normal << 16), normal) >> 16) *
      (1.0f / NORMAL_ONE);
  const VecF32 noise =
      focus->noise * to_f32 (gather_i16 (focus->sigma->data,
                         (y << (int) focus->scale) / CELL_SIZE * (int) focus->sigma->stride +
                             (x << (int) focus->scale) / CELL_SIZE));
  VecF32 low = splat_f32 (UNITS_MAX), high = { 0 }, steepest = { 0 }, last = { 0 };

  for (int away = -FOCUS_REACH; away <= FOCUS_REACH; away++) {
    const VecI32 row = clamp_i32 (y + (~upright & away), plane->height - 1);
    const VecF32 value =
        to_f32 (gather_i16 (plane->data, row * (int) plane->stride + x + (upright & away)));

    if (away > -FOCUS_REACH)
      steepest = max_f32 (steepest, max_f32 (value - last, last - value));
    low = min_f32 (low, value);
    high = max_f32 (high, value);
    last = value;
  }
  return rough_log2_f32 (
             focus->widest * max_f32 (steepest - noise - focus->ripple, splat_f32 (1))) -
         rough_log2_f32 (max_f32 ((high - low - noise) * max_f32 (part, -part), splat_f32 (1)));
}

static void
weigh_focus (const Batch *batch, const Focus *focus)
{
  store_i32 (batch->points.normal + batch->count, (VecI32){ 0 });
  for (int i = 0; i < batch->count; i += LANES_32) {
    const VecF32 limit = FOCUS_OCTAVES * sharpness_at (focus, &batch->points, i);
    const VecI32 marks = load_i32 (batch->points.marks + i);

    store_f32 (batch->points.octaves + i, min_f32 (load_f32 (batch->points.octaves + i), limit));
    store_i32 (batch->points.marks + i, marks & ~((limit < 1) & UINT8_MAX << CLARITY_SHIFT));
  }
}

static void
seed (const Batch *shared, const ChainRule *rule)
{
  const EdgeModel model = rlx_edge_model; /* copies that the stores cannot alias */
  const Batch batch = *shared;
  const float bend_cost = rule->bend_cost;

  /* Whatever a vector takes in beyond the last point is a settled chain of one. */
  store_i32 (batch.behind + batch.count, (VecI32){ 0 });
  store_i32 (batch.ahead + batch.count, (VecI32){ 0 });
  store_i32 (batch.points.normal + batch.count, (VecI32){ 0 });
  for (int i = 0; i < batch.count; i += LANES_32) {
    const VecI32 marks = load_i32 (batch.points.marks + i);
    const VecF32 octaves = load_f32 (batch.points.octaves + i) -
                           bend_cost * rough_log2_f32 (bend_at (&batch, i) + model.least_bend);
    const VecF32 prior = prior_of (&model, marks);

    store_f32 (batch.cold + i, probability_of (model.slope * octaves));
    store_f32 (batch.warm + i, probability_of (model.slope * (octaves + prior)));
  }
  store_f32 (batch.cold + batch.count, splat_f32 (LEAST));
  store_f32 (batch.warm + batch.count, splat_f32 (LEAST));
}

/* `both` and `neither` are the weights of equation 5: the probabilities that the two neighbours are
 * edges, and that neither is. One of each supports both labels alike. */
VECTOR_INLINE VecF32
update (VecF32 edge, VecF32 both, VecF32 neither, float contradicted, bool deng_iyengar)
{
  const VecF32 blank = 1 - edge;

  if (deng_iyengar) {
    /* Equations 3 and 4, over one denominator. */
    const VecF32 given_both = edge + blank * contradicted,
                 given_neither = edge * contradicted + blank;

    return edge * (1 - both - neither +
                      (both * given_neither + neither * contradicted * given_both) /
                          (given_both * given_neither));
  }
  /* Equations 6 and 7. */
  edge *= 1 - neither * (1 - contradicted);
  return edge / (edge + blank * (1 - both * (1 - contradicted)));
}

/* The first round takes in settled points too, so that no seed can leave a lone edge or a lone gap.
 * A vector is left out once a round has only copied it, as both columns then hold it. Returns how
 * many points were updated. */
VECTOR_INLINE int
relax_round (Batch *shared, const float *from, int stride, bool is_first, float contradicted,
    bool deng_iyengar)
{
  const Batch batch = *shared;
  const VecF32 beyond = splat_f32 (rlx_edge_model.beyond_the_end);
  int updates = 0, n_restless = 0;

  for (const int32_t *next = batch.restless; next < batch.restless + batch.n_restless; next++) {
    const int i = *next;
    const VecF32 edge = load_f32 (from + i);
    const VecF32 before =
        select_f32 (load_i32 (batch.behind + i) >= stride, load_f32 (from + i - stride), beyond);
    const VecF32 after =
        select_f32 (load_i32 (batch.ahead + i) >= stride, load_f32 (from + i + stride), beyond);
    const VecI32 unsettled =
        is_first ? lane_numbers_i32 () < batch.count - i : (edge > LEAST) & (edge < MOST);
    const VecF32 updated =
        update (edge, before * after, (1 - before) * (1 - after), contradicted, deng_iyengar);

    store_f32 (batch.spare + i, select_f32 (unsettled, clamp_f32 (updated, LEAST, MOST), edge));
    updates += count_bits (mask_bits_32 (unsettled));
    batch.restless[n_restless] = i;
    n_restless += mask_bits_32 (unsettled) != 0;
  }
  shared->n_restless = n_restless;
  return updates;
}

static Effort
relax (Batch *batch, float **column, const ChainRule *rule)
{
  Effort effort = { 0 };

  batch->n_restless = divide_up (batch->count, LANES_32);
  for (int i = 0; i < batch->n_restless; i++)
    batch->restless[i] = i * LANES_32;
  while (effort.rounds < rule->iterations) {
    float *const from = *column;
    const int stride = stride_of_round (effort.rounds, rule->iterations);
    const int updates =
        rule->deng_iyengar
            ? relax_round (batch, from, stride, effort.rounds == 0, rule->contradicted, true)
            : relax_round (batch, from, stride, effort.rounds == 0, rule->contradicted, false);

    if (updates == 0)
      break;
    *column = batch->spare;
    batch->spare = from;
    effort.updates += updates;
    effort.rounds++;
  }
  return effort;
}

/* A record follows the result, or where that hides what a cold start finds, the cold start. A
 * moving point is looked at in every frame and by chance is often found, so it is believed slowly.
 */
static void
mark (const Batch *shared, const float *cold)
{
  const Batch batch = *shared;
  const float usual_pace = rlx_edge_model.record_pace, moving_pace = rlx_edge_model.moving_pace;

  for (int i = 0; i < batch.count; i += LANES_32) {
    const VecI32 marks = load_i32 (batch.points.marks + i), label = marks & LABEL_BITS;
    const VecF32 warm = load_f32 (batch.warm + i), before = record_of (marks);
    const VecF32 result = max_f32 (warm, load_f32 (cold + i));
    const VecF32 pace =
        select_f32 ((result > warm) & (warm < 0.5f) & ((marks & MARK_IS_STILL) == 0),
            splat_f32 (moving_pace), splat_f32 (usual_pace));
    const VecF32 record =
        select_f32 (marks < MARK_IS_NEW, before + pace * (result - before), result);
    /* Away from the middle, or rounding would stop it short of never and always. */
    const VecI32 steps =
        to_i32 (record * (TRACE_RECORD / TRACE_RECORD_STEP) + 0.1f + 0.8f * result);
    const VecI32 probability = to_i32 (UINT8_MAX * warm + 0.5f) & ~LABEL_BITS;

    store_i32 (batch.points.marks + i,
        (marks & MARK_IS_STILL) | probability | label |
            ((probability & TRACE_IS_EDGE) | steps * TRACE_RECORD_STEP | label) << TRACE_SHIFT);
  }
}

static Effort
decide (Batch *batch, const ChainRule *rule)
{
  Effort effort;

  look_back (batch, rule);
  if (rule->focus.plane)
    weigh_focus (batch, &rule->focus);
  seed (batch, rule);
  effort = relax (batch, &batch->warm, rule);
  if (rule->trails)
    effort = add_efforts (effort, relax (batch, &batch->cold, rule));
  mark (batch, rule->trails ? batch->cold : batch->warm);
  return effort;
}

VECTOR_INLINE VecI32
smoothed (const int32_t *positions, VecI32 is_inner)
{
  const VecI32 here = load_i32 (positions);

  return select_i32 (
      is_inner, (load_i32 (positions - 1) + 2 * here + load_i32 (positions + 1) + 2) >> 2, here);
}

static void
give_back (const Batch *shared, int first, Chain *chain)
{
  const VecI32 lanes = lane_numbers_i32 ();
  const Batch batch = *shared;
  VecI32 marks = { 0 };

  for (int i = 0; i < chain->count; i += LANES_32)
    marks |= load_i32 (batch.points.marks + first + i) & (lanes < chain->count - i);
  chain->is_blank = !mask_bits_32 ((marks & UINT8_MAX & ~LABEL_BITS) != 0);
  chain->has_edges = mask_bits_32 ((marks & EDGE_FROM) != 0);
  chain->leaves_trace = mask_bits_32 ((marks >> TRACE_SHIFT & UINT8_MAX & ~LABEL_BITS) != 0);
  if (chain->is_blank && !chain->leaves_trace)
    return;
  for (const Fragment *part = chain->first; part; first += part->count, part = part->next) {
    const Points to = part->band->points;

    for (int i = 0, count = part->count, at = part->first; i < count; i += LANES_32) {
      const VecI32 is_inner =
          (load_i32 (batch.behind + first + i) > 0) & (load_i32 (batch.ahead + first + i) > 0);

      store_first_i32 (to.x + at + i, smoothed (batch.points.x + first + i, is_inner), count - i);
      store_first_i32 (to.y + at + i, smoothed (batch.points.y + first + i, is_inner), count - i);
      store_first_i32 (to.marks + at + i, load_i32 (batch.points.marks + first + i), count - i);
    }
  }
}

const ChainKernels ISA_NAME (
    rlx_chain_kernels) = { .append = append, .decide = decide, .give_back = give_back };
