/* SPDX-License-Identifier: MIT */
#include "gstrelaxframe.h"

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
};

static RelaxFormat
format_of (GstVideoFormat format)
{
  for (RelaxFormat candidate = 0; candidate < RELAX_FORMAT_COUNT; candidate++) {
    if (video_formats[candidate] == format)
      return candidate;
  }
  return RELAX_FORMAT_GRAY8; /* the ids of RGB8P, the only other format in the templates */
}

static RelaxRange
range_of (const GstVideoInfo *info)
{
  switch (info->colorimetry.range) {
    case GST_VIDEO_COLOR_RANGE_0_255:
      return RELAX_RANGE_FULL;
    case GST_VIDEO_COLOR_RANGE_16_235:
      return RELAX_RANGE_LIMITED;
    default:
      return RELAX_RANGE_DEFAULT;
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
      return RELAX_MATRIX_DEFAULT;
  }
}

/* Mapping checks the size of a plain buffer, but takes a video meta's word for its planes. */
static gboolean
component_fits (const GstVideoFrame *frame, const GstVideoInfo *info, guint component)
{
  guint plane = GST_VIDEO_INFO_COMP_PLANE (info, component);
  const GstMapInfo *map = &frame->map[plane];
  gint64 stride = GST_VIDEO_FRAME_PLANE_STRIDE (frame, plane);
  gint64 row_bytes = (gint64) GST_VIDEO_INFO_COMP_WIDTH (info, component) *
                     GST_VIDEO_INFO_COMP_PSTRIDE (info, component);
  gint64 first_row = (const guint8 *) GST_VIDEO_FRAME_PLANE_DATA (frame, plane) - map->data;
  gint64 last_row = first_row + stride * (GST_VIDEO_INFO_COMP_HEIGHT (info, component) - 1);

  return ABS (stride) >= row_bytes && MIN (first_row, last_row) >= 0 &&
         MAX (first_row, last_row) + row_bytes <= (gint64) map->size;
}

gboolean
gst_relax_frame_map (
    GstRelaxFrame *frame, const GstVideoInfo *info, GstBuffer *buffer, GstMapFlags flags)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  GstVideoFormat format = GST_VIDEO_INFO_FORMAT (info);

  /* gst_video_frame_map() takes these for programming errors. */
  if (meta && (meta->format != format || meta->n_planes != GST_VIDEO_INFO_N_PLANES (info) ||
                  meta->width < (guint) info->width || meta->height < (guint) info->height))
    return FALSE;

  frame->mapped =
      gst_video_frame_map (&frame->video, info, buffer, flags | GST_VIDEO_FRAME_MAP_FLAG_NO_REF);
  if (!frame->mapped)
    return FALSE;

  frame->image = (RelaxImage){
    .format = format_of (format),
    .width = info->width,
    .height = info->height,
    .range = range_of (info),
    .matrix = matrix_of (info),
    .interlaced = GST_VIDEO_FRAME_IS_INTERLACED (&frame->video),
  };
  guint components =
      GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info->finfo) ? 1 : GST_VIDEO_INFO_N_COMPONENTS (info);
  for (guint component = 0; component < components; component++) {
    guint plane = GST_VIDEO_INFO_COMP_PLANE (info, component);

    /* A meta with its own map function, such as a GPU's, need not point into the GstMapInfo. */
    if (meta && frame->video.map[plane].memory && !component_fits (&frame->video, info, component))
      return FALSE;
    frame->image.data[plane] = GST_VIDEO_FRAME_PLANE_DATA (&frame->video, plane);
    frame->image.stride[plane] = GST_VIDEO_FRAME_PLANE_STRIDE (&frame->video, plane);
  }
  return TRUE;
}

void
gst_relax_frame_clear (GstRelaxFrame *frame)
{
  if (frame->mapped)
    gst_video_frame_unmap (&frame->video);
  frame->mapped = FALSE;
}
