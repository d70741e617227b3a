/* SPDX-License-Identifier: MIT */
/**
 * GstRelaxFilter:
 *
 * The base of #relaxedge and #lbpsegment, with the properties that they share.
 *
 * Since: 0.1
 */

/* The life cycle, the events and the negotiation. Frames go through gstrelaxprocess.c.
 *
 * Properties are written under the object lock. The streaming thread copies them once for each
 * frame, so a caller never waits for a frame and a frame never sees half of a change. */
#include "gstrelaxfilter.h"

#include "gstrelaxcaps.h"
#include "gstrelaxmeta.h"
#include "gstrelaxpool.h"
#include "gstrelaxpreset.h"
#include "gstrelaxprocess.h"
#include "gstrelaxproperties.h"

#define GST_CAT_DEFAULT (GST_RELAX_FILTER_GET_CLASS (self)->debug)

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (GstRelaxFilter, gst_relax_filter, GST_TYPE_VIDEO_FILTER,
    G_IMPLEMENT_INTERFACE (GST_TYPE_PRESET, gst_relax_preset_interface_init))

#define PARENT_TRANSFORM GST_BASE_TRANSFORM_CLASS (gst_relax_filter_parent_class)

static gboolean
makes_picture (GstRelaxFilter *self)
{
  return gst_relax_output_is_picture (gst_relax_filter_get_active_output (self));
}

/* Copies the properties. Until end_negotiation(), this thread negotiates for the copy, so the caps
 * that it settles on suit the next frame whatever other threads set meanwhile. */
static void
begin_negotiation (GstRelaxFilter *self)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (self);
  gboolean made_picture = makes_picture (self);

  GST_OBJECT_LOCK (self);
  self->active = self->settings;
  self->negotiator = g_thread_self ();
  gboolean output_changed = self->output_changes != self->output_changes_seen;
  self->output_changes_seen = self->output_changes;
  g_autofree gchar *refusal = gst_relax_properties_describe_refusals (self);
  g_hash_table_remove_all (self->refusals);
  GST_OBJECT_UNLOCK (self);

  /* A slip of the keyboard should not end a running stream. */
  if (refusal)
    GST_ELEMENT_WARNING (self, LIBRARY, SETTINGS, ("%s The last value stays.", refusal), (NULL));
  if (output_changed)
    gst_base_transform_reconfigure_src (trans);
  if (makes_picture (self) != made_picture) {
    /* Working in place makes upstream allocate on downstream's terms, so it has to ask again. */
    gst_base_transform_set_in_place (trans, makes_picture (self));
    gst_base_transform_reconfigure_sink (trans);
  }
}

static void
end_negotiation (GstRelaxFilter *self)
{
  GST_OBJECT_LOCK (self);
  self->negotiator = NULL;
  GST_OBJECT_UNLOCK (self);
}

static RelaxOutput
output_to_negotiate (GstRelaxFilter *self)
{
  GST_OBJECT_LOCK (self);
  gint output = self->negotiator == g_thread_self () ? self->active.output : self->settings.output;
  GST_OBJECT_UNLOCK (self);
  return gst_relax_filter_get_info (self)->outputs[output];
}

static GstCaps *
gst_relax_filter_transform_caps (
    GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  RelaxOutput output = output_to_negotiate (GST_RELAX_FILTER (trans));
  g_autoptr (GstCaps) other = gst_relax_caps_transform (output, direction, caps);

  return filter ? gst_caps_intersect_full (filter, other, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&other);
}

static guint
count_output_changes (GstRelaxFilter *self)
{
  GST_OBJECT_LOCK (self);
  guint changes = self->output_changes;
  GST_OBJECT_UNLOCK (self);
  return changes;
}

/* A caps query is transformed on its way through and again on its way back. A change of output in
 * between would leave the answer empty, and upstream would give up. */
static gboolean
gst_relax_filter_query (GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstRelaxFilter *self = GST_RELAX_FILTER (trans);
  gboolean answered;
  guint changes;

  do {
    changes = count_output_changes (self);
    answered = PARENT_TRANSFORM->query (trans, direction, query);
  } while (GST_QUERY_TYPE (query) == GST_QUERY_CAPS && changes != count_output_changes (self));
  return answered;
}

static GstCaps *
gst_relax_filter_fixate_caps (
    GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps, GstCaps *othercaps)
{
  /* With no peer the base class suggests the input's caps, whether or not we can make them. */
  g_autoptr (GstCaps) possible = gst_relax_filter_transform_caps (trans, direction, caps, NULL);
  if (!gst_pad_is_linked (GST_BASE_TRANSFORM_SRC_PAD (trans)) ||
      !gst_caps_can_intersect (othercaps, possible))
    gst_caps_replace (&othercaps, possible);

  return gst_relax_caps_fixate (output_to_negotiate (GST_RELAX_FILTER (trans)), othercaps, caps,
      GST_BASE_TRANSFORM_SRC_PAD (trans));
}

