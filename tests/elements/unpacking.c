/* SPDX-License-Identifier: MIT */
/* The formats that the engine has no reader for: nothing is lost on the way in or out. */
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rig.h"

#define PIXELS (SCENE_WIDTH * SCENE_HEIGHT)
#define FORMAT(name) GST_VIDEO_FORMAT_##name

static const Quarters colors = { 0x2020a0, 0xd03020, 0x30d040, 0xf0f060 };

GST_START_TEST (every_raw_format_is_taken)
{
  g_autoptr (GstCaps) all = gst_caps_from_string (
      "video/x-raw,format=" GST_VIDEO_FORMATS_ALL ",width=8,height=8,framerate=1/1");
  g_autoptr (Rig) rig = rig_new (modes[__i__].launch, NULL);
  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (rig->harness->srcpad, NULL);

  fail_unless (gst_caps_is_subset (all, taken));
}
GST_END_TEST

/* Each holds exactly the samples of the other, which has a reader of its own and no alpha. */
static const GstVideoFormat twins[][2] = {
  { FORMAT (A420), FORMAT (I420) },
  { FORMAT (NV12_4L4), FORMAT (NV12) },
  { FORMAT (VYUY), FORMAT (UYVY) },
  { FORMAT (v308), FORMAT (Y444) },
  { FORMAT (AYUV), FORMAT (Y444) },
  { FORMAT (VUYA), FORMAT (Y444) },
  { FORMAT (v210), FORMAT (I422_10LE) },
  { FORMAT (A420_10BE), FORMAT (I420_10LE) },
  { FORMAT (GBRA), FORMAT (RGB) },
  { FORMAT (RGBA), FORMAT (RGB) },
};

static GBytes *
process_and_unpack (Rig *rig, GstBuffer *input)
{
  g_autoptr (GstBuffer) output = rig_push (rig, input);
  GstVideoInfo info = rig_output_info (rig);

  return unpack (output, &info);
}

GST_START_TEST (the_same_samples_give_the_same_bytes)
{
  g_autofree gchar *launch = g_strconcat (modes[__i__].launch, " color=true n-threads=2", NULL);

  for (guint i = 0; i < 2 * G_N_ELEMENTS (twins); i++) {
    GstVideoInfo info[2];

    for (int twin = 0; twin < 2; twin++)
      gst_video_info_set_interlaced_format (&info[twin], twins[i / 2][twin],
          i % 2 ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE, 70,
          76);
    g_autoptr (Rig) other = rig_new (launch, &info[0]);
    g_autoptr (Rig) plain = rig_new (launch, &info[1]);

    for (int index = 0; index < 2; index++) {
      GstBuffer *frame = quarters_frame (&info[1], colors, SCENE_NOISE, index);
      g_autoptr (GBytes) samples = unpack (frame, &info[1]);
      g_autoptr (GBytes) expected = process_and_unpack (plain, frame);
      g_autoptr (GBytes) got =
          process_and_unpack (other, pack (g_bytes_get_data (samples, NULL), &info[0]));
      g_autoptr (GstStructure) expected_stats = rig_stats (plain), stats = rig_stats (other);

      fail_unless (g_bytes_equal (got, expected), "%s, case %u", info[0].finfo->name, i);
      fail_unless (gst_structure_is_equal (stats, expected_stats), "%s", info[0].finfo->name);
    }
  }
}
GST_END_TEST

/* Luma, or green, of an unpacked pixel, from 0 to 1. */
static double
brightness_at (GBytes *unpacked, const GstVideoInfo *info, int pixel)
{
  gconstpointer data = g_bytes_get_data (unpacked, NULL);
  const int at = 4 * pixel + (GST_VIDEO_INFO_IS_RGB (info) ? 2 : 1);

  return g_bytes_get_size (unpacked) == (gsize) 4 * PIXELS ? ((const guint8 *) data)[at] / 255.0
                                                           : ((const guint16 *) data)[at] / 65535.0;
}

