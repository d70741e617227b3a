/* SPDX-License-Identifier: MIT */
#include "gstrelaxframe.h"

#include <string.h>

#include "gstrelaxformat.h"

static gint
first_component (const GstVideoInfo *info, guint plane)
{
  gint components[GST_VIDEO_MAX_COMPONENTS];

  gst_video_format_info_component (info->finfo, plane, components);
  return components[0];
}

/* Formats that pack samples across bytes have no pixel stride, so their usual rows must do. */
static gint64
count_row_bytes (const GstVideoInfo *info, guint plane)
{
  gint64 bytes = 0;

  for (guint component = 0; component < GST_VIDEO_INFO_N_COMPONENTS (info); component++) {
    if (GST_VIDEO_INFO_COMP_PLANE (info, component) == plane)
      bytes = MAX (bytes, (gint64) GST_VIDEO_INFO_COMP_WIDTH (info, component) *
                              GST_VIDEO_INFO_COMP_PSTRIDE (info, component));
  }
  return bytes > 0 ? bytes : GST_VIDEO_INFO_PLANE_STRIDE (info, plane);
}

/* Mapping checks the size of a plain buffer, but takes a video meta's word for its planes. */
static gboolean
plane_fits (const GstVideoFrame *frame, const GstVideoInfo *info, guint plane)
{
  const GstMapInfo *map = &frame->map[plane];
  gint64 start = (const guint8 *) GST_VIDEO_FRAME_PLANE_DATA (frame, plane) - map->data;
  gint64 room = (gint64) map->size - start;
  gint64 stride = GST_VIDEO_FRAME_PLANE_STRIDE (frame, plane);

  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info->finfo) && plane == 1)
    return start >= 0 && room >= GST_RELAX_PALETTE_BYTES;

  if (GST_VIDEO_FORMAT_INFO_IS_TILED (info->finfo)) {
    gint64 columns = GST_VIDEO_TILE_X_TILES (stride), rows = GST_VIDEO_TILE_Y_TILES (stride);

    return start >= 0 && columns >= GST_VIDEO_TILE_X_TILES (info->stride[plane]) &&
           rows >= GST_VIDEO_TILE_Y_TILES (info->stride[plane]) &&
           room >= columns * rows * GST_VIDEO_FORMAT_INFO_TILE_SIZE (info->finfo, plane);
  }

  gint64 row_bytes = count_row_bytes (info, plane);
  gint64 last_row = stride * (GST_VIDEO_INFO_COMP_HEIGHT (info, first_component (info, plane)) - 1);

  return ABS (stride) >= row_bytes && start + MIN (last_row, 0) >= 0 &&
         MAX (last_row, 0) + row_bytes <= room;
}

static gboolean
has_usual_layout (const GstVideoFrame *frame, const GstVideoInfo *info)
{
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (info); plane++) {
    if (frame->info.offset[plane] != info->offset[plane] ||
        frame->info.stride[plane] != info->stride[plane])
      return FALSE;
  }
  return gst_buffer_get_size (frame->buffer) >= info->size;
}

gboolean
gst_relax_frame_map (
    GstRelaxFrame *frame, const GstVideoInfo *info, GstBuffer *buffer, GstMapFlags flags)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  /* gst_video_frame_map() takes these for programming errors. */
  if (meta && (meta->format != GST_VIDEO_INFO_FORMAT (info) ||
                  meta->n_planes != GST_VIDEO_INFO_N_PLANES (info) ||
                  meta->width < (guint) info->width || meta->height < (guint) info->height))
    return FALSE;

  if (!gst_video_frame_map (&frame->video, info, buffer, flags | GST_VIDEO_FRAME_MAP_FLAG_NO_REF))
    return FALSE;

  frame->info = info;
  frame->image = gst_relax_format_describe (info);
  frame->image.interlaced = GST_VIDEO_FRAME_IS_INTERLACED (&frame->video) &&
                            info->interlace_mode != GST_VIDEO_INTERLACE_MODE_ALTERNATE;
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (info); plane++) {
    /* A meta with its own map function, such as a GPU's, need not point into the GstMapInfo. */
    if (meta && frame->video.map[plane].memory && !plane_fits (&frame->video, info, plane))
      return FALSE;
    if (plane < RELAX_MAX_PLANES) {
      frame->image.data[plane] = GST_VIDEO_FRAME_PLANE_DATA (&frame->video, plane);
      frame->image.stride[plane] = GST_VIDEO_FRAME_PLANE_STRIDE (&frame->video, plane);
    }
  }
  return TRUE;
}

void
gst_relax_frame_fill_spare_chroma (GstRelaxFrame *frame)
{
  const GstVideoInfo *info = frame->info;

  if (!frame->image.interlaced || GST_VIDEO_FORMAT_INFO_IS_TILED (info->finfo) ||
      !has_usual_layout (&frame->video, info))
    return;

  for (guint plane = 1; plane < GST_VIDEO_INFO_N_PLANES (info); plane++) {
    gint component = first_component (info, plane);
    gsize rows = GST_VIDEO_INFO_COMP_HEIGHT (info, component), stride = info->stride[plane];
    gsize end = plane + 1 < GST_VIDEO_INFO_N_PLANES (info) ? info->offset[plane + 1] : info->size;
    guint8 *data = GST_VIDEO_FRAME_PLANE_DATA (&frame->video, plane);

    if (info->finfo->h_sub[component] && rows % 2 &&
        info->offset[plane] + (rows + 1) * stride <= end)
      memcpy (data + rows * stride, data + (rows > 1 ? rows - 2 : 0) * stride, stride);
  }
}

void
gst_relax_frame_clear (GstRelaxFrame *frame)
{
  if (frame->info)
    gst_video_frame_unmap (&frame->video);
  frame->info = NULL;
}
