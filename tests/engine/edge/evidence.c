/* SPDX-License-Identifier: MIT */
/* Holds both kinds of evidence to plain versions in double precision. */
#include <math.h>

#include "edge/evidence/differences.h"
#include "edge/evidence/salience.h"
#include "edge/relax/dictionary.h"
#include "rig.h"

enum {
  WIDTH = 150,
  HEIGHT = EVIDENCE_BAND_ROWS - 3
};

static Rig *
rig_with_scene (Isa isa)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 6, 9, 4, 0);
  g_autoptr (Grey) noisy = NULL;
  Rig *rig = rig_new (WIDTH, HEIGHT, isa);

  grey_disc (clean, 40, 30, 20, 190);
  noisy = grey_noisy (clean, 5, FALSE, rand);
  rig_show (rig, noisy);
  return rig;
}

static double
sample (const Plane *plane, int x, int y)
{
  return plane_row_clamped (plane, y)[clamp_int (x, 0, plane->width - 1)];
}

static double
blurred (const Plane *plane, const Blur *blur, int x, int y)
{
  double sum = 0;

  for (int down = -blur->radius; down <= blur->radius; down++) {
    for (int across = -blur->radius; across <= blur->radius; across++) {
      const double weight = blur->weights[ABS (across)] / (across ? 65536.0 : 32768.0) *
                            blur->weights[ABS (down)] / (down ? 65536.0 : 32768.0);

      sum += weight * sample (plane, x + across, y + down);
    }
  }
  return sum;
}

/* As the kernels approximate it. */
static double
length (double a, double b)
{
  const double longer = fmax (fabs (a), fabs (b)), shorter = fmin (fabs (a), fabs (b));

  return fmax (longer, longer * 7 / 8 + shorter / 2);
}

static double
gradient (const Plane *plane, const Blur *blur, int x, int y, double parts[2])
{
  parts[0] = blurred (plane, blur, x + 1, y) - blurred (plane, blur, x - 1, y);
  parts[1] = blurred (plane, blur, x, y + 1) - blurred (plane, blur, x, y - 1);
  return length (parts[0], parts[1]);
}

static double
coarse_gradient (const Plane *cells, int x, int y)
{
  double across = 0, down = 0;

  for (int i = -1; i <= 1; i++) {
    across += (2 - ABS (i)) * (sample (cells, x + 1, y + i) - sample (cells, x - 1, y + i)) / 8;
    down += (2 - ABS (i)) * (sample (cells, x + i, y + 1) - sample (cells, x + i, y - 1)) / 8;
  }
  return length (across, down);
}

static double
texture (const Plane *cells, int x, int y)
{
  double sum = 0;

  for (int i = -1; i <= 1; i += 2)
    sum += fabs (sample (cells, x + i, y) - sample (cells, x, y)) +
           fabs (sample (cells, x, y + i) - sample (cells, x, y));
  return sum / 4;
}

static double
smoothed (double (*measure) (const Plane *, int, int), const Plane *cells, int x, int y)
{
  double sum = 0;

  for (int i = 0; i < 9; i++) {
    const int across = i % 3 - 1, down = i / 3 - 1;

    sum += (2 - ABS (across)) * (2 - ABS (down)) * measure (cells, x + across, y + down) / 16;
  }
  return sum;
}

static double
threshold (const Plane *cells, const Tuning *tuning, int x, int y)
{
  const double coarse = smoothed (coarse_gradient, cells, x, y);
  double quiet = INFINITY, salient;

  for (int i = 0; i < 9; i++) {
    const int across = i % 3 - 1, down = i / 3 - 1;

    quiet = fmin (quiet, smoothed (texture, cells, x + 2 * across, y + 2 * down));
  }
  salient = tuning->salience * (fmax (quiet - tuning->texture_noise, 0) + tuning->least_texture);
  salient = fmin (salient / coarse, tuning->most_salient) +
            fmin (tuning->joint_noise / coarse, tuning->most_joint);
  return fmax (fmax (salient, 0.35 * coarse), fmaxf (tuning->noise_limit, tuning->least_gradient));
}

