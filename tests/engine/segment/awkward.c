/* SPDX-License-Identifier: MIT */
/* Uneven noise, mains light, and pixels that are not the scene. */
#include <math.h>

#include "scenery.h"
#include "studio.h"

static void
test_noisy_feed_in_a_flat_layout (void)
{
  g_autoptr (Studio) studio = studio_new (4, 0);
  g_autoptr (Grey) feed = grey_new (128, 96, 110);
  g_autoptr (Grey) truth = grey_new (256, 192, 60);
  g_autoptr (Grey) layout = grey_copy (truth);
  int changed = 0;

  grey_fill (feed, (Rect){ 40, 32, 48, 32 }, 150);
  grey_paste (truth, feed, 0, 0);
  for (int frame = 0; frame < 24; frame++) {
    g_autoptr (Grey) noisy = grey_noisy (feed, 8, FALSE, studio->rand);

    grey_paste (layout, noisy, 0, 0);
    studio_show (studio, layout);
    changed += frame < 12 ? 0 : studio->changed;
  }
  g_assert_cmpint (changed, <, 100);
  g_assert_cmpfloat (studio_error (studio, truth), <, 0.2);
}

static void
test_clipped_noise_makes_no_specks (void)
{
  for (int clipped = 0; clipped <= 255; clipped += 255) {
    g_autoptr (Studio) studio = studio_new (4, 8);
    g_autoptr (Grey) clean = grey_new (192, 160, clipped);

    grey_disc (clean, 90, 80, 40, 128);
    for (int frame = 0; frame < 6; frame++) {
      studio_film (studio, clean, 1);
      g_assert_cmpfloat (studio_error (studio, clean), <, 0.1);
    }
  }
}

static void
test_new_thing_under_lamp_flicker (void)
{
  g_autoptr (Studio) studio = studio_new (4, 2);
  g_autoptr (Grey) clean = grey_new (192, 144, 60);

  grey_fill (clean, (Rect){ 96, 0, 96, 144 }, 120);
  for (int frame = 0; frame < 24; frame++) {
    if (frame == 12)
      grey_fill (clean, (Rect){ 125, 50, 25, 25 }, 200);
    studio->gain = 1 + 0.04 * sin (2 * G_PI * frame / 3);
    studio_film (studio, clean, 1);
    g_assert_cmpfloat (studio_error (studio, clean), <, 0.1);
  }
}

/* Levels of a gradient, whose boundaries any change of light would move. */
static void
test_rolling_bands (void)
{
  g_autoptr (Studio) studio = studio_new (4, 2);
  g_autoptr (Grey) banded = grey_new (192, 160, 0);
  int changed = 0;

  studio->settings.model = RELAX_MODEL_LEVELS;
  for (int frame = 0; frame < 32; frame++) {
    for (int y = 0; y < banded->height; y++) {
      const double gain = 1 + 0.04 * sin (2 * G_PI * (y / 70.0 + frame / 3.0));

      for (int x = 0; x < banded->width; x++)
        *grey_at (banded, x, y) = (guint8) lrint (gain * (40 + x));
    }
    studio_film (studio, banded, 1);
    changed += frame < 20 ? 0 : studio->changed;
  }
  g_assert_cmpfloat (100.0 * changed / (12 * banded->width * banded->height), <, 0.3);
}

static void
add_telemetry (guint16 *codes, int width, int height, GRand *rand)
{
  for (int i = 0; i < 2 * 40; i++)
    codes[(height - 1 - i % 2) * width + i / 2] = (guint16) g_rand_int (rand);
}

static void
add_hot_spot (guint16 *codes, int width, int height, GRand *rand)
{
  (void) rand;
  for (int i = 0; i < 4 * 4; i++)
    codes[(height - 12 + i / 4) * width + 20 + i % 4] += 15000;
}

static void
test_telemetry_rows (void)
{
  g_autoptr (Studio) studio = studio_new (4, 3);
  g_autoptr (Grey) clean = studio_patchwork (4, 20, 1, 0);

  studio_film_deep (studio, clean, 6, add_telemetry);
  g_assert_cmpfloat (
      studio_error_in (studio, clean, (Rect){ 0, 0, clean->width, clean->height - 4 }), <, 0.5);
}

static void
test_hot_spot (void)
{
  g_autoptr (Studio) studio = studio_new (4, 3);
  g_autoptr (Grey) clean = studio_patchwork (3, 20, 1, 0);
  const Rect spot = { 20, clean->height - 12, 4, 4 };

  grey_fill (clean, spot, 200);
  studio_film_deep (studio, clean, 6, add_hot_spot);
  g_assert_cmpfloat (studio_error (studio, clean), <, 0.5);
  g_assert_cmpfloat (studio_error_in (studio, clean, spot), ==, 0);
}

/* Sizes around those of cells, blocks and grids, in each state that has buffers of its own. */
static void
test_tiny_and_odd_sizes (void)
{
  static const int sizes[][2] = { { 1, 1 }, { 2, 3 }, { 1, 70 }, { 300, 1 }, { 17, 15 }, { 129, 5 },
    { 1025, 9 }, { 7, 530 } };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Studio) studio = studio_new (i % 2 ? 2 : RELAX_MAX_CLASSES, 4);

    for (int frame = 0; frame < 4; frame++) {
      g_autoptr (Grey) clean = grey_blobs (sizes[i / 2][0], sizes[i / 2][1], 4, 40, i, 2 * frame);
      g_autoptr (Grey) shaded = scenery_shaded (clean, SHADING_RAMP);

      studio_film (studio, shaded, 1);
      for (int id = 0; id < studio->stats.n_classes; id++) {
        const RelaxClass *class = &studio->stats.classes[id];

        g_assert_true (isfinite (class->mean) && isfinite (class->sigma));
        g_assert_cmpfloat_with_epsilon (
            100 * class->area, studio_share_in (studio, grey_rect (clean), id), 1e-6);
      }
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/segment/noisy-feed-in-a-flat-layout", test_noisy_feed_in_a_flat_layout);
  g_test_add_func ("/segment/clipped-noise-makes-no-specks", test_clipped_noise_makes_no_specks);
  g_test_add_func ("/segment/new-thing-under-lamp-flicker", test_new_thing_under_lamp_flicker);
  g_test_add_func ("/segment/rolling-bands", test_rolling_bands);
  g_test_add_func ("/segment/telemetry-rows", test_telemetry_rows);
  g_test_add_func ("/segment/hot-spot", test_hot_spot);
  g_test_add_func ("/segment/tiny-and-odd-sizes", test_tiny_and_odd_sizes);
  return g_test_run ();
}
