/* SPDX-License-Identifier: MIT */
/* What the caps say about the pixels reaches the engine: format, range, depth and colour. */
#include <math.h>

#include "rig.h"

#define PIXELS (SCENE_WIDTH * SCENE_HEIGHT)
#define BOUNDARY (SCENE_WIDTH + SCENE_HEIGHT) /* pixels between the quarters */

/* All four have a BT.601 luma of 128. */
static const Quarters equal_luma = { 0xe05a48, 0x30ac70, 0x6878e6, 0x98871c };

static GBytes *
process_quarters (
    const gchar *launch, const GstVideoInfo *info, const Quarters shades, double noise)
{
  g_autoptr (Rig) rig = rig_new (launch, info);

  return rig_process (rig, quarters_frame (info, shades, noise, 0));
}

static void
assert_finds_quarters (int element, GBytes *map)
{
  if (g_str_equal (elements[element], "relaxedge")) {
    gsize edges = count_nonzero (map);
    fail_unless (edges > BOUNDARY * 0.9 && edges < BOUNDARY * 1.1, "%zu edge pixels", edges);
    return;
  }

  guint seen = 0;
  for (int quarter = 0; quarter < 4; quarter++)
    seen |= 1U << value_in_quarter (map, quarter);
  fail_unless_equals_int_hex (seen, 0xf);
}

GST_START_TEST (one_scene_gives_one_result_in_every_format_and_range)
{
  GstVideoInfo grey = video_info (GST_VIDEO_FORMAT_GRAY8, SCENE_WIDTH, SCENE_HEIGHT);
  g_autoptr (GBytes) expected = process_quarters (elements[__i__], &grey, grey_quarters, 4);

  assert_finds_quarters (__i__, expected);
  for (const GstVideoFormat *format = input_formats (); *format; format++) {
    /* These cannot hold the scene. */
    if (gst_video_format_get_info (*format)->depth[0] < 8 || *format == GST_VIDEO_FORMAT_RGB8P)
      continue;
    for (int full = 0; full <= 1; full++) {
      GstVideoInfo info = video_info (*format, SCENE_WIDTH, SCENE_HEIGHT);
      if (GST_VIDEO_INFO_IS_YUV (&info) && full)
        info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
      g_autoptr (GBytes) map = process_quarters (elements[__i__], &info, grey_quarters, 4);

      /* Conversion rounds the samples, which can tip a pixel on the boundary. */
      gsize differences = count_differences (map, expected);
      fail_unless (differences <= BOUNDARY / 20, "%s: %zu pixels differ",
          GST_VIDEO_INFO_NAME (&info), differences);
    }
  }
}
GST_END_TEST

/* A class's colour comes back right only if the engine was told how it was encoded. */
GST_START_TEST (stats_report_colors_in_any_colorimetry)
{
  static const gchar *const colorimetries[] = { "bt601", "bt709", "bt2020", "1:4:7:1", "1:3:5:1" };
  static const Quarters shades = { 0x2020a0, 0xd03020, 0x30d040, 0xf0f060 };
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_Y444, SCENE_WIDTH, SCENE_HEIGHT);

  for (guint i = 0; i < G_N_ELEMENTS (colorimetries); i++) {
    fail_unless (gst_video_colorimetry_from_string (&info.colorimetry, colorimetries[i]));
    g_autoptr (Rig) rig = rig_new ("lbpsegment color=true", &info);
    g_autoptr (GBytes) labels = rig_process (rig, quarters_frame (&info, shades, 2, 0));
    g_autoptr (GstStructure) stats = rig_stats (rig);

    for (int quarter = 0; quarter < 4; quarter++) {
      const gchar *text = g_value_get_string (gst_value_array_get_value (
          gst_structure_get_value (stats, "colors"), value_in_quarter (labels, quarter)));
      gint64 color = g_ascii_strtoll (text + 1, NULL, 16);

      for (int shift = 0; shift < 24; shift += 8) {
        fail_unless (ABS ((color >> shift & 0xff) - (shades[quarter] >> shift & 0xff)) <= 4,
            "%s: %s is not #%06x", colorimetries[i], text, shades[quarter]);
      }
    }
  }
}
GST_END_TEST

