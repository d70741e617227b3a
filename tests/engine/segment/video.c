/* SPDX-License-Identifier: MIT */
/* What carrying classes and labels from frame to frame must and must not do. A grey keeps the id
 * that it had when first scored, so an id that moves counts as wrong. */
#include "studio.h"

#define SPACING 24
#define SIGMA 8
#define MOST_ERROR 1.0 /* percent */
#define SETTLED 20     /* frames */

/* With as many classes as the scene has, and with some to spare. */
static const int class_limits[] = { 4, 6 };

static Studio *
studio_on (const Grey *clean, gconstpointer classes)
{
  Studio *studio = studio_new (*(const int *) classes, SIGMA);

  studio_film (studio, clean, 4);
  g_assert_cmpfloat (studio_error (studio, clean), <, MOST_ERROR);
  return studio;
}

static void
assert_next_frames (Studio *studio, const Grey *clean, int frames)
{
  for (int frame = 0; frame < frames; frame++) {
    studio_film (studio, clean, 1);
    g_assert_cmpfloat (studio_error (studio, clean), <, MOST_ERROR);
  }
}

static void
test_pan (gconstpointer classes)
{
  g_autoptr (Grey) first = studio_patchwork (4, SPACING, 1, 0);
  g_autoptr (Studio) studio = studio_on (first, classes);

  for (int shift = 3; shift < 40; shift += 3) {
    g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, shift);

    assert_next_frames (studio, clean, 1);
  }
}

static void
test_cuts (gconstpointer classes)
{
  g_autoptr (Grey) first = studio_patchwork (4, SPACING, 0, 0);
  g_autoptr (Studio) studio = studio_on (first, classes);

  for (int scene = 1; scene < 5; scene++) {
    g_autoptr (Grey) clean = studio_patchwork (4, SPACING, scene, 11 * scene);

    assert_next_frames (studio, clean, 3);
  }
}

static void
test_exposure_steps (gconstpointer classes)
{
  /* The first puts each class exactly where its neighbour was. */
  static const double steps[][2] = { { 1, SPACING }, { 1, -SPACING }, { 1.4, 0 }, { 0.7, 0 } };
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);
  g_autoptr (Studio) studio = studio_on (clean, classes);

  for (guint i = 0; i < G_N_ELEMENTS (steps); i++) {
    studio->gain = steps[i][0];
    studio->offset = steps[i][1];
    assert_next_frames (studio, clean, 3);
  }
}

static void
test_fades (gconstpointer classes)
{
  enum {
    FRAMES = 12
  };
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);
  g_autoptr (Studio) studio = studio_on (clean, classes);

  for (int to = 0; to <= 255; to += 255) {
    for (int frame = -FRAMES; frame <= FRAMES; frame++) {
      studio->gain = (double) ABS (frame) / FRAMES;
      studio->offset = to * (1 - studio->gain);
      if (studio->gain > 0.7)
        assert_next_frames (studio, clean, 1);
      else
        studio_film (studio, clean, frame == 0 ? 4 : 1);
    }
  }
}

static void
test_flashes (gconstpointer classes)
{
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);
  g_autoptr (Studio) studio = studio_on (clean, classes);

  for (int flash = 60; flash <= 240; flash += 60) {
    studio->offset = flash;
    studio_film (studio, clean, 1);
    studio->offset = 0;
    assert_next_frames (studio, clean, 5);
  }
}

static Grey *
repaint (const Grey *clean, int from, int to)
{
  Grey *grey = grey_copy (clean);

  for (int i = 0; i < grey->width * grey->height; i++)
    grey->pixels[i] = (guint8) (grey->pixels[i] == from ? to : grey->pixels[i]);
  return grey;
}

static void
test_vanish_and_return (gconstpointer classes)
{
  const int darkest = 128 - 3 * SPACING / 2;
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);
  g_autoptr (Studio) studio = studio_on (clean, classes);

  for (int gone = 0; gone < 4; gone++) {
    g_autoptr (Grey) fewer =
        repaint (clean, darkest + gone * SPACING, darkest + (gone + 1) % 4 * SPACING);

    assert_next_frames (studio, fewer, 5);
    g_assert_cmpint (studio_count_classes (studio), ==, 3);
    assert_next_frames (studio, clean, 5);
  }
}

static void
test_new_class (void)
{
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);
  g_autoptr (Studio) studio = studio_on (clean, &class_limits[1]);

  grey_disc (clean, 100, 80, 12, 30);
  assert_next_frames (studio, clean, 3);
  g_assert_cmpint (studio_count_classes (studio), ==, 5);
}

static void
test_no_ghost (void)
{
  enum {
    RADIUS = 12,
    Y = 60
  };

  for (int speed = 1; speed <= 9; speed += 4) {
    g_autoptr (Studio) studio = studio_new (2, SIGMA);

    for (int frame = 0; frame < SETTLED + 10; frame++) {
      const int x = 40 + speed * MAX (frame - SETTLED, 0);
      g_autoptr (Grey) clean = grey_new (160, 120, 110);

      grey_disc (clean, x, Y, RADIUS, 110 + SPACING);
      studio_film (studio, clean, 1);
      /* A lag of one pixel leaves a sliver on either side. Only a creeping disc may show any. */
      g_assert_cmpfloat (
          studio_error (studio, clean) / 100 * 160 * 120, <, (speed == 1 ? 4 : 2) * RADIUS);
    }
  }
}

