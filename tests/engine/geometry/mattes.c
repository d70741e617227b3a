/* SPDX-License-Identifier: MIT */
/* The selected classes as a matte, as a cut-out, and in their mean colours. */
#include <math.h>

#include "base/simd/isa.h"
#include "canvas.h"
#include "watch.h"

#define WIDTH 150
#define HEIGHT 140

typedef struct {
  double screen[3], thing[3];
  double dimming; /* of the screen, from left to right */
  double noise;
} Set;

/* How much of a pixel is the thing's. */
static double
cover_of (int x, int y)
{
  return CLAMP (0.5 + (40 - hypot (x - 70.3, y - 64.4)) / 2, 0, 1);
}

static gboolean
is_on_patch (int x, int y)
{
  return x >= 120 && x < 140 && y >= 110 && y < 130;
}

static void
shade_set (int x, int y, gconstpointer data, double rgb[3])
{
  const Set *set = data;
  const guint32 hash = (guint32) (y * WIDTH + x) * 2654435761u;

  for (int c = 0; c < 3; c++) {
    const double screen = set->screen[c] * (1 - set->dimming * x / WIDTH);

    rgb[c] = screen + cover_of (x, y) * (set->thing[c] - screen) +
             set->noise * (((hash * (hash >> 15)) >> 24) / 128.0 - 1);
  }
}

/* The patch is nearer the screen's colour than the thing's, and has no class of its own. */
static void
shade_set_with_patch (int x, int y, gconstpointer set, double rgb[3])
{
  shade_set (x, y, set, rgb);
  for (int c = 0; c < 3 && is_on_patch (x, y); c++)
    rgb[c] = (double[]){ 30, 140, 170 }[c];
}

static Canvas *
make (const RelaxSettings *settings, const Canvas *input, RelaxOutput output, Canvas *result)
{
  g_autoptr (Watch) watch = watch_new ();

  g_assert_cmpint (relax_engine_configure (watch->engine, settings), ==, RELAX_OK);
  g_assert_cmpint (relax_engine_process (watch->engine, &input->image,
                       &(RelaxTarget){ output, result->image }, 1, NULL),
      ==, RELAX_OK);
  canvas_assert_padding_intact (result);
  return result;
}

static Canvas *
matte_of (const RelaxSettings *settings, const Canvas *input, GRand *rand)
{
  return make (
      settings, input, RELAX_OUTPUT_MATTE, canvas_new (RELAX_FORMAT_GRAY8, WIDTH, HEIGHT, rand));
}

static RelaxSettings
keying_green (void)
{
  RelaxSettings settings;

  relax_settings_init (&settings, RELAX_KIND_SEGMENTS);
  settings.select = RELAX_SELECT_COLOR;
  settings.select_color = 0x00ff00;
  settings.invert = TRUE;
  return settings;
}

static void
test_the_boundary_is_as_soft_as_the_picture (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Canvas) input = canvas_new (RELAX_FORMAT_GRAY8, WIDTH, HEIGHT, rand);
  RelaxSettings settings;

  relax_settings_init (&settings, RELAX_KIND_SEGMENTS);
  settings.classes = 2;
  canvas_draw (input, shade_set, &(Set){ { 50, 50, 50 }, { 200, 200, 200 }, .noise = 1 });
  for (int invert = 0; invert < 2; invert++) {
    settings.invert = invert;
    g_autoptr (Canvas) matte = matte_of (&settings, input, rand);

    for (int at = 0; at < WIDTH * HEIGHT; at++) {
      const int x = at % WIDTH, y = at / WIDTH;
      const double cover = invert ? 1 - cover_of (x, y) : cover_of (x, y);

      g_assert_cmpfloat_with_epsilon (canvas_get (matte, 0, x, y) / 255.0, cover,
          fabs (hypot (x - 70.3, y - 64.4) - 40) < 3 ? 0.2 : 1e-9);
    }
  }
}

