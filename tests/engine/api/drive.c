/* SPDX-License-Identifier: MIT */
#include "drive.h"

#define QUILT_REGIONS 4

void
drive_add (const char *path, GTestDataFunc test)
{
  g_autofree char *edges = g_strconcat (path, "/edges", NULL);
  g_autofree char *segments = g_strconcat (path, "/segments", NULL);

  g_test_add_data_func (edges, GINT_TO_POINTER (RELAX_KIND_EDGES), test);
  g_test_add_data_func (segments, GINT_TO_POINTER (RELAX_KIND_SEGMENTS), test);
}

RelaxSettings
drive_settings (RelaxKind kind)
{
  RelaxSettings settings;

  relax_settings_init (&settings, kind);
  return settings;
}

RelaxEngine *
drive_engine (RelaxKind kind, const RelaxSettings *settings)
{
  RelaxEngine *engine = relax_engine_new (kind);

  g_assert_nonnull (engine);
  if (settings)
    g_assert_cmpint (relax_engine_configure (engine, settings), ==, RELAX_OK);
  return engine;
}

Outputs *
outputs_new (RelaxKind kind, const Canvas *input, GRand *rand)
{
  static const RelaxOutput offered[][DRIVE_MAX_OUTPUTS] = {
    [RELAX_KIND_EDGES] = { RELAX_OUTPUT_LABELS, RELAX_OUTPUT_PROBABILITY, RELAX_OUTPUT_OVERLAY,
        RELAX_OUTPUT_MASK, RELAX_OUTPUT_EDGES, RELAX_OUTPUT_COLORS, RELAX_OUTPUT_LINES },
    [RELAX_KIND_SEGMENTS] = { RELAX_OUTPUT_LABELS, RELAX_OUTPUT_CONFIDENCE, RELAX_OUTPUT_OVERLAY,
        RELAX_OUTPUT_MEAN, RELAX_OUTPUT_COLORS, RELAX_OUTPUT_MATTE },
  };
  Outputs *outputs = g_new0 (Outputs, 1);

  outputs->geometry = g_byte_array_new ();
  outputs->count = DRIVE_MAX_OUTPUTS - (kind == RELAX_KIND_SEGMENTS);
  for (int i = 0; i < outputs->count; i++) {
    const RelaxOutput output = offered[kind][i];
    const RelaxFormat format = output == RELAX_OUTPUT_LINES ? RELAX_FORMAT_BGRA
                               : output_is_map (output)     ? RELAX_FORMAT_GRAY8
                                                            : input->image.format;

    outputs->canvas[i] = canvas_new (format, input->image.width, input->image.height, rand);
    outputs->targets[i] = (RelaxTarget){ output, outputs->canvas[i]->image };
  }
  return outputs;
}

void
outputs_free (Outputs *outputs)
{
  for (int i = 0; i < outputs->count; i++)
    canvas_free (outputs->canvas[i]);
  g_byte_array_unref (outputs->geometry);
  g_free (outputs);
}

RelaxStatus
outputs_try (Outputs *outputs, RelaxEngine *engine, const Canvas *input)
{
  const RelaxStatus status = relax_engine_process (
      engine, &input->image, outputs->targets, outputs->count, &outputs->stats);
  int n_regions, n_contours, n_points;
  const RelaxRegion *regions = relax_engine_get_regions (engine, &n_regions);
  const RelaxContour *contours = relax_engine_get_contours (engine, &n_contours);
  const RelaxPoint *points = relax_engine_get_points (engine, &n_points);

  g_byte_array_set_size (outputs->geometry, 0);
  g_byte_array_append (outputs->geometry, (const guint8 *) regions, n_regions * sizeof *regions);
  g_byte_array_append (outputs->geometry, (const guint8 *) contours, n_contours * sizeof *contours);
  g_byte_array_append (outputs->geometry, (const guint8 *) points, n_points * sizeof *points);
  return status;
}

void
outputs_fill (Outputs *outputs, RelaxEngine *engine, const Canvas *input)
{
  g_assert_cmpint (outputs_try (outputs, engine, input), ==, RELAX_OK);
}

void
outputs_assert_equal (const Outputs *a, const Outputs *b)
{
  for (int i = 0; i < a->count; i++) {
    canvas_assert_equal (a->canvas[i], b->canvas[i]);
    canvas_assert_padding_intact (a->canvas[i]);
    canvas_assert_padding_intact (b->canvas[i]);
  }
  g_assert_cmpmem (a->geometry->data, a->geometry->len, b->geometry->data, b->geometry->len);
  /* NaN fails these too. */
  g_assert_cmpfloat (a->stats.sigma, ==, b->stats.sigma);
  g_assert_cmpfloat (a->stats.edge_fraction, ==, b->stats.edge_fraction);
  g_assert_cmpint (a->stats.n_classes, ==, b->stats.n_classes);
  for (int i = 0; i < a->stats.n_classes; i++) {
    g_assert_cmpfloat (a->stats.classes[i].mean, ==, b->stats.classes[i].mean);
    g_assert_cmpfloat (a->stats.classes[i].sigma, ==, b->stats.classes[i].sigma);
    g_assert_cmpfloat (a->stats.classes[i].area, ==, b->stats.classes[i].area);
  }
}

/* Regions are made of 2x2 blocks, so that subsampled chroma loses nothing. */
int
quilt_region (const Quilt *quilt, int x, int y)
{
  const int across = (x & ~1) - quilt->shift - quilt->width / 2,
            down = (y & ~1) - quilt->height / 2;
  const int radius = MIN (quilt->width, quilt->height) / 4;

  if (across * across + down * down < radius * radius)
    return 3;
  return across + down / 3 < 0 ? 0 : down < 0 ? 1 : 2;
}

void
quilt_shade (int x, int y, gconstpointer data, double rgb[3])
{
  static const int colors[QUILT_REGIONS][3] = { { 40, 50, 120 }, { 190, 70, 60 }, { 90, 190, 100 },
    { 215, 210, 150 } };
  const Quilt *quilt = data;
  guint64 hash = ((guint64) quilt->seed << 32 | (guint32) (y << 16 | x)) + 1;

  for (int round = 0; round < 2; round++) {
    hash *= G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
    hash ^= hash >> 32;
  }

  const int noise = (int) (hash % (guint64) (2 * quilt->noise + 1)) - quilt->noise;
  const int region = quilt_region (quilt, x, y);

  for (int c = 0; c < 3; c++)
    rgb[c] = colors[region][c] + noise;
}

Canvas *
quilt_canvas (RelaxFormat format, const Quilt *quilt, GRand *rand)
{
  Canvas *canvas = canvas_new (format, quilt->width, quilt->height, rand);

  canvas_draw (canvas, quilt_shade, quilt);
  return canvas;
}
