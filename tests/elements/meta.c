/* SPDX-License-Identifier: MIT */
/* What applications get beside the pixels: statistics, messages, our meta and upstream's. */
#include <math.h>

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include "rig.h"

/* Not a multiple of four, so that tight rows differ from GRAY8's usual ones. */
#define ODD_WIDTH 67

static GBytes *
expected_labels (int element, const GstVideoInfo *info)
{
  g_autofree gchar *launch = g_strconcat (elements[element], " output=labels", NULL);

  return play_fresh (launch, info, 0, 1);
}

GST_START_TEST (the_meta_has_the_labels_and_statistics_in_every_mode)
{
  int element = g_str_has_prefix (modes[__i__].launch, elements[1]);
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, ODD_WIDTH, SCENE_HEIGHT);
  g_autofree gchar *launch = g_strconcat (modes[__i__].launch, " attach-meta=true", NULL);
  g_autoptr (Rig) rig = rig_new (launch, &info);
  g_autoptr (GstBuffer) output = rig_push (rig, noisy_frame (&info, 0));
  g_autoptr (GstStructure) stats = rig_stats (rig);
  g_autoptr (GBytes) expected = expected_labels (element, &info);
  g_autoptr (GstStructure) meta = gst_structure_copy (get_meta (output, meta_names[element]));
  int width = 0;
  int height = 0;

  gst_structure_get (meta, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, NULL);
  fail_unless (width == ODD_WIDTH && height == SCENE_HEIGHT);
  assert_holds (get_labels (meta), expected);
  fail_unless_equals_int (gst_buffer_get_video_meta (get_labels (meta))->stride[0], ODD_WIDTH);
  gst_structure_set_name (meta, elements[element]);
  fail_unless (gst_structure_is_subset (meta, stats));
}
GST_END_TEST

GST_START_TEST (only_passthrough_attaches_the_meta_unasked)
{
  int element = g_str_has_prefix (modes[__i__].launch, elements[1]);
  g_autoptr (Rig) rig = rig_new_in_format (modes[__i__].launch, GST_VIDEO_FORMAT_I420);
  g_autoptr (GstBuffer) input = noisy_frame (&rig->info, 0);
  g_autoptr (GstBuffer) output = rig_push (rig, gst_buffer_ref (input));
  gboolean passthrough = g_str_has_suffix (rig->launch, "passthrough");

  fail_unless_equals_int (
      gst_buffer_get_custom_meta (output, meta_names[element]) != NULL, passthrough);
  fail_unless_equals_int (
      gst_buffer_peek_memory (output, 0) == gst_buffer_peek_memory (input, 0), passthrough);
  fail_if (gst_buffer_get_custom_meta (input, meta_names[element]));
  fail_if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT));
}
GST_END_TEST

GST_START_TEST (label_buffers_are_recycled_but_not_while_in_use)
{
  Rig *rig = rig_new_in_format ("lbpsegment output=passthrough", GST_VIDEO_FORMAT_GRAY8);
  g_autoptr (GBytes) expected = expected_labels (1, &rig->info);
  g_autoptr (GstBuffer) kept = rig_push (rig, noisy_frame (&rig->info, 0));
  GstBuffer *recycled = NULL;

  for (int index = 1; index < 4; index++) {
    static const Quarters black = { 0 };
    GstBuffer *output = rig_push (rig, quarters_frame (&rig->info, black, 0, index));
    GstBuffer *copy = gst_buffer_copy (output);
    GstBuffer *labels = get_labels (get_meta (copy, meta_names[1]));

    fail_unless (labels->pool && (!recycled || labels == recycled));
    recycled = labels;
    gst_buffer_unref (output);
    gst_buffer_unref (copy);
  }
  rig_free (rig);
  assert_holds (get_labels (get_meta (kept, meta_names[1])), expected);
}
GST_END_TEST

GST_START_TEST (upstream_meta_survives)
{
  static const gchar *color_tags[] = { GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_COLORSPACE_STR,
    NULL };
  g_autoptr (Rig) rig = rig_new_in_format (modes[__i__].launch, GST_VIDEO_FORMAT_I420);
  g_autoptr (GstBuffer) input = noisy_frame (&rig->info, 0);
  g_autoptr (GstCaps) clock = gst_caps_new_empty_simple ("timestamp/x-test");

  if (!gst_meta_get_info ("AboutColorMeta"))
    gst_meta_register_custom ("AboutColorMeta", color_tags, NULL, NULL, NULL);
  gst_buffer_add_custom_meta (input, "AboutColorMeta");
  gst_buffer_add_video_region_of_interest_meta (input, "face", 1, 2, 30, 40);
  gst_buffer_add_reference_timestamp_meta (input, clock, GST_SECOND, 0);
  g_autoptr (GstBuffer) output = rig_push (rig, gst_buffer_ref (input));

  GstVideoRegionOfInterestMeta *region = gst_buffer_get_video_region_of_interest_meta (output);
  fail_unless (region && region->x == 1 && region->y == 2 && region->w == 30 && region->h == 40);
  fail_unless (gst_buffer_get_reference_timestamp_meta (output, clock));
  fail_unless_equals_int (gst_buffer_get_custom_meta (output, "AboutColorMeta") != NULL,
      modes[__i__].product == MAKES_PICTURE);
}
GST_END_TEST

