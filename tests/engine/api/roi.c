/* SPDX-License-Identifier: MIT */
/* The roi: which pixels it has, and that the rest neither teaches nor changes. */
#include <math.h>

#include "drive.h"

#define WIDTH 150
#define HEIGHT 70

static const RelaxRoi rois[] = {
  { 1, { 2 }, { { 121, 61 }, { 23, 9 } } },
  { 1, { 5 }, { { -20, 11.3f }, { 90.2f, -7 }, { 60.7f, 30.1f }, { 171, 52.9f }, { 31.4f, 80 } } },
  { 3, { 2, 3, 2 },
      { { 1, 1 }, { 30, 22 }, { 20.1f, 10.2f }, { 70.3f, 15.1f }, { 25.2f, 44.4f }, { 139, 50 },
          { 400, 400 } } },
  { 1, { 2 }, { { 24, 8 }, { 120, 60 } } },
};

static gboolean
is_inside (const RelaxRoi *roi, int column, int row)
{
  const RelaxPoint *points = roi->points;
  const double x = column + 0.5, y = row + 0.5;
  gboolean inside = FALSE;

  for (int shape = 0; shape < roi->n_shapes && !inside; points += roi->n_points[shape++]) {
    const int count = roi->n_points[shape];

    inside = count == 2 && (x < points[0].x) != (x < points[1].x) &&
             (y < points[0].y) != (y < points[1].y);
    for (int i = 0; count > 2 && i < count; i++) {
      const RelaxPoint a = points[i], b = points[(i + 1) % count];

      inside ^= (y < a.y) != (y < b.y) && x < a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y);
    }
  }
  return inside;
}

static RelaxEngine *
engine_with_roi (RelaxKind kind, const RelaxRoi *roi)
{
  RelaxSettings settings = drive_settings (kind);

  settings.roi = *roi;
  settings.color = settings.regions = settings.contours = TRUE;
  settings.line_width = 1 + 2 * (roi->n_shapes > 1);
  settings.background_color = 0x60204080;
  return drive_engine (kind, &settings);
}

static void
check_outside (RelaxKind kind, const RelaxRoi *roi, const Canvas *input, const Outputs *outputs)
{
  double areas[RELAX_NO_CLASS + 1] = { 0 }, inside = 0;

  for (int at = 0; at < WIDTH * HEIGHT; at++) {
    const int x = at % WIDTH, y = at / WIDTH, label = canvas_get (outputs->canvas[0], 0, x, y);

    if (is_inside (roi, x, y)) {
      g_assert_cmpint (label, <, RELAX_MAX_CLASSES);
      areas[label] += 1.0 / (WIDTH * HEIGHT);
      inside += 1.0 / (WIDTH * HEIGHT);
      continue;
    }
    g_assert_cmpint (label, ==, kind == RELAX_KIND_SEGMENTS ? RELAX_NO_CLASS : RELAX_EDGE_NONE);
    for (int i = 1; i < outputs->count; i++) {
      const Canvas *output = outputs->canvas[i];

      for (int c = 0; c <= CANVAS_ALPHA && canvas_has (output, c); c++) {
        if (outputs->targets[i].output == RELAX_OUTPUT_LINES)
          g_assert_cmpint (canvas_get (output, CANVAS_ALPHA, x, y), ==, 0);
        else if (output_is_map (outputs->targets[i].output))
          g_assert_cmpint (canvas_get (output, c, x, y), ==, 0);
        else if (outputs->targets[i].output != RELAX_OUTPUT_COLORS)
          g_assert_cmpint (canvas_get (output, c, x, y), ==, canvas_get (input, c, x, y));
        else if (c < CANVAS_ALPHA)
          g_assert_cmpint (canvas_get (output, c, x, y), ==, canvas_from_level (output, c, 0));
      }
    }
  }
  g_assert_cmpfloat_with_epsilon (outputs->stats.roi_area, inside, 1e-9);
  if (kind == RELAX_KIND_EDGES)
    g_assert_cmpfloat_with_epsilon (outputs->stats.edge_fraction, inside - areas[0], 1e-9);
  for (int id = 0; id < outputs->stats.n_classes; id++)
    g_assert_cmpfloat_with_epsilon (outputs->stats.classes[id].area, areas[id], 1e-9);
}

