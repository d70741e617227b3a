/* SPDX-License-Identifier: MIT */
/* The kernels against the oracle, the oracle against brute force, and what each of the paper's four
 * parts is worth. */
#include <math.h>

#include "oracle.h"
#include "rig.h"
#include "segment/belief/coarse.h"
#include "segment/belief/coarse_kernels.h"
#include "segment/shading/boost.h"

#define ROUNDS 8
#define SPACING 16 /* levels between classes */
#define SCENES 6
#define ALL_SITES (ORACLE_WIDTH * ORACLE_HEIGHT)

#define FOR_EACH_SITE(x, y, problem)                      \
  for (int (y) = 0; (y) < (problem)->sites.height; (y)++) \
    for (int (x) = 0; (x) < (problem)->sites.width; (x)++)

typedef struct {
  Arena arena;
  Scene scene;
  Likelihood likelihood;
  Plane values[MAX_PLANES], weights, boost, remembered, half_size;
  ByteMap past, truth, labels, confidence;
  Sites sites;
} Problem;

static void
problem_free (Problem *problem)
{
  rlx_arena_clear (&problem->arena);
  g_free (problem);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Problem, problem_free)

static Plane
plane_for (Problem *problem, Scale scale)
{
  return rlx_plane_new (&problem->arena, divide_up (problem->scene.width, 1 << scale),
      divide_up (problem->scene.height, 1 << scale));
}

/* The sites are pixels, or those of a coarse map. All is zero. */
static Problem *
problem_new (int width, int height, gboolean of_pixels)
{
  Problem *problem = g_new0 (Problem, 1);
  ByteMap *const maps[] = { &problem->past, &problem->truth, &problem->labels,
    &problem->confidence };

  problem->scene = (Scene){ .width = width, .height = height, .n_planes = 1 };
  problem->sites = (Sites){ .likelihood = &problem->likelihood,
    .width = width,
    .height = height,
    .weights = &problem->weights,
    .past = &problem->past };
  for (guint i = 0; i < G_N_ELEMENTS (maps); i++)
    *maps[i] = rlx_byte_map_new (&problem->arena, ORACLE_WIDTH, ORACLE_HEIGHT);
  for (int plane = 0; plane < MAX_PLANES; plane++) {
    problem->values[plane] = plane_for (problem, of_pixels ? finest_scale (plane) : SCALE_FULL);
    problem->sites.values[plane] = &problem->values[plane];
  }
  problem->weights = plane_for (problem, of_pixels ? SCALE_CELL : SCALE_FULL);
  problem->boost = plane_for (problem, SCALE_CELL);
  problem->remembered = plane_for (problem, SCALE_CELL);
  problem->half_size = plane_for (problem, SCALE_HALF);
  if (of_pixels) {
    problem->sites.guide =
        rlx_coarse_map_guide (rlx_coarse_map_new (&problem->arena, ISA_BASELINE, &problem->scene));
    problem->sites.remembered = &problem->remembered;
    problem->sites.half_size = &problem->half_size;
  }
  return problem;
}

static float
units_of (double level)
{
  return (float) (UNITS_BLACK + level * UNITS_PER_LEVEL);
}

