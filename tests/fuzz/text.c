/* SPDX-License-Identifier: MIT */
/* Gives its input to the parsers of `means`, `select` and `roi` as text, and to the writers of JSON
 * and SVG as the fields of a meta. What parses must suit the engine and survive being spelt, and
 * what is written must be well-formed. */
#include <string.h>

#include "gstrelaxmeans.h"
#include "gstrelaxreport.h"
#include "gstrelaxroi.h"
#include "gstrelaxselect.h"
#include "wellformed.h"

#define MOST_ITEMS 3 /* regions or contours */

int LLVMFuzzerTestOneInput (const guint8 *bytes, gsize size);

static void
parse (const GstRelaxSyntax *syntax, const gchar *text, RelaxEngine *engine)
{
  g_autoptr (GError) error = NULL;
  RelaxSettings parsed, again;

  relax_settings_init (&parsed, RELAX_KIND_SEGMENTS);
  again = parsed;
  if (!syntax->parse (text, &parsed, &error)) {
    g_assert_nonnull (error);
    return;
  }
  g_assert_no_error (error);
  g_assert_cmpint (relax_engine_configure (engine, &parsed), ==, RELAX_OK);

  g_autofree gchar *spelt = syntax->spell (&parsed);
  g_assert_true (syntax->parse (spelt, &again, NULL));
  g_autofree gchar *respelt = syntax->spell (&again);
  g_assert_cmpstr (respelt, ==, spelt);
}

/* The input, repeated as often as it takes. */
static gpointer
fill (const guint8 *bytes, gsize size, gsize wanted)
{
  guint8 *filled = g_malloc (wanted);

  for (gsize i = 0; i < wanted; i++)
    filled[i] = bytes[i % size];
  return filled;
}

static void
take_array (GstStructure *fields, const gchar *name, gpointer items, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_take (items, size);

  gst_structure_set (fields, name, G_TYPE_BYTES, bytes, NULL);
}

/* Any numbers at all, but for spans of points that are small enough to be in order at times. */
static GstRelaxGeometry
make_geometry (const guint8 *bytes, gsize size)
{
  const gsize count = bytes[0] % (MOST_ITEMS + 1), n_points = size / sizeof (RelaxPoint);
  g_autoptr (GstStructure) fields = gst_structure_new_empty ("meta");
  RelaxRegion *regions = fill (bytes, size, count * sizeof *regions);
  RelaxContour *contours = fill (bytes, size, count * sizeof *contours);

  for (gsize i = 0; i < count && bytes[0] < 0xe0; i++) {
    regions[i].first_point = contours[i].first_point = (int32_t) (3 * i);
    regions[i].n_points = contours[i].n_points = bytes[(i + 1) % size] % 5;
  }
  take_array (fields, "regions", regions, count * sizeof *regions);
  take_array (fields, "contours", contours, count * sizeof *contours);
  take_array (fields, "points", fill (bytes, size, n_points * sizeof (RelaxPoint)),
      n_points * sizeof (RelaxPoint));
  return gst_relax_geometry_from_fields (fields);
}

static void
write_reports (const guint8 *bytes, gsize size, const gchar *text)
{
  g_auto (GstRelaxGeometry) geometry = make_geometry (bytes, size);
  g_autofree double *number = fill (bytes, size, sizeof *number);
  g_autofree GstClockTime *pts = fill (bytes, size, sizeof *pts);
  g_autofree gchar *valid = g_utf8_make_valid (text, -1); /* a structure takes no other */
  g_autoptr (GstStructure) stats = gst_structure_new ("stats", "sigma", G_TYPE_DOUBLE, *number,
      "truncated", G_TYPE_BOOLEAN, (gboolean) (size % 2), "note", G_TYPE_STRING, valid, NULL);
  const GstRelaxReport report = { *pts, (int) size, 1 + bytes[0], stats, &geometry, &geometry };
  g_autoptr (GString) json = g_string_new (NULL), svg = g_string_new (NULL);

  gst_relax_report_to_json (&report, json);
  g_assert_true (strlen (json->str) == json->len && is_json_line (json->str));
  gst_relax_report_to_svg (&report, svg);
  g_assert_true (strlen (svg->str) == svg->len && is_xml (svg->str));
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, gsize size)
{
  static RelaxEngine *engine;
  g_autofree gchar *text = g_strndup ((const gchar *) bytes, size);

  if (!engine) {
    g_setenv ("GST_REGISTRY_DISABLE", "yes", TRUE);
    gst_init (NULL, NULL);
    g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    engine = relax_engine_new (RELAX_KIND_SEGMENTS);
  }
  parse (&gst_relax_means_syntax, text, engine);
  parse (&gst_relax_select_syntax, text, engine);
  parse (&gst_relax_roi_syntax, text, engine);
  if (size > 0)
    write_reports (bytes, size, text);
  return 0;
}
