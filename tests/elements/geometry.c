/* SPDX-License-Identifier: MIT */
/* Regions and contours on each of their ways to an application, and through changes of geometry. */
#include <math.h>
#include <relax/relax.h>

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include "rig.h"

#define FRAMES 3
#define BOTH \
  "relaxedge contours=true output=passthrough ! lbpsegment regions=true output=passthrough"

static gconstpointer
get_array (GstBuffer *buffer, RelaxKind kind, const gchar *name, gsize item_size, int *count)
{
  const GValue *value = gst_structure_get_value (get_meta (buffer, meta_names[kind]), name);
  gsize size;

  fail_unless (value && G_VALUE_HOLDS (value, G_TYPE_BYTES), "no %s", name);
  gconstpointer items = g_bytes_get_data (g_value_get_boxed (value), &size);
  *count = (int) (size / item_size);
  return items;
}

/* These two fail the test unless there are as many as expected. */
static const RelaxRegion *
get_regions (GstBuffer *buffer, int expected)
{
  int count;
  const RelaxRegion *regions =
      get_array (buffer, RELAX_KIND_SEGMENTS, "regions", sizeof *regions, &count);

  fail_unless_equals_int (count, expected);
  return regions;
}

static const RelaxContour *
get_contours (GstBuffer *buffer, int expected)
{
  int count;
  const RelaxContour *contours =
      get_array (buffer, RELAX_KIND_EDGES, "contours", sizeof *contours, &count);

  fail_unless_equals_int (count, expected);
  return contours;
}

static const RelaxPoint *
get_points (GstBuffer *buffer, RelaxKind kind, int first, int count)
{
  int n_points;
  const RelaxPoint *points = get_array (buffer, kind, "points", sizeof *points, &n_points);

  fail_unless (first >= 0 && count > 0 && first + count <= n_points);
  return points + first;
}

static void
assert_box (int x, int y, int width, int height, GstVideoRectangle box)
{
  fail_unless (x == box.x && y == box.y && width == box.w && height == box.h,
      "%dx%d at %d,%d is not %dx%d at %d,%d", width, height, x, y, box.w, box.h, box.x, box.y);
}

/* Positive if the points go clockwise. */
static double
area_within (const RelaxPoint *points, int count)
{
  double twice = 0;

  for (int i = 0, before = count - 1; i < count; before = i++)
    twice += points[before].x * points[i].y - points[i].x * points[before].y;
  return twice / 2;
}

static void
assert_region (GstBuffer *buffer, const RelaxRegion *region, GstVideoRectangle box)
{
  const RelaxPoint *outline =
      get_points (buffer, RELAX_KIND_SEGMENTS, region->first_point, region->n_points);

  assert_box (region->x, region->y, region->width, region->height, box);
  fail_unless_equals_int (region->area, box.w * box.h);
  fail_unless (hypot (region->cx - box.x - box.w / 2.0, region->cy - box.y - box.h / 2.0) < 0.001);
  fail_unless (area_within (outline, region->n_points) == region->area);
}

/* Corners are rounded, and in an interlaced frame only the upright sides are known closely. */
static void
assert_contour (GstBuffer *buffer, const RelaxContour *contour, GstVideoRectangle box)
{
  const RelaxPoint *points =
      get_points (buffer, RELAX_KIND_EDGES, contour->first_point, contour->n_points);
  double worst = 0;
  int close = 0;

  for (int i = 0; i < contour->n_points; i++) {
    const double off = fabs (fmax (fabs (points[i].x - box.x - box.w / 2.0) - box.w / 2.0,
        fabs (points[i].y - box.y - box.h / 2.0) - box.h / 2.0));

    worst = fmax (worst, off);
    close += off < 0.1;
  }
  fail_unless (worst < 1.5 && close > contour->n_points / 3, "%g, %d close", worst, close);
  fail_unless (contour->strength > 0.5 && contour->strength <= 1);
  /* With the brighter side on the right, a bright thing is rounded clockwise. */
  fail_unless (!contour->closed || area_within (points, contour->n_points) > 0.9 * box.w * box.h);
}

