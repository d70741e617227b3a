/* SPDX-License-Identifier: MIT */
/* The properties that take lists as text: `means`, `select` and `roi`. */
#include "rig.h"

/* Each as it is typed and as it reads back. */
static const gchar *const means_spellings[][2] = {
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

static const gchar *const select_spellings[][2] = {
  { "darkest", "darkest" },
  { " Brightest ", "brightest" },
  { "'ALL'", "all" },
  { "3", "3" },
  { "31, 0 2;2", "0,2,31" },
  { "[1, 3]", "1,3" },
  { "#0F0", "#00ff00" },
  { "0x00b140", "#00b140" },
  { "foreground", "foreground" },
  { "", "foreground" },
  { NULL, "foreground" },
};

static const gchar *const roi_spellings[][2] = {
  { "20,30 140,90", "20,30 140,90" },
  { "20,30,140,90", "20,30 140,90" },
  { "20 30 140 90", "20,30 140,90" },
  { " 140, 90  20, 30; ", "140,90 20,30" },
  { "(20,30),(140,90)", "20,30 140,90" },
  { "-0.1,2.5 1e3,90", "-0.1,2.5 1000,90" },
  { "0 0, 9 0, 9 9", "0,0 9,0 9,9" },
  { "0,0, 9,0, 9,9", "0,0 9,0 9,9" },
  { "0,0 9,9;\n20,0 30,0 25,8", "0,0 9,9; 20,0 30,0 25,8" },
  { "[[(0, 0), (9, 9)], [(20, 0), (30, 8)]]", "0,0 9,9; 20,0 30,8" },
  { "[]", "" },
  { NULL, "" },
};

/* Each with what the message must say. */
static const gchar *const means_mistakes[][2] = {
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

static const gchar *const select_mistakes[][2] = {
  { "green", "\"green\" is not foreground, darkest" },
  { "32", "\"32\" is not" },
  { "-1", "\"-1\" is not" },
  { "1.5", "\"1.5\" is not" },
  { "0-2", "\"0-2\" is not" },
  { "1,darkest", "\"darkest\" is not a class id" },
  { "#00ff00,#0000ff", "\"#00ff00\" is not a class id" },
  { "#00ff0", "\"#00ff0\" is not a color" },
};

#define TIMES_4(text) text text text text
#define TIMES_64(text) TIMES_4 (TIMES_4 (TIMES_4 (text)))

static const gchar *const roi_mistakes[][2] = {
  { "20,30", "\"20,30\" is not two or more points" },
  { "0,0 9,9; 20,30 140", "\"20,30 140\" is not" },
  { "20,30 14o,90", "\"14o\" is not a number" },
  { "10%,10% 90%,90%", "\"10%\" is not a number" },
  { "640x480+0+0", "\"640x480+0+0\" is not" },
  { "0,0 nan,9", "\"nan\" is not" },
  { "0,0 1e7,9", "\"1e7\" is not" },
  { "20,30 20,90", "\"20,30 20,90\" is not two opposite corners" },
  { "0,0,9,9 20,20,30,30", "\"0,0,9,9\" is not a point" },
  { TIMES_64 ("0,0 9,9;") "0,0 9,9", "up to 64 shapes" },
  { TIMES_64 ("0,0 9,0 9,9 0,9 ") "5,5", "256 points" },
};

typedef struct {
  const gchar *property;
  const gchar *sound; /* a value that reads back as it is typed */
  const gchar *const (*spellings)[2];
  guint n_spellings;
  const gchar *const (*mistakes)[2];
  guint n_mistakes;
} List;

#define CASES(table) table, G_N_ELEMENTS (table)

static const List lists[] = {
  { "means", "1,2", CASES (means_spellings), CASES (means_mistakes) },
  { "select", "1,2", CASES (select_spellings), CASES (select_mistakes) },
  { "roi", "1,2 50,60", CASES (roi_spellings), CASES (roi_mistakes) },
};

static void
assert_text (GstElement *element, const List *list, const gchar *expected)
{
  g_autofree gchar *text = NULL;

  g_object_get (element, list->property, &text, NULL);
  fail_unless_equals_string (text, expected);
}

GST_START_TEST (a_list_reads_back_in_one_spelling)
{
  const List *list = &lists[__i__];
  g_autoptr (GstElement) element = element_new ("lbpsegment");

  for (guint i = 0; i < list->n_spellings; i++) {
    g_object_set (
        element, list->property, list->sound, list->property, list->spellings[i][0], NULL);
    assert_text (element, list, list->spellings[i][1]);
  }
}
GST_END_TEST

GST_START_TEST (a_bad_list_while_playing_is_ignored_with_one_warning)
{
  const List *list = &lists[__i__];
  g_autoptr (Rig) rig = rig_new_in_format ("lbpsegment", GST_VIDEO_FORMAT_GRAY8);

  g_object_set (rig->element, list->property, list->sound, NULL);
  for (guint i = 0; i < list->n_mistakes; i++) {
    g_object_set (rig->element, list->property, list->mistakes[i][0], NULL);
    g_bytes_unref (rig_play (rig, 0, 2));
    rig_expect_message (rig, GST_MESSAGE_WARNING, list->mistakes[i][1]);
    assert_text (rig->element, list, list->sound);
  }
}
GST_END_TEST

GST_START_TEST (a_bad_list_keeps_the_element_from_starting_until_it_is_mended)
{
  const List *list = &lists[__i__];
  g_autoptr (Rig) rig = rig_new_in_format ("lbpsegment", GST_VIDEO_FORMAT_GRAY8);
  g_autofree gchar *complaint = g_strconcat (list->property, "=\"4,blue\": \"blue\" is not", NULL);

  gst_element_set_state (rig->element, GST_STATE_READY);
  g_object_set (rig->element, list->property, "4,blue", NULL);
  for (int attempt = 0; attempt < 2; attempt++) {
    fail_unless_equals_int (
        gst_element_set_state (rig->element, GST_STATE_PLAYING), GST_STATE_CHANGE_FAILURE);
    rig_expect_message (rig, GST_MESSAGE_ERROR, complaint);
  }
  g_object_set (rig->element, list->property, list->sound, NULL);
  fail_unless_equals_int (
      gst_element_set_state (rig->element, GST_STATE_PLAYING), GST_STATE_CHANGE_SUCCESS);
}
GST_END_TEST

static const gchar *const blind[][2] = {
  { "relaxedge roi=\"200,0 300,50\"", "no pixel of the 128x96 frame" },
  { "lbpsegment regions=true roi=\"0,0 5,0 9,0\"", "no pixel of the 128x96 frame" },
  { "lbpsegment regions=true means=40,220 select=2", "ids go from 0 to 1" },
};

GST_START_TEST (a_list_that_matches_nothing_gets_one_warning)
{
  g_autoptr (Rig) rig = rig_new_in_format (blind[__i__][0], GST_VIDEO_FORMAT_GRAY8);

  g_bytes_unref (rig_play (rig, 0, 3));
  rig_expect_message (rig, GST_MESSAGE_WARNING, blind[__i__][1]);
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
  tcase_add_loop_test (tests, a_list_reads_back_in_one_spelling, 0, G_N_ELEMENTS (lists));
  tcase_add_loop_test (
      tests, a_bad_list_while_playing_is_ignored_with_one_warning, 0, G_N_ELEMENTS (lists));
  tcase_add_loop_test (tests, a_bad_list_keeps_the_element_from_starting_until_it_is_mended, 0,
      G_N_ELEMENTS (lists));
  tcase_add_loop_test (
      tests, a_list_that_matches_nothing_gets_one_warning, 0, G_N_ELEMENTS (blind));
  tcase_add_loop_test (tests, ids_follow_the_order_of_the_means, 0, G_N_ELEMENTS (fixed));
}
