/* SPDX-License-Identifier: MIT */
/* No library writes points fast enough: gstrelaxdecimal.h has the figures. */
#include <math.h>

#include "gstrelaxdecimal.h"
#include "gstrelaxreport.h"

/* Some readers also end a line at these. */
#define NEXT_LINE 0x85
#define LINE_SEPARATOR 0x2028
#define PARAGRAPH_SEPARATOR 0x2029

static void
append_string (GString *text, const gchar *string)
{
  g_autofree gchar *valid = g_utf8_make_valid (string, -1);

  g_string_append_c (text, '"');
  for (const gchar *at = valid; *at; at = g_utf8_next_char (at)) {
    const gunichar letter = g_utf8_get_char (at);

    if (letter < ' ' || letter == '"' || letter == '\\' || letter == NEXT_LINE ||
        letter == LINE_SEPARATOR || letter == PARAGRAPH_SEPARATOR)
      g_string_append_printf (text, "\\u%04x", letter);
    else
      g_string_append_unichar (text, letter);
  }
  g_string_append_c (text, '"');
}

static void
append_double (GString *text, double number)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (
      text, isfinite (number) ? g_ascii_formatd (digits, sizeof digits, "%.15g", number) : "null");
}

/* An application may have added fields of any type. What JSON has no type for is null. */
static void
append_value (GString *text, const GValue *value)
{
  g_auto (GValue) number = G_VALUE_INIT;

  if (GST_VALUE_HOLDS_ARRAY (value)) {
    g_string_append_c (text, '[');
    for (guint i = 0; i < gst_value_array_get_size (value); i++) {
      g_string_append (text, i > 0 ? "," : "");
      append_value (text, gst_value_array_get_value (value, i));
    }
    g_string_append_c (text, ']');
  } else if (G_VALUE_HOLDS_BOOLEAN (value)) {
    g_string_append (text, g_value_get_boolean (value) ? "true" : "false");
  } else if (G_VALUE_HOLDS_STRING (value) && g_value_get_string (value)) {
    append_string (text, g_value_get_string (value));
  } else {
    append_double (text, g_value_transform (value, g_value_init (&number, G_TYPE_DOUBLE))
                             ? g_value_get_double (&number)
                             : NAN);
  }
}

static void
append_stats (GString *text, const GstStructure *stats)
{
  for (gint i = 0; i < gst_structure_n_fields (stats); i++) {
    const gchar *name = gst_structure_nth_field_name (stats, i);

    g_string_append (text, i > 0 ? "," : "");
    append_string (text, name);
    g_string_append_c (text, ':');
    append_value (text, gst_structure_get_value (stats, name));
  }
}

static void
append_member (GString *text, const gchar *key, double number)
{
  g_string_append (text, key);
  gst_relax_append_decimal (text, number);
}

static void
append_points (GString *text, const GstRelaxGeometry *geometry, int first, int count)
{
  int n_points;

  g_string_append (text, count > 0 ? "[[" : "[");
  if (count > 0)
    gst_relax_append_points (
        text, gst_relax_geometry_get_points (geometry, &n_points) + first, count, "],[");
  g_string_append (text, count > 0 ? "]]" : "]");
}

static void
append_regions (GString *text, const GstRelaxGeometry *geometry)
{
  int count;
  const RelaxRegion *regions = gst_relax_geometry_get_regions (geometry, &count);

  for (int i = 0; i < count; i++) {
    const RelaxRegion *region = &regions[i];

    g_string_append_printf (
        text, "%s{\"id\":%" G_GUINT64_FORMAT, i > 0 ? "," : "", (guint64) region->id);
    append_member (text, ",\"class\":", region->class_id);
    append_member (text, ",\"x\":", region->x);
    append_member (text, ",\"y\":", region->y);
    append_member (text, ",\"width\":", region->width);
    append_member (text, ",\"height\":", region->height);
    append_member (text, ",\"area\":", region->area);
    append_member (text, ",\"cx\":", region->cx);
    append_member (text, ",\"cy\":", region->cy);
    append_member (text, ",\"mean\":", region->mean);
    append_member (text, ",\"age\":", region->age);
    g_string_append (text, ",\"outline\":");
    append_points (text, geometry, region->first_point, region->n_points);
    g_string_append_c (text, '}');
  }
}

static void
append_contours (GString *text, const GstRelaxGeometry *geometry)
{
  int count;
  const RelaxContour *contours = gst_relax_geometry_get_contours (geometry, &count);

  for (int i = 0; i < count; i++) {
    g_string_append (text, i > 0 ? ",{\"closed\":" : "{\"closed\":");
    g_string_append (text, contours[i].closed ? "true" : "false");
    append_member (text, ",\"strength\":", contours[i].strength);
    g_string_append (text, ",\"points\":");
    append_points (text, geometry, contours[i].first_point, contours[i].n_points);
    g_string_append_c (text, '}');
  }
}

void
gst_relax_report_to_json (const GstRelaxReport *report, GString *text)
{
  g_string_append (text, "{\"pts\":");
  append_double (
      text, GST_CLOCK_TIME_IS_VALID (report->pts) ? (double) report->pts / GST_SECOND : NAN);
  g_string_append_printf (
      text, ",\"width\":%d,\"height\":%d,\"stats\":{", report->width, report->height);
  append_stats (text, report->stats);
  g_string_append (text, "},\"regions\":[");
  append_regions (text, report->of_segments);
  g_string_append (text, "],\"contours\":[");
  append_contours (text, report->of_edges);
  g_string_append (text, "]}\n");
}
