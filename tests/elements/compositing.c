/* SPDX-License-Identifier: MIT */
/* Mattes, cut-outs and lines: what their alpha holds, and that a compositor takes them. */
#include <relax/relax.h>
#include <string.h>

#include "rig.h"

#define KEY "lbpsegment select=brightest classes=2 "
#define FORMAT(name) GST_VIDEO_FORMAT_##name

/* A frame as alpha and three components for each pixel. */
typedef struct {
  GBytes *samples;
  gboolean is_deep;
  int pixels;
} Unpacked;

static void
unpacked_clear (Unpacked *unpacked)
{
  g_bytes_unref (unpacked->samples);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Unpacked, unpacked_clear)

static Unpacked
unpacked_from (GstBuffer *buffer, const GstVideoInfo *info)
{
  return (Unpacked){ unpack (buffer, info),
    gst_video_format_get_info (info->finfo->unpack_format)->bits > 8,
    info->width * GST_VIDEO_INFO_FIELD_HEIGHT (info) };
}

/* In 16 bits. */
static int
sample_at (const Unpacked *unpacked, int pixel, int component)
{
  gconstpointer samples = g_bytes_get_data (unpacked->samples, NULL);

  return unpacked->is_deep ? ((const guint16 *) samples)[4 * pixel + component]
                           : ((const guint8 *) samples)[4 * pixel + component] * 257;
}

/* Unpacking leaves two bits of alpha short of opaque. GStreamer 1.22 forgets that AV12 has any. */
static int
alpha_at (const Unpacked *unpacked, int pixel, const GstVideoFormatInfo *format)
{
  const int alpha = sample_at (unpacked, pixel, 0);

  if (!GST_VIDEO_FORMAT_INFO_HAS_ALPHA (format) && format->format != FORMAT (AV12))
    return G_MAXUINT16;
  return format->depth[GST_VIDEO_COMP_A] == 2 ? (alpha >> 14) * (G_MAXUINT16 / 3) : alpha;
}

static Unpacked
process (Rig *rig, GstBuffer *input)
{
  g_autoptr (GstBuffer) output = rig_push (rig, gst_buffer_ref (input));
  GstVideoInfo info = rig_output_info (rig);

  return unpacked_from (output, &info);
}

/* The top third is a little transparent. RGBx and its like get that in their unused byte. */
static GstBuffer *
veiled_things (const GstVideoInfo *info)
{
  GstVideoInfo drawn = *info;

  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    drawn = video_info (info->finfo->format, info->width, GST_VIDEO_INFO_FIELD_HEIGHT (info));
  g_autoptr (GstBuffer) opaque = things_frame (&drawn, 0);
  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info->finfo))
    return g_steal_pointer (&opaque);

  gsize size;
  g_autofree guint8 *samples = g_bytes_unref_to_data (unpack (opaque, &drawn), &size);
  const gsize pixel_bytes = size / drawn.width / drawn.height;
  for (gsize i = 0; i < size / 3; i += pixel_bytes)
    memset (samples + i, 0xe0, pixel_bytes / 4);
  return pack (samples, info);
}

/* `matte` and `cutout` have the same settings and caps. */
static void
assert_cuts_out (Rig *matte, Rig *cutout)
{
  const GstVideoInfo *info = &matte->info;
  g_autoptr (GstBuffer) input = veiled_things (info);
  g_auto (Unpacked) picture = unpacked_from (input, info), got = process (cutout, input);
  g_autoptr (GstBuffer) output = rig_push (matte, gst_buffer_ref (input));
  const GstVideoInfo grey = rig_output_info (matte);
  g_autoptr (GBytes) map = pixels_of (output, &grey);
  g_autofree guint8 *labels = g_malloc (got.pixels);
  const guint8 *shares = g_bytes_get_data (map, NULL);
  const double selected = (double) count_nonzero (map) / got.pixels;
  int wrong_alpha = 0, wrong_color = 0;

  gst_buffer_extract (get_labels (get_meta (output, meta_names[1])), 0, labels, got.pixels);
  for (int i = 0; i < got.pixels; i++) {
    const int alpha = alpha_at (&picture, i, info->finfo);
    const int share = labels[i] == RELAX_NO_CLASS ? 255 : shares[i];

    wrong_alpha += ABS (sample_at (&got, i, 0) - alpha * share / 255) > 257;
    for (int component = 1; component < 4; component++)
      wrong_color += sample_at (&got, i, component) != sample_at (&picture, i, component);
  }
  fail_unless (selected > 0.02 && selected < 0.2, "%s: %g selected", info->finfo->name, selected);
  fail_unless (wrong_alpha + wrong_color == 0, "%s: %d wrong in alpha and %d in colour",
      info->finfo->name, wrong_alpha, wrong_color);
}

