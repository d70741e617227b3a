/* SPDX-License-Identifier: MIT */
/* Holds every style of painting to a blend worked out pixel by pixel. */
#include <string.h>

#include "cases.h"
#include "input/color.h"
#include "render/painter.h"

#define TINT 128

typedef struct {
  Painting painting;
  uint32_t shade_colors[RELAX_MAX_CLASSES];
  Shade shades[RELAX_MAX_CLASSES];
  Levels levels;
  guint8 *map;
  int map_stride;
} Job;

static void
job_init (Job *job, const Canvas *canvas, PaintStyle style, GRand *rand)
{
  const RelaxImage *image = &canvas->image;
  const gboolean binary = style == PAINT_EDGES || style == PAINT_MASK;
  const uint32_t opaque = g_rand_boolean (rand) ? 0xff000000 : 0;

  job->levels = rlx_nominal_levels (image);
  job->painting =
      (Painting){ style, image, NULL, &job->levels, g_rand_int (rand) | opaque, job->shades };
  for (int label = 0; label < RELAX_MAX_CLASSES; label++) {
    job->shade_colors[label] = g_rand_int (rand);
    rlx_units_from_color (&job->levels, job->shade_colors[label], job->shades[label].plane);
  }

  job->map_stride = round_up (image->width, ROW_ALIGN);
  job->map = g_malloc (job->map_stride * image->height);
  for (int i = 0; i < job->map_stride * image->height; i++) {
    const guint8 any = (guint8) g_rand_int (rand);

    if (i % job->map_stride >= image->width)
      job->map[i] = any;
    else
      job->map[i] = binary ? (any % 4 == 0) * 255 : any % RELAX_MAX_CLASSES;
  }
}

static void
paint (Job *job, const Canvas *input, Canvas *output, Isa isa)
{
  const int height = input->image.height;
  Arena arena = { 0 };
  Painter *painter = rlx_painter_new (&arena, input->image.width, 2, isa);

  job->painting.input = &input->image;
  job->painting.output = &output->image;
  rlx_painter_begin (painter, &job->painting);
  for (int y = 0; y < height; y += 2) {
    const guint8 *row = job->map + y * job->map_stride;
    const uint8_t *const rows[2] = { row, y + 1 < height ? row + job->map_stride : NULL };

    rlx_painter_paint (painter, y / 2 % 2, y, rows);
  }
  rlx_arena_clear (&arena);
}

/* The highest among the pixels that share the sample. */
static int
label_at (const Job *job, const Canvas *canvas, int component, int x, int y)
{
  const int across = component > 0 && canvas->format->shift_x,
            down = component > 0 && canvas->format->shift_y;
  int label = 0;

  for (int j = y & ~down; j <= MIN (y | down, canvas->image.height - 1); j++) {
    for (int i = x & ~across; i <= MIN (x | across, canvas->image.width - 1); i++)
      label = MAX (label, job->map[j * job->map_stride + i]);
  }
  return label;
}

/* As 0xAARRGGBB. */
static uint32_t
ink_for (const Job *job, int label)
{
  switch (job->painting.style) {
    case PAINT_EDGES:
      return label ? job->painting.color : 0;
    case PAINT_MASK:
      return label ? 0 : 0xff000000;
    case PAINT_MEANS:
      return job->shade_colors[label] | 0xff000000;
    default:
      return (relax_label_color (RELAX_KIND_SEGMENTS, label) & 0xffffff) | (uint32_t) TINT << 24;
  }
}

static void
check_pixel (const Job *job, const Canvas *input, const Canvas *output, int x, int y)
{
  for (int c = 0; c < 3 && canvas_has (input, c); c++) {
    const uint32_t ink = ink_for (job, label_at (job, input, c, x, y));
    const double rgb[3] = { ink >> 16 & 0xff, ink >> 8 & 0xff, ink & 0xff };
    const double weight = (ink >> 24) / 255.0;
    /* The ink may round either way, and so may the blend. */
    const double tolerance = weight > 0 ? 0.51 + weight + (input->format->depth > 8) : 0.01;
    const int before = canvas_get (input, c, x, y);
    int samples[3];

    canvas_encode (input, rgb, samples);
    g_assert_cmpfloat_with_epsilon (
        canvas_get (output, c, x, y), before + weight * (samples[c] - before), tolerance);
  }
  if (canvas_has (input, CANVAS_ALPHA))
    g_assert_cmpint (
        canvas_get (output, CANVAS_ALPHA, x, y), ==, canvas_get (input, CANVAS_ALPHA, x, y));
}

static void
check_painting (const Canvas *input, Isa isa, GRand *rand)
{
  const RelaxImage *image = &input->image;

  for (PaintStyle style = PAINT_EDGES; style <= PAINT_TINTS; style++) {
    g_autoptr (Canvas) output = canvas_new (image->format, image->width, image->height, rand);
    g_autoptr (Canvas) in_place = canvas_copy (input, rand);
    Job job;

    job_init (&job, input, style, rand);
    paint (&job, input, output, isa);
    for (int i = 0; i < image->width * image->height; i++)
      check_pixel (&job, input, output, i % image->width, i / image->width);
    canvas_assert_padding_intact (output);

    paint (&job, in_place, in_place, ISA_BASELINE);
    canvas_assert_equal (in_place, output);
    canvas_assert_padding_intact (in_place);
    g_free (job.map);
  }
}

static void
check_palette (RelaxKind kind, int labels)
{
  for (int a = 0; a < labels; a++) {
    g_assert_cmphex (relax_label_color (kind, a) >> 24, ==, 0xff);
    for (int b = 0; b < a; b++)
      g_assert_cmphex (relax_label_color (kind, a), !=, relax_label_color (kind, b));
  }
  g_assert_cmphex (relax_label_color (kind, -1), ==, 0xff000000);
  g_assert_cmphex (relax_label_color (kind, labels), ==, 0xff000000);
}

static void
test_palettes (void)
{
  check_palette (RELAX_KIND_EDGES, RELAX_EDGE_LABELS);
  check_palette (RELAX_KIND_SEGMENTS, RELAX_MAX_CLASSES);
  g_assert_cmphex (relax_label_color (RELAX_KIND_EDGES, RELAX_EDGE_NONE), ==, 0xff000000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  cases_add ("/painting", check_painting);
  g_test_add_func ("/painting/palettes", test_palettes);
  return g_test_run ();
}
