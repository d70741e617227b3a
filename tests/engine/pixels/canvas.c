/* SPDX-License-Identifier: MIT */
#include "canvas.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_PADDING 40 /* bytes */
#define P010_LOW_BITS 6

const CanvasFormat canvas_formats[RELAX_FORMAT_COUNT] = {
  [RELAX_FORMAT_GRAY8] = { "GRAY8", "Y", 8, 0, 0 },
  [RELAX_FORMAT_GRAY16_LE] = { "GRAY16_LE", "Y", 16, 0, 0 },
  [RELAX_FORMAT_GRAY16_BE] = { "GRAY16_BE", "Y", 16, 0, 0 },
  [RELAX_FORMAT_I420] = { "I420", "Y U V", 8, 1, 1 },
  [RELAX_FORMAT_YV12] = { "YV12", "Y V U", 8, 1, 1 },
  [RELAX_FORMAT_NV12] = { "NV12", "Y UV", 8, 1, 1 },
  [RELAX_FORMAT_NV21] = { "NV21", "Y VU", 8, 1, 1 },
  [RELAX_FORMAT_NV16] = { "NV16", "Y UV", 8, 1, 0 },
  [RELAX_FORMAT_Y42B] = { "Y42B", "Y U V", 8, 1, 0 },
  [RELAX_FORMAT_Y444] = { "Y444", "Y U V", 8, 0, 0 },
  [RELAX_FORMAT_YUY2] = { "YUY2", "YUYV", 8, 1, 0 },
  [RELAX_FORMAT_UYVY] = { "UYVY", "UYVY", 8, 1, 0 },
  [RELAX_FORMAT_YVYU] = { "YVYU", "YVYU", 8, 1, 0 },
  [RELAX_FORMAT_P010_10LE] = { "P010_10LE", "Y UV", 10, 1, 1 },
  [RELAX_FORMAT_I420_10LE] = { "I420_10LE", "Y U V", 10, 1, 1 },
  [RELAX_FORMAT_RGB] = { "RGB", "RGB", 8, 0, 0 },
  [RELAX_FORMAT_BGR] = { "BGR", "BGR", 8, 0, 0 },
  [RELAX_FORMAT_RGBX] = { "RGBx", "RGBX", 8, 0, 0 },
  [RELAX_FORMAT_BGRX] = { "BGRx", "BGRX", 8, 0, 0 },
  [RELAX_FORMAT_XRGB] = { "xRGB", "XRGB", 8, 0, 0 },
  [RELAX_FORMAT_XBGR] = { "xBGR", "XBGR", 8, 0, 0 },
  [RELAX_FORMAT_RGBA] = { "RGBA", "RGBA", 8, 0, 0 },
  [RELAX_FORMAT_BGRA] = { "BGRA", "BGRA", 8, 0, 0 },
  [RELAX_FORMAT_ARGB] = { "ARGB", "ARGB", 8, 0, 0 },
  [RELAX_FORMAT_ABGR] = { "ABGR", "ABGR", 8, 0, 0 },
  [RELAX_FORMAT_I422_10LE] = { "I422_10LE", "Y U V", 10, 1, 0 },
  [RELAX_FORMAT_VUYA] = { "VUYA", "VUYA", 8, 0, 0 },
  [RELAX_FORMAT_AYUV] = { "AYUV", "AYUV", 8, 0, 0 },
  [RELAX_FORMAT_AYUV64] = { "AYUV64", "AYUV", 16, 0, 0 },
  [RELAX_FORMAT_ARGB64] = { "ARGB64", "ARGB", 16, 0, 0 },
};

static guint8
rubbish_at (const guint8 *byte)
{
  return (guint8) ((guintptr) byte * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> 56);
}

static guint8 *
row_of (const Canvas *canvas, int plane, int y)
{
  return (guint8 *) canvas->image.data[plane] + y * canvas->image.stride[plane];
}

