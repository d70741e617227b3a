/* SPDX-License-Identifier: MIT */
#include "rig.h"

#include <string.h>

/* Seconds. It only catches a hang: no test depends on how fast the machine is. */
#define HANG_TIMEOUT 300

const gchar *const elements[N_ELEMENTS] = { "relaxedge", "lbpsegment" };
const gchar *const meta_names[N_ELEMENTS] = { "GstRelaxEdgeMeta", "GstLbpSegmentMeta" };
const gchar *const remembering[N_ELEMENTS] = { "relaxedge output=probability", IN_DOUBT };

const Mode modes[N_MODES] = {
  { "relaxedge output=edges", MAKES_MAP },
  { "relaxedge output=probability", MAKES_MAP },
  { "relaxedge output=labels", MAKES_LABELS },
  { "relaxedge output=overlay", MAKES_PICTURE },
  { "relaxedge output=mask", MAKES_PICTURE },
  { "relaxedge output=passthrough", MAKES_PICTURE },
  { "relaxedge output=lines", MAKES_LAYER },
  { "lbpsegment output=labels", MAKES_LABELS },
  { "lbpsegment output=mean", MAKES_PICTURE },
  { "lbpsegment output=confidence", MAKES_MAP },
  { "lbpsegment output=overlay", MAKES_PICTURE },
  { "lbpsegment output=passthrough", MAKES_PICTURE },
  { "lbpsegment output=matte", MAKES_MAP },
  { "lbpsegment output=cutout", MAKES_LAYER },
};

GstElement *
element_new (const gchar *launch)
{
  g_autoptr (GError) error = NULL;
  GstElement *element = gst_parse_launch (launch, &error);

  fail_if (error, "%s: %s", launch, error ? error->message : "");
  return gst_object_ref_sink (element);
}

void
play_to_end (GstElement *pipeline)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
  fail_unless_equals_string (GST_MESSAGE_TYPE_NAME (message), "eos");
}

Rig *
rig_new (const gchar *launch, const GstVideoInfo *info)
{
  Rig *rig = g_new0 (Rig, 1);

  rig->launch = g_strdup (launch);
  rig->element = element_new (launch);
  rig->bus = gst_bus_new ();
  gst_element_set_bus (rig->element, rig->bus);
  rig->harness = gst_harness_new_with_element (rig->element, "sink", "src");
  if (info) {
    rig->info = *info;
    gst_harness_set_src_caps (rig->harness, gst_video_info_to_caps (info));
  }
  return rig;
}

Rig *
rig_new_in_format (const gchar *launch, GstVideoFormat format)
{
  GstVideoInfo info = video_info (format, SCENE_WIDTH, SCENE_HEIGHT);

  return rig_new (launch, &info);
}

void
rig_free (Rig *rig)
{
  GstMessage *complaint = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_WARNING | GST_MESSAGE_ERROR);

  fail_if (complaint, "%s",
      complaint ? gst_structure_to_string (gst_message_get_structure (complaint)) : "");
  gst_harness_teardown (rig->harness);
  gst_bus_set_flushing (rig->bus, TRUE);
  gst_object_unref (rig->element);
  gst_object_unref (rig->bus);
  g_free (rig->launch);
  g_free (rig);
}

void
rig_change_caps (Rig *rig, const GstVideoInfo *info)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);

  rig->info = *info;
  fail_unless (gst_harness_push_event (rig->harness, gst_event_new_caps (caps)));
}

GstVideoInfo
rig_output_info (Rig *rig)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  GstVideoInfo info;

  fail_unless (caps && gst_video_info_from_caps (&info, caps));
  return info;
}

GstBuffer *
rig_push (Rig *rig, GstBuffer *input)
{
  fail_unless_equals_int (gst_harness_push (rig->harness, input), GST_FLOW_OK);
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->harness), 1);
  return gst_harness_pull (rig->harness);
}

GBytes *
rig_process (Rig *rig, GstBuffer *input)
{
  g_autoptr (GstBuffer) output = rig_push (rig, input);
  GstVideoInfo info = rig_output_info (rig);

  return pixels_of (output, &info);
}

GBytes *
rig_play (Rig *rig, int first, int count)
{
  for (int index = first; index < first + count - 1; index++)
    gst_buffer_unref (rig_push (rig, noisy_frame (&rig->info, index)));
  return rig_process (rig, noisy_frame (&rig->info, first + count - 1));
}

