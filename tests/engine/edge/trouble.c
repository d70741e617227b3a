/* SPDX-License-Identifier: MIT */
/* Ordinary trouble that must not change the edges of the scene. */
#include <math.h>

#include "drive.h"
#include "grey.h"

#define WIDTH 160
#define HEIGHT 120
#define FRAMES 14

typedef enum {
  NOTHING,
  HOT_SPOT,
  TELEMETRY,
  DEAD_PIXELS,
} Blemish;

static void
spoil (guint16 *codes, Blemish blemish, int frame, GRand *rand)
{
  for (int i = 0; i < 16 && blemish == HOT_SPOT && frame >= FRAMES / 2; i++)
    codes[(110 + i / 4) * WIDTH + 20 + i % 4] += 12000;
  for (int i = 0; i < 80 && blemish == TELEMETRY; i++)
    codes[(HEIGHT - 1 - i / 40) * WIDTH + i % 40] = (guint16) g_rand_int (rand);
  for (int i = 0; i < 200 && blemish == DEAD_PIXELS; i++)
    codes[i * 7919 % (WIDTH * HEIGHT)] = 0;
}

/* Above the rows that have the first two blemishes. */
static Grey *
thermal_edges (const Grey *clean, Blemish blemish)
{
  g_autoptr (GRand) noise = g_rand_new_with_seed (1), numbers = g_rand_new_with_seed (2);
  g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_EDGES, NULL);
  g_autofree guint16 *codes = g_new (guint16, WIDTH * HEIGHT);
  Grey *edges = grey_new (WIDTH, HEIGHT, 0);

  for (int frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Grey) noisy = grey_noisy (clean, 4, FALSE, noise);

    for (int i = 0; i < WIDTH * HEIGHT; i++)
      codes[i] = 2600 + noisy->pixels[i];
    spoil (codes, blemish, frame, numbers);
    g_assert_cmpint (relax_engine_process (engine,
                         &(RelaxImage){ RELAX_FORMAT_GRAY16_LE, WIDTH, HEIGHT, .data = { codes },
                             .stride = { 2 * WIDTH } },
                         &(RelaxTarget){ RELAX_OUTPUT_EDGES, grey_image (edges) }, 1, NULL),
        ==, RELAX_OK);
  }
  if (blemish == HOT_SPOT)
    g_assert_cmpint (grey_count (edges, (Rect){ 18, 108, 8, 8 }), >=, 10);
  edges->height = 96;
  return edges;
}

static void
test_what_is_not_the_scene_costs_it_nothing (void)
{
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 14, 7, 0);
  g_autoptr (Grey) plain = thermal_edges (clean, NOTHING);

  g_assert_cmpint (grey_count (plain, grey_rect (plain)), >, 150);
  for (Blemish blemish = HOT_SPOT; blemish <= DEAD_PIXELS; blemish++) {
    g_autoptr (Grey) spoilt = thermal_edges (clean, blemish);

    g_assert_cmpfloat (grey_edge_f (spoilt, plain), >, 0.97);
  }
}

static void
test_a_dull_scene_keeps_its_edges_in_a_round_surround (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 10, 7, 0);
  g_autoptr (Grey) picture = grey_noisy (clean, 2, FALSE, rand);
  int counts[2];

  for (int framed = 0; framed < 2; framed++) {
    g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_EDGES, NULL);
    g_autoptr (Grey) edges = NULL;

    for (int i = 0; i < WIDTH * HEIGHT && framed; i++) {
      const int x = i % WIDTH - WIDTH / 2, y = i / WIDTH - HEIGHT / 2;

      picture->pixels[i] *= hypot (x, y) < 62;
    }
    edges = grey_process (engine, picture, RELAX_OUTPUT_EDGES, NULL);
    counts[framed] = grey_count (edges, (Rect){ 45, 25, 70, 70 });
  }
  g_assert_cmpint (counts[FALSE], >, 60);
  g_assert_cmpfloat_with_epsilon (counts[TRUE], counts[FALSE], 0.1 * counts[FALSE]);
}

/* Smooth clutter, with edges of every strength. */
static Grey *
clutter (void)
{
  Grey *scene = grey_new (WIDTH, HEIGHT, 0);

  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    const int x = i % WIDTH, y = i / WIDTH;

    scene->pixels[i] = (guint8) (128 + 70 * sin (x / 23.0 + y / 31.0) *
                                           tanh (4 * sin (x / 5.0 + 2 * sin (y / 9.0)) *
                                                 cos (y / 7.0 + x / 40.0)));
  }
  return scene;
}

/* The most edge pixels that change in any late frame, as a share of them all. */
static double
worst_change (void (*disturb) (Grey *picture, int frame), double sigma)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_EDGES, NULL);
  g_autoptr (Grey) edges = NULL;
  double worst = 0;

  for (int frame = 0; frame < 26; frame++) {
    g_autoptr (Grey) scene = clutter ();
    g_autoptr (Grey) picture = NULL, before = edges;

    disturb (scene, frame);
    picture = grey_noisy (scene, sigma, FALSE, rand);
    edges = grey_process (engine, picture, RELAX_OUTPUT_EDGES, NULL);
    if (frame >= 20)
      worst = MAX (worst,
          (double) grey_count_differences (before, edges) / grey_count (edges, grey_rect (edges)));
  }
  g_test_message ("%.3f", worst);
  return worst;
}

static void
roll_bands (Grey *picture, int frame)
{
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    const int y = i / WIDTH;

    picture->pixels[i] = (guint8) lrint (
        picture->pixels[i] * (1 + 0.04 * sin (2 * G_PI * (y / 70.0 + frame / 3.0))));
  }
}

static void
test_rolling_bands_do_not_flicker (void)
{
  g_assert_cmpfloat (worst_change (roll_bands, 1), <, 0.02);
}

/* As a codec's, the errors lie where the detail is, and stay until the next key frame. */
static void
add_codec_errors (Grey *picture, int frame)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (frame >= 22);
  g_autoptr (Grey) clean = grey_copy (picture);

  for (int i = WIDTH; i < WIDTH * HEIGHT; i++) {
    const int slope = ABS (clean->pixels[i] - clean->pixels[i - 1]) +
                      ABS (clean->pixels[i] - clean->pixels[i - WIDTH]);

    picture->pixels[i] += (guint8) lrint (g_rand_double_range (rand, -1, 1) * MIN (slope, 10));
  }
}

static void
test_a_key_frame_does_not_pulse (void)
{
  g_assert_cmpfloat (worst_change (add_codec_errors, 0.5), <, 0.02);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/trouble/not-the-scene", test_what_is_not_the_scene_costs_it_nothing);
  g_test_add_func (
      "/trouble/round-surround", test_a_dull_scene_keeps_its_edges_in_a_round_surround);
  g_test_add_func ("/trouble/rolling-bands", test_rolling_bands_do_not_flicker);
  g_test_add_func ("/trouble/key-frame", test_a_key_frame_does_not_pulse);
  return g_test_run ();
}
