/* SPDX-License-Identifier: MIT */
/* The light is a sum of products of polynomials, fitted by reweighted least squares to the
 * differences between nearby points. Pairs that straddle a boundary drop out by their weight.
 *
 * The first rounds let the light bend freely, so that it can follow a shadow's edge. The last ones
 * keep only the terms that have proved large, and also draw each point towards the peak of the
 * histogram that it belongs to, which ties together the parts of a surface that do not touch. */
#include "segment/shading/light_fit.h"

#include <math.h>
#include <string.h>

#include "segment/shading/peaks.h"

#define DEGREES 16          /* on the longer side */
#define POINTS_PER_DEGREE 2 /* at least */
#define SUPPLE_ROUNDS 13
#define ROUNDS (SUPPLE_ROUNDS + 17)
#define CONJUGATE_STEPS 6

/* How much the light may at first change from point to point, as a share of itself, and how much
 * of that doubt is left after each round. A pair joins once it can be off by no more than the
 * last. */
#define FIRST_SLACK 0.09f
#define SLACK_KEPT 0.67f
#define MOST_SLACK 0.064f
#define PAIR_SPREAD 3 /* variances, within which a pair counts fully */

/* The size expected of a term of degree 4, in the first rounds and in the last. It falls with the
 * fourth power of the degree. */
#define SUPPLE_SIZE 0.4f
#define STIFF_SIZE 0.0004f
/* And this share of the squares of the terms around it is added to its variance. */
#define PROVEN_SHARE 0.05f

/* The tie of a point to its peak, in precisions, and how many steps of the mean shift it is off. */
#define PEAK_WEIGHT 0.018f
#define PEAK_STEPS 4.8f

typedef struct {
  _Alignas(MAX_VECTOR_BYTES) float at[DEGREES][DEGREES]; /* by the degree down, then across */
} Terms;

/* Orthonormal polynomials on the points of one axis. */
typedef struct {
  _Alignas(MAX_VECTOR_BYTES) float by_degree[DEGREES * MOST_GRID_STRIDE];
  float by_point[GRID_SIDE][DEGREES];
  float strain[PAIR_DISTANCES][DEGREES]; /* the sum of the squared differences in its pairs */
} Basis;

struct LightFit {
  const LightKernels *kernels;
  LightGrid grid;
  Basis across, down;
  Terms shape; /* each term's expected variance, for a size of 1 */

  const Observation *seen;
  int round;
  Terms terms;
  Springs springs;
  GridValues light, residual, from_peaks, step, forces;
  _Alignas(MAX_VECTOR_BYTES) float between[DEGREES * MOST_GRID_STRIDE];
};

/* Stieltjes's recurrence, which has no middle term on points that are symmetric. */
static void
make_basis (Basis *basis, int n_points, int stride)
{
  const int n_degrees = min_int (DEGREES, n_points / POINTS_PER_DEGREE + 1);
  double last[GRID_SIDE] = { 0 }, now[GRID_SIDE];

  for (int i = 0; i < n_points; i++)
    now[i] = 1;
  for (int degree = 0; degree < n_degrees; degree++) {
    double squares = 0;

    for (int i = 0; i < n_points; i++)
      squares += now[i] * now[i];
    for (int i = 0; i < n_points; i++) {
      const double value = now[i] / sqrt (squares);

      basis->by_degree[degree * stride + i] = basis->by_point[i][degree] = (float) value;
      now[i] = (i - (n_points - 1) / 2.0) * value - sqrt (squares) * last[i];
      last[i] = value;
    }
    for (int kind = 0, apart = 1; kind < PAIR_DISTANCES; kind++, apart *= 2) {
      for (int i = apart; i < n_points; i++)
        basis->strain[kind][degree] += (float) pow (last[i] - last[i - apart], 2);
    }
  }
}

