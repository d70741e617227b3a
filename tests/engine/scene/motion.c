/* SPDX-License-Identifier: MIT */
/* The scene follows the camera and subjects, and starts cold where they show something new. */
#include <math.h>

#include "rig.h"
#include "scene/carrier.h"

enum {
  WIDTH = 322,
  HEIGHT = 243,
  SIGMA = 6,
  FRAMES = 10
};

/* A smooth landscape with detail at every scale that the matching uses. */
static double
landscape (double x, double y)
{
  double sum = 128;

  for (int wave = 0; wave < 6; wave++)
    sum +=
        15 * sin ((x * cos (2.4 * wave) + y * sin (2.4 * wave)) / (3 + 1.1 * wave * wave) + wave);
  return sum;
}

/* After `frames` steps of `motion`. */
static Grey *
view (int width, int height, CameraMotion motion, int frames)
{
  Grey *grey = grey_new (width, height, 0);
  const double scale = pow (1 + motion.zoom, -frames), angle = -motion.roll * (float) frames;
  const double along = scale * cos (angle), across = scale * sin (angle);

  for (int i = 0; i < width * height; i++) {
    const double x = i % width - width / 2.0 - motion.x * (float) frames;
    const double y = i / width - height / 2.0 - motion.y * (float) frames;

    grey->pixels[i] = (guint8) lrint (landscape (x * along - y * across, x * across + y * along));
  }
  return grey;
}

static void
film (Rig *rig, const Grey *clean, GRand *rand)
{
  g_autoptr (Grey) noisy = grey_noisy (clean, SIGMA, FALSE, rand);

  rig_show (rig, noisy);
}

static void
test_the_camera_is_followed (void)
{
  static const CameraMotion motions[] = { { 3, 0, 0, 0 }, { -1.3f, 0.6f, 0, 0 }, { 21, -13, 0, 0 },
    { 0, 0, 0.01f, 0 }, { 0, 0, 0, 0.012f } };
  const Rect middle = { WIDTH / 3, HEIGHT / 3, WIDTH / 3, HEIGHT / 3 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (const CameraMotion *motion = motions; motion < motions + G_N_ELEMENTS (motions); motion++) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());
    const CameraMotion *found = &rig->scene->camera;

    for (int frame = 0; frame < FRAMES; frame++) {
      g_autoptr (Grey) clean = view (WIDTH, HEIGHT, *motion, frame);

      film (rig, clean, rand);
      if (frame < 2)
        continue;
      g_assert_cmpfloat (hypotf (found->x - motion->x, found->y - motion->y), <, 0.3);
      g_assert_cmpfloat (hypotf (found->roll - motion->roll, found->zoom - motion->zoom), <, 0.003);
      if (frame == FRAMES - 1)
        g_assert_cmpfloat (rig_error (rig, clean, middle), <, SIGMA / 2.0);
    }
  }
}

/* It is lost in the noise between two frames, and shows only once the mean has fallen behind. */
static void
test_a_slow_zoom_is_followed (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (8);
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());
  const Scene *scene = rig->scene;
  int spread = 0;

  for (int frame = 0; frame < 4 * FRAMES; frame++) {
    g_autoptr (Grey) clean = view (WIDTH, HEIGHT, (CameraMotion){ 1.5f, 0, 0, 0.0006f }, frame);
    const TileMotion *row = scene_motion_row (scene, scene->due.height / 2);

    film (rig, clean, rand);
    if (scene->camera.zoom == 0)
      spread += row->camera.x - row[scene->due.width - 1].camera.x;
  }
  g_assert_cmpint (spread, >, 3);
}

static void
test_a_fixed_camera_does_not_move (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 30, 7, 0);

  for (int grain = 0; grain < 2; grain++) {
    g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());

    for (int frame = 0; frame < FRAMES; frame++) {
      g_autoptr (Grey) noisy = grey_noisy (clean, grain ? 12 : 40, grain, rand);

      rig_show (rig, noisy);
      g_assert_cmpfloat (hypotf (rig->scene->camera.x, rig->scene->camera.y), ==, 0);
    }
  }
}