/* A first frame of noisy blobs, with the true classes. */
static Problem *
blob_problem (int n_labels, int spacing, double sigma, double p_e, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (Grey) clean = grey_blobs (ORACLE_WIDTH, ORACLE_HEIGHT, n_labels, spacing, seed, 0);
  g_autoptr (Grey) noisy = grey_noisy (clean, sigma, FALSE, rand);
  Problem *problem = problem_new (ORACLE_WIDTH, ORACLE_HEIGHT, TRUE);
  const RelaxSettings settings = { .p_e = p_e };
  const Request request = { .scene = &problem->scene, .settings = &settings, .restart = true };
  Classes classes = { .count = n_labels, .active = all_below (n_labels) };

  for (int scale = 0; scale < NOISE_SCALES; scale++)
    problem->scene.noise[0].white[scale] = (float) sigma * UNITS_PER_LEVEL;
  for (int label = 0; label < n_labels; label++) {
    classes.mean[label].plane[0] = units_of (128 + spacing * (2 * label + 1 - n_labels) / 2);
    classes.grain[label] = 1;
  }
  rlx_likelihood_init (
      &problem->likelihood, &(Labelling){ &request, &(Appearance){ 0 }, &classes }, false);
  rlx_plane_fill (&problem->weights, (Band){ 0, problem->weights.height },
      (int16_t) (int) oracle_weight (&problem->likelihood.weighing, SIGMA_ONE, 0, 0));
  FOR_EACH_SITE (x, y, problem) {
    byte_row (&problem->truth, y)[x] =
        (uint8_t) ((*grey_at (clean, x, y) - 128 + spacing * n_labels / 2) / spacing);
    plane_row (&problem->values[0], y)[x] = (int16_t) units_of (*grey_at (noisy, x, y));
  }
  return problem;
}

/* With a little of the padding, which kernels read too. */
static void
randomise (const Plane *plane, int least, int end, GRand *rand)
{
  for (int y = 0; y < plane->height; y++) {
    for (int x = -1; x < plane->width + BLOCK_SIDE; x++)
      plane_row (plane, y)[x] = (int16_t) g_rand_int_range (rand, least, end);
  }
}

static void
randomise_priors (Problem *problem, int n_labels, int range, GRand *rand)
{
  Likelihood *likelihood = &problem->likelihood;
  const Guide *guide = problem->sites.guide;

  likelihood->coarse_lead = (uint16_t) g_rand_int_range (rand, 0, 2 * FULL_SUPPORT);
  likelihood->has_halos = n_labels > 2;
  for (int label = 1; label + 1 < n_labels; label++) {
    likelihood->opposite[label][g_rand_int_range (rand, 0, label)] =
        likelihood->active & ~all_below (label + 1);
    likelihood->steepest[label] = (int16_t) g_rand_int_range (rand, 0, range / 8);
  }
  for (int y = 0; y < guide->height; y++) {
    for (int x = -GUIDE_REACH; x < guide->width + GUIDE_SIDE; x++)
      byte_row (&guide->labels, y)[x] = (uint8_t) g_rand_int_range (rand, 0, n_labels);
  }
  randomise (&problem->half_size, 0, range, rand);
  randomise (&problem->remembered, -1, 1, rand);
  randomise (&problem->boost, -BOOST_ONE / 8, BOOST_ONE / 8, rand);
  problem->sites.boost = g_rand_boolean (rand) ? &problem->boost : NULL;
}

/* From ties to costs far beyond a byte, on a map that ends anywhere in its last blocks. */
static Problem *
random_problem (int n_labels, int n_planes, gboolean of_pixels, GRand *rand)
{
  const int range = 1 << g_rand_int_range (rand, 8, 16),
            height = ORACLE_HEIGHT - g_rand_int_range (rand, 0, BLOCK_SIDE);
  Problem *problem =
      problem_new (ORACLE_WIDTH - g_rand_int_range (rand, 0, BLOCK_SIDE), height, of_pixels);
  Likelihood *likelihood = &problem->likelihood;

  *likelihood = (Likelihood){ .n_planes = n_planes, .active = all_below (n_labels) };
  likelihood->hold = (uint8_t) (16 * g_rand_int_range (rand, 0, 5));
  for (int plane = 0; plane < n_planes; plane++) {
    for (int label = 0; label < n_labels; label++) {
      likelihood->handicap[label] = (int16_t) g_rand_int_range (rand, -10, 10);
      likelihood->mean[plane][label] = (int16_t) g_rand_int_range (rand, 0, range);
      likelihood->steps_per_unit[plane][label] =
          (uint16_t) min_int (g_rand_int_range (rand, 8, 200) * 65536 / range, INT16_MAX);
    }
    randomise (&problem->values[plane], 0, range, rand);
  }
  randomise (&problem->weights, 500, 8000, rand);
  FOR_EACH_SITE (x, y, problem)
    byte_row (&problem->past, y)[x] = (uint8_t) g_rand_int_range (rand, -1, n_labels);
  if (of_pixels)
    randomise_priors (problem, n_labels, range, rand);
  return problem;
}

