/* SPDX-License-Identifier: MIT */
/* What the trained net makes of a scene. Any fresh weights should pass these. */
#include <math.h>

#include "edge/evidence/outlines/outlines.h"
#include "rig.h"

enum {
  WIDTH = 192,
  HEIGHT = 160,
  RADIUS = 45,
};

/* Lines are drawn from log-odds of about -2 up. */
#define DRAWN (-1.0)
#define NOT_DRAWN (-3.0)

typedef struct {
  Rig rig;
  Outlines outlines;
} Mapper;

static void
mapper_free (Mapper *mapper)
{
  rlx_arena_clear (&mapper->rig.arena);
  g_free (mapper);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Mapper, mapper_free)

static bool
show (Mapper *mapper, RelaxImage image)
{
  rlx_scene_builder_advance (mapper->rig.builder, &image, &mapper->rig.settings, false);
  return rlx_outlines_update (&mapper->outlines);
}

static Mapper *
map_image (RelaxImage image)
{
  Mapper *mapper = g_new0 (Mapper, 1);
  Rig *rig = &mapper->rig;

  rig->compute = (Compute){ rlx_isa_choose (), { 1, 1 } };
  relax_settings_init (&rig->settings, RELAX_KIND_EDGES);
  rig->builder = rlx_scene_builder_new (&rig->arena, &rig->compute, &image, &(RelaxRoi){ 0 },
      image.format == RELAX_FORMAT_RGB ? 3 : 1);
  rig->scene = rlx_scene_builder_get (rig->builder);
  mapper->outlines = rlx_outlines_new (&rig->arena, &rig->compute, rig->scene);
  g_assert_false (rig->arena.failed);
  g_assert_true (show (mapper, image));
  return mapper;
}

static Mapper *
map (const Grey *picture)
{
  return map_image (grey_image (picture));
}

static double
log_odds (const Mapper *mapper, int x, int y)
{
  return (double) plane_row (&mapper->outlines.log_odds, y)[x] / LOG_ODDS_ONE;
}

/* The share of the map that is not clearly empty, over `clearance` pixels from the disc's outline.
 */
static double
doubt_off_disc (const Mapper *mapper, double clearance)
{
  int count = 0;

  for (int y = 0; y < HEIGHT / 2; y++) {
    for (int x = 0; x < WIDTH / 2; x++) {
      count += fabs (hypot (2 * x - WIDTH / 2, 2 * y - HEIGHT / 2) - RADIUS) > clearance &&
               log_odds (mapper, x, y) > NOT_DRAWN;
    }
  }
  return 4.0 * count / (WIDTH * HEIGHT);
}

/* The log-odds peak on the disc's outline all the way round, and are low away from it. */
static void
assert_only_disc (const Mapper *mapper, double most_doubt)
{
  for (int degrees = 0; degrees < 360; degrees += 10) {
    const double angle = degrees * G_PI / 180;
    double peak = -INFINITY;
    int peak_radius = 0;

    for (int radius = RADIUS - 10; radius <= RADIUS + 10; radius++) {
      const double value = log_odds (mapper, (int) (WIDTH / 2 + 0.5 + radius * cos (angle)) / 2,
          (int) (HEIGHT / 2 + 0.5 + radius * sin (angle)) / 2);

      if (value > peak) {
        peak = value;
        peak_radius = radius;
      }
    }
    g_assert_cmpfloat (peak, >, DRAWN);
    g_assert_cmpint (ABS (peak_radius - RADIUS), <=, 3);
  }
  g_assert_cmpfloat (doubt_off_disc (mapper, 10), <=, most_doubt);
}

static Grey *
disc (int ground, int inside, double sigma)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, ground);

  grey_disc (clean, WIDTH / 2, HEIGHT / 2, RADIUS, inside);
  return grey_noisy (clean, sigma, FALSE, rand);
}

static void
test_discs (void)
{
  static const int grounds_insides_and_noise[][3] = { { 60, 190, 0 }, { 0, 255, 0 }, { 200, 90, 2 },
    { 20, 32, 1 }, { 100, 160, 30 } };

  for (size_t i = 0; i < G_N_ELEMENTS (grounds_insides_and_noise); i++) {
    const int *c = grounds_insides_and_noise[i];
    g_autoptr (Grey) picture = disc (c[0], c[1], c[2]);
    g_autoptr (Mapper) mapper = map (picture);

    assert_only_disc (mapper, 0);
  }
}

