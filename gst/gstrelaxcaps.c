/* SPDX-License-Identifier: MIT */
#include "gstrelaxcaps.h"

#include "gstrelaxalpha.h"

#define SIZE_RANGE "(int) [ 1, " G_STRINGIFY (RELAX_MAX_SIZE) " ]"
#define FIELDS(formats)                                                           \
  ", format = (string) " formats ", width = " SIZE_RANGE ", height = " SIZE_RANGE \
  ", framerate = " GST_VIDEO_FPS_RANGE
/* Whole frames, or a field in each buffer. */
#define RAW_CAPS(formats)                                                            \
  "video/x-raw" FIELDS (formats) "; video/x-raw(" GST_CAPS_FEATURE_FORMAT_INTERLACED \
                                 ")" FIELDS (formats) ", interlace-mode = (string) alternate"

/* The formats that need no unpacking, in order of preference: a source with a free choice should
 * keep its colour, cheaply. */
#define NATIVE_FORMATS                                                                        \
  "{ I420, YV12, NV12, NV21, NV16, Y42B, Y444, YUY2, UYVY, YVYU, P010_10LE, I420_10LE, "      \
  "I422_10LE, RGBx, BGRx, xRGB, xBGR, RGBA, BGRA, ARGB, ABGR, RGB, BGR, AYUV, VUYA, AYUV64, " \
  "ARGB64, GRAY16_LE, GRAY16_BE, GRAY8 }"
/* For labels in colour: these keep the colour of every pixel, and screens take the first. */
#define VIVID_FORMATS "{ BGRx, RGBx, xRGB, xBGR, BGRA, RGBA, ARGB, ABGR, RGB, BGR, Y444, AYUV }"
#define PACKED_ALPHA_FORMATS "BGRA, RGBA, ARGB, ABGR, AYUV, VUYA, AYUV64, ARGB64"

static GstStaticCaps native_caps = GST_STATIC_CAPS (RAW_CAPS (NATIVE_FORMATS));
static GstStaticCaps vivid_caps = GST_STATIC_CAPS (RAW_CAPS (VIVID_FORMATS));
static GstStaticCaps grey_caps = GST_STATIC_CAPS (RAW_CAPS ("GRAY8"));
static GstStaticCaps palette_caps = GST_STATIC_CAPS (RAW_CAPS ("RGB8P"));
static GstStaticCaps lines_caps = GST_STATIC_CAPS (RAW_CAPS ("{ " PACKED_ALPHA_FORMATS " }"));
static GstStaticCaps cutout_caps =
    GST_STATIC_CAPS (RAW_CAPS ("{ " PACKED_ALPHA_FORMATS ", A420 }"));
static GstStaticCaps argb_caps = GST_STATIC_CAPS (RAW_CAPS ("ARGB"));

/* These two hold the formats of the GStreamer that is running, and last as long as the process. */
static GstCaps *picture_caps, *label_caps;

static gboolean
lists_format (const GValue *list, const gchar *name)
{
  for (guint i = 0; i < gst_value_list_get_size (list); i++) {
    if (g_str_equal (g_value_get_string (gst_value_list_get_value (list, i)), name))
      return TRUE;
  }
  return FALSE;
}

static void
append_format (GValue *list, const gchar *name, gboolean with_grey)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (gst_video_format_from_string (name));
  g_auto (GValue) value = G_VALUE_INIT;

  if (lists_format (list, name) || (GST_VIDEO_FORMAT_INFO_IS_GRAY (info) && !with_grey))
    return;
  g_value_set_static_string (g_value_init (&value, G_TYPE_STRING), info->name);
  gst_value_list_append_value (list, &value);
}

/* The formats of `first`, then the native ones, then all the rest. Without grey, GRAY8
 * comes last. */
static GstCaps *
list_every_format (GstStaticCaps *first, gboolean with_grey)
{
  GstStaticCaps *const preferred[] = { first, &native_caps };
  GstCaps *caps = gst_caps_make_writable (gst_static_caps_get (first));
  g_auto (GValue) list = G_VALUE_INIT;
  guint count;
  const GstVideoFormat *all = gst_video_formats_raw (&count);

  gst_value_list_init (&list, count);
  for (guint i = 0; i < G_N_ELEMENTS (preferred); i++) {
    g_autoptr (GstCaps) some = gst_static_caps_get (preferred[i]);
    const GValue *names = gst_structure_get_value (gst_caps_get_structure (some, 0), "format");

    for (guint j = 0; j < gst_value_list_get_size (names); j++)
      append_format (&list, g_value_get_string (gst_value_list_get_value (names, j)), with_grey);
  }
  for (guint i = 0; i < count; i++)
    append_format (&list, gst_video_format_to_string (all[i]), with_grey);
  append_format (&list, "GRAY8", TRUE);
  gst_caps_set_value (caps, "format", &list);
  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  return caps;
}

gboolean
gst_relax_output_is_picture (RelaxOutput output)
{
  return output == RELAX_OUTPUT_OVERLAY || output == RELAX_OUTPUT_MASK ||
         output == RELAX_OUTPUT_MEAN || output == GST_RELAX_OUTPUT_PASSTHROUGH;
}

static gboolean
output_has_alpha (RelaxOutput output)
{
  return output == RELAX_OUTPUT_CUTOUT || output == RELAX_OUTPUT_LINES;
}