/* `edges` and `lines` have the same settings and caps, and the lines are half transparent. */
static void
assert_draws_lines (Rig *edges, Rig *lines)
{
  g_autoptr (GstBuffer) input = veiled_things (&edges->info);
  g_auto (Unpacked) got = process (lines, input);
  g_autoptr (GBytes) map = rig_process (edges, gst_buffer_ref (input));
  const guint8 *is_edge = g_bytes_get_data (map, NULL);
  int wrong = 0;

  for (int i = 0; i < got.pixels; i++)
    wrong += sample_at (&got, i, 0) >> 8 != (is_edge[i] ? 0x80 : 0);
  fail_unless (
      count_nonzero (map) > 20 && wrong == 0, "%s: %d wrong", edges->info.finfo->name, wrong);
}

static const struct {
  const gchar *map, *layer;
  void (*check) (Rig *map, Rig *layer);
} pairs[] = {
  { KEY "output=matte attach-meta=true", KEY "output=cutout", assert_cuts_out },
  { "relaxedge", "relaxedge output=lines overlay-color=0x80ff0000", assert_draws_lines },
};

GST_START_TEST (the_alpha_is_the_map_in_every_format)
{
  g_autoptr (Rig) map = rig_new_in_format (pairs[__i__].map, FORMAT (I420));
  g_autoptr (Rig) layer = rig_new_in_format (pairs[__i__].layer, FORMAT (I420));

  for (const GstVideoFormat *format = input_formats (); *format; format++) {
    /* GStreamer 1.22's rows of UYVP are too short for an odd width. */
    GstVideoInfo info = video_info (*format, 67 + (*format == FORMAT (UYVP)), 45);

    rig_change_caps (map, &info);
    rig_change_caps (layer, &info);
    pairs[__i__].check (map, layer);
  }
}
GST_END_TEST

GST_START_TEST (the_alpha_is_the_map_in_fields_and_in_an_roi)
{
  static const GstVideoFormat formats[] = { FORMAT (I420), FORMAT (NV12), FORMAT (A420),
    FORMAT (UYVY), FORMAT (BGRx), FORMAT (v210) };
  static const GstVideoInterlaceMode ways[] = { GST_VIDEO_INTERLACE_MODE_PROGRESSIVE,
    GST_VIDEO_INTERLACE_MODE_INTERLEAVED, GST_VIDEO_INTERLACE_MODE_ALTERNATE };
  g_autoptr (Rig) map = rig_new_in_format (pairs[__i__ / 2].map, FORMAT (I420));
  g_autoptr (Rig) layer = rig_new_in_format (pairs[__i__ / 2].layer, FORMAT (I420));

  if (__i__ % 2) {
    g_object_set (map->element, "roi", "3,5 60,9 50,60 1,50", NULL);
    g_object_set (layer->element, "roi", "3,5 60,9 50,60 1,50", NULL);
  }
  for (guint i = 0; i < G_N_ELEMENTS (formats) * G_N_ELEMENTS (ways); i++) {
    GstVideoInfo info =
        interlaced_info (formats[i / G_N_ELEMENTS (ways)], ways[i % G_N_ELEMENTS (ways)], 67, 92);

    rig_change_caps (map, &info);
    rig_change_caps (layer, &info);
    pairs[__i__ / 2].check (map, layer);
  }
}
GST_END_TEST

/* In whatever format downstream asks for, the colours and the alpha are those of the nearest. */
GST_START_TEST (a_cutout_is_converted_for_downstream)
{
  static const GstVideoFormat inputs[] = { FORMAT (NV12), FORMAT (YUY2), FORMAT (BGRx),
    FORMAT (GRAY8), FORMAT (v210) };
  static const GstVideoFormat outputs[] = { FORMAT (RGBA), FORMAT (VUYA), FORMAT (ARGB64),
    FORMAT (A420) };
  GstVideoInfo info = video_info (inputs[__i__], 127, 95),
               rgba = video_info (FORMAT (RGBA), 127, 95);
  g_autoptr (GstBuffer) input = veiled_things (&info);
  g_autoptr (Rig) rig = rig_new (KEY "output=cutout warm-start=false", &info);
  GstVideoInfo nearest = rig_output_info (rig);
  g_autoptr (GstBuffer) plain = convert (rig_push (rig, gst_buffer_ref (input)), &nearest, &rgba);
  g_auto (Unpacked) expected = unpacked_from (plain, &rgba);

  for (guint i = 0; i < G_N_ELEMENTS (outputs); i++) {
    gst_harness_set_sink_caps (
        rig->harness, gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING,
                          gst_video_format_to_string (outputs[i]), NULL));
    GstBuffer *output = rig_push (rig, gst_buffer_ref (input));
    GstVideoInfo made = rig_output_info (rig);
    g_autoptr (GstBuffer) converted = convert (output, &made, &rgba);
    g_auto (Unpacked) got = unpacked_from (converted, &rgba);
    int wrong = 0;

    fail_unless_equals_int (made.finfo->format, outputs[i]);
    for (int sample = 0; sample < 4 * got.pixels; sample++)
      wrong += ABS (sample_at (&got, sample / 4, sample % 4) -
                    sample_at (&expected, sample / 4, sample % 4)) > 6 * 257;
    /* Shared chroma blurs the rims of the things. */
    fail_unless (wrong <= (outputs[i] == FORMAT (A420) ? got.pixels / 10 : 0), "%d wrong in %s",
        wrong, made.finfo->name);
  }
}
GST_END_TEST

