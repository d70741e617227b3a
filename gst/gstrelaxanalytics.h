/* SPDX-License-Identifier: MIT */
/* Label maps as masks, and regions as boxes and tracks, in GStreamer's analytics meta. Without
 * HAVE_ANALYTICS these do nothing. */
#pragma once

#include "gstrelaxgeometry.h"

/* Adds `labels` as a mask over the whole frame, with a name for each of `n_labels`. */
void gst_relax_analytics_attach (GstBuffer *buffer, RelaxKind kind, GstBuffer *labels,
    guint n_labels, const GstVideoInfo *video);

/* The meta grows with the square of its entries, so only the largest regions are added. */
#define GST_RELAX_MAX_BOXES 256
void gst_relax_analytics_attach_regions (GstBuffer *buffer, const GstRelaxGeometry *geometry);

gboolean gst_relax_analytics_has_mask (GstBuffer *buffer, RelaxKind kind);

/* Removes our masks and their names, and leaves what other elements added. */
void gst_relax_analytics_remove (GstBuffer *buffer);

/* GStreamer 1.28 drops a mask that it cannot transform, as for a flip, but keeps the reference that
 * it took. Call this once after each transform of the analytics meta, with the same arguments. */
void gst_relax_analytics_release_dropped (
    GstBuffer *dest, GstBuffer *source, GQuark type, gpointer data);
