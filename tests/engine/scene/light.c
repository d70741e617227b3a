/* SPDX-License-Identifier: MIT */
/* Changes of light are taken out of the running mean, and changes of things are not. */
#include <math.h>

#include "rig.h"

enum {
  WIDTH = 256,
  HEIGHT = 192,
  SIGMA = 3,
  SETTLED = 24 /* frames */
};

typedef struct {
  double gain, offset;
  double band_depth, band_period, band_phase;
} Light;

static Grey *
lit (const Grey *clean, Light light)
{
  Grey *grey = grey_copy (clean);

  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    const double bands =
        light.band_depth
            ? light.band_depth * sin (2 * G_PI * (i / WIDTH / light.band_period + light.band_phase))
            : 0;

    grey->pixels[i] = (guint8) lrint (clean->pixels[i] * light.gain * (1 + bands) + light.offset);
  }
  return grey;
}

static void
film (Rig *rig, const Grey *clean, Light light, GRand *rand)
{
  g_autoptr (Grey) picture = lit (clean, light);
  g_autoptr (Grey) noisy = grey_noisy (picture, SIGMA, FALSE, rand);

  rig_show (rig, noisy);
}

/* The mean is still a long one, and most results stand. */
static void
assert_at_rest (const Rig *rig, const Grey *expected)
{
  g_assert_cmpfloat (rig_error (rig, expected, grey_rect (expected)), <, SIGMA / 2.5);
  g_assert_cmpfloat (plane_mean (&rig->scene->due), <, 0.5);
  g_assert_false (rig->scene->cut);
}

static void
test_exposure_is_measured (gconstpointer isa)
{
  static const Light steps[] = { { 1.04, 0, 0, 0, 0 }, { 0.96, 0, 0, 0, 0 }, { 0.96, 20, 0, 0, 0 },
    { 0.6, 20, 0, 0, 0 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, GPOINTER_TO_INT (isa));
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 30, 7, 0);
  Light last = { .gain = 1 };

  for (int frame = 0; frame < SETTLED; frame++)
    film (rig, clean, last, rand);
  for (guint i = 0; i < G_N_ELEMENTS (steps); last = steps[i++]) {
    g_autoptr (Grey) expected = lit (clean, steps[i]);
    const double grey = UNITS_BLACK + UNITS_PER_LEVEL * (128 * last.gain + last.offset);

    film (rig, clean, steps[i], rand);
    assert_at_rest (rig, expected);
    g_assert_cmpfloat_with_epsilon (rig->scene->exposure.gain, steps[i].gain / last.gain, 0.015);
    g_assert_cmpfloat_with_epsilon (exposure_apply (rig->scene->exposure, (float) grey),
        UNITS_BLACK + UNITS_PER_LEVEL * (128 * steps[i].gain + steps[i].offset),
        UNITS_PER_LEVEL / 2);
  }
}

/* The picture is the one that steady light would give. */
static void
test_rolling_bands_are_taken_out (void)
{
  static const double bands[][3] = { { 0.04, 100, 1 / 3.0 }, { 0.1, 60, 0.4 }, { 0.03, 300, 0.2 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 30, 7, 0);

  for (guint i = 0; i < G_N_ELEMENTS (bands); i++) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());

    for (int frame = 0; frame < 2 * SETTLED; frame++)
      film (rig, clean, (Light){ 1, 0, bands[i][0], bands[i][1], frame * bands[i][2] }, rand);
    assert_at_rest (rig, clean);
    g_assert_false (rig->scene->moves);
  }
}

static void
test_a_wide_thing_is_not_light (void)
{
  static const Rect things[] = { { 0, 40, WIDTH, 50 }, { 0, 0, WIDTH * 3 / 5, HEIGHT },
    { 0, 90, WIDTH, 2 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 30, 7, 0);

  for (guint i = 0; i < G_N_ELEMENTS (things); i++) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());
    g_autoptr (Grey) changed = grey_copy (clean);

    for (int frame = 0; frame < SETTLED / 2; frame++)
      film (rig, clean, (Light){ .gain = 1 }, rand);
    for (int j = 0; j < things[i].width * things[i].height; j++)
      *grey_at (changed, j % things[i].width, things[i].y + j / things[i].width) += 14;
    film (rig, changed, (Light){ .gain = 1 }, rand);
    g_assert_false (exposure_changes (rig->scene->exposure));
    g_assert_cmpfloat (rig_error (rig, changed, things[i]), <, 1.1 * SIGMA);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  rig_add_for_each_isa ("/light/exposure", test_exposure_is_measured);
  g_test_add_func ("/light/rolling-bands", test_rolling_bands_are_taken_out);
  g_test_add_func ("/light/wide-thing", test_a_wide_thing_is_not_light);
  return g_test_run ();
}
