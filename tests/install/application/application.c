/* SPDX-License-Identifier: MIT */
/* An application with the plugin linked in, so that it needs no plugin file. */
#include <gst/gst.h>

GST_PLUGIN_STATIC_DECLARE (relax);

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  GST_PLUGIN_STATIC_REGISTER (relax);

  g_autoptr (GstElement) pipeline = gst_parse_launch_full (
      "videotestsrc num-buffers=2 ! lbpsegment output=mean ! relaxedge @preset=paper ! fakesink",
      NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);
  if (!pipeline)
    return 1;

  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) end =
      gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return GST_MESSAGE_TYPE (end) == GST_MESSAGE_EOS ? 0 : 1;
}
