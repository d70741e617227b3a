/* SPDX-License-Identifier: MIT */
/* What an element downstream did to a frame's geometry, and the same done to a label map. */
#pragma once

#include <gst/video/video.h>
#include <relax/relax.h>

/* A rectangle of one frame is turned, mirrored and stretched onto a rectangle of another. */
typedef struct {
  const GstVideoInfo *in_info, *out_info;
  GstVideoRectangle in, out;
  gboolean transposes;
  gboolean reverses[2]; /* the output's x and y */
} GstRelaxWarp;

/* From the arguments of a meta's transform function. FALSE for any other kind of change. */
gboolean gst_relax_warp_init (GstRelaxWarp *warp, GQuark type, gconstpointer data);

/* A tightly packed GRAY8 buffer gets the video meta that every label map has. */
void gst_relax_labels_set_size (GstBuffer *labels, int width, int height);

/* The label map of the output frame, from that of the input. NULL if it is too large. */
GstBuffer *gst_relax_warp_labels (const GstRelaxWarp *warp, RelaxKind kind, GstBuffer *labels);
