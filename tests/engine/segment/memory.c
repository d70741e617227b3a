/* SPDX-License-Identifier: MIT */
/* The last frame's labels steady this one's, yet hide nothing and keep nothing that has gone. */
#include "scenery.h"
#include "studio.h"

#define WIDTH 192
#define HEIGHT 160

/* Two patches begin on either side of the boundary between two classes, and then become the same
 * grey. Only the labels that they had can still tell them apart, so the picture is given time to
 * forget. */
static void
assert_patches_keep_their_labels (int speed)
{
  enum {
    FRAMES = 48,
    DARKER = 1,
    BRIGHTER = 2
  };
  static const double means[] = { 30, 108, 132, 220 };
  g_autoptr (Studio) studio = studio_new (4, 0);
  g_autoptr (Grey) world = grey_new (WIDTH + speed * FRAMES, HEIGHT, 30);
  const int x = WIDTH - 48;

  for (int id = 0; id < 4; id++)
    studio->settings.means[studio->settings.n_means++].grey = means[id];
  studio->settings.sigma = 24;
  for (int i = 0; i < world->width / 2; i++) {
    const int left = 4 * g_rand_int_range (studio->rand, 0, world->width / 4 - 3);

    grey_fill (world,
        (Rect){ left, 4 * g_rand_int_range (studio->rand, 0, HEIGHT / 4 - 3), 12, 12 },
        (int) means[1 + i % 3]);
  }
  for (int frame = 0; frame < FRAMES; frame++) {
    const int apart = MAX (12 - 3 * frame, 0);
    g_autoptr (Grey) view = NULL;

    grey_fill (world, (Rect){ x - 4, 16, 48, 48 }, 30);
    grey_fill (world, (Rect){ x - 4, 96, 48, 48 }, 30);
    grey_fill (world, (Rect){ x, 20, 40, 40 }, 120 - apart);
    grey_fill (world, (Rect){ x, 100, 40, 40 }, 120 + apart);
    view = scenery_crop (world, (Rect){ speed * frame, 0, WIDTH, HEIGHT });
    studio_show (studio, view);
  }
  g_assert_cmpfloat (
      studio_share_in (studio, (Rect){ x - speed * (FRAMES - 1), 20, 40, 40 }, DARKER), >, 95);
  g_assert_cmpfloat (
      studio_share_in (studio, (Rect){ x - speed * (FRAMES - 1), 100, 40, 40 }, BRIGHTER), >, 95);
}

static void
test_labels_are_held (void)
{
  assert_patches_keep_their_labels (0);
}

static void
test_labels_are_carried_along (void)
{
  assert_patches_keep_their_labels (3);
}

static Grey *
textured_world (int width)
{
  g_autoptr (Grey) clean = grey_blobs (width, HEIGHT, 4, 30, 5, 0);
  g_autoptr (Grey) blurred = scenery_blurred (clean, 2);

  return scenery_textured (blurred, 14, 1);
}

/* The percentage of the world's pixels that change their label in each frame. */
static double
flicker_in_texture (int speed)
{
  enum {
    SETTLING = 8,
    FRAMES = 24
  };
  const Rect kept = { 0, 0, WIDTH - 16, HEIGHT };
  g_autoptr (Studio) studio = studio_new (4, 4);
  g_autoptr (Grey) world = textured_world (WIDTH + speed * FRAMES);
  int changed = 0;

  for (int frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Grey) view = scenery_crop (world, (Rect){ speed * frame, 0, WIDTH, HEIGHT });
    g_autoptr (Grey) before =
        frame ? scenery_crop (studio->labels, (Rect){ speed, 0, kept.width, HEIGHT }) : NULL;
    g_autoptr (Grey) after = NULL;

    studio_film (studio, view, 1);
    after = scenery_crop (studio->labels, kept);
    changed += frame < SETTLING ? 0 : grey_count_differences (before, after);
  }
  g_assert_cmpint (studio_count_classes (studio), >, 1);
  return 100.0 * changed / ((FRAMES - SETTLING) * kept.width * HEIGHT);
}

