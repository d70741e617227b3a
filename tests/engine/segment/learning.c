/* SPDX-License-Identifier: MIT */
/* Which classes are learned, and which ids they keep. */
#include <math.h>

#include "scenery.h"
#include "studio.h"

static double
percent_different (const Grey *a, const Grey *b)
{
  return 100.0 * grey_count_differences (a, b) / (a->width * a->height);
}

/* Blurred and textured, so that it has more greys than there are classes. */
static Grey *
lifelike (guint32 seed)
{
  g_autoptr (Grey) clean = grey_blobs (192, 160, 6, 26, seed, 0);
  g_autoptr (Grey) blurred = scenery_blurred (clean, 2);

  return scenery_textured (blurred, 5, seed);
}

static void
test_ids_return_after_a_large_thing (void)
{
  static const int things[][2] = { { 245, 60 }, { 8, 90 }, { 245, 150 } }; /* grey and width */

  for (guint i = 0; i < G_N_ELEMENTS (things); i++) {
    g_autoptr (Studio) studio = studio_new (4, 2);
    g_autoptr (Grey) scene = lifelike (i);
    g_autoptr (Grey) before = NULL;

    studio_film (studio, scene, 6);
    before = grey_copy (studio->labels);
    for (int front = 12; front < scene->width + things[i][1]; front += 12) {
      const int left = MAX (front - things[i][1], 0);
      g_autoptr (Grey) crossed = grey_copy (scene);

      grey_fill (crossed, (Rect){ left, 0, MIN (front, scene->width) - left, scene->height },
          things[i][0]);
      studio_film (studio, crossed, 1);
    }
    studio_film (studio, scene, 10);
    g_assert_cmpfloat (percent_different (before, studio->labels), <, 10);
  }
}

/* Each is far smaller than the gaps between the scattered samples. */
static void
test_small_thing_gets_a_class (void)
{
  g_autoptr (Studio) warm = studio_new (2, 0);
  g_autoptr (Grey) clean = grey_new (960, 540, 80);
  g_autoptr (Grey) empty = grey_noisy (clean, 2, FALSE, warm->rand);

  for (int i = 0; i < 4; i++) {
    const Rect thing = { 101 + 211 * i, 53 + 131 * i, 4, 4 };
    g_autoptr (Studio) cold = studio_new (2, 0);
    g_autoptr (Grey) picture = grey_copy (empty);

    grey_fill (picture, thing, 220);
    studio_show (cold, picture);
    g_assert_cmpfloat (studio_share_in (cold, thing, studio_id_at (cold, 0, 0)), ==, 0);
    relax_engine_reset (warm->engine);
    studio_show (warm, empty);
    studio_show (warm, picture);
    g_assert_cmpfloat (studio_share_in (warm, thing, studio_id_at (warm, 0, 0)), ==, 0);
  }
}

static void
test_small_thing_comes_before_a_band (void)
{
  g_autoptr (Studio) studio = studio_new (2, 1.5);
  g_autoptr (Grey) clean = grey_new (160, 120, 0);
  g_autoptr (Grey) truth = grey_new (160, 120, 0);

  for (int i = 0; i < clean->width * clean->height; i++)
    clean->pixels[i] = (guint8) (30 + i % clean->width / 8 + i / clean->width / 12);
  grey_disc (clean, 50, 70, 6, 160);
  grey_disc (truth, 50, 70, 6, 160);
  for (int frame = 0; frame < 3; frame++) {
    studio_film_deep (studio, clean, 1, NULL);
    g_assert_cmpfloat (studio_error (studio, truth), <, 0.1);
  }
}

/* A trip through limited range moves some greys by one level. That can still tip a class which only
 * just pays for itself, so this is an average. */
static void
test_rounding_changes_little (void)
{
  enum {
    SCENES = 8
  };
  double sum = 0;

  for (guint32 seed = 0; seed < SCENES; seed++) {
    g_autoptr (Studio) plain = studio_new (4, 0);
    g_autoptr (Studio) rounded = studio_new (4, 0);
    g_autoptr (Grey) picture = lifelike (seed);

    studio_show (plain, picture);
    for (int i = 0; i < picture->width * picture->height; i++)
      picture->pixels[i] = (guint8) lrint (rint (picture->pixels[i] * 219.0 / 255) * 255 / 219);
    studio_show (rounded, picture);
    sum += percent_different (plain->labels, rounded->labels);
  }
  g_assert_cmpfloat (sum / SCENES, <, 4);
}

