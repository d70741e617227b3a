/* SPDX-License-Identifier: MIT */
/* Lines are whole, and are found in any light, blur or size. Single frames, through the
 * public API. */
#include <math.h>

#include "drive.h"
#include "shapes.h"

static RelaxSettings
defaults (void)
{
  RelaxSettings settings;

  relax_settings_init (&settings, RELAX_KIND_EDGES);
  return settings;
}

static Grey *
edges_in_noise (const Grey *clean, double sigma, RelaxSettings settings)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Grey) noisy = grey_noisy (clean, sigma, FALSE, rand);

  return shapes_detect (noisy, &settings, RELAX_OUTPUT_EDGES);
}

static int
count_all (const Grey *edges)
{
  return grey_count (edges, grey_rect (edges));
}

/* The background's own edges run into the polygon's. */
static void
test_corners_and_junctions_close (void)
{
  for (int i = 0; i < 24; i++) {
    g_autoptr (Grey) scene = grey_blobs (96, 96, 4, i % 2 * 40, (guint32) i, 0);
    g_autoptr (Grey) edges = NULL;

    shapes_polygon (scene, 3 + i / 2 % 3, 38, 0.37 * i, 230);
    edges = edges_in_noise (scene, 2, defaults ());
    g_assert_true (shapes_encloses (edges, 48, 48));
  }
}

static void
test_a_stem_meets_its_bar (void)
{
  for (int x = 40; x < 44; x++) {
    g_autoptr (Grey) scene = grey_new (96, 80, 220);
    g_autoptr (Grey) edges = NULL;

    grey_fill (scene, (Rect){ 0, 30, x, 50 }, 40);
    grey_fill (scene, (Rect){ x, 30, 96 - x, 50 }, 70);
    edges = edges_in_noise (scene, 1, defaults ());
    g_assert_cmpint (count_all (edges), >, 130);
    g_assert_cmpint (shapes_loose_ends (edges), ==, 0);
  }
}

/* Blurs between the powers of two are where one scale hands over to the next. */
static void
test_a_soft_outline_is_one_line (void)
{
  static const double blurs[] = { 1, 1.4, 2, 3, 4, 6, 8, 11, 16 };
  g_autoptr (Grey) sharp = grey_new (300, 300, 0);
  g_autoptr (Grey) truth = NULL;

  grey_disc (sharp, 150.5, 150.5, 90, 1);
  truth = grey_outline (sharp);
  for (gsize i = 0; i < G_N_ELEMENTS (blurs); i++) {
    g_autoptr (Grey) soft = shapes_soft_disc (300, 300, 150, 150, 90, blurs[i], 70, 160);
    g_autoptr (Grey) edges = edges_in_noise (soft, 2, defaults ());

    g_assert_true (shapes_encloses (edges, 150, 150));
    g_assert_cmpfloat (grey_edge_f (edges, truth), >, 0.93);
    g_assert_cmpfloat (count_all (edges), <, 6.1 * 90);
  }
}

static void
test_a_shadow_keeps_its_edges (void)
{
  g_autoptr (Grey) lit = grey_blobs (160, 128, 4, 50, 7, 0);
  g_autoptr (Grey) shaded = grey_copy (lit);
  g_autoptr (Grey) both = grey_new (160, 256, 0);
  g_autoptr (Grey) truth = NULL;
  g_autoptr (Grey) edges = NULL;

  for (int i = 0; i < 160 * 128; i++)
    shaded->pixels[i] = (guint8) (0.15 * lit->pixels[i]);
  grey_paste (both, lit, 0, 0);
  grey_paste (both, shaded, 0, 128);
  truth = grey_outline (both);
  edges = edges_in_noise (both, 0.7, defaults ());
  g_assert_cmpfloat (grey_edge_f (edges, truth), >, 0.96);
}