LightFit *
rlx_light_fit_new (Arena *arena, Isa isa, const LightGrid *grid)
{
  const int longest = max_int (grid->width, grid->height);
  LightFit *fit = rlx_arena_alloc (arena, 1, sizeof *fit);

  if (!fit)
    return NULL;
  fit->kernels = ISA_KERNELS (rlx_light_kernels, isa);
  fit->grid = *grid;
  make_basis (&fit->across, grid->width, grid->stride);
  make_basis (&fit->down, grid->height, MOST_GRID_STRIDE);
  for (int j = 0; j < DEGREES; j++) {
    for (int i = 0; i < DEGREES; i++) {
      const float degree = (float) longest * hypotf ((float) i / (float) grid->width,
                                                 (float) j / (float) grid->height);

      fit->shape.at[j][i] = (float) (grid->width * grid->height) * powf (4 / fmaxf (degree, 1), 8);
    }
  }
  for (int kind = 0; kind < PAIR_KINDS; kind++)
    fit->springs.offsets[kind] = (kind % 2 ? grid->stride : 1) << kind / 2;
  return fit;
}

static void
expand (LightFit *fit, const Terms *terms, GridValues *values)
{
  const LightGrid *grid = &fit->grid;

  fit->kernels->multiply (
      terms->at[0], DEGREES, fit->across.by_degree, DEGREES, DEGREES, grid->stride, fit->between);
  fit->kernels->multiply (fit->down.by_point[0], DEGREES, fit->between, grid->height, DEGREES,
      grid->stride, values->at);
}

static void
project (LightFit *fit, const GridValues *values, Terms *terms)
{
  const LightGrid *grid = &fit->grid;

  fit->kernels->multiply (fit->down.by_degree, MOST_GRID_STRIDE, values->at, DEGREES, grid->height,
      grid->stride, fit->between);
  fit->kernels->multiply (fit->between, grid->stride, fit->across.by_point[0], DEGREES, grid->width,
      DEGREES, terms->at[0]);
}

static float
mean_of (LightFit *fit, const GridValues *values)
{
  const LightGrid *grid = &fit->grid;
  float sum = 0;

  /* The polynomial of degree 0 is a constant. */
  fit->kernels->multiply (
      fit->down.by_degree, 0, values->at, 1, grid->height, grid->stride, fit->between);
  for (int x = 0; x < grid->width; x++)
    sum += fit->between[x];
  return sum * fit->down.by_degree[0] / (float) grid->width;
}

static float
dot (const Terms *a, const Terms *b)
{
  float columns[DEGREES] = { 0 }, sum = 0;

  for (int j = 0; j < DEGREES; j++) {
    for (int i = 0; i < DEGREES; i++)
      columns[i] += a->at[j][i] * b->at[j][i];
  }
  for (int i = 0; i < DEGREES; i++)
    sum += columns[i];
  return sum;
}

#define FOR_EACH_TERM(j, i)               \
  for (int (j) = 0; (j) < DEGREES; (j)++) \
    for (int (i) = 0; (i) < DEGREES; (i)++)

static void
tie_springs (LightFit *fit)
{
  const Observation *seen = fit->seen;
  const float slack = FIRST_SLACK * powf (SLACK_KEPT, (float) fit->round);
  const int count = grid_size (&fit->grid);
  const bool to_peaks = fit->round >= SUPPLE_ROUNDS;
  Springs *springs = &fit->springs;

  if (to_peaks)
    rlx_peaks_offsets (&fit->grid, seen, &fit->light, &fit->from_peaks);
  for (int i = 0; i < count; i++) {
    fit->residual.at[i] = seen->brightness.at[i] - fit->light.at[i];
    fit->from_peaks.at[i] *= (float) to_peaks * PEAK_STEPS;
    springs->anchors.at[i] =
        (float) to_peaks * PEAK_WEIGHT * seen->usable.at[i] / seen->variance.at[i];
  }
  for (springs->n_kinds = 0; springs->n_kinds < PAIR_KINDS; springs->n_kinds++) {
    const int kind = springs->n_kinds;
    const float own_slack = slack * (float) (1 << kind / 2);

    if (own_slack > MOST_SLACK && kind > 1)
      break;
    fit->kernels->tie (seen, fit->residual.at, count, springs->offsets[kind], PAIR_SPREAD,
        own_slack * own_slack, springs->pairs[kind].at);
  }
}

