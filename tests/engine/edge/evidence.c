/* SPDX-License-Identifier: MIT */
/* Holds the multiscale evidence and the differences to plain versions in double precision. */
#include <math.h>

#include "edge/evidence/evidence.h"
#include "edge/evidence/multiscale/tuning.h"
#include "edge/model.h"
#include "edge/paper/dictionary.h"
#include "edge/paper/differences.h"
#include "rig.h"
#include "shapes.h"

enum {
  WIDTH = 150,
  HEIGHT = 2 * BAND_ROWS + 13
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

/* Across, or else down. */
static double
gradient (const Plane *plane, bool across, int x, int y)
{
  static const double difference[] = { -1, -2, 0, 2, 1 }, blur[] = { 1, 4, 6, 4, 1 };
  double sum = 0;

  for (int i = 0; i < 25; i++)
    sum += difference[across ? i % 5 : i / 5] * blur[across ? i / 5 : i % 5] / 64 *
           sample (plane, x + i % 5 - 2, y + i / 5 - 2);
  return sum;
}

/* Of a cell, from the next scale. */
static double
cell_measure (const Plane *half, bool texture, int cell_x, int cell_y)
{
  double sum = 0;

  for (int i = 0; i < 4; i++) {
    const int x = 2 * cell_x + i % 2, y = 2 * cell_y + i / 2;
    const double here = sample (half, x, y);

    sum += texture
               ? (fabs (sample (half, x + 1, y) - here) + fabs (sample (half, x, y + 1) - here)) / 8
               : here / 4;
  }
  return sum;
}

static double
smoothed (const Plane *half, bool texture, int x, int y)
{
  double sum = 0;

  for (int i = 0; i < 9; i++) {
    const int across = i % 3 - 1, down = i / 3 - 1;

    sum += (2 - ABS (across)) * (2 - ABS (down)) *
           cell_measure (half, texture, x + across, y + down) / 16;
  }
  return sum;
}

/* Of a cell, in a first frame with the same noise everywhere. */
static double
threshold (const Scene *scene, Scale scale, int x, int y)
{
  const EdgeModel *model = &rlx_edge_model;
  const Tuning tuning = rlx_tuning_choose (scene, scale, 0.5);
  const Plane *half = &scene->picture.at[scale + 1][0];
  const double sigma = scene->sigma.data[0], noise = tuning.texture_noise * sigma;
  const double light = smoothed (half, false, x, y) - UNITS_BLACK + tuning.dark;
  const double coarse = hypot (smoothed (half, false, x + 1, y) - smoothed (half, false, x - 1, y),
      smoothed (half, false, x, y + 1) - smoothed (half, false, x, y - 1));
  const double structure =
      (fmax (smoothed (half, true, x, y) - noise, 0) + model->coarse_weight * coarse) / light;
  const double excess = scale - log2 (1 + tuning.scale_noise * sigma / light);
  const double floor = fmax (tuning.gradient_noise * sigma, tuning.least_gradient);
  double quiet = INFINITY, salient, bold;

  for (int i = 0; i < 9; i++)
    quiet = fmin (quiet, smoothed (half, true, x + 2 * (i % 3 - 1), y + 2 * (i / 3 - 1)));
  salient = exp2 (model->bias + fmax (model->coarse_bias * excess, -model->fine_bias * excess)) *
            pow (fmax (quiet - noise, 0) / light + model->least_quiet, model->quiet_power) /
            pow (structure + model->least_structure, model->structure_power);
  bold =
      model->bold * exp2 (fmax (model->coarse_bold_bias * excess, -tuning.fine_bold_bias * excess));
  return fmax (light * fmin (salient, bold),
      fmax (floor, fmax (model->coarse_share * coarse,
                       fmin (tuning.sure_noise * sigma, model->unsure_share * coarse))));
}

static double
octaves_above (const Scene *scene, Scale scale, int x, int y, double size)
{
  const double light = smoothed (&scene->picture.at[scale + 1][0], false, x, y) - UNITS_BLACK +
                       rlx_edge_model.dark * UNITS_PER_LEVEL;
  const double octaves = log2 (size / threshold (scene, scale, x, y));

  return fmin (octaves,
      fmax (rlx_edge_model.faint_octaves, log2 (size / (rlx_edge_model.small_bold * light))));
}

/* Returns whether the point is far enough from the border to be checked. */
static bool
check_point (const Scene *scene, const BandChains *band, int i)
{
  const Plane *plane = &scene->picture.at[band->scale][0];
  const int border = 3 * CELL_SIZE, label = (band->points.marks[i] & LABEL_BITS) + 1;
  const bool upright = label == RELAX_EDGE_UP || label == RELAX_EDGE_DOWN;
  const double exact_x = ((double) band->points.x[i] / PIXEL + 0.5) / (1 << band->scale) - 0.5;
  const double exact_y = ((double) band->points.y[i] / PIXEL + 0.5) / (1 << band->scale) - 0.5;
  const int x = (int) lrint (exact_x), y = (int) lrint (exact_y);
  const double offset = upright ? exact_x - x : exact_y - y;
  double profile[5], size, sharpness;

  if (MIN (x, y) < border || x >= plane->width - border - CELL_SIZE ||
      y >= plane->height - border - CELL_SIZE || fabs (offset) > 0.49)
    return false;
  for (int at = -2; at <= 2; at++)
    profile[at + 2] = gradient (plane, upright, x + at * upright, y + at * !upright);
  size = hypot (profile[2], gradient (plane, !upright, x, y));
  sharpness = (1 - (profile[0] + profile[4]) / (2 * profile[2])) * pow (size / profile[2], 2);

  g_assert_cmpint (profile[2] > 0, ==, label <= RELAX_EDGE_UP);
  g_assert_cmpfloat_with_epsilon (
      offset, (profile[3] - profile[1]) / (2 * (2 * profile[2] - profile[1] - profile[3])), 0.04);
  g_assert_cmpfloat_with_epsilon ((double) (int16_t) band->points.normal[i] / NORMAL_ONE,
      gradient (plane, true, x, y) / size, 0.01);
  /* The kernels' logarithms are rough. */
  g_assert_cmpfloat_with_epsilon (band->points.octaves[i],
      octaves_above (scene, band->scale, x / CELL_SIZE, y / CELL_SIZE, size) -
          rlx_edge_model.softness_cost * fmax (rlx_edge_model.softness_from - sharpness, 0),
      0.25);
  return true;
}

static const ChainList *
find_chains (Rig *rig)
{
  return rlx_multiscale_evidence.find (
      rlx_multiscale_evidence.create (&rig->arena, &rig->compute, rig->scene), &rig->scene->due,
      0.5, NULL);
}

static void
test_multiscale (gconstpointer isa)
{
  g_autoptr (Rig) rig = rig_with_scene (GPOINTER_TO_INT (isa));
  const ChainList *list;
  int n_checked[LINE_SCALES] = { 0 };

  rlx_plane_fill (&rig->scene->sigma, (Band){ 0, rig->scene->sigma.height }, SIGMA_ONE);
  list = find_chains (rig);
  for (const Chain *chain = list->chains; chain < list->chains + list->count; chain++) {
    for (const Fragment *part = chain->first; part; part = part->next) {
      for (int i = part->first; i < part->first + part->count; i++)
        n_checked[chain->scale] += check_point (rig->scene, part->band, i);
    }
  }
  g_assert_cmpint (n_checked[SCALE_FULL], >, 80);
  g_assert_cmpint (n_checked[SCALE_HALF], >, 10);
}

/* It crosses four bands, in both directions. */
static void
test_a_disc_is_one_chain_to_a_tenth_of_a_pixel (void)
{
  const double centre_x = 70.3, centre_y = 66.8, radius = 51.4;
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (Grey) clean = shapes_soft_disc (140, 140, centre_x, centre_y, radius, 0.4, 60, 180);
  g_autoptr (Grey) noisy = grey_noisy (clean, 3, FALSE, rand);
  g_autoptr (Rig) rig = rig_new (clean->width, clean->height, ISA_BASELINE);
  const Chain *chain;
  double squares = 0;

  rig_show (rig, noisy);
  chain = find_chains (rig)->chains;
  g_assert_cmpint (chain[0].scale, ==, SCALE_FULL);
  g_assert_cmpint (chain[1].scale, ==, SCALE_HALF);
  g_assert_cmpfloat (chain->count, >, 5.6 * radius);
  for (const Fragment *part = chain->first; part; part = part->next) {
    const Points *points = &part->band->points;

    for (int i = part->first; i < part->first + part->count; i++)
      squares += pow (hypot ((double) points->x[i] / PIXEL - centre_x,
                          (double) points->y[i] / PIXEL - centre_y) -
                          radius,
          2);
  }
  g_assert_cmpfloat (sqrt (squares / chain->count), <, 0.08);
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
  g_test_add_func ("/evidence/disc", test_a_disc_is_one_chain_to_a_tenth_of_a_pixel);
  g_test_add_func ("/evidence/differences", test_differences);
  return g_test_run ();
}
