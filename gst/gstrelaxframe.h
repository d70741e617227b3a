/* SPDX-License-Identifier: MIT */
/* A mapped buffer, as the engine wants it described. */
#pragma once

#include <gst/video/video.h>
#include <relax/relax.h>

#define GST_RELAX_PALETTE_BYTES 1024

typedef struct {
  GstVideoFrame video;
  RelaxImage image;         /* unless the format is native, its planes are yet to be unpacked */
  const GstVideoInfo *info; /* NULL unless it is mapped */
} GstRelaxFrame;

/* Fails unless the whole picture that `info` describes lies inside the buffer's memory. The image
 * has the size in `info`, even if the buffer's video meta is larger. */
gboolean gst_relax_frame_map (
    GstRelaxFrame *frame, const GstVideoInfo *info, GstBuffer *buffer, GstMapFlags flags);

/* Where interlaced 4:2:0 has an odd number of rows of chroma, as at 486 lines, GStreamer may lay
 * out one more for the bottom field. Nothing else paints it. */
void gst_relax_frame_fill_spare_chroma (GstRelaxFrame *frame);

/* Unmaps a frame if it is mapped. */
void gst_relax_frame_clear (GstRelaxFrame *frame);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstRelaxFrame, gst_relax_frame_clear)