/* The precision of the belief that each term is zero. */
static void
find_priors (const LightFit *fit, Terms *priors)
{
  const float size = fit->round < SUPPLE_ROUNDS ? SUPPLE_SIZE : STIFF_SIZE;
  float squares[DEGREES + 2][DEGREES + 2] = { { 0 } };

  FOR_EACH_TERM (j, i)
    squares[j + 1][i + 1] = fit->terms.at[j][i] * fit->terms.at[j][i];
  FOR_EACH_TERM (j, i) {
    float around = 0;

    for (int near = 0; near < 9; near++)
      around += squares[j + near / 3][i + near % 3];
    priors->at[j][i] = 1 / (size * size * fit->shape.at[j][i] + PROVEN_SHARE * around);
  }
}

/* How far a unit of force would move each term, if all springs of a kind were alike. */
static void
find_compliance (LightFit *fit, const Terms *priors, Terms *compliance)
{
  const float anchors = mean_of (fit, &fit->springs.anchors);
  float across[DEGREES] = { 0 }, down[DEGREES] = { 0 };

  for (int kind = 0; kind < fit->springs.n_kinds; kind++) {
    const float weight = mean_of (fit, &fit->springs.pairs[kind]);

    for (int i = 0; i < DEGREES; i++)
      (kind % 2 ? down : across)[i] +=
          weight * (kind % 2 ? &fit->down : &fit->across)->strain[kind / 2][i];
  }
  FOR_EACH_TERM (j, i)
    compliance->at[j][i] = 1 / (priors->at[j][i] + anchors + down[j] + across[i]);
  compliance->at[0][0] = 0;
}

static void
find_forces (LightFit *fit, const GridValues *values, const GridValues *from_anchors, Terms *forces)
{
  fit->kernels->pull (
      &fit->springs, values->at, from_anchors->at, grid_size (&fit->grid), fit->forces.at);
  project (fit, &fit->forces, forces);
}

/* Preconditioned conjugate gradients. */
static void
relax_terms (LightFit *fit)
{
  Terms priors, compliance, force, free_move, direction = { 0 }, reaction;
  float last_work = 0;

  find_priors (fit, &priors);
  find_compliance (fit, &priors, &compliance);
  find_forces (fit, &fit->residual, &fit->from_peaks, &force);
  FOR_EACH_TERM (j, i)
    force.at[j][i] -= priors.at[j][i] * fit->terms.at[j][i];
  for (int step = 0; step < CONJUGATE_STEPS; step++) {
    float work, stiffness;

    FOR_EACH_TERM (j, i)
      free_move.at[j][i] = force.at[j][i] * compliance.at[j][i];
    work = dot (&force, &free_move);
    if (work < 1e-3f)
      break;
    FOR_EACH_TERM (j, i)
      direction.at[j][i] = free_move.at[j][i] + (step ? work / last_work : 0) * direction.at[j][i];
    expand (fit, &direction, &fit->step);
    find_forces (fit, &fit->step, &fit->step, &reaction);
    FOR_EACH_TERM (j, i)
      reaction.at[j][i] += priors.at[j][i] * direction.at[j][i];
    stiffness = max_float (dot (&direction, &reaction), 1e-3f * work);
    FOR_EACH_TERM (j, i) {
      fit->terms.at[j][i] += work / stiffness * direction.at[j][i];
      force.at[j][i] -= work / stiffness * reaction.at[j][i];
    }
    last_work = work;
  }
  expand (fit, &fit->terms, &fit->light);
}

void
rlx_light_fit_start (LightFit *fit, const Observation *seen)
{
  fit->seen = seen;
  fit->round = 0;
  fit->terms = (Terms){ 0 };
  memset (fit->light.at, 0, (size_t) grid_size (&fit->grid) * sizeof (float));
}

const GridValues *
rlx_light_fit_advance (LightFit *fit, int rounds)
{
  const int count = grid_size (&fit->grid);
  float level;

  for (; rounds > 0 && fit->round < ROUNDS; rounds--, fit->round++) {
    tie_springs (fit);
    relax_terms (fit);
  }
  if (fit->round < ROUNDS)
    return NULL;
  for (int i = 0; i < count; i++)
    fit->step.at[i] = fit->light.at[i] * fit->seen->usable.at[i];
  level = mean_of (fit, &fit->step) / max_float (mean_of (fit, &fit->seen->usable), 1e-6f);
  for (int i = 0; i < count; i++)
    fit->light.at[i] -= level;
  return &fit->light;
}
