/* SPDX-License-Identifier: MIT */
#include "oracle.h"

#include <stdlib.h>

static const int step_x[DIRECTIONS] = { [TO_LEFT] = -1, [TO_RIGHT] = 1 };
static const int step_y[DIRECTIONS] = { [TO_ABOVE] = -1, [TO_BELOW] = 1 };
static const Direction opposite[DIRECTIONS] = { TO_RIGHT, TO_LEFT, TO_BELOW, TO_ABOVE };

static gboolean
is_in (Rect rect, int x, int y)
{
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/* Subtracts the least cost, and returns the lowest label that has it. */
static int
normalise (LabelCosts costs, int n_labels)
{
  int best = 0, least;

  for (int label = 1; label < n_labels; label++)
    best = costs[label] < costs[best] ? label : best;
  least = costs[best];
  for (int label = 0; label < n_labels; label++)
    costs[label] -= least;
  return best;
}

/* Equation 2, for one pixel. */
static void
gaussian_costs (const Problem *problem, int x, int y, LabelCosts costs)
{
  const Likelihood *likelihood = &problem->likelihood;
  const int weight = likelihood_weight (likelihood, problem->sigmas[y / CELL_SIZE][x / CELL_SIZE]);

  for (int label = 0; label < problem->n_labels; label++) {
    costs[label] = likelihood->handicap[label];
    for (int plane = 0; plane < likelihood->n_planes; plane++) {
      const int value = plane ? problem->values[plane][y / 2][x / 2] : problem->values[0][y][x];
      const int steps = abs (value - likelihood->mean[plane][label]) *
                        likelihood->steps_per_unit[plane][label] / 65536;
      const int near = MIN (steps, FURTHEST_STEP);

      costs[label] += (near * near + steps) * weight / 65536;
    }
  }
  normalise (costs, problem->n_labels);
  for (int label = 0; label < problem->n_labels; label++)
    costs[label] = is_in (problem->frame, x, y) ? MIN (costs[label], FULL_FIT) : 0;
}

Lattice *
oracle_lattice (const Problem *problem, gboolean local_region)
{
  const Rect all = { 0, 0, ORACLE_WIDTH, ORACLE_HEIGHT };
  g_autofree LabelCosts *own = g_new (LabelCosts, ORACLE_HEIGHT * ORACLE_WIDTH);
  Lattice *lattice = g_new0 (Lattice, 1);

  lattice->width = all.width;
  lattice->height = all.height;
  lattice->n_labels = problem->n_labels;
  for (int i = 0; i < all.width * all.height; i++)
    gaussian_costs (problem, i % all.width, i / all.width, own[i]);
  for (int i = 0; i < all.width * all.height; i++) {
    const int x = i % all.width, y = i / all.width;
    const gboolean still = problem->remembered[y / CELL_SIZE][x / CELL_SIZE] != 0;

    for (int label = 0; label < problem->n_labels; label++) {
      int region = 0;

      for (int near = 0; near < 9 && local_region; near++) {
        const int u = x + near % 3 - 1, v = y + near / 3 - 1;

        region += is_in (all, u, v) ? MAX (FULL_SUPPORT - own[v * all.width + u][label], 0) : 0;
      }
      lattice->evidence[y][x][label] = own[i][label] - (region >> REGION_SHIFT) -
                                       (still && problem->past[y][x] == label ? HOLD_SCORE : 0);
    }
  }
  return lattice;
}

void
oracle_beliefs (const Lattice *lattice, int x, int y, LabelCosts beliefs)
{
  for (int label = 0; label < lattice->n_labels; label++) {
    beliefs[label] = lattice->evidence[y][x][label];
    for (int from = 0; from < DIRECTIONS; from++)
      beliefs[label] += lattice->heard[y][x][from][label];
  }
  normalise (beliefs, lattice->n_labels);
}

static int
message_for (const Lattice *lattice, int gap)
{
  const int above = MAX (SUPPORT_REACH - gap, 0);

  return lattice->plain_min_sum ? MIN (gap, FULL_SUPPORT)
                                : FULL_SUPPORT - (above + (above + 1) / 2 + 1) / 2;
}

static void
send_messages (Lattice *lattice, int x, int y)
{
  LabelCosts beliefs = { 0 }, opinion = { 0 };

  oracle_beliefs (lattice, x, y, beliefs);
  lattice->provisional[y][x] = (uint8_t) normalise (beliefs, lattice->n_labels);
  for (int to = 0; to < DIRECTIONS; to++) {
    const int u = x + step_x[to], v = y + step_y[to];

    if (!is_in ((Rect){ 0, 0, lattice->width, lattice->height }, u, v))
      continue;
    for (int label = 0; label < lattice->n_labels; label++)
      opinion[label] = beliefs[label] - lattice->heard[y][x][to][label];
    normalise (opinion, lattice->n_labels);
    for (int label = 0; label < lattice->n_labels; label++)
      lattice->heard[v][u][opposite[to]][label] = message_for (lattice, opinion[label]);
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

int
oracle_label (const Lattice *lattice, int x, int y, gboolean local_prior)
{
  LabelCosts costs = { 0 };

  oracle_beliefs (lattice, x, y, costs);
  /* Equation 4: the more neighbours have a label, the less it costs. */
  for (int near = 0; near < 9 && local_prior; near++) {
    if (near != 4)
      costs[lattice->provisional[y + near / 3 - 1][x + near % 3 - 1]] -= VOTE_SCORE;
  }
  return normalise (costs, lattice->n_labels);
}
