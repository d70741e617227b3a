/* SPDX-License-Identifier: MIT */
/* A mapped buffer, as the engine wants it described. */
#pragma once

#include <gst/video/video.h>
#include <relax/relax.h>

typedef struct {
  GstVideoFrame video;
  RelaxImage image;
  gboolean mapped;
} GstRelaxFrame;

/* Fails unless the whole picture that `info` describes lies inside the buffer's memory. The image
 * has the size in `info`, even if the buffer's video meta is larger. */
gboolean gst_relax_frame_map (
    GstRelaxFrame *frame, const GstVideoInfo *info, GstBuffer *buffer, GstMapFlags flags);

/* Unmaps a frame if it is mapped. */
void gst_relax_frame_clear (GstRelaxFrame *frame);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstRelaxFrame, gst_relax_frame_clear)
