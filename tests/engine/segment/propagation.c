/* SPDX-License-Identifier: MIT */
/* The kernels against the oracle, the oracle against brute force, and what each of the paper's four
 * parts is worth. */
#include <math.h>

#include "oracle.h"
#include "rig.h"

#define ROUNDS 8
#define SPACING 16 /* levels between classes */
#define INNER_PIXELS (BLOCK_WIDTH * BLOCK_HEIGHT)
#define SCENES 6

#define FOR_INNER_PIXELS(x, y)                               \
  for (int (y) = MARGIN; (y) < MARGIN + BLOCK_HEIGHT; (y)++) \
    for (int (x) = MARGIN; (x) < MARGIN + BLOCK_WIDTH; (x)++)

static float
units_of (double level)
{
  return (float) (UNITS_BLACK + level * UNITS_PER_LEVEL);
}

static Likelihood
likelihood_for (int n_labels, int spacing, double sigma, double p_e)
{
  const float noise = (float) sigma * UNITS_PER_LEVEL;
  const Scene scene = { .n_planes = 1, .noise = { { { noise, noise, noise } } } };
  Classes classes = { .count = n_labels, .active = all_below (n_labels) };
  Likelihood likelihood;

  for (int label = 0; label < n_labels; label++) {
    const int grey = 128 + spacing * (2 * label + 1 - n_labels) / 2;

    classes.shade[label].plane[0] = units_of (grey);
    classes.grain[label] = 1;
  }
  rlx_likelihood_init (&likelihood, &classes, &scene, p_e);
  return likelihood;
}

/* A first frame of noisy blobs, with the true classes. */
static Problem *
blob_problem (int n_labels, int spacing, double sigma, guint32 seed, Labels truth)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (Grey) clean = grey_blobs (ORACLE_WIDTH, ORACLE_HEIGHT, n_labels, spacing, seed, 0);
  g_autoptr (Grey) noisy = grey_noisy (clean, sigma, FALSE, rand);
  Problem *problem = g_new0 (Problem, 1);

  problem->n_labels = n_labels;
  problem->likelihood = likelihood_for (n_labels, spacing, sigma, 0.15);
  problem->frame = grey_rect (clean);
  for (int y = 0; y < ORACLE_HEIGHT; y++) {
    for (int x = 0; x < ORACLE_WIDTH; x++) {
      truth[y][x] = (uint8_t) ((*grey_at (clean, x, y) - 128 + spacing * n_labels / 2) / spacing);
      problem->values[0][y][x] = (int16_t) units_of (*grey_at (noisy, x, y));
      problem->sigmas[y][x] = SIGMA_ONE;
    }
  }
  return problem;
}

/* Anything that the types allow, from ties to costs far beyond a byte. */
static Problem *
random_problem (int n_labels, int n_planes, GRand *rand)
{
  const int range = 1 << g_rand_int_range (rand, 6, 16);
  Problem *problem = g_new0 (Problem, 1);
  Likelihood *likelihood = &problem->likelihood;

  problem->n_labels = n_labels;
  problem->frame = (Rect){ g_rand_int_range (rand, -4, 5), g_rand_int_range (rand, -4, 5),
    g_rand_int_range (rand, 50, 80), g_rand_int_range (rand, 60, 90) };
  *likelihood = (Likelihood){ .n_planes = n_planes, .active = all_below (n_labels) };
  likelihood->weight = (float) g_rand_int_range (rand, 500, 4000);
  likelihood->noise_share = 0.9f;
  for (int plane = 0; plane < n_planes; plane++) {
    for (int label = 0; label < n_labels; label++) {
      likelihood->handicap[label] = (int16_t) g_rand_int_range (rand, -10, 10);
      likelihood->mean[plane][label] = (int16_t) g_rand_int_range (rand, 0, range);
      likelihood->steps_per_unit[plane][label] =
          (uint16_t) min_int (g_rand_int_range (rand, 8, 200) * 65536 / range, INT16_MAX);
    }
    for (int y = 0; y < ORACLE_HEIGHT; y++) {
      for (int x = 0; x < ORACLE_WIDTH; x++) {
        problem->values[plane][y][x] = (int16_t) g_rand_int_range (rand, 0, range);
        problem->sigmas[y][x] = (int16_t) g_rand_int_range (rand, SIGMA_ONE / 4, 2 * SIGMA_ONE);
        problem->remembered[y][x] = (int16_t) -g_rand_boolean (rand);
        problem->past[y][x] = (uint8_t) g_rand_int_range (rand, 0, n_labels);
      }
    }
  }
  return problem;
}

/* Runs the kernels: as the engine does if there is an `effort` to add to, and otherwise on every
 * label in every round. */