GST_START_TEST (an_overlay_changes_the_edges_and_nothing_else)
{
  for (const GstVideoFormat *format = input_formats (); *format; format++) {
    GstVideoInfo in = video_info (*format, SCENE_WIDTH, SCENE_HEIGHT);
    g_autoptr (Rig) finder = rig_new ("relaxedge", &in);
    g_autoptr (Rig) painter = rig_new ("relaxedge output=overlay overlay-color=0xffffffff", &in);
    GstVideoInfo out = rig_output_info (painter);
    g_autoptr (GstBuffer) input = quarters_frame (&in, grey_quarters, 4, 0);
    g_autoptr (GBytes) before = unpack (input, &in);
    g_autoptr (GBytes) edges = rig_process (finder, gst_buffer_ref (input));
    g_autoptr (GBytes) after = process_and_unpack (painter, gst_buffer_ref (input));
    const guint8 *is_edge = g_bytes_get_data (edges, NULL);
    int wrong = 0;

    for (int i = 0; i < PIXELS; i++) {
      const double found = brightness_at (after, &out, i);

      wrong += is_edge[i] ? found < 0.91 : found != brightness_at (before, &in, i);
    }
    fail_unless (count_nonzero (edges) > SCENE_WIDTH && wrong == 0, "%s", in.finfo->name);
  }
}
GST_END_TEST

/* Halves of two 16-bit values in every colour component, or in luma. */
static GstBuffer *
halves_frame (const GstVideoInfo *info, const guint16 values[2], const guint16 alphas[2])
{
  g_autofree guint16 *pixels = g_new (guint16, 4 * PIXELS);

  for (int i = 0; i < 4 * PIXELS; i++) {
    const int half = i / 4 % SCENE_WIDTH >= SCENE_WIDTH / 2;

    pixels[i] = i % 4 == 0                                   ? alphas[half]
                : i % 4 == 1 || GST_VIDEO_INFO_IS_RGB (info) ? values[half]
                                                             : 0x8000;
  }
  if (info->finfo->depth[0] <= 8) {
    for (int i = 0; i < 4 * PIXELS; i++)
      ((guint8 *) pixels)[i] = pixels[i] >> 8;
  }
  return pack (pixels, info);
}

static double
mean_of_quarter (Rig *rig, GBytes *labels, int quarter)
{
  g_autoptr (GstStructure) stats = rig_stats (rig);

  return g_value_get_double (gst_value_array_get_value (
      gst_structure_get_value (stats, "means"), value_in_quarter (labels, quarter)));
}

/* In 8 bits, each value would be half a level out. */
GST_START_TEST (deep_formats_keep_their_precision_and_their_own_sample_values)
{
  static const guint16 values[2] = { 0x4080, 0xa080 }, opaque[2] = { G_MAXUINT16, G_MAXUINT16 };

  for (const GstVideoFormat *format = input_formats (); *format; format++) {
    GstVideoInfo info = video_info (*format, SCENE_WIDTH, SCENE_HEIGHT);
    const int shift = 16 - (int) info.finfo->depth[0];
    if (shift >= 8)
      continue;

    g_autoptr (Rig) rig = rig_new ("lbpsegment", &info);
    g_autoptr (GBytes) labels = rig_process (rig, halves_frame (&info, values, opaque));

    for (int half = 0; half < 2; half++) {
      const double mean = ldexp (mean_of_quarter (rig, labels, half), shift);

      fail_unless (fabs (mean - values[half]) < 32, "%s: %f", info.finfo->name, mean);
    }
  }
}
GST_END_TEST

GST_START_TEST (alpha_counts_in_just_the_formats_that_have_it)
{
  static const guint16 greys[2] = { 0x4000, 0x4000 }, alphas[2] = { G_MAXUINT16, 0 };

  for (const GstVideoFormat *format = input_formats (); *format; format++) {
    GstVideoInfo info = video_info (*format, SCENE_WIDTH, SCENE_HEIGHT);
    const gboolean has_alpha = GST_VIDEO_INFO_HAS_ALPHA (&info) || *format == FORMAT (AV12);
    if (*format == FORMAT (RGB8P))
      continue; /* packing writes no palette */

    g_autoptr (Rig) rig = rig_new ("lbpsegment", &info);
    g_autoptr (GBytes) labels = rig_process (rig, halves_frame (&info, greys, alphas));
    const double opaque =
        ldexp (mean_of_quarter (rig, labels, 0), 16 - MAX ((int) info.finfo->depth[0], 8));

    fail_unless ((value_in_quarter (labels, 0) != value_in_quarter (labels, 1)) == has_alpha, "%s",
        info.finfo->name);
    fail_unless (fabs (opaque / greys[0] - 1) < 0.05, "%s", info.finfo->name);
  }
}
GST_END_TEST

