/* SPDX-License-Identifier: MIT */
#include "oracle.h"

#include <stdlib.h>

#include "segment/shading/boost.h"

static const int step_x[DIRECTIONS] = { [TO_LEFT] = -1, [TO_RIGHT] = 1 };
static const int step_y[DIRECTIONS] = { [TO_ABOVE] = -1, [TO_BELOW] = 1 };
static const int opposite[DIRECTIONS] = { TO_RIGHT, TO_LEFT, TO_BELOW, TO_ABOVE };

/* The lowest of equals. */
static int
best_of (const Scores scores, int n_labels)
{
  int best = 0;

  for (int label = 1; label < n_labels; label++)
    best = scores[label] > scores[best] ? label : best;
  return best;
}

/* Puts the best score at FULL_FIT, and none below zero. */
static void
normalise (Scores scores, int n_labels)
{
  const int top = scores[best_of (scores, n_labels)];

  for (int label = 0; label < n_labels; label++)
    scores[label] = MAX (scores[label] - top + FULL_FIT, 0);
}

static int
sample_at (const Plane *plane, int x, int y, Scale scale)
{
  return plane_row_clamped (plane, y >> scale)[x >> scale];
}

/* A neighbour's coordinate. The rim of a block repeats beyond it. */
static int
within_block (int at, int step)
{
  return at / BLOCK_SIDE * BLOCK_SIDE + CLAMP (at % BLOCK_SIDE + step, 0, BLOCK_SIDE - 1);
}

/* By a share in 32768ths. */
static int
scaled (int value, int share)
{
  return (value * share + 16384) >> 15;
}

double
oracle_weight (const Weighing *weighing, int sigma, int boost, int local)
{
  const double factor = 1 + (double) boost / BOOST_ONE;
  const double usual = weighing->usual + (double) weighing->usual_in_noise * sigma;
  const double excess = MAX ((double) local * local - usual * usual, 0);
  const double on_the_spot = (double) weighing->noise * sigma * sigma +
                             MIN (weighing->local * excess, weighing->most_local);

  return MIN (weighing->unit / (weighing->texture + factor * factor * on_the_spot), UINT16_MAX);
}

int
oracle_flatten (int value, int plane, int boost)
{
  const int gained = scaled (value - unlit_value (plane), boost) * (32768 / BOOST_ONE);

  return clamp_int (value + clamp_int (gained, INT16_MIN, INT16_MAX), 0, UNITS_MAX);
}

static int
cost_of_distance (const Sites *sites, int x, int y, int plane, int label, int distance)
{
  const int weight =
      (uint16_t) sample_at (sites->weights, x, y, sites->guide ? SCALE_CELL : SCALE_FULL);
  const int steps = abs (distance) * sites->likelihood->steps_per_unit[plane][label] / 65536;
  const int near = MIN (steps, FURTHEST_STEP);

  return (near * near + steps) * weight / 65536;
}

/* Equation 2, for one site. */
static int
gaussian_cost (const Sites *sites, int x, int y, int label)
{
  const Likelihood *likelihood = sites->likelihood;
  const int boost = sites->boost ? sample_at (sites->boost, x, y, SCALE_CELL) : 0;
  int cost = likelihood->handicap[label];

  for (int plane = 0; plane < likelihood->n_planes; plane++) {
    const int value =
        sample_at (sites->values[plane], x, y, sites->guide ? finest_scale (plane) : SCALE_FULL);

    cost += cost_of_distance (sites, x, y, plane, label,
        oracle_flatten (value, plane, boost) - likelihood->mean[plane][label]);
  }
  return cost;
}