static Solver *
solver_for (Problem *problem, Isa isa)
{
  Solver *solver = rlx_solver_new (&problem->arena, isa, ORACLE_COLUMNS, ORACLE_ROWS);

  /* Nothing may depend on what the last graph left behind. */
  memset (solver->graph.pool, 0x55,
      sizeof (LabelScores) * ORACLE_COLUMNS * ORACLE_ROWS *
          (size_t) count_members (problem->likelihood.active));
  return solver;
}

/* Runs the kernels on every label in every round. */
static void
solve_fully (Problem *problem, Isa isa, int rounds)
{
  Solver *solver = solver_for (problem, isa);
  Graph *graph = &solver->graph;
  Macroblock *blocks[ORACLE_COLUMNS * ORACLE_ROWS];

  graph->unused = graph->pool;
  for (int i = 0; i < ORACLE_COLUMNS * ORACLE_ROWS; i++) {
    blocks[i] = graph_block (graph, i % ORACLE_COLUMNS, i / ORACLE_COLUMNS);
    *blocks[i] = (Macroblock){ .live = problem->likelihood.active,
      .x = i % ORACLE_COLUMNS * BLOCK_SIDE,
      .y = i / ORACLE_COLUMNS * BLOCK_SIDE };
    solver->evidence->gather (graph, blocks[i], &problem->sites, false);
  }
  for (int half_round = 0; half_round < 2 * rounds; half_round++) {
    for (guint i = 0; i < G_N_ELEMENTS (blocks); i++)
      solver->beliefs->send (graph, blocks[i], half_round % 2, half_round > 0);
  }
  for (guint i = 0; i < G_N_ELEMENTS (blocks); i++) {
    solver->beliefs->decide (graph, blocks[i], rounds > 0, &problem->labels);
    solver->beliefs->rate (blocks[i], rounds > 0, &problem->confidence);
  }
}

/* As the engine does, but with every label a candidate everywhere. */
static void
solve_adaptively (Problem *problem, int rounds, Effort *effort)
{
  LabelSet candidates[ORACLE_COLUMNS];

  for (int i = 0; i < ORACLE_COLUMNS; i++)
    candidates[i] = problem->likelihood.active;
  rlx_solver_solve (solver_for (problem, rlx_isa_choose ()),
      &(Inference){ &problem->sites, rounds, &problem->labels, NULL },
      (Rect){ 0, 0, ORACLE_COLUMNS, ORACLE_ROWS }, candidates, 0, effort);
}

static int
count_errors (const Problem *problem)
{
  int count = 0;

  FOR_EACH_SITE (x, y, problem)
    count += byte_row (&problem->labels, y)[x] != byte_row (&problem->truth, y)[x];
  return count;
}

static void
test_kernels_match_oracle (gconstpointer isa)
{
  static const int label_counts[] = { 2, 3, 4, 5, 9, 3, RELAX_MAX_CLASSES };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int trial = 0; trial < 20; trial++) {
    const int rounds = trial / 4;
    g_autoptr (Problem) problem =
        random_problem (label_counts[trial % 7], trial & 1 ? MAX_PLANES : 1, trial & 2, rand);
    g_autofree Lattice *lattice = oracle_lattice (&problem->sites, TRUE);

    solve_fully (problem, GPOINTER_TO_INT (isa), rounds);
    oracle_propagate (lattice, rounds);
    FOR_EACH_SITE (x, y, problem) {
      g_assert_cmpint (
          byte_row (&problem->confidence, y)[x], ==, oracle_confidence (lattice, x, y, rounds > 0));
      g_assert_cmpint (
          byte_row (&problem->labels, y)[x], ==, oracle_label (lattice, x, y, rounds > 0));
    }
  }
}

