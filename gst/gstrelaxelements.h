/* SPDX-License-Identifier: MIT */
#pragma once

#include "gstrelaxfilter.h"

G_BEGIN_DECLS

#define GST_TYPE_RELAX_EDGE (gst_relax_edge_get_type ())
G_DECLARE_FINAL_TYPE (GstRelaxEdge, gst_relax_edge, GST, RELAX_EDGE, GstRelaxFilter)
GST_ELEMENT_REGISTER_DECLARE (relaxedge)

#define GST_TYPE_LBP_SEGMENT (gst_lbp_segment_get_type ())
G_DECLARE_FINAL_TYPE (GstLbpSegment, gst_lbp_segment, GST, LBP_SEGMENT, GstRelaxFilter)
GST_ELEMENT_REGISTER_DECLARE (lbpsegment)

#define GST_TYPE_RELAX_EXPORT (gst_relax_export_get_type ())
G_DECLARE_FINAL_TYPE (GstRelaxExport, gst_relax_export, GST, RELAX_EXPORT, GstBaseTransform)
GST_ELEMENT_REGISTER_DECLARE (relaxexport)

G_END_DECLS
