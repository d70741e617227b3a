/* SPDX-License-Identifier: MIT */
/* Which classes count as things. */
#include <math.h>

#include "geometry/regions/likeness.h"
#include "watch.h"

#define WIDTH 192
#define HEIGHT 128

static void
show_noisy (Watch *watch, const Grey *clean, double sigma, GRand *rand)
{
  g_autoptr (Grey) picture = grey_noisy (clean, sigma, FALSE, rand);

  watch_show (watch, picture);
}

static Grey *
slope (void)
{
  Grey *picture = grey_new (WIDTH, HEIGHT, 0);

  for (int i = 0; i < WIDTH * HEIGHT; i++)
    picture->pixels[i] = (guint8) (50 + i % WIDTH / 4 + i / WIDTH / 4);
  return picture;
}

static int
classes_in_use (const Watch *watch)
{
  int count = 0;

  for (int id = 0; id < watch->stats.n_classes; id++)
    count += watch->stats.classes[id].area > 0.02;
  return count;
}

static void
test_bands_of_a_slope_are_background (void)
{
  g_autoptr (Watch) watch = watch_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Grey) picture = slope ();

  watch->settings.model = RELAX_MODEL_LEVELS;
  for (int frame = 0; frame < 16; frame++) {
    if (frame == 6)
      grey_disc (picture, 60, 60, 14, 230);
    show_noisy (watch, picture, 3, rand);
    g_assert_cmpint (classes_in_use (watch), >=, 3);
    if (frame < 6)
      g_assert_cmpint (watch->count, ==, 0);
    else if (frame > 9)
      g_assert_true (watch->count == 1 && watch_find (watch, 60.5, 60.5, 1));
  }
}

static void
test_grain_is_background (void)
{
  g_autoptr (Watch) watch = watch_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (Grey) picture = grey_new (WIDTH, HEIGHT, 0);

  for (int i = 0; i < WIDTH * HEIGHT / 64; i++)
    grey_fill (picture, (Rect){ i % (WIDTH / 8) * 8, i / (WIDTH / 8) * 8, 8, 8 },
        g_rand_int_range (rand, 60, 100));
  grey_disc (picture, 100, 60, 14, 230);
  watch->settings.model = RELAX_MODEL_LEVELS;
  watch->settings.classes = 6;
  for (int frame = 0; frame < 4; frame++) {
    show_noisy (watch, picture, 1, rand);
    g_assert_cmpint (classes_in_use (watch), >=, 4);
    g_assert_true (watch->count == 1 && watch_find (watch, 100.5, 60.5, 1));
  }
}

static void
test_faint_and_soft_things_are_foreground (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (int soft = 0; soft < 2; soft++) {
    g_autoptr (Watch) watch = watch_new ();
    g_autoptr (Grey) picture = grey_new (WIDTH, HEIGHT, 100);

    for (int i = 0; i < WIDTH * HEIGHT; i++) {
      const double depth = 30 - hypot (i % WIDTH - 90, i / WIDTH - 60);

      picture->pixels[i] +=
          soft ? (guint8) (100 * CLAMP (depth / 10 + 0.5, 0, 1)) : 30 * (depth > 0);
    }
    for (int frame = 0; frame < 4; frame++) {
      show_noisy (watch, picture, soft ? 2 : 12, rand);
      g_assert_true (watch->count == 1 && watch_find (watch, 90.5, 60.5, 2));
    }
  }
}

static void
test_a_thing_may_have_several_classes (void)
{
  g_autoptr (Watch) watch = watch_new ();
  g_autoptr (Grey) picture = grey_new (WIDTH, HEIGHT, 120);

  grey_disc (picture, 60, 60, 20, 40);
  grey_disc (picture, 60, 60, 10, 200);
  watch_give_means (watch);
  watch_show (watch, picture);
  g_assert_true (watch->count == 1 && watch->regions->class_id == 0);
  g_assert_cmpfloat_with_epsilon (watch->regions->area, G_PI * 400, 10);
}

static void
test_a_large_thing_passes_without_becoming_the_background (void)
{
  g_autoptr (Watch) watch = watch_new ();

  watch_give_means (watch);
  for (int frame = 0; frame < 40; frame++) {
    g_autoptr (Grey) picture = grey_new (WIDTH, HEIGHT, 40);

    grey_fill (picture, (Rect){ 0, 0, 8 + 7 * (20 - abs (frame - 20)), HEIGHT }, 200);
    watch_show (watch, picture);
    g_assert_true (watch->count == 1 && watch->regions->class_id == 2);
  }
}

static void
test_bars_are_not_things (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, 150);

  grey_disc (clean, 90, 60, 12, 60);
  for (RelaxSelect select = RELAX_SELECT_FOREGROUND; select <= RELAX_SELECT_DARKEST; select++) {
    g_autoptr (Watch) watch = watch_new ();
    g_autoptr (Grey) picture = grey_noisy (clean, 3, FALSE, rand);

    grey_fill (picture, (Rect){ 0, 0, WIDTH, 34 }, 0);
    grey_fill (picture, (Rect){ 0, HEIGHT - 34, WIDTH, 34 }, 0);
    watch->settings.select = select;
    watch_show (watch, picture);
    g_assert_true (watch->count == 1 && watch_find (watch, 90.5, 60.5, 1));
  }
}

