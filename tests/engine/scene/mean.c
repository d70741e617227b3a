/* SPDX-License-Identifier: MIT */
/* The running mean and its gate. */
#include "rig.h"

enum {
  WIDTH = 203,
  HEIGHT = 147
};

/* Each cell either starts again or is the plain mean of the frames since it did, and every smaller
 * scale is the mean of the full one. */
static void
test_matches_a_plain_mean (gconstpointer isa)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, GPOINTER_TO_INT (isa));
  g_autoptr (Grey) background = grey_blobs (WIDTH, HEIGHT, 4, 30, 7, 0);
  const Pyramid *picture = &rig->scene->picture;
  double mean[HEIGHT][WIDTH] = { 0 };
  int ages[HEIGHT][WIDTH] = { 0 };

  for (int frame = 0; frame < MEAN_FRAMES + 4; frame++) {
    g_autoptr (Grey) clean = grey_copy (background);
    g_autoptr (Grey) noisy = NULL;

    grey_disc (clean, 60, 30, 12, frame % 2 ? 250 : 5);
    noisy = grey_noisy (clean, 6, FALSE, rand);
    rig_show (rig, noisy);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
      const int x = i % WIDTH, y = i / WIDTH,
                now = UNITS_BLACK + UNITS_PER_LEVEL * noisy->pixels[i];
      const Rect cell = { x & -CELL_SIZE, y & -CELL_SIZE, CELL_SIZE, CELL_SIZE };
      const bool inside = cell.x + CELL_SIZE <= WIDTH && cell.y + CELL_SIZE <= HEIGHT;

      if (!inside)
        continue;
      ages[y][x] = rig_error (rig, noisy, cell) == 0 ? 1 : MIN (ages[y][x] + 1, MEAN_FRAMES);
      mean[y][x] += (now - mean[y][x]) / ages[y][x];
      g_assert_cmpfloat_with_epsilon (plane_row (pyramid_finest (picture, 0), y)[x], mean[y][x], 5);
    }
    g_assert_cmpint (ages[30][60], ==, 1);
  }
  g_assert_cmpint (ages[100][150], ==, MEAN_FRAMES);
  for (Scale scale = SCALE_HALF; scale < N_SCALES; scale++) {
    for (int i = 0, across = WIDTH >> scale; i < across * (HEIGHT >> scale); i++) {
      const Rect block = { i % across << scale, i / across << scale, 1 << scale, 1 << scale };

      g_assert_cmpfloat_with_epsilon (plane_row (&picture->at[scale][0], i / across)[i % across],
          plane_mean_in (pyramid_finest (picture, 0), block), 5);
    }
  }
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
    g_assert_cmpfloat (rig_error (rig, clean, grey_rect (clean)), <, 12 / 3.5);
    g_assert_cmpfloat (plane_mean (&rig->scene->sigma), <, 0.4 * SIGMA_ONE);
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
  g_assert_cmpfloat (plane_mean (&rig->scene->due), <, 0.25);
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