/* A label's share of the coarse sites around a pixel, out of SUPPORT_ONE. */
static int
support_for (const Guide *guide, int x, int y, int label)
{
  const int left = (x / BLOCK_SIDE * BLOCK_SIDE >> guide->scale) - GUIDE_REACH;
  const int top = (y / BLOCK_SIDE * BLOCK_SIDE >> guide->scale) - GUIDE_REACH;
  int support = 0;

  for (int row = 0; row < GUIDE_SIDE; row++) {
    for (int column = 0; column < GUIDE_SIDE; column++) {
      if (guide_row (guide, top + row)[left + column] == label)
        support += guide->across[1 << column][x % BLOCK_SIDE / 2] *
                   guide->down[row][y % BLOCK_SIDE / 2 * QUADS_ACROSS];
    }
  }
  return support;
}

/* How far a value lies inside the range of two others. */
static int
depth_between (int value, int a, int b)
{
  return MIN (value - MIN (a, b), MAX (a, b) - value);
}

/* How far both a pixel and its quad are from either side of a slope that they lie on. */
static int
slope_at (const Sites *sites, int x, int y)
{
  const int quad = sample_at (sites->half_size, x, y, SCALE_HALF);
  const int pixel = sample_at (sites->values[0], x, y, SCALE_FULL);
  int slope = 0;

  for (int down = 0; down < 2; down++) {
    const int before = sample_at (sites->half_size, x - 2 * !down, y - 2 * down, SCALE_HALF);
    const int after = sample_at (sites->half_size, x + 2 * !down, y + 2 * down, SCALE_HALF);

    slope = max_int (
        slope, min_int (depth_between (quad, before, after), depth_between (pixel, before, after)));
  }
  return slope;
}

static int
halo_cost (const Sites *sites, int x, int y, int label, const Scores support)
{
  const Likelihood *likelihood = sites->likelihood;
  int flanks = 0, excess;

  FOR_EACH (a, likelihood->active) {
    FOR_EACH (c, likelihood->opposite[label][a])
      flanks = MAX (flanks, MIN (support[a], support[c]));
  }
  excess = scaled (max_int (slope_at (sites, x, y) - likelihood->steepest[label], 0),
      clamp_int (flanks - support[label] / 4, 0, FLANKING_SUPPORT - 1) *
          (32768 / FLANKING_SUPPORT));
  return cost_of_distance (sites, x, y, 0, label, MIN (excess, INT16_MAX / HALO_GAIN) * HALO_GAIN);
}

/* How well each label fits one site, with its priors from the coarse map and the last frame. */
static void
fit_site (const Sites *sites, int x, int y, int n_labels, Scores fits)
{
  const Likelihood *likelihood = sites->likelihood;
  const int past = byte_row (sites->past, y)[x];
  Scores support = { 0 };

  for (int label = 0; label < n_labels && (likelihood->coarse_lead || likelihood->has_halos);
       label++)
    support[label] = support_for (sites->guide, x, y, label);
  for (int label = 0; label < n_labels; label++) {
    fits[label] = -gaussian_cost (sites, x, y, label) -
                  likelihood->coarse_lead * (SUPPORT_ONE - support[label]) / SUPPORT_ONE -
                  (likelihood->has_halos ? halo_cost (sites, x, y, label, support) : 0);
  }
  normalise (fits, n_labels);
  if (past < n_labels && (!sites->remembered || sample_at (sites->remembered, x, y, SCALE_CELL)))
    fits[past] += likelihood->hold;
  normalise (fits, n_labels);
}

Lattice *
oracle_lattice (const Sites *sites, gboolean local_region)
{
  g_autofree Scores *fits = g_new0 (Scores, ORACLE_HEIGHT * ORACLE_WIDTH);
  Lattice *lattice = g_new0 (Lattice, 1);

  lattice->width = ORACLE_WIDTH;
  lattice->height = ORACLE_HEIGHT;
  lattice->n_labels = count_members (sites->likelihood->active);
  for (int y = 0; y < sites->height; y++) {
    for (int x = 0; x < sites->width; x++)
      fit_site (sites, x, y, lattice->n_labels, fits[y * ORACLE_WIDTH + x]);
  }
  for (int i = 0; i < ORACLE_WIDTH * ORACLE_HEIGHT; i++) {
    const int x = i % ORACLE_WIDTH, y = i / ORACLE_WIDTH;

    for (int label = 0; label < lattice->n_labels; label++) {
      int region = 0;

      for (int near = 0; near < 9 && local_region; near++) {
        const int u = within_block (x, near % 3 - 1), v = within_block (y, near / 3 - 1);

        region += MAX (fits[v * ORACLE_WIDTH + u][label] - (FULL_FIT - FULL_SUPPORT), 0);
      }
      lattice->evidence[y][x][label] = fits[i][label] + (region >> REGION_SHIFT);
    }
    lattice->provisional[y][x] = best_of (lattice->evidence[y][x], lattice->n_labels);
  }
  return lattice;
}

