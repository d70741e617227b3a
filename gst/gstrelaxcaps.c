/* SPDX-License-Identifier: MIT */
#include "gstrelaxcaps.h"

#define SIZE_RANGE "(int) [ 1, " G_STRINGIFY (RELAX_MAX_SIZE) " ]"
#define RAW_CAPS(formats)                                                                    \
  "video/x-raw, format = (string) " formats ", width = " SIZE_RANGE ", height = " SIZE_RANGE \
  ", framerate = " GST_VIDEO_FPS_RANGE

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

gboolean
gst_relax_output_is_picture (RelaxOutput output)
{
  return output == RELAX_OUTPUT_OVERLAY || output == RELAX_OUTPUT_MASK ||
         output == RELAX_OUTPUT_MEAN || output == GST_RELAX_OUTPUT_PASSTHROUGH;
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
