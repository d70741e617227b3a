/* SPDX-License-Identifier: MIT */
/* Holds the paper's systems, in every instruction set, to the oracle. */
#include <math.h>
#include <stdlib.h>

#include "edge/paper/field.h"
#include "edge/paper/field_kernels.h"
#include "oracle.h"
#include "rig.h"

enum {
  WIDTH = 71,
  HEIGHT = 38,
  ROUNDS = 4
};

#define P_E 0.04

/* With a blank pixel all around. */
typedef struct {
  Probabilities at[HEIGHT + 2][WIDTH + 2];
} Labelling;

typedef struct {
  Rig *rig;
  Oracle oracle;
  Support support;
  EdgeMaps maps;
  Labelling labelling;
} Fixture;

static const Band bands[] = { { 0, TILE_HEIGHT }, { TILE_HEIGHT, HEIGHT } };
static const Probabilities blank = { { 1 } };

static Fixture *
fixture_new (Isa isa, RelaxUpdate update)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, 100);
  g_autoptr (Grey) noisy = NULL;
  Fixture *fixture = g_new0 (Fixture, 1);
  Rig *rig = rig_new (WIDTH, HEIGHT, isa);

  grey_disc (clean, 30, 19, 13, 160);
  noisy = grey_noisy (clean, 15, FALSE, rand);
  rig_show (rig, noisy);
  rig->settings.update = update;
  rig->settings.iterations = ROUNDS;
  fixture->rig = rig;
  oracle_init (&fixture->oracle, update, P_E);
  rlx_dictionary_weigh (&fixture->oracle.dictionary, update, P_E, &fixture->support);
  fixture->maps = (EdgeMaps){ rlx_byte_map_new (&rig->arena, WIDTH, HEIGHT),
    rlx_byte_map_new (&rig->arena, WIDTH, HEIGHT) };
  for (int i = 0; i < (WIDTH + 2) * (HEIGHT + 2); i++)
    fixture->labelling.at[i / (WIDTH + 2)][i % (WIDTH + 2)] = blank;
  return fixture;
}

static void
fixture_free (Fixture *fixture)
{
  rig_free (fixture->rig);
  g_free (fixture);
}

static bool
is_settled (Probabilities probabilities)
{
  for (int label = 0; label < RELAX_EDGE_LABELS; label++) {
    if (probabilities.of[label] > (SETTLED_EDGE - 0.01) / 255)
      return true;
  }
  return false;
}

/* The kernels drop the least probabilities, but let no neighbour rule out being blank. */
static int
run_oracle_round (Fixture *fixture)
{
  g_autofree Labelling *old = g_memdup2 (&fixture->labelling, sizeof *old);
  int updates = 0;

  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      Probabilities neighbours[NEIGHBOURS], *next = &fixture->labelling.at[y + 1][x + 1];

      if (is_settled (*next))
        continue;
      for (int i = 0; i < NEIGHBOURS; i++) {
        neighbours[i] = old->at[y + 1 + neighbour_dy (i)][x + 1 + neighbour_dx (i)];
        neighbours[i].of[RELAX_EDGE_NONE] =
            fmax (neighbours[i].of[RELAX_EDGE_NONE], LEAST_PROBABILITY);
      }
      *next = oracle_update (&fixture->oracle, *next, neighbours);
      for (int label = 0; label < RELAX_EDGE_LABELS; label++)
        next->of[label] *= next->of[label] > LEAST_PROBABILITY;
      updates++;
    }
  }
  return updates;
}

static void
assert_matches_oracle (Fixture *fixture, int64_t updates)
{
  int expected_updates = 0;

  for (int round = 0; round < ROUNDS; round++)
    expected_updates += run_oracle_round (fixture);
  g_assert_cmpint (updates, >, WIDTH * HEIGHT / 2);
  g_assert_cmpint (llabs (updates - expected_updates), <=, 2);
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      const double expected = 255 * (1 - fixture->labelling.at[y + 1][x + 1].of[RELAX_EDGE_NONE]);

      g_assert_cmpfloat_with_epsilon (byte_row (&fixture->maps.probability, y)[x], expected, 1.01);
    }
  }
}

static void
check_field (Isa isa, RelaxUpdate update)
{
  Fixture *fixture = fixture_new (isa, update);
  Rig *rig = fixture->rig;
  Differences *differences = rlx_differences_new (&rig->arena, rig->scene);
  const Field *field = rlx_field_new (&rig->arena, &rig->compute, rig->scene, &rig->settings,
      &fixture->oracle.dictionary, &fixture->support, differences);
  int64_t updates = 0;

  rlx_differences_measure (differences, (Band){ 0, HEIGHT }, 0.5, NULL);
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    Probabilities *start = &fixture->labelling.at[i / WIDTH + 1][i % WIDTH + 1];
    float measured[RELAX_EDGE_LABELS] = { 0 };

    rlx_differences_get (differences, i % WIDTH, i / WIDTH, measured);
    for (int label = 0; label < RELAX_EDGE_LABELS; label++) {
      const double prior = update == RELAX_UPDATE_DENG_IYENGAR ? 1 : fixture->oracle.prior[label];

      start->of[label] = prior * measured[label];
    }
    *start = probabilities_normalised (*start);
  }
  for (gsize band = 0; band < G_N_ELEMENTS (bands); band++)
    updates += rlx_field_relax (field, &fixture->maps, bands[band], 0).updates;
  assert_matches_oracle (fixture, updates);
  fixture_free (fixture);
}

static void
test_field (gconstpointer isa)
{
  for (RelaxUpdate update = 0; update <= RELAX_UPDATE_KITTLER_HANCOCK_EXTENDED; update++)
    check_field (GPOINTER_TO_INT (isa), update);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  rig_add_for_each_isa ("/field/oracle", test_field);
  return g_test_run ();
}