static void
solve (const Problem *problem, Isa isa, int rounds, Effort *effort, Labels labels)
{
  const Solver solver = rlx_solver_for (isa);
  Arena arena = { 0 };
  Window *window = rlx_arena_alloc (&arena, 1, window_size (problem->n_labels));

  /* Nothing may depend on what the last window left behind. */
  memset (window, 0x55, window_size (problem->n_labels));
  window->left = 0;
  window->n_runs = MAX_RUNS;
  window->frame = problem->frame;
  for (int y = 0; y < ORACLE_HEIGHT; y++) {
    for (int plane = 0; plane < MAX_PLANES; plane++)
      window->rows[plane][y] = problem->values[plane][y];
    window->past[y] = problem->past[y];
    window->sigmas[y / RUN_HEIGHT] = problem->sigmas[y / RUN_HEIGHT];
    window->remembered[y / RUN_HEIGHT] = problem->remembered[y / RUN_HEIGHT];
    window->live[y / RUN_HEIGHT] = problem->likelihood.active;
  }
  if (effort) {
    rlx_solver_solve (&solver, window, &problem->likelihood, rounds, effort);
  } else {
    Outcome outcomes[MAX_RUNS];

    solver.evidence->gather (window, solver.evidence->fit (window, &problem->likelihood, false));
    for (int round = 0; round < rounds; round++)
      solver.beliefs->propagate (window, all_below (MAX_RUNS), round == 0, outcomes);
  }
  for (int run = 1; run < MAX_RUNS - 1; run++) {
    if (is_contested (window->live[run]))
      solver.beliefs->decide (window, run, rounds > 0, &labels[run * RUN_HEIGHT]);
    else
      memset (&labels[run * RUN_HEIGHT], first_of (window->live[run]), sizeof (RunMap));
  }
  rlx_arena_clear (&arena);
}

static void
solve_plainly (
    const Problem *problem, int rounds, gboolean local_region, gboolean local_prior, Labels labels)
{
  g_autofree Lattice *lattice = oracle_lattice (problem, local_region);

  oracle_propagate (lattice, rounds);
  FOR_INNER_PIXELS (x, y)
  labels[y][x] = (uint8_t) oracle_label (lattice, x, y, local_prior);
}

static int
count_differences (Labels a, Labels b)
{
  int count = 0;

  FOR_INNER_PIXELS (x, y)
  count += a[y][x] != b[y][x];
  return count;
}

static void
test_kernels_match_oracle (gconstpointer isa)
{
  static const int label_counts[] = { 2, 3, 4, 5, 9, RELAX_MAX_CLASSES };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int trial = 0; trial < 24; trial++) {
    const int rounds = trial / 6;
    g_autofree Problem *problem =
        random_problem (label_counts[trial % 6], (trial + rounds) % 2 ? MAX_PLANES : 1, rand);
    Labels found, expected;

    solve (problem, GPOINTER_TO_INT (isa), rounds, NULL, found);
    solve_plainly (problem, rounds, TRUE, rounds > 0, expected);
    g_assert_cmpint (count_differences (found, expected), ==, 0);
  }
}