/* In a frame so large that its finest scale counts as texture. */
static void
test_small_bold_things_stay_and_specks_go (void)
{
  g_autoptr (Grey) scene = grey_new (1280, 720, 120);
  g_autoptr (Grey) edges = NULL;

  for (int i = 0; i < 16; i++) {
    grey_fill (scene, (Rect){ 40 + 41 * i, 40 + i / 4, 3, 3 }, i % 2 ? 220 : 20);
    grey_fill (scene, (Rect){ 40 + 41 * i, 100, 1, 100 }, 170);
    grey_fill (scene, (Rect){ 40 + 41 * i, 300 + i / 4, 2, 2 }, 140);
  }
  edges = edges_in_noise (scene, 2, defaults ());
  for (int i = 0; i < 16; i++) {
    g_assert_true (shapes_encloses (edges, 41 + 41 * i, 41 + i / 4));
    g_assert_cmpint (grey_count (edges, (Rect){ 37 + 41 * i, 105, 7, 90 }), ==, 2 * 90);
  }
  g_assert_cmpint (grey_count (edges, (Rect){ 0, 220, 1280, 500 }), ==, 0);
}

/* Steps whose heights rise by a constant ratio come in at a steady rate. */
static void
test_sensitivity_runs_evenly (void)
{
  g_autoptr (Grey) steps = grey_new (640, 64, 100);
  RelaxSettings settings = defaults ();
  int last = 0;

  for (int i = 0; i < 16; i++)
    grey_fill (steps, (Rect){ 10 + 40 * i, 0, 20, 64 }, 100 + (int) lrint (4 * pow (1.25, i)));
  /* A texture too fine to be drawn, which keeps the thresholds above their floor. */
  for (int i = 0; i < 640 * 64; i++)
    steps->pixels[i] += (guint8) (i / 640 / 2 % 2 * 6);
  settings.sigma = 0.3;
  for (int quarter = 0; quarter <= 4; quarter++) {
    g_autoptr (Grey) edges = NULL;
    int n_steps;

    settings.sensitivity = quarter / 4.0;
    edges = shapes_detect (steps, &settings, RELAX_OUTPUT_EDGES);
    n_steps = grey_count (edges, (Rect){ 0, 30, 640, 1 }) / 2;
    g_test_message ("%d steps", n_steps);
    g_assert_cmpint (n_steps - last, >=, 2);
    g_assert_cmpint (n_steps - last, <=, 5);
    last = n_steps;
  }
}

/* Outlines near the limit of the noise, where single points pass and fail by chance. */
static void
test_relaxation_makes_lines_whole (void)
{
  g_autoptr (Grey) clean = grey_blobs (400, 300, 4, 20, 7, 0);
  g_autoptr (Grey) truth = grey_outline (clean);
  RelaxSettings settings = defaults ();
  g_autoptr (Grey) unrelaxed = NULL;

  settings.iterations = 0;
  unrelaxed = edges_in_noise (clean, 14, settings);
  settings = defaults ();
  for (settings.update = 0; settings.update <= RELAX_UPDATE_KITTLER_HANCOCK_EXTENDED;
       settings.update++) {
    g_autoptr (Grey) relaxed = edges_in_noise (clean, 14, settings);

    g_assert_cmpint (shapes_loose_ends (relaxed), <, shapes_loose_ends (unrelaxed) / 2);
    g_assert_cmpfloat (grey_edge_f (relaxed, truth), >, grey_edge_f (unrelaxed, truth) - 0.02);
  }
}

static int
count_unsettled (const Grey *input, double p_e, int iterations)
{
  RelaxSettings settings = defaults ();
  g_autoptr (Grey) probability = NULL;
  int count = 0;

  settings.p_e = p_e;
  settings.iterations = iterations;
  probability = shapes_detect (input, &settings, RELAX_OUTPUT_PROBABILITY);
  for (int i = 0; i < input->width * input->height; i++)
    count += probability->pixels[i] > 0 && probability->pixels[i] < 252;
  return count;
}