static GstVideoRectangle
thing_in_frame (int thing, int index)
{
  GstVideoRectangle box = things[thing];

  box.x += THING_SPEED * index;
  return box;
}

static void
assert_roi_meta (GstBuffer *buffer, const RelaxRegion *region, GstVideoRectangle box)
{
  const GstVideoRegionOfInterestMeta *meta =
      gst_buffer_get_video_region_of_interest_meta_id (buffer, (gint) region->id);

  fail_unless (meta);
  assert_box (meta->x, meta->y, meta->w, meta->h, box);
  fail_unless_equals_string (g_quark_to_string (meta->roi_type), "class-1");
}

static void
assert_described (const GstStructure *message, int thing, const RelaxRegion *region)
{
  const GValue *list = gst_structure_get_value (message, "regions");
  g_autoptr (GstStructure) expected = gst_structure_new ("region", "id", G_TYPE_UINT64, region->id,
      "class", G_TYPE_INT, region->class_id, "x", G_TYPE_INT, region->x, "y", G_TYPE_INT, region->y,
      "width", G_TYPE_INT, region->width, "height", G_TYPE_INT, region->height, "area", G_TYPE_INT,
      region->area, "cx", G_TYPE_DOUBLE, region->cx, "cy", G_TYPE_DOUBLE, region->cy, "mean",
      G_TYPE_DOUBLE, region->mean, "age", G_TYPE_INT, region->age, NULL);

  fail_unless_equals_int (gst_value_array_get_size (list), N_THINGS);
  fail_unless (gst_structure_is_equal (
      gst_value_get_structure (gst_value_array_get_value (list, thing)), expected));
}

#ifdef HAVE_ANALYTICS
static void
assert_tracked (GstBuffer *buffer, const RelaxRegion *region, GstVideoRectangle expected)
{
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsMtd box, track;
  int matches = 0;

  for (gpointer position = NULL; gst_analytics_relation_meta_iterate (
           relations, &position, gst_analytics_od_mtd_get_mtd_type (), &box);) {
    GstClockTime first_seen, last_seen;
    gint x, y, width, height;
    gboolean lost;
    guint64 id;

    fail_unless (gst_analytics_relation_meta_get_direct_related (relations, box.id,
        GST_ANALYTICS_REL_TYPE_RELATE_TO, gst_analytics_tracking_mtd_get_mtd_type (), NULL,
        &track));
    gst_analytics_tracking_mtd_get_info (&track, &id, &first_seen, &last_seen, &lost);
    if (id != region->id)
      continue;
    matches++;
    gst_analytics_od_mtd_get_location (&box, &x, &y, &width, &height, NULL);
    assert_box (x, y, width, height, expected);
    fail_unless_equals_string (
        g_quark_to_string (gst_analytics_od_mtd_get_obj_type (&box)), "class-1");
    fail_unless (first_seen == 0 && last_seen == GST_BUFFER_PTS (buffer) && !lost);
  }
  fail_unless_equals_int (matches, 1);
}
#endif

GST_START_TEST (regions_reach_every_meta_and_the_bus)
{
  static const gchar *const outputs[] = { "labels", "overlay", "cutout" };
  g_autofree gchar *launch = g_strconcat (
      "lbpsegment regions=true classes=2 post-messages=true output=", outputs[__i__], NULL);
  g_autoptr (Rig) rig = rig_new_in_format (launch, GST_VIDEO_FORMAT_I420);

  for (int index = 0; index < FRAMES; index++) {
    g_autoptr (GstBuffer) output = rig_push (rig, things_frame (&rig->info, index));
    g_autoptr (GstMessage) message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT);
    const RelaxRegion *region = get_regions (output, N_THINGS);

    fail_if (gst_structure_has_field (get_meta (output, meta_names[1]), "labels"));
    fail_unless_equals_int (
        gst_buffer_get_n_meta (output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), N_THINGS);
    for (int thing = 0; thing < N_THINGS; thing++, region++) {
      fail_unless ((int) region->id == thing + 1 && region->age == index + 1);
      assert_region (output, region, thing_in_frame (thing, index));
      assert_roi_meta (output, region, thing_in_frame (thing, index));
      assert_described (gst_message_get_structure (message), thing, region);
#ifdef HAVE_ANALYTICS
      assert_tracked (output, region, thing_in_frame (thing, index));
#endif
    }
  }
}
GST_END_TEST