GST_START_TEST (deep_grey_is_grey)
{
  GstVideoInfo info = video_info (FORMAT (GRAY10_LE32), SCENE_WIDTH, SCENE_HEIGHT);
  g_autofree gchar *in_color = g_strconcat (remembering[__i__], " color=true", NULL);
  g_autoptr (GBytes) color = play_fresh (in_color, &info, 0, 3);
  g_autoptr (GBytes) grey = play_fresh (remembering[__i__], &info, 0, 3);

  fail_unless (g_bytes_equal (color, grey));
}
GST_END_TEST

GST_START_TEST (a_painted_palette_stays_one_only_if_downstream_insists)
{
  GstVideoInfo info = video_info (FORMAT (RGB8P), SCENE_WIDTH, SCENE_HEIGHT);
  g_autoptr (Rig) unbound = rig_new ("relaxedge output=mask", &info);
  g_autoptr (Rig) bound = rig_new (unbound->launch, NULL);
  g_autoptr (GstBuffer) input = quarters_frame (&info, colors, 0, 0);

  gst_harness_set_sink_caps_str (bound->harness, "video/x-raw,format=RGB8P");
  gst_harness_set_src_caps (bound->harness, gst_video_info_to_caps (&info));
  g_autoptr (GBytes) direct = process_and_unpack (unbound, gst_buffer_ref (input));
  g_autoptr (GBytes) indexed = process_and_unpack (bound, gst_buffer_ref (input));

  fail_unless_equals_int (rig_output_info (unbound).finfo->format, FORMAT (ARGB));
  fail_unless_equals_int (rig_output_info (bound).finfo->format, FORMAT (RGB8P));
  fail_unless (count_nonzero (direct) > PIXELS + SCENE_WIDTH);
  fail_unless (g_bytes_equal (direct, indexed));
}
GST_END_TEST

/* The buffer, which is painted in place, ends at a guard page. */
GST_START_TEST (small_and_odd_frames_stay_inside_their_buffers)
{
  static const int sizes[][2] = { { 1, 1 }, { 2, 6 }, { 3, 3 }, { 26, 10 }, { 121, 9 } };
  const gsize room = 1 << 20, page = sysconf (_SC_PAGESIZE);
  guint8 *memory =
      mmap (NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  g_autoptr (Rig) rig = rig_new ("lbpsegment output=overlay color=true", NULL);

  fail_unless_equals_int (mprotect (memory + room, page, PROT_NONE), 0);
  for (const GstVideoFormat *format = input_formats (); *format; format++) {
    for (guint i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
      GstVideoInfo info;

      gst_video_info_set_interlaced_format (&info, *format,
          i % 2 ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE,
          sizes[i / 2][0], sizes[i / 2][1]);
      gst_harness_set_src_caps (rig->harness, gst_video_info_to_caps (&info));

      gst_buffer_unref (rig_push (rig, gst_buffer_new_wrapped_full (0, memory + room - info.size,
                                           info.size, 0, info.size, NULL, NULL)));
    }
  }
  munmap (memory, room + page);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, every_raw_format_is_taken, 0, N_MODES);
  tcase_add_loop_test (tests, the_same_samples_give_the_same_bytes, 0, N_MODES);
  tcase_add_test (tests, an_overlay_changes_the_edges_and_nothing_else);
  tcase_add_test (tests, deep_formats_keep_their_precision_and_their_own_sample_values);
  tcase_add_test (tests, alpha_counts_in_just_the_formats_that_have_it);
  tcase_add_loop_test (tests, deep_grey_is_grey, 0, N_ELEMENTS);
  tcase_add_test (tests, a_painted_palette_stays_one_only_if_downstream_insists);
  tcase_add_test (tests, small_and_odd_frames_stay_inside_their_buffers);
}
