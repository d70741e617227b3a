/* SPDX-License-Identifier: MIT */
/* Built-in presets, saving and loading, and files that earlier releases saved. */
#include "rig.h"

/* What the preset "0.1" in tests/elements/presets holds: every property, and none at its default.
 * Users have such files, so neither they nor these lines may ever change. */
static const gchar *const saved_by_0_1[N_ELEMENTS] = {
  "relaxedge p-e=0.123 iterations=17 sigma=4.5 warm-start=false n-threads=3 color=true "
  "attach-meta=true post-messages=true sensitivity=0.75 evidence=differences "
  "update=kittler-hancock-extended output=mask overlay-color=0x80112233 qos=false",
  "lbpsegment p-e=0.123 iterations=17 sigma=4.5 warm-start=false n-threads=3 color=true "
  "attach-meta=true post-messages=true classes=9 means=\"40.25,#ff8000,30000\" output=overlay "
  "qos=false",
};

static void
restore_saved_files (void)
{
  static const gchar *const names[] = { "GstRelaxEdge.prs", "GstLbpSegment.prs" };
  g_autofree gchar *folder =
      g_build_filename (g_get_user_data_dir (), "gstreamer-1.0", "presets", NULL);

  fail_unless_equals_int (g_mkdir_with_parents (folder, 0700), 0);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree gchar *from = g_build_filename (SOURCE_DIR, "presets", names[i], NULL);
    g_autofree gchar *to = g_build_filename (folder, names[i], NULL);
    g_autofree gchar *text = NULL;

    fail_unless (g_file_get_contents (from, &text, NULL, NULL));
    fail_unless (g_file_set_contents (to, text, -1, NULL));
  }
}

static gboolean
have_same_settings (GstElement *a, GstElement *b)
{
  g_auto (GStrv) names = gst_preset_get_property_names (GST_PRESET (a));

  for (gchar **name = names; *name; name++) {
    g_auto (GValue) in_a = G_VALUE_INIT;
    g_auto (GValue) in_b = G_VALUE_INIT;

    g_object_get_property (G_OBJECT (a), *name, &in_a);
    g_object_get_property (G_OBJECT (b), *name, &in_b);
    if (gst_value_compare (&in_a, &in_b) != GST_VALUE_EQUAL)
      return FALSE;
  }
  return TRUE;
}

static GstElement *
load (const gchar *launch, const gchar *preset)
{
  GstElement *element = element_new (launch);

  fail_unless (gst_preset_load_preset (GST_PRESET (element), preset), "%s", preset);
  return element;
}

GST_START_TEST (a_file_from_the_first_release_opens_whole)
{
  g_autoptr (GstElement) expected = element_new (saved_by_0_1[__i__]);
  g_autoptr (GstElement) loaded = load (elements[__i__], "0.1");

  fail_unless (have_same_settings (loaded, expected));
}
GST_END_TEST

GST_START_TEST (a_saved_preset_loads_and_hides_a_built_in_one)
{
  const gchar *launches[] = { saved_by_0_1[__i__], elements[__i__] };

  /* From the defaults to the rest and back, since an empty `means` has to be restored too. */
  for (int i = 0; i < 2; i++) {
    g_autoptr (GstElement) original = element_new (launches[i]);

    fail_unless (gst_preset_save_preset (GST_PRESET (original), "fastest"));
    g_autoptr (GstElement) loaded = load (launches[1 - i], "fastest");
    fail_unless (gst_preset_delete_preset (GST_PRESET (original), "fastest"));
    g_autoptr (GstElement) built_in = load (launches[i], "fastest");

    fail_unless (have_same_settings (loaded, original));
    fail_if (g_str_equal (GST_OBJECT_NAME (loaded), GST_OBJECT_NAME (original)));
    fail_if (have_same_settings (built_in, original));
  }
}
GST_END_TEST

GST_START_TEST (a_saved_preset_keeps_its_texts)
{
  g_autoptr (GstElement) original =
      element_new (__i__ ? "lbpsegment select=#00ff00"
                         : "lbpsegment select=0,3 roi=\"-1.5,2 30,40; 0,0 9,0 9,9\"");

  fail_unless (gst_preset_save_preset (GST_PRESET (original), "mine"));
  g_autoptr (GstElement) loaded = load ("lbpsegment select=all roi=\"0,0 5,5\"", "mine");
  fail_unless (gst_preset_delete_preset (GST_PRESET (original), "mine"));
  fail_unless (have_same_settings (loaded, original));
}
GST_END_TEST

