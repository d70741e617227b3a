/* SPDX-License-Identifier: MIT */
/* One scene gives one result, however it is stored. */
#include <math.h>

#include "drive.h"

#define WIDTH 160
#define HEIGHT 120
#define FRAMES 3
#define MAX_DISAGREEMENT 0.03 /* of the boundary's pixels; formats round samples differently */

static const Quilt quilt = { WIDTH, HEIGHT, .noise = 8 };

static Outputs *
analyse (RelaxKind kind, gboolean color, const Canvas *input, GRand *rand)
{
  RelaxSettings settings = drive_settings (kind);

  settings.color = color;

  g_autoptr (RelaxEngine) engine = drive_engine (kind, &settings);
  Outputs *outputs = outputs_new (kind, input, rand);

  for (int i = 0; i < FRAMES; i++)
    outputs_fill (outputs, engine, input);
  return outputs;
}

static int
label_at (const Outputs *outputs, int x, int y)
{
  return canvas_get (outputs->canvas[0], 0, CLAMP (x, 0, WIDTH - 1), CLAMP (y, 0, HEIGHT - 1));
}

static gboolean
is_boundary (RelaxKind kind, const Outputs *outputs, int x, int y)
{
  const int label = label_at (outputs, x, y);

  if (kind == RELAX_KIND_EDGES)
    return label != RELAX_EDGE_NONE;
  return label != label_at (outputs, x + 1, y) || label != label_at (outputs, x, y + 1);
}

/* The share of the boundary in `a` that has none beside it in `b`. */
static double
unmatched_share (RelaxKind kind, const Outputs *a, const Outputs *b)
{
  int boundary = 0, unmatched = 0;

  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    gboolean matched = FALSE;

    if (!is_boundary (kind, a, i % WIDTH, i / WIDTH))
      continue;
    for (int near = 0; near < 9; near++)
      matched |= is_boundary (kind, b, i % WIDTH + near % 3 - 1, i / WIDTH + near / 3 - 1);
    boundary++;
    unmatched += !matched;
  }
  g_assert_cmpint (boundary, >, HEIGHT);
  return (double) unmatched / boundary;
}

static void
assert_alike (RelaxKind kind, const Outputs *a, const Outputs *b)
{
  g_assert_cmpfloat (unmatched_share (kind, a, b), <=, MAX_DISAGREEMENT);
  g_assert_cmpfloat (unmatched_share (kind, b, a), <=, MAX_DISAGREEMENT);
  g_assert_cmpint (label_at (a, WIDTH / 2, HEIGHT / 2), ==, label_at (b, WIDTH / 2, HEIGHT / 2));
}

static double
sigma_in_levels (const Canvas *input, const Outputs *outputs)
{
  return canvas_to_level (input, 0, outputs->stats.sigma) - canvas_to_level (input, 0, 0);
}

static void
test_every_encoding (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Canvas) rgb = quilt_canvas (RELAX_FORMAT_RGB, &quilt, rand);

  for (int i = 0; i < 4 * RELAX_FORMAT_COUNT; i++) {
    g_autoptr (Canvas) input = canvas_new (i / 4, WIDTH, HEIGHT, rand);
    const gboolean color = i % 2 && canvas_has (input, 1);

    input->image.range = i / 2 % 2 ? RELAX_RANGE_FULL : RELAX_RANGE_LIMITED;
    input->image.matrix = rgb->image.matrix = RELAX_MATRIX_BT601 + i % 3;
    canvas_draw (input, quilt_shade, &quilt);

    g_autoptr (Outputs) expected = analyse (kind, color, rgb, rand);
    g_autoptr (Outputs) found = analyse (kind, color, input, rand);

    assert_alike (kind, expected, found);
    g_assert_cmpfloat_with_epsilon (
        sigma_in_levels (input, found), expected->stats.sigma, expected->stats.sigma / 10);
  }
}

static void
shade_grey (int x, int y, gconstpointer data, double rgb[3])
{
  quilt_shade (x, y, data, rgb);
  rgb[0] = rgb[2] = rgb[1];
}

/* Where no rounding stands between two formats, nothing may differ. */
static void
test_same_samples (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (Outputs) expected = NULL;

  for (RelaxFormat format = 0; format < RELAX_FORMAT_COUNT; format++) {
    g_autoptr (Canvas) input = canvas_new (format, WIDTH, HEIGHT, rand);

    if (input->format->depth == 10)
      continue;
    input->image.range = RELAX_RANGE_FULL;
    canvas_draw (input, shade_grey, &quilt);

    /* Asking for colour changes nothing on grey input. */
    g_autoptr (Outputs) found =
        analyse (kind, input->format->depth == 16 && !canvas_has (input, 1), input, rand);

    if (expected)
      canvas_assert_equal (expected->canvas[0], found->canvas[0]);
    else
      expected = g_steal_pointer (&found);
  }
}

/* The second field was taken after the scene had moved. */
static void
shade_combed (int x, int y, gconstpointer data, double rgb[3])
{
  Quilt field = *(const Quilt *) data;

  field.shift += y % 2 * 14;
  quilt_shade (x, y, &field, rgb);
}

static void
test_interlaced (gconstpointer data)
{
  static const RelaxFormat formats[] = { RELAX_FORMAT_GRAY8, RELAX_FORMAT_I420, RELAX_FORMAT_UYVY,
    RELAX_FORMAT_BGRX };
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (guint i = 0; i < 2 * G_N_ELEMENTS (formats); i++) {
    g_autoptr (Canvas) still = quilt_canvas (formats[i / 2], &quilt, rand);
    g_autoptr (Canvas) combed = canvas_copy (still, rand);
    g_autoptr (Outputs) expected = analyse (kind, i % 2, still, rand);

    canvas_draw (combed, shade_combed, &quilt);
    combed->image.interlaced = TRUE;

    g_autoptr (Outputs) found = analyse (kind, i % 2, combed, rand);

    assert_alike (kind, expected, found);
  }
}

/* Regions 100 codes apart, which 8 bits could not tell apart. */
static void
test_deep_steps (gconstpointer data)
{
  enum {
    DARKEST = 30000,
    STEP = 100
  };
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (Canvas) plain = quilt_canvas (RELAX_FORMAT_GRAY8, &quilt, rand);
  g_autoptr (Outputs) expected = analyse (kind, FALSE, plain, rand);

  for (int noise = 0; noise <= 20; noise += 20) {
    g_autoptr (Canvas) deep =
        canvas_new (noise ? RELAX_FORMAT_GRAY16_BE : RELAX_FORMAT_GRAY16_LE, WIDTH, HEIGHT, rand);

    for (int i = 0; i < WIDTH * HEIGHT; i++) {
      const int x = i % WIDTH, y = i / WIDTH;

      canvas_set (deep, 0, x, y,
          DARKEST + STEP * quilt_region (&quilt, x, y) +
              g_rand_int_range (rand, -noise, noise + 1));
    }

    g_autoptr (Outputs) found = analyse (kind, FALSE, deep, rand);

    assert_alike (kind, expected, found);
    for (int i = 0; i < found->stats.n_classes; i++)
      g_assert_cmpfloat_with_epsilon (found->stats.classes[i].mean, DARKEST + STEP * i, 3);
    if (noise)
      g_assert_cmpfloat_with_epsilon (found->stats.sigma, noise / sqrt (3), noise / 5.0);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  drive_add ("/formats/every-encoding", test_every_encoding);
  drive_add ("/formats/same-samples", test_same_samples);
  drive_add ("/formats/interlaced", test_interlaced);
  drive_add ("/formats/deep-steps", test_deep_steps);
  return g_test_run ();
}
