/* SPDX-License-Identifier: MIT */
#include "gstrelaxproperties.h"

#include "gstrelaxcaps.h"
#include "gstrelaxmeta.h"
#include "gstrelaxroi.h"

#define PROP_STATS (sizeof (GstRelaxSettings) + 1)

static GQuark
syntax_quark (void)
{
  return g_quark_from_static_string ("gst-relax-syntax");
}

static gpointer
field_of (GstRelaxFilter *self, guint id)
{
  return G_STRUCT_MEMBER_P (&self->settings, id - 1);
}

static void
set_output (GstRelaxFilter *self, gint output)
{
  const RelaxOutput *outputs = gst_relax_filter_get_info (self)->outputs;

  GST_OBJECT_LOCK (self);
  gint before = self->settings.output;
  self->settings.output = output;
  self->output_changes += output != before;
  GST_OBJECT_UNLOCK (self);

  /* A picture ties the input's format to downstream's, and a map frees it. */
  if (gst_relax_output_is_picture (outputs[output]) !=
      gst_relax_output_is_picture (outputs[before]))
    gst_base_transform_reconfigure_sink (GST_BASE_TRANSFORM (self));
}

static void
set_text (GstRelaxFilter *self, GParamSpec *pspec, const gchar *text)
{
  const GstRelaxSyntax *syntax = g_param_spec_get_qdata (pspec, syntax_quark ());
  g_autoptr (GError) error = NULL;

  GST_OBJECT_LOCK (self);
  RelaxSettings parsed = self->settings.engine;
  if (syntax->parse (text, &parsed, &error)) {
    self->settings.engine = parsed;
    g_hash_table_remove (self->refusals, pspec);
  } else {
    g_hash_table_insert (self->refusals, pspec,
        g_strdup_printf ("Cannot use %s=\"%s\": %s.", pspec->name, text, error->message));
  }
  GST_OBJECT_UNLOCK (self);
}

gchar *
gst_relax_properties_describe_refusals (GstRelaxFilter *self)
{
  g_autoptr (GList) refusals = g_hash_table_get_values (self->refusals);
  GString *text = g_string_new (NULL);

  for (const GList *refusal = refusals; refusal; refusal = refusal->next)
    g_string_append_printf (text, "%s%s", text->len ? " " : "", (const gchar *) refusal->data);
  return g_string_free (text, !refusals);
}

static void
gst_relax_properties_set (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstRelaxFilter *self = GST_RELAX_FILTER (object);
  gpointer field = field_of (self, id);

  if (id == GST_RELAX_PROPERTY (output)) {
    set_output (self, g_value_get_enum (value));
    return;
  }
  if (G_VALUE_HOLDS_STRING (value)) {
    set_text (self, pspec, g_value_get_string (value));
    return;
  }

  GST_OBJECT_LOCK (self);
  if (G_VALUE_HOLDS_DOUBLE (value))
    *(double *) field = g_value_get_double (value);
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    *(bool *) field = g_value_get_boolean (value);
  else if (G_VALUE_HOLDS_ENUM (value))
    *(gint *) field = g_value_get_enum (value);
  else
    *(guint *) field = g_value_get_uint (value);
  GST_OBJECT_UNLOCK (self);
}

static void
gst_relax_properties_get (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstRelaxFilter *self = GST_RELAX_FILTER (object);
  gconstpointer field = field_of (self, id);
  const GstRelaxSyntax *syntax = g_param_spec_get_qdata (pspec, syntax_quark ());

  GST_OBJECT_LOCK (self);
  if (id == PROP_STATS)
    g_value_take_boxed (
        value, gst_relax_stats_to_structure (gst_relax_filter_get_info (self), &self->stats));
  else if (syntax)
    g_value_take_string (value, syntax->spell (&self->settings.engine));
  else if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, *(const double *) field);
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, *(const bool *) field);
  else if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, *(const gint *) field);
  else
    g_value_set_uint (value, *(const guint *) field);
  GST_OBJECT_UNLOCK (self);
}

void
gst_relax_properties_bind (GObjectClass *object_class)
{
  object_class->set_property = gst_relax_properties_set;
  object_class->get_property = gst_relax_properties_get;
}

