/* SPDX-License-Identifier: MIT */
/* Which caps are agreed on, from either side, and what the allocation query offers. */
#include <relax/relax.h>

#include "rig.h"

/* The nearest to the input. */
static GstVideoFormat
with_alpha (GstVideoFormat input, gboolean may_be_planar)
{
  switch (input) {
    case GST_VIDEO_FORMAT_I420:
    case GST_VIDEO_FORMAT_YV12:
    case GST_VIDEO_FORMAT_NV12:
    case GST_VIDEO_FORMAT_NV21:
    case GST_VIDEO_FORMAT_A420:
      return may_be_planar ? GST_VIDEO_FORMAT_A420 : GST_VIDEO_FORMAT_AYUV;
    case GST_VIDEO_FORMAT_RGBx:
    case GST_VIDEO_FORMAT_RGBA:
      return GST_VIDEO_FORMAT_RGBA;
    case GST_VIDEO_FORMAT_BGRx:
    case GST_VIDEO_FORMAT_BGRA:
      return GST_VIDEO_FORMAT_BGRA;
    case GST_VIDEO_FORMAT_xBGR:
    case GST_VIDEO_FORMAT_ABGR:
      return GST_VIDEO_FORMAT_ABGR;
    default:
      return gst_video_format_get_info (input)->unpack_format;
  }
}

static GstVideoFormat
expected_format (const Mode *mode, GstVideoFormat input)
{
  const gboolean painted = !g_str_has_suffix (mode->launch, "passthrough");

  if (mode->product == MAKES_LAYER)
    return with_alpha (input, g_str_has_suffix (mode->launch, "cutout"));
  if (mode->product == MAKES_PICTURE)
    return input == GST_VIDEO_FORMAT_RGB8P && painted ? GST_VIDEO_FORMAT_ARGB : input;
  return mode->product == MAKES_LABELS ? GST_VIDEO_FORMAT_RGB8P : GST_VIDEO_FORMAT_GRAY8;
}

GST_START_TEST (every_format_works_in_every_mode)
{
  g_autoptr (Rig) rig = rig_new_in_format (modes[__i__].launch, GST_VIDEO_FORMAT_I420);

  for (const GstVideoFormat *format = input_formats (); *format; format++) {
    GstVideoInfo in = video_info (*format, 67, 45);
    in.par_n = 4;
    in.par_d = 3;
    rig_change_caps (rig, &in);
    g_autoptr (GstBuffer) buffer = rig_push (rig, noisy_frame (&in, 3));
    GstVideoInfo out = rig_output_info (rig);

    fail_unless_equals_int (out.finfo->format, expected_format (&modes[__i__], *format));
    fail_unless (out.width == in.width && out.height == in.height && out.fps_n == in.fps_n &&
                 out.par_n == in.par_n && out.par_d == in.par_d);
    fail_unless_equals_uint64 (gst_buffer_get_size (buffer), out.size);
    fail_unless_equals_clocktime (GST_BUFFER_PTS (buffer), 3 * FRAME_DURATION);
    fail_unless_equals_clocktime (GST_BUFFER_DURATION (buffer), FRAME_DURATION);
  }
}
GST_END_TEST

GST_START_TEST (maps_do_not_inherit_colorimetry)
{
  g_autoptr (Rig) rig = rig_new_in_format ("relaxedge", GST_VIDEO_FORMAT_I420);

  fail_unless_equals_int (rig->info.colorimetry.range, GST_VIDEO_COLOR_RANGE_16_235);
  fail_unless_equals_int (rig_output_info (rig).colorimetry.range, GST_VIDEO_COLOR_RANGE_0_255);
}
GST_END_TEST

/* Plays one frame of a launch line with an element named "it", and returns the pad's format. */
static GstVideoFormat
negotiated_format (const gchar *launch, const gchar *pad_name)
{
  g_autoptr (GstElement) pipeline = element_new (launch);
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (pipeline), "it");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, pad_name);
  GstVideoInfo info;

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  fail_unless_equals_int (
      gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE), GST_STATE_CHANGE_SUCCESS);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  fail_unless (gst_video_info_from_caps (&info, caps));
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return GST_VIDEO_INFO_FORMAT (&info);
}

