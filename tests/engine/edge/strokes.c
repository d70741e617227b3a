/* SPDX-License-Identifier: MIT */
/* Lines as they are painted: wide, over a background, and on transparency. */
#include <math.h>

#include "drive.h"
#include "shapes.h"

#define SIDE 150 /* more than two tasks high */
#define CENTRE_X 75.3
#define CENTRE_Y 73.6
#define RADIUS 55

static double
from_the_rim (int x, int y)
{
  return fabs (hypot (x - CENTRE_X, y - CENTRE_Y) - RADIUS);
}

static void
shade_disc (int x, int y, gconstpointer data, double rgb[3])
{
  (void) data;
  rgb[0] = rgb[1] = rgb[2] = 120 + 60 * erf (RADIUS - hypot (x - CENTRE_X, y - CENTRE_Y));
}

/* The disc is in `format`, and the result in `made`. */
static Canvas *
paint (const RelaxSettings *settings, RelaxOutput output, RelaxFormat format, RelaxFormat made)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_EDGES, settings);
  g_autoptr (Canvas) input = canvas_new (format, SIDE, SIDE, rand);
  Canvas *result = canvas_new (made, SIDE, SIDE, rand);

  canvas_draw (input, shade_disc, NULL);
  g_assert_cmpint (relax_engine_process (
                       engine, &input->image, &(RelaxTarget){ output, result->image }, 1, NULL),
      ==, RELAX_OK);
  canvas_assert_padding_intact (result);
  return result;
}

/* Were the pen on the centres of pixels, it would be off by up to half of one. */
static void
test_each_pixel_is_covered_by_its_distance_from_the_line (void)
{
  static const double widths[] = { 1.5, 2.5, 6, 9.2, RELAX_MAX_LINE_WIDTH };
  RelaxSettings settings = drive_settings (RELAX_KIND_EDGES);

  for (guint i = 0; i < G_N_ELEMENTS (widths); i++) {
    settings.line_width = widths[i];
    g_autoptr (Canvas) lines =
        paint (&settings, RELAX_OUTPUT_LINES, RELAX_FORMAT_GRAY8, RELAX_FORMAT_RGBA);
    g_autoptr (Canvas) edges =
        paint (&settings, RELAX_OUTPUT_EDGES, RELAX_FORMAT_GRAY8, RELAX_FORMAT_GRAY8);
    double ink = 0;

    for (int at = 0; at < SIDE * SIDE; at++) {
      const int x = at % SIDE, y = at / SIDE, alpha = canvas_get (lines, CANVAS_ALPHA, x, y);

      g_assert_cmpfloat_with_epsilon (
          alpha / 255.0, CLAMP (widths[i] / 2 + 0.5 - from_the_rim (x, y), 0, 1), 0.3);
      g_assert_cmpint (canvas_get (edges, 0, x, y), ==, alpha > 127 ? 255 : 0);
      ink += alpha / 255.0;
    }
    g_assert_cmpfloat_with_epsilon (ink / (2 * G_PI * RADIUS), widths[i], 0.15);
  }
}

static void
test_lines_lie_on_transparency_in_any_format_with_alpha (void)
{
  RelaxSettings settings = drive_settings (RELAX_KIND_EDGES);

  settings.overlay_color = 0x80ff8000;
  settings.background_color = 0xffffffff;
  for (RelaxFormat format = 0; format < RELAX_FORMAT_COUNT; format++) {
    if (!strchr (canvas_formats[format].layout, 'A'))
      continue;
    settings.line_width = 1 + format % 2 * 3;
    g_autoptr (Canvas) lines = paint (&settings, RELAX_OUTPUT_LINES, RELAX_FORMAT_I420, format);
    const double top = (1 << lines->format->depth) - 1;
    int samples[3], most = 0;

    canvas_encode (lines, (double[]){ 255, 128, 0 }, samples);
    for (int x = 0; x < SIDE; x++) {
      for (int c = 0; c < 3; c++)
        g_assert_cmpfloat_with_epsilon (canvas_get (lines, c, x, 73), samples[c], top / 200);
      g_assert_true (from_the_rim (x, 73) < 3 || canvas_get (lines, CANVAS_ALPHA, x, 73) == 0);
      most = MAX (most, canvas_get (lines, CANVAS_ALPHA, x, 73));
    }
    g_assert_cmpfloat_with_epsilon (most / top, 0.5, 0.005);
  }
}

static void
test_the_background_lies_between_the_picture_and_the_lines (void)
{
  RelaxSettings settings = drive_settings (RELAX_KIND_EDGES);

  settings.overlay_color = 0xc0000000;
  for (RelaxFormat format = 0; format < RELAX_FORMAT_COUNT; format++) {
    const double wash = format % 3 ? 0.6 : 1;

    settings.background_color = (uint32_t) (255 * wash) << 24 | 0xffffff;
    settings.line_width = 1 + format % 2 * 2.5;
    g_autoptr (Canvas) lines = paint (&settings, RELAX_OUTPUT_LINES, format, RELAX_FORMAT_ARGB);
    g_autoptr (Canvas) overlay = paint (&settings, RELAX_OUTPUT_OVERLAY, format, format);

    for (int x = 0; x < SIDE; x++) {
      double rgb[3];

      shade_disc (x, 40, NULL, rgb);
      g_assert_cmpfloat_with_epsilon (canvas_to_level (overlay, 0, canvas_get (overlay, 0, x, 40)),
          (rgb[0] + wash * (255 - rgb[0])) * (1 - canvas_get (lines, CANVAS_ALPHA, x, 40) / 255.0),
          2.5);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/strokes/cover", test_each_pixel_is_covered_by_its_distance_from_the_line);
  g_test_add_func (
      "/strokes/transparency", test_lines_lie_on_transparency_in_any_format_with_alpha);
  g_test_add_func (
      "/strokes/background", test_the_background_lies_between_the_picture_and_the_lines);
  return g_test_run ();
}
