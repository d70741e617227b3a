#include "gstrelaxcaps.h"

#define RAW_CAPS(formats)                                  \
  "video/x-raw, format = (string) " formats ", "           \
  "width = (int) [ 1, " G_STRINGIFY (                      \
      RELAX_MAX_SIZE) " ], "                               \
                      "height = (int) [ 1, " G_STRINGIFY ( \
                          RELAX_MAX_SIZE) " ], "           \
                                          "framerate = " GST_VIDEO_FPS_RANGE

/* In order of preference: a source with a free choice should keep its colour, cheaply. */
#define INPUT_FORMATS                                                                  \
  "I420, YV12, NV12, NV21, NV16, Y42B, Y444, YUY2, UYVY, YVYU, P010_10LE, I420_10LE, " \
  "RGBx, BGRx, xRGB, xBGR, RGBA, BGRA, ARGB, ABGR, RGB, BGR, GRAY16_LE, GRAY16_BE, GRAY8"

static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE (
    "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS (RAW_CAPS ("{ " INPUT_FORMATS " }")));
static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC,
    GST_PAD_ALWAYS, GST_STATIC_CAPS (RAW_CAPS ("{ " INPUT_FORMATS ", RGB8P }")));
static GstStaticCaps map_caps = GST_STATIC_CAPS (RAW_CAPS ("GRAY8"));
static GstStaticCaps label_caps = GST_STATIC_CAPS (RAW_CAPS ("{ RGB8P, GRAY8 }"));

static const GstVideoFormat video_formats[RELAX_FORMAT_COUNT] = {
  [RELAX_FORMAT_GRAY8] = GST_VIDEO_FORMAT_GRAY8,
  [RELAX_FORMAT_GRAY16_LE] = GST_VIDEO_FORMAT_GRAY16_LE,
  [RELAX_FORMAT_GRAY16_BE] = GST_VIDEO_FORMAT_GRAY16_BE,
  [RELAX_FORMAT_I420] = GST_VIDEO_FORMAT_I420,
  [RELAX_FORMAT_YV12] = GST_VIDEO_FORMAT_YV12,
  [RELAX_FORMAT_NV12] = GST_VIDEO_FORMAT_NV12,
  [RELAX_FORMAT_NV21] = GST_VIDEO_FORMAT_NV21,
  [RELAX_FORMAT_NV16] = GST_VIDEO_FORMAT_NV16,
  [RELAX_FORMAT_Y42B] = GST_VIDEO_FORMAT_Y42B,
  [RELAX_FORMAT_Y444] = GST_VIDEO_FORMAT_Y444,
  [RELAX_FORMAT_YUY2] = GST_VIDEO_FORMAT_YUY2,
  [RELAX_FORMAT_UYVY] = GST_VIDEO_FORMAT_UYVY,
  [RELAX_FORMAT_YVYU] = GST_VIDEO_FORMAT_YVYU,
  [RELAX_FORMAT_P010_10LE] = GST_VIDEO_FORMAT_P010_10LE,
  [RELAX_FORMAT_I420_10LE] = GST_VIDEO_FORMAT_I420_10LE,
  [RELAX_FORMAT_RGB] = GST_VIDEO_FORMAT_RGB,
  [RELAX_FORMAT_BGR] = GST_VIDEO_FORMAT_BGR,
  [RELAX_FORMAT_RGBX] = GST_VIDEO_FORMAT_RGBx,
  [RELAX_FORMAT_BGRX] = GST_VIDEO_FORMAT_BGRx,
  [RELAX_FORMAT_XRGB] = GST_VIDEO_FORMAT_xRGB,
  [RELAX_FORMAT_XBGR] = GST_VIDEO_FORMAT_xBGR,
  [RELAX_FORMAT_RGBA] = GST_VIDEO_FORMAT_RGBA,
  [RELAX_FORMAT_BGRA] = GST_VIDEO_FORMAT_BGRA,
  [RELAX_FORMAT_ARGB] = GST_VIDEO_FORMAT_ARGB,
  [RELAX_FORMAT_ABGR] = GST_VIDEO_FORMAT_ABGR,
};

gboolean
gst_relax_output_is_picture (RelaxOutput output)
{
  return output == RELAX_OUTPUT_OVERLAY || output == RELAX_OUTPUT_MASK ||
         output == RELAX_OUTPUT_MEAN || output == GST_RELAX_OUTPUT_PASSTHROUGH;
}

RelaxFormat
gst_relax_format_from_video (GstVideoFormat format)
{
  for (RelaxFormat candidate = 0; candidate < RELAX_FORMAT_COUNT; candidate++) {
    if (video_formats[candidate] == format)
      return candidate;
  }
  return RELAX_FORMAT_GRAY8;
}

void
gst_relax_caps_add_pad_templates (GstElementClass *klass)
{
  gst_element_class_add_static_pad_template (klass, &sink_template);
  gst_element_class_add_static_pad_template (klass, &src_template);
}

GstCaps *
gst_relax_caps_transform (RelaxOutput output, GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GstCaps) inputs = gst_static_pad_template_get_caps (&sink_template);
  if (gst_relax_output_is_picture (output))
    return gst_caps_intersect_full (caps, inputs, GST_CAPS_INTERSECT_FIRST);

  g_autoptr (GstCaps) maps =
      gst_static_caps_get (output == RELAX_OUTPUT_LABELS ? &label_caps : &map_caps);
  GstCaps *from = direction == GST_PAD_SINK ? inputs : maps;
  GstCaps *to = direction == GST_PAD_SINK ? maps : inputs;

  /* A map shares the picture's geometry and timing, but its values are not colours. */
  g_autoptr (GstCaps) shared =
      gst_caps_make_writable (gst_caps_intersect_full (caps, from, GST_CAPS_INTERSECT_FIRST));
  for (guint i = 0; i < gst_caps_get_size (shared); i++) {
    gst_structure_remove_fields (gst_caps_get_structure (shared, i), "format", "colorimetry",
        "chroma-site", "mastering-display-info", "content-light-level", NULL);
  }
  return gst_caps_intersect_full (shared, to, GST_CAPS_INTERSECT_FIRST);
}

/* Asks without a filter, because a filter would impose its own order on the answer. */
static gboolean
peer_lists_grey_first (GstPad *srcpad)
{
  g_autoptr (GstCaps) caps = gst_pad_peer_query_caps (srcpad, NULL);
  if (gst_caps_get_size (caps) == 0)
    return FALSE;

  const GValue *format = gst_structure_get_value (gst_caps_get_structure (caps, 0), "format");
  if (format && GST_VALUE_HOLDS_LIST (format) && gst_value_list_get_size (format) > 0)
    format = gst_value_list_get_value (format, 0);
  return format && G_VALUE_HOLDS_STRING (format) &&
         g_strcmp0 (g_value_get_string (format), "GRAY8") == 0;
}

/* Only labels leave a choice. As GRAY8 they look black, so they get a palette unless downstream
 * shows that it wants the bare ids. */
GstCaps *
gst_relax_caps_fixate (GstCaps *caps, GstPad *srcpad)
{
  if (!gst_caps_is_fixed (caps)) {
    g_autoptr (GstCaps) wanted = gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING,
        peer_lists_grey_first (srcpad) ? "GRAY8" : "RGB8P", NULL);

    if (gst_caps_can_intersect (caps, wanted))
      gst_caps_take (&caps, gst_caps_intersect_full (caps, wanted, GST_CAPS_INTERSECT_FIRST));
  }
  return gst_caps_fixate (caps);
}