static int
plain_seed (const Scene *scene, const Tuning *tuning, int x, int y)
{
  double parts[2], unused[2];
  const double size = gradient (pyramid_finest (&scene->picture, 0), &tuning->blur, x, y, parts);
  const double gain = tuning->unit_gain / threshold (&scene->picture.at[SCALE_CELL][0], tuning,
                                              x / CELL_SIZE, y / CELL_SIZE);
  const int steps = min_int ((int) (4 * size * gain / 65536) - tuning->first_step, SEED_STEPS);
  bool is_peak[2];

  if (steps <= 0)
    return 0;
  for (int axis = 0; axis < 2; axis++) {
    is_peak[axis] = fabs (parts[axis]) > 0.75 * fabs (parts[!axis]) &&
                    size - 3 > gradient (pyramid_finest (&scene->picture, 0), &tuning->blur,
                                   x - !axis, y - axis, unused) &&
                    size + 3 >= gradient (pyramid_finest (&scene->picture, 0), &tuning->blur,
                                    x + !axis, y + axis, unused);
  }
  if (is_peak[0] && (!is_peak[1] || fabs (parts[0]) >= fabs (parts[1])))
    return 4 * steps + (parts[0] > 0 ? RELAX_EDGE_UP : RELAX_EDGE_DOWN) - 1;
  return is_peak[1] ? 4 * steps + (parts[1] > 0 ? RELAX_EDGE_RIGHT : RELAX_EDGE_LEFT) - 1 : 0;
}

/* Rounding may move a seed by a step or two, or tip a tie between two pixels. */
static void
test_multiscale (gconstpointer isa)
{
  const int border = 3 * CELL_SIZE;
  g_autoptr (Rig) rig = rig_with_scene (GPOINTER_TO_INT (isa));
  const ByteMap seeds = rlx_byte_map_new (&rig->arena, WIDTH, HEIGHT);
  Evidence *evidence = rlx_evidence_new (&rig->arena, &rig->compute, rig->scene);
  int n_seeds = 0, n_unsettled = 0, n_wrong = 0;
  Tuning tuning;

  rlx_tuning_choose (&tuning, rig->scene, 0.5);
  rlx_evidence_begin (evidence, 0.5, NULL);
  rlx_evidence_measure (evidence, &seeds, (Band){ 0, HEIGHT }, 0);
  for (int y = border; y < HEIGHT - border; y++) {
    for (int x = border; x < WIDTH - border; x++) {
      const int expected = plain_seed (rig->scene, &tuning, x, y), found = byte_row (&seeds, y)[x];
      const int steps_apart = ABS (expected / 4 - found / 4);

      n_seeds += expected != 0;
      n_unsettled += expected != 0 && expected < SETTLED_EDGE;
      n_wrong += steps_apart > 2 || (expected && found && expected % 4 != found % 4);
    }
  }
  g_assert_cmpint (n_unsettled, >, 30);
  g_assert_cmpint (n_wrong, <=, n_seeds / 25);
}

static void
test_differences (void)
{
  g_autoptr (Rig) rig = rig_with_scene (ISA_BASELINE);
  const Plane *mean = pyramid_finest (&rig->scene->picture, 0);
  const Differences *differences = rlx_differences_new (&rig->arena, rig->scene);
  const double sigma = rlx_noise_sigma (&rig->scene->noise[0]);

  rlx_differences_measure (differences, (Band){ 0, HEIGHT }, 0.5, NULL);
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      const double u = sample (mean, x + 1, y) - sample (mean, x, y),
                   v = sample (mean, x, y + 1) - sample (mean, x, y);
      const double edge = 1 - exp (-(u * u + v * v - u * v) / (3 * sigma * sigma));
      const double upright = u != 0 ? fabs (u) / (fabs (u) + fabs (v)) : 0;
      float found[RELAX_EDGE_LABELS] = { 0 };

      rlx_differences_get (differences, x, y, found);
      g_assert_cmpfloat_with_epsilon (found[RELAX_EDGE_NONE], 1 - edge, 1e-3);
      g_assert_cmpfloat_with_epsilon (
          found[u > 0 ? RELAX_EDGE_UP : RELAX_EDGE_DOWN], edge * upright, 1e-3);
      g_assert_cmpfloat_with_epsilon (
          found[v > 0 ? RELAX_EDGE_RIGHT : RELAX_EDGE_LEFT], edge * (1 - upright), 1e-3);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  rig_add_for_each_isa ("/evidence/multiscale", test_multiscale);
  g_test_add_func ("/evidence/differences", test_differences);
  return g_test_run ();
}
