/* SPDX-License-Identifier: MIT */
/* A live source under a test clock: latency, overload and quality of service. */
#include <gst/base/gstbasesink.h>

#include "rig.h"

#define FRAMES 40
#define WORK (5 * FRAME_DURATION / 2) /* what each frame costs on the pretended slow machine */

GST_START_TEST (no_latency_is_added_and_no_input_is_held)
{
  g_autoptr (Rig) rig = rig_new_in_format (modes[__i__].launch, GST_VIDEO_FORMAT_YUY2);
  g_autoptr (GstBuffer) input = noisy_frame (&rig->info, 0);

  gst_harness_set_upstream_latency (rig->harness, FRAME_DURATION);
  fail_unless_equals_clocktime (gst_harness_query_latency (rig->harness), FRAME_DURATION);
  gst_buffer_unref (rig_push (rig, gst_buffer_ref (input)));
  ASSERT_BUFFER_REFCOUNT (input, "input", 1);
  fail_unless (gst_buffer_is_all_memory_writable (input));
}
GST_END_TEST

typedef struct {
  GstTestClock *clock;
  GPtrArray *outputs;
  GstClockTime worst_delay;
} Overload;

/* Time passes only here, for frames that the element has worked on. */
static GstPadProbeReturn
charge_for_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Overload *overload = data;
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  GstClockTime now = gst_clock_get_time (GST_CLOCK (overload->clock));
  GstClockTime done = MAX (now, GST_BUFFER_PTS (buffer)) + WORK;

  gst_test_clock_set_time (overload->clock, done);
  overload->worst_delay = MAX (overload->worst_delay, done - GST_BUFFER_PTS (buffer));
  g_ptr_array_add (overload->outputs, gst_buffer_copy_deep (buffer));
  return GST_PAD_PROBE_OK;
}

/* The sink measures its lateness on the test clock and sends real QoS events. */
static void
play_overloaded (const gchar *element, const GstVideoInfo *info, Overload *overload)
{
  g_autofree gchar *launch = g_strdup_printf (
      "appsrc name=camera is-live=true format=time min-latency=0 max-bytes=0 ! %s ! "
      "fakesink name=screen sync=true qos=true processing-deadline=0",
      element);
  g_autoptr (GstElement) pipeline = element_new (launch);
  g_autoptr (GstElement) camera = gst_bin_get_by_name (GST_BIN (pipeline), "camera");
  g_autoptr (GstElement) screen = gst_bin_get_by_name (GST_BIN (pipeline), "screen");
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);
  g_autoptr (GstClock) clock = gst_test_clock_new ();
  GstFlowReturn flow;

  *overload = (Overload){ GST_TEST_CLOCK (clock),
    g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref), 0 };
  gst_pipeline_use_clock (GST_PIPELINE (pipeline), clock);
  gst_pad_add_probe (
      GST_BASE_SINK_PAD (screen), GST_PAD_PROBE_TYPE_BUFFER, charge_for_frame, overload, NULL);
  g_object_set (camera, "caps", caps, NULL);

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  for (int index = 0; index < FRAMES; index++) {
    g_autoptr (GstBuffer) frame = noisy_frame (info, index);
    g_signal_emit_by_name (camera, "push-buffer", frame, &flow);
  }
  g_signal_emit_by_name (camera, "end-of-stream", &flow);

  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  GstMessage *end = NULL;
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  while (
      !(end = gst_bus_timed_pop_filtered (bus, GST_MSECOND, GST_MESSAGE_EOS | GST_MESSAGE_ERROR))) {
    if (gst_test_clock_peek_id_count (overload->clock) > 0)
      gst_test_clock_crank (overload->clock);
  }
  fail_unless_equals_int (GST_MESSAGE_TYPE (end), GST_MESSAGE_EOS);
  gst_message_unref (end);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

GST_START_TEST (overload_drops_frames_bounds_the_delay_and_keeps_the_warm_start)
{
  g_autoptr (Rig) calm = rig_new_in_format (remembering[__i__], GST_VIDEO_FORMAT_I420);
  GstVideoInfo out = rig_output_info (calm);
  Overload overload;

  play_overloaded (calm->launch, &calm->info, &overload);
  g_autoptr (GPtrArray) outputs = overload.outputs;
  fail_unless (outputs->len > FRAMES / 8 && outputs->len < FRAMES / 2, "%u frames", outputs->len);
  fail_unless (overload.worst_delay <= 2 * WORK);

  /* The frames that got through are what they would be had the others never existed. */
  for (guint i = 0; i < outputs->len; i++) {
    int index = (int) (GST_BUFFER_PTS (outputs->pdata[i]) / FRAME_DURATION);
    g_autoptr (GBytes) got = pixels_of (outputs->pdata[i], &out);
    g_autoptr (GBytes) warm = rig_play (calm, index, 1);
    g_autoptr (GBytes) cold = play_fresh (calm->launch, &calm->info, index, 1);

    fail_unless (g_bytes_equal (got, warm));
    fail_unless (i == 0 || !g_bytes_equal (got, cold));
  }
}
GST_END_TEST

GST_START_TEST (without_qos_the_same_overload_falls_ever_further_behind)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, SCENE_WIDTH, SCENE_HEIGHT);
  Overload overload;

  play_overloaded ("relaxedge qos=false", &info, &overload);
  g_autoptr (GPtrArray) outputs = overload.outputs;
  fail_unless_equals_int (outputs->len, FRAMES);
  fail_unless (overload.worst_delay > FRAMES * (WORK - FRAME_DURATION));
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, no_latency_is_added_and_no_input_is_held, 0, N_MODES);
  tcase_add_loop_test (
      tests, overload_drops_frames_bounds_the_delay_and_keeps_the_warm_start, 0, N_ELEMENTS);
  tcase_add_test (tests, without_qos_the_same_overload_falls_ever_further_behind);
}