static void
drop_frame_memory (GstRelaxFilter *self)
{
  g_clear_pointer (&self->label_pool, gst_relax_pool_free);
  g_clear_pointer (&self->picture_pool, gst_relax_pool_free);
  g_clear_pointer (&self->converter, gst_video_converter_free);
  gst_relax_unpacker_clear (&self->input_unpacker);
  gst_relax_unpacker_clear (&self->output_unpacker);
}

/* History is left alone: the engine sees for itself when the size, format or range changes. */
static gboolean
gst_relax_filter_set_caps (GstBaseTransform *trans, GstCaps *incaps, GstCaps *outcaps)
{
  GstRelaxFilter *self = GST_RELAX_FILTER (trans);

  GST_DEBUG_OBJECT (self, "from %" GST_PTR_FORMAT " to %" GST_PTR_FORMAT, incaps, outcaps);
  if (!PARENT_TRANSFORM->set_caps (trans, incaps, outcaps))
    return FALSE;

  gst_base_transform_set_in_place (trans, makes_picture (self));
  drop_frame_memory (self);
  return TRUE;
}

static gboolean
gst_relax_filter_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  gboolean answered = PARENT_TRANSFORM->propose_allocation (trans, decide_query, query);
  guint index;

  /* Upstream must do any cropping, or we would analyse pixels that nobody sees. */
  while (gst_query_find_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, &index))
    gst_query_remove_nth_allocation_meta (query, index);

  GST_RELAX_FILTER (trans)->offered_video_meta = decide_query != NULL;
  return answered;
}

static gboolean
gst_relax_filter_decide_allocation (GstBaseTransform *trans, GstQuery *query)
{
  gst_relax_pool_prepare_query (query);
  return PARENT_TRANSFORM->decide_allocation (trans, query);
}

static gboolean
gst_relax_filter_transform_meta (
    GstBaseTransform *trans, GstBuffer *outbuf, GstMeta *meta, GstBuffer *inbuf)
{
  return gst_relax_meta_survives (
      meta, &GST_VIDEO_FILTER (trans)->out_info, makes_picture (GST_RELAX_FILTER (trans)));
}

static void
gst_relax_filter_before_transform (GstBaseTransform *trans, GstBuffer *buffer)
{
  if (trans->segment.format != GST_FORMAT_TIME)
    return;

  GstClockTime stream_time =
      gst_segment_to_stream_time (&trans->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));
  if (GST_CLOCK_TIME_IS_VALID (stream_time))
    gst_object_sync_values (GST_OBJECT (trans), stream_time);
}

/* DISCONT does not reset the engine. Every element upstream sets it after a QoS drop, which is when
 * the warm start is needed most, and the motion gate already copes with a jump. */
static GstFlowReturn
gst_relax_filter_submit_input_buffer (GstBaseTransform *trans, gboolean discont, GstBuffer *buffer)
{
  GstRelaxFilter *self = GST_RELAX_FILTER (trans);

  begin_negotiation (self);
  GstFlowReturn flow = PARENT_TRANSFORM->submit_input_buffer (trans, discont, buffer);
  end_negotiation (self);
  return flow;
}

/* In place of transform_frame, whose caller pushes a stale frame when the input cannot be mapped
 * and allocates a copy of every read-only picture. */
static GstFlowReturn
gst_relax_filter_generate_output (GstBaseTransform *trans, GstBuffer **outbuf)
{
  GstBuffer *inbuf = g_steal_pointer (&trans->queued_buf);

  return inbuf ? gst_relax_filter_process (GST_RELAX_FILTER (trans), inbuf, outbuf) : GST_FLOW_OK;
}

static gboolean
gst_relax_filter_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstRelaxFilter *self = GST_RELAX_FILTER (trans);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS: {
      begin_negotiation (self);
      gboolean negotiated = PARENT_TRANSFORM->sink_event (trans, event);
      end_negotiation (self);
      return negotiated;
    }
    case GST_EVENT_STREAM_START:
    case GST_EVENT_SEGMENT:
    case GST_EVENT_FLUSH_STOP:
      GST_DEBUG_OBJECT (self, "forgetting earlier frames on %s", GST_EVENT_TYPE_NAME (event));
      if (self->engine)
        relax_engine_reset (self->engine);
      break;
    default:
      break;
  }
  return PARENT_TRANSFORM->sink_event (trans, event);
}

