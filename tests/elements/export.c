/* SPDX-License-Identifier: MIT */
/* relaxexport: the exact text for known metas, and what the other elements make it write. */
#include <locale.h>
#include <math.h>
#include <relax/relax.h>
#include <string.h>

#include "rig.h"
#include "wellformed.h"

#define ANALYSERS "relaxedge contours=true output=passthrough ! lbpsegment regions=true"

static GstStructure *
add_meta (GstBuffer *frame, RelaxKind kind)
{
  GstStructure *fields =
      gst_custom_meta_get_structure (gst_buffer_add_custom_meta (frame, meta_names[kind]));

  gst_structure_set (
      fields, "width", G_TYPE_INT, SCENE_WIDTH, "height", G_TYPE_INT, SCENE_HEIGHT, NULL);
  return fields;
}

static void
set_array (GstStructure *fields, const gchar *name, gconstpointer items, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (items, size);

  gst_structure_set (fields, name, G_TYPE_BYTES, bytes, NULL);
}

/* It has no pixels, which the element has no use for. */
static GstBuffer *
known_frame (void)
{
  static const RelaxPoint points[] = { { 10, 20 }, { 41.004f, -0.5f }, { 1234.567f, 0.05f } };
  static const RelaxRegion region = { .id = 5000000000,
    .cx = 25.4204,
    .cy = 35,
    .mean = 1181.2,
    .class_id = 2,
    .x = 10,
    .y = 20,
    .width = 31,
    .height = 30,
    .area = 712,
    .age = 14,
    .n_points = 3 };
  static const RelaxContour contours[] = { { .n_points = 2, .strength = 0.93f, .closed = 1 },
    { .first_point = 2, .n_points = 1, .strength = 1 } };
  GstBuffer *frame = gst_buffer_new ();
  GstStructure *edges = add_meta (frame, RELAX_KIND_EDGES);
  GstStructure *segments = add_meta (frame, RELAX_KIND_SEGMENTS);

  set_array (edges, "contours", contours, sizeof contours);
  set_array (edges, "points", points, sizeof points);
  set_array (segments, "regions", &region, sizeof region);
  set_array (segments, "points", points, sizeof points);
  gst_structure_set (edges, "sigma", G_TYPE_DOUBLE, 9.0, "truncated", G_TYPE_BOOLEAN, TRUE, NULL);
  gst_structure_set (
      segments, "sigma", G_TYPE_DOUBLE, 1.5, "truncated", G_TYPE_BOOLEAN, FALSE, NULL);
  GST_BUFFER_PTS (frame) = 1233 * GST_MSECOND;
  return frame;
}

static const struct {
  const gchar *launch, *media_type;
  gboolean (*is_wellformed) (const gchar *text);
  const gchar *known_text;
} formats[] = {
  { "relaxexport", "application/x-ndjson", is_json_line,
      "{'pts':1.233,'width':128,'height':96,'stats':{'sigma':1.5,'truncated':true},"
      "'regions':[{'id':5000000000,'class':2,'x':10,'y':20,'width':31,'height':30,'area':712,"
      "'cx':25.42,'cy':35,'mean':1181.2,'age':14,'outline':[[10,20],[41,-0.5],[1234.57,0.05]]}],"
      "'contours':[{'closed':true,'strength':0.93,'points':[[10,20],[41,-0.5]]},"
      "{'closed':false,'strength':1,'points':[[1234.57,0.05]]}]}\n" },
  { "relaxexport format=svg", "image/svg+xml", is_xml,
      "<svg xmlns='http://www.w3.org/2000/svg' width='128' height='96' viewBox='0 0 128 96' "
      "data-truncated='true'>\n"
      "<g class='regions' fill-opacity='0.5'>\n"
      "<polygon id='region-5000000000' fill='#56b4e9' points='10,20 41,-0.5 1234.57,0.05'/>\n"
      "</g>\n"
      "<g class='ids' font-family='sans-serif' font-size='6' text-anchor='middle'>\n"
      "<text x='25.42' y='35' dy='0.35em'>5000000000</text>\n"
      "</g>\n"
      "<g class='contours' fill='none' stroke='black' stroke-linecap='round' "
      "stroke-linejoin='round'>\n"
      "<polygon data-strength='0.93' points='10,20 41,-0.5'/>\n"
      "<polyline data-strength='1' points='1234.57,0.05'/>\n"
      "</g>\n"
      "</svg>\n" },
};