GST_START_TEST (the_smallest_frames_are_cut_out_whole)
{
  static const GstVideoFormat formats[] = { FORMAT (I420), FORMAT (YUY2), FORMAT (xRGB) };
  g_autoptr (Rig) rig = rig_new_in_format ("lbpsegment select=all output=cutout", FORMAT (I420));

  for (int i = 0; i < 3 * 3 * 3; i++) {
    GstVideoInfo info = video_info (formats[i / 9], 1 + i % 3, 1 + i / 3 % 3);
    g_autoptr (GstBuffer) input = noisy_frame (&info, 0);

    rig_change_caps (rig, &info);
    g_auto (Unpacked) picture = unpacked_from (input, &info), got = process (rig, input);
    fail_unless (g_bytes_equal (got.samples, picture.samples), "case %d", i);
  }
}
GST_END_TEST

/* Each as 0xRRGGBB over blue: the middle of the larger thing, its left edge, and the ground. */
static const struct {
  const gchar *launch;
  guint32 colors[3];
} layers[] = {
  { "lbpsegment select=#00ff00 invert=true output=cutout", { 0xf0d0c0, 0xf0d0c0, 0x0000ff } },
  { "lbpsegment select=#00ff00 output=cutout ! video/x-raw,format=BGRA",
      { 0x0000ff, 0x0000ff, 0x208030 } },
  { "relaxedge output=lines line-width=4 overlay-color=0xffff0000",
      { 0x0000ff, 0xff0000, 0x0000ff } },
  { "relaxedge output=lines line-width=4 ! video/x-raw,format=ARGB64",
      { 0x0000ff, 0x00ff00, 0x0000ff } },
};

GST_START_TEST (a_compositor_lays_them_over_other_video)
{
  static const int offsets[] = { 10, 1, -10 };
  GstVideoInfo info = video_info (FORMAT (I420), SCENE_WIDTH, SCENE_HEIGHT);
  g_autofree gchar *launch =
      g_strdup_printf ("compositor name=mix ! video/x-raw,format=BGRA ! appsink name=screen "
                       "videotestsrc pattern=blue num-buffers=1 ! "
                       "video/x-raw,width=128,height=96,framerate=25/1 ! mix. "
                       "appsrc name=camera format=time ! %s ! mix.",
          layers[__i__].launch);
  g_autoptr (GstElement) pipeline = element_new (launch);
  g_autoptr (GstElement) camera = gst_bin_get_by_name (GST_BIN (pipeline), "camera");
  g_autoptr (GstElement) screen = gst_bin_get_by_name (GST_BIN (pipeline), "screen");
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  g_autoptr (GstBuffer) frame = things_frame (&info, 0);
  g_autoptr (GstSample) sample = NULL;
  GstFlowReturn flow;

  g_object_set (camera, "caps", caps, NULL);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  g_signal_emit_by_name (camera, "push-buffer", frame, &flow);
  g_signal_emit_by_name (camera, "end-of-stream", &flow);
  g_signal_emit_by_name (screen, "pull-preroll", &sample);
  for (guint i = 0; i < G_N_ELEMENTS (offsets); i++) {
    const int pixel = (things[0].y + things[0].h / 2) * SCENE_WIDTH + things[0].x + offsets[i];
    guint8 bgr[3];

    gst_buffer_extract (gst_sample_get_buffer (sample), 4 * pixel, bgr, sizeof bgr);
    for (int c = 0; c < 3; c++)
      fail_unless (ABS (bgr[c] - (int) (layers[__i__].colors[i] >> 8 * c & 0xff)) <= 12,
          "%06x is not %06x", GST_READ_UINT24_LE (bgr), layers[__i__].colors[i]);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, the_alpha_is_the_map_in_every_format, 0, G_N_ELEMENTS (pairs));
  tcase_add_loop_test (
      tests, the_alpha_is_the_map_in_fields_and_in_an_roi, 0, 2 * G_N_ELEMENTS (pairs));
  tcase_add_loop_test (tests, a_cutout_is_converted_for_downstream, 0, 5);
  tcase_add_test (tests, the_smallest_frames_are_cut_out_whole);
  tcase_add_loop_test (tests, a_compositor_lays_them_over_other_video, 0, G_N_ELEMENTS (layers));
}