static const struct {
  const gchar *downstream;
  GstVideoFormat format;
} label_choices[] = {
  { "identity", GST_VIDEO_FORMAT_RGB8P },
  { "video/x-raw,width=64", GST_VIDEO_FORMAT_RGB8P },
  { "videoconvert ! video/x-raw,format=RGB8P", GST_VIDEO_FORMAT_RGB8P },
  { "videoconvert ! video/x-raw,format=I420", GST_VIDEO_FORMAT_BGRx },
  { "videoconvert ! video/x-raw,format={RGB,GRAY8}", GST_VIDEO_FORMAT_BGRx },
  { "video/x-raw,format={RGB8P,GRAY8}", GST_VIDEO_FORMAT_RGB8P },
  { "video/x-raw,format=GRAY8", GST_VIDEO_FORMAT_GRAY8 },
  { "video/x-raw,format={v210,GRAY8}", GST_VIDEO_FORMAT_v210 },
  { "video/x-raw,format={GRAY8,RGB8P}", GST_VIDEO_FORMAT_GRAY8 },
  { "queue ! videoconvert ! video/x-raw,format=GRAY8", GST_VIDEO_FORMAT_GRAY8 },
};

GST_START_TEST (labels_are_ids_for_programs_and_colors_for_the_rest)
{
  g_autofree gchar *launch = g_strdup_printf (
      "videotestsrc ! lbpsegment name=it ! %s ! fakesink", label_choices[__i__].downstream);

  fail_unless_equals_int (negotiated_format (launch, "src"), label_choices[__i__].format);
}
GST_END_TEST

GST_START_TEST (the_palette_shows_each_label_in_its_color)
{
  g_autoptr (Rig) rig = rig_new_in_format ("lbpsegment", GST_VIDEO_FORMAT_GRAY8);
  GstVideoInfo indexed = rig_output_info (rig);
  GstVideoInfo argb = video_info (GST_VIDEO_FORMAT_ARGB, SCENE_WIDTH, SCENE_HEIGHT);
  g_autoptr (GstBuffer) shown =
      convert (rig_push (rig, noisy_frame (&rig->info, 0)), &indexed, &argb);
  guint32 last_pixel;

  gst_buffer_extract (shown, argb.size - sizeof last_pixel, &last_pixel, sizeof last_pixel);
  fail_unless_equals_int_hex (
      GUINT32_FROM_BE (last_pixel), relax_label_color (RELAX_KIND_SEGMENTS, 3));
}
GST_END_TEST

/* Takes `buffer`. The top left quarter must show the colour of class 0, which is blue. */
static void
assert_shows_first_class (
    GstBuffer *buffer, const GstVideoInfo *info, int tolerance, const gchar *name)
{
  GstVideoInfo argb = video_info (GST_VIDEO_FORMAT_ARGB, info->width, info->height);
  g_autoptr (GstBuffer) shown = convert (buffer, info, &argb);
  const guint32 expected = relax_label_color (RELAX_KIND_SEGMENTS, 0);
  guint8 pixel[4];

  gst_buffer_extract (
      shown, (gsize) 4 * (info->height / 4 * info->width + info->width / 4), pixel, 4);
  for (int c = 0; c < 4; c++)
    fail_unless (ABS (pixel[c] - (guint8) (expected >> (24 - 8 * c))) <= tolerance, "%s shows %08x",
        name, GST_READ_UINT32_BE (pixel));
}

GST_START_TEST (labels_have_their_colors_in_every_format_that_has_colors)
{
  GstVideoInfo in = video_info (GST_VIDEO_FORMAT_v210, SCENE_WIDTH, SCENE_HEIGHT);
  g_autoptr (GstBuffer) input = noisy_frame (&in, 0);

  for (const GstVideoFormat *format = input_formats (); *format; format++) {
    GstVideoInfo out = video_info (*format, SCENE_WIDTH, SCENE_HEIGHT);
    /* GStreamer's converter takes two bits of alpha for three quarters at the most. */
    if (GST_VIDEO_INFO_IS_GRAY (&out) ||
        (out.finfo->depth[0] == 10 && out.finfo->pixel_stride[0] == 4))
      continue;

    g_autoptr (Rig) rig = rig_new ("lbpsegment", NULL);
    if (GST_VIDEO_INFO_IS_YUV (&out))
      gst_video_colorimetry_from_string (&out.colorimetry, "bt709");
    gst_harness_set_sink_caps (rig->harness, gst_video_info_to_caps (&out));
    gst_harness_set_src_caps (rig->harness, gst_video_info_to_caps (&in));
    assert_shows_first_class (rig_push (rig, gst_buffer_ref (input)), &out,
        out.finfo->depth[0] < 8 ? 8 : 5, out.finfo->name);
  }
}
GST_END_TEST

