/* SPDX-License-Identifier: MIT */
#include "gstrelaxprocess.h"

#include <string.h>

#include "gstrelaxcaps.h"
#include "gstrelaxcopy.h"
#include "gstrelaxformat.h"
#include "gstrelaxmeta.h"
#include "gstrelaxpool.h"
#include "gstrelaxwarpgeometry.h"

#define GST_CAT_DEFAULT (GST_RELAX_FILTER_GET_CLASS (self)->debug)

/* The buffers of one frame. */
typedef struct {
  GstBuffer *input;
  GstBuffer *output; /* NULL when the input itself goes downstream */
  GstBuffer *labels; /* NULL when the meta is not to have them */
} Buffers;

static GstFlowReturn
report_no_memory (GstRelaxFilter *self)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER (self)->in_info;

  GST_ELEMENT_ERROR (self, RESOURCE, NO_SPACE_LEFT,
      ("Not enough memory for frames of %dx%d.", info->width, info->height), (NULL));
  return GST_FLOW_ERROR;
}

static GstFlowReturn
report_bad_buffer (GstRelaxFilter *self, GstBuffer *buffer, const GstVideoInfo *info)
{
  GST_ELEMENT_WARNING (self, STREAM, FORMAT,
      ("Dropped a frame: its buffer does not hold the %dx%d %s picture that its caps describe.",
          info->width, info->height, GST_VIDEO_INFO_NAME (info)),
      ("the buffer has %" G_GSIZE_FORMAT " bytes; the default layout takes %" G_GSIZE_FORMAT,
          gst_buffer_get_size (buffer), info->size));
  return GST_BASE_TRANSFORM_FLOW_DROPPED;
}

/* Whether mapping it for writing would copy nothing. */
static gboolean
is_writable_throughout (GstBuffer *buffer)
{
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    if (GST_MEMORY_IS_READONLY (gst_buffer_peek_memory (buffer, i)))
      return FALSE;
  }
  return gst_buffer_is_writable (buffer) && gst_buffer_is_all_memory_writable (buffer);
}

static gboolean
can_forward (GstRelaxFilter *self, GstBuffer *input, RelaxOutput output)
{
  const GstVideoFilter *filter = GST_VIDEO_FILTER (self);

  if (filter->in_info.finfo != filter->out_info.finfo)
    return FALSE;
  /* Just after a change of output, upstream may still use a layout that only we understand. */
  if (self->offered_video_meta && gst_buffer_get_video_meta (input))
    return FALSE;
  return output == GST_RELAX_OUTPUT_PASSTHROUGH || is_writable_throughout (input);
}

static GstFlowReturn
acquire_buffers (GstRelaxFilter *self, RelaxOutput output, Buffers *buffers)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (self);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_GET_CLASS (self);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (self)->out_info;
  GstFlowReturn flow = GST_FLOW_OK;

  if (!gst_relax_output_is_picture (output)) {
    flow = trans_class->prepare_output_buffer (trans, buffers->input, &buffers->output);
  } else if (!can_forward (self, buffers->input, output)) {
    flow = gst_relax_pool_acquire (&self->picture_pool, info->size, &buffers->output);
    if (flow == GST_FLOW_OK)
      trans_class->copy_metadata (trans, buffers->input, buffers->output);
  }

  if (flow == GST_FLOW_OK && (self->active.attach_meta || output == GST_RELAX_OUTPUT_PASSTHROUGH)) {
    gsize pixels = (gsize) info->width * GST_VIDEO_INFO_FIELD_HEIGHT (info);
    flow = gst_relax_pool_acquire (&self->label_pool, pixels, &buffers->labels);
  }
  return flow == GST_FLOW_ERROR ? report_no_memory (self) : flow;
}

/* A buffer that holds one field is half as high as the frame that coordinates are given in. */
static gboolean
takes_fields (GstRelaxFilter *self)
{
  return GST_VIDEO_INFO_INTERLACE_MODE (&GST_VIDEO_FILTER (self)->in_info) ==
         GST_VIDEO_INTERLACE_MODE_ALTERNATE;
}