static void
test_more_rounds_and_fewer_errors_settle_more (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (Grey) clean = grey_blobs (200, 150, 4, 20, 7, 0);
  g_autoptr (Grey) noisy = grey_noisy (clean, 24, FALSE, rand);
  const int unsettled = count_unsettled (noisy, 0.03, 4);

  g_assert_cmpint (count_unsettled (noisy, 0.03, 1), >, unsettled * 5 / 4);
  g_assert_cmpint (count_unsettled (noisy, 0.45, 4), >, unsettled * 5 / 4);
  g_assert_cmpint (count_unsettled (noisy, 0.03, 30), <, unsettled);
}

/* A hot thing squeezes the rest of a stretched picture into a small part of the working range. */
static void
test_the_16_bit_window_changes_nothing (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (Grey) clean = grey_blobs (160, 120, 4, 25, 7, 0);
  g_autoptr (Grey) noisy = grey_noisy (clean, 2, FALSE, rand);
  g_autoptr (Grey) truth = grey_outline (clean);
  g_autofree guint16 *samples = g_new (guint16, (gsize) 160 * 160);

  for (int heat = 100; heat <= 1600; heat *= 4) {
    g_autoptr (RelaxEngine) engine = relax_engine_new (RELAX_KIND_EDGES);
    g_autoptr (Grey) edges = grey_new (160, 160, 0);
    const RelaxImage image = { .format = RELAX_FORMAT_GRAY16_LE,
      .width = 160,
      .height = 160,
      .data = { samples },
      .stride = { 160 * sizeof *samples } };

    for (int i = 0; i < 160 * 160; i++)
      samples[i] = (guint16) (3000 + noisy->pixels[MIN (i / 160, 119) * 160 + i % 160] +
                              (hypot (i % 160 - 80, i / 160 - 145) < 10) * heat);
    g_assert_cmpint (relax_engine_process (engine, &image,
                         &(RelaxTarget){ RELAX_OUTPUT_EDGES, grey_image (edges) }, 1, NULL),
        ==, RELAX_OK);
    g_assert_true (shapes_encloses (edges, 80, 145));
    edges->height = truth->height;
    g_assert_cmpfloat (grey_edge_f (edges, truth), >, 0.97);
  }
}

/* The net's map has two sizes here. The stripes are bold enough for the default to draw. */
static void
test_outlines_go_round_things_and_not_their_texture (void)
{
  RelaxSettings settings = defaults ();

  settings.evidence = RELAX_EVIDENCE_OUTLINES;
  for (int size = 1; size <= 4; size *= 4) {
    g_autoptr (Grey) clean = grey_new (256 * size, 160 * size, 70);
    g_autoptr (Grey) truth = NULL;
    g_autoptr (Grey) edges = NULL;

    grey_disc (clean, 128.0 * size, 80.0 * size, 50.0 * size, 170);
    truth = grey_outline (clean);
    for (int i = 0; i < clean->width * clean->height; i++)
      clean->pixels[i] +=
          (guint8) (clean->pixels[i] == 70 ? 0 : i % clean->width / (3 * size) % 2 * 60 - 30);
    edges = edges_in_noise (clean, 3, settings);
    g_assert_true (shapes_encloses (edges, 128 * size, 80 * size));
    g_assert_cmpfloat (grey_edge_f (edges, truth), >, 0.9);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lines/closed", test_corners_and_junctions_close);
  g_test_add_func ("/lines/junction", test_a_stem_meets_its_bar);
  g_test_add_func ("/lines/soft", test_a_soft_outline_is_one_line);
  g_test_add_func ("/lines/shadow", test_a_shadow_keeps_its_edges);
  g_test_add_func ("/lines/small-and-bold", test_small_bold_things_stay_and_specks_go);
  g_test_add_func ("/lines/sensitivity", test_sensitivity_runs_evenly);
  g_test_add_func ("/lines/relaxation", test_relaxation_makes_lines_whole);
  g_test_add_func ("/lines/p-e-and-iterations", test_more_rounds_and_fewer_errors_settle_more);
  g_test_add_func ("/lines/16-bit-window", test_the_16_bit_window_changes_nothing);
  g_test_add_func ("/lines/outlines", test_outlines_go_round_things_and_not_their_texture);
  return g_test_run ();
}
