/* SPDX-License-Identifier: MIT */
/* Bad arguments are refused and change nothing; the extremes of good ones work. */
#include <math.h>

#include "drive.h"

#define COMBINATIONS (g_test_thorough () ? 150 : 15)

static const Quilt quilt = { 67, 45, .noise = 8 };

/* Spoils one field of an I420 image. Returns RELAX_OK when `way` is past the last. */
static RelaxStatus
spoil_image (RelaxImage *image, int way)
{
  RelaxImage spoilt[12];

  for (guint i = 0; i < G_N_ELEMENTS (spoilt); i++)
    spoilt[i] = *image;
  spoilt[0].width = RELAX_MAX_SIZE + 1;
  spoilt[1].height = G_MAXINT;
  spoilt[2].width = 0;
  spoilt[3].height = -1;
  spoilt[4].format = RELAX_FORMAT_COUNT;
  spoilt[5].format = (RelaxFormat) -1;
  spoilt[6].data[2] = NULL;
  spoilt[7].stride[0] = image->width - 1;
  spoilt[8].stride[1] = -image->width / 2;
  spoilt[9].stride[0] = PTRDIFF_MIN;
  spoilt[10].range = RELAX_RANGE_LIMITED + 1;
  spoilt[11].matrix = RELAX_MATRIX_BT2020 + 1;
  if (way >= (int) G_N_ELEMENTS (spoilt))
    return RELAX_OK;
  *image = spoilt[way];
  return way < 2 ? RELAX_ERROR_TOO_LARGE : RELAX_ERROR_ARGUMENT;
}

static void
test_bad_images (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (RelaxEngine) engine = drive_engine (kind, NULL);
  g_autoptr (Canvas) input = quilt_canvas (RELAX_FORMAT_I420, &quilt, rand);
  g_autoptr (Canvas) labels = canvas_new (RELAX_FORMAT_GRAY8, quilt.width, quilt.height, rand);
  g_autoptr (Canvas) untouched = canvas_copy (labels, rand);
  RelaxTarget targets[2] = { { RELAX_OUTPUT_LABELS, labels->image } };
  RelaxImage image = input->image;
  RelaxStatus expected;

  for (int way = 0; (expected = spoil_image (&image, way)) != RELAX_OK; way++) {
    targets[1] = (RelaxTarget){ RELAX_OUTPUT_OVERLAY, image };
    g_assert_cmpint (relax_engine_process (engine, &image, targets, 1, NULL), ==, expected);
    g_assert_cmpint (relax_engine_process (engine, &input->image, targets, 2, NULL), !=, RELAX_OK);
    image = input->image;
  }

  const RelaxTarget misfits[] = {
    { RELAX_OUTPUT_LABELS, input->image },
    { RELAX_OUTPUT_OVERLAY, labels->image },
    { kind == RELAX_KIND_EDGES ? RELAX_OUTPUT_CONFIDENCE : RELAX_OUTPUT_EDGES, labels->image },
    { RELAX_OUTPUT_COLORS + 1, input->image },
  };

  for (guint i = 0; i < G_N_ELEMENTS (misfits); i++) {
    targets[1] = misfits[i];
    g_assert_cmpint (
        relax_engine_process (engine, &image, targets, 2, NULL), ==, RELAX_ERROR_ARGUMENT);
  }
  g_assert_cmpint (relax_engine_process (NULL, &image, targets, 1, NULL), ==, RELAX_ERROR_ARGUMENT);
  g_assert_cmpint (relax_engine_process (engine, NULL, targets, 1, NULL), ==, RELAX_ERROR_ARGUMENT);
  g_assert_cmpint (relax_engine_process (engine, &image, NULL, 1, NULL), ==, RELAX_ERROR_ARGUMENT);
  g_assert_cmpint (
      relax_engine_process (engine, &image, targets, -1, NULL), ==, RELAX_ERROR_ARGUMENT);
  canvas_assert_equal (labels, untouched);
  g_assert_cmpint (relax_engine_process (engine, &image, NULL, 0, NULL), ==, RELAX_OK);
}

static void
assert_equals_new_engine (RelaxKind kind, RelaxEngine *engine, const RelaxSettings *settings,
    const Canvas *input, GRand *rand)
{
  g_autoptr (RelaxEngine) fresh = drive_engine (kind, settings);
  g_autoptr (Outputs) expected = outputs_new (kind, input, rand),
                      found = outputs_new (kind, input, rand);

  for (int frame = 0; frame < 2; frame++) {
    outputs_fill (expected, fresh, input);
    outputs_fill (found, engine, input);
    outputs_assert_equal (expected, found);
  }
}

