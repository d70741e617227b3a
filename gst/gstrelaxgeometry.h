/* SPDX-License-Identifier: MIT */
/* Regions and contours as they travel in a meta: the engine's own arrays, each in a GBytes. */
#pragma once

#include <gst/video/video.h>
#include <relax/relax.h>

/* `regions` and `contours` are NULL unless they were asked for, and `points` unless either was. */
typedef struct {
  GBytes *regions, *contours, *points;
} GstRelaxGeometry;

void gst_relax_geometry_clear (GstRelaxGeometry *geometry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstRelaxGeometry, gst_relax_geometry_clear)

/* A copy of the last frame's. */
GstRelaxGeometry gst_relax_geometry_from_engine (
    const RelaxEngine *engine, RelaxKind kind, const RelaxSettings *settings);

/* It has none if they are missing, or if an application has left them in disorder. */
GstRelaxGeometry gst_relax_geometry_from_fields (const GstStructure *fields);

/* Sets or removes `regions`, `contours` and `points`. */
void gst_relax_geometry_to_fields (const GstRelaxGeometry *geometry, GstStructure *fields);

const RelaxRegion *gst_relax_geometry_get_regions (const GstRelaxGeometry *geometry, int *count);
const RelaxContour *gst_relax_geometry_get_contours (const GstRelaxGeometry *geometry, int *count);
const RelaxPoint *gst_relax_geometry_get_points (const GstRelaxGeometry *geometry, int *count);

/* For a message: sets `regions` to an array of structures, if they were asked for. */
void gst_relax_geometry_describe_regions (
    const GstRelaxGeometry *geometry, GstStructure *structure);

void gst_relax_geometry_add_roi_metas (const GstRelaxGeometry *geometry, GstBuffer *buffer);

/* "class-0" and so on. */
GQuark gst_relax_class_quark (int class_id);
