/* SPDX-License-Identifier: MIT */
/* Learning and labelling single frames, at the defaults. */
#include <math.h>

#include "studio.h"

#define SPACING 16

static void
test_accuracy (void)
{
  static const struct {
    int classes, spacing;
    double sigma;
    gboolean grain;
    double most_error;
  } cases[] = {
    { 2, 16, 0, FALSE, 0.05 },
    { 2, 16, 24, FALSE, 2.5 },
    { 4, 16, 8, FALSE, 0.5 },
    { 4, 16, 16, FALSE, 2 },
    { 4, 16, 8, TRUE, 4 },
    { 8, 16, 16, FALSE, 2 },
    { 16, 14, 4, FALSE, 0.2 },
    { 32, 7, 1.5, FALSE, 0.2 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Studio) studio = studio_new (cases[i].classes, cases[i].sigma);
    g_autoptr (Grey) clean = studio_patchwork (cases[i].classes, cases[i].spacing, i, 0);

    studio->grain = cases[i].grain;
    studio_film (studio, clean, 1);
    g_assert_cmpfloat (studio_error (studio, clean), <, cases[i].most_error);
  }
}

static void
test_statistics (void)
{
  g_autoptr (Studio) studio = studio_new (4, 8);
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);
  int counts[4] = { 0 };

  studio_film (studio, clean, 1);
  for (int i = 0; i < clean->width * clean->height; i++)
    counts[studio->labels->pixels[i]]++;
  for (int id = 0; id < 4; id++) {
    const RelaxClass *class = &studio->stats.classes[id];

    /* Dark to bright. */
    g_assert_cmpfloat_with_epsilon (class->mean, 104 + SPACING * id, 1);
    g_assert_cmpfloat_with_epsilon (class->sigma, 8, 1);
    g_assert_cmpfloat_with_epsilon (class->area * clean->width * clean->height, counts[id], 0.01);
  }
}

static void
test_flat_frame_is_one_class (void)
{
  static const int greys[] = { 0, 128, 255, 128, 128, 128 };
  static const double sigmas[] = { 0, 0, 0, 3, 30, 10 };

  for (guint i = 0; i < G_N_ELEMENTS (greys); i++) {
    g_autoptr (Studio) studio = studio_new (8, sigmas[i]);
    g_autoptr (Grey) clean = grey_new (200, 150, greys[i]);

    studio->grain = i == G_N_ELEMENTS (greys) - 1;
    for (int frame = 0; frame < 5; frame++) {
      studio_film (studio, clean, 1);
      g_assert_cmpint (studio_count_classes (studio), ==, 1);
    }
  }
}

static void
test_spare_classes_lie_dormant (void)
{
  for (int sigma = 0; sigma <= SPACING; sigma += SPACING / 2) {
    g_autoptr (Studio) studio = studio_new (8, sigma);
    g_autoptr (Grey) clean = studio_patchwork (4, SPACING, sigma, 0);

    studio_film (studio, clean, 1);
    g_assert_cmpint (studio_count_classes (studio), ==, 4);
  }
}

static void
test_small_class_is_found (void)
{
  for (int sigma = 0; sigma <= SPACING; sigma += SPACING / 2) {
    g_autoptr (Studio) studio = studio_new (2, sigma);
    g_autoptr (Grey) clean = grey_new (256, 256, 120);

    grey_disc (clean, 90, 150, 256 * sqrt (0.01 / G_PI), 120 + SPACING);
    studio_film (studio, clean, 1);
    g_assert_cmpfloat (studio_error (studio, clean), <, 0.2);
  }
}

static void
test_class_of_thin_lines (void)
{
  g_autoptr (Studio) studio = studio_new (2, 4);
  g_autoptr (Grey) clean = grey_new (200, 150, 100);

  for (int x = 5; x < clean->width; x += 31)
    grey_fill (clean, (Rect){ x, 0, 1, clean->height }, 132);
  studio_film (studio, clean, 1);
  g_assert_cmpfloat (studio_error (studio, clean), <, 0.1);
}

static void
test_classes_of_unequal_noise (void)
{
  g_autoptr (Studio) studio = studio_new (2, 0);
  g_autoptr (Grey) clean = studio_patchwork (2, SPACING, 1, 0);
  g_autoptr (Grey) picture = grey_noisy (clean, 5, FALSE, studio->rand);
  g_autoptr (Grey) loud = grey_noisy (clean, 15, FALSE, studio->rand);

  for (int i = 0; i < clean->width * clean->height; i++)
    picture->pixels[i] = clean->pixels[i] > 128 ? loud->pixels[i] : picture->pixels[i];
  studio_show (studio, picture);
  g_assert_cmpfloat (studio_error (studio, clean), <, 1);
  g_assert_cmpfloat (studio->stats.classes[1].sigma, >, 2 * studio->stats.classes[0].sigma);
}

static void
test_fixed_means (void)
{
  /* In no order, and one that nothing in the picture has. */
  static const double means[] = { 136, 104, 240, 152, 120 };
  g_autoptr (Studio) studio = studio_new (2, 8);
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);

  for (guint id = 0; id < G_N_ELEMENTS (means); id++) {
    studio->settings.means[studio->settings.n_means++].grey = means[id];
    studio->id_of[(int) means[id]] = (int) id;
  }
  studio_film (studio, clean, 3);
  g_assert_cmpfloat (studio_error (studio, clean), <, 0.5);
  g_assert_cmpint (studio->stats.n_classes, ==, G_N_ELEMENTS (means));
  for (guint id = 0; id < G_N_ELEMENTS (means); id++)
    g_assert_cmpfloat_with_epsilon (studio->stats.classes[id].mean, means[id], 0.01);
}

