/* SPDX-License-Identifier: MIT */
/* The running mean and its gate. */
#include "rig.h"

enum {
  WIDTH = 203,
  HEIGHT = 147
};

static int
age_at (const Rig *rig, int x, int y)
{
  return plane_row (&rig->scene->age, y / CELL_SIZE)[x / CELL_SIZE];
}

/* Given the ages that the gate chose, every sample is the plain mean of that many frames. */
static void
test_matches_a_plain_mean (gconstpointer isa)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, GPOINTER_TO_INT (isa));
  g_autoptr (Grey) background = grey_blobs (WIDTH, HEIGHT, 4, 30, 7, 0);
  g_autofree double *mean = g_new0 (double, (gsize) WIDTH *HEIGHT);

  for (int frame = 0; frame < MEAN_FRAMES + 4; frame++) {
    g_autoptr (Grey) clean = grey_copy (background);
    g_autoptr (Grey) noisy = NULL;

    grey_disc (clean, 20 + 5 * frame, 30, 12, 240);
    noisy = grey_noisy (clean, 6, FALSE, rand);
    rig_show (rig, noisy);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
      const int x = i % WIDTH, y = i / WIDTH;

      mean[i] += (UNITS_BLACK + UNITS_PER_LEVEL * noisy->pixels[i] - mean[i]) / age_at (rig, x, y);
      g_assert_cmpfloat_with_epsilon (plane_row (&rig->scene->mean[0], y)[x], mean[i], 5);
    }
    g_assert_cmpint (age_at (rig, 31 + 5 * frame, 30), ==, 1);
  }
  for (int y = 0; y + CELL_SIZE <= HEIGHT; y += CELL_SIZE) {
    for (int x = 0; x + CELL_SIZE <= WIDTH; x += CELL_SIZE) {
      double sum = 0;

      for (int i = 0; i < CELL_SIZE * CELL_SIZE; i++)
        sum += mean[(y + i / CELL_SIZE) * WIDTH + x + i % CELL_SIZE];
      g_assert_cmpfloat_with_epsilon (
          plane_row (&rig->scene->cells[0], y / CELL_SIZE)[x / CELL_SIZE],
          sum / (CELL_SIZE * CELL_SIZE), 5);
    }
  }
}

static double
plane_mean (const Plane *plane)
{
  double sum = 0;

  for (int y = 0; y < plane->height; y++) {
    for (int x = 0; x < plane->width; x++)
      sum += plane_row (plane, y)[x];
  }
  return sum / (plane->width * plane->height);
}

static void
test_noise_alone_leaves_the_picture_at_rest (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 30, 7, 0);

  for (int grain = 0; grain < 2; grain++) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());
    double due = 0;

    for (int frame = 0; frame < 3 * MEAN_FRAMES; frame++) {
      g_autoptr (Grey) noisy = grey_noisy (clean, 12, grain, rand);

      rig_show (rig, noisy);
      due += frame >= 2 * MEAN_FRAMES ? plane_mean (&rig->scene->due) / MEAN_FRAMES : 0;
    }
    g_assert_cmpfloat (plane_mean (&rig->scene->age), >, 0.97 * MEAN_FRAMES);
    g_assert_cmpfloat (due, <, 0.12);
    g_assert_cmpfloat (due, >=, 1.0 / MEAN_FRAMES - 1e-6);
  }
}

/* A codec's blocks wander by a level or so, however little contrast the picture has. */
static void
test_codec_noise_on_an_empty_picture_is_not_motion (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());
  g_autoptr (Grey) picture = grey_new (WIDTH, HEIGHT, 100);

  for (int frame = 0; frame < MEAN_FRAMES; frame++) {
    grey_fill (picture,
        (Rect){ 16 * g_rand_int_range (rand, 0, 11), 16 * g_rand_int_range (rand, 0, 8), 24, 24 },
        101 - frame % 2);
    rig_show (rig, picture);
  }
  g_assert_cmpfloat (plane_mean (&rig->scene->age), ==, MEAN_FRAMES);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  rig_add_for_each_isa ("/mean/plain", test_matches_a_plain_mean);
  g_test_add_func ("/mean/at-rest", test_noise_alone_leaves_the_picture_at_rest);
  g_test_add_func ("/mean/codec-noise", test_codec_noise_on_an_empty_picture_is_not_motion);
  return g_test_run ();
}
