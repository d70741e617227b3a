/* SPDX-License-Identifier: MIT */
/* Reads the label map and the statistics of each frame, and changes a property on the way.
 *
 *   cc read_meta.c $(pkg-config --cflags --libs gstreamer-1.0) */
#include <gst/gst.h>

#define PIPELINE                                                            \
  "videotestsrc pattern=smpte75 num-buffers=4 ! video/x-raw,format=I420 ! " \
  "lbpsegment name=segmenter classes=2 output=passthrough ! fakesink"

static GstPadProbeReturn
on_frame (GstPad *pad, GstPadProbeInfo *info, gpointer segmenter)
{
  GstBuffer *frame = GST_PAD_PROBE_INFO_BUFFER (info);
  GstCustomMeta *meta = gst_buffer_get_custom_meta (frame, "GstLbpSegmentMeta");
  const GstStructure *fields = gst_custom_meta_get_structure (meta);
  g_autoptr (GstBuffer) labels = NULL;
  int width = 0;
  int height = 0;
  guint8 label = 0;

  gst_structure_get (fields, "labels", GST_TYPE_BUFFER, &labels, "width", G_TYPE_INT, &width,
      "height", G_TYPE_INT, &height, NULL);
  gst_buffer_extract (labels, height / 2 * width, &label, 1);

  const GValue *means = gst_structure_get_value (fields, "means");
  g_print ("%u classes; the left bar is in class %u, of mean %.0f\n",
      gst_value_array_get_size (means), label,
      g_value_get_double (gst_value_array_get_value (means, label)));

  /* Any thread may do this. It takes effect on the next frame. */
  g_object_set (segmenter, "classes", 7, NULL);
  return GST_PAD_PROBE_OK;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  g_autoptr (GstElement) pipeline = gst_parse_launch (PIPELINE, &error);
  if (error) {
    g_printerr ("%s\n", error->message);
    return 1;
  }

  g_autoptr (GstElement) segmenter = gst_bin_get_by_name (GST_BIN (pipeline), "segmenter");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (segmenter, "src");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, on_frame, segmenter, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) end =
      gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state (pipeline, GST_STATE_NULL);

  if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (end, &error, NULL);
    g_printerr ("%s\n", error->message);
    return 1;
  }
  return 0;
}
