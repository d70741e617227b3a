/* SPDX-License-Identifier: MIT */
/* Holds the conversions to working units to their definitions. */
#include <math.h>

#include "cases.h"
#include "input/source.h"

#define TOLERANCE 2.5 /* working units, of which a level has 96 */
#define UNTOUCHED (-1)
#define BACKDROP 319 /* levels */

static double
opaque_level_of (const Canvas *canvas, int plane, int x, int y)
{
  double rgb[3], ycbcr[3];

  if (!canvas_is_rgb (canvas))
    return canvas_to_level (canvas, plane, canvas_get (canvas, plane, x, y));
  for (int c = 0; c < 3; c++)
    rgb[c] = canvas_to_level (canvas, c, canvas_get (canvas, c, x, y));
  canvas_rgb_to_ycbcr (canvas, rgb, ycbcr);
  return ycbcr[plane];
}

static double
level_of (const Canvas *canvas, int plane, int x, int y)
{
  x = MIN (x, canvas->image.width - 1);
  y = MIN (y, canvas->image.height - 1);

  const double alpha = canvas_has_alpha (canvas) ? canvas_get (canvas, CANVAS_ALPHA, x, y) /
                                                       ((1 << canvas->format->depth) - 1.0)
                                                 : 1;

  return alpha * opaque_level_of (canvas, plane, x, y) + (1 - alpha) * (plane ? 0 : BACKDROP);
}

static double
stored_luma (const Canvas *canvas, const Levels *levels, int x, int y)
{
  if (canvas->format->depth == 16 && levels->gain > 0.5)
    return levels_to_units (levels, (float) canvas_get (canvas, 0, x, y));
  return UNITS_BLACK + UNITS_PER_LEVEL * level_of (canvas, 0, x, y);
}

static double
expected_luma (const Canvas *canvas, const Levels *levels, int x, int y)
{
  if (!canvas->image.interlaced || y % 2 == 0)
    return stored_luma (canvas, levels, x, y);
  return (stored_luma (canvas, levels, x, y - 1) +
             stored_luma (canvas, levels, x, y + 1 < canvas->image.height ? y + 1 : y - 1)) /
         2;
}

static double
expected_chroma (const Canvas *canvas, int plane, int x, int y)
{
  int upper = 2 * y, lower = canvas->image.interlaced ? upper : upper + 1;
  double sum = 0;

  if (canvas->image.interlaced && canvas->format->shift_y && y % 2) {
    upper -= 2;
    lower = lower + 2 < canvas->image.height ? lower + 2 : upper;
  }
  for (int i = 0; i < 4; i++)
    sum += level_of (canvas, plane, 2 * x + i % 2, i / 2 ? lower : upper);
  return UNITS_NEUTRAL + UNITS_PER_LEVEL * sum / 4;
}

/* Whole rows and parts of rows in turn. */
static void
choose_run (int width, int y, GRand *rand, int *first, int *count)
{
  *first = y % 3 == 2 ? g_rand_int_range (rand, 0, width) / 2 * 2 : 0;
  *count = y % 3 == 2 ? g_rand_int_range (rand, 0, width - *first) + 1 : width;
}

static void
check_luma (const Canvas *canvas, const Source *source, const Levels *levels, GRand *rand)
{
  g_autofree int16_t *luma = g_new (int16_t, canvas->image.width + 1);
  /* A window stops at a whole code, short enough of the top for its own rounding. */
  const double tolerance = TOLERANCE + (canvas->format->depth == 16 ? TOLERANCE + levels->gain : 0);

  for (int y = 0, first, count; y < canvas->image.height; y++) {
    choose_run (canvas->image.width, y, rand, &first, &count);
    luma[count] = UNTOUCHED;
    rlx_source_read_luma (source, y % 2, first, y, count, luma);
    for (int i = 0; i < count; i++)
      g_assert_cmpfloat_with_epsilon (
          luma[i], expected_luma (canvas, levels, first + i, y), tolerance);
    g_assert_cmpint (luma[count], ==, UNTOUCHED);
  }
}

static void
check_chroma (const Canvas *canvas, const Source *source, GRand *rand)
{
  const int width = divide_up (canvas->image.width, 2);
  g_autofree int16_t *cb = g_new (int16_t, width + 1), *cr = g_new (int16_t, width + 1);

  for (int y = 0, first, count; 2 * y < canvas->image.height; y++) {
    choose_run (width, y, rand, &first, &count);
    cb[count] = cr[count] = UNTOUCHED;
    rlx_source_read_chroma (source, first, y, count, cb, cr);
    for (int i = 0; i < count; i++) {
      g_assert_cmpfloat_with_epsilon (cb[i], expected_chroma (canvas, 1, first + i, y), TOLERANCE);
      g_assert_cmpfloat_with_epsilon (cr[i], expected_chroma (canvas, 2, first + i, y), TOLERANCE);
    }
    g_assert_cmpint (cb[count], ==, UNTOUCHED);
    g_assert_cmpint (cr[count], ==, UNTOUCHED);
  }
}

static void
check_reading (const Canvas *canvas, Isa isa, GRand *rand)
{
  Arena arena = { 0 };
  Source *source = rlx_source_new (&arena, canvas->image.width, 2, isa);
  Levels levels;

  g_assert_cmpint (rlx_image_check (&canvas->image), ==, RELAX_OK);
  g_assert_cmpint (rlx_format_has_color (canvas->image.format), ==, canvas_has (canvas, 1));
  rlx_source_open (source, &canvas->image, NULL, NO_CODES, &levels);
  check_luma (canvas, source, &levels, rand);
  if (canvas_has (canvas, 1))
    check_chroma (canvas, source, rand);
  rlx_arena_clear (&arena);
}

/* A narrow band of codes, with stray ones on both sides that the window must squeeze. */
static void
test_zoomed (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int span = 16; span <= 16384; span *= 2) {
    const RelaxFormat format =
        g_rand_boolean (rand) ? RELAX_FORMAT_GRAY16_LE : RELAX_FORMAT_GRAY16_BE;
    g_autoptr (Canvas) canvas = canvas_new (format, 131, 9, rand);
    const int first = g_rand_int_range (rand, 1, 65535 - span);

    for (int y = 0; y < canvas->image.height; y++) {
      for (int x = 0; x < canvas->image.width; x++)
        canvas_set (canvas, 0, x, y,
            x % 10 == 5 ? g_rand_int_range (rand, 0, 65536) : first + (x > 60) * span);
    }
    check_reading (canvas, rlx_isa_choose (), rand);
  }
}

static void
test_colors_return (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (int i = 0; i < 1000; i++) {
    const Levels levels = { .matrix = RELAX_MATRIX_BT601 + i % 3 };
    const uint32_t color = g_rand_int (rand) & 0xffffff;
    float units[MAX_PLANES];

    rlx_units_from_color (&levels, color, units);
    g_assert_cmphex (rlx_units_to_color (&levels, units), ==, color);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  cases_add ("/reading", check_reading);
  g_test_add_func ("/reading/zoomed", test_zoomed);
  g_test_add_func ("/reading/colors-return", test_colors_return);
  return g_test_run ();
}