GST_START_TEST (an_empty_scene_has_empty_arrays)
{
  static const Quarters blank = { 0x808080, 0x808080, 0x808080, 0x808080 };
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, SCENE_WIDTH, SCENE_HEIGHT);
  g_autoptr (GstBuffer) output =
      play_through (BOTH " ! videoscale ! video/x-raw,width=64 ! identity",
          quarters_frame (&info, blank, 2, 0), NULL);

  get_regions (output, 0);
  get_contours (output, 0);
}
GST_END_TEST

GST_START_TEST (the_meta_comes_and_goes_with_the_property)
{
  g_autoptr (Rig) rig = rig_new_in_format (elements[__i__], GST_VIDEO_FORMAT_I420);

  for (int index = 0; index < 4; index++) {
    g_object_set (rig->element, __i__ ? "regions" : "contours", index % 2, NULL);
    g_autoptr (GstBuffer) output = rig_push (rig, things_frame (&rig->info, 0));

    if (index % 2 == 0)
      fail_if (gst_buffer_get_custom_meta (output, meta_names[__i__]));
    else if (__i__)
      assert_region (output, get_regions (output, N_THINGS), things[0]);
    else
      assert_contour (output, get_contours (output, N_THINGS), things[0]);
  }
}
GST_END_TEST

/* Each with where the larger thing lands, and how many things stay in view. */
static const struct {
  const gchar *launch;
  GstVideoRectangle box;
  int count;
} changes[] = {
  { "identity", { 16, 20, 32, 24 }, 2 },
  { "videoconvert ! video/x-raw,format=RGB", { 16, 20, 32, 24 }, 2 },
  { "videoscale add-borders=false ! video/x-raw,width=64,height=24", { 8, 5, 16, 6 }, 2 },
  { "videoscale ! video/x-raw,width=192,height=144", { 24, 30, 48, 36 }, 2 },
#if GST_CHECK_VERSION(1, 28, 0)
  { "videocrop left=10 top=4 right=60", { 6, 16, 32, 24 }, 1 },
  { "videobox left=-8", { 24, 20, 32, 24 }, 2 },
  { "videoflip method=horizontal-flip", { 80, 20, 32, 24 }, 2 },
  { "videoflip method=clockwise", { 52, 16, 24, 32 }, 2 },
  { "videoflip method=upper-left-diagonal", { 20, 16, 24, 32 }, 2 },
#endif
};

GST_START_TEST (regions_and_contours_follow_the_picture)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, SCENE_WIDTH, SCENE_HEIGHT);
  g_autofree gchar *launch =
      g_strdup_printf (BOTH " classes=2 ! %s ! identity", changes[__i__].launch);
  g_autoptr (GstBuffer) output = play_through (launch, things_frame (&info, 0), NULL);
  const RelaxRegion *region = get_regions (output, changes[__i__].count);
  const RelaxContour *contour = get_contours (output, changes[__i__].count);

  assert_region (output, region, changes[__i__].box);
  fail_unless (contour->closed);
  assert_contour (output, contour, changes[__i__].box);
}
GST_END_TEST