static Shift
shift_at (const Scene *scene, int x, int y)
{
  const TileMotion *tile = scene_motion_row (scene, y / TILE_HEIGHT) + x / TILE_WIDTH;
  const int cell = y % TILE_HEIGHT / CELL_SIZE * TILE_CELLS_X + x % TILE_WIDTH / CELL_SIZE;

  return tile->subject_cells >> cell & 1 ? tile->subject : tile->camera;
}

static double
remembered_share (const Scene *scene, Rect area)
{
  return -plane_mean_in (&scene->remembered, (Rect){ area.x / CELL_SIZE, area.y / CELL_SIZE,
                                                 area.width / CELL_SIZE, area.height / CELL_SIZE });
}

/* On a small frame and on one large enough for larger blocks. */
static void
test_a_subject_is_followed (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (int size = 1; size <= 5; size += 4) {
    const int width = WIDTH * size, height = HEIGHT * size, side = size > 1 ? 256 : 96, speed = 12;
    g_autoptr (Rig) rig = rig_new (width, height, rlx_isa_choose ());
    g_autoptr (Grey) background = grey_blobs (width, height, 3, 12, 7, 0);
    g_autoptr (Grey) subject = view (side, side, (CameraMotion){ 0 }, 0);

    for (int frame = 0, left = 32; frame < 3; frame++, left += speed) {
      g_autoptr (Grey) clean = grey_copy (background);
      const Rect trail = { left - speed, 64, speed, side };
      Shift middle;

      for (int i = 0; i < side * side; i++)
        *grey_at (clean, left + i % side, 64 + i / side) =
            (guint8) MIN (subject->pixels[i] + 60, 255);
      film (rig, clean, rand);
      if (frame == 0)
        continue;
      middle = shift_at (rig->scene, left + side / 2, 64 + side / 2);
      g_assert_cmpint (ABS (middle.x + speed) + ABS (middle.y), <=, 1);
      g_assert_cmpfloat (
          remembered_share (rig->scene, (Rect){ left + 32, 80, side - 48, side - 32 }), >, 0.85);
      g_assert_cmpfloat (rig_error (rig, clean, trail), <, 1.15 * SIGMA);
      g_assert_false (tile_moves (scene_motion_row (rig->scene, height / TILE_HEIGHT - 1)));
    }
  }
}

static void
test_what_is_new_starts_cold (void)
{
  const CameraMotion pan = { .x = 8 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, rlx_isa_choose ());
  g_autoptr (Grey) other = grey_blobs (WIDTH, HEIGHT, 4, 30, 7, 0);

  for (int frame = 0; frame < 4; frame++) {
    g_autoptr (Grey) clean = view (WIDTH, HEIGHT, pan, frame);

    if (frame == 3)
      grey_fill (clean, (Rect){ 200, 100, 40, 40 }, 10);
    film (rig, clean, rand);
  }
  g_assert_cmpfloat (remembered_share (rig->scene, (Rect){ 0, 0, 8, HEIGHT }), ==, 0);
  g_assert_cmpfloat (remembered_share (rig->scene, (Rect){ 204, 104, 32, 32 }), ==, 0);
  g_assert_cmpfloat (remembered_share (rig->scene, (Rect){ 8, 0, 180, HEIGHT }), >, 0.99);

  film (rig, other, rand);
  g_assert_true (rig->scene->cut && !rig->scene->moves);
  g_assert_cmpfloat (plane_mean (&rig->scene->remembered), ==, 0);
}

