/* SPDX-License-Identifier: MIT */
/* The estimates of noise and contrast, and what may not upset them. */
#include <math.h>

#include "rig.h"

enum {
  WIDTH = 384,
  HEIGHT = 288,
  SIGMA = 4
};

typedef struct {
  double sigma, coarse, contrast, activity; /* in levels */
} Estimates;

static Estimates
estimates_of (const Rig *rig)
{
  const Scene *scene = rig->scene;

  return (Estimates){ rlx_noise_sigma (&scene->noise[0]) / UNITS_PER_LEVEL,
    scene->noise[0].white[2] / UNITS_PER_LEVEL, scene->contrast[0] / UNITS_PER_LEVEL,
    scene->activity / UNITS_PER_LEVEL };
}

static Estimates
survey (const Grey *picture)
{
  g_autoptr (Rig) rig = rig_new (picture->width, picture->height, rlx_isa_choose ());

  rig_show (rig, picture);
  return estimates_of (rig);
}

static Grey *
noisy_scene (double sigma, gboolean grain, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 16, 7, 0);

  return grey_noisy (clean, sigma, grain, rand);
}

static void
assert_near (double found, double expected, double share)
{
  g_assert_cmpfloat_with_epsilon (found, expected, share * expected);
}

static void
test_white_noise (void)
{
  for (int sigma = 2; sigma <= 32; sigma *= 2) {
    g_autoptr (Grey) picture = noisy_scene (sigma, FALSE, 1);

    assert_near (survey (picture).sigma, sigma, 0.08);
    assert_near (survey (picture).coarse, sigma, 0.15);
  }
}

/* Neighbouring pixels hardly differ, yet cells differ more than white noise would make them. */
static void
test_correlated_noise (void)
{
  g_autoptr (Grey) picture = noisy_scene (SIGMA, TRUE, 1);

  assert_near (survey (picture).sigma, SIGMA, 0.25);
  assert_near (survey (picture).coarse, 2.3 * SIGMA, 0.15);
}

static void
test_clean_pictures_have_no_noise (void)
{
  g_autoptr (Grey) shapes = noisy_scene (0, FALSE, 1);

  g_assert_cmpfloat (survey (shapes).coarse, <, 0.5);
  for (int value = 0; value <= 255; value += 85) {
    g_autoptr (Grey) flat = grey_new (WIDTH, HEIGHT, value);
    g_autoptr (Grey) board = grey_copy (flat);

    for (int i = 0; i < WIDTH * HEIGHT; i++) {
      if ((i % WIDTH / 8 + i / WIDTH / 8) % 2)
        board->pixels[i] = 128;
    }
    g_assert_cmpfloat (survey (flat).sigma, <, 0.5);
    g_assert_cmpfloat (survey (board).sigma, <, 1);
  }
}

static void
add_clock (Grey *picture)
{
  grey_fill (picture, (Rect){ 10, 10, 120, 18 }, 0);
  for (int x = 12; x < 124; x += 7)
    grey_fill (picture, (Rect){ x, 12, 4, 14 }, 255);
}

static void
add_stuck_pixels (Grey *picture)
{
  for (int i = 0; i < WIDTH * HEIGHT; i += 997)
    picture->pixels[i] = i % 2 ? 255 : 0;
}

static void
test_blemishes_upset_nothing (void)
{
  void (*const blemishes[]) (Grey *) = { add_clock, add_stuck_pixels };
  g_autoptr (Grey) picture = noisy_scene (SIGMA, FALSE, 1);
  const Estimates expected = survey (picture);

  for (gsize i = 0; i < G_N_ELEMENTS (blemishes); i++) {
    g_autoptr (Grey) blemished = grey_copy (picture);

    blemishes[i](blemished);
    assert_near (survey (blemished).sigma, expected.sigma, 0.03);
    assert_near (survey (blemished).coarse, expected.coarse, 0.05);
    assert_near (survey (blemished).contrast, expected.contrast, 0.05);
    assert_near (survey (blemished).activity, expected.activity, 0.3);
  }
}

static void
test_black_bars_upset_nothing (void)
{
  g_autoptr (Grey) picture = noisy_scene (SIGMA, FALSE, 1);
  const Estimates expected = survey (picture);

  for (int upright = 0; upright < 2; upright++) {
    g_autoptr (Grey) barred = grey_new (WIDTH + 192 * upright, HEIGHT + 128 * !upright, 0);

    grey_paste (barred, picture, 96 * upright, 64 * !upright);
    assert_near (survey (barred).sigma, expected.sigma, 0.01);
    assert_near (survey (barred).contrast, expected.contrast, 0.01);
  }
}

/* A blown sky, a crushed shadow and a privacy mask have no noise of their own. */
static void
test_noiseless_areas_do_not_lower_the_noise (void)
{
  static const int values[] = { 255, 0, 100 };

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++) {
    g_autoptr (Grey) picture = noisy_scene (SIGMA, FALSE, 1);

    grey_fill (picture, (Rect){ 20, 10, 300, values[i] == 100 ? 130 : 230 }, values[i]);
    assert_near (survey (picture).sigma, SIGMA, 0.15);
  }
}

/* Coarse quantisation: each 8x8 block keeps little but its own mean, a few levels off. */
static void
test_heavy_compression_upsets_nothing (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (Grey) picture = noisy_scene (0, FALSE, 1);
  g_autoptr (Grey) offsets = grey_new (WIDTH / 8, HEIGHT / 8, 0);
  const Estimates expected = survey (picture);

  for (int i = 0; i < offsets->width * offsets->height; i++)
    offsets->pixels[i] = (guint8) g_rand_int_range (rand, 0, 4);
  for (int i = 0; i < WIDTH * HEIGHT; i++)
    picture->pixels[i] += *grey_at (offsets, i % WIDTH / 8, i / WIDTH / 8);
  assert_near (survey (picture).contrast, expected.contrast, 0.03);
  g_assert_cmpfloat (survey (picture).sigma, <, 1.5);
}

/* On every frame, through fades, exposure steps, flashes and repeats. */
static void
test_estimates_follow_the_exposure (void)
{
  static const double gains[] = { 1, 1, 1, 0.95, 0.9, 0.85, 0.8, 0.5, 0.5, 1, 1, 1.5, 1, 1, 1, 1 };
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());

  for (guint32 frame = 0; frame < G_N_ELEMENTS (gains); frame++) {
    g_autoptr (Grey) picture = noisy_scene (2 * SIGMA, FALSE, MIN (frame, 12));

    for (int i = 0; i < WIDTH * HEIGHT; i++)
      picture->pixels[i] =
          (guint8) clamp_int ((int) lrint (gains[frame] * picture->pixels[i]), 0, 255);
    rig_show (rig, picture);
    assert_near (estimates_of (rig).sigma, survey (picture).sigma, 0.2);
    assert_near (estimates_of (rig).contrast, survey (picture).contrast, 0.2);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/statistics/white-noise", test_white_noise);
  g_test_add_func ("/statistics/correlated-noise", test_correlated_noise);
  g_test_add_func ("/statistics/clean-pictures", test_clean_pictures_have_no_noise);
  g_test_add_func ("/statistics/blemishes", test_blemishes_upset_nothing);
  g_test_add_func ("/statistics/black-bars", test_black_bars_upset_nothing);
  g_test_add_func ("/statistics/noiseless-areas", test_noiseless_areas_do_not_lower_the_noise);
  g_test_add_func ("/statistics/heavy-compression", test_heavy_compression_upsets_nothing);
  g_test_add_func ("/statistics/exposure", test_estimates_follow_the_exposure);
  return g_test_run ();
}
