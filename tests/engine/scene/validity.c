/* SPDX-License-Identifier: MIT */
/* Pixels that are not the scene: bars, surrounds, telemetry and stuck pixels. */
#include <math.h>

#include "rig.h"

enum {
  WIDTH = 320,
  HEIGHT = 240,
  SETTLED = 12 /* frames */
};

static const Rect whole = { 0, 0, WIDTH, HEIGHT };

static Grey *
footage (GRand *rand)
{
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 10, 7, 0);

  return grey_noisy (clean, 3, FALSE, rand);
}

/* The bars have a codec's noise. */
static Grey *
between_bars (GRand *rand, Rect picture)
{
  Grey *grey = footage (rand);

  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    const int x = i % WIDTH - picture.x, y = i / WIDTH - picture.y;

    if (x < 0 || y < 0 || x >= picture.width || y >= picture.height)
      grey->pixels[i] = (guint8) g_rand_int_range (rand, 0, 4);
  }
  return grey;
}

static void
show (Rig *rig, Grey *picture, int frames)
{
  for (int frame = 0; frame < frames; frame++)
    rig_show (rig, picture);
  g_free (picture);
}

static bool
is_valid (const Rig *rig, int x, int y)
{
  return plane_row (&rig->scene->validity, y / CELL_SIZE)[x / CELL_SIZE];
}

/* The cells that lie wholly within it are the valid ones. */
static void
assert_picture (const Rig *rig, Rect picture)
{
  const int left = round_up (picture.x, CELL_SIZE), top = round_up (picture.y, CELL_SIZE);
  const Rect cells = { left, top, (picture.x + picture.width) / CELL_SIZE * CELL_SIZE - left,
    (picture.y + picture.height) / CELL_SIZE * CELL_SIZE - top };

  g_assert_cmpmem (&rig->scene->bounds, sizeof cells, &cells, sizeof cells);
  g_assert_cmpfloat_with_epsilon (
      -plane_mean (&rig->scene->validity) * WIDTH * HEIGHT, cells.width * cells.height, 0.01);
}

static void
test_bars_are_found (void)
{
  static const Rect pictures[] = { { 0, 0, WIDTH, HEIGHT }, { 0, 31, WIDTH, 178 },
    { 110, 0, 100, HEIGHT }, { 40, 30, 240, 180 }, { 0, 0, WIDTH, 232 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < G_N_ELEMENTS (pictures); i++) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());

    show (rig, between_bars (rand, pictures[i]), 1);
    assert_picture (rig, pictures[i]);
  }
}

static void
test_bars_hold_steady (void)
{
  const Rect letterbox = { 0, 32, WIDTH, 176 }, shadowed = { 0, 72, WIDTH, 136 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());
  Grey *subtitled = between_bars (rand, letterbox);

  for (int x = 110; x < 210; x += 6)
    grey_fill (subtitled, (Rect){ x, 218, 3, 12 }, 235);
  show (rig, subtitled, 1);
  g_assert_false (
      is_valid (rig, WIDTH / 2, 10) || is_valid (rig, 20, 222) || is_valid (rig, WIDTH / 2, 212));

  show (rig, between_bars (rand, letterbox), SETTLED);
  show (rig, between_bars (rand, shadowed), 3);
  assert_picture (rig, letterbox);
  show (rig, between_bars (rand, shadowed), SETTLED);
  assert_picture (rig, shadowed);
  show (rig, footage (rand), 1);
  assert_picture (rig, whole);
}

static void
test_a_round_surround_changes_no_estimate (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Rig) plain = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());

  show (plain, footage (rand), 1);
  for (int radius = 110; radius <= 170; radius += 30) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());
    Grey *picture = footage (rand);

    for (int i = 0; i < WIDTH * HEIGHT; i++)
      picture->pixels[i] *= hypot (i % WIDTH - WIDTH / 2 - 6, i / WIDTH - HEIGHT / 2) < radius;
    show (rig, picture, 1);
    g_assert_true (is_valid (rig, WIDTH / 2, HEIGHT / 2) && !is_valid (rig, 2, 2));
    g_assert_cmpfloat_with_epsilon (rig->scene->contrast[0] / plain->scene->contrast[0], 1, 0.15);
  }
}

