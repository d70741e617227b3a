/* SPDX-License-Identifier: MIT */
/* Deng and Iyengar's experiment: their circle in a square, with their evidence. */
#include "drive.h"
#include "grey.h"

#define TRIALS 32

static double
mean_f (RelaxUpdate update, int iterations, double sigma)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1996);
  g_autoptr (Grey) clean = grey_new (50, 50, 115);
  g_autoptr (Grey) truth = NULL;
  g_autoptr (RelaxEngine) engine = NULL;
  RelaxSettings settings;
  double sum = 0;

  grey_fill (clean, (Rect){ 8, 8, 34, 34 }, 231);
  grey_disc (clean, 24.5, 24.5, 11, 56);
  truth = grey_outline (clean);
  relax_settings_init (&settings, RELAX_KIND_EDGES);
  settings.evidence = RELAX_EVIDENCE_DIFFERENCES;
  settings.update = update;
  settings.iterations = iterations;
  settings.warm_start = false;
  engine = drive_engine (RELAX_KIND_EDGES, &settings);

  for (int trial = 0; trial < TRIALS; trial++) {
    g_autoptr (Grey) noisy = grey_noisy (clean, sigma, FALSE, rand);
    g_autoptr (Grey) edges = grey_process (engine, noisy, RELAX_OUTPUT_EDGES, NULL);

    sum += grey_edge_f (edges, truth);
  }
  g_test_message ("update %d, %d iterations: F %.3f", update, iterations, sum / TRIALS);
  return sum / TRIALS;
}

static void
test_ranking_at_noise_40 (void)
{
  const double unrelaxed = mean_f (RELAX_UPDATE_DENG_IYENGAR, 0, 40);
  const double deng_iyengar = mean_f (RELAX_UPDATE_DENG_IYENGAR, 10, 40);
  const double own = mean_f (RELAX_UPDATE_KITTLER_HANCOCK, 10, 40);
  const double extended = mean_f (RELAX_UPDATE_KITTLER_HANCOCK_EXTENDED, 10, 40);

  g_assert_cmpfloat (unrelaxed, <, 0.6);
  g_assert_cmpfloat (deng_iyengar, >=, 0.90);
  g_assert_cmpfloat (own, >=, 0.70);
  g_assert_cmpfloat (extended, >=, 0.70);
  g_assert_cmpfloat (deng_iyengar, >, MAX (own, extended));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/paper/ranking-at-noise-40", test_ranking_at_noise_40);
  return g_test_run ();
}
