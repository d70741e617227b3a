/* SPDX-License-Identifier: MIT */
/* What the metas of one frame say, and the same as text. */
#pragma once

#include "gstrelaxgeometry.h"

typedef struct {
  GstClockTime pts;
  int width, height;
  const GstStructure *stats;
  const GstRelaxGeometry *of_edges, *of_segments;
} GstRelaxReport;

/* One line, with its newline. */
void gst_relax_report_to_json (const GstRelaxReport *report, GString *text);

/* One document. */
void gst_relax_report_to_svg (const GstRelaxReport *report, GString *text);