static void
test_texture_is_steady_at_rest (void)
{
  g_assert_cmpfloat (flicker_in_texture (0), <, 0.06);
}

static void
test_texture_is_steady_in_a_pan (void)
{
  g_assert_cmpfloat (flicker_in_texture (3), <, 0.2);
}

static void
test_thin_moving_line (void)
{
  g_autoptr (Studio) studio = studio_new (4, 0);
  g_autoptr (Grey) scene = grey_new (WIDTH, HEIGHT, 100);

  grey_fill (scene, (Rect){ 0, 0, WIDTH, 30 }, 130);
  grey_fill (scene, (Rect){ 0, 120, WIDTH / 2, 40 }, 15);
  grey_fill (scene, (Rect){ WIDTH / 2, 120, WIDTH / 2, 40 }, 245);
  studio_film (studio, scene, 20);
  for (int x = 20; x < 60; x += 2) {
    const Rect line = { x, 45, 1, 60 };
    g_autoptr (Grey) crossed = grey_copy (scene);

    grey_fill (crossed, line, 130);
    studio_show (studio, crossed);
    g_assert_cmpfloat (studio_error (studio, crossed), <, 0.03);
    g_assert_cmpfloat (studio_error_in (studio, crossed, line), <, 10);
  }
}

static void
test_no_ghosts_while_a_frame_repeats (void)
{
  g_autoptr (Studio) studio = studio_new (4, 2);
  g_autoptr (Grey) empty = grey_new (WIDTH, HEIGHT, 100);
  g_autoptr (Grey) full = NULL;
  g_autoptr (Grey) repeated = NULL;
  const Rect right = { 64, 0, WIDTH - 64, HEIGHT };

  grey_fill (empty, (Rect){ 0, 0, 50, HEIGHT }, 108);
  full = grey_copy (empty);
  for (int i = 0; i < 9; i++)
    grey_fill (full, (Rect){ 80 + 37 * (i % 3), 30 + 41 * (i / 3), 3, 3 }, 108);
  studio_film (studio, full, 24);
  g_assert_cmpfloat (studio_share_in (studio, right, studio_id_at (studio, 0, 0)), >, 0.2);
  repeated = grey_noisy (empty, 2, FALSE, studio->rand);
  for (int frame = 0; frame < 40; frame++)
    studio_show (studio, repeated);
  g_assert_cmpfloat (studio_share_in (studio, right, studio_id_at (studio, 0, 0)), ==, 0);
}

/* In texture a block may wait a frame for its turn, but not when it has no confidence yet. */
static void
test_confidence_can_start_late (void)
{
  g_autoptr (Studio) studio = studio_new (4, 2);
  g_autoptr (Grey) picture = textured_world (WIDTH);
  g_autoptr (Grey) confidence = NULL;

  studio_show (studio, picture);
  confidence = grey_process (studio->engine, picture, RELAX_OUTPUT_CONFIDENCE, NULL);
  g_assert_cmpint (grey_count (confidence, grey_rect (confidence)), >, WIDTH * HEIGHT * 9 / 10);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/segment/labels-are-held", test_labels_are_held);
  g_test_add_func ("/segment/labels-are-carried-along", test_labels_are_carried_along);
  g_test_add_func ("/segment/texture-is-steady-at-rest", test_texture_is_steady_at_rest);
  g_test_add_func ("/segment/texture-is-steady-in-a-pan", test_texture_is_steady_in_a_pan);
  g_test_add_func ("/segment/thin-moving-line", test_thin_moving_line);
  g_test_add_func (
      "/segment/no-ghosts-while-a-frame-repeats", test_no_ghosts_while_a_frame_repeats);
  g_test_add_func ("/segment/confidence-can-start-late", test_confidence_can_start_late);
  return g_test_run ();
}