static void
test_bad_settings (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  const RelaxSettings good = drive_settings (kind);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (RelaxEngine) engine = drive_engine (kind, NULL);
  g_autoptr (Canvas) input = quilt_canvas (RELAX_FORMAT_GRAY8, &quilt, rand);
  RelaxSettings bad[19];

  for (guint i = 0; i < G_N_ELEMENTS (bad); i++) {
    bad[i] = good;
    bad[i].overlay_color = 0xff123456; /* shows if any part is taken over */
  }
  bad[0].p_e = RELAX_MIN_P_E / 2;
  bad[1].p_e = RELAX_MAX_P_E + 0.01;
  bad[2].p_e = NAN;
  bad[3].iterations = -1;
  bad[4].iterations = RELAX_MAX_ITERATIONS + 1;
  bad[5].sigma = -1;
  bad[6].sigma = INFINITY;
  bad[7].n_threads = -1;
  bad[8].n_threads = RELAX_MAX_THREADS + 1;
  bad[9].sensitivity = 1.01;
  bad[10].evidence = RELAX_EVIDENCE_OUTLINES + 1;
  bad[11].update = RELAX_UPDATE_KITTLER_HANCOCK_EXTENDED + 1;
  bad[12].classes = RELAX_MIN_CLASSES - 1;
  bad[13].classes = RELAX_MAX_CLASSES + 1;
  bad[14].n_means = -1;
  bad[15].n_means = RELAX_MAX_CLASSES + 1;
  bad[16].n_means = 2;
  bad[16].means[1].grey = NAN;
  bad[17].reserved[G_N_ELEMENTS (good.reserved) - 1] = 1;
  bad[18].transfer = RELAX_TRANSFER_HLG + 1;

  for (guint i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_cmpint (relax_engine_configure (engine, &bad[i]), ==, RELAX_ERROR_ARGUMENT);
  g_assert_cmpint (relax_engine_configure (engine, NULL), ==, RELAX_ERROR_ARGUMENT);
  g_assert_cmpint (relax_engine_configure (NULL, &good), ==, RELAX_ERROR_ARGUMENT);
  assert_equals_new_engine (kind, engine, &good, input, rand);
}

static double
pick (GRand *rand, double low, double usual, double high)
{
  return (double[]){ low, usual, high }[g_rand_int_range (rand, 0, 3)];
}

static RelaxSettings
extreme_settings (RelaxKind kind, GRand *rand)
{
  RelaxSettings settings = drive_settings (kind);

  settings.p_e = pick (rand, RELAX_MIN_P_E, settings.p_e, RELAX_MAX_P_E);
  settings.iterations = (int) pick (rand, 0, 1, RELAX_MAX_ITERATIONS);
  settings.sigma = pick (rand, 0, G_MINDOUBLE, RELAX_MAX_SAMPLE);
  settings.warm_start = g_rand_boolean (rand);
  settings.n_threads = (int) pick (rand, 0, 1, RELAX_MAX_THREADS);
  settings.color = g_rand_boolean (rand);
  settings.sensitivity = pick (rand, 0, settings.sensitivity, 1);
  settings.evidence = g_rand_boolean (rand);
  settings.update = g_rand_int_range (rand, 0, RELAX_UPDATE_KITTLER_HANCOCK_EXTENDED + 1);
  settings.overlay_color = g_rand_boolean (rand) * G_MAXUINT32;
  settings.classes = (int) pick (rand, RELAX_MIN_CLASSES, settings.classes, RELAX_MAX_CLASSES);
  settings.n_means = g_rand_boolean (rand) * (int) pick (rand, 1, 2, RELAX_MAX_CLASSES);
  for (int i = 0; i < settings.n_means; i++) {
    settings.means[i].is_color = g_rand_boolean (rand);
    settings.means[i].grey = pick (rand, 0, 128, RELAX_MAX_SAMPLE);
    settings.means[i].color = (uint32_t) pick (rand, 0, 0x0000ff, 0xffffff);
  }
  return settings;
}

static void
test_extremes (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (RelaxEngine) engine = drive_engine (kind, NULL);

  for (int i = 0; i < COMBINATIONS; i++) {
    const RelaxSettings settings = extreme_settings (kind, rand);
    const int classes = settings.n_means > 0 ? settings.n_means : settings.classes;
    /* Mostly the same format as before, so that the settings change in mid-stream. */
    g_autoptr (Canvas) input = quilt_canvas (i / 6 % RELAX_FORMAT_COUNT, &quilt, rand);
    g_autoptr (Outputs) outputs = outputs_new (kind, input, rand);

    g_assert_cmpint (relax_engine_configure (engine, &settings), ==, RELAX_OK);
    outputs_fill (outputs, engine, input);
    g_assert_cmpint (outputs->stats.iterations, <=, settings.iterations);
    for (int at = 0; at < quilt.width * quilt.height; at++)
      g_assert_cmpint (canvas_get (outputs->canvas[0], 0, at % quilt.width, at / quilt.width), <,
          kind == RELAX_KIND_EDGES ? RELAX_EDGE_LABELS : classes);

    relax_engine_reset (engine);
    assert_equals_new_engine (kind, engine, &settings, input, rand);
  }
}

static void
test_without_an_engine (void)
{
  g_assert_null (relax_engine_new (RELAX_KIND_SEGMENTS + 1));
  relax_engine_reset (NULL);
  relax_engine_free (NULL);
  for (RelaxStatus status = RELAX_OK; status <= RELAX_ERROR_MEMORY; status++)
    g_assert_cmpstr (relax_status_message (status), !=, relax_status_message (status + 1));
}

static void
test_origin (void)
{
  static const RelaxOrigin bad[] = { { 7, 0, 0 }, { 17, 0, 0 }, { 0, 3, 0 }, { 0, 0, -1 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_EDGES, NULL);
  g_autoptr (Canvas) unpacked = quilt_canvas (RELAX_FORMAT_AYUV64, &quilt, rand);
  g_autoptr (Canvas) plain = quilt_canvas (RELAX_FORMAT_ARGB, &quilt, rand);

  /* A program from before there was an origin may have left it unset. */
  for (guint i = 0; i < G_N_ELEMENTS (bad); i++) {
    unpacked->image.origin = plain->image.origin = bad[i];
    g_assert_cmpint (
        relax_engine_process (engine, &unpacked->image, NULL, 0, NULL), ==, RELAX_ERROR_ARGUMENT);
    g_assert_cmpint (relax_engine_process (engine, &plain->image, NULL, 0, NULL), ==, RELAX_OK);
  }
}

static void
count_rows (void *visits, int first_row, int end_row)
{
  g_assert_cmpint (first_row % 64, ==, 0);
  for (int y = first_row; y < end_row; y++)
    ((int *) visits)[y]++;
}

static void
test_bands (void)
{
  g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_EDGES, NULL);
  int visits[1081] = { 0 };

  g_assert_cmpint (relax_engine_run_bands (engine, 1920, 1080, count_rows, visits), ==, RELAX_OK);
  g_assert_cmpint (
      relax_engine_run_bands (engine, 1920, 0, count_rows, visits), ==, RELAX_ERROR_ARGUMENT);
  g_assert_cmpint (
      relax_engine_run_bands (engine, 1920, 1080, NULL, visits), ==, RELAX_ERROR_ARGUMENT);
  g_assert_cmpint (relax_engine_run_bands (engine, G_MAXINT, 1080, count_rows, visits), ==,
      RELAX_ERROR_TOO_LARGE);
  for (int y = 0; y < (int) G_N_ELEMENTS (visits); y++)
    g_assert_cmpint (visits[y], ==, y < 1080);
}

static void
test_version (void)
{
  const int version = relax_version ();
  g_autofree char *text =
      g_strdup_printf ("%d.%d.%d", version / 1000000, version / 1000 % 1000, version % 1000);

  g_assert_cmpstr (text, ==, PROJECT_VERSION);
  g_assert_cmpint (version, ==, RELAX_VERSION);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  drive_add ("/arguments/bad-images", test_bad_images);
  drive_add ("/arguments/bad-settings", test_bad_settings);
  drive_add ("/arguments/extremes", test_extremes);
  g_test_add_func ("/arguments/without-an-engine", test_without_an_engine);
  g_test_add_func ("/arguments/origin", test_origin);
  g_test_add_func ("/arguments/bands", test_bands);
  g_test_add_func ("/arguments/version", test_version);
  return g_test_run ();
}