static gboolean
gst_relax_filter_start (GstBaseTransform *trans)
{
  GstRelaxFilter *self = GST_RELAX_FILTER (trans);

  GST_OBJECT_LOCK (self);
  g_autofree gchar *refusal = gst_relax_properties_describe_refusals (self);
  /* The first output is no change. Upstream would ask about allocation again, and wait for every
   * queue downstream to drain. */
  self->active = self->settings;
  GST_OBJECT_UNLOCK (self);
  if (refusal) {
    GST_ELEMENT_ERROR (self, LIBRARY, SETTINGS, ("%s", refusal), (NULL));
    return FALSE;
  }

  gst_base_transform_set_in_place (trans, makes_picture (self));
  self->offered_video_meta = self->saw_no_pixel = self->selected_no_class = FALSE;
  self->engine = relax_engine_new (gst_relax_filter_get_info (self)->kind);
  if (!self->engine) {
    GST_ELEMENT_ERROR (self, RESOURCE, NO_SPACE_LEFT, ("Not enough memory to start."), (NULL));
    return FALSE;
  }
  return TRUE;
}

static gboolean
gst_relax_filter_stop (GstBaseTransform *trans)
{
  GstRelaxFilter *self = GST_RELAX_FILTER (trans);

  g_clear_pointer (&self->engine, relax_engine_free);
  drop_frame_memory (self);
  return TRUE;
}

/* The defaults depend on the subclass, which is not yet known in instance_init. */
static void
gst_relax_filter_constructed (GObject *object)
{
  GstRelaxFilter *self = GST_RELAX_FILTER (object);

  relax_settings_init (&self->settings.engine, gst_relax_filter_get_info (self)->kind);
  G_OBJECT_CLASS (gst_relax_filter_parent_class)->constructed (object);
}

static void
gst_relax_filter_finalize (GObject *object)
{
  g_hash_table_unref (GST_RELAX_FILTER (object)->refusals);
  G_OBJECT_CLASS (gst_relax_filter_parent_class)->finalize (object);
}

static void
gst_relax_filter_init (GstRelaxFilter *self)
{
  self->refusals = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

static void
gst_relax_filter_class_init (GstRelaxFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);

  object_class->constructed = gst_relax_filter_constructed;
  object_class->finalize = gst_relax_filter_finalize;

  gst_relax_properties_install_shared (object_class);
  gst_relax_caps_add_pad_templates (GST_ELEMENT_CLASS (klass));

  trans_class->start = GST_DEBUG_FUNCPTR (gst_relax_filter_start);
  trans_class->stop = GST_DEBUG_FUNCPTR (gst_relax_filter_stop);
  trans_class->sink_event = GST_DEBUG_FUNCPTR (gst_relax_filter_sink_event);
  trans_class->query = GST_DEBUG_FUNCPTR (gst_relax_filter_query);
  trans_class->transform_caps = GST_DEBUG_FUNCPTR (gst_relax_filter_transform_caps);
  trans_class->fixate_caps = GST_DEBUG_FUNCPTR (gst_relax_filter_fixate_caps);
  trans_class->set_caps = GST_DEBUG_FUNCPTR (gst_relax_filter_set_caps);
  trans_class->propose_allocation = GST_DEBUG_FUNCPTR (gst_relax_filter_propose_allocation);
  trans_class->decide_allocation = GST_DEBUG_FUNCPTR (gst_relax_filter_decide_allocation);
  trans_class->transform_meta = GST_DEBUG_FUNCPTR (gst_relax_filter_transform_meta);
  trans_class->before_transform = GST_DEBUG_FUNCPTR (gst_relax_filter_before_transform);
  trans_class->submit_input_buffer = GST_DEBUG_FUNCPTR (gst_relax_filter_submit_input_buffer);
  trans_class->generate_output = GST_DEBUG_FUNCPTR (gst_relax_filter_generate_output);

  gst_type_mark_as_plugin_api (GST_TYPE_RELAX_FILTER, 0);
}

void
gst_relax_filter_class_setup (GstRelaxFilterClass *klass, const GstRelaxElementInfo *info)
{
  klass->info = info;
  GST_DEBUG_CATEGORY_INIT (klass->debug, info->name, 0, info->name);
  for (guint label = 0; label < G_N_ELEMENTS (klass->palette); label++)
    klass->palette[label] = relax_label_color (info->kind, (int) label);

  gst_relax_meta_register (info);
  gst_relax_properties_bind (G_OBJECT_CLASS (klass));
}
