/* SPDX-License-Identifier: MIT */
/* The `means` property of lbpsegment. */
#include "rig.h"

static void
assert_means (GstElement *element, const gchar *expected)
{
  g_autofree gchar *means = NULL;

  g_object_get (element, "means", &means, NULL);
  fail_unless_equals_string (means, expected);
}

static const gchar *const spellings[][2] = {
  { "40,128,220", "40,128,220" },
  { " < 40.1 , 3e4 > ", "40.1,30000" },
  { "#FF0000, 0,#00a0ff,65535", "#ff0000,0,#00a0ff,65535" },
  { "40 128\t220", "40,128,220" },
  { "40;128; 220;", "40,128,220" },
  { "40,128,", "40,128" },
  { "[40, 128]", "40,128" },
  { "('#0f0', \"#A1c\")", "#00ff00,#aa11cc" },
  { "0xff0000 0X00A0FF 0xff000080", "#ff0000,#00a0ff,#000080" },
  { "<>", "" },
  { "", "" },
  { NULL, "" },
};

GST_START_TEST (means_read_back_in_one_spelling)
{
  g_autoptr (GstElement) element = element_new ("lbpsegment means=1,2");

  g_object_set (element, "means", spellings[__i__][0], NULL);
  assert_means (element, spellings[__i__][1]);
}
GST_END_TEST

/* Each with what the message must say. */
static const gchar *const mistakes[][2] = {
  { "40", "not 1" },
  { "40,", "not 1" },
  { "40,green", "\"green\" is not" },
  { "-1,2", "\"-1\" is not" },
  { "1,65536", "\"65536\" is not" },
  { "+nan,1", "\"+nan\" is not" },
  { "40,12o,220", "\"12o\" is not" },
  { "#ff00000,1", "\"#ff00000\" is not" },
  { "#+f0000,1", "\"#+f0000\" is not" },
  { "#gg0000,1", "\"#gg0000\" is not" },
  { "0x80,1", "\"0x80\" is not" },
  { "+0x80,1", "\"+0x80\" is not" },
  { "0x80ff0000,1", "\"0x80ff0000\" is not" },
  { "#\xff%s,1", "%s\" is not" },
  { "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32",
      "not 33" },
};

GST_START_TEST (bad_means_while_playing_are_ignored_with_one_warning)
{
  g_autoptr (Rig) rig = rig_new_in_format ("lbpsegment means=1,2", GST_VIDEO_FORMAT_GRAY8);

  for (guint i = 0; i < G_N_ELEMENTS (mistakes); i++) {
    g_object_set (rig->element, "means", mistakes[i][0], NULL);
    g_bytes_unref (rig_play (rig, 0, 2));
    rig_expect_message (rig, GST_MESSAGE_WARNING, mistakes[i][1]);
    assert_means (rig->element, "1,2");
  }
}
GST_END_TEST

GST_START_TEST (bad_means_keep_the_element_from_starting_until_they_are_mended)
{
  g_autoptr (Rig) rig = rig_new_in_format ("lbpsegment", GST_VIDEO_FORMAT_GRAY8);

  gst_element_set_state (rig->element, GST_STATE_READY);
  g_object_set (rig->element, "means", "40,blue", NULL);
  for (int attempt = 0; attempt < 2; attempt++) {
    fail_unless_equals_int (
        gst_element_set_state (rig->element, GST_STATE_PLAYING), GST_STATE_CHANGE_FAILURE);
    rig_expect_message (rig, GST_MESSAGE_ERROR, "means=\"40,blue\": \"blue\" is not");
  }
  g_object_set (rig->element, "means", "40,#00f", NULL);
  fail_unless_equals_int (
      gst_element_set_state (rig->element, GST_STATE_PLAYING), GST_STATE_CHANGE_SUCCESS);
}
GST_END_TEST

static const struct {
  const gchar *launch;
  GstVideoFormat format;
  Quarters shades;
  int labels[4];
} fixed[] = {
  { "lbpsegment classes=2 means=220,40,160,100", GST_VIDEO_FORMAT_GRAY8,
      { 0x282828, 0x646464, 0xa0a0a0, 0xdcdcdc }, { 1, 3, 2, 0 } },
  { "lbpsegment means=56540,10280", GST_VIDEO_FORMAT_GRAY16_LE,
      { 0x282828, 0xdcdcdc, 0xdcdcdc, 0x282828 }, { 1, 0, 0, 1 } },
  { "lbpsegment color=true means=\"#30b870,128,#6878f4,#e05848\"", GST_VIDEO_FORMAT_I420,
      { 0xe05848, 0x30b870, 0x6878f4, 0x808080 }, { 3, 0, 2, 1 } },
  { "lbpsegment means=\"#ffff00,#0000ff\"", GST_VIDEO_FORMAT_RGB,
      { 0x0000ff, 0xffff00, 0x202020, 0xe0e0e0 }, { 1, 0, 1, 0 } },
};

GST_START_TEST (ids_follow_the_order_of_the_means)
{
  g_autoptr (Rig) rig = rig_new_in_format (fixed[__i__].launch, fixed[__i__].format);
  g_autoptr (GBytes) labels =
      rig_process (rig, quarters_frame (&rig->info, fixed[__i__].shades, 5, 0));

  for (int quarter = 0; quarter < 4; quarter++)
    fail_unless_equals_int (value_in_quarter (labels, quarter), fixed[__i__].labels[quarter]);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, means_read_back_in_one_spelling, 0, G_N_ELEMENTS (spellings));
  tcase_add_test (tests, bad_means_while_playing_are_ignored_with_one_warning);
  tcase_add_test (tests, bad_means_keep_the_element_from_starting_until_they_are_mended);
  tcase_add_loop_test (tests, ids_follow_the_order_of_the_means, 0, G_N_ELEMENTS (fixed));
}