GST_START_TEST (each_built_in_preset_differs_and_works)
{
  g_autoptr (GstElement) defaults = element_new (elements[__i__]);
  g_auto (GStrv) names = gst_preset_get_preset_names (GST_PRESET (defaults));

  fail_unless (g_strv_contains ((const gchar *const *) names, "low-light"));
  for (gchar **name = names; *name && !g_str_equal (*name, "0.1"); name++) {
    g_autoptr (Rig) rig = rig_new_in_format (elements[__i__], GST_VIDEO_FORMAT_I420);
    g_autoptr (GstElement) alone = load (elements[__i__], *name);
    g_autofree gchar *comment = NULL;

    fail_unless (gst_preset_get_meta (GST_PRESET (alone), *name, "comment", &comment) && comment);
    fail_if (have_same_settings (alone, defaults), "%s", *name);
    fail_unless (gst_preset_load_preset (GST_PRESET (rig->element), *name));
    fail_unless (have_same_settings (rig->element, alone), "%s", *name);
    g_autoptr (GBytes) map = rig_play (rig, 0, 2);
    fail_unless (count_nonzero (map) > 0);
  }
  fail_if (gst_preset_load_preset (GST_PRESET (defaults), "no such preset"));
}
GST_END_TEST

/* Of the first of the things, as 0xRRGGBB: its middle, its left edge, and the ground beside it. */
static const struct {
  const gchar *launch;
  guint32 inside, edge, outside;
} looks[] = {
  { "relaxedge @preset=sketch", 0xffffff, 0x000000, 0xffffff },
  { "relaxedge @preset=peaking", 0xf0d0c0, 0xff0000, 0x208030 },
  { "relaxedge @preset=detail output=overlay line-width=3", 0xf0d0c0, 0x00ff00, 0x208030 },
  { "relaxedge @preset=outlines output=overlay line-width=5", 0xf0d0c0, 0x00ff00, 0x208030 },
};

GST_START_TEST (presets_that_draw_look_as_they_should)
{
  g_autoptr (Rig) rig = rig_new_in_format (looks[__i__].launch, GST_VIDEO_FORMAT_RGB);
  g_autoptr (GBytes) picture = rig_process (rig, things_frame (&rig->info, 0));
  const guint8 *edge = (const guint8 *) g_bytes_get_data (picture, NULL) +
                       3 * ((things[0].y + things[0].h / 2) * SCENE_WIDTH + things[0].x);

  fail_unless_equals_int_hex (GST_READ_UINT24_BE (edge + 3 * 10), looks[__i__].inside);
  fail_unless_equals_int_hex (GST_READ_UINT24_BE (edge), looks[__i__].edge);
  fail_unless_equals_int_hex (GST_READ_UINT24_BE (edge - 3 * 10), looks[__i__].outside);
}
GST_END_TEST

static gboolean
is_print (int i)
{
  return i % SCENE_WIDTH % 16 / 3 == 2 && i / SCENE_WIDTH % 24 / 12 == 1;
}

/* The paper on the left is darker than the print on the right. */
GST_START_TEST (document_gives_black_on_white_under_uneven_light)
{
  g_autoptr (Rig) rig = rig_new_in_format ("lbpsegment @preset=document", GST_VIDEO_FORMAT_GRAY8);
  guint8 *lit = g_malloc (rig->info.size);
  int wrong = 0;

  for (int i = 0; i < SCENE_WIDTH * SCENE_HEIGHT; i++)
    lit[i] = (80 + 5 * (i % SCENE_WIDTH) / 4) * (is_print (i) ? 2 : 5) / 5;
  g_autoptr (GBytes) page = rig_process (rig, gst_buffer_new_wrapped (lit, rig->info.size));
  const guint8 *greys = g_bytes_get_data (page, NULL);
  for (int i = 0; i < SCENE_WIDTH * SCENE_HEIGHT; i++)
    wrong += is_print (i) ? greys[i] > 64 : greys[i] < 192;
  fail_unless_equals_int (wrong, 0);
}
GST_END_TEST

GST_START_TEST (a_preset_in_a_launch_line_wins_only_over_what_it_sets)
{
  g_autoptr (GstElement) named =
      element_new ("relaxedge @preset=paper warm-start=true p-e=0.01 color=true update=1");
  g_autoptr (GstElement) spelt =
      element_new ("relaxedge evidence=differences warm-start=false p-e=0.01 color=true update=1");

  fail_unless (have_same_settings (named, spelt));
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_checked_fixture (tests, restore_saved_files, NULL);
  tcase_add_loop_test (tests, a_file_from_the_first_release_opens_whole, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, a_saved_preset_loads_and_hides_a_built_in_one, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, each_built_in_preset_differs_and_works, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, a_saved_preset_keeps_its_texts, 0, 2);
  tcase_add_loop_test (tests, presets_that_draw_look_as_they_should, 0, G_N_ELEMENTS (looks));
  tcase_add_test (tests, document_gives_black_on_white_under_uneven_light);
  tcase_add_test (tests, a_preset_in_a_launch_line_wins_only_over_what_it_sets);
}