/* Takes `output`. Double quotes become single ones, which are easier to read in C. */
static gchar *
text_of (GstBuffer *output, int format)
{
  const gsize size = gst_buffer_get_size (output);
  gchar *text = g_malloc0 (size + 1);

  gst_buffer_extract (output, 0, text, size);
  gst_buffer_unref (output);
  fail_unless (strlen (text) == size && formats[format].is_wellformed (text), "%.900s", text);
  return g_strdelimit (text, "\"", '\'');
}

#define assert_says(text, part) fail_unless (strstr (text, part), "%s lacks %s", text, part)

static void
use_decimal_comma (void)
{
  const gchar *folder = SCRATCH_DIR "/comma";
  const gchar *command[] = { "localedef", "--force", "--quiet",
    "--charmap=" SOURCE_DIR "/locale/charmap", "--inputfile=" SOURCE_DIR "/locale/comma", folder,
    NULL };

  fail_unless_equals_int (g_mkdir_with_parents (folder, 0700), 0);
  fail_unless (g_spawn_sync (
      NULL, (gchar **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
  g_setenv ("LOCPATH", SCRATCH_DIR, TRUE);
  fail_unless (setlocale (LC_NUMERIC, "comma"));
  fail_unless_equals_string (localeconv ()->decimal_point, ",");
}

GST_START_TEST (known_metas_give_known_text_despite_a_decimal_comma)
{
  use_decimal_comma ();
  g_autoptr (Rig) rig = rig_new_in_format (formats[__i__].launch, GST_VIDEO_FORMAT_GRAY8);
  GstBuffer *output = rig_push (rig, known_frame ());
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);

  fail_unless (
      gst_structure_has_name (gst_caps_get_structure (caps, 0), formats[__i__].media_type));
  fail_unless_equals_clocktime (GST_BUFFER_PTS (output), 1233 * GST_MSECOND);
  g_autofree gchar *text = text_of (output, __i__);
  fail_unless_equals_string (text, formats[__i__].known_text);
}
GST_END_TEST

GST_START_TEST (fields_that_an_application_adds_stay_data)
{
  g_autoptr (Rig) rig = rig_new_in_format ("relaxexport", GST_VIDEO_FORMAT_GRAY8);
  GstBuffer *frame = gst_buffer_new ();

  gst_structure_set (add_meta (frame, RELAX_KIND_EDGES), "note", G_TYPE_STRING,
      "\"},\\\n\u00e9\u2028", "gain", G_TYPE_DOUBLE, (double) INFINITY, "rate", GST_TYPE_INT_RANGE,
      1, 9, NULL);
  g_autofree gchar *text = text_of (rig_push (rig, frame), 0);
  fail_unless_equals_string (text,
      "{'pts':null,'width':128,'height':96,'stats':{'note':'\\u0022},\\u005c\\u000a\u00e9\\u2028',"
      "'gain':null,'rate':null},'regions':[],'contours':[]}\n");
}
GST_END_TEST

GST_START_TEST (points_that_are_missing_are_not_read)
{
  g_autoptr (Rig) rig = rig_new_in_format ("relaxexport", GST_VIDEO_FORMAT_GRAY8);
  GstBuffer *frame = known_frame ();

  for (int element = 0; element < N_ELEMENTS; element++)
    set_array ((GstStructure *) get_meta (frame, meta_names[element]), "points", &(RelaxPoint){ 0 },
        sizeof (RelaxPoint));
  g_autofree gchar *text = text_of (rig_push (rig, frame), 0);
  assert_says (text, "'regions':[],'contours':[]");
}
GST_END_TEST

GST_START_TEST (a_frame_without_a_meta_is_an_error_that_names_the_properties)
{
  g_autoptr (Rig) rig = rig_new_in_format ("relaxexport", GST_VIDEO_FORMAT_GRAY8);

  fail_unless_equals_int (gst_harness_push (rig->harness, gst_buffer_new ()), GST_FLOW_ERROR);
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->harness), 0);
  rig_expect_message (rig, GST_MESSAGE_ERROR, "regions=true on lbpsegment, contours=true on");
}
GST_END_TEST

