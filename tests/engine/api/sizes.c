/* SPDX-License-Identifier: MIT */
/* Two engines get the same pictures in different memory, with different rubbish around them and in
 * their outputs. If they agree, no padding was read and every output byte was written; the guard
 * pages catch whatever lies beyond. */
#include <math.h>
#include <string.h>

#include "drive.h"

#define MAX_SMALL_SIZE 70
#define QUICK_STEP 43 /* still meets every width and every height */

static void
check_size (RelaxKind kind, RelaxEngine *veteran, int width, int height, GRand *rand)
{
  const RelaxFormat format = g_rand_int_range (rand, 0, RELAX_FORMAT_COUNT);
  RelaxSettings settings = drive_settings (kind);

  settings.color = g_rand_boolean (rand);
  if (g_rand_int_range (rand, 0, 4) == 0)
    settings.evidence =
        g_rand_boolean (rand) ? RELAX_EVIDENCE_DIFFERENCES : RELAX_EVIDENCE_OUTLINES;
  settings.contours = g_rand_boolean (rand);
  settings.line_width =
      fmax (g_rand_double_range (rand, -RELAX_MAX_LINE_WIDTH, RELAX_MAX_LINE_WIDTH), 1);
  settings.max_blur = fmax (g_rand_double_range (rand, -3 * RELAX_MAX_BLUR, RELAX_MAX_BLUR), 0);
  settings.select = g_rand_boolean (rand) ? RELAX_SELECT_FOREGROUND : RELAX_SELECT_COLOR;
  settings.select_color = 0x00ff00;
  g_assert_cmpint (relax_engine_configure (veteran, &settings), ==, RELAX_OK);
  settings.n_threads = g_rand_int_range (rand, 1, 4);

  g_autoptr (RelaxEngine) novice = drive_engine (kind, &settings);
  g_autoptr (Canvas) input = canvas_new (format, width, height, rand);
  g_autoptr (Outputs) first = outputs_new (kind, input, rand),
                      second = outputs_new (kind, input, rand);

  input->image.interlaced = g_rand_int_range (rand, 0, 4) == 0;
  for (int frame = 0; frame < 2; frame++) {
    canvas_draw (input, quilt_shade,
        &(Quilt){ width, height, .shift = 3 * frame, .noise = 6, .seed = frame });

    g_autoptr (Canvas) copy = canvas_copy (input, rand);

    outputs_fill (first, veteran, input);
    outputs_fill (second, novice, copy);
    outputs_assert_equal (first, second);
    canvas_assert_equal (input, copy);
  }
}

static void
test_small (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (kind);
  g_autoptr (RelaxEngine) engine = drive_engine (kind, NULL);

  for (int i = 0; i < MAX_SMALL_SIZE * MAX_SMALL_SIZE; i += g_test_thorough () ? 1 : QUICK_STEP)
    check_size (kind, engine, 1 + i % MAX_SMALL_SIZE, 1 + i / MAX_SMALL_SIZE, rand);
}

static void
test_odd (gconstpointer data)
{
  static const int sizes[][2] = { { 127, 129 }, { 129, 127 }, { 255, 97 }, { 257, 193 },
    { 321, 241 }, { 641, 479 }, { 1023, 3 }, { 3, 1025 }, { RELAX_MAX_SIZE, 1 },
    { 1, RELAX_MAX_SIZE }, { RELAX_MAX_SIZE - 1, 17 }, { 17, RELAX_MAX_SIZE - 1 } };
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (kind);
  g_autoptr (RelaxEngine) engine = drive_engine (kind, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    check_size (kind, engine, sizes[i][0], sizes[i][1], rand);
}

/* The one step in the picture must be found in every row, and nothing else. */
static void
test_8k (gconstpointer data)
{
  enum {
    WIDTH = 7680,
    HEIGHT = 4320,
    STEP = 5000,
    REACH = 2
  };
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (RelaxEngine) engine = drive_engine (kind, NULL);
  g_autofree guint8 *pixels = g_malloc (WIDTH * HEIGHT), *labels = g_malloc (WIDTH * HEIGHT);
  const RelaxImage input = { RELAX_FORMAT_GRAY8, WIDTH, HEIGHT, .data = { pixels },
    .stride = { WIDTH } };
  RelaxTarget target = { RELAX_OUTPUT_LABELS, input };

  memset (pixels, 60, WIDTH * HEIGHT);
  for (int y = 0; y < HEIGHT; y++)
    memset (pixels + y * WIDTH + STEP, 180, WIDTH - STEP);
  target.image.data[0] = memset (labels, 0xff, WIDTH * HEIGHT);
  g_assert_cmpint (relax_engine_process (engine, &input, &target, 1, NULL), ==, RELAX_OK);

  for (int y = REACH; y < HEIGHT - REACH; y++) {
    const guint8 *row = labels + y * WIDTH, *after = row + STEP + REACH;

    g_assert_cmpint (memcmp (row, row + 1, STEP - REACH - 1), ==, 0);
    g_assert_cmpint (memcmp (after, after + 1, WIDTH - STEP - REACH - 1), ==, 0);
    g_assert_cmpint (row[0], ==, 0);
    g_assert_cmpint (row[STEP - 1] | row[STEP], !=, 0);
    g_assert_cmpint (*after != 0, ==, kind == RELAX_KIND_SEGMENTS);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  drive_add ("/sizes/small", test_small);
  drive_add ("/sizes/odd", test_odd);
  drive_add ("/sizes/8k", test_8k);
  return g_test_run ();
}