static const gchar *const chains[] = {
  "videoconvert ! videocrop left=4", "videocrop left=4",
  "videoflip method=horizontal-flip ! videoflip method=horizontal-flip",
  "videoscale ! video/x-raw,width=64,height=48", "videobox left=-2", "compositor",
  "jpegenc ! jpegdec", "pngenc snapshot=false ! pngdec",
  "video/x-raw,format={YV12,I420,YUY2}", /* as an Xv screen has it */
};

GST_START_TEST (labels_show_in_color_behind_stock_elements)
{
  GstVideoInfo in = video_info (GST_VIDEO_FORMAT_I420, SCENE_WIDTH, SCENE_HEIGHT), out;
  g_autofree gchar *launch =
      g_strdup_printf ("lbpsegment ! %s ! videoconvert ! identity", chains[__i__]);
  GstHarness *harness = gst_harness_new_parse (launch);

  gst_harness_set_src_caps (harness, gst_video_info_to_caps (&in));
  fail_unless_equals_int (gst_harness_push (harness, noisy_frame (&in, 0)), GST_FLOW_OK);
  gst_harness_push_event (harness, gst_event_new_eos ());
  GstBuffer *output = gst_harness_pull (harness);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (harness->sinkpad);

  fail_unless (gst_video_info_from_caps (&out, caps));
  assert_shows_first_class (output, &out, 12, chains[__i__]);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (downstream_chooses_the_input_of_a_picture)
{
  fail_unless_equals_int (negotiated_format ("videotestsrc ! relaxedge name=it output=overlay ! "
                                             "video/x-raw,format=UYVY ! fakesink",
                              "sink"),
      GST_VIDEO_FORMAT_UYVY);
}
GST_END_TEST

GST_START_TEST (downstream_chooses_the_size_of_a_map_but_not_the_input_format)
{
  g_autoptr (Rig) rig = rig_new (elements[__i__], NULL);
  g_autoptr (GstCaps) fits = gst_caps_from_string ("video/x-raw,format=BGR,width=40,height=30");
  g_autoptr (GstCaps) too_wide = gst_caps_from_string ("video/x-raw,width=41");

  gst_harness_set_sink_caps_str (rig->harness, "video/x-raw,format=GRAY8,width=40,height=30");
  g_autoptr (GstCaps) offered = gst_pad_peer_query_caps (rig->harness->srcpad, NULL);
  fail_unless (gst_caps_can_intersect (offered, fits));
  fail_if (gst_caps_can_intersect (offered, too_wide));

  gst_harness_set_sink_caps_str (rig->harness, "video/x-raw,format=GRAY16_LE");
  g_autoptr (GstCaps) impossible = gst_pad_peer_query_caps (rig->harness->srcpad, NULL);
  fail_unless (gst_caps_is_empty (impossible));
}
GST_END_TEST

static gboolean
accepts (Rig *rig, const gchar *text)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);

  return gst_pad_peer_query_accept_caps (rig->harness->srcpad, caps);
}

GST_START_TEST (unusable_caps_are_refused)
{
  g_autoptr (Rig) rig = rig_new (modes[__i__].launch, NULL);

  fail_unless (accepts (rig, "video/x-raw,format=NV12,width=16384,height=16384,framerate=0/1"));
  fail_unless (accepts (rig, "video/x-raw,format=NV12,width=1,height=1,framerate=0/1"));
  fail_if (accepts (rig, "video/x-raw,format=NV12,width=16385,height=8,framerate=0/1"));
  fail_if (accepts (rig, "video/x-raw,format=NV12,width=8,height=16385,framerate=0/1"));
  fail_if (accepts (rig, "video/x-raw,format=ENCODED,width=8,height=8,framerate=0/1"));
  fail_if (accepts (rig, "video/x-raw(memory:NVMM),format=NV12,width=8,height=8,framerate=0/1"));
}
GST_END_TEST