static void
map_plane (Canvas *canvas, int index, GRand *rand)
{
  CanvasPlane *plane = &canvas->planes[index];
  const gsize page = (gsize) sysconf (_SC_PAGESIZE);
  const gboolean padded = g_rand_int_range (rand, 0, 4) > 0;
  const gssize stride = plane->row_bytes + padded * g_rand_int_range (rand, 1, MAX_PADDING);
  const gsize last_row = (gsize) (plane->rows - 1) * stride, used = last_row + plane->row_bytes;
  const gsize inner = (used + page - 1) / page * page;
  const gboolean upside_down = g_rand_int_range (rand, 0, 4) == 0;

  plane->mapped = inner + 2 * page;
  plane->mapping = mmap (NULL, plane->mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  g_assert_true (plane->mapping != MAP_FAILED);
  g_assert_no_errno (mprotect (plane->mapping + page, inner, PROT_READ | PROT_WRITE));

  guint8 *first = plane->mapping + page + (g_rand_boolean (rand) ? inner - used : 0);

  for (gsize i = 0; i < used; i++)
    first[i] = rubbish_at (first + i);
  canvas->image.data[index] = upside_down ? first + last_row : first;
  canvas->image.stride[index] = upside_down ? -stride : stride;
}

static void
lay_out_plane (Canvas *canvas, int index, const char *letters)
{
  const CanvasFormat *format = canvas->format;
  const int bytes = format->depth > 8 ? 2 : 1, length = (int) strlen (letters);
  const gboolean has_chroma = strpbrk (letters, "UV") != NULL;
  const int shift_x = has_chroma * format->shift_x, shift_y = has_chroma * format->shift_y;

  for (int i = length - 1; i >= 0; i--) {
    static const char names[] = "YUVARGBX";
    const int component = (int) (strchr (names, letters[i]) - names) % (CANVAS_ALPHA + 1);

    canvas->place[component].plane = index;
    canvas->place[component].offset = i * bytes;
    canvas->place[component].step = length * bytes >> (component == 0 ? shift_x : 0);
  }
  canvas->planes[index].rows = (canvas->image.height + shift_y) >> shift_y;
  canvas->planes[index].row_bytes = ((canvas->image.width + shift_x) >> shift_x) * length * bytes;
}

Canvas *
canvas_new (RelaxFormat format, int width, int height, GRand *rand)
{
  Canvas *canvas = g_new0 (Canvas, 1);
  g_auto (GStrv) planes = g_strsplit (canvas_formats[format].layout, " ", 0);

  canvas->image = (RelaxImage){ .format = format, .width = width, .height = height };
  canvas->format = &canvas_formats[format];
  canvas->n_planes = (int) g_strv_length (planes);
  for (int p = 0; p < canvas->n_planes; p++) {
    lay_out_plane (canvas, p, planes[p]);
    map_plane (canvas, p, rand);
  }
  return canvas;
}

Canvas *
canvas_copy (const Canvas *canvas, GRand *rand)
{
  Canvas *copy = canvas_new (canvas->image.format, canvas->image.width, canvas->image.height, rand);

  copy->image.range = canvas->image.range;
  copy->image.matrix = canvas->image.matrix;
  copy->image.origin = canvas->image.origin;
  copy->image.interlaced = canvas->image.interlaced;
  for (int p = 0; p < canvas->n_planes; p++) {
    for (int y = 0; y < canvas->planes[p].rows; y++)
      memcpy (row_of (copy, p, y), row_of (canvas, p, y), canvas->planes[p].row_bytes);
  }
  return copy;
}

void
canvas_free (Canvas *canvas)
{
  for (int p = 0; p < canvas->n_planes; p++)
    munmap (canvas->planes[p].mapping, canvas->planes[p].mapped);
  g_free (canvas);
}

gboolean
canvas_has (const Canvas *canvas, int component)
{
  return canvas->place[component].step > 0;
}

gboolean
canvas_is_rgb (const Canvas *canvas)
{
  return strchr (canvas->format->layout, 'R') != NULL;
}

gboolean
canvas_has_alpha (const Canvas *canvas)
{
  return strchr (canvas->format->layout, 'A') != NULL;
}

static guint8 *
locate (const Canvas *canvas, int component, int x, int y)
{
  if (component > 0) {
    x >>= canvas->format->shift_x;
    y >>= canvas->format->shift_y;
  }
  return row_of (canvas, canvas->place[component].plane, y) + canvas->place[component].offset +
         x * canvas->place[component].step;
}

int
canvas_get (const Canvas *canvas, int component, int x, int y)
{
  const guint8 *at = locate (canvas, component, x, y);

  if (canvas->format->depth == 8)
    return at[0];
  if (canvas->image.format == RELAX_FORMAT_GRAY16_BE)
    return at[0] << 8 | at[1];
  return (at[1] << 8 | at[0]) >>
         (canvas->image.format == RELAX_FORMAT_P010_10LE ? P010_LOW_BITS : 0);
}

void
canvas_set (Canvas *canvas, int component, int x, int y, int value)
{
  guint8 *at = locate (canvas, component, x, y);
  const int low = canvas->image.format == RELAX_FORMAT_GRAY16_BE;

  if (canvas->image.format == RELAX_FORMAT_P010_10LE)
    value <<= P010_LOW_BITS;
  at[low] = (guint8) value;
  if (canvas->format->depth > 8)
    at[!low] = (guint8) (value >> 8);
}

/* sample = zero + level * gain */
static void
find_scale (const Canvas *canvas, int component, double *zero, double *gain)
{
  const gboolean yuv = canvas_has (canvas, 1) && !canvas_is_rgb (canvas),
                 chroma = yuv && component > 0;
  const RelaxRange range = canvas->image.range;
  const gboolean limited = range == RELAX_RANGE_DEFAULT ? yuv : range == RELAX_RANGE_LIMITED;
  const int unit = 1 << (canvas->format->depth - 8);

  *zero = (chroma ? 128 : limited ? 16 : 0) * unit;
  *gain = (limited ? (chroma ? 224 : 219) * unit : 256 * unit - 1) / 255.0;
}

double
canvas_to_level (const Canvas *canvas, int component, double sample)
{
  double zero, gain;

  find_scale (canvas, component, &zero, &gain);
  return (sample - zero) / gain;
}

int
canvas_from_level (const Canvas *canvas, int component, double level)
{
  double zero, gain;

  find_scale (canvas, component, &zero, &gain);
  return (int) (CLAMP (zero + level * gain, 0, (1 << canvas->format->depth) - 1) + 0.5);
}

void
canvas_rgb_to_ycbcr (const Canvas *canvas, const double rgb[3], double ycbcr[3])
{
  static const double red[] = { 0, 0.299, 0.2126, 0.2627 }, blue[] = { 0, 0.114, 0.0722, 0.0593 };
  RelaxMatrix m = canvas->image.matrix;

  if (m == RELAX_MATRIX_DEFAULT)
    m = canvas->image.height > 576 && canvas_has (canvas, 1) && !canvas_is_rgb (canvas)
            ? RELAX_MATRIX_BT709
            : RELAX_MATRIX_BT601;
  ycbcr[0] = rgb[1] + red[m] * (rgb[0] - rgb[1]) + blue[m] * (rgb[2] - rgb[1]);
  ycbcr[1] = (rgb[2] - ycbcr[0]) / (2 - 2 * blue[m]);
  ycbcr[2] = (rgb[0] - ycbcr[0]) / (2 - 2 * red[m]);
}

void
canvas_encode (const Canvas *canvas, const double rgb[3], int samples[3])
{
  double ycbcr[3];

  canvas_rgb_to_ycbcr (canvas, rgb, ycbcr);
  for (int c = 0; c < 3; c++)
    samples[c] = canvas_from_level (canvas, c, canvas_is_rgb (canvas) ? rgb[c] : ycbcr[c]);
}

void
canvas_draw (Canvas *canvas, CanvasShader shader, gconstpointer data)
{
  for (int y = canvas->image.height - 1; y >= 0; y--) {
    for (int x = canvas->image.width - 1; x >= 0; x--) {
      double rgb[3];
      int samples[3];

      shader (x, y, data, rgb);
      canvas_encode (canvas, rgb, samples);
      for (int c = 0; c < 3 && canvas_has (canvas, c); c++)
        canvas_set (canvas, c, x, y, samples[c]);
      if (canvas_has_alpha (canvas))
        canvas_set (canvas, CANVAS_ALPHA, x, y, (1 << canvas->format->depth) - 1);
    }
  }
}

void
canvas_assert_equal (const Canvas *a, const Canvas *b)
{
  for (int p = 0; p < a->n_planes; p++) {
    for (int y = 0; y < a->planes[p].rows; y++) {
      if (memcmp (row_of (a, p, y), row_of (b, p, y), a->planes[p].row_bytes) != 0)
        g_error ("%s at %dx%d differs in row %d of plane %d", a->format->name, a->image.width,
            a->image.height, y, p);
    }
  }
}

void
canvas_assert_padding_intact (const Canvas *canvas)
{
  for (int p = 0; p < canvas->n_planes; p++) {
    for (int y = 1; y < canvas->planes[p].rows; y++) {
      const guint8 *above = row_of (canvas, p, y - 1), *row = row_of (canvas, p, y);

      for (const guint8 *at = MIN (above, row) + canvas->planes[p].row_bytes; at < MAX (above, row);
           at++)
        g_assert_cmpuint (*at, ==, rubbish_at (at));
    }
  }
}
