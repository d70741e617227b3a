/* SPDX-License-Identifier: MIT */
#include "segment/belief/evidence_kernels.h"

#include "segment/belief/phases.h"
#include "segment/belief/priors.h"
#include "segment/shading/boost_vectors.h"

/* One vector of quads. Pixels share the chroma and the weight of their quad's first phase. */
typedef struct {
  VecI16 value[MAX_PLANES][PHASES], weight[PHASES];
  VecI16 shaded[PHASES]; /* intensity, as it is in the picture */
} QuadValues;

typedef struct {
  View values[MAX_PLANES], weights, boost;
  SpareRows spare[MAX_PLANES + 2];
} Views;

VECTOR_INLINE void
open_views (const Sites *sites, const Macroblock *block, int n_planes, bool pixels, Views *views)
{
  UNROLLED
  for (int plane = 0; plane < n_planes; plane++) {
    views->values[plane] = view_of (sites->values[plane], block,
        pixels ? finest_scale (plane) : SCALE_FULL, views->spare[plane]);
  }
  views->weights = pixels ? view_of_cells (sites->weights, block, views->spare[MAX_PLANES])
                          : view_of (sites->weights, block, SCALE_FULL, views->spare[MAX_PLANES]);
  views->boost = pixels && sites->boost
                     ? view_of_cells (sites->boost, block, views->spare[MAX_PLANES + 1])
                     : (View){ 0 };
}

VECTOR_INLINE void
load_all_phases (View view, int at, VecI16 phases[PHASES])
{
  load_split_square_i16 (view.corner, 2 * view.stride, at, phases);
  load_split_square_i16 (view.corner + view.stride, 2 * view.stride, at, phases + 2);
}

VECTOR_INLINE VecI16
load_cells (View cells, int at)
{
  return load_doubled_square_i16 (cells.corner, cells.stride, at);
}

VECTOR_INLINE void
load_values (const Views *views, int n_planes, bool pixels, int at, QuadValues *quads)
{
  UNROLLED
  for (int plane = 0; plane < n_planes; plane++) {
    const View view = views->values[plane];

    if (pixels && plane)
      quads->value[plane][0] = load_square_i16 (view.corner, view.stride, at);
    else
      load_all_phases (view, at, quads->value[plane]);
  }
  if (!pixels) {
    load_all_phases (views->weights, at, quads->weight);
    return;
  }
  memcpy (quads->shaded, quads->value[0], sizeof quads->shaded);
  quads->weight[0] = load_cells (views->weights, at);
  if (views->boost.corner) {
    const VecI16 boost = load_cells (views->boost, at);

    UNROLLED
    for (int plane = 0; plane < n_planes; plane++) {
      UNROLLED
      for (int phase = 0; phase < PHASES; phase++)
        if (plane == 0 || phase == 0)
          quads->value[plane][phase] = flatten_i16 (quads->value[plane][phase], plane, boost);
    }
  }
}

/* `cost` plus that of a class in one plane. */
VECTOR_INLINE VecI16
add_cost (
    VecI16 cost, const Likelihood *likelihood, int plane, int id, VecI16 distance, VecI16 weight)
{
  const VecU16 steps = multiply_high_u16 (
      (VecU16) abs_i16 (distance), splat_u16 (likelihood->steps_per_unit[plane][id]));
  const VecU16 near = (VecU16) min_i16 ((VecI16) steps, splat_i16 (FURTHEST_STEP));

  return add_saturated_i16 (
      cost, (VecI16) multiply_high_u16 (near * near + steps, (VecU16) weight));
}

VECTOR_INLINE void
cost_quads (const Likelihood *likelihood, const QuadValues *quads, int n_planes, bool pixels,
    int id, VecI16 prior, VecI16 costs[PHASES])
{
  VecI16 shared = prior;

  UNROLLED
  for (int phase = 0; phase < PHASES; phase++) {
    const VecI16 weight = quads->weight[pixels ? 0 : phase];

    if (!pixels || phase == 0) {
      shared = prior;
      UNROLLED
      for (int plane = 1; plane < n_planes; plane++)
        shared = add_cost (shared, likelihood, plane, id,
            quads->value[plane][phase] - likelihood->mean[plane][id], weight);
    }
    costs[phase] = add_cost (
        shared, likelihood, 0, id, quads->value[0][phase] - likelihood->mean[0][id], weight);
  }
}

/* A flanked label is further from a pixel the steeper the slope is that the pixel is on. A thin
 * layer has a plateau, and so has each side of a sharp edge. */