GST_START_TEST (both_elements_reach_one_report)
{
  static const gchar *const parts[][3] = {
    { "'x':16,'y':20,'width':32,'height':24,'area':768,'cx':32,'cy':32,", "{'closed':true,",
        "'truncated':false,'edge-fraction':" },
    { "<polygon id='region-2'", "<polygon data-strength=", "viewBox='0 0 128 96'>" },
  };
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, SCENE_WIDTH, SCENE_HEIGHT);
  g_autofree gchar *launch = g_strconcat (ANALYSERS " ! ", formats[__i__].launch, NULL);
  g_autofree gchar *text = text_of (play_through (launch, things_frame (&info, 0), NULL), __i__);

  for (guint i = 0; i < G_N_ELEMENTS (parts[0]); i++)
    assert_says (text, parts[__i__][i]);
}
GST_END_TEST

GST_START_TEST (a_field_is_reported_at_the_size_of_its_frame)
{
  GstVideoInfo info = interlaced_info (
      GST_VIDEO_FORMAT_GRAY8, GST_VIDEO_INTERLACE_MODE_ALTERNATE, SCENE_WIDTH, 2 * SCENE_HEIGHT);
  g_autoptr (Rig) rig = rig_new ("relaxexport", &info);
  g_autofree gchar *text = text_of (rig_push (rig, known_frame ()), 0);

  assert_says (text, "'width':128,'height':192,");
}
GST_END_TEST

GST_START_TEST (too_many_regions_are_cut_and_the_report_says_so)
{
  const int dots = 65, pitch = 8, side = dots * pitch; /* along a side */
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, side, side);
  g_autoptr (Rig) finder =
      rig_new ("lbpsegment regions=true means=40,200 select=1 min-area=1 sigma=2", &info);
  g_autoptr (Rig) writer = rig_new ("relaxexport", &info);
  guint8 *pixels = g_malloc (info.size);
  int count = 0;

  for (int i = 0; i < (int) info.size; i++)
    pixels[i] =
        i % info.width % pitch >= pitch / 2 && i / info.width % pitch >= pitch / 2 ? 200 : 40;
  g_autofree gchar *text =
      text_of (rig_push (writer, rig_push (finder, gst_buffer_new_wrapped (pixels, info.size))), 0);
  for (const gchar *letter = text; *letter; letter++)
    count += *letter == '{';
  fail_unless_equals_int (count, RELAX_MAX_REGIONS + 2); /* with the line and its statistics */
  fail_unless (strstr (text, "'truncated':true"));
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, known_metas_give_known_text_despite_a_decimal_comma, 0, G_N_ELEMENTS (formats));
  tcase_add_test (tests, fields_that_an_application_adds_stay_data);
  tcase_add_test (tests, points_that_are_missing_are_not_read);
  tcase_add_test (tests, a_frame_without_a_meta_is_an_error_that_names_the_properties);
  tcase_add_loop_test (tests, both_elements_reach_one_report, 0, G_N_ELEMENTS (formats));
  tcase_add_test (tests, a_field_is_reported_at_the_size_of_its_frame);
  tcase_add_test (tests, too_many_regions_are_cut_and_the_report_says_so);
}