static RelaxStatus
configure_engine (GstRelaxFilter *self)
{
  const GstVideoFilter *filter = GST_VIDEO_FILTER (self);
  RelaxSettings settings = self->active.engine;

  settings.transfer = gst_relax_format_transfer (&filter->out_info);
  /* Grey that is unpacked has planes of chroma, with nothing in them. */
  settings.color &= !GST_VIDEO_INFO_IS_GRAY (&filter->in_info);
  if (takes_fields (self)) {
    settings.min_area -= settings.min_area / 2;
    for (int i = 0; i < RELAX_MAX_ROI_POINTS; i++)
      settings.roi.points[i].y /= 2;
  }
  return relax_engine_configure (self->engine, &settings);
}

static gboolean
is_native (const GstRelaxFrame *frame)
{
  return gst_relax_format_is_native (GST_VIDEO_INFO_FORMAT (frame->info));
}

/* `labels` may be NULL, and `target` too. */
static RelaxStatus
run_engine (GstRelaxFilter *self, const RelaxImage *input, const RelaxTarget *target,
    GstBuffer *labels, RelaxStats *stats)
{
  RelaxTarget targets[2];
  int n_targets = 0;
  GstMapInfo map;

  if (target)
    targets[n_targets++] = *target;
  if (labels) {
    if (!gst_buffer_map (labels, &map, GST_MAP_WRITE))
      return RELAX_ERROR_MEMORY;
    RelaxImage packed = { .format = RELAX_FORMAT_GRAY8,
      .width = input->width,
      .height = input->height,
      .data = { map.data },
      .stride = { input->width } };
    targets[n_targets++] = (RelaxTarget){ RELAX_OUTPUT_LABELS, packed };
  }

  RelaxStatus status = relax_engine_process (self->engine, input, targets, n_targets, stats);
  if (labels)
    gst_buffer_unmap (labels, &map);
  return status;
}

static RelaxStatus
write_map (GstRelaxFilter *self, const GstRelaxFrame *in, GstRelaxFrame *out, GstBuffer *labels,
    RelaxStats *stats)
{
  RelaxTarget target = { gst_relax_filter_get_active_output (self), out->image };
  const GstRelaxFilterClass *klass = GST_RELAX_FILTER_GET_CLASS (self);

  target.image.format = RELAX_FORMAT_GRAY8;
  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE (out->info->finfo))
    memcpy (GST_VIDEO_FRAME_PLANE_DATA (&out->video, 1), klass->palette, sizeof klass->palette);
  return run_engine (self, &in->image, &target, labels, stats);
}

static RelaxStatus
paint (GstRelaxFilter *self, const GstRelaxFrame *in, GstRelaxFrame *out, GstBuffer *labels,
    RelaxStats *stats)
{
  RelaxOutput output = gst_relax_filter_get_active_output (self);
  const gboolean is_picture = gst_relax_output_is_picture (output);

  if (!is_native (out) && is_picture)
    out->image = in->image;
  else if (!is_native (out) && !gst_relax_unpacker_lend (&self->output_unpacker, out))
    return RELAX_ERROR_MEMORY;
  out->image.interlaced = in->image.interlaced;

  RelaxTarget target = { output == RELAX_OUTPUT_LABELS ? RELAX_OUTPUT_COLORS : output, out->image };
  RelaxStatus status = run_engine (self, &in->image, &target, labels, stats);
  if (status != RELAX_OK)
    return status;

  if (!is_native (out))
    gst_relax_pack (self->engine, out);
  gst_relax_frame_fill_spare_chroma (out);
  return RELAX_OK;
}

