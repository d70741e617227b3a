/* SPDX-License-Identifier: MIT */
#include "scene.h"

#include <gst/check/check.h>
#include <math.h>
#include <string.h>

const Quarters grey_quarters = { 0x282828, 0x646464, 0xa0a0a0, 0xdcdcdc };
const GstVideoRectangle things[N_THINGS] = { { 16, 20, 32, 24 }, { 80, 56, 20, 16 } };

GstVideoInfo
video_info (GstVideoFormat format, int width, int height)
{
  GstVideoInfo info;

  fail_unless (gst_video_info_set_format (&info, format, width, height));
  info.fps_n = GST_SECOND / FRAME_DURATION;
  return info;
}

GstVideoInfo
interlaced_info (GstVideoFormat format, GstVideoInterlaceMode mode, int width, int height)
{
  GstVideoInfo info;

  fail_unless (gst_video_info_set_interlaced_format (&info, format, mode, width, height));
  info.fps_n = GST_SECOND / FRAME_DURATION;
  return info;
}

/* Near enough to a standard normal: the sum of three uniform bytes. */
static double
gaussian (GRand *rand)
{
  const guint32 bytes = g_rand_int (rand);

  return ((bytes & 0xff) + (bytes >> 8 & 0xff) + (bytes >> 16 & 0xff)) / 127.5 - 3;
}

/* GStreamer's own packing overruns some formats at odd sizes, hence the slack. */
static GstBuffer *
blank_frame (const GstVideoInfo *info)
{
  const gsize slack = 4096;
  gpointer data = g_malloc0 (info->size + slack);

  return gst_buffer_new_wrapped_full (0, data, info->size + slack, 0, info->size, data, g_free);
}

GstBuffer *
convert (GstBuffer *buffer, const GstVideoInfo *from, const GstVideoInfo *to)
{
  GstBuffer *result = blank_frame (to);
  GstVideoConverter *converter = gst_video_converter_new (from, to,
      gst_structure_new ("options", GST_VIDEO_CONVERTER_OPT_DITHER_METHOD,
          GST_TYPE_VIDEO_DITHER_METHOD, GST_VIDEO_DITHER_NONE, NULL));
  GstVideoFrame source;
  GstVideoFrame target;

  fail_unless (gst_video_frame_map (&source, from, buffer, GST_MAP_READ));
  fail_unless (gst_video_frame_map (&target, to, result, GST_MAP_WRITE));
  gst_video_converter_frame (converter, &source, &target);
  gst_video_frame_unmap (&source);
  gst_video_frame_unmap (&target);
  gst_video_converter_free (converter);
  gst_buffer_unref (buffer);
  return result;
}

typedef guint32 (*Shader) (const GstVideoInfo *info, int x, int y, gconstpointer data);

static GstBuffer *
draw_frame (const GstVideoInfo *info, Shader shader, gconstpointer scene, double noise, int index)
{
  GstVideoInfo rgb = video_info (GST_VIDEO_FORMAT_RGBx, info->width, info->height);
  g_autoptr (GRand) rand = g_rand_new_with_seed (index);
  guint8 *data = g_malloc0 (rgb.size);

  rgb.fps_n = info->fps_n;
  rgb.interlace_mode = info->interlace_mode;
  for (int y = 0; y < info->height; y++) {
    for (int x = 0; x < info->width; x++) {
      guint32 shade = shader (info, x, y, scene);
      long offset = lround (noise * gaussian (rand));
      guint8 *pixel = data + ((gsize) y * info->width + x) * 4;

      pixel[3] = 255; /* the converter takes it for alpha */
      for (int channel = 0; channel < 3; channel++)
        pixel[channel] = CLAMP ((shade >> (16 - 8 * channel) & 0xff) + offset, 0, 255);
    }
  }

  GstBuffer *buffer = convert (gst_buffer_new_wrapped (data, rgb.size), &rgb, info);
  GST_BUFFER_PTS (buffer) = index * FRAME_DURATION;
  GST_BUFFER_DURATION (buffer) = FRAME_DURATION;
  return buffer;
}

static guint32
shade_quarters (const GstVideoInfo *info, int x, int y, gconstpointer shades)
{
  return ((const guint32 *) shades)[(y >= info->height / 2) * 2 + (x >= info->width / 2)];
}

GstBuffer *
quarters_frame (const GstVideoInfo *info, const Quarters shades, double noise, int index)
{
  return draw_frame (info, shade_quarters, shades, noise, index);
}

/* The scene is stretched to the size of the frame. */
static guint32
shade_things (const GstVideoInfo *info, int x, int y, gconstpointer index)
{
  x = x * SCENE_WIDTH / info->width - THING_SPEED * *(const int *) index;
  y = y * SCENE_HEIGHT / info->height;
  for (const GstVideoRectangle *thing = things; thing < things + N_THINGS; thing++) {
    if (x >= thing->x && x < thing->x + thing->w && y >= thing->y && y < thing->y + thing->h)
      return 0xf0d0c0;
  }
  return 0x208030;
}

GstBuffer *
things_frame (const GstVideoInfo *info, int index)
{
  return draw_frame (info, shade_things, &index, 0, index);
}

GstBuffer *
noisy_frame (const GstVideoInfo *info, int index)
{
  return quarters_frame (info, grey_quarters, SCENE_NOISE, index);
}