/* The gravel's edges are as steep as the disc's. */
static void
test_texture (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (Grey) picture = disc (90, 160, 2), gravel = grey_new (WIDTH, HEIGHT, 35);
  g_autoptr (Mapper) mapper = NULL;

  for (int stone = 0; stone < 3000; stone++) {
    const double x = g_rand_double (rand) * WIDTH, y = g_rand_double (rand) * HEIGHT;

    grey_disc (gravel, x, y, 2.5, stone % 8 * 10);
  }
  for (int i = 0; i < WIDTH * HEIGHT; i++)
    picture->pixels[i] += gravel->pixels[i] - 35;
  mapper = map (picture);
  assert_only_disc (mapper, 0.02);
}

static void
test_blank_walls (void)
{
  static const double sigmas[] = { 0, 2, 8, 30 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (Grey) wall = grey_new (WIDTH, HEIGHT, 128);

  for (size_t i = 0; i < 2 * G_N_ELEMENTS (sigmas); i++) {
    g_autoptr (Grey) picture = grey_noisy (wall, sigmas[i / 2], i % 2 == 1, rand);
    g_autoptr (Mapper) mapper = map (picture);

    g_assert_cmpfloat (doubt_off_disc (mapper, -1), ==, 0);
  }
}

/* Red on a green of the same intensity. */
static void
test_colour (void)
{
  static const guint8 colours[2][3] = { { 80, 150, 90 }, { 180, 99, 90 } };
  g_autoptr (Grey) mask = disc (0, 1, 0), rgb = grey_new (3 * WIDTH, HEIGHT, 0);
  g_autoptr (Mapper) mapper = NULL;
  RelaxImage image = grey_image (rgb);

  for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
    rgb->pixels[i] = colours[mask->pixels[i / 3]][i % 3];
  image.format = RELAX_FORMAT_RGB;
  image.width = WIDTH;
  mapper = map_image (image);
  assert_only_disc (mapper, 0);
}

/* A thermal camera's few hundred codes. */
static void
test_16_bits (void)
{
  g_autoptr (Grey) picture = disc (60, 190, 4), deep = grey_new (2 * WIDTH, HEIGHT, 0);
  g_autoptr (Mapper) mapper = NULL;
  RelaxImage image = grey_image (deep);

  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    deep->pixels[2 * i] = picture->pixels[i];
    deep->pixels[2 * i + 1] = 11;
  }
  image.format = RELAX_FORMAT_GRAY16_LE;
  image.width = WIDTH;
  mapper = map_image (image);
  assert_only_disc (mapper, 0);
}

/* The root mean square, of a's samples in `area` less b's a shift along, where either matters. */
static double
difference (const Mapper *a, Rect area, const Mapper *b, int shift_x, int shift_y)
{
  double sum = 0;
  int count = 0;

  for (int y = area.y; y < area.y + area.height; y++) {
    for (int x = area.x; x < area.x + area.width; x++) {
      const double first = log_odds (a, x, y), second = log_odds (b, x + shift_x, y + shift_y);

      if (fmax (first, second) > NOT_DRAWN) {
        sum += (first - second) * (first - second);
        count++;
      }
    }
  }
  g_assert_cmpint (count, >, 100);
  return sqrt (sum / count);
}

static const Rect middle = { 12, 12, WIDTH / 2 - 24, HEIGHT / 2 - 24 };

/* By half a cell, the worst case. */
static void
test_shift (void)
{
  g_autoptr (Grey) still = grey_blobs (WIDTH, HEIGHT, 5, 25, 4, 0);
  g_autoptr (Grey) moved = grey_blobs (WIDTH, HEIGHT, 5, 25, 4, 2);
  g_autoptr (Mapper) before = map (still), after = map (moved);

  g_assert_cmpfloat (difference (before, middle, after, 1, 0), <, 0.3);
}