static void
test_any_ordinary_green_in_uneven_light (void)
{
  static const double greens[][3] = { { 0, 177, 64 }, { 70, 160, 70 }, { 30, 110, 50 },
    { 120, 190, 70 }, { 50, 160, 120 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  const RelaxSettings settings = keying_green ();

  for (guint i = 0; i < G_N_ELEMENTS (greens); i++) {
    g_autoptr (Canvas) input =
        canvas_new (i % 2 ? RELAX_FORMAT_NV12 : RELAX_FORMAT_BGRX, WIDTH, HEIGHT, rand);
    g_autoptr (Canvas) matte = NULL;
    int wrong = 0;

    canvas_draw (input, shade_set,
        &(Set){ { greens[i][0], greens[i][1], greens[i][2] }, { 190, 140, 120 }, 0.6, 6 });
    matte = matte_of (&settings, input, rand);
    for (int at = 0; at < WIDTH * HEIGHT; at++)
      wrong += fabs (canvas_get (matte, 0, at % WIDTH, at / WIDTH) / 255.0 -
                     cover_of (at % WIDTH, at / WIDTH)) > 0.5;
    g_assert_cmpint (wrong, <, WIDTH * HEIGHT / 200);
  }
}

static void
test_a_color_that_has_no_class_is_neither_keyed_out_nor_repainted (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (Canvas) input = canvas_new (RELAX_FORMAT_RGB, WIDTH, HEIGHT, rand);
  g_autoptr (Canvas) labels = NULL, matte = NULL, mean = NULL, levels = NULL;
  RelaxSettings settings = keying_green ();

  settings.classes = 2;
  canvas_draw (input, shade_set_with_patch, &(Set){ { 20, 160, 70 }, { 220, 60, 60 }, .noise = 5 });
  labels = make (
      &settings, input, RELAX_OUTPUT_LABELS, canvas_new (RELAX_FORMAT_GRAY8, WIDTH, HEIGHT, rand));
  g_assert_cmpint (canvas_get (labels, 0, 130, 120), ==, canvas_get (labels, 0, 5, 5));
  matte = matte_of (&settings, input, rand);
  g_assert_cmpint (canvas_get (matte, 0, 130, 120), ==, 255);
  g_assert_cmpint (canvas_get (matte, 0, 5, 5), ==, 0);

  mean = make (&settings, input, RELAX_OUTPUT_MEAN, canvas_copy (input, rand));
  settings.model = RELAX_MODEL_LEVELS;
  levels = make (&settings, input, RELAX_OUTPUT_MEAN, canvas_copy (input, rand));
  for (int c = 0; c < 3; c++) {
    g_assert_cmpint (canvas_get (mean, c, 130, 120), ==, canvas_get (input, c, 130, 120));
    g_assert_cmpint (canvas_get (levels, c, 130, 120), ==, canvas_get (levels, c, 5, 5));
    for (int x = 0; x < WIDTH; x++)
      g_assert_cmpint (canvas_get (mean, c, x, 5), ==, canvas_get (mean, c, 0, 5));
  }
}

static void
test_a_cutout_multiplies_alpha_and_leaves_the_rest (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (Canvas) input = canvas_new (RELAX_FORMAT_I420, WIDTH, HEIGHT, rand);
  g_autoptr (Canvas) matte = NULL;
  RelaxSettings settings = keying_green ();

  settings.roi = (RelaxRoi){ 1, { 2 }, { { 10, 8 }, { 101, WIDTH } } };
  canvas_draw (input, shade_set, &(Set){ { 20, 160, 70 }, { 220, 60, 60 }, .noise = 3 });
  matte = matte_of (&settings, input, rand);
  for (RelaxFormat format = 0; format < RELAX_FORMAT_COUNT; format++) {
    g_autoptr (Canvas) before = canvas_new (format, WIDTH, HEIGHT, rand), after = NULL;
    const int alpha = format == RELAX_FORMAT_GRAY8 ? 0 : CANVAS_ALPHA;

    if (alpha && !canvas_has_alpha (before))
      continue;
    after = make (&settings, input, RELAX_OUTPUT_CUTOUT, canvas_copy (before, rand));
    for (int at = 0; at < WIDTH * HEIGHT; at += 3) {
      const int x = at % WIDTH, y = at / WIDTH;
      const double share = x >= 10 && x < 101 && y >= 8 ? canvas_get (matte, 0, x, y) / 255.0 : 1;

      for (int c = 0; c <= alpha; c++)
        g_assert_cmpint (canvas_get (after, c, x, y), ==,
            lround (canvas_get (before, c, x, y) * (c == alpha ? share : 1)));
    }
  }
}

static void
test_same_on_every_isa_and_thread_count (void)
{
  const Isa best = rlx_isa_choose ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  g_autoptr (Canvas) input = canvas_new (RELAX_FORMAT_I420, WIDTH, HEIGHT, rand);
  g_autoptr (Canvas) first_matte = NULL, first_mean = NULL;
  RelaxSettings settings = keying_green ();

  settings.classes = 2;
  canvas_draw (input, shade_set_with_patch, &(Set){ { 40, 160, 70 }, { 200, 60, 60 }, 0.3, 25 });
  first_matte = matte_of (&settings, input, rand);
  first_mean = make (&settings, input, RELAX_OUTPUT_MEAN, canvas_copy (input, rand));
  for (Isa isa = 0; isa <= best; isa++) {
    g_setenv ("RELAX_SIMD", rlx_isa_name (isa), TRUE);
    settings.n_threads = 3 - (int) isa;
    g_autoptr (Canvas) matte = matte_of (&settings, input, rand);
    g_autoptr (Canvas) mean = make (&settings, input, RELAX_OUTPUT_MEAN, canvas_copy (input, rand));

    canvas_assert_equal (matte, first_matte);
    canvas_assert_equal (mean, first_mean);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mattes/soft", test_the_boundary_is_as_soft_as_the_picture);
  g_test_add_func ("/mattes/green-screens", test_any_ordinary_green_in_uneven_light);
  g_test_add_func (
      "/mattes/misfits", test_a_color_that_has_no_class_is_neither_keyed_out_nor_repainted);
  g_test_add_func ("/mattes/cutout", test_a_cutout_multiplies_alpha_and_leaves_the_rest);
  g_test_add_func ("/mattes/isa-and-threads", test_same_on_every_isa_and_thread_count);
  return g_test_run ();
}