#if GST_CHECK_VERSION(1, 28, 0)
GST_START_TEST (a_crop_through_a_thing_trims_its_box_and_opens_its_contour)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, SCENE_WIDTH, SCENE_HEIGHT);
  g_autoptr (GstBuffer) output =
      play_through (BOTH " ! videocrop left=24 right=60", things_frame (&info, 0), NULL);
  const RelaxRegion *region = get_regions (output, 1);
  const RelaxContour *contour = get_contours (output, 1);

  assert_box (
      region->x, region->y, region->width, region->height, (GstVideoRectangle){ 0, 20, 24, 24 });
  fail_if (contour->closed);
  assert_contour (output, contour, (GstVideoRectangle){ -8, 20, 32, 24 });
}
GST_END_TEST
#endif

GST_START_TEST (an_roi_and_its_findings_are_in_the_pixels_of_the_whole_frame)
{
  static const GstVideoInterlaceMode ways[] = { GST_VIDEO_INTERLACE_MODE_PROGRESSIVE,
    GST_VIDEO_INTERLACE_MODE_INTERLEAVED, GST_VIDEO_INTERLACE_MODE_ALTERNATE };
  GstVideoInfo info =
      interlaced_info (GST_VIDEO_FORMAT_GRAY8, ways[__i__], SCENE_WIDTH, SCENE_HEIGHT);
  GstVideoInfo drawn =
      video_info (GST_VIDEO_FORMAT_GRAY8, SCENE_WIDTH, GST_VIDEO_INFO_FIELD_HEIGHT (&info));
  g_autoptr (Rig) edges =
      rig_new ("relaxedge contours=true output=passthrough roi=\"60,46 120,90\"", &info);
  g_autoptr (Rig) segments = rig_new ("lbpsegment regions=true roi=\"60,46 120,90\"", &info);
  g_autoptr (GstBuffer) output = rig_push (segments, rig_push (edges, things_frame (&drawn, 0)));

  const RelaxRegion *region = get_regions (output, 1);
  GstVideoRectangle box = things[1];

  /* Only the top field is seen, so the thing's last row could go either way. */
  if (info.interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED && region->height == box.h - 1)
    box.h--;
  assert_region (output, region, box);

  int count;
  const RelaxContour *contours =
      get_array (output, RELAX_KIND_EDGES, "contours", sizeof *contours, &count);
  fail_unless (count > 0 && contours[0].closed);
  assert_contour (output, &contours[0], things[1]);
  for (int i = 1; i < count; i++)
    fail_unless (get_points (output, RELAX_KIND_EDGES, contours[i].first_point, 1)->x > 60);
}
GST_END_TEST

GST_START_TEST (min_area_is_in_the_pixels_of_the_whole_frame)
{
  const GstVideoInfo info = interlaced_info (
      GST_VIDEO_FORMAT_GRAY8, GST_VIDEO_INTERLACE_MODE_ALTERNATE, SCENE_WIDTH, SCENE_HEIGHT);
  GstVideoInfo drawn =
      video_info (GST_VIDEO_FORMAT_GRAY8, SCENE_WIDTH, GST_VIDEO_INFO_FIELD_HEIGHT (&info));
  g_autofree gchar *launch =
      g_strdup_printf ("lbpsegment regions=true min-area=%d", things[1].w * things[1].h + __i__);
  g_autoptr (Rig) rig = rig_new (launch, &info);
  g_autoptr (GstBuffer) output = rig_push (rig, things_frame (&drawn, 0));

  get_regions (output, N_THINGS - __i__);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, regions_reach_every_meta_and_the_bus, 0, 3);
  tcase_add_test (tests, an_empty_scene_has_empty_arrays);
  tcase_add_loop_test (tests, the_meta_comes_and_goes_with_the_property, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, regions_and_contours_follow_the_picture, 0, G_N_ELEMENTS (changes));
#if GST_CHECK_VERSION(1, 28, 0)
  tcase_add_test (tests, a_crop_through_a_thing_trims_its_box_and_opens_its_contour);
#endif
  tcase_add_loop_test (tests, an_roi_and_its_findings_are_in_the_pixels_of_the_whole_frame, 0, 3);
  tcase_add_loop_test (tests, min_area_is_in_the_pixels_of_the_whole_frame, 0, 2);
}
