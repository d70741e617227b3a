/* SPDX-License-Identifier: MIT */
/* What becomes of our metas downstream: in scalers, flips, encoders and other processes. */
#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include "rig.h"

#define BOTH "relaxedge output=passthrough ! lbpsegment output=passthrough"

static GBytes *
labels_of (GstBuffer *buffer, int element, const GstVideoInfo *size)
{
  const GstStructure *meta = get_meta (buffer, meta_names[element]);
  GstVideoInfo grey = video_info (GST_VIDEO_FORMAT_GRAY8, size->width, size->height);
  int width = 0, height = 0;

  gst_structure_get (meta, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, NULL);
  fail_unless (width == size->width && height == size->height, "%dx%d", width, height);
  fail_unless (gst_structure_has_field (meta, "sigma"));
  return pixels_of (get_labels (meta), &grey);
}

static const gchar *const changes[] = {
  "videoconvert ! video/x-raw,format=NV12",
  "videoscale method=nearest-neighbour ! video/x-raw,width=32,height=24",
  "videoscale method=nearest-neighbour ! video/x-raw,width=192,height=144",
#if GST_CHECK_VERSION(1, 28, 0)
  "videocrop left=30 top=10 right=2",
  "videobox left=30 bottom=20",
  "videoflip method=horizontal-flip",
  "videoflip method=vertical-flip",
  "videoflip method=clockwise",
  "videoflip method=counterclockwise",
  "videoflip method=rotate-180",
  "videoflip method=upper-left-diagonal",
  "videoflip method=upper-right-diagonal",
  "videocrop left=30 ! videoflip method=clockwise ! videoflip method=vertical-flip",
#endif
};

/* The share of the edges in `a` that have none of the same direction close by in `b`. */
static double
unmatched_edges (GBytes *a, GBytes *b, const GstVideoInfo *size)
{
  const guint8 *in_a = g_bytes_get_data (a, NULL), *in_b = g_bytes_get_data (b, NULL);
  int unmatched = 0;

  for (int i = 0; i < size->width * size->height; i++) {
    gboolean matched = in_a[i] == 0;

    for (int near = 0; near < 25; near++) {
      const int x = CLAMP (i % size->width + near % 5 - 2, 0, size->width - 1);
      const int y = CLAMP (i / size->width + near / 5 - 2, 0, size->height - 1);

      matched |= in_b[y * size->width + x] == in_a[i];
    }
    unmatched += !matched;
  }
  return (double) unmatched / (double) count_nonzero (a);
}

GST_START_TEST (labels_are_those_of_the_changed_picture)
{
  g_autofree gchar *before = g_strdup_printf (BOTH " ! %s ! identity", changes[__i__]);
  g_autofree gchar *after = g_strdup_printf ("%s ! " BOTH, changes[__i__]);
  GstVideoInfo size;
  g_autoptr (GstBuffer) followed = play_through (before, NULL, &size);
  g_autoptr (GstBuffer) fresh = play_through (after, NULL, &size);
  g_autoptr (GBytes) edges = labels_of (followed, 0, &size),
                     fresh_edges = labels_of (fresh, 0, &size);
  g_autoptr (GBytes) classes = labels_of (followed, 1, &size),
                     fresh_classes = labels_of (fresh, 1, &size);

  fail_unless (count_differences (classes, fresh_classes) == 0, "%s", changes[__i__]);
  fail_unless (unmatched_edges (edges, fresh_edges, &size) < 0.05, "%s", changes[__i__]);
  fail_unless (unmatched_edges (fresh_edges, edges, &size) < 0.05, "%s", changes[__i__]);
}
GST_END_TEST

GST_START_TEST (a_filter_that_tells_nothing_passes_the_last_meta_on)
{
  GstVideoInfo size;
  g_autoptr (GstBuffer) plain = play_through (BOTH, NULL, &size);
  g_autoptr (GstBuffer) filtered = play_through ("lbpsegment classes=2 output=passthrough ! " BOTH
                                                 " ! videoconvert ! edgetv ! relaxedge output=mask",
      NULL, &size);

  for (int element = 0; element < N_ELEMENTS; element++) {
    g_autoptr (GBytes) expected = labels_of (plain, element, &size),
                       got = labels_of (filtered, element, &size);

    fail_unless (g_bytes_equal (got, expected));
  }
}
GST_END_TEST

static GstPadProbeReturn
keep_labels (GstPad *pad, GstPadProbeInfo *info, gpointer kept)
{
  for (int element = 0; element < N_ELEMENTS; element++)
    g_ptr_array_add (
        kept, gst_buffer_ref (get_labels (get_meta (info->data, meta_names[element]))));
  return GST_PAD_PROBE_OK;
}

static const gchar *const users[] = {
  "videoflip method=clockwise ! fakesink",
  "videoflip method=horizontal-flip ! videoflip method=vertical-flip ! fakesink",
  "videoscale ! video/x-raw,width=64 ! fakesink",
  "videocrop left=200 ! videobox left=-8 ! fakesink",
  "tee name=t ! queue ! fakesink enable-last-sample=0 t. ! queue ! videoflip method=2 ! fakesink",
  /* These keep all that they are given. */
  "jpegenc ! appsink wait-on-eos=false",
  "rtpvrawpay ! appsink wait-on-eos=false",
};