static void
carry_a_map (int n_threads, int most_shift)
{
  const Compute compute = { ISA_BASELINE, { n_threads, n_threads } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, ISA_BASELINE);
  Scene scene = *rig->scene;
  g_autofree TileMotion *tiles = g_new (TileMotion, (gsize) scene.due.width * scene.due.height);
  const ByteMap from = rlx_byte_map_new (&rig->arena, WIDTH, HEIGHT),
                to = rlx_byte_map_new (&rig->arena, WIDTH, HEIGHT);

  for (int i = 0; i < WIDTH * HEIGHT; i++)
    byte_row (&to, i / WIDTH)[i % WIDTH] = byte_row (&from, i / WIDTH)[i % WIDTH] =
        (uint8_t) g_rand_int (rand);
  for (int i = 0; i < scene.due.width * scene.due.height; i++)
    tiles[i] =
        (TileMotion){ { (int8_t) (i / 3 % 5 - 2), (int8_t) (i % 2 * min_int (most_shift, 3)) },
          { (int8_t) g_rand_int_range (rand, -MAX_SHIFT, MAX_SHIFT + 1),
              (int8_t) g_rand_int_range (rand, -most_shift, most_shift + 1) },
          i % 3 == 0   ? g_rand_int (rand)
          : i % 7 == 0 ? UINT32_MAX
                       : 0 };
  scene.motion = tiles;
  scene.moves = true;
  scene.most_shift_y = most_shift;
  rlx_pool_acquire ();
  rlx_carrier_run (rlx_carrier_new (&rig->arena, &compute, &scene, map_raster (&to, &scene)));
  rlx_pool_release ();
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    const int x = i % WIDTH, y = i / WIDTH;
    const Shift shift = shift_at (&scene, x, y);

    if (x + shift.x >= 0 && x + shift.x < WIDTH && y + shift.y >= 0 && y + shift.y < HEIGHT)
      g_assert_cmpint (byte_row (&to, y)[x], ==, byte_row (&from, y + shift.y)[x + shift.x]);
  }
}

static void
test_a_map_is_carried_cell_by_cell (void)
{
  static const int most_shifts[] = { 0, 1, TILE_HEIGHT, TILE_HEIGHT + 1, MAX_SHIFT };

  for (int n_threads = 1; n_threads <= 16; n_threads += n_threads) {
    for (size_t i = 0; i < G_N_ELEMENTS (most_shifts); i++)
      carry_a_map (n_threads, most_shifts[i]);
  }
}

static void
test_same_on_every_isa (gconstpointer isa)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);
  g_autoptr (Rig) plain = rig_new (WIDTH, HEIGHT, ISA_BASELINE);
  g_autoptr (Rig) rig = rig_new (WIDTH, HEIGHT, GPOINTER_TO_INT (isa));

  for (int frame = 0; frame < 5; frame++) {
    g_autoptr (Grey) clean =
        view (WIDTH, HEIGHT, (CameraMotion){ 2.5f, -1, 0.004f, 0.002f }, frame);
    g_autoptr (Grey) noisy = NULL;

    grey_disc (clean, 200 - 9 * frame, 100, 30, 250);
    noisy = grey_noisy (clean, SIGMA, FALSE, rand);
    rig_show (plain, noisy);
    rig_show (rig, noisy);
    g_assert_cmpmem (
        &rig->scene->camera, sizeof (CameraMotion), &plain->scene->camera, sizeof (CameraMotion));
    assert_same_planes (
        pyramid_finest (&rig->scene->picture, 0), pyramid_finest (&plain->scene->picture, 0));
    assert_same_planes (&rig->scene->sigma, &plain->scene->sigma);
    assert_same_planes (&rig->scene->remembered, &plain->scene->remembered);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/motion/camera", test_the_camera_is_followed);
  g_test_add_func ("/motion/slow-zoom", test_a_slow_zoom_is_followed);
  g_test_add_func ("/motion/fixed-camera", test_a_fixed_camera_does_not_move);
  g_test_add_func ("/motion/subject", test_a_subject_is_followed);
  g_test_add_func ("/motion/new-starts-cold", test_what_is_new_starts_cold);
  g_test_add_func ("/motion/carry", test_a_map_is_carried_cell_by_cell);
  rig_add_for_each_isa ("/motion/isa", test_same_on_every_isa);
  return g_test_run ();
}