static void
test_black_is_not_always_a_surround (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Grey *pictures[] = { grey_new (WIDTH, HEIGHT, 0), grey_new (WIDTH, HEIGHT, 0),
    between_bars (rand, (Rect){ 100, 70, 120, 100 }), footage (rand), grey_new (WIDTH, HEIGHT, 0),
    grey_new (WIDTH, HEIGHT, 0) };

  /* Nothing, a drawing, an object, a dark thing at the side, scattered cells, and a fine grid
   * of dots in which only the last row of cells has no black row. */
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    const int y = i / WIDTH;

    pictures[5]->pixels[i] =
        i % WIDTH % 6 >= 3 && (y % 6 >= 3 || y >= HEIGHT - CELL_SIZE) ? 255 : 0;
  }
  grey_fill (pictures[1], (Rect){ 20, 20, 280, 200 }, 235);
  grey_disc (pictures[3], 0, 60, 70, 0);
  for (int i = 0; i < 30; i++)
    grey_disc (pictures[4], 15 + i * 97 % 290, 15 + i * 7, 9, 100 + 5 * i);
  for (guint i = 0; i < G_N_ELEMENTS (pictures); i++) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());

    show (rig, pictures[i], 1);
    assert_picture (rig, whole);
  }
}

static void
test_telemetry_is_not_valid (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int top = 0; top < HEIGHT; top += HEIGHT - 3) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());
    Grey *picture = footage (rand);

    for (int i = 0; i < 3 * 80; i++)
      *grey_at (picture, i % 80, top + i / 80) = (guint8) g_rand_int_range (rand, 235, 256);
    show (rig, picture, 1);
    g_assert_cmpfloat_with_epsilon (
        plane_mean (&rig->scene->validity), 20.0 * 16 / (WIDTH * HEIGHT) - 1, 1e-6);
    g_assert_false (is_valid (rig, 40, top + 1));
  }
}

/* Alone, in pairs and on the border, from the first frame and from a later one. */
static void
test_stuck_pixels_are_mended (gconstpointer isa)
{
  static const int places[][2] = { { 50, 50 }, { 90, 63 }, { 91, 63 }, { 130, 63 }, { 130, 64 },
    { 0, 100 }, { 200, 0 }, { WIDTH - 1, HEIGHT - 1 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Grey) wall = grey_new (WIDTH, HEIGHT, 128);

  for (int onset = 0; onset <= 3; onset += 3) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, GPOINTER_TO_INT (isa));

    for (int frame = 0; frame < (onset ? SETTLED + onset : 1); frame++) {
      Grey *picture = grey_noisy (wall, 2, FALSE, rand);

      for (guint i = 0; i < G_N_ELEMENTS (places) && frame >= onset; i++)
        *grey_at (picture, places[i][0], places[i][1]) = i < 3 ? 0 : 200;
      show (rig, picture, 1);
    }
    for (guint i = 0; i < G_N_ELEMENTS (places); i++)
      g_assert_cmpfloat (rig_error (rig, wall, (Rect){ places[i][0], places[i][1], 1, 1 }), <, 4);
  }
}

static void
test_a_blinking_pixel_stays_mended (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Grey) wall = grey_new (WIDTH, HEIGHT, 60);
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());

  /* It is on for a frame or two, after ever longer pauses. */
  for (int pause = 0; pause < 60; pause = 2 * pause + 1) {
    for (int frame = 0; frame <= pause + pause % 3; frame++) {
      Grey *picture = grey_noisy (wall, 1, FALSE, rand);

      if (frame >= pause)
        *grey_at (picture, 50, 50) = 255;
      show (rig, picture, 1);
      g_assert_cmpfloat (rig_error (rig, wall, (Rect){ 50, 50, 1, 1 }), <, 4);
    }
  }
}

static void
test_small_real_things_are_not_mended (void)
{
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());
  g_autoptr (Grey) picture = grey_new (WIDTH, HEIGHT, 60);

  grey_fill (picture, (Rect){ 50, 50, 2, 2 }, 255);
  grey_fill (picture, (Rect){ 0, 100, WIDTH, 1 }, 255);
  for (int y = 0; y < HEIGHT; y++)
    *grey_at (picture, 70 + y, y) = 255;
  rig_show (rig, picture);
  g_assert_cmpfloat (rig_error (rig, picture, (Rect){ 0, 1, WIDTH, HEIGHT - 2 }), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/validity/bars", test_bars_are_found);
  g_test_add_func ("/validity/blinking-pixel", test_a_blinking_pixel_stays_mended);
  g_test_add_func ("/validity/bars-hold-steady", test_bars_hold_steady);
  g_test_add_func ("/validity/round-surround", test_a_round_surround_changes_no_estimate);
  g_test_add_func ("/validity/black-is-not-always-a-surround", test_black_is_not_always_a_surround);
  g_test_add_func ("/validity/telemetry", test_telemetry_is_not_valid);
  rig_add_for_each_isa ("/validity/stuck-pixels", test_stuck_pixels_are_mended);
  g_test_add_func ("/validity/small-real-things", test_small_real_things_are_not_mended);
  return g_test_run ();
}