/* Chroma that is shared with the outside counts as outside. */
static void
scramble_outside (Canvas *canvas, const RelaxRoi *roi, GRand *rand)
{
  for (int at = 0; at < WIDTH * HEIGHT; at++) {
    const int x = at % WIDTH, y = at / WIDTH;

    for (int c = 0; c <= CANVAS_ALPHA && canvas_has (canvas, c) && !is_inside (roi, x, y); c++)
      canvas_set (canvas, c, x, y, g_rand_int_range (rand, 0, 1 << canvas->format->depth));
  }
}

static void
test_the_outside_teaches_nothing_and_is_left_alone (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (RelaxFormat format = 0; format < RELAX_FORMAT_COUNT; format += g_test_thorough () ? 1 : 5) {
    const RelaxRoi *roi = &rois[(format + kind) % G_N_ELEMENTS (rois)];
    g_autoptr (RelaxEngine) calm = engine_with_roi (kind, roi),
                            disturbed = engine_with_roi (kind, roi);

    g_test_message ("%s", canvas_formats[format].name);
    for (int frame = 0; frame < 3; frame++) {
      g_autoptr (Canvas) input =
          quilt_canvas (format, &(Quilt){ WIDTH, HEIGHT, 3 * frame, 6, frame }, rand);
      g_autoptr (Outputs) expected = outputs_new (kind, input, rand),
                          found = outputs_new (kind, input, rand);

      /* The bottom field is made from the rows beside it, which a thin tip or an odd first row has
       * outside. */
      input->image.interlaced = roi == &rois[3] && input->format->shift_y == 0;
      outputs_fill (expected, calm, input);
      scramble_outside (input, roi, rand);
      outputs_fill (found, disturbed, input);
      check_outside (kind, roi, input, found);
      canvas_assert_equal (found->canvas[0], expected->canvas[0]);
      canvas_assert_equal (found->canvas[1], expected->canvas[1]);
      g_assert_cmpmem (found->geometry->data, found->geometry->len, expected->geometry->data,
          expected->geometry->len);
    }
  }
}

/* A flat picture, but for the pixels outside the roi. */
static void
shade_by_roi (int x, int y, gconstpointer roi, double rgb[3])
{
  rgb[0] = rgb[1] = is_inside (roi, x, y) ? 200 + (x * 7 + y * y * 3 + x * y) % 5 : 0;
  rgb[2] = 40;
}

static void
test_the_border_is_no_edge (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (guint i = 0; i < 2 * G_N_ELEMENTS (rois); i++) {
    const RelaxRoi *roi = &rois[i / 2];
    g_autoptr (RelaxEngine) engine = engine_with_roi (kind, roi);
    g_autoptr (Canvas) input =
        canvas_new (i % 2 ? RELAX_FORMAT_I420 : RELAX_FORMAT_RGB, WIDTH, HEIGHT, rand);
    g_autoptr (Outputs) outputs = outputs_new (kind, input, rand);
    double largest = 0;

    canvas_draw (input, shade_by_roi, roi);
    outputs_fill (outputs, engine, input);
    g_assert_cmpfloat (outputs->stats.edge_fraction, ==, 0);
    for (int id = 0; id < outputs->stats.n_classes; id++)
      largest = MAX (largest, outputs->stats.classes[id].area);
    g_assert_true (kind == RELAX_KIND_EDGES || largest == outputs->stats.roi_area);
  }
}