int
oracle_beliefs (const Lattice *lattice, int x, int y, Scores beliefs)
{
  for (int label = 0; label < lattice->n_labels; label++) {
    beliefs[label] = lattice->evidence[y][x][label];
    for (int from = 0; from < DIRECTIONS; from++)
      beliefs[label] += lattice->heard[y][x][from][label];
  }
  return best_of (beliefs, lattice->n_labels);
}

static int
message_for (const Lattice *lattice, int opinion, int top)
{
  const int above = max_int (opinion - max_int (top - SUPPORT_REACH, 0), 0);

  return lattice->plain_min_sum ? MAX (FULL_SUPPORT - (top - opinion), 0)
                                : (above + (above + 1) / 2 + 1) / 2;
}

static void
send_messages (Lattice *lattice, int x, int y)
{
  Scores beliefs = { 0 }, opinions = { 0 };

  lattice->provisional[y][x] = oracle_beliefs (lattice, x, y, beliefs);
  for (int to = 0; to < DIRECTIONS; to++) {
    const int u = x + step_x[to], v = y + step_y[to];
    int top;

    if (u < 0 || u >= lattice->width || v < 0 || v >= lattice->height)
      continue;
    for (int label = 0; label < lattice->n_labels; label++)
      opinions[label] = beliefs[label] - lattice->heard[y][x][to][label];
    top = opinions[best_of (opinions, lattice->n_labels)];
    for (int label = 0; label < lattice->n_labels; label++)
      lattice->heard[v][u][opposite[to]][label] = message_for (lattice, opinions[label], top);
  }
}

void
oracle_propagate (Lattice *lattice, int rounds)
{
  for (int half_round = 0; half_round < 2 * rounds; half_round++) {
    for (int y = 0; y < lattice->height; y++) {
      for (int x = (y + half_round) % 2; x < lattice->width; x += 2)
        send_messages (lattice, x, y);
    }
  }
}

/* Equation 4: the more neighbours have a label, the more it gains. */
static void
add_votes (const Lattice *lattice, int x, int y, int each, Scores scores)
{
  for (int near = 0; near < 9; near++) {
    if (near != 4)
      scores[lattice
                 ->provisional[within_block (y, near / 3 - 1)][within_block (x, near % 3 - 1)]] +=
          each;
  }
}

int
oracle_label (const Lattice *lattice, int x, int y, gboolean local_prior)
{
  Scores scores = { 0 };

  oracle_beliefs (lattice, x, y, scores);
  add_votes (lattice, x, y, local_prior ? VOTE_SCORE : 0, scores);
  return best_of (scores, lattice->n_labels);
}

int
oracle_confidence (const Lattice *lattice, int x, int y, gboolean local_prior)
{
  Scores scores;
  int best, top;

  memcpy (scores, lattice->evidence[y][x], sizeof scores);
  add_votes (lattice, x, y, local_prior ? VOTES_FOR_MESSAGES * VOTE_SCORE : 0, scores);
  best = best_of (scores, lattice->n_labels);
  top = scores[best];
  scores[best] = 0;
  return min_int (
      CONFIDENCE_PER_SCORE * (top - scores[best_of (scores, lattice->n_labels)]), UINT8_MAX);
}
