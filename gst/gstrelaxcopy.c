/* SPDX-License-Identifier: MIT */
/* GstVideoConverter is given only unpacked pixels, and only when the colours have to change. Alone,
 * it takes the unused byte of RGBx for alpha, and some of its fast paths crash at odd widths. */
#include "gstrelaxcopy.h"

#include <string.h>

#include "gstrelaxalpha.h"
#include "gstrelaxformat.h"

typedef struct {
  const GstRelaxFrame *in, *out;
  guint32 opaque; /* the bits to set in each four bytes */
} Copy;

static gboolean
are_coded_alike (const GstRelaxFrame *in, const GstRelaxFrame *out)
{
  return in->image.range == out->image.range &&
         (in->image.matrix == out->image.matrix || !GST_VIDEO_INFO_IS_YUV (in->info));
}

/* Whether `out` has the format nearest to that of `in`. */
static gboolean
only_gains_alpha (const GstRelaxFrame *in, const GstRelaxFrame *out)
{
  return gst_relax_alpha_format (in->info->finfo) == GST_VIDEO_INFO_FORMAT (out->info) &&
         are_coded_alike (in, out);
}

static guint8 *
component_row (const GstRelaxFrame *frame, int component, int y)
{
  return (guint8 *) GST_VIDEO_FRAME_COMP_DATA (&frame->video, component) +
         (gssize) y * GST_VIDEO_FRAME_COMP_STRIDE (&frame->video, component);
}

static void
copy_component_row (const Copy *copy, int component, int y)
{
  const int width = GST_VIDEO_INFO_COMP_WIDTH (copy->out->info, component);
  guint8 *restrict to = component_row (copy->out, component, y);

  if (component >= (int) GST_VIDEO_INFO_N_COMPONENTS (copy->in->info)) {
    memset (to, G_MAXUINT8, width);
    return;
  }

  const guint8 *restrict from = component_row (copy->in, component, y);
  if (GST_VIDEO_INFO_COMP_PSTRIDE (copy->in->info, component) == 1) {
    memcpy (to, from, width);
  } else {
    for (int x = 0; x < width; x++)
      to[x] = from[2 * x];
  }
}

static void
copy_planes_band (void *data, int first_row, int end_row)
{
  const Copy *copy = data;

  for (int component = 0; component < GST_VIDEO_MAX_COMPONENTS; component++) {
    const guint shift = copy->out->info->finfo->h_sub[component];

    for (int y = first_row >> shift; y < GST_VIDEO_SUB_SCALE (shift, end_row); y++)
      copy_component_row (copy, component, y);
  }
}

gboolean
gst_relax_can_copy_planes (const GstRelaxFrame *in, const GstRelaxFrame *out)
{
  return GST_VIDEO_INFO_FORMAT (out->info) == GST_VIDEO_FORMAT_A420 && only_gains_alpha (in, out);
}

void
gst_relax_copy_planes (RelaxEngine *engine, const GstRelaxFrame *in, const GstRelaxFrame *out)
{
  relax_engine_run_bands (
      engine, in->image.width, in->image.height, copy_planes_band, &(Copy){ in, out, 0 });
}

static void
copy_rows_band (void *data, int first_row, int end_row)
{
  const Copy *copy = data;
  const RelaxImage *in = &copy->in->image, *out = &copy->out->image;
  const gsize size = gst_relax_packed_pixel_bytes (out) * out->width;
  const guint32 opaque = GUINT32_TO_LE (copy->opaque);

  for (int y = first_row; y < end_row; y++) {
    const guint8 *restrict from = (const guint8 *) in->data[0] + y * in->stride[0];
    guint8 *restrict to = (guint8 *) out->data[0] + y * out->stride[0];

    for (gsize i = 0; i < size; i += sizeof opaque) {
      guint32 word;

      memcpy (&word, from + i, sizeof word);
      word |= opaque;
      memcpy (to + i, &word, sizeof word);
    }
  }
}

static void
copy_rows (RelaxEngine *engine, Copy copy)
{
  relax_engine_run_bands (
      engine, copy.in->image.width, copy.in->image.height, copy_rows_band, &copy);
}

/* The frame's image, which is in `format`, as the converter wants it. */
static GstVideoFrame
describe_image (const GstRelaxFrame *frame, GstVideoFormat format)
{
  GstVideoFrame video = { .data = { frame->image.data[0] } };

  gst_video_info_set_format (&video.info, format, frame->image.width, frame->image.height);
  video.info.stride[0] = (gint) frame->image.stride[0];
  video.info.colorimetry = gst_relax_alpha_colorimetry (frame->info);
  return video;
}

static gboolean
convert (const GstRelaxFrame *unpacked, const GstRelaxFrame *out, GstVideoConverter **converter)
{
  const GstVideoFormatInfo *made = out->info->finfo;
  GstVideoFrame from = describe_image (unpacked, unpacked->info->finfo->unpack_format);
  GstVideoFrame to = describe_image (
      out, gst_relax_format_is_native (made->format) ? made->format : made->unpack_format);

  if (!*converter)
    *converter = gst_video_converter_new (&from.info, &to.info,
        gst_structure_new ("options", GST_VIDEO_CONVERTER_OPT_DITHER_METHOD,
            GST_TYPE_VIDEO_DITHER_METHOD, GST_VIDEO_DITHER_NONE, NULL));
  if (*converter)
    gst_video_converter_frame (*converter, &from, &to);
  return *converter != NULL;
}

gboolean
gst_relax_copy_pixels (RelaxEngine *engine, const GstRelaxFrame *in, const GstRelaxFrame *out,
    GstRelaxUnpacker *unpacker, GstVideoConverter **converter)
{
  const GstVideoFormatInfo *format = in->info->finfo;
  GstRelaxFrame unpacked = *in;

  if (in->image.format == out->image.format && are_coded_alike (in, out)) {
    copy_rows (engine, (Copy){ in, out, 0 });
    return TRUE;
  }
  if (only_gains_alpha (in, out) && GST_VIDEO_INFO_FORMAT (out->info) != format->unpack_format) {
    copy_rows (engine,
        (Copy){ in, out, 0xffu << 8 * GST_VIDEO_INFO_COMP_POFFSET (out->info, GST_VIDEO_COMP_A) });
    return TRUE;
  }
  if (gst_relax_format_is_native (format->format)) {
    unpacked.image.format = gst_relax_format_to_engine (format->unpack_format);
    if (unpacked.image.format == out->image.format && are_coded_alike (in, out)) {
      unpacked.image = out->image;
      gst_relax_unpack (engine, &unpacked);
      return TRUE;
    }
    if (!gst_relax_unpacker_lend (unpacker, &unpacked))
      return FALSE;
    gst_relax_unpack (engine, &unpacked);
  }
  return convert (&unpacked, out, converter);
}
