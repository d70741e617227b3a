/* SPDX-License-Identifier: MIT */
#include "gstrelaxformat.h"

static const GstVideoFormat video_formats[RELAX_FORMAT_COUNT] = {
  [RELAX_FORMAT_GRAY8] = GST_VIDEO_FORMAT_GRAY8,
  [RELAX_FORMAT_GRAY16_LE] = GST_VIDEO_FORMAT_GRAY16_LE,
  [RELAX_FORMAT_GRAY16_BE] = GST_VIDEO_FORMAT_GRAY16_BE,
  [RELAX_FORMAT_I420] = GST_VIDEO_FORMAT_I420,
  [RELAX_FORMAT_YV12] = GST_VIDEO_FORMAT_YV12,
  [RELAX_FORMAT_NV12] = GST_VIDEO_FORMAT_NV12,
  [RELAX_FORMAT_NV21] = GST_VIDEO_FORMAT_NV21,
  [RELAX_FORMAT_NV16] = GST_VIDEO_FORMAT_NV16,
  [RELAX_FORMAT_Y42B] = GST_VIDEO_FORMAT_Y42B,
  [RELAX_FORMAT_Y444] = GST_VIDEO_FORMAT_Y444,
  [RELAX_FORMAT_YUY2] = GST_VIDEO_FORMAT_YUY2,
  [RELAX_FORMAT_UYVY] = GST_VIDEO_FORMAT_UYVY,
  [RELAX_FORMAT_YVYU] = GST_VIDEO_FORMAT_YVYU,
  [RELAX_FORMAT_P010_10LE] = GST_VIDEO_FORMAT_P010_10LE,
  [RELAX_FORMAT_I420_10LE] = GST_VIDEO_FORMAT_I420_10LE,
  [RELAX_FORMAT_RGB] = GST_VIDEO_FORMAT_RGB,
  [RELAX_FORMAT_BGR] = GST_VIDEO_FORMAT_BGR,
  [RELAX_FORMAT_RGBX] = GST_VIDEO_FORMAT_RGBx,
  [RELAX_FORMAT_BGRX] = GST_VIDEO_FORMAT_BGRx,
  [RELAX_FORMAT_XRGB] = GST_VIDEO_FORMAT_xRGB,
  [RELAX_FORMAT_XBGR] = GST_VIDEO_FORMAT_xBGR,
  [RELAX_FORMAT_RGBA] = GST_VIDEO_FORMAT_RGBA,
  [RELAX_FORMAT_BGRA] = GST_VIDEO_FORMAT_BGRA,
  [RELAX_FORMAT_ARGB] = GST_VIDEO_FORMAT_ARGB,
  [RELAX_FORMAT_ABGR] = GST_VIDEO_FORMAT_ABGR,
  [RELAX_FORMAT_I422_10LE] = GST_VIDEO_FORMAT_I422_10LE,
  [RELAX_FORMAT_VUYA] = GST_VIDEO_FORMAT_VUYA,
  [RELAX_FORMAT_AYUV] = GST_VIDEO_FORMAT_AYUV,
  [RELAX_FORMAT_AYUV64] = GST_VIDEO_FORMAT_AYUV64,
  [RELAX_FORMAT_ARGB64] = GST_VIDEO_FORMAT_ARGB64,
};

RelaxFormat
gst_relax_format_to_engine (GstVideoFormat format)
{
  RelaxFormat candidate = 0;

  while (candidate < RELAX_FORMAT_COUNT && video_formats[candidate] != format)
    candidate++;
  return candidate;
}

gboolean
gst_relax_format_is_native (GstVideoFormat format)
{
  return gst_relax_format_to_engine (format) < RELAX_FORMAT_COUNT;
}

/* Grey is unpacked as YUV, so it cannot be left to the engine's defaults. */
static RelaxRange
range_of (const GstVideoInfo *info)
{
  switch (info->colorimetry.range) {
    case GST_VIDEO_COLOR_RANGE_0_255:
      return RELAX_RANGE_FULL;
    case GST_VIDEO_COLOR_RANGE_16_235:
      return RELAX_RANGE_LIMITED;
    default:
      return GST_VIDEO_INFO_IS_GRAY (info) ? RELAX_RANGE_FULL : RELAX_RANGE_DEFAULT;
  }
}

/* The FCC and SMPTE 240M weights are within 0.015 of the ones that stand in for them. */
static RelaxMatrix
matrix_of (const GstVideoInfo *info)
{
  switch (info->colorimetry.matrix) {
    case GST_VIDEO_COLOR_MATRIX_BT601:
    case GST_VIDEO_COLOR_MATRIX_FCC:
      return RELAX_MATRIX_BT601;
    case GST_VIDEO_COLOR_MATRIX_BT709:
    case GST_VIDEO_COLOR_MATRIX_SMPTE240M:
      return RELAX_MATRIX_BT709;
    case GST_VIDEO_COLOR_MATRIX_BT2020:
      return RELAX_MATRIX_BT2020;
    default:
      return GST_VIDEO_INFO_IS_GRAY (info) ? RELAX_MATRIX_BT601 : RELAX_MATRIX_DEFAULT;
  }
}

static RelaxOrigin
origin_of (const GstVideoFormatInfo *format)
{
  /* Unpacking stretches samples of fewer bits to 8. */
  return (RelaxOrigin){ (int) MAX (format->depth[0], 8), (int) format->w_sub[1],
    (int) format->h_sub[1] };
}

RelaxImage
gst_relax_format_describe (const GstVideoInfo *info)
{
  const GstVideoFormatInfo *format = info->finfo;

  return (RelaxImage){
    .format = gst_relax_format_to_engine (
        gst_relax_format_is_native (format->format) ? format->format : format->unpack_format),
    .width = info->width,
    .height = GST_VIDEO_INFO_FIELD_HEIGHT (info),
    .range = range_of (info),
    .matrix = matrix_of (info),
    .origin = origin_of (format),
  };
}

RelaxTransfer
gst_relax_format_transfer (const GstVideoInfo *info)
{
  switch (info->colorimetry.transfer) {
    case GST_VIDEO_TRANSFER_SMPTE2084:
      return RELAX_TRANSFER_PQ;
    case GST_VIDEO_TRANSFER_ARIB_STD_B67:
      return RELAX_TRANSFER_HLG;
    default:
      return RELAX_TRANSFER_SDR;
  }
}
