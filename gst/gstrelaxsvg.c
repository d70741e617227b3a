/* SPDX-License-Identifier: MIT */
/* Only numbers go into the document, so nothing needs escaping. */
#include "gstrelaxdecimal.h"
#include "gstrelaxreport.h"

#define LINES_OF_TEXT 40 /* that would fill the frame's height */
#define SMALLEST_TEXT 6  /* pixels */

static void
append_attribute (GString *text, const gchar *name, double number)
{
  g_string_append (text, name);
  g_string_append (text, "=\"");
  gst_relax_append_decimal (text, number);
  g_string_append_c (text, '"');
}

/* Ends the element. */
static void
append_points (GString *text, const GstRelaxGeometry *geometry, int first, int count)
{
  int n_points;

  g_string_append (text, " points=\"");
  if (count > 0)
    gst_relax_append_points (
        text, gst_relax_geometry_get_points (geometry, &n_points) + first, count, " ");
  g_string_append (text, "\"/>\n");
}

static void
append_regions (GString *text, const GstRelaxReport *report)
{
  int count;
  const RelaxRegion *regions = gst_relax_geometry_get_regions (report->of_segments, &count);

  /* Outlines have no holes, so the largest go underneath. */
  g_string_append (text, "<g class=\"regions\" fill-opacity=\"0.5\">\n");
  for (int i = 0; i < count; i++) {
    g_string_append_printf (text, "<polygon id=\"region-%" G_GUINT64_FORMAT "\" fill=\"#%06x\"",
        (guint64) regions[i].id,
        relax_label_color (RELAX_KIND_SEGMENTS, regions[i].class_id) & 0xffffff);
    append_points (text, report->of_segments, regions[i].first_point, regions[i].n_points);
  }
  g_string_append_printf (text,
      "</g>\n<g class=\"ids\" font-family=\"sans-serif\" font-size=\"%d\" "
      "text-anchor=\"middle\">\n",
      MAX (report->height / LINES_OF_TEXT, SMALLEST_TEXT));
  for (int i = 0; i < count; i++) {
    append_attribute (text, "<text x", regions[i].cx);
    append_attribute (text, " y", regions[i].cy);
    g_string_append_printf (
        text, " dy=\"0.35em\">%" G_GUINT64_FORMAT "</text>\n", (guint64) regions[i].id);
  }
  g_string_append (text, "</g>\n");
}

static void
append_contours (GString *text, const GstRelaxGeometry *geometry)
{
  int count;
  const RelaxContour *contours = gst_relax_geometry_get_contours (geometry, &count);

  g_string_append (text, "<g class=\"contours\" fill=\"none\" stroke=\"black\" "
                         "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n");
  for (int i = 0; i < count; i++) {
    g_string_append (text, contours[i].closed ? "<polygon" : "<polyline");
    append_attribute (text, " data-strength", contours[i].strength);
    append_points (text, geometry, contours[i].first_point, contours[i].n_points);
  }
  g_string_append (text, "</g>\n");
}

void
gst_relax_report_to_svg (const GstRelaxReport *report, GString *text)
{
  gboolean truncated = FALSE;

  gst_structure_get_boolean (report->stats, "truncated", &truncated);
  g_string_append_printf (text,
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
      "%d\"%s>\n",
      report->width, report->height, report->width, report->height,
      truncated ? " data-truncated=\"true\"" : "");
  if (report->of_segments->regions)
    append_regions (text, report);
  if (report->of_edges->contours)
    append_contours (text, report->of_edges);
  g_string_append (text, "</svg>\n");
}
