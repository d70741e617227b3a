/* SPDX-License-Identifier: MIT */
/* When history is kept and when it is dropped, and many streams at once. */
#include "rig.h"

#define HISTORY 4 /* frames played before each disturbance */
#define N_PIPELINES 16

static void
send_event (Rig *rig, GstEvent *event)
{
  fail_unless (gst_harness_push_event (rig->harness, event));
}

static void
send_segment (Rig *rig, GstFormat format, double rate)
{
  GstSegment segment;

  gst_segment_init (&segment, format);
  segment.rate = rate;
  segment.stop = 100 * FRAME_DURATION;
  send_event (rig, gst_event_new_segment (&segment));
}

static void
flush (Rig *rig, GstBuffer *next)
{
  send_event (rig, gst_event_new_flush_start ());
  send_event (rig, gst_event_new_flush_stop (TRUE));
  send_segment (rig, GST_FORMAT_TIME, 1);
}

static void
new_stream (Rig *rig, GstBuffer *next)
{
  send_event (rig, gst_event_new_stream_start ("another"));
}

static void
reverse (Rig *rig, GstBuffer *next)
{
  send_segment (rig, GST_FORMAT_TIME, -1);
}

static void
segment_in_bytes (Rig *rig, GstBuffer *next)
{
  send_segment (rig, GST_FORMAT_BYTES, 1);
}

static void
end_and_restart (Rig *rig, GstBuffer *next)
{
  send_event (rig, gst_event_new_eos ());
  gst_element_set_state (rig->element, GST_STATE_READY);
  gst_element_set_state (rig->element, GST_STATE_PLAYING);
  new_stream (rig, next);
  rig_change_caps (rig, &rig->info);
  send_segment (rig, GST_FORMAT_TIME, 1);
}

static void
visit (Rig *rig, const GstVideoInfo *other)
{
  GstVideoInfo home = rig->info;

  rig_change_caps (rig, other);
  g_autoptr (GBytes) got = rig_play (rig, 0, 2);
  g_autoptr (GBytes) fresh = play_fresh (rig->launch, other, 0, 2);
  fail_unless (g_bytes_equal (got, fresh));
  rig_change_caps (rig, &home);
}

static void
change_size (Rig *rig, GstBuffer *next)
{
  GstVideoInfo other = video_info (rig->info.finfo->format, 201, 55);

  visit (rig, &other);
}

static void
change_format (Rig *rig, GstBuffer *next)
{
  GstVideoInfo other = video_info (GST_VIDEO_FORMAT_NV12, SCENE_WIDTH, SCENE_HEIGHT);

  visit (rig, &other);
}

static void
change_range (Rig *rig, GstBuffer *next)
{
  GstVideoInfo other = rig->info;

  other.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  visit (rig, &other);
}

static void
change_framerate (Rig *rig, GstBuffer *next)
{
  GstVideoInfo faster = rig->info;

  faster.fps_n *= 2;
  rig_change_caps (rig, &faster);
}

static void
gap (Rig *rig, GstBuffer *next)
{
  send_event (rig, gst_event_new_gap (GST_BUFFER_PTS (next), GST_SECOND));
  GST_BUFFER_PTS (next) += GST_SECOND;
  GST_BUFFER_FLAG_SET (next, GST_BUFFER_FLAG_GAP | GST_BUFFER_FLAG_DISCONT);
}

static void
lose_timestamp (Rig *rig, GstBuffer *next)
{
  GST_BUFFER_PTS (next) = GST_BUFFER_DURATION (next) = GST_CLOCK_TIME_NONE;
}

static void
reconfigure (Rig *rig, GstBuffer *next)
{
  gst_harness_push_upstream_event (rig->harness, gst_event_new_reconfigure ());
}

static void
pause_and_resume (Rig *rig, GstBuffer *next)
{
  gst_element_set_state (rig->element, GST_STATE_PAUSED);
  gst_element_set_state (rig->element, GST_STATE_PLAYING);
}

static const struct {
  void (*disturb) (Rig *rig, GstBuffer *next);
  gboolean forgets;
} disturbances[] = {
  { flush, TRUE },
  { new_stream, TRUE },
  { reverse, TRUE },
  { segment_in_bytes, TRUE },
  { end_and_restart, TRUE },
  { change_size, TRUE },
  { change_format, TRUE },
  { change_range, TRUE },
  { change_framerate, FALSE },
  { gap, FALSE },
  { lose_timestamp, FALSE },
  { reconfigure, FALSE },
  { pause_and_resume, FALSE },
};

GST_START_TEST (history_is_dropped_only_when_the_stream_changes)
{
  for (int element = 0; element < N_ELEMENTS; element++) {
    g_autofree gchar *launch = g_strconcat (remembering[element], " post-messages=true", NULL);
    g_autoptr (Rig) rig = rig_new_in_format (launch, GST_VIDEO_FORMAT_I420);
    g_autoptr (GBytes) warm = play_fresh (launch, &rig->info, 0, HISTORY + 1);
    g_autoptr (GBytes) cold = play_fresh (launch, &rig->info, HISTORY, 1);
    GstBuffer *next = noisy_frame (&rig->info, HISTORY);

    fail_if (g_bytes_equal (warm, cold), "%s shows no history", launch);
    g_bytes_unref (rig_play (rig, 0, HISTORY));
    disturbances[__i__].disturb (rig, next);
    g_autoptr (GBytes) got = rig_process (rig, next);
    fail_unless (g_bytes_equal (got, disturbances[__i__].forgets ? cold : warm), "%s", launch);
  }
}
GST_END_TEST