GST_START_TEST (a_crop_survives_unless_it_reaches_beyond_the_caps)
{
  g_autoptr (Rig) rig = rig_new_in_format (modes[__i__].launch, GST_VIDEO_FORMAT_I420);

  for (guint excess = 0; excess < 2; excess++) {
    g_autoptr (GstBuffer) input = noisy_frame (&rig->info, 0);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (input);

    crop->x = 8;
    crop->width = SCENE_WIDTH - 8 + excess;
    crop->height = 40;
    g_autoptr (GstBuffer) output = rig_push (rig, gst_buffer_ref (input));
    crop = gst_buffer_get_video_crop_meta (output);

    if (excess && !g_str_has_suffix (rig->launch, "passthrough"))
      fail_if (crop);
    else
      fail_unless (crop && crop->x == 8 && crop->height == 40);
  }
}
GST_END_TEST

static void
assert_time (const GstStructure *structure, const gchar *field, GstClockTime expected)
{
  GstClockTime time = 0;

  fail_unless (gst_structure_get_clock_time (structure, field, &time));
  fail_unless_equals_clocktime (time, expected);
}

GST_START_TEST (a_message_has_each_frames_statistics_and_times)
{
  g_autofree gchar *launch = g_strconcat (elements[__i__], " post-messages=true", NULL);
  g_autoptr (Rig) rig = rig_new_in_format (launch, GST_VIDEO_FORMAT_GRAY8);
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.time = GST_SECOND;
  segment.base = 2 * GST_SECOND;
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  for (int index = 0; index < 3; index++) {
    g_bytes_unref (rig_play (rig, index, 1));
    g_autoptr (GstMessage) message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT);
    g_autoptr (GstStructure) stats = rig_stats (rig);
    const GstStructure *posted = gst_message_get_structure (message);

    fail_unless (gst_structure_has_name (posted, elements[__i__]));
    fail_unless (gst_structure_is_subset (posted, stats));
    assert_time (posted, "timestamp", index * FRAME_DURATION);
    assert_time (posted, "stream-time", index * FRAME_DURATION + segment.time);
    assert_time (posted, "running-time", index * FRAME_DURATION + segment.base);
    assert_time (posted, "duration", FRAME_DURATION);
  }
}
GST_END_TEST

GST_START_TEST (edge_statistics_describe_the_frame)
{
  g_autoptr (Rig) rig = rig_new_in_format ("relaxedge", GST_VIDEO_FORMAT_GRAY8);
  g_autoptr (GBytes) edges = rig_play (rig, 0, 1);
  g_autoptr (GstStructure) stats = rig_stats (rig);
  int iterations = 0;

  fail_unless (fabs (get_double (stats, "sigma") / SCENE_NOISE - 1) < 0.2);
  fail_unless (gst_structure_get_int (stats, "iterations", &iterations) && iterations > 0);
  fail_unless (get_double (stats, "updates") > 0);
  fail_unless_equals_int (lround (get_double (stats, "edge-fraction") * SCENE_WIDTH * SCENE_HEIGHT),
      count_nonzero (edges));
}
GST_END_TEST

GST_START_TEST (statistics_give_the_motion_of_the_camera)
{
  g_autoptr (Rig) rig = rig_new_in_format (elements[__i__], GST_VIDEO_FORMAT_GRAY8);
  g_autoptr (GstStructure) stats = NULL;

  for (int frame = 0; frame < 2; frame++) {
    guint8 *pixels = g_malloc ((gsize) SCENE_WIDTH * SCENE_HEIGHT);

    for (int i = 0; i < SCENE_WIDTH * SCENE_HEIGHT; i++)
      pixels[i] = (guint8) (128 + 50 * sin ((i % SCENE_WIDTH - 3 * frame) / 9.0) +
                            50 * sin ((i / SCENE_WIDTH + 2 * frame) / 7.0));
    gst_buffer_unref (
        rig_push (rig, gst_buffer_new_wrapped (pixels, (gsize) SCENE_WIDTH * SCENE_HEIGHT)));
  }
  stats = rig_stats (rig);
  fail_unless (
      hypot (get_double (stats, "camera-x") - 3, get_double (stats, "camera-y") + 2) < 0.3);
  fail_unless (
      hypot (get_double (stats, "camera-roll"), get_double (stats, "camera-zoom")) < 0.005);
}
GST_END_TEST