static RelaxStatus
cut_out (GstRelaxFilter *self, const GstRelaxFrame *in, GstRelaxFrame *out, GstBuffer *labels,
    RelaxStats *stats)
{
  out->image.interlaced = in->image.interlaced;

  RelaxTarget target = { RELAX_OUTPUT_CUTOUT, out->image };
  const gboolean by_planes = gst_relax_can_copy_planes (in, out);
  const gboolean packs = !by_planes && !is_native (out);

  if (by_planes) {
    gst_relax_copy_planes (self->engine, in, out);
    target.image.format = RELAX_FORMAT_GRAY8;
    target.image.data[0] = GST_VIDEO_FRAME_COMP_DATA (&out->video, GST_VIDEO_COMP_A);
    target.image.stride[0] = GST_VIDEO_FRAME_COMP_STRIDE (&out->video, GST_VIDEO_COMP_A);
  } else {
    if ((packs && !gst_relax_unpacker_lend (&self->output_unpacker, out)) ||
        !gst_relax_copy_pixels (self->engine, in, out, &self->input_unpacker, &self->converter))
      return RELAX_ERROR_MEMORY;
    target.image = out->image;
  }

  RelaxStatus status = run_engine (self, &in->image, &target, labels, stats);
  if (status == RELAX_OK && packs)
    gst_relax_pack (self->engine, out);
  gst_relax_frame_fill_spare_chroma (out);
  return status;
}

/* `out` may be `in`. */
static RelaxStatus
make_output (GstRelaxFilter *self, GstRelaxFrame *in, GstRelaxFrame *out, GstBuffer *labels,
    RelaxStats *stats)
{
  RelaxOutput output = gst_relax_filter_get_active_output (self);
  RelaxStatus status = configure_engine (self);
  if (status != RELAX_OK)
    return status;

  if (!is_native (in)) {
    if (!gst_relax_unpacker_lend (&self->input_unpacker, in))
      return RELAX_ERROR_MEMORY;
    gst_relax_unpack (self->engine, in);
  }

  if (output == GST_RELAX_OUTPUT_PASSTHROUGH) {
    if (out != in) {
      gst_video_frame_copy (&out->video, &in->video);
      gst_relax_frame_fill_spare_chroma (out);
    }
    return run_engine (self, &in->image, NULL, labels, stats);
  }
  if (output == RELAX_OUTPUT_CUTOUT)
    return cut_out (self, in, out, labels, stats);
  if (!gst_relax_output_is_picture (output) &&
      gst_relax_format_holds_ids (GST_VIDEO_INFO_FORMAT (out->info)))
    return write_map (self, in, out, labels, stats);
  return paint (self, in, out, labels, stats);
}

static GstFlowReturn
analyse (GstRelaxFilter *self, RelaxOutput output, const Buffers *buffers, RelaxStats *stats)
{
  const GstVideoFilter *filter = GST_VIDEO_FILTER (self);
  gboolean paints_input = !buffers->output && output != GST_RELAX_OUTPUT_PASSTHROUGH;
  g_auto (GstRelaxFrame) in = { 0 };
  g_auto (GstRelaxFrame) out = { 0 };

  if (!gst_relax_frame_map (
          &in, &filter->in_info, buffers->input, paints_input ? GST_MAP_READWRITE : GST_MAP_READ))
    return report_bad_buffer (self, buffers->input, &filter->in_info);
  if (buffers->output &&
      !gst_relax_frame_map (&out, &filter->out_info, buffers->output, GST_MAP_WRITE))
    return report_bad_buffer (self, buffers->output, &filter->out_info);

  RelaxStatus status =
      make_output (self, &in, buffers->output ? &out : &in, buffers->labels, stats);
  if (status == RELAX_ERROR_MEMORY)
    return report_no_memory (self);
  if (status != RELAX_OK) {
    GST_ELEMENT_ERROR (self, LIBRARY, FAILED,
        ("Could not analyse a frame: %s.", relax_status_message (status)), (NULL));
    return GST_FLOW_ERROR;
  }
  return GST_FLOW_OK;
}