/* Keeps the buffers that have passed since the last flush. */
static GstPadProbeReturn
record (GstPad *pad, GstPadProbeInfo *info, gpointer passed)
{
  if (GST_IS_BUFFER (info->data))
    g_ptr_array_add (passed, gst_buffer_copy_deep (info->data));
  else if (GST_EVENT_TYPE (info->data) == GST_EVENT_FLUSH_STOP)
    g_ptr_array_set_size (passed, 0);
  return GST_PAD_PROBE_OK;
}

static GPtrArray *
record_pad (GstPad *pad)
{
  GPtrArray *passed = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);

  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_FLUSH, record, passed, NULL);
  return passed;
}

GST_START_TEST (seeks_forwards_and_backwards_start_afresh)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, 320, 240);
  g_autofree gchar *launch = g_strdup_printf ("videotestsrc pattern=ball ! "
                                              "video/x-raw,format=I420,framerate=25/1 ! "
                                              "%s name=it ! fakesink",
      remembering[__i__]);
  g_autoptr (GstElement) pipeline = element_new (launch);
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (pipeline), "it");
  g_autoptr (GPtrArray) inputs = record_pad (element->sinkpads->data);
  g_autoptr (GPtrArray) outputs = record_pad (element->srcpads->data);

  for (int seek = 0; seek < 4; seek++) {
    g_autoptr (Rig) fresh = rig_new (remembering[__i__], &info);
    GstVideoInfo out = rig_output_info (fresh);
    GstClockTime end = (seek + 2) * GST_SECOND;

    gst_element_set_state (pipeline, GST_STATE_PAUSED);
    gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
    fail_unless (
        gst_element_seek (pipeline, seek % 2 ? -1 : 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
            GST_SEEK_TYPE_SET, end - HISTORY * FRAME_DURATION, GST_SEEK_TYPE_SET, end));
    play_to_end (pipeline);

    fail_unless (outputs->len >= HISTORY && outputs->len == inputs->len);
    for (guint i = 0; i < inputs->len; i++) {
      g_autoptr (GBytes) got = pixels_of (outputs->pdata[i], &out);
      g_autoptr (GBytes) expected = rig_process (fresh, gst_buffer_ref (inputs->pdata[i]));
      fail_unless (g_bytes_equal (got, expected), "seek %d, frame %u", seek, i);
    }
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

static int
count_threads (void)
{
  g_autoptr (GDir) tasks = g_dir_open ("/proc/self/task", 0, NULL);
  int count = 0;

  while (g_dir_read_name (tasks))
    count++;
  return count;
}

typedef struct {
  Rig *rig;
  GstBuffer *const *frames; /* HISTORY of them */
  GThread *thread;
} Stream;

static gpointer
play_stream (gpointer data)
{
  Stream *stream = data;

  for (int index = 0; index < HISTORY - 1; index++)
    gst_buffer_unref (rig_push (stream->rig, gst_buffer_ref (stream->frames[index])));
  return rig_process (stream->rig, gst_buffer_ref (stream->frames[HISTORY - 1]));
}

GST_START_TEST (sixteen_streams_match_their_solo_runs_on_shared_threads)
{
  /* Large enough to be split between threads. */
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, 642, 480);
  GstBuffer *frames[N_PIPELINES + HISTORY];
  Stream streams[N_PIPELINES];
  GBytes *together[N_PIPELINES];

  /* Frames are made beforehand, so that the threads spend their time in the elements. */
  for (guint index = 0; index < G_N_ELEMENTS (frames); index++)
    frames[index] = noisy_frame (&info, index);
  for (int i = 0; i < N_PIPELINES; i++)
    streams[i] =
        (Stream){ .rig = rig_new (modes[i % N_MODES].launch, &info), .frames = frames + i };
  for (int i = 0; i < N_PIPELINES; i++)
    streams[i].thread = g_thread_new ("stream", play_stream, &streams[i]);
  for (int i = 0; i < N_PIPELINES; i++)
    together[i] = g_thread_join (streams[i].thread);

  for (int i = 0; i < N_PIPELINES; i++) {
    g_autoptr (Rig) rig = streams[i].rig;
    g_autoptr (Rig) alone = rig_new (rig->launch, &info);
    g_autoptr (GBytes) solo = play_stream (&(Stream){ .rig = alone, .frames = frames + i });

    fail_unless (g_bytes_equal (together[i], solo), "%s", rig->launch);
    g_bytes_unref (together[i]);
  }
  for (guint index = 0; index < G_N_ELEMENTS (frames); index++)
    gst_buffer_unref (frames[index]);
}
GST_END_TEST

GST_START_TEST (threads_do_not_multiply_past_the_cores)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, 1280, 720);
  g_autoptr (GPtrArray) rigs = g_ptr_array_new_with_free_func ((GDestroyNotify) rig_free);
  g_autoptr (GstBuffer) frame = noisy_frame (&info, 0);
  int before = count_threads ();

  for (int i = 0; i < N_PIPELINES; i++) {
    g_ptr_array_add (rigs, rig_new (elements[i % N_ELEMENTS], &info));
    gst_buffer_unref (rig_push (rigs->pdata[i], gst_buffer_ref (frame)));
  }
  fail_unless (count_threads () - before <= (int) g_get_num_processors ());
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, history_is_dropped_only_when_the_stream_changes, 0, G_N_ELEMENTS (disturbances));
  tcase_add_loop_test (tests, seeks_forwards_and_backwards_start_afresh, 0, N_ELEMENTS);
  tcase_add_test (tests, sixteen_streams_match_their_solo_runs_on_shared_threads);
  tcase_add_test (tests, threads_do_not_multiply_past_the_cores);
}