static double
class_value (const GstStructure *stats, const gchar *field, guint id)
{
  const GValue *array = gst_structure_get_value (stats, field);

  fail_unless_equals_int (gst_value_array_get_size (array), 4);
  return g_value_get_double (gst_value_array_get_value (array, id));
}

GST_START_TEST (class_statistics_describe_the_frame)
{
  g_autoptr (Rig) rig = rig_new_in_format ("lbpsegment", GST_VIDEO_FORMAT_GRAY8);

  g_bytes_unref (rig_play (rig, 0, 3));
  g_autoptr (GstStructure) stats = rig_stats (rig);
  for (guint id = 0; id < 4; id++) {
    fail_unless (fabs (class_value (stats, "means", id) - (grey_quarters[id] & 0xff)) < 3);
    fail_unless (fabs (class_value (stats, "areas", id) - 0.25) < 0.02);
    fail_unless (class_value (stats, "sigmas", id) > 0);
    fail_unless (class_value (stats, "sigmas", id) < 1.5 * SCENE_NOISE);
  }
}
GST_END_TEST

#ifdef HAVE_ANALYTICS
GST_START_TEST (the_segmentation_meta_joins_upstreams_analytics)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, ODD_WIDTH, SCENE_HEIGHT);
  g_autofree gchar *launch = g_strconcat (elements[__i__], " attach-meta=true", NULL);
  g_autoptr (Rig) rig = rig_new (launch, &info);
  g_autoptr (GBytes) expected = expected_labels (__i__, &info);
  GstBuffer *input = noisy_frame (&info, 0);
  GstAnalyticsMtd found;
  gpointer position = NULL;

  gst_analytics_relation_meta_add_od_mtd (gst_buffer_add_analytics_relation_meta (input),
      g_quark_from_static_string ("face"), 1, 2, 30, 40, 1, &found);
  g_autoptr (GstBuffer) output = rig_push (rig, input);
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta (output);
  fail_unless_equals_int (gst_analytics_relation_get_length (relations), 3);
  fail_unless (gst_analytics_relation_meta_iterate (
      relations, &position, gst_analytics_segmentation_mtd_get_mtd_type (), &found));

  guint width = 0;
  guint height = 0;
  g_autoptr (GstBuffer) mask =
      gst_analytics_segmentation_mtd_get_mask (&found, NULL, NULL, &width, &height);
  fail_unless (width == ODD_WIDTH && height == SCENE_HEIGHT);
  fail_unless_equals_int (gst_analytics_segmentation_mtd_get_region_count (&found), __i__ ? 4 : 5);
  assert_holds (mask, expected);

  /* As segmentationoverlay looks for them. */
  GstAnalyticsMtd names;
  fail_unless (gst_analytics_relation_meta_get_direct_related (relations, found.id,
      GST_ANALYTICS_REL_TYPE_N_TO_N, gst_analytics_cls_mtd_get_mtd_type (), NULL, &names));
  fail_unless_equals_int (gst_analytics_cls_mtd_get_length (&names), __i__ ? 4 : 5);
  fail_unless_equals_string (g_quark_to_string (gst_analytics_cls_mtd_get_quark (&names, 2)),
      __i__ ? "class-2" : "edge-up");
}
GST_END_TEST
#endif

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, the_meta_has_the_labels_and_statistics_in_every_mode, 0, N_MODES);
  tcase_add_loop_test (tests, only_passthrough_attaches_the_meta_unasked, 0, N_MODES);
  tcase_add_test (tests, label_buffers_are_recycled_but_not_while_in_use);
  tcase_add_loop_test (tests, upstream_meta_survives, 0, N_MODES);
  tcase_add_loop_test (tests, a_crop_survives_unless_it_reaches_beyond_the_caps, 0, N_MODES);
  tcase_add_loop_test (tests, a_message_has_each_frames_statistics_and_times, 0, N_ELEMENTS);
  tcase_add_test (tests, edge_statistics_describe_the_frame);
  tcase_add_loop_test (tests, statistics_give_the_motion_of_the_camera, 0, N_ELEMENTS);
  tcase_add_test (tests, class_statistics_describe_the_frame);
#ifdef HAVE_ANALYTICS
  tcase_add_loop_test (tests, the_segmentation_meta_joins_upstreams_analytics, 0, N_ELEMENTS);
#endif
}