/* The box is far fainter than the picture's contrast, yet it is a class of its own. */
static void
test_no_ghost_between_close_classes (void)
{
  g_autoptr (Studio) studio = studio_new (3, 0.8);

  for (int frame = 0; frame < SETTLED + 8; frame++) {
    g_autoptr (Grey) clean = grey_new (320, 120, 30);

    grey_fill (clean, (Rect){ 160, 0, 160, 120 }, 230);
    grey_fill (clean, (Rect){ 10 + 8 * MAX (frame - SETTLED, 0), 30, 50, 60 }, 35);
    studio_film (studio, clean, 1);
    g_assert_cmpfloat (studio_error (studio, clean), <, 0.1);
  }
}

static void
test_ids_outlast_p_e_and_iterations (void)
{
  g_autoptr (Grey) clean = studio_patchwork (4, SPACING, 1, 0);
  g_autoptr (Studio) studio = studio_on (clean, &class_limits[1]);

  /* Born late, these take ids that learning anew would not give them. */
  grey_disc (clean, 100, 80, 20, 128 + 3 * SPACING);
  grey_disc (clean, 40, 40, 20, 128 + 5 * SPACING);
  studio_film (studio, clean, SETTLED);
  assert_next_frames (studio, clean, 3);
  studio->settings.p_e = 0.14;
  assert_next_frames (studio, clean, 1);
  studio->settings.iterations = 9;
  assert_next_frames (studio, clean, 1);
}

static void
test_warm_start_steadies_and_saves (void)
{
  g_autoptr (Grey) clean = studio_patchwork (4, 16, 1, 0);

  for (gboolean grain = FALSE; grain <= TRUE; grain++) {
    double flicker[2] = { 0 }, updates[2] = { 0 }, error[2];

    for (int warm = 0; warm < 2; warm++) {
      g_autoptr (Studio) studio = studio_new (4, grain ? 8 : 16);

      studio->grain = grain;
      studio->settings.warm_start = warm;
      studio_film (studio, clean, warm ? SETTLED : 1);
      for (int frame = 0; frame < 16; frame++) {
        studio_film (studio, clean, 1);
        flicker[warm] += studio->changed;
        updates[warm] += studio->stats.updates;
      }
      error[warm] = studio_error (studio, clean);
    }
    g_assert_cmpfloat (flicker[TRUE], <, flicker[FALSE] / 20);
    g_assert_cmpfloat (updates[TRUE], <, updates[FALSE] / 10);
    g_assert_cmpfloat (error[TRUE], <, error[FALSE] / 4);
  }
}

/* Shading has no true classes, so nothing but the engine holds them still. */
static void
test_classes_rest_on_shading (void)
{
  g_autoptr (Studio) studio = studio_new (5, 3);
  g_autoptr (Grey) clean = grey_new (192, 160, 0);
  RelaxStats early;

  for (int y = 0; y < clean->height; y++) {
    for (int x = 0; x < clean->width; x++)
      *grey_at (clean, x, y) = (guint8) (30 + (x * x + y * y) / 320);
  }
  studio_film (studio, clean, 5);
  early = studio->stats;
  studio_film (studio, clean, 2 * SETTLED);
  for (int id = 0; id < 5; id++)
    g_assert_cmpfloat_with_epsilon (studio->stats.classes[id].mean, early.classes[id].mean, 1);
  g_assert_cmpint (studio->changed, <, clean->width * clean->height / 1000);
}

static void
add_for_each_limit (const char *name, GTestDataFunc test)
{
  for (guint i = 0; i < G_N_ELEMENTS (class_limits); i++) {
    g_autofree char *path = g_strdup_printf ("/segment/ids/%s/%d-classes", name, class_limits[i]);

    g_test_add_data_func (path, &class_limits[i], test);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_each_limit ("pan", test_pan);
  add_for_each_limit ("cuts", test_cuts);
  add_for_each_limit ("exposure-steps", test_exposure_steps);
  add_for_each_limit ("fades", test_fades);
  add_for_each_limit ("flashes", test_flashes);
  add_for_each_limit ("vanish-and-return", test_vanish_and_return);
  g_test_add_func ("/segment/new-class", test_new_class);
  g_test_add_func ("/segment/no-ghost", test_no_ghost);
  g_test_add_func ("/segment/no-ghost-between-close-classes", test_no_ghost_between_close_classes);
  g_test_add_func ("/segment/ids/settings", test_ids_outlast_p_e_and_iterations);
  g_test_add_func ("/segment/warm-start-steadies-and-saves", test_warm_start_steadies_and_saves);
  g_test_add_func ("/segment/classes-rest-on-shading", test_classes_rest_on_shading);
  return g_test_run ();
}
