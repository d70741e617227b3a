/* SPDX-License-Identifier: MIT */
/**
 * SECTION:element-relaxexport
 * @title: relaxexport
 * @see_also: relaxedge, lbpsegment
 *
 * Writes what the metas of #relaxedge and #lbpsegment say about each frame, as a line of JSON or as
 * an SVG document. It does not look at the pixels.
 *
 * ## Example launch lines
 * |[
 * gst-launch-1.0 -q videotestsrc pattern=ball ! lbpsegment regions=true ! relaxexport ! fdsink
 * ]| Prints where the ball is in each frame.
 * |[
 * gst-launch-1.0 videotestsrc ! relaxedge contours=true ! relaxexport format=svg ! multifilesink
 * ]| Saves the outlines of each frame as vectors.
 *
 * Since: 0.2
 */
#include "gstrelaxelements.h"
#include "gstrelaxmeta.h"
#include "gstrelaxproperties.h"
#include "gstrelaxreport.h"

typedef enum {
  FORMAT_JSON,
  FORMAT_SVG,
} Format;

enum {
  PROP_FORMAT = 1,
};

static const GEnumValue format_values[] = {
  { FORMAT_JSON, "A line of JSON for each frame", "json" },
  { FORMAT_SVG, "An SVG document for each frame", "svg" },
  { 0 },
};

static const struct {
  const gchar *media_type;
  void (*write) (const GstRelaxReport *report, GString *text);
} formats[] = {
  [FORMAT_JSON] = { "application/x-ndjson", gst_relax_report_to_json },
  [FORMAT_SVG] = { "image/svg+xml", gst_relax_report_to_svg },
};

static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE (
    "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw(ANY)"));
static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE (
    "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS ("application/x-ndjson; image/svg+xml"));

struct _GstRelaxExport {
  GstBaseTransform parent;

  /* Guarded by the object lock. */
  Format format, active_format; /* the second is the first as it was at the start */
  gboolean is_started;

  /* Guarded by the stream lock. */
  GstVideoInfo video;
  gsize last_size;
};

G_DEFINE_TYPE (GstRelaxExport, gst_relax_export, GST_TYPE_BASE_TRANSFORM)
GST_ELEMENT_REGISTER_DEFINE (relaxexport, "relaxexport", GST_RANK_NONE, GST_TYPE_RELAX_EXPORT)

static void
gst_relax_export_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GST_OBJECT_LOCK (object);
  GST_RELAX_EXPORT (object)->format = g_value_get_enum (value);
  GST_OBJECT_UNLOCK (object);
}

static void
gst_relax_export_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GST_OBJECT_LOCK (object);
  g_value_set_enum (value, (gint) GST_RELAX_EXPORT (object)->format);
  GST_OBJECT_UNLOCK (object);
}

static Format
get_active_format (GstRelaxExport *self)
{
  GST_OBJECT_LOCK (self);
  Format format = self->is_started ? self->active_format : self->format;
  GST_OBJECT_UNLOCK (self);
  return format;
}

static gboolean
set_started (GstRelaxExport *self, gboolean is_started)
{
  GST_OBJECT_LOCK (self);
  self->active_format = self->format;
  self->is_started = is_started;
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

static gboolean
gst_relax_export_start (GstBaseTransform *trans)
{
  return set_started (GST_RELAX_EXPORT (trans), TRUE);
}

static gboolean
gst_relax_export_stop (GstBaseTransform *trans)
{
  return set_started (GST_RELAX_EXPORT (trans), FALSE);
}

static GstCaps *
gst_relax_export_transform_caps (
    GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) other =
      direction == GST_PAD_SINK
          ? gst_caps_new_empty_simple (
                formats[get_active_format (GST_RELAX_EXPORT (trans))].media_type)
          : gst_static_pad_template_get_caps (&sink_template);

  if (gst_caps_is_empty (caps))
    return gst_caps_new_empty ();
  return filter ? gst_caps_intersect_full (filter, other, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&other);
}

static gboolean
gst_relax_export_set_caps (GstBaseTransform *trans, GstCaps *incaps, GstCaps *outcaps)
{
  return gst_video_info_from_caps (&GST_RELAX_EXPORT (trans)->video, incaps);
}

/* Any layout will do, which may spare upstream a copy. */
static gboolean
gst_relax_export_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return TRUE;
}

/* Of a statistic that both elements have, the later call's stands. */
static void
gather_stats (GstStructure *stats, const GstStructure *fields)
{
  static const gchar *const others[] = { "labels", "width", "height", "regions", "contours",
    "points", NULL };
  gboolean was_truncated = FALSE;

  gst_structure_get_boolean (stats, "truncated", &was_truncated);
  for (gint i = 0; i < gst_structure_n_fields (fields); i++) {
    const gchar *name = gst_structure_nth_field_name (fields, i);

    if (!g_strv_contains (others, name) && !(was_truncated && g_str_equal (name, "truncated")))
      gst_structure_set_value (stats, name, gst_structure_get_value (fields, name));
  }
}