static void
post_stats (GstRelaxFilter *self, const RelaxStats *stats, const GstRelaxGeometry *geometry,
    GstBuffer *buffer)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM (self)->segment;
  GstClockTime timestamp = GST_BUFFER_PTS (buffer);
  GstClockTime stream_time = GST_CLOCK_TIME_NONE;
  GstClockTime running_time = GST_CLOCK_TIME_NONE;

  if (segment->format == GST_FORMAT_TIME) {
    stream_time = gst_segment_to_stream_time (segment, GST_FORMAT_TIME, timestamp);
    running_time = gst_segment_to_running_time (segment, GST_FORMAT_TIME, timestamp);
  }

  GstStructure *structure = gst_relax_stats_to_structure (gst_relax_filter_get_info (self), stats);
  gst_structure_set (structure, "timestamp", GST_TYPE_CLOCK_TIME, timestamp, "stream-time",
      GST_TYPE_CLOCK_TIME, stream_time, "running-time", GST_TYPE_CLOCK_TIME, running_time,
      "duration", GST_TYPE_CLOCK_TIME, GST_BUFFER_DURATION (buffer), NULL);
  gst_relax_geometry_describe_regions (geometry, structure);
  gst_element_post_message (
      GST_ELEMENT (self), gst_message_new_element (GST_OBJECT (self), structure));
}

static GstRelaxGeometry
take_geometry (GstRelaxFilter *self)
{
  GstRelaxGeometry found = gst_relax_geometry_from_engine (
      self->engine, gst_relax_filter_get_info (self)->kind, &self->active.engine);
  g_auto (GstRelaxGeometry) of_field = { 0 };

  if (!takes_fields (self))
    return found;
  of_field = found;
  return gst_relax_warp_field_geometry (&of_field, &GST_VIDEO_FILTER (self)->in_info);
}

/* An alarm that watches nothing must not just stay silent. */
static void
warn_if_blind (GstRelaxFilter *self, const RelaxStats *stats)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER (self)->in_info;
  const RelaxSettings *settings = &self->active.engine;
  const gboolean sees_no_pixel = stats->roi_area == 0;
  const gboolean selects_no_class = !sees_no_pixel && settings->select == RELAX_SELECT_IDS &&
                                    g_bit_nth_lsf (settings->select_ids, -1) >= stats->n_classes;

  if (sees_no_pixel && !self->saw_no_pixel)
    GST_ELEMENT_WARNING (self, LIBRARY, SETTINGS,
        ("The roi has no pixel of the %dx%d frame, so nothing is analysed.", info->width,
            info->height),
        (NULL));
  if (selects_no_class && !self->selected_no_class)
    GST_ELEMENT_WARNING (self, LIBRARY, SETTINGS,
        ("No class has an id that select lists: the ids go from 0 to %d.", stats->n_classes - 1),
        (NULL));
  self->saw_no_pixel = sees_no_pixel;
  self->selected_no_class = selects_no_class;
}

/* Takes the outgoing buffer out of `buffers`. */
static GstBuffer *
publish (GstRelaxFilter *self, Buffers *buffers, const RelaxStats *stats)
{
  GstBuffer *result =
      buffers->output ? g_steal_pointer (&buffers->output) : g_steal_pointer (&buffers->input);
  g_auto (GstRelaxGeometry) geometry = take_geometry (self);

  warn_if_blind (self, stats);
  GST_LOG_OBJECT (self, "noise %.2f, %d iterations", stats->sigma, stats->iterations);
  GST_OBJECT_LOCK (self);
  self->stats = *stats;
  GST_OBJECT_UNLOCK (self);

  if (buffers->labels || geometry.points) {
    /* At most a shallow copy: the pixels stay where they are. */
    result = gst_buffer_make_writable (result);
    gst_relax_meta_attach (result, gst_relax_filter_get_info (self), stats, buffers->labels,
        &geometry, &GST_VIDEO_FILTER (self)->in_info);
  }
  if (self->active.post_messages)
    post_stats (self, stats, &geometry, result);
  return result;
}

GstFlowReturn
gst_relax_filter_process (GstRelaxFilter *self, GstBuffer *inbuf, GstBuffer **outbuf)
{
  RelaxOutput output = gst_relax_filter_get_active_output (self);
  Buffers buffers = { .input = inbuf };
  RelaxStats stats = { 0 };

  GstFlowReturn flow = acquire_buffers (self, output, &buffers);
  if (flow == GST_FLOW_OK)
    flow = analyse (self, output, &buffers, &stats);
  if (flow == GST_FLOW_OK)
    *outbuf = publish (self, &buffers, &stats);

  gst_clear_buffer (&buffers.input);
  gst_clear_buffer (&buffers.output);
  gst_clear_buffer (&buffers.labels);
  return flow;
}