VECTOR_INLINE void
cost_halo (const Likelihood *likelihood, const QuadValues *quads, const Priors *priors, int id,
    int chunk, VecI16 costs[PHASES])
{
  UNROLLED
  for (int phase = 0; phase < PHASES; phase++) {
    const VecI16 slope = slope_at_pixels (&priors->surroundings, chunk, quads->shaded[phase]);
    const VecI16 excess =
        scale_i16 (max_i16 (slope, splat_i16 (likelihood->steepest[id])) - likelihood->steepest[id],
            priors->flanked[id].chunk[chunk]);

    costs[phase] = add_cost (costs[phase], likelihood, 0, id,
        min_i16 (excess, splat_i16 (INT16_MAX / HALO_GAIN)) * HALO_GAIN, quads->weight[0]);
  }
}

/* How well each live label fits each site of one chunk, alone. */
VECTOR_INLINE void
fit_chunk (const Likelihood *likelihood, const Macroblock *block, const Views *views,
    const Priors *priors, int n_planes, bool pixels, int chunk, VecU8 fits[][PHASES][CHUNKS])
{
  VecI16 costs[RELAX_MAX_CLASSES][2][PHASES], least[2][PHASES];

  UNROLLED
  for (int half = 0; half < 2; half++) {
    QuadValues quads;

    load_values (views, n_planes, pixels, (2 * chunk + half) * LANES_16, &quads);
    UNROLLED
    for (int phase = 0; phase < PHASES; phase++)
      least[half][phase] = splat_i16 (INT16_MAX - FULL_FIT);
    FOR_EACH (id, block->live) {
      const int part = 2 * chunk + half;
      VecI16 prior = splat_i16 (likelihood->handicap[id]);

      if (!priors->are_flat)
        prior += priors->cost[id].chunk[part];
      cost_quads (likelihood, &quads, n_planes, pixels, id, prior, costs[id][half]);
      if (pixels && has_member (priors->halos, id))
        cost_halo (likelihood, &quads, priors, id, part, costs[id][half]);
      UNROLLED
      for (int phase = 0; phase < PHASES; phase++)
        least[half][phase] = min_i16 (least[half][phase], costs[id][half][phase]);
    }
  }
  FOR_EACH (id, block->live) {
    UNROLLED
    for (int phase = 0; phase < PHASES; phase++) {
      fits[id][phase][chunk] =
          narrow_saturated_i16 (sub_saturated_i16 (least[0][phase] + FULL_FIT, costs[id][0][phase]),
              sub_saturated_i16 (least[1][phase] + FULL_FIT, costs[id][1][phase]));
    }
  }
}

VECTOR_INLINE void
fit_block (const Sites *sites, const Macroblock *block, int n_planes, bool pixels,
    VecU8 fits[][PHASES][CHUNKS])
{
  Priors priors;
  Views views;

  open_views (sites, block, n_planes, pixels, &views);
  priors.halos = 0;
  priors.are_flat =
      !pixels || (sites->likelihood->coarse_lead == 0 && !sites->likelihood->has_halos);
  if (!priors.are_flat)
    consult_guide (sites, block, &priors);
  for (int chunk = 0; chunk < CHUNKS; chunk++)
    fit_chunk (sites->likelihood, block, &views, &priors, n_planes, pixels, chunk, fits);
}

/* All ones at the sites that lie within the map. */
VECTOR_INLINE VecU8
is_inside (const Sites *sites, const Macroblock *block, int phase, int chunk)
{
  const int width = min_int (sites->width - block->x, BLOCK_SIDE);
  const int height = min_int (sites->height - block->y, BLOCK_SIDE);

  return (
      VecU8) (((VecI8) square_columns () < (int8_t) ((width + 1 - phase % 2) / 2)) &
              ((VecI8) square_rows (chunk * LANES_8) < (int8_t) ((height + 1 - phase / 2) / 2)));
}

/* The second largest. */
VECTOR_INLINE VecU8
runner_up (VecU8 a, VecU8 b, VecU8 c, VecU8 d)
{
  return max_u8 (min_u8 (max_u8 (a, b), max_u8 (c, d)), max_u8 (min_u8 (a, b), min_u8 (c, d)));
}

/* The labels that are near the best at two sites of a quad: a lone one would be outvoted anyway. */
VECTOR_INLINE LabelSet
find_contenders (LabelSet live, VecU8 fits[][PHASES][CHUNKS])
{
  LabelSet found = 0;

  FOR_EACH (id, live) {
    VecU8 most = { 0 };

    UNROLLED
    for (int i = 0; i < CHUNKS; i++)
      most =
          max_u8 (most, runner_up (fits[id][0][i], fits[id][1][i], fits[id][2][i], fits[id][3][i]));
    found |= (LabelSet) any_i8 ((VecI8) most > (int8_t) (FULL_FIT - PRUNING_GAP)) << id;
  }
  return found ? found : live;
}