/* The picture is pale, so bars would change its mean and its contrast a lot. */
static void
test_bars (void)
{
  const int bar = 32;
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  g_autoptr (Grey) blobs = grey_blobs (WIDTH, HEIGHT, 5, 8, 4, 0);
  g_autoptr (Grey) picture = grey_noisy (blobs, 2, FALSE, rand);
  g_autoptr (Grey) boxed = grey_new (WIDTH, HEIGHT + 2 * bar, 0);
  g_autoptr (Mapper) alone = map (picture), between = NULL;

  grey_paste (boxed, picture, 0, bar);
  between = map (boxed);
  g_assert_cmpfloat (difference (alone, middle, between, 0, bar / 2), <, 0.4);
}

static void
test_enlarged (void)
{
  g_autoptr (Grey) small = grey_blobs (640, 240, 5, 25, 4, 0), large = grey_new (1280, 480, 0);
  g_autoptr (Mapper) original = map (small), enlarged = NULL;

  for (int y = 0; y < large->height; y++) {
    for (int x = 0; x < large->width; x++)
      *grey_at (large, x, y) = *grey_at (small, x / 2, y / 2);
  }
  enlarged = map (large);
  g_assert_cmpint (original->outlines.scale, ==, SCALE_HALF);
  g_assert_cmpint (enlarged->outlines.scale, ==, SCALE_CELL);
  g_assert_cmpfloat (difference (original, (Rect){ 0, 0, 320, 120 }, enlarged, 0, 0), <, 0.3);
}

static void
test_extreme_sizes (void)
{
  static const int sizes[][2] = { { 1, 1 }, { 3, 2 }, { RELAX_MAX_SIZE, 1 }, { 1, 1025 },
    { RELAX_MAX_SIZE - 1, 37 } };

  for (size_t i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Grey) wall = grey_new (sizes[i][0], sizes[i][1], 128);
    g_autoptr (Mapper) mapper = map (wall);
    const Plane *found = &mapper->outlines.log_odds;
    const Plane *picture = &mapper->rig.scene->picture.at[mapper->outlines.scale][0];

    g_assert_cmpint (found->width, ==, picture->width);
    g_assert_cmpint (found->height, ==, picture->height);
    g_assert_cmpfloat (log_odds (mapper, found->width - 1, found->height - 1), <, NOT_DRAWN);
  }
}

/* The frame is so tall that some tile is always due. */
static void
test_rests (void)
{
  g_autoptr (Grey) wall = grey_new (WIDTH, 2 * MEAN_FRAMES * TILE_HEIGHT, 60);
  g_autoptr (Grey) picture = disc (60, 190, 0);
  g_autoptr (Mapper) mapper = map (wall);
  int n_rests = 0;

  for (int frame = 0; frame < 24; frame++)
    n_rests += !show (mapper, grey_image (wall));
  g_assert_cmpint (n_rests, ==, 18);
  grey_paste (wall, picture, 0, 0);
  g_assert_true (show (mapper, grey_image (wall)));
  assert_only_disc (mapper, 0);
}

/* The map is not carried along, so it is made again even where results may be. */
static void
test_follows_motion (void)
{
  g_autoptr (Grey) picture = disc (60, 190, 0);
  g_autoptr (Mapper) mapper = map (picture);
  Scene scene = *mapper->rig.scene;

  scene.due = rlx_plane_new (&mapper->rig.arena, scene.due.width, scene.due.height);
  mapper->outlines.scene = &scene;
  g_assert_false (rlx_outlines_update (&mapper->outlines));
  scene.moves = true;
  g_assert_true (rlx_outlines_update (&mapper->outlines));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/outline-map/discs", test_discs);
  g_test_add_func ("/outline-map/texture", test_texture);
  g_test_add_func ("/outline-map/blank-walls", test_blank_walls);
  g_test_add_func ("/outline-map/colour", test_colour);
  g_test_add_func ("/outline-map/16-bits", test_16_bits);
  g_test_add_func ("/outline-map/shift", test_shift);
  g_test_add_func ("/outline-map/bars", test_bars);
  g_test_add_func ("/outline-map/enlarged", test_enlarged);
  g_test_add_func ("/outline-map/extreme-sizes", test_extreme_sizes);
  g_test_add_func ("/outline-map/rests", test_rests);
  g_test_add_func ("/outline-map/follows-motion", test_follows_motion);
  return g_test_run ();
}