gboolean
gst_relax_format_holds_ids (GstVideoFormat format)
{
  return format == GST_VIDEO_FORMAT_GRAY8 || format == GST_VIDEO_FORMAT_RGB8P;
}

void
gst_relax_caps_add_pad_templates (GstElementClass *klass)
{
  picture_caps = list_every_format (&native_caps, TRUE);
  label_caps = list_every_format (&vivid_caps, FALSE);
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, picture_caps));
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, picture_caps));
}

/* What `caps` become if one pad has a format of `input` and the other any of `output`. The two
 * share their geometry and timing, but not their colours. */
static GstCaps *
change_format (GstCaps *caps, GstPadDirection direction, GstCaps *input, GstCaps *output)
{
  GstCaps *from = direction == GST_PAD_SINK ? input : output;
  GstCaps *to = direction == GST_PAD_SINK ? output : input;
  g_autoptr (GstCaps) shared =
      gst_caps_make_writable (gst_caps_intersect_full (caps, from, GST_CAPS_INTERSECT_FIRST));

  for (guint i = 0; i < gst_caps_get_size (shared); i++) {
    gst_structure_remove_fields (gst_caps_get_structure (shared, i), "format", "colorimetry",
        "chroma-site", "mastering-display-info", "content-light-level", NULL);
  }
  return gst_caps_intersect_full (shared, to, GST_CAPS_INTERSECT_FIRST);
}

/* Painting makes colours that a palette lacks, so RGB8P may also become ARGB. */
static GstCaps *
transform_painted (GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GstCaps) palette = gst_static_caps_get (&palette_caps);
  g_autoptr (GstCaps) argb = gst_static_caps_get (&argb_caps);

  return gst_caps_merge (gst_caps_intersect_full (caps, picture_caps, GST_CAPS_INTERSECT_FIRST),
      change_format (caps, direction, palette, argb));
}

GstCaps *
gst_relax_caps_transform (RelaxOutput output, GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GstCaps) made = gst_static_caps_get (output == RELAX_OUTPUT_LINES    ? &lines_caps
                                                  : output == RELAX_OUTPUT_CUTOUT ? &cutout_caps
                                                                                  : &grey_caps);

  if (output == GST_RELAX_OUTPUT_PASSTHROUGH)
    return gst_caps_intersect_full (caps, picture_caps, GST_CAPS_INTERSECT_FIRST);
  if (gst_relax_output_is_picture (output))
    return transform_painted (direction, caps);
  return change_format (
      caps, direction, picture_caps, output == RELAX_OUTPUT_LABELS ? label_caps : made);
}

/* Asks without a filter, because a filter would impose its own order on the answer. */
static GstVideoFormat
peers_first_format (GstPad *srcpad)
{
  g_autoptr (GstCaps) caps = gst_pad_peer_query_caps (srcpad, NULL);

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GValue *format = gst_structure_get_value (gst_caps_get_structure (caps, i), "format");

    if (format && GST_VALUE_HOLDS_LIST (format) && gst_value_list_get_size (format) > 0)
      format = gst_value_list_get_value (format, 0);
    if (format && G_VALUE_HOLDS_STRING (format))
      return gst_video_format_from_string (g_value_get_string (format));
  }
  return GST_VIDEO_FORMAT_UNKNOWN;
}

/* Narrows `caps` to the first format of `wanted` that they allow, if there is one. */
static void
prefer (GstCaps **caps, GstCaps *wanted)
{
  const GValue *list = gst_structure_get_value (gst_caps_get_structure (wanted, 0), "format");
  const gboolean is_list = GST_VALUE_HOLDS_LIST (list);

  for (guint i = 0; i < (is_list ? gst_value_list_get_size (list) : 1); i++) {
    g_autoptr (GstCaps) one = gst_caps_copy (wanted);

    gst_caps_set_value (one, "format", is_list ? gst_value_list_get_value (list, i) : list);
    if (gst_caps_can_intersect (*caps, one)) {
      gst_caps_take (caps, gst_caps_intersect_full (*caps, one, GST_CAPS_INTERSECT_FIRST));
      return;
    }
  }
}

/* Elements that draw, scale or show video get labels in colour, since they would spoil ids or show
 * them as black. A program gets the ids: it asks for them first, or it names no format at all. */
static void
choose_for_labels (GstCaps **caps, GstPad *srcpad)
{
  const GstVideoFormat first = peers_first_format (srcpad);
  g_autoptr (GstCaps) grey = gst_static_caps_get (&grey_caps);
  g_autoptr (GstCaps) palette = gst_static_caps_get (&palette_caps);

  if (first == GST_VIDEO_FORMAT_GRAY8)
    prefer (caps, grey);
  else if (first == GST_VIDEO_FORMAT_RGB8P || first == GST_VIDEO_FORMAT_UNKNOWN)
    prefer (caps, palette);
  prefer (caps, label_caps);
}

GstCaps *
gst_relax_caps_fixate (RelaxOutput output, GstCaps *caps, const GstCaps *input, GstPad *srcpad)
{
  g_autoptr (GstCaps) argb = gst_static_caps_get (&argb_caps);

  if (output == RELAX_OUTPUT_LABELS)
    choose_for_labels (&caps, srcpad);
  else if (output_has_alpha (output))
    caps = gst_relax_alpha_prefer (caps, input);
  else /* for painted RGB8P */
    prefer (&caps, argb);
  return gst_caps_fixate (caps);
}