/* The last frame's label gains on the others where it is remembered. */
VECTOR_INLINE void
hold_past (const Sites *sites, const Macroblock *block, VecU8 fits[][PHASES][CHUNKS])
{
  SpareRows spare;
  const View remembered =
      sites->remembered ? view_of (sites->remembered, block, SCALE_CELL, spare) : (View){ 0 };

  for (int chunk = 0, at = 0; chunk < CHUNKS; chunk++, at += LANES_8) {
    const VecU8 forgotten = remembered.corner ? ~evens_u8 ((VecU8) load_cells (remembered, at),
                                                    (VecU8) load_cells (remembered, at + LANES_16))
                                              : (VecU8){ 0 };
    const VecU8 hold = splat_u8 (sites->likelihood->hold) & ~forgotten;
    VecU8 past[PHASES], top[PHASES] = { { 0 } };

    load_phases (byte_row (sites->past, block->y) + block->x, sites->past->stride, at, past);
    FOR_EACH (id, block->live) {
      UNROLLED
      for (int phase = 0; phase < PHASES; phase++) {
        fits[id][phase][chunk] += hold & (VecU8) (past[phase] == (uint8_t) id);
        top[phase] = max_u8 (top[phase], fits[id][phase][chunk]);
      }
    }
    FOR_EACH (id, block->live) {
      UNROLLED
      for (int phase = 0; phase < PHASES; phase++)
        fits[id][phase][chunk] = sub_saturated_u8 (fits[id][phase][chunk], top[phase] - FULL_FIT);
    }
  }
}

/* Adds the local region to the fits. */
VECTOR_INLINE void
complete (Graph *graph, Macroblock *block, VecU8 fits[][PHASES][CHUNKS])
{
  VecU8 top[PHASES][CHUNKS], best[PHASES][CHUNKS];

  FOR_EACH_VECTOR (phase, chunk) {
    top[phase][chunk] = (VecU8){ 0 };
    best[phase][chunk] = splat_u8 ((uint8_t) first_of (block->live));
  }
  FOR_EACH (id, block->live) {
    LabelScores *scores = block->scores[id] = graph->unused++;
    VecU8 region[PHASES][CHUNKS];

    /* Without the cap, an edge between two classes would pass for the class between them. */
    FOR_EACH_VECTOR (phase, chunk) {
      region[phase][chunk] =
          sub_saturated_u8 (fits[id][phase][chunk], splat_u8 (FULL_FIT - FULL_SUPPORT));
    }
    sum_regions (region);
    FOR_EACH_VECTOR (phase, chunk) {
      const VecU8 evidence = fits[id][phase][chunk] + (region[phase][chunk] >> REGION_SHIFT);

      store_u8 (&scores->evidence.phase[phase][chunk * LANES_8], evidence);
      best[phase][chunk] = keep_unless_greater_u8 (
          best[phase][chunk], splat_u8 ((uint8_t) id), evidence, top[phase][chunk]);
      top[phase][chunk] = max_u8 (top[phase][chunk], evidence);
    }
  }
  memcpy (&block->best, best, sizeof best);
}

/* Beyond the map, what the padding holds must not pass for a region. */
VECTOR_INLINE void
blank_outside (const Sites *sites, const Macroblock *block, VecU8 fits[][PHASES][CHUNKS])
{
  FOR_EACH (id, block->live) {
    FOR_EACH_VECTOR (phase, chunk)
      fits[id][phase][chunk] &= is_inside (sites, block, phase, chunk);
  }
}

static void
gather (Graph *graph, Macroblock *block, const Sites *sites, bool prunes)
{
  const bool overhangs =
      block->x + BLOCK_SIDE > sites->width || block->y + BLOCK_SIDE > sites->height;
  const bool grey = sites->likelihood->n_planes == 1;
  VecU8 fits[RELAX_MAX_CLASSES][PHASES][CHUNKS];

  if (sites->guide && grey)
    fit_block (sites, block, 1, true, fits);
  else if (sites->guide)
    fit_block (sites, block, MAX_PLANES, true, fits);
  else if (grey)
    fit_block (sites, block, 1, false, fits);
  else
    fit_block (sites, block, MAX_PLANES, false, fits);
  if (sites->likelihood->hold)
    hold_past (sites, block, fits);
  if (overhangs)
    blank_outside (sites, block, fits);
  if (prunes)
    block->live = find_contenders (block->live, fits);
  if (is_contested (block->live))
    complete (graph, block, fits);
}

const EvidenceKernels ISA_NAME (rlx_evidence_kernels) = {
  .gather = gather,
};