/* With GRAY8 input, a map and a picture have the same caps. */
GST_START_TEST (any_output_can_follow_any_other)
{
  GstVideoFormat format = __i__ ? GST_VIDEO_FORMAT_GRAY8 : GST_VIDEO_FORMAT_I420;
  GstVideoInfo info = video_info (format, SCENE_WIDTH, SCENE_HEIGHT);

  for (int to = 0; to < N_MODES; to++) {
    g_auto (GStrv) target = g_strsplit (modes[to].launch, "=", 2);
    g_autoptr (GBytes) fresh = play_fresh (modes[to].launch, &info, 1, 1);

    for (int from = 0; from < N_MODES; from++) {
      if (!g_str_has_prefix (modes[from].launch, target[0]))
        continue;

      g_autofree gchar *before = g_strconcat (modes[from].launch, " warm-start=false", NULL);
      g_autoptr (Rig) rig = rig_new_in_format (before, format);
      g_bytes_unref (rig_play (rig, 0, 1));
      gst_util_set_object_arg (G_OBJECT (rig->element), "output", target[1]);
      g_autoptr (GBytes) switched = rig_play (rig, 1, 1);

      fail_unless_equals_int (
          rig_output_info (rig).finfo->format, expected_format (&modes[to], format));
      fail_unless (g_bytes_equal (switched, fresh), "%s to %s", before, target[1]);
    }
  }
}
GST_END_TEST

static GstPadProbeReturn
switch_to_overlay (GstPad *pad, GstPadProbeInfo *info, gpointer element)
{
  gst_util_set_object_arg (element, "output", "overlay");
  return GST_PAD_PROBE_REMOVE;
}

/* The source starts in I420, and an overlay can reach the sink only if it changes to GRAY8. */
GST_START_TEST (a_change_of_output_renegotiates_upstream)
{
  g_autoptr (GstElement) pipeline = element_new (
      "videotestsrc num-buffers=3 ! relaxedge name=it ! video/x-raw,format=GRAY8 ! fakesink");
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (pipeline), "it");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "src");

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, switch_to_overlay, element, NULL);
  play_to_end (pipeline);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (element->sinkpads->data);
  fail_unless_equals_string (
      gst_structure_get_string (gst_caps_get_structure (caps, 0), "format"), "GRAY8");
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

GST_START_TEST (an_unlinked_element_still_makes_its_own_format)
{
  g_autoptr (GstElement) element = element_new ("lbpsegment");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "src");
  GstHarness *harness = gst_harness_new_with_element (element, "sink", NULL);
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, SCENE_WIDTH, SCENE_HEIGHT);

  gst_harness_play (harness);
  gst_harness_set_src_caps (harness, gst_video_info_to_caps (&info));
  fail_unless_equals_int (gst_harness_push (harness, noisy_frame (&info, 0)), GST_FLOW_NOT_LINKED);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  fail_unless (gst_video_info_from_caps (&info, caps));
  fail_unless_equals_int (GST_VIDEO_INFO_FORMAT (&info), GST_VIDEO_FORMAT_RGB8P);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (upstream_is_offered_video_meta_but_not_crop_meta)
{
  g_autoptr (Rig) rig = rig_new (modes[__i__].launch, NULL);
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, SCENE_WIDTH, SCENE_HEIGHT);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);

  gst_harness_add_propose_allocation_meta (rig->harness, GST_VIDEO_META_API_TYPE, NULL);
  gst_harness_add_propose_allocation_meta (rig->harness, GST_VIDEO_CROP_META_API_TYPE, NULL);
  gst_harness_set_src_caps (rig->harness, gst_caps_ref (caps));
  fail_unless (gst_pad_peer_query (rig->harness->srcpad, query));
  fail_unless (gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL));
  fail_if (gst_query_find_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL));
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, every_format_works_in_every_mode, 0, N_MODES);
  tcase_add_test (tests, maps_do_not_inherit_colorimetry);
  tcase_add_loop_test (
      tests, labels_are_ids_for_programs_and_colors_for_the_rest, 0, G_N_ELEMENTS (label_choices));
  tcase_add_test (tests, the_palette_shows_each_label_in_its_color);
  tcase_add_test (tests, labels_have_their_colors_in_every_format_that_has_colors);
  tcase_add_loop_test (tests, labels_show_in_color_behind_stock_elements, 0, G_N_ELEMENTS (chains));
  tcase_add_test (tests, downstream_chooses_the_input_of_a_picture);
  tcase_add_loop_test (
      tests, downstream_chooses_the_size_of_a_map_but_not_the_input_format, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, unusable_caps_are_refused, 0, N_MODES);
  tcase_add_loop_test (tests, any_output_can_follow_any_other, 0, 2);
  tcase_add_test (tests, a_change_of_output_renegotiates_upstream);
  tcase_add_test (tests, an_unlinked_element_still_makes_its_own_format);
  tcase_add_loop_test (tests, upstream_is_offered_video_meta_but_not_crop_meta, 0, N_MODES);
}