static void
test_the_brightest_given_class_may_be_empty (void)
{
  g_autoptr (Watch) watch = watch_new ();
  g_autoptr (Grey) picture = grey_new (WIDTH, HEIGHT, 40);

  grey_disc (picture, 60, 60, 20, 120);
  watch_give_means (watch);
  watch->settings.select = RELAX_SELECT_BRIGHTEST;
  watch_show (watch, picture);
  g_assert_cmpint (watch->count, ==, 0);
}

static void
test_likeness (void)
{
  static const struct {
    guint32 wanted, like[8], unlike[8];
  } cases[] = {
    { 0x00ff00, { 0x00b140, 0x14501e, 0x468c50, 0x8cd296, 0x78b428, 0x28a064, 0x0a3c14, 0x50e050 },
        { 0xffff00, 0x00ffff, 0x808080, 0xe0ac96, 0x0a0e0a, 0x78827a, 0xc8b450, 0x2850c8 } },
    { 0x0000ff, { 0x0047bb, 0x2850c8, 0x142864, 0x4678dc, 0x0000a0, 0x1e3c8c, 0x3264ff, 0x0a1e78 },
        { 0x00ffff, 0xa000c8, 0x808080, 0xffffff, 0x000000, 0x00b140, 0x646e82, 0xe0ac96 } },
    { 0xff0000, { 0xc81e1e, 0x781414, 0xe05848, 0xb4283c, 0xff3232, 0x960000, 0xdc3c1e, 0xa03232 },
        { 0xff9000, 0xe0ac96, 0x8c553c, 0xff00ff, 0x808080, 0xffc8c8, 0xffff00, 0x000000 } },
    { 0xffffff, { 0xffffff, 0xc8c8c8, 0xf0e6d2, 0xdce6f0, 0xb4b4b4, 0xe6e6e6, 0xfafaf0, 0xd2d2dc },
        { 0x646464, 0x000000, 0xffff00, 0x00ffff, 0xff8080, 0x50e050, 0x808080, 0x2850c8 } },
    { 0x000000, { 0x000000, 0x141414, 0x282828, 0x3c3c3c, 0x1e1e28, 0x281e1e, 0x0a0a0a, 0x464646 },
        { 0x808080, 0xffffff, 0x0000a0, 0x781414, 0x14501e, 0xc8c8c8, 0xff0000, 0xa0a0a0 } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    for (int j = 0; j < 8; j++) {
      if (rlx_color_unlikeness (cases[i].wanted, cases[i].like[j]) >= 1 ||
          rlx_color_unlikeness (cases[i].wanted, cases[i].unlike[j]) < 1)
        g_error ("%06x is wrong about %06x or %06x", cases[i].wanted, cases[i].like[j],
            cases[i].unlike[j]);
    }
  }
}

/* The screen is three times as bright at one side, and the thing has the luma of its middle. */
static void
test_a_color_finds_an_unevenly_lit_screen (void)
{
  g_autoptr (Watch) watch = watch_new ();
  g_autofree guint8 *rgb = g_malloc (3 * WIDTH * HEIGHT);

  for (int i = 0; i < 3 * WIDTH * HEIGHT; i++) {
    const int x = i / 3 % WIDTH, y = i / 3 / WIDTH;
    const gboolean in_thing = x >= 80 && x < 120 && y >= 40;

    rgb[i] = (guint8) (in_thing ? (int[]){ 130, 90, 75 }[i % 3]
                                : (int[]){ 20, 70, 30 }[i % 3] * (WIDTH + 2 * x) / WIDTH);
  }
  watch->settings.select = RELAX_SELECT_COLOR;
  watch->settings.select_color = 0x00ff00;
  watch->settings.invert = TRUE;
  watch_image (watch,
      &(RelaxImage){ RELAX_FORMAT_RGB, WIDTH, HEIGHT, .data = { rgb }, .stride = { 3 * WIDTH } });
  g_assert_cmpint (watch->count, ==, 1);
  g_assert_cmpfloat_with_epsilon (watch->regions->area, 40 * (HEIGHT - 40), 40);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/selection/bands-of-a-slope", test_bands_of_a_slope_are_background);
  g_test_add_func ("/selection/grain", test_grain_is_background);
  g_test_add_func ("/selection/faint-and-soft-things", test_faint_and_soft_things_are_foreground);
  g_test_add_func ("/selection/several-classes", test_a_thing_may_have_several_classes);
  g_test_add_func (
      "/selection/a-large-thing", test_a_large_thing_passes_without_becoming_the_background);
  g_test_add_func ("/selection/bars", test_bars_are_not_things);
  g_test_add_func ("/selection/an-empty-class", test_the_brightest_given_class_may_be_empty);
  g_test_add_func ("/selection/likeness", test_likeness);
  g_test_add_func ("/selection/an-unevenly-lit-screen", test_a_color_finds_an_unevenly_lit_screen);
  return g_test_run ();
}