GBytes *
play_fresh (const gchar *launch, const GstVideoInfo *info, int first, int count)
{
  Rig *rig = rig_new (launch, info);
  GBytes *pixels = rig_play (rig, first, count);

  rig_free (rig);
  return pixels;
}

GstBuffer *
play_through (const gchar *launch, GstBuffer *input, GstVideoInfo *out)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, SCENE_WIDTH, SCENE_HEIGHT);
  GstHarness *harness = gst_harness_new_parse (launch);

  gst_harness_set_src_caps (harness, gst_video_info_to_caps (&info));
  GstBuffer *output = gst_harness_push_and_pull (
      harness, input ? input : quarters_frame (&info, grey_quarters, 0, 0));
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (harness->sinkpad);

  fail_unless (output && (!out || gst_video_info_from_caps (out, caps)), "%s", launch);
  gst_harness_teardown (harness);
  return output;
}

void
rig_expect_message (Rig *rig, GstMessageType type, const gchar *text)
{
  g_autoptr (GstMessage) message = gst_bus_pop_filtered (rig->bus, type);
  g_autoptr (GError) error = NULL;

  fail_unless (message, "nothing on the bus says '%s'", text);
  gst_structure_get (gst_message_get_structure (message), "gerror", G_TYPE_ERROR, &error, NULL);
  fail_unless (strstr (error->message, text), "'%s' does not say '%s'", error->message, text);
}

GstStructure *
rig_stats (Rig *rig)
{
  GstStructure *stats;

  g_object_get (rig->element, "stats", &stats, NULL);
  return stats;
}

double
get_double (const GstStructure *structure, const gchar *field)
{
  double value = 0;

  fail_unless (gst_structure_get_double (structure, field, &value), "no %s", field);
  return value;
}

const GstStructure *
get_meta (GstBuffer *buffer, const gchar *name)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, name);

  fail_unless (meta, "no %s", name);
  return gst_custom_meta_get_structure (meta);
}

GstBuffer *
get_labels (const GstStructure *meta)
{
  return gst_value_get_buffer (gst_structure_get_value (meta, "labels"));
}

void
assert_holds (GstBuffer *buffer, GBytes *pixels)
{
  gst_check_buffer_data (buffer, g_bytes_get_data (pixels, NULL), g_bytes_get_size (pixels));
}

const GstVideoFormat *
input_formats (void)
{
  static GstVideoFormat formats[256];
  g_autoptr (GstElement) element = element_new (elements[0]);
  g_autoptr (GstCaps) caps =
      gst_pad_template_get_caps (gst_element_get_pad_template (element, "sink"));
  const GValue *names = gst_structure_get_value (gst_caps_get_structure (caps, 0), "format");

  for (guint i = 0; i < gst_value_list_get_size (names); i++)
    formats[i] =
        gst_video_format_from_string (g_value_get_string (gst_value_list_get_value (names, i)));
  return formats;
}

int
main (int argc, char **argv)
{
  /* The user's own presets, plugins and registry stay out of it. */
  g_setenv ("XDG_DATA_HOME", SCRATCH_DIR, TRUE);
  g_setenv ("GST_REGISTRY", SCRATCH_DIR "/registry.bin", TRUE);
  gst_check_init (&argc, &argv);

  /* Straight from the build: the registry's scanner could not load it under a sanitizer. */
  g_autoptr (GError) error = NULL;
  GstPlugin *plugin = gst_plugin_load_file (PLUGIN_FILE, &error);
  if (!plugin)
    g_error ("%s", error->message);
  gst_object_unref (plugin);

  g_autofree gchar *name = g_path_get_basename (argv[0]);
  Suite *suite = suite_create (name);
  TCase *tests = tcase_create (name);

  suite_add_tcase (suite, tests);
  tcase_set_timeout (tests, HANG_TIMEOUT);
  add_tests (tests);

  /* Nothing but TAP on standard output, so that Meson counts each test. */
  SRunner *runner = srunner_create (suite);
  srunner_set_tap (runner, "-");
  srunner_run_all (runner, CK_SILENT);
  int failures = srunner_ntests_failed (runner);
  srunner_free (runner);
  return failures > 0;
}