/* Each row of the picture is a slope of its own steepness, under any noise and shading. */
static void
test_weights_match_oracle (gconstpointer isa)
{
  static const Weighing weighing = { .unit = 4e9f,
    .noise = 2,
    .texture = 3e4f,
    .local = 4,
    .most_local = 2e5f,
    .usual = 40,
    .usual_in_noise = 0.1f };
  const CoarseKernels *kernels = ISA_KERNELS (rlx_coarse_kernels, GPOINTER_TO_INT (isa));
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Problem) problem = problem_new (37 * CELL_SIZE, CELL_SIZE, TRUE);
  Scene *scene = &problem->scene;
  const CoarseSites sites = { scene, &problem->boost, SCALE_CELL,
    { plane_for (problem, SCALE_CELL) }, problem->weights };
  int16_t *cells;

  scene->sigma = plane_for (problem, SCALE_CELL);
  scene->picture.at[SCALE_CELL][0] = plane_for (problem, SCALE_CELL);
  cells = scene->picture.at[SCALE_CELL][0].data;
  for (int slope = 0; slope < 400; slope += 25) {
    for (int x = -1; x <= sites.weights.width; x++)
      cells[x] = (int16_t) (1000 + slope * x);
    randomise (&scene->sigma, SIGMA_ONE / 8, 2 * SIGMA_ONE, rand);
    randomise (&problem->boost, -3 * BOOST_ONE / 4, 3 * BOOST_ONE, rand);
    kernels->read (&sites, &weighing, 0);
    for (int x = 0; x < sites.weights.width; x++) {
      const int boost = problem->boost.data[x];

      g_assert_cmpint (sites.values[0].data[x], ==, oracle_flatten (cells[x], 0, boost));
      g_assert_cmpfloat_with_epsilon ((uint16_t) sites.weights.data[x],
          oracle_weight (&weighing, scene->sigma.data[x], boost, slope), 1.1);
    }
  }
}

/* Without loops, a belief is the best score of any labelling that gives the site that label. */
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
    int most[LENGTH][LABELS] = { { 0 } }, most_of_all = 0;

    lattice->width = LENGTH;
    lattice->height = 1;
    lattice->n_labels = LABELS;
    lattice->plain_min_sum = TRUE;
    for (int i = 0; i < LENGTH * LABELS; i++)
      lattice->evidence[0][i / LABELS][i % LABELS] = g_rand_int_range (rand, 0, 60);
    for (int labelling = 0; labelling < LABELLINGS; labelling++) {
      int labels[LENGTH], score = 0;

      for (int x = 0, rest = labelling; x < LENGTH; x++, rest /= LABELS) {
        labels[x] = rest % LABELS;
        score += lattice->evidence[0][x][labels[x]] +
                 (x > 0 && labels[x] == labels[x - 1] ? FULL_SUPPORT : 0);
      }
      for (int x = 0; x < LENGTH; x++)
        most[x][labels[x]] = MAX (most[x][labels[x]], score);
      most_of_all = MAX (most_of_all, score);
    }

    oracle_propagate (lattice, LENGTH);
    for (int x = 0; x < LENGTH; x++) {
      Scores beliefs = { 0 };
      const int best = oracle_beliefs (lattice, x, 0, beliefs);

      for (int label = 0; label < LABELS; label++)
        g_assert_cmpint (beliefs[best] - beliefs[label], ==, most_of_all - most[x][label]);
    }
  }
}

/* A score is FULL_SUPPORT over ln ((1 - p_e) / p_e) to the nat. */
static void
test_costs_are_gaussian (void)
{
  const double sigma = 12, p_e = 0.05;
  g_autoptr (Problem) problem = blob_problem (2, SPACING, sigma, p_e, 3);
  g_autofree Lattice *lattice = oracle_lattice (&problem->sites, FALSE);

  FOR_EACH_SITE (x, y, problem) {
    const double level =
        (double) (plane_row (&problem->values[0], y)[x] - UNITS_BLACK) / UNITS_PER_LEVEL;
    const double nats = (pow (level - 136, 2) - pow (level - 120, 2)) / (2 * sigma * sigma);
    const int *fits = lattice->evidence[y][x];

    g_assert_cmpfloat_with_epsilon (
        fits[0] - fits[1], nats * FULL_SUPPORT / log ((1 - p_e) / p_e), 4);
  }
}