static gboolean
is_almost_uniform (GBytes *map)
{
  const guint8 *values = g_bytes_get_data (map, NULL);
  int others = 0;

  for (int i = 0; i < PIXELS; i++)
    others += values[i] != values[0];
  return others < BOUNDARY / 4;
}

GST_START_TEST (color_tells_apart_what_has_the_same_luma)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_RGB, GST_VIDEO_FORMAT_I420,
    GST_VIDEO_FORMAT_YUY2 };
  g_autofree gchar *in_color = g_strconcat (elements[__i__], " color=true", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    GstVideoInfo info = video_info (formats[i], SCENE_WIDTH, SCENE_HEIGHT);
    g_autoptr (GBytes) color = process_quarters (in_color, &info, equal_luma, 5);
    g_autoptr (GBytes) grey = process_quarters (elements[__i__], &info, equal_luma, 5);

    assert_finds_quarters (__i__, color);
    fail_unless (is_almost_uniform (grey));
  }
}
GST_END_TEST

GST_START_TEST (color_changes_nothing_on_grey_input)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, SCENE_WIDTH, SCENE_HEIGHT);
  g_autofree gchar *in_color = g_strconcat (remembering[__i__], " color=true", NULL);
  g_autoptr (GBytes) color = play_fresh (in_color, &info, 0, 3);
  g_autoptr (GBytes) grey = play_fresh (remembering[__i__], &info, 0, 3);

  fail_unless (g_bytes_equal (color, grey));
}
GST_END_TEST

GST_START_TEST (mean_paints_each_class_in_its_color)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGB, SCENE_WIDTH, SCENE_HEIGHT);
  g_autoptr (GBytes) painted =
      process_quarters ("lbpsegment color=true output=mean", &info, equal_luma, 5);
  g_autoptr (GBytes) clean =
      process_quarters ("lbpsegment output=passthrough", &info, equal_luma, 0);
  const guint8 *got = g_bytes_get_data (painted, NULL);
  const guint8 *wanted = g_bytes_get_data (clean, NULL);
  int wrong = 0;

  for (int i = 0; i < PIXELS * 3; i++)
    wrong += ABS (got[i] - wanted[i]) > 4;
  fail_unless (wrong < PIXELS * 3 / 25, "%d samples are off", wrong);
}
GST_END_TEST

/* Four levels 100 apart, which would all be 117 or 118 in eight bits. */
static GstBuffer *
thermal_frame (const GstVideoInfo *info, int index)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (index);
  guint16 *samples = g_new (guint16, PIXELS);

  for (int i = 0; i < PIXELS; i++) {
    int quarter = (i >= PIXELS / 2) * 2 + (i % SCENE_WIDTH >= SCENE_WIDTH / 2);
    guint16 sample = 30000 + 100 * quarter + g_rand_int_range (rand, -8, 9);

    samples[i] =
        GST_VIDEO_FORMAT_INFO_IS_LE (info->finfo) ? GUINT16_TO_LE (sample) : GUINT16_TO_BE (sample);
  }
  return gst_buffer_new_wrapped (samples, info->size);
}

GST_START_TEST (sixteen_bits_keep_their_precision_steadily)
{
  const double noise = sqrt ((17 * 17 - 1) / 12.0);

  for (int big_endian = 0; big_endian <= 1; big_endian++) {
    g_autoptr (Rig) rig = rig_new_in_format (
        elements[__i__], big_endian ? GST_VIDEO_FORMAT_GRAY16_BE : GST_VIDEO_FORMAT_GRAY16_LE);
    g_autoptr (GBytes) initial = rig_process (rig, thermal_frame (&rig->info, 0));

    assert_finds_quarters (__i__, initial);
    for (int index = 1; index < 20; index++) {
      g_autoptr (GBytes) map = rig_process (rig, thermal_frame (&rig->info, index));
      g_autoptr (GstStructure) stats = rig_stats (rig);

      fail_unless (count_differences (map, initial) <= BOUNDARY / 20);
      fail_unless (fabs (get_double (stats, "sigma") / noise - 1) < 0.3);
    }
  }
}
GST_END_TEST