/* Far apart, so that most of the window between them is skipped. */
static void
test_the_inside_is_as_without_a_roi (gconstpointer data)
{
  static const RelaxRoi roi = { 2, { 2, 3 },
    { { 9, 41 }, { 131, 150 }, { 330.2f, 10 }, { 640, 99.5f }, { 341, 190 } } };
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (RelaxEngine) whole = engine_with_roi (kind, &(RelaxRoi){ 0 }),
                          part = engine_with_roi (kind, &roi);
  g_autoptr (Canvas) input = canvas_new (RELAX_FORMAT_NV12, 640, 200, rand);
  g_autoptr (Outputs) expected = outputs_new (kind, input, rand),
                      found = outputs_new (kind, input, rand);
  int n_changes = 0, n_wrong = 0;

  for (int frame = 0; frame < 6; frame++) {
    canvas_draw (input, quilt_shade, &(Quilt){ 640, 200, 60 + 2 * frame, 8, frame });
    outputs_fill (expected, whole, input);
    outputs_fill (found, part, input);
  }
  /* Ids may differ, so this compares where the labels change. */
  for (int at = 0; at < 640 * 199; at++) {
    const int x = at % 640, y = at / 640;

    if (is_inside (&roi, x, y) && is_inside (&roi, x, y + 1)) {
      const gboolean changes = canvas_get (expected->canvas[0], 0, x, y) !=
                               canvas_get (expected->canvas[0], 0, x, y + 1);

      n_changes += changes;
      n_wrong += changes != (canvas_get (found->canvas[0], 0, x, y) !=
                                canvas_get (found->canvas[0], 0, x, y + 1));
    }
  }
  g_assert_cmpint (n_changes, >, 300);
  g_assert_cmpint (n_wrong, <, n_changes / 5);
  g_assert_cmpfloat_with_epsilon (found->stats.sigma / expected->stats.sigma, 1, 0.2);
}

static void
test_a_change_is_as_a_new_engine (gconstpointer data)
{
  static const RelaxRoi beyond = { 1, { 2 }, { { WIDTH, 0 }, { 1e6f, 1e6f } } };
  const RelaxRoi *const changes[] = { &rois[0], &beyond, &rois[1], &(RelaxRoi){ 0 }, &rois[3] };
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (RelaxEngine) engine = drive_engine (kind, NULL);
  g_autoptr (Canvas) input =
      quilt_canvas (RELAX_FORMAT_YUY2, &(Quilt){ WIDTH, HEIGHT, .noise = 6 }, rand);
  RelaxSettings settings = drive_settings (kind);

  for (guint i = 0; i < G_N_ELEMENTS (changes); i++) {
    settings.roi = *changes[i];
    g_autoptr (RelaxEngine) fresh = drive_engine (kind, &settings);
    g_autoptr (Outputs) expected = outputs_new (kind, input, rand),
                        found = outputs_new (kind, input, rand);

    g_assert_cmpint (relax_engine_configure (engine, &settings), ==, RELAX_OK);
    outputs_fill (expected, fresh, input);
    outputs_fill (found, engine, input);
    outputs_assert_equal (found, expected);
    if (changes[i]->n_shapes > 0)
      check_outside (kind, changes[i], input, found);
  }
}

static void
test_bad_shapes_are_refused (void)
{
  static const RelaxRoi bad[] = { { .n_shapes = -1 }, { .n_shapes = RELAX_MAX_ROI_SHAPES + 1 },
    { 1, { 1 }, { { 0, 0 } } }, { 2, { RELAX_MAX_ROI_POINTS, 2 }, { { 0, 0 } } },
    { 1, { 2 }, { { 0, 0 }, { NAN, 1 } } }, { 1, { 2 }, { { 0, -2e6f }, { 1, 1 } } } };
  g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_EDGES, NULL);
  RelaxSettings settings = drive_settings (RELAX_KIND_EDGES);

  for (guint i = 0; i < G_N_ELEMENTS (bad); i++) {
    settings.roi = bad[i];
    g_assert_cmpint (relax_engine_configure (engine, &settings), ==, RELAX_ERROR_ARGUMENT);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  drive_add ("/roi/the-outside-teaches-nothing-and-is-left-alone",
      test_the_outside_teaches_nothing_and_is_left_alone);
  drive_add ("/roi/the-border-is-no-edge", test_the_border_is_no_edge);
  drive_add ("/roi/the-inside-is-as-without-a-roi", test_the_inside_is_as_without_a_roi);
  drive_add ("/roi/a-change-is-as-a-new-engine", test_a_change_is_as_a_new_engine);
  g_test_add_func ("/roi/bad-shapes-are-refused", test_bad_shapes_are_refused);
  return g_test_run ();
}