/* The solver must err less than the oracle does with a part left out. */
static void
assert_part_helps (int rounds, gboolean local_region, gboolean local_prior, double share_left)
{
  int with = 0, without = 0;

  for (int scene = 0; scene < SCENES; scene++) {
    g_autoptr (Problem) problem = blob_problem (4, SPACING, SPACING, 0.15, scene);
    g_autofree Lattice *lattice = oracle_lattice (&problem->sites, local_region);

    solve_fully (problem, rlx_isa_choose (), rounds);
    with += count_errors (problem);
    oracle_propagate (lattice, rounds);
    FOR_EACH_SITE (x, y, problem)
      without += oracle_label (lattice, x, y, local_prior) != byte_row (&problem->truth, y)[x];
  }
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

/* The adaptive solver must agree with the full one on all but a few sites. Returns its updates for
 * each site, and its most rounds. */
static double
measure_adaptive (int n_labels, int spacing, double sigma, int rounds, int *rounds_taken)
{
  Effort effort = { 0 };
  int differences = 0;

  for (int scene = 0; scene < SCENES; scene++) {
    g_autoptr (Problem) problem = blob_problem (n_labels, spacing, sigma, 0.15, scene);

    solve_fully (problem, rlx_isa_choose (), rounds);
    FOR_EACH_SITE (x, y, problem)
      byte_row (&problem->truth, y)[x] = byte_row (&problem->labels, y)[x];
    solve_adaptively (problem, rounds, &effort);
    differences += count_errors (problem);
  }
  g_assert_cmpint (differences, <, SCENES * ALL_SITES / 200);
  *rounds_taken = effort.rounds;
  return (double) effort.updates / (SCENES * ALL_SITES);
}

static void
test_self_convergence (void)
{
  int rounds;

  measure_adaptive (4, SPACING, SPACING / 2.0, RELAX_MAX_ITERATIONS, &rounds);
  g_assert_cmpint (rounds, >, 1);
  g_assert_cmpint (rounds, <, ROUNDS);
}

static void
test_label_pruning (void)
{
  int rounds;

  /* In a single round, convergence can save nothing. */
  g_assert_cmpfloat (measure_adaptive (16, 14, 3, 1, &rounds), <, 16 / 3.0);
  g_assert_cmpfloat (measure_adaptive (32, 7, 1.5, 1, &rounds), <, 32 / 4.0);
}

/* In noise most labels survive the evidence, and go once no site chooses them. */
static void
test_pruning_between_rounds (void)
{
  int rounds;
  const double first = measure_adaptive (16, 14, 14, 1, &rounds);
  const double first_three = measure_adaptive (16, 14, 14, 3, &rounds);

  g_assert_cmpfloat (first_three, <, 2.7 * first);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  rig_add_for_each_isa ("/segment/kernels-match-oracle", test_kernels_match_oracle);
  rig_add_for_each_isa ("/segment/weights-match-oracle", test_weights_match_oracle);
  g_test_add_func ("/segment/oracle-is-exact-on-a-chain", test_oracle_is_exact_on_a_chain);
  g_test_add_func ("/segment/costs-are-gaussian", test_costs_are_gaussian);
  g_test_add_func ("/segment/local-region", test_local_region);
  g_test_add_func ("/segment/local-prior", test_local_prior);
  g_test_add_func ("/segment/self-convergence", test_self_convergence);
  g_test_add_func ("/segment/label-pruning", test_label_pruning);
  g_test_add_func ("/segment/pruning-between-rounds", test_pruning_between_rounds);
  return g_test_run ();
}