gsize
plane_row_bytes (const GstVideoInfo *info, guint plane)
{
  gint components[GST_VIDEO_MAX_COMPONENTS];
  gsize bytes = 0;

  gst_video_format_info_component (info->finfo, plane, components);
  for (int i = 0; i < GST_VIDEO_MAX_COMPONENTS && components[i] >= 0; i++) {
    bytes = MAX (bytes, (gsize) GST_VIDEO_INFO_COMP_WIDTH (info, components[i]) *
                            GST_VIDEO_INFO_COMP_PSTRIDE (info, components[i]));
  }
  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info->finfo) && plane == 1)
    return 256 * sizeof (guint32);
  return bytes > 0 ? bytes : (gsize) info->stride[plane];
}

int
plane_rows (const GstVideoInfo *info, guint plane)
{
  gint components[GST_VIDEO_MAX_COMPONENTS];

  gst_video_format_info_component (info->finfo, plane, components);
  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info->finfo) && plane == 1)
    return 1;
  return GST_VIDEO_INFO_COMP_HEIGHT (info, components[0]);
}

static gsize
unpacked_row_bytes (const GstVideoInfo *info)
{
  return (gsize) info->width *
         gst_video_format_get_info (info->finfo->unpack_format)->pixel_stride[0];
}

static GstVideoPackFlags
pack_flags (const GstVideoInfo *info)
{
  return info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED
             ? GST_VIDEO_PACK_FLAG_INTERLACED
             : GST_VIDEO_PACK_FLAG_NONE;
}

GBytes *
unpack (GstBuffer *buffer, const GstVideoInfo *info)
{
  const gsize row_bytes = unpacked_row_bytes (info), rows = GST_VIDEO_INFO_FIELD_HEIGHT (info);
  /* GStreamer 1.22 leaves no room for the last pixel of an odd width. */
  const int width = info->finfo->format == GST_VIDEO_FORMAT_UYVP ? info->width & ~1 : info->width;
  guint8 *pixels = g_malloc0 (row_bytes * rows);
  /* It also swaps the chroma of VYUY in a row that is not aligned. */
  g_autofree guint8 *row = g_malloc0 (row_bytes);
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (&frame, info, buffer, GST_MAP_READ));
  for (guint y = 0; y < rows; y++) {
    info->finfo->unpack_func (
        info->finfo, pack_flags (info), row, frame.data, frame.info.stride, 0, y, width);
    memcpy (pixels + y * row_bytes, row, row_bytes);
  }
  gst_video_frame_unmap (&frame);
  return g_bytes_new_take (pixels, row_bytes * rows);
}

GstBuffer *
pack (gconstpointer pixels, const GstVideoInfo *info)
{
  GstBuffer *buffer = blank_frame (info);
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (&frame, info, buffer, GST_MAP_WRITE));
  for (int y = 0; y < GST_VIDEO_INFO_FIELD_HEIGHT (info); y++)
    info->finfo->pack_func (info->finfo, pack_flags (info),
        (guint8 *) pixels + y * unpacked_row_bytes (info), 0, frame.data, frame.info.stride,
        info->chroma_site, y, info->width);
  gst_video_frame_unmap (&frame);
  return buffer;
}

GBytes *
pixels_of (GstBuffer *buffer, const GstVideoInfo *info)
{
  if (GST_VIDEO_FORMAT_INFO_IS_TILED (info->finfo) || info->finfo->pixel_stride[0] == 0)
    return unpack (buffer, info);

  guint planes = GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info->finfo) ? 1 : info->finfo->n_planes;
  GByteArray *pixels = g_byte_array_new ();
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (&frame, info, buffer, GST_MAP_READ));
  for (guint plane = 0; plane < planes; plane++) {
    const guint8 *data = GST_VIDEO_FRAME_PLANE_DATA (&frame, plane);
    gssize stride = GST_VIDEO_FRAME_PLANE_STRIDE (&frame, plane);

    for (int y = 0; y < plane_rows (info, plane); y++)
      g_byte_array_append (pixels, data + y * stride, plane_row_bytes (info, plane));
  }
  gst_video_frame_unmap (&frame);
  return g_byte_array_free_to_bytes (pixels);
}

gsize
count_differences (GBytes *a, GBytes *b)
{
  gsize size;
  const guint8 *in_a = g_bytes_get_data (a, &size);
  const guint8 *in_b = g_bytes_get_data (b, NULL);
  gsize count = 0;

  fail_unless_equals_uint64 (size, g_bytes_get_size (b));
  for (gsize i = 0; i < size; i++)
    count += in_a[i] != in_b[i];
  return count;
}

gsize
count_nonzero (GBytes *pixels)
{
  gsize size = g_bytes_get_size (pixels);
  g_autoptr (GBytes) zeros = g_bytes_new_take (g_malloc0 (size), size);

  return count_differences (pixels, zeros);
}

int
value_in_quarter (GBytes *map, int quarter)
{
  const guint8 *values = g_bytes_get_data (map, NULL);
  int x = SCENE_WIDTH / 4 + quarter % 2 * SCENE_WIDTH / 2;
  int y = SCENE_HEIGHT / 4 + quarter / 2 * SCENE_HEIGHT / 2;

  return values[y * SCENE_WIDTH + x];
}