void
gst_relax_properties_install_text (
    GObjectClass *object_class, guint id, const GstRelaxSyntax *syntax, GParamSpec *pspec)
{
  g_param_spec_set_qdata (pspec, syntax_quark (), (gpointer) syntax);
  g_object_class_install_property (object_class, id, pspec);
}

GType
gst_relax_enum_register (const gchar *name, const GEnumValue *values)
{
  GType type = g_enum_register_static (name, values);

  gst_type_mark_as_plugin_api (type, 0);
  return type;
}

GParamSpec *
gst_relax_param_spec_p_e (const RelaxSettings *defaults)
{
  return g_param_spec_double ("p-e", "Label error probability",
      "Label error probability; lower values trust the prior more, higher ones the picture",
      RELAX_MIN_P_E, RELAX_MAX_P_E, defaults->p_e, GST_RELAX_PARAM_CONTROLLABLE);
}

GParamSpec *
gst_relax_param_spec_iterations (const RelaxSettings *defaults)
{
  return g_param_spec_uint ("iterations", "Iterations",
      "The most rounds that a frame may take (0 = show the evidence alone)", 0,
      RELAX_MAX_ITERATIONS, defaults->iterations, GST_RELAX_PARAM_CONTROLLABLE);
}

void
gst_relax_properties_install_shared (GObjectClass *object_class)
{
  RelaxSettings defaults;

  /* These have the same defaults in either kind. */
  relax_settings_init (&defaults, RELAX_KIND_EDGES);
  gst_relax_properties_bind (object_class);

  /**
   * GstRelaxFilter:sigma:
   *
   * The standard deviation of the noise. #GstRelaxFilter:stats has the estimate.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.sigma),
      g_param_spec_double ("sigma", "Noise",
          "Standard deviation of the noise in the input's own sample values (0 = estimate it)", 0,
          RELAX_MAX_SAMPLE, defaults.sigma, GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxFilter:warm-start:
   *
   * Starts each frame from the last one's result wherever nothing moved, which is faster and
   * steadier.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.warm_start),
      g_param_spec_boolean ("warm-start", "Warm start",
          "Carry what was learned into the next frame, rather than treat each as a still",
          defaults.warm_start, GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxFilter:n-threads:
   *
   * The most threads to use. The output never depends on it.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.n_threads),
      g_param_spec_uint ("n-threads", "Threads",
          "The most threads to use (0 = the cores that the frame size can keep busy)", 0,
          RELAX_MAX_THREADS, defaults.n_threads, GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxFilter:color:
   *
   * Tells apart colours of the same brightness. It changes nothing on grey input.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.color),
      g_param_spec_boolean ("color", "Color", "Use chroma as well as intensity", defaults.color,
          GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxFilter:roi:
   *
   * Where to look, such as `20,30 140,90; 200,0 300,0 250,80`. The rest teaches nothing, has no
   * edges, gets class 255, and is left as it is in painted outputs.
   *
   * Since: 0.2
   */
  gst_relax_properties_install_text (object_class, GST_RELAX_PROPERTY (engine.roi),
      &gst_relax_roi_syntax,
      g_param_spec_string ("roi", "Region of interest",
          "Where to look, as x,y points: two for a rectangle's corners, more for a polygon, with ; "
          "between shapes (empty = everywhere)",
          "", GST_RELAX_PARAM_MUTABLE));

  /**
   * GstRelaxFilter:attach-meta:
   *
   * Attaches a #GstCustomMeta, `GstRelaxEdgeMeta` or `GstLbpSegmentMeta`, with the fields of
   * #GstRelaxFilter:stats, `width`, `height`, and `labels`: a #GstBuffer of one byte a pixel.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (attach_meta),
      g_param_spec_boolean ("attach-meta", "Attach meta",
          "Attach the label map and the statistics to each output buffer", FALSE,
          GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxFilter:post-messages:
   *
   * Posts an element message for each frame, with the fields of #GstRelaxFilter:stats, `timestamp`,
   * `stream-time`, `running-time` and `duration`.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (post_messages),
      g_param_spec_boolean ("post-messages", "Post messages",
          "Post the statistics of each frame on the bus", FALSE, GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxFilter:stats:
   *
   * The last frame's `sigma`, `iterations` and `updates`, and the element's own fields.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, PROP_STATS,
      g_param_spec_boxed ("stats", "Statistics", "Statistics of the last frame", GST_TYPE_STRUCTURE,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}
