/* SPDX-License-Identifier: MIT */
/* Holds the relaxation along chains, in every instruction set, to the paper's equations. */
#include <math.h>

#include "edge/model.h"
#include "edge/relax/relaxer.h"
#include "rig.h"

enum {
  N_CHAINS = 150,
  MOST_POINTS = 60,
  LABELLINGS = 4 /* of the two neighbours */
};

#define P_E 0.05

/* Bit 0 of `around` is the point behind, and bit 1 the point ahead. */
static bool
is_permissible (int centre, int around)
{
  return around != (centre ? 0 : 3);
}

/* Equations 8 and 9. */
static double
joint (int centre, int around, double p_e)
{
  double sum = 0;

  if (is_permissible (centre, around))
    return 1;
  for (int from = 0; from < LABELLINGS; from++) {
    const int errors = __builtin_popcount ((unsigned) (from ^ around));

    sum += is_permissible (centre, from) * pow (p_e, errors) * pow (1 - p_e, 2 - errors);
  }
  return sum;
}

/* Both labels have three permissible configurations, so the priors are equal and cancel. */
static double
plain_update (RelaxUpdate update, double behind, double centre, double ahead)
{
  const double p_e = update == RELAX_UPDATE_KITTLER_HANCOCK ? 0 : P_E;
  double sum = 0, support[2] = { 0 };

  for (int around = 0; around < LABELLINGS; around++) {
    const double weight = (around & 1 ? behind : 1 - behind) * (around & 2 ? ahead : 1 - ahead);
    const double edge = centre * joint (1, around, p_e),
                 blank = (1 - centre) * joint (0, around, p_e);

    sum += weight * edge / (edge + blank); /* equations 3 to 5 */
    support[0] += weight * blank;          /* equation 7 */
    support[1] += weight * edge;
  }
  return update == RELAX_UPDATE_DENG_IYENGAR ? sum : support[1] / (support[0] + support[1]);
}

static double
bounded (double probability)
{
  return CLAMP (probability, SETTLED_BLANK / 255.0, SETTLED_EDGE / 255.0);
}

static int
plain_relax (RelaxUpdate update, const int strides[], double *chain, int count)
{
  const double beyond = rlx_edge_model.beyond_the_end;
  int updates = 0;

  for (const int *stride = strides; *stride; stride++) {
    g_autofree double *old = g_memdup2 (chain, sizeof *chain * (gsize) count);

    for (int i = 0; i < count; i++) {
      if (stride > strides && (old[i] == bounded (0) || old[i] == bounded (1)))
        continue;
      chain[i] = bounded (plain_update (update, i >= *stride ? old[i - *stride] : beyond, old[i],
          i + *stride < count ? old[i + *stride] : beyond));
      updates++;
    }
  }
  return updates;
}

/* Of two fragments, at the band's end, with odds that are whole powers of two. */
static Chain
add_chain (BandChains *band, GRand *rand, double *probabilities)
{
  const int count = g_rand_int_range (rand, SHORTEST_CHAIN, MOST_POINTS),
            lean = g_rand_int_range (rand, -1, 3);
  const int split = g_rand_int_range (rand, 1, count);
  Fragment *parts = band->fragments + band->n_fragments;

  parts[0] = (Fragment){ .band = band, .next = &parts[1], .first = band->n_points, .count = split };
  parts[1] = (Fragment){ .band = band, .first = band->n_points + split, .count = count - split };
  for (int i = 0; i < count; i++, band->n_points++) {
    const int doublings =
        lean + (g_rand_int_range (rand, 0, 20) ? g_rand_int_range (rand, -3, 4) : 8);

    band->points.octaves[band->n_points] = (float) doublings / rlx_edge_model.slope;
    probabilities[band->n_points] = bounded (1 / (1 + exp2 (-doublings)));
  }
  band->n_fragments += 2;
  return (Chain){ .first = parts, .count = count };
}

static void
check_update (Isa isa, RelaxUpdate update, int iterations, const int strides[])
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Rig) rig = rig_new (1, 1, isa);
  g_autofree double *expected = g_new (double, (gsize) N_CHAINS *MOST_POINTS);
  BandChains band =
      rlx_band_chains_new (&rig->arena, SCALE_FULL, N_CHAINS, (Band){ 0, 2 * MOST_POINTS });
  Chain chains[N_CHAINS];
  ChainRule rule;
  Effort effort;
  int updates = 0, n_edges = 0, n_wrong = 0;

  rig->settings.update = update;
  rig->settings.iterations = iterations;
  rig->settings.p_e = P_E;
  rule = rlx_chain_rule (&rig->settings);
  for (int i = 0; i < N_CHAINS; i++) {
    chains[i] = add_chain (&band, rand, expected);
    updates += plain_relax (update, strides, expected + chains[i].first->first, chains[i].count);
  }
  effort = rlx_chains_relax (
      rlx_chain_relaxer_new (&rig->arena, &rig->compute), &(ChainList){ chains, N_CHAINS }, &rule);
  for (int i = 0; i < band.n_points; i++) {
    /* The marks round down to a multiple of 4. */
    n_wrong += fabs ((band.points.marks[i] & UINT8_MAX) - (255 * expected[i] - 1.5)) > 2.6;
    n_edges += expected[i] > 0.5;
  }
  /* A point on the verge of settling may do so in floats and not in doubles. */
  g_assert_cmpint (n_wrong, <=, band.n_points / 1000);
  g_assert_cmpfloat_with_epsilon (n_edges, 0.5 * band.n_points, 0.3 * band.n_points);
  g_assert_cmpfloat_with_epsilon (effort.updates, updates, updates / 1000.0 + 0.5);
  g_assert_cmpint (effort.rounds, ==, iterations);
}

static void
test_oracle (gconstpointer isa)
{
  for (RelaxUpdate update = 0; update <= RELAX_UPDATE_KITTLER_HANCOCK_EXTENDED; update++) {
    check_update (GPOINTER_TO_INT (isa), update, 0, (int[]){ 0 });
    check_update (GPOINTER_TO_INT (isa), update, 3, (int[]){ 1, 2, 1, 0 });
    check_update (GPOINTER_TO_INT (isa), update, 10, (int[]){ 1, 2, 4, 8, 16, 16, 8, 4, 2, 1, 0 });
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  rig_add_for_each_isa ("/chains/oracle", test_oracle);
  return g_test_run ();
}
