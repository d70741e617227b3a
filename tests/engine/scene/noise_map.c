/* SPDX-License-Identifier: MIT */
/* The noise that the scene claims for each cell, beside what is really there. */
#include <math.h>

#include "rig.h"

enum {
  WIDTH = 320,
  HEIGHT = 192,
  SETTLED = 24 /* frames */
};

static const Rect feed = { 160, 0, 160, 96 }, within_feed = { 176, 8, 128, 80 },
                  elsewhere = { 0, 0, 64, HEIGHT };

/* In levels. */
static double
claimed_noise (const Rig *rig, Rect area)
{
  const Rect cells = { area.x / CELL_SIZE, area.y / CELL_SIZE, area.width / CELL_SIZE,
    area.height / CELL_SIZE };

  return plane_mean_in (&rig->scene->sigma, cells) / SIGMA_ONE *
         rlx_noise_sigma (&rig->scene->noise[0]) / UNITS_PER_LEVEL;
}

/* Too little is far the worse. */
static void
assert_claim_is_fair (const Rig *rig, const Grey *clean, Rect area)
{
  const double ratio = claimed_noise (rig, area) / rig_error (rig, clean, area);

  g_assert_cmpfloat (ratio, >, 0.85);
  g_assert_cmpfloat (ratio, <, 2.4);
}

/* In a flat layout, and beside a quiet camera. */
static void
test_a_noisy_feed (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, 100);
  g_autoptr (Grey) clean_feed = grey_blobs (feed.width, feed.height, 3, 30, 7, 0);

  grey_paste (clean, clean_feed, feed.x, feed.y);
  for (int quiet = 0; quiet <= 2; quiet += 2) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());

    for (int frame = 0; frame < SETTLED; frame++) {
      g_autoptr (Grey) layout = grey_noisy (clean, quiet, FALSE, rand);
      g_autoptr (Grey) noisy_feed = grey_noisy (clean_feed, 12, FALSE, rand);

      grey_paste (layout, noisy_feed, feed.x, feed.y);
      rig_show (rig, layout);
      assert_claim_is_fair (rig, clean, within_feed);
      if (quiet)
        assert_claim_is_fair (rig, clean, elsewhere);
    }
    g_assert_cmpfloat (rig_error (rig, clean, within_feed), <, 12 / 3.5);
  }
}

static int
pattern_at (int kind, int x, int y)
{
  if (kind == 0)
    return x % 2 ? 60 : -60;
  if (kind == 1)
    return (x + y) % 2 ? 60 : -60;
  return (int) (60 * sin (kind == 2 ? y * 1.3 : x * 1.1 + y * 0.7));
}

/* Stripes and checks show at once; a slanting grating does when it is seen to stay. */
static void
test_fine_pattern_is_not_noise (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (int kind = 0; kind < 4; kind++) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());
    g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, 0);

    for (int i = 0; i < WIDTH * HEIGHT; i++)
      clean->pixels[i] = (guint8) (128 + pattern_at (kind, i % WIDTH, i / WIDTH));
    for (int frame = 0; frame < (kind < 3 ? 1 : 2); frame++) {
      g_autoptr (Grey) noisy = grey_noisy (clean, 1, FALSE, rand);

      rig_show (rig, noisy);
    }
    g_assert_cmpfloat (claimed_noise (rig, grey_rect (clean)), <, 8);
  }
}

static void
test_a_passing_thing_is_not_noise (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());

  for (int frame = 0; frame < SETTLED; frame++) {
    g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, 100);
    g_autoptr (Grey) noisy = NULL;

    for (int limb = 0; limb < 12 && frame >= SETTLED / 2; limb++)
      grey_disc (clean, g_rand_int_range (rand, 180, 280), g_rand_int_range (rand, 10, 80), 9, 200);
    noisy = grey_noisy (clean, 2, FALSE, rand);
    rig_show (rig, noisy);
  }
  g_assert_cmpfloat (claimed_noise (rig, within_feed), <, 2 * 1.5);
}

/* A mean of one frame many times over is no less noisy, and holds nothing of the frames before. */
static void
test_repeated_frames (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, 128);

  for (int repeats = 2; repeats <= 50; repeats *= 5) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());

    for (int frame = 0; frame < 60; frame += repeats) {
      g_autoptr (Grey) noisy = grey_noisy (clean, 10, FALSE, rand);

      for (int i = 0; i < repeats; i++) {
        rig_show (rig, noisy);
        assert_claim_is_fair (rig, clean, grey_rect (clean));
      }
      if (repeats > 3 * MEAN_FRAMES)
        g_assert_cmpfloat (rig_error (rig, noisy, grey_rect (clean)), <, 1);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/noise-map/noisy-feed", test_a_noisy_feed);
  g_test_add_func ("/noise-map/fine-pattern", test_fine_pattern_is_not_noise);
  g_test_add_func ("/noise-map/passing-thing", test_a_passing_thing_is_not_noise);
  g_test_add_func ("/noise-map/repeats", test_repeated_frames);
  return g_test_run ();
}