static void
test_settings_take_effect (void)
{
  g_autoptr (Studio) studio = studio_new (4, SPACING);
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);
  const RelaxSettings defaults = studio->settings;

  studio_film (studio, clean, 1);
  g_assert_cmpfloat (studio_error (studio, clean), <, 2);
  relax_engine_reset (studio->engine);
  studio->settings.iterations = 0;
  studio_film (studio, clean, 1);
  g_assert_cmpfloat (studio_error (studio, clean), >, 20);
  g_assert_cmpint (studio->stats.iterations, ==, 0);

  relax_engine_reset (studio->engine);
  studio->settings = defaults;
  studio->settings.p_e = RELAX_MAX_P_E;
  studio_film (studio, clean, 1);
  g_assert_cmpfloat (studio_error (studio, clean), >, 10);
}

static void
test_confidence_dips_at_boundaries (void)
{
  g_autoptr (Studio) studio = studio_new (4, 0);
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);
  g_autoptr (Grey) noisy = grey_noisy (clean, SPACING, FALSE, studio->rand);
  g_autoptr (Grey) outline = grey_outline (clean);
  g_autoptr (Grey) confidence = grey_process (studio->engine, noisy, RELAX_OUTPUT_CONFIDENCE, NULL);
  double sums[2] = { 0 }, counts[2] = { 0 };

  for (int i = 0; i < clean->width * clean->height; i++) {
    sums[outline->pixels[i] != 0] += confidence->pixels[i];
    counts[outline->pixels[i] != 0]++;
  }
  g_assert_cmpfloat (sums[0] / counts[0], >, 220);
  g_assert_cmpfloat (sums[1] / counts[1], <, 170);
}

static void
test_black_bars_take_no_class (void)
{
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);
  const Rect picture = { 0, 30, clean->width, clean->height };

  for (int classes = 4; classes <= 5; classes++) {
    g_autoptr (Studio) studio = studio_new (classes, 0);
    g_autoptr (Grey) noisy = grey_noisy (clean, 8, FALSE, studio->rand);
    g_autoptr (Grey) truth = grey_new (clean->width, clean->height + 2 * picture.y, 0);
    g_autoptr (Grey) boxed = grey_copy (truth);

    grey_paste (truth, clean, 0, picture.y);
    grey_paste (boxed, noisy, 0, picture.y);
    studio_show (studio, boxed);
    g_assert_cmpfloat (studio_error_in (studio, truth, picture), <, 0.6);
    /* They have one if it is spare. */
    g_assert_cmpint (studio_count_classes (studio), ==, classes);
  }
}

static void
test_white_square_on_black (void)
{
  g_autoptr (Studio) studio = studio_new (4, 0);
  g_autoptr (Grey) clean = grey_new (200, 200, 0);

  grey_fill (clean, (Rect){ 50, 50, 100, 100 }, 255);
  for (int frame = 0; frame < 3; frame++) {
    studio_film (studio, clean, 1);
    g_assert_cmpfloat (studio_error (studio, clean), ==, 0);
  }
}

static void
test_a_page_on_black_is_not_between_bars (void)
{
  g_autoptr (Studio) studio = studio_new (2, 0);
  g_autoptr (Grey) page = grey_new (320, 180, 0);

  for (int x = 60; x < 260; x++)
    grey_fill (page, (Rect){ x, 30, 1, 120 }, 160 + x / 4);
  studio_show (studio, page);
  g_assert_cmpint (grey_count (studio->labels, grey_rect (page)), ==, 200 * 120);
}

static void
test_clock_and_stuck_pixels (void)
{
  g_autoptr (Studio) studio = studio_new (4, 0);
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);
  g_autoptr (Grey) picture = grey_noisy (clean, 8, FALSE, studio->rand);
  const int pixels = clean->width * clean->height;

  for (int stroke = 0; stroke < 12; stroke++)
    grey_fill (picture, (Rect){ 6 + 5 * stroke, 4, 2, 10 }, 255);
  for (int i = 0; i < pixels / 500; i++)
    picture->pixels[g_rand_int_range (studio->rand, 0, pixels)] = i % 2 ? 255 : 0;
  studio_show (studio, picture);
  g_assert_cmpfloat (
      studio_error_in (studio, clean, (Rect){ 0, 16, clean->width, clean->height - 16 }), <, 0.6);
  g_assert_cmpfloat_with_epsilon (studio->stats.classes[3].mean, 152, 1.5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/segment/accuracy", test_accuracy);
  g_test_add_func ("/segment/statistics", test_statistics);
  g_test_add_func ("/segment/flat-frame-is-one-class", test_flat_frame_is_one_class);
  g_test_add_func ("/segment/spare-classes-lie-dormant", test_spare_classes_lie_dormant);
  g_test_add_func ("/segment/small-class-is-found", test_small_class_is_found);
  g_test_add_func ("/segment/class-of-thin-lines", test_class_of_thin_lines);
  g_test_add_func ("/segment/classes-of-unequal-noise", test_classes_of_unequal_noise);
  g_test_add_func ("/segment/fixed-means", test_fixed_means);
  g_test_add_func ("/segment/settings-take-effect", test_settings_take_effect);
  g_test_add_func ("/segment/confidence-dips-at-boundaries", test_confidence_dips_at_boundaries);
  g_test_add_func ("/segment/black-bars-take-no-class", test_black_bars_take_no_class);
  g_test_add_func ("/segment/white-square-on-black", test_white_square_on_black);
  g_test_add_func ("/segment/page-on-black", test_a_page_on_black_is_not_between_bars);
  g_test_add_func ("/segment/clock-and-stuck-pixels", test_clock_and_stuck_pixels);
  return g_test_run ();
}
