/* SPDX-License-Identifier: MIT */
/* Interlaced video, with both fields in a buffer or one in each. */
#include "rig.h"

#define PIXELS (SCENE_WIDTH * SCENE_HEIGHT)

/* An upright boundary that moved 32 pixels between the two fields. */
static GstBuffer *
combed_frame (void)
{
  guint8 *samples = g_malloc (PIXELS);

  for (int i = 0; i < PIXELS; i++)
    samples[i] = i % SCENE_WIDTH < (i / SCENE_WIDTH % 2 ? 80 : 48) ? 60 : 180;
  GstBuffer *buffer = gst_buffer_new_wrapped (samples, PIXELS);
  GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF);
  return buffer;
}

static gsize
count_edges_in_comb (GstVideoInterlaceMode mode)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, SCENE_WIDTH, SCENE_HEIGHT);
  info.interlace_mode = mode;
  g_autoptr (Rig) rig = rig_new ("relaxedge sigma=2", &info);
  g_autoptr (GBytes) edges = rig_process (rig, combed_frame ());

  return count_nonzero (edges);
}

GST_START_TEST (interlaced_input_has_no_comb_edges)
{
  fail_unless_equals_int (count_edges_in_comb (GST_VIDEO_INTERLACE_MODE_INTERLEAVED), SCENE_HEIGHT);
  fail_unless_equals_int (count_edges_in_comb (GST_VIDEO_INTERLACE_MODE_MIXED), SCENE_HEIGHT);
  fail_unless (count_edges_in_comb (GST_VIDEO_INTERLACE_MODE_PROGRESSIVE) > SCENE_HEIGHT * 1.5);
}
GST_END_TEST

GST_START_TEST (a_field_alone_is_a_picture_of_half_the_height)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_UYVY, GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_v210 };
  g_autofree gchar *launch = g_strconcat (modes[__i__].launch, " attach-meta=true", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    GstVideoInfo half = video_info (formats[i], SCENE_WIDTH, SCENE_HEIGHT / 2);
    GstVideoInfo alternate =
        interlaced_info (formats[i], GST_VIDEO_INTERLACE_MODE_ALTERNATE, SCENE_WIDTH, SCENE_HEIGHT);
    g_autoptr (Rig) pictures = rig_new (launch, &half);
    g_autoptr (Rig) fields = rig_new (launch, &alternate);
    GstVideoInfo out = rig_output_info (fields);

    fail_unless (
        out.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE && out.height == SCENE_HEIGHT);
    for (int index = 0; index < 4; index++) {
      const guint parity =
          index % 2 ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD : GST_VIDEO_BUFFER_FLAG_TOP_FIELD;
      GstBuffer *field = noisy_frame (&half, index);

      GST_BUFFER_FLAG_SET (field, parity | GST_VIDEO_BUFFER_FLAG_INTERLACED);
      g_autoptr (GstBuffer) output = rig_push (fields, field);
      g_autoptr (GBytes) got = pixels_of (output, &out);
      g_autoptr (GBytes) expected = rig_play (pictures, index, 1);
      GstCustomMeta *meta =
          gst_buffer_get_custom_meta (output, meta_names[g_str_has_prefix (launch, elements[1])]);
      int height = 0;

      fail_unless (g_bytes_equal (got, expected), "%s", half.finfo->name);
      fail_unless_equals_int (GST_BUFFER_FLAGS (output) & GST_VIDEO_BUFFER_FLAG_TOP_FIELD, parity);
      gst_structure_get_int (gst_custom_meta_get_structure (meta), "height", &height);
      fail_unless_equals_int (height, half.height);
    }
  }
}
GST_END_TEST

/* 94 rows leave the bottom field's last with no chroma of its own, as 486 do. */
GST_START_TEST (chroma_is_painted_field_by_field)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_I420, GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_A420 };
  static const Quarters shades = { 0x202020, 0x202020, 0xe0e0e0, 0xe0e0e0 };

  for (int height = 94; height <= 100; height += 2) {
    GstVideoInfo info =
        interlaced_info (formats[__i__], GST_VIDEO_INTERLACE_MODE_INTERLEAVED, SCENE_WIDTH, height);
    g_autoptr (Rig) finder = rig_new ("relaxedge", &info);
    g_autoptr (Rig) painter = rig_new ("relaxedge output=overlay overlay-color=0xffff0000", &info);
    g_autoptr (GstBuffer) input = quarters_frame (&info, shades, 0, 0);
    g_autoptr (GBytes) edges = rig_process (finder, gst_buffer_ref (input));
    g_autoptr (GstBuffer) output = rig_push (painter, gst_buffer_ref (input));
    g_autoptr (GBytes) painted = unpack (output, &info);
    const guint8 *is_edge = g_bytes_get_data (edges, NULL),
                 *ayuv = g_bytes_get_data (painted, NULL);

    fail_unless (count_nonzero (edges) >= SCENE_WIDTH, "%zu at %d", count_nonzero (edges), height);
    for (int y = 0; y < height; y++) {
      const int at = y * SCENE_WIDTH + SCENE_WIDTH / 2,
                partner = (y ^ 2) * SCENE_WIDTH + SCENE_WIDTH / 2;
      const gboolean red = is_edge[at] || ((y ^ 2) < height && is_edge[partner]);

      fail_unless (ABS (ayuv[4 * at + 3] - (red ? 240 : 128)) <= 1, "row %d of %d", y, height);
    }
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, interlaced_input_has_no_comb_edges);
  tcase_add_loop_test (tests, a_field_alone_is_a_picture_of_half_the_height, 0, N_MODES);
  tcase_add_loop_test (tests, chroma_is_painted_field_by_field, 0, 3);
}
