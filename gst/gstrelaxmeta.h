/* SPDX-License-Identifier: MIT */
/* What travels beside the pixels: statistics, our meta and upstream's. */
#pragma once

#include "gstrelaxfilter.h"

GstStructure *gst_relax_stats_to_structure (
    const GstRelaxElementInfo *element, const RelaxStats *stats);

void gst_relax_meta_register (const GstRelaxElementInfo *element);

/* `labels` is tightly packed, of the size in `video`. Both buffers must be writable. */
void gst_relax_meta_attach (GstBuffer *buffer, const GstRelaxElementInfo *element,
    const RelaxStats *stats, GstBuffer *labels, const GstVideoInfo *video);

/* Whether a meta of the input is still true of an output with the same geometry. */
gboolean gst_relax_meta_survives (
    const GstMeta *meta, const GstVideoInfo *video, gboolean same_format);