GST_START_TEST (overlay_and_mask_follow_the_edges)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGB, SCENE_WIDTH, SCENE_HEIGHT);
  g_autoptr (GBytes) input = play_fresh ("relaxedge output=passthrough", &info, 0, 1);
  g_autoptr (GBytes) edges = play_fresh ("relaxedge", &info, 0, 1);
  g_autoptr (GBytes) mask = play_fresh ("relaxedge output=mask", &info, 0, 1);
  g_autoptr (GBytes) overlay =
      play_fresh ("relaxedge output=overlay overlay-color=0xff102030", &info, 0, 1);
  const guint8 *picture = g_bytes_get_data (input, NULL);
  const guint8 *is_edge = g_bytes_get_data (edges, NULL);
  const guint8 *masked = g_bytes_get_data (mask, NULL);
  const guint8 *drawn = g_bytes_get_data (overlay, NULL);
  int wrong = 0;

  assert_finds_quarters (0, edges);
  for (int i = 0; i < PIXELS * 3; i++) {
    wrong += masked[i] != (is_edge[i / 3] ? picture[i] : 0);
    wrong += drawn[i] != (is_edge[i / 3] ? 0x10 * (i % 3 + 1) : picture[i]);
  }
  fail_unless_equals_int (wrong, 0);
}
GST_END_TEST

GST_START_TEST (the_luma_of_rgb_does_not_depend_on_the_height)
{
  static const Quarters green = { 0x00ff00, 0x00ff00, 0x00ff00, 0x00ff00 };

  for (int height = 576; height <= 580; height += 4) {
    GstVideoInfo info =
        video_info (__i__ ? GST_VIDEO_FORMAT_GBR : GST_VIDEO_FORMAT_RGB, 16, height);
    g_autoptr (Rig) rig = rig_new ("lbpsegment", &info);
    g_autoptr (GBytes) labels = rig_process (rig, quarters_frame (&info, green, 0, 0));
    g_autoptr (GstStructure) stats = rig_stats (rig);
    const GValue *mean = gst_value_array_get_value (gst_structure_get_value (stats, "means"),
        *(const guint8 *) g_bytes_get_data (labels, NULL));

    fail_unless (fabs (g_value_get_double (mean) - 0.587 * 255) < 1);
  }
}
GST_END_TEST

/* White is at 58% of the signal in PQ, and at 75% in HLG. */
static const struct {
  const gchar *colorimetry;
  guint32 color;
  int luma;
} marks[] = {
  { "bt2020", 0xffffffff, 940 },
  { "bt2100-pq", 0xffffffff, 573 },
  { "bt2100-hlg", 0xffffffff, 721 },
  { "bt2100-hlg", 0xff000000, 64 },
  { "bt2100-pq", 0xffff0000, 392 },
};

GST_START_TEST (marks_on_hdr_are_as_bright_as_graphics)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420_10LE, SCENE_WIDTH, SCENE_HEIGHT);
  g_autofree gchar *launch =
      g_strdup_printf ("relaxedge output=overlay overlay-color=%u", marks[__i__].color);

  fail_unless (gst_video_colorimetry_from_string (&info.colorimetry, marks[__i__].colorimetry));
  g_autoptr (GBytes) edges = play_fresh ("relaxedge", &info, 0, 1);
  g_autoptr (GBytes) overlay = play_fresh (launch, &info, 0, 1);
  const guint8 *is_edge = g_bytes_get_data (edges, NULL);
  const guint16 *luma = g_bytes_get_data (overlay, NULL);

  assert_finds_quarters (0, edges);
  for (int i = 0; i < PIXELS; i++)
    fail_unless (!is_edge[i] || ABS (luma[i] - marks[__i__].luma) <= 1, "luma %d", luma[i]);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, one_scene_gives_one_result_in_every_format_and_range, 0, N_ELEMENTS);
  tcase_add_test (tests, stats_report_colors_in_any_colorimetry);
  tcase_add_loop_test (tests, color_tells_apart_what_has_the_same_luma, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, color_changes_nothing_on_grey_input, 0, N_ELEMENTS);
  tcase_add_test (tests, mean_paints_each_class_in_its_color);
  tcase_add_loop_test (tests, sixteen_bits_keep_their_precision_steadily, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, the_luma_of_rgb_does_not_depend_on_the_height, 0, 2);
  tcase_add_loop_test (tests, marks_on_hdr_are_as_bright_as_graphics, 0, G_N_ELEMENTS (marks));
  tcase_add_test (tests, overlay_and_mask_follow_the_edges);
}