GST_START_TEST (nothing_holds_a_label_map_once_its_frame_is_gone)
{
  g_autofree gchar *launch =
      g_strdup_printf ("videotestsrc num-buffers=3 ! video/x-raw,format=I420 ! " BOTH
                       " name=last ! %s sync=false enable-last-sample=false",
          users[__i__]);
  g_autoptr (GstElement) pipeline = element_new (launch);
  g_autoptr (GstElement) last = gst_bin_get_by_name (GST_BIN (pipeline), "last");
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);

  gst_pad_add_probe (last->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, keep_labels, kept, NULL);
  play_to_end (pipeline);
  fail_unless_equals_int (kept->len, 3 * N_ELEMENTS);
  for (guint i = 0; i < kept->len; i++)
    fail_unless (GST_MINI_OBJECT_REFCOUNT_VALUE (kept->pdata[i]) == 1, "%s", users[__i__]);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

#if GST_CHECK_VERSION(1, 24, 0)
GST_START_TEST (the_meta_is_serialised_with_a_byte_for_each_label)
{
  GstVideoInfo size;
  g_autoptr (GstBuffer) sent = play_through (
      "relaxedge output=passthrough contours=true ! lbpsegment regions=true attach-meta=true", NULL,
      &size);
  g_autoptr (GstBuffer) received = gst_buffer_new ();
  g_autoptr (GByteArray) wire = g_byte_array_new ();
  guint32 consumed;

  fail_unless (gst_meta_serialize_simple (
      &gst_buffer_get_custom_meta (sent, meta_names[__i__])->meta, wire));
  fail_unless (wire->len < SCENE_WIDTH * SCENE_HEIGHT + 4000);
  fail_unless (gst_meta_deserialize (received, wire->data, wire->len, &consumed));
  fail_unless (gst_structure_is_equal (
      get_meta (sent, meta_names[__i__]), get_meta (received, meta_names[__i__])));

  /* The first word is the length. */
  GST_WRITE_UINT32_LE (wire->data, wire->len - 1);
  fail_if (gst_meta_deserialize (received, wire->data, wire->len - 1, &consumed));
}
GST_END_TEST
#endif

#ifdef HAVE_ANALYTICS
static guint
count_entries (GstBuffer *buffer, GstAnalyticsMtdType type, GstAnalyticsMtd *last)
{
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsMtd entry;
  guint count = 0;

  for (gpointer position = NULL;
       gst_analytics_relation_meta_iterate (relations, &position, type, &entry); count++)
    *last = entry;
  return count;
}

#if GST_CHECK_VERSION(1, 28, 0)
GST_START_TEST (the_analytics_mask_follows_a_flip)
{
  GstVideoInfo size;
  g_autoptr (GstBuffer) output =
      play_through ("lbpsegment output=passthrough ! videoflip method=clockwise", NULL, &size);
  g_autoptr (GBytes) expected = labels_of (output, 1, &size);
  GstAnalyticsMtd mask = { 0 }, names = { 0 };
  guint width = 0, height = 0;

  fail_unless_equals_int (
      count_entries (output, gst_analytics_segmentation_mtd_get_mtd_type (), &mask), 1);
  fail_unless_equals_int (count_entries (output, gst_analytics_cls_mtd_get_mtd_type (), &names), 1);
  fail_unless_equals_int (gst_analytics_relation_meta_get_relation (mask.meta, mask.id, names.id),
      GST_ANALYTICS_REL_TYPE_N_TO_N);
  g_autoptr (GstBuffer) labels =
      gst_analytics_segmentation_mtd_get_mask (&mask, NULL, NULL, &width, &height);
  fail_unless (width == SCENE_HEIGHT && height == SCENE_WIDTH);
  assert_holds (labels, expected);
}
GST_END_TEST
#endif

GST_START_TEST (packets_keep_the_analytics_of_other_elements)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, SCENE_WIDTH, SCENE_HEIGHT);
  GstBuffer *input = quarters_frame (&info, grey_quarters, 0, 0);
  GstAnalyticsRelationMeta *relations = gst_buffer_add_analytics_relation_meta (input);
  GstAnalyticsMtd box, track;
  gint x = 0, y = 0, width = 0, height = 0;

  gst_analytics_relation_meta_add_od_mtd (
      relations, g_quark_from_static_string ("face"), 1, 2, 30, 40, 1, &box);
  gst_analytics_relation_meta_add_tracking_mtd (relations, 7, 0, &track);
  gst_analytics_relation_meta_set_relation (
      relations, GST_ANALYTICS_REL_TYPE_RELATE_TO, box.id, track.id);
  g_autoptr (GstBuffer) packet = play_through (BOTH " ! jpegenc", input, &info);

  fail_unless_equals_int (count_entries (packet, GST_ANALYTICS_MTD_TYPE_ANY, &track), 2);
  fail_unless_equals_int (count_entries (packet, gst_analytics_od_mtd_get_mtd_type (), &box), 1);
  gst_analytics_od_mtd_get_location (&box, &x, &y, &width, &height, NULL);
  fail_unless (x == 1 && y == 2 && width == 30 && height == 40);
  fail_unless_equals_int (gst_analytics_relation_meta_get_relation (box.meta, box.id, track.id),
      GST_ANALYTICS_REL_TYPE_RELATE_TO);
}
GST_END_TEST
#endif

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, labels_are_those_of_the_changed_picture, 0, G_N_ELEMENTS (changes));
  tcase_add_test (tests, a_filter_that_tells_nothing_passes_the_last_meta_on);
  tcase_add_loop_test (
      tests, nothing_holds_a_label_map_once_its_frame_is_gone, 0, G_N_ELEMENTS (users));
#if GST_CHECK_VERSION(1, 24, 0)
  tcase_add_loop_test (tests, the_meta_is_serialised_with_a_byte_for_each_label, 0, N_ELEMENTS);
#endif
#ifdef HAVE_ANALYTICS
#if GST_CHECK_VERSION(1, 28, 0)
  tcase_add_test (tests, the_analytics_mask_follows_a_flip);
#endif
  tcase_add_test (tests, packets_keep_the_analytics_of_other_elements);
#endif
}