static void
test_rounding_makes_no_class (void)
{
  g_autoptr (Grey) picture = grey_new (192, 160, 100);

  grey_disc (picture, 90, 80, 50, 101);
  for (RelaxModel model = RELAX_MODEL_SURFACES; model <= RELAX_MODEL_LEVELS; model++) {
    g_autoptr (Studio) studio = studio_new (4, 0);

    studio->settings.model = model;
    studio_show (studio, picture);
    g_assert_cmpint (studio_count_classes (studio), ==, 1);
  }
}

/* The darkest class is born last, so learning anew would give every class another id. */
static Studio *
studio_out_of_order (Grey *clean)
{
  Studio *studio = studio_new (4, 4);

  studio_film (studio, clean, 3);
  grey_disc (clean, 100, 80, 24, 20);
  studio_film (studio, clean, 3);
  g_assert_cmpfloat (studio_error (studio, clean), <, 1);
  g_assert_cmpint (studio->id_of[20], >, studio->id_of[*grey_at (clean, 0, 0)]);
  return studio;
}

static Grey *
three_stripes (void)
{
  Grey *clean = grey_new (192, 160, 60);

  grey_fill (clean, (Rect){ 64, 0, 64, 160 }, 100);
  grey_fill (clean, (Rect){ 128, 0, 64, 160 }, 150);
  return clean;
}

static void
test_ids_outlast_sigma_and_classes (void)
{
  g_autoptr (Grey) clean = three_stripes ();
  g_autoptr (Studio) studio = studio_out_of_order (clean);

  studio->settings.sigma = 5;
  studio_film (studio, clean, 1);
  g_assert_cmpfloat (studio_error (studio, clean), <, 1);
  for (int classes = 8; classes >= 4; classes -= 2) {
    studio->settings.classes = classes;
    studio_film (studio, clean, 2);
    g_assert_cmpfloat (studio_error (studio, clean), <, 1);
  }
}

static void
test_fewer_classes_keep_the_low_ids (void)
{
  g_autoptr (Grey) clean = three_stripes ();
  g_autoptr (Studio) studio = studio_new (8, 4);
  int ids[3];

  studio_film (studio, clean, 3);
  for (int stripe = 0; stripe < 3; stripe++)
    ids[stripe] = studio_id_at (studio, 32 + 64 * stripe, 80);
  g_assert_cmpint (ids[2], >=, 4);
  studio->settings.classes = 4;
  studio_film (studio, clean, 2);
  g_assert_cmpfloat (studio_error (studio, clean), <, 1);
  for (int stripe = 0; stripe < 2; stripe++)
    g_assert_cmpint (studio_id_at (studio, 32 + 64 * stripe, 80), ==, ids[stripe]);
}

static void
test_unused_ids_are_black (void)
{
  g_autoptr (Studio) studio = studio_new (4, 0);
  g_autoptr (Grey) flat = grey_new (64, 64, 100);

  studio_show (studio, flat);
  for (int id = 0; id < 4; id++) {
    const gboolean is_used = id == studio_id_at (studio, 0, 0);

    g_assert_cmphex (studio->stats.classes[id].color, ==, is_used ? 0x646464 : 0);
    g_assert_cmpfloat_with_epsilon (studio->stats.classes[id].mean, is_used ? 100 : 0, 0.01);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/segment/ids/after-a-large-thing", test_ids_return_after_a_large_thing);
  g_test_add_func ("/segment/ids/sigma-and-classes", test_ids_outlast_sigma_and_classes);
  g_test_add_func ("/segment/ids/fewer-classes", test_fewer_classes_keep_the_low_ids);
  g_test_add_func ("/segment/ids/unused-are-black", test_unused_ids_are_black);
  g_test_add_func ("/segment/small-thing-gets-a-class", test_small_thing_gets_a_class);
  g_test_add_func ("/segment/small-thing-before-a-band", test_small_thing_comes_before_a_band);
  g_test_add_func ("/segment/rounding-changes-little", test_rounding_changes_little);
  g_test_add_func ("/segment/rounding-makes-no-class", test_rounding_makes_no_class);
  return g_test_run ();
}
