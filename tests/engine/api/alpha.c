/* SPDX-License-Identifier: MIT */
/* Transparency is part of the picture. */
#include "drive.h"

#define WIDTH 160
#define HEIGHT 96
#define BLOCK 32 /* pixels a side */
#define BLOCKS 2

/* Two opaque squares, side by side, on nothing. */
static int
block_at (int x, int y)
{
  return y / BLOCK == 1 && x / BLOCK % 2 ? x / BLOCK / 2 : -1;
}

/* What is hidden is black, or a pattern of colours. */
static Canvas *
cut_out (RelaxFormat format, const int greys[BLOCKS], gboolean hides_colors, GRand *rand)
{
  Canvas *canvas = quilt_canvas (format, &(Quilt){ WIDTH, HEIGHT, .noise = 30 }, rand);

  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    const int x = i % WIDTH, y = i / WIDTH, block = block_at (x, y);
    const double grey = block < 0 ? 0 : greys[block];
    int samples[3];

    canvas_encode (canvas, (double[]){ grey, grey, grey }, samples);
    for (int c = 0; c < 3 && (block >= 0 || !hides_colors); c++)
      canvas_set (canvas, c, x, y, samples[c]);
    if (block < 0)
      canvas_set (canvas, CANVAS_ALPHA, x, y, 0);
  }
  return canvas;
}

static Outputs *
analyse (RelaxKind kind, const Canvas *input, GRand *rand)
{
  RelaxSettings settings = drive_settings (kind);

  settings.color = TRUE;

  g_autoptr (RelaxEngine) engine = drive_engine (kind, &settings);
  Outputs *outputs = outputs_new (kind, input, rand);

  outputs_fill (outputs, engine, input);
  return outputs;
}

/* Along the middle row, an edge or a change of class at each side of each square and
 * nowhere else. */
static void
assert_finds_rims (RelaxKind kind, const Canvas *labels)
{
  int rims = 0;

  for (int x = 1; x < WIDTH; x++) {
    const int label = canvas_get (labels, 0, x, HEIGHT / 2);

    if (label !=
        (kind == RELAX_KIND_EDGES ? RELAX_EDGE_NONE : canvas_get (labels, 0, x - 1, HEIGHT / 2))) {
      rims++;
      g_assert_cmpint (ABS (x - rims * BLOCK), <=, 1);
    }
  }
  g_assert_cmpint (rims, ==, 2 * BLOCKS);
}

static void
test_rims (gconstpointer data)
{
  static const RelaxFormat formats[] = { RELAX_FORMAT_RGBA, RELAX_FORMAT_ABGR, RELAX_FORMAT_AYUV,
    RELAX_FORMAT_AYUV64, RELAX_FORMAT_ARGB64 };
  static const int greys[][BLOCKS] = { { 0, 0 }, { 255, 255 }, { 128, 128 }, { 0, 255 } };
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < G_N_ELEMENTS (formats) * G_N_ELEMENTS (greys); i++) {
    const RelaxFormat format = formats[i / G_N_ELEMENTS (greys)];
    g_autoptr (Canvas) clean = cut_out (format, greys[i % G_N_ELEMENTS (greys)], FALSE, rand);
    g_autoptr (Canvas) soiled = cut_out (format, greys[i % G_N_ELEMENTS (greys)], TRUE, rand);
    g_autoptr (Outputs) expected = analyse (kind, clean, rand),
                        found = analyse (kind, soiled, rand);

    assert_finds_rims (kind, expected->canvas[0]);
    canvas_assert_equal (expected->canvas[0], found->canvas[0]);
    canvas_assert_equal (expected->canvas[1], found->canvas[1]);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  drive_add ("/alpha/rims", test_rims);
  return g_test_run ();
}
