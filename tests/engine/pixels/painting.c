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
  job->painting = (Painting){ style, image, NULL, &job->levels, g_rand_int (rand) | opaque,
    job->shades, .kind = RELAX_KIND_SEGMENTS };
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
  for (int y = 0; y < height; y += PAINT_ROWS) {
    const uint8_t *rows[PAINT_ROWS] = { 0 };

    for (int i = 0; i < PAINT_ROWS && y + i < height; i++)
      rows[i] = job->map + (y + i) * job->map_stride;
    rlx_painter_paint (painter, y / PAINT_ROWS % 2, y, rows, rows);
  }
  rlx_arena_clear (&arena);
}

/* Rows share chroma with their neighbours in the same field. */
static int
chroma_row_of (const Canvas *canvas, int y)
{
  const int shift = canvas->format->shift_y + canvas->image.origin.chroma_shift_y;

  return canvas->image.interlaced ? y / (2 << shift) * 2 + y % 2 : y >> shift;
}

/* The highest among the pixels that share the sample that canvas_get() finds at (x, y). */
static int
label_at (const Job *job, const Canvas *canvas, int component, int x, int y)
{
  const int across = (1 << (canvas->format->shift_x + canvas->image.origin.chroma_shift_x)) - 1;
  const int chroma_row = canvas->format->shift_y ? y / 2 : chroma_row_of (canvas, y);
  int label = 0;

  if (component == 0 || component == CANVAS_ALPHA)
    return job->map[y * job->map_stride + x];
  for (int j = 0; j < canvas->image.height; j++) {
    if (chroma_row_of (canvas, j) != chroma_row)
      continue;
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
    case PAINT_COLORS:
      return relax_label_color (RELAX_KIND_SEGMENTS, label);
    default:
      return (relax_label_color (RELAX_KIND_SEGMENTS, label) & 0xffffff) | (uint32_t) TINT << 24;
  }
}

static void
check_fourth (const Job *job, const Canvas *input, const Canvas *output, int x, int y)
{
  const PaintStyle style = job->painting.style;
  const int top = (1 << input->format->depth) - 1, before = canvas_get (input, CANVAS_ALPHA, x, y);
  const gboolean covered = canvas_has_alpha (input) ? style != PAINT_MEANS : style == PAINT_COLORS;
  const double weight =
      covered * (ink_for (job, label_at (job, input, CANVAS_ALPHA, x, y)) >> 24) / 255.0;
  const gboolean exact = weight == 0 || weight == 1 || before == top;

  g_assert_cmpfloat_with_epsilon (canvas_get (output, CANVAS_ALPHA, x, y),
      before + weight * (top - before), (exact ? 0.01 : 2));
}

static void
check_pixel (const Job *job, const Canvas *input, const Canvas *output, int x, int y)
{
  const double top = (1 << input->format->depth) - 1;
  const double alpha = canvas_has_alpha (input) ? canvas_get (input, CANVAS_ALPHA, x, y) / top : 1;

  for (int c = 0; c < 3 && canvas_has (input, c); c++) {
    const uint32_t ink = ink_for (job, label_at (job, input, c, x, y));
    const double rgb[3] = { ink >> 16 & 0xff, ink >> 8 & 0xff, ink & 0xff };
    const double cover = (ink >> 24) / 255.0;
    const double weight = cover > 0 ? cover / (cover + (1 - cover) * alpha) : 0;
    /* The ink may round either way, and so may the blend. */
    double tolerance = weight > 0 ? 0.51 + weight + (input->format->depth > 8) : 0.01;
    const int before = canvas_get (input, c, x, y);
    int samples[3];

    /* Over transparency the weight is rounded to 8 bits, and so is the alpha that it comes from. */
    if (alpha > 0 && alpha < 1 && cover > 0 && cover < 1)
      tolerance += top / 255 * (0.5 + (top > 255) * weight * weight / cover);
    canvas_encode (input, rgb, samples);
    g_assert_cmpfloat_with_epsilon (
        canvas_get (output, c, x, y), before + weight * (samples[c] - before), tolerance);
  }
  if (canvas_has (input, CANVAS_ALPHA))
    check_fourth (job, input, output, x, y);
}

static void
check_painting (const Canvas *picture, Isa isa, GRand *rand)
{
  g_autoptr (Canvas) input = canvas_copy (picture, rand);
  RelaxImage *image = &input->image;

  if (image->format == RELAX_FORMAT_AYUV || image->format == RELAX_FORMAT_AYUV64) {
    image->origin.chroma_shift_x = g_rand_int_range (rand, 0, 3);
    image->origin.chroma_shift_y = g_rand_int_range (rand, 0, image->interlaced ? 2 : 3);
  }
  for (PaintStyle style = PAINT_EDGES; style <= PAINT_COLORS; style++) {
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
