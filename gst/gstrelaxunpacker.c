/* SPDX-License-Identifier: MIT */
#include "gstrelaxunpacker.h"

#include <string.h>

/* Pixels. Rows then start on cache lines, and hold the whole of a format's last group. */
#define ROW_MULTIPLE 16

gsize
gst_relax_packed_pixel_bytes (const RelaxImage *image)
{
  return image->format == RELAX_FORMAT_AYUV64 || image->format == RELAX_FORMAT_ARGB64 ? 8 : 4;
}

gboolean
gst_relax_unpacker_lend (GstRelaxUnpacker *unpacker, GstRelaxFrame *frame)
{
  RelaxImage *image = &frame->image;
  gsize stride =
      GST_ROUND_UP_N (image->width + 1, ROW_MULTIPLE) * gst_relax_packed_pixel_bytes (image);

  if (!unpacker->pixels)
    unpacker->pixels = g_try_malloc0_n (image->height, stride);
  image->data[0] = unpacker->pixels;
  image->stride[0] = (ptrdiff_t) stride;
  return unpacker->pixels != NULL;
}

void
gst_relax_unpacker_clear (GstRelaxUnpacker *unpacker)
{
  g_clear_pointer (&unpacker->pixels, g_free);
}

static guint8 *
image_row (const RelaxImage *image, int y)
{
  return (guint8 *) image->data[0] + y * image->stride[0];
}

/* The width to give to GstVideo's functions. */
static int
stored_width (const GstRelaxFrame *frame)
{
  const gint stride =
      GST_VIDEO_FRAME_PLANE_STRIDE (&frame->video, GST_VIDEO_INFO_N_PLANES (frame->info) - 1);

  /* The functions for MediaTek's tiles, which are 16 wide, leave out one that is partly used. */
  if (GST_VIDEO_FORMAT_INFO_HAS_SUBTILES (frame->info->finfo))
    return GST_ROUND_UP_16 (frame->image.width);

  /* GStreamer's rows of these can be too short for the last pixels of an awkward width. */
  switch (GST_VIDEO_INFO_FORMAT (frame->info)) {
    case GST_VIDEO_FORMAT_UYVP:
      return MIN (frame->image.width, ABS (stride) / 5 * 2);
    case GST_VIDEO_FORMAT_NV12_10LE32:
    case GST_VIDEO_FORMAT_NV16_10LE32:
      return MIN (frame->image.width, ABS (stride) / 4 * 3 / 2 * 2);
    case GST_VIDEO_FORMAT_NV12_10BE_8L128:
      return MIN (frame->image.width, GST_VIDEO_TILE_X_TILES (stride) * 8 / 5 * 4);
    default:
      return frame->image.width;
  }
}

/* The bottom field's last rows may have no chroma of their own. They borrow the top field's. */
static GstVideoPackFlags
row_flags (const GstRelaxFrame *frame, int y)
{
  const guint shift = frame->info->finfo->h_sub[1];
  const int chroma_row = (y / 2 >> shift) * 2 + y % 2;

  return frame->image.interlaced && chroma_row << shift < frame->image.height
             ? GST_VIDEO_PACK_FLAG_INTERLACED
             : GST_VIDEO_PACK_FLAG_NONE;
}

/* Unpacking passes on bits that are not alpha, and leaves two bits of it short of opaque. */
static void
mend_alpha (const GstVideoFormatInfo *format, gsize bytes, guint8 *row, int width)
{
  /* GStreamer 1.22 forgets to say so of AV12. */
  const gboolean has_alpha =
      GST_VIDEO_FORMAT_INFO_HAS_ALPHA (format) || format->format == GST_VIDEO_FORMAT_AV12;
  guint64 *long_pixels = (guint64 *) row;
  guint32 *pixels = (guint32 *) row;

  if (!has_alpha && bytes == 4) {
    for (int x = 0; x < width; x++)
      pixels[x] |= G_MAXUINT8;
  } else if (!has_alpha) {
    for (int x = 0; x < width; x++)
      long_pixels[x] |= G_MAXUINT16;
  } else if (format->depth[GST_VIDEO_COMP_A] == 2) {
    for (int x = 0; x < width; x++)
      long_pixels[x] =
          (long_pixels[x] >> 16 << 16) | (long_pixels[x] >> 14 & 3) * (G_MAXUINT16 / 3);
  }
}

static void
unpack_band (void *data, int first_row, int end_row)
{
  const GstRelaxFrame *frame = data;
  const GstVideoFormatInfo *format = frame->info->finfo;
  const gsize bytes = gst_relax_packed_pixel_bytes (&frame->image);
  const int width = stored_width (frame);

  for (int y = first_row; y < end_row; y++) {
    guint8 *row = image_row (&frame->image, y);

    format->unpack_func (format, row_flags (frame, y), row, frame->video.data,
        frame->video.info.stride, 0, y, width);
    for (int x = MAX (width, 1); x < frame->image.width; x++)
      memcpy (row + x * bytes, row + (x - 1) * bytes, bytes);
    mend_alpha (format, bytes, row, frame->image.width);
  }
}

static void
pack_band (void *data, int first_row, int end_row)
{
  GstRelaxFrame *frame = data;
  const GstVideoFormatInfo *format = frame->info->finfo;

  for (int y = first_row; y < end_row; y++) {
    format->pack_func (format, row_flags (frame, y), image_row (&frame->image, y), 0,
        frame->video.data, frame->video.info.stride, frame->info->chroma_site, y,
        stored_width (frame));
  }
}

void
gst_relax_unpack (RelaxEngine *engine, GstRelaxFrame *frame)
{
  relax_engine_run_bands (engine, frame->image.width, frame->image.height, unpack_band, frame);
}

void
gst_relax_pack (RelaxEngine *engine, GstRelaxFrame *frame)
{
  gsize size;
  gconstpointer palette = gst_video_format_get_palette (GST_VIDEO_INFO_FORMAT (frame->info), &size);

  if (palette)
    memcpy (GST_VIDEO_FRAME_PLANE_DATA (&frame->video, 1), palette, size);
  relax_engine_run_bands (engine, frame->image.width, frame->image.height, pack_band, frame);
}