/* Without loops, a belief is the least energy of any labelling that gives the pixel that label. */
static void
test_oracle_is_exact_on_a_chain (void)
{
  enum {
    LENGTH = 7,
    LABELS = 3,
    LABELLINGS = 2187
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (int trial = 0; trial < 10; trial++) {
    g_autofree Lattice *lattice = g_new0 (Lattice, 1);
    int least[LENGTH][LABELS], least_of_all = G_MAXINT;

    lattice->width = LENGTH;
    lattice->height = 1;
    lattice->n_labels = LABELS;
    lattice->plain_min_sum = TRUE;
    for (int i = 0; i < LENGTH * LABELS; i++) {
      lattice->evidence[0][i / LABELS][i % LABELS] = g_rand_int_range (rand, 0, 60);
      least[i / LABELS][i % LABELS] = G_MAXINT;
    }
    for (int labelling = 0; labelling < LABELLINGS; labelling++) {
      int labels[LENGTH], energy = 0;

      for (int x = 0, rest = labelling; x < LENGTH; x++, rest /= LABELS) {
        labels[x] = rest % LABELS;
        energy += lattice->evidence[0][x][labels[x]] +
                  (x > 0 && labels[x] != labels[x - 1] ? FULL_SUPPORT : 0);
      }
      for (int x = 0; x < LENGTH; x++)
        least[x][labels[x]] = MIN (least[x][labels[x]], energy);
      least_of_all = MIN (least_of_all, energy);
    }

    oracle_propagate (lattice, LENGTH);
    for (int x = 0; x < LENGTH; x++) {
      LabelCosts beliefs;

      oracle_beliefs (lattice, x, 0, beliefs);
      for (int label = 0; label < LABELS; label++)
        g_assert_cmpint (beliefs[label], ==, least[x][label] - least_of_all);
    }
  }
}

/* A score is FULL_SUPPORT over ln ((1 - p_e) / p_e) to the nat. */
static void
test_costs_are_gaussian (void)
{
  const double sigma = 12, p_e = 0.05;
  Labels truth;
  g_autofree Problem *problem = blob_problem (2, SPACING, sigma, 3, truth);
  g_autofree Lattice *lattice = NULL;

  problem->likelihood = likelihood_for (2, SPACING, sigma, p_e);
  lattice = oracle_lattice (problem, FALSE);
  FOR_INNER_PIXELS (x, y)
  {
    const double level = (double) (problem->values[0][y][x] - UNITS_BLACK) / UNITS_PER_LEVEL;
    const double nats = (pow (level - 136, 2) - pow (level - 120, 2)) / (2 * sigma * sigma);
    const int *costs = lattice->evidence[y][x];

    g_assert_cmpfloat_with_epsilon (
        costs[1] - costs[0], nats * FULL_SUPPORT / log ((1 - p_e) / p_e), 4);
  }
}

/* The engine must err less than the oracle does with a part left out. */
static void
assert_part_helps (int rounds, gboolean local_region, gboolean local_prior, double share_left)
{
  int with = 0, without = 0;

  for (int scene = 0; scene < SCENES; scene++) {
    Labels truth, labels;
    g_autofree Problem *problem = blob_problem (4, SPACING, SPACING, scene, truth);
    Effort effort = { 0 };

    solve (problem, rlx_isa_choose (), rounds, &effort, labels);
    with += count_differences (labels, truth);
    solve_plainly (problem, rounds, local_region, local_prior, labels);
    without += count_differences (labels, truth);
  }
  g_test_message ("%d wrong with, %d without", with, without);
  g_assert_cmpfloat (with, <, share_left * without);
}

static void
test_local_region (void)
{
  assert_part_helps (0, FALSE, FALSE, 0.95);
  assert_part_helps (2, FALSE, TRUE, 0.9);
}

static void
test_local_prior (void)
{
  assert_part_helps (1, TRUE, FALSE, 0.9);
}

/* The adaptive solver must agree with the full one on all but a few pixels. Returns its updates
 * for each pixel, and its most rounds. */
static double
solve_adaptively (int n_labels, int spacing, double sigma, int rounds, int *rounds_taken)
{
  Effort effort = { 0 };
  int differences = 0;

  for (int scene = 0; scene < SCENES; scene++) {
    Labels truth, adaptive, full;
    g_autofree Problem *problem = blob_problem (n_labels, spacing, sigma, scene, truth);

    solve (problem, rlx_isa_choose (), rounds, &effort, adaptive);
    solve (problem, rlx_isa_choose (), rounds, NULL, full);
    differences += count_differences (adaptive, full);
  }
  g_assert_cmpint (differences, <, SCENES * INNER_PIXELS / 200);
  *rounds_taken = effort.rounds;
  return (double) effort.updates / SCENES / sizeof (Labels);
}

static void
test_self_convergence (void)
{
  int rounds;

  solve_adaptively (4, SPACING, SPACING / 2.0, RELAX_MAX_ITERATIONS, &rounds);
  g_assert_cmpint (rounds, >, 1);
  g_assert_cmpint (rounds, <, ROUNDS);
}

static void
test_label_pruning (void)
{
  int rounds;

  /* In a single round, convergence can save nothing. */
  g_assert_cmpfloat (solve_adaptively (16, 14, 3, 1, &rounds), <, 16 / 3.0);
  g_assert_cmpfloat (solve_adaptively (32, 7, 1.5, 1, &rounds), <, 32 / 4.0);
}

/* In noise most labels survive the evidence, and go once no pixel chooses them. */
static void
test_pruning_between_rounds (void)
{
  int rounds;
  const double first = solve_adaptively (16, 14, 14, 1, &rounds);
  const double first_three = solve_adaptively (16, 14, 14, 3, &rounds);

  g_assert_cmpfloat (first_three, <, 2.7 * first);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  rig_add_for_each_isa ("/segment/kernels-match-oracle", test_kernels_match_oracle);
  g_test_add_func ("/segment/oracle-is-exact-on-a-chain", test_oracle_is_exact_on_a_chain);
  g_test_add_func ("/segment/costs-are-gaussian", test_costs_are_gaussian);
  g_test_add_func ("/segment/local-region", test_local_region);
  g_test_add_func ("/segment/local-prior", test_local_prior);
  g_test_add_func ("/segment/self-convergence", test_self_convergence);
  g_test_add_func ("/segment/label-pruning", test_label_pruning);
  g_test_add_func ("/segment/pruning-between-rounds", test_pruning_between_rounds);
  return g_test_run ();
}