/* Returns FALSE if the frame has no meta of that kind. */
static gboolean
read_meta (GstBuffer *frame, RelaxKind kind, GstRelaxReport *report, GstStructure *stats,
    GstRelaxGeometry *geometry)
{
  const GstStructure *fields = gst_relax_meta_get_fields (frame, kind);
  int width, height;

  if (!gst_relax_meta_get_size (fields, &width, &height))
    return FALSE;
  report->width = width;
  report->height = height;
  gather_stats (stats, fields);
  *geometry = gst_relax_geometry_from_fields (fields);
  return TRUE;
}

static GstFlowReturn
gst_relax_export_generate_output (GstBaseTransform *trans, GstBuffer **outbuf)
{
  GstRelaxExport *self = GST_RELAX_EXPORT (trans);
  g_autoptr (GstBuffer) frame = g_steal_pointer (&trans->queued_buf);

  if (!frame)
    return GST_FLOW_OK;

  g_autoptr (GstStructure) stats = gst_structure_new_empty ("stats");
  g_auto (GstRelaxGeometry) of_edges = { 0 }, of_segments = { 0 };
  GstRelaxReport report = { .pts = GST_BUFFER_PTS (frame),
    .stats = stats,
    .of_edges = &of_edges,
    .of_segments = &of_segments };
  const gboolean has_edges = read_meta (frame, RELAX_KIND_EDGES, &report, stats, &of_edges);

  if (!read_meta (frame, RELAX_KIND_SEGMENTS, &report, stats, &of_segments) && !has_edges) {
    GST_ELEMENT_ERROR (self, STREAM, FORMAT,
        ("A frame has nothing to export. Set regions=true on lbpsegment, contours=true on "
         "relaxedge, or attach-meta=true on either."),
        (NULL));
    return GST_FLOW_ERROR;
  }
  /* The meta has the height of a field, and its coordinates are the frame's. */
  if (report.height == GST_VIDEO_INFO_FIELD_HEIGHT (&self->video))
    report.height = self->video.height;

  GString *text = g_string_sized_new (self->last_size);
  formats[get_active_format (self)].write (&report, text);
  self->last_size = text->len;
  *outbuf = gst_buffer_new_wrapped (g_string_free (text, FALSE), self->last_size);
  GST_BUFFER_PTS (*outbuf) = GST_BUFFER_PTS (frame);
  GST_BUFFER_DTS (*outbuf) = GST_BUFFER_DTS (frame);
  GST_BUFFER_DURATION (*outbuf) = GST_BUFFER_DURATION (frame);
  return GST_FLOW_OK;
}

static void
gst_relax_export_init (GstRelaxExport *self)
{
  /* The base class takes an element with neither kind of transform for one that passes through. */
  gst_base_transform_set_passthrough (GST_BASE_TRANSFORM (self), FALSE);
}

static void
gst_relax_export_class_init (GstRelaxExportClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);

  /* Their metas may come from another process, and must be known here by then. */
  g_type_class_unref (g_type_class_ref (GST_TYPE_RELAX_EDGE));
  g_type_class_unref (g_type_class_ref (GST_TYPE_LBP_SEGMENT));

  object_class->set_property = gst_relax_export_set_property;
  object_class->get_property = gst_relax_export_get_property;

  /**
   * GstRelaxExport:format:
   *
   * What is written. A change takes effect when the element next starts.
   *
   * Since: 0.2
   */
  g_object_class_install_property (object_class, PROP_FORMAT,
      g_param_spec_enum ("format", "Format", "What is written",
          gst_relax_enum_register ("GstRelaxExportFormat", format_values), FORMAT_JSON,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY));

  gst_element_class_set_static_metadata (element_class, "Region and contour exporter",
      "Filter/Converter/Metadata",
      "Writes the regions, contours and statistics of each frame as JSON or SVG",
      "The gst-relax authors");
  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_element_class_add_static_pad_template (element_class, &src_template);

  trans_class->start = GST_DEBUG_FUNCPTR (gst_relax_export_start);
  trans_class->stop = GST_DEBUG_FUNCPTR (gst_relax_export_stop);
  trans_class->transform_caps = GST_DEBUG_FUNCPTR (gst_relax_export_transform_caps);
  trans_class->set_caps = GST_DEBUG_FUNCPTR (gst_relax_export_set_caps);
  trans_class->propose_allocation = GST_DEBUG_FUNCPTR (gst_relax_export_propose_allocation);
  trans_class->generate_output = GST_DEBUG_FUNCPTR (gst_relax_export_generate_output);
}
