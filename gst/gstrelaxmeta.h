/* SPDX-License-Identifier: MIT */
/* What travels beside the pixels: statistics, our meta and upstream's. */
#pragma once

#include "gstrelaxfilter.h"
#include "gstrelaxgeometry.h"

GstStructure *gst_relax_stats_to_structure (
    const GstRelaxElementInfo *element, const RelaxStats *stats);

void gst_relax_meta_register (const GstRelaxElementInfo *element);

/* `labels` is NULL, or tightly packed and of the size in `video`. Both buffers must be writable. */
void gst_relax_meta_attach (GstBuffer *buffer, const GstRelaxElementInfo *element,
    const RelaxStats *stats, GstBuffer *labels, const GstRelaxGeometry *geometry,
    const GstVideoInfo *video);

/* NULL if the buffer has no meta of that element. */
const GstStructure *gst_relax_meta_get_fields (GstBuffer *buffer, RelaxKind kind);

/* FALSE if `fields` is NULL, or an application has spoiled them. */
gboolean gst_relax_meta_get_size (const GstStructure *fields, int *width, int *height);

/* Whether a meta of the input is still true of an output with the same geometry. */
gboolean gst_relax_meta_survives (
    const GstMeta *meta, const GstVideoInfo *video, gboolean same_format);
