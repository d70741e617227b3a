/* SPDX-License-Identifier: MIT */
#include "gstrelaxalpha.h"

GstVideoFormat
gst_relax_alpha_format (const GstVideoFormatInfo *format)
{
  switch (format->format) {
    case GST_VIDEO_FORMAT_I420:
    case GST_VIDEO_FORMAT_YV12:
    case GST_VIDEO_FORMAT_NV12:
    case GST_VIDEO_FORMAT_NV21:
    case GST_VIDEO_FORMAT_A420:
      return GST_VIDEO_FORMAT_A420;
    case GST_VIDEO_FORMAT_RGBx:
    case GST_VIDEO_FORMAT_RGBA:
      return GST_VIDEO_FORMAT_RGBA;
    case GST_VIDEO_FORMAT_BGRx:
    case GST_VIDEO_FORMAT_BGRA:
      return GST_VIDEO_FORMAT_BGRA;
    case GST_VIDEO_FORMAT_xBGR:
    case GST_VIDEO_FORMAT_ABGR:
      return GST_VIDEO_FORMAT_ABGR;
    default:
      return format->unpack_format;
  }
}

GstVideoColorimetry
gst_relax_alpha_colorimetry (const GstVideoInfo *video)
{
  GstVideoColorimetry colors = video->colorimetry;

  if (GST_VIDEO_INFO_IS_GRAY (video))
    colors.matrix = GST_VIDEO_COLOR_MATRIX_BT601;
  return colors;
}

GstCaps *
gst_relax_alpha_prefer (GstCaps *caps, const GstCaps *input)
{
  GstVideoInfo from;

  if (!gst_video_info_from_caps (&from, input))
    return caps;

  /* Failing the nearest, any format of the same family keeps the input's colours. */
  const gboolean is_rgb = GST_VIDEO_INFO_IS_RGB (&from);
  const GstVideoFormat choices[] = { gst_relax_alpha_format (from.finfo), from.finfo->unpack_format,
    is_rgb ? GST_VIDEO_FORMAT_BGRA : GST_VIDEO_FORMAT_AYUV,
    is_rgb ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_VUYA,
    is_rgb ? GST_VIDEO_FORMAT_ARGB : GST_VIDEO_FORMAT_A420,
    is_rgb ? GST_VIDEO_FORMAT_ARGB64 : GST_VIDEO_FORMAT_AYUV64 };
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++) {
    g_autoptr (GstCaps) wanted = gst_caps_copy (input);
    const GstVideoColorimetry colors = gst_relax_alpha_colorimetry (&from);
    g_autofree gchar *colorimetry = gst_video_colorimetry_to_string (&colors);

    gst_caps_set_simple (wanted, "format", G_TYPE_STRING, gst_video_format_to_string (choices[i]),
        "colorimetry", G_TYPE_STRING, colorimetry, NULL);
    if (gst_caps_can_intersect (caps, wanted)) {
      gst_caps_take (&caps, gst_caps_intersect (caps, wanted));
      break;
    }
  }
  return caps;
}
