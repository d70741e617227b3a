/* SPDX-License-Identifier: MIT */
/**
 * SECTION:element-lbpsegment
 * @title: lbpsegment
 * @see_also: relaxedge
 *
 * Gives each pixel a class by loopy belief propagation on a Markov random field. It learns the
 * classes from the stream. Their ids start out dark to bright and then stay with their class.
 *
 * Labels come out in colour for elements that show or process video. A program gets the ids by
 * asking for GRAY8 or RGB8P, or as RGB8P by naming no format.
 *
 * ## Example launch lines
 * |[
 * gst-launch-1.0 videotestsrc ! lbpsegment classes=5 ! videoconvert ! autovideosink
 * ]| Shows up to five classes of brightness, each in its own colour.
 * |[
 * gst-launch-1.0 videotestsrc ! lbpsegment color=true output=mean ! videoconvert ! autovideosink
 * ]| Paints the picture in four colours.
 * |[
 * gst-launch-1.0 videotestsrc pattern=ball ! lbpsegment regions=true output=overlay ! autovideosink
 * ]| Follows the ball, with a box and an id.
 *
 * Since: 0.1
 */
#include "gstrelaxelements.h"
#include "gstrelaxlist.h"
#include "gstrelaxmeans.h"
#include "gstrelaxproperties.h"
#include "gstrelaxselect.h"

struct _GstLbpSegment {
  GstRelaxFilter parent;
};

G_DEFINE_TYPE (GstLbpSegment, gst_lbp_segment, GST_TYPE_RELAX_FILTER)
GST_ELEMENT_REGISTER_DEFINE (lbpsegment, "lbpsegment", GST_RANK_NONE, GST_TYPE_LBP_SEGMENT)

static const GEnumValue model_values[] = {
  { RELAX_MODEL_AUTO, "Levels for GRAY16 and for given means, otherwise surfaces", "auto" },
  { RELAX_MODEL_SURFACES, "A material, whatever its shading and texture", "surfaces" },
  { RELAX_MODEL_LEVELS, "A range of values", "levels" },
  { 0 },
};

static const GEnumValue output_values[] = {
  { 0, "The class id of each pixel", "labels" },
  { 1, "Each pixel painted with its class's mean", "mean" },
  { 2, "How far the best label leads the next", "confidence" },
  { 3, "Classes tinted over the picture, or regions with their boxes and ids", "overlay" },
  { 4, "The picture untouched, with the meta attached", "passthrough" },
  { 5, "255 on the selected classes and 0 elsewhere, soft along the boundary", "matte" },
  { 6, "The picture, with the matte as its alpha", "cutout" },
  { 0 },
};

static const RelaxOutput outputs[] = { RELAX_OUTPUT_LABELS, RELAX_OUTPUT_MEAN,
  RELAX_OUTPUT_CONFIDENCE, RELAX_OUTPUT_OVERLAY, GST_RELAX_OUTPUT_PASSTHROUGH, RELAX_OUTPUT_MATTE,
  RELAX_OUTPUT_CUTOUT };

static const GstRelaxPreset presets[] = {
  { "low-light", "A grainy picture from a fixed camera", { "p-e", "0.25", "iterations", "16" } },
  { "fastest", "Less time for each frame, and rougher regions", { "iterations", "1" } },
  { "document", "Black print on white paper, under any light",
      { "classes", "2", "model", "surfaces", "select", "brightest", "output", "matte" } },
  { 0 },
};

/* Sets `field` to an array of the double at `offset` in each class. */
static void
describe_numbers (
    const RelaxStats *stats, GstStructure *structure, const gchar *field, gsize offset)
{
  GValue array = G_VALUE_INIT;
  GValue number = G_VALUE_INIT;

  gst_value_array_init (&array, stats->n_classes);
  g_value_init (&number, G_TYPE_DOUBLE);
  for (int i = 0; i < stats->n_classes; i++) {
    g_value_set_double (&number, G_STRUCT_MEMBER (double, &stats->classes[i], offset));
    gst_value_array_append_value (&array, &number);
  }
  gst_structure_take_value (structure, field, &array);
}

static void
describe (const RelaxStats *stats, GstStructure *structure)
{
  GValue colors = G_VALUE_INIT;

  describe_numbers (stats, structure, "means", offsetof (RelaxClass, mean));
  describe_numbers (stats, structure, "sigmas", offsetof (RelaxClass, sigma));
  describe_numbers (stats, structure, "areas", offsetof (RelaxClass, area));

  gst_value_array_init (&colors, stats->n_classes);
  for (int i = 0; i < stats->n_classes; i++) {
    GValue color = G_VALUE_INIT;

    g_value_init (&color, G_TYPE_STRING);
    g_value_take_string (&color, gst_relax_color_to_item (stats->classes[i].color));
    gst_value_array_append_and_take_value (&colors, &color);
  }
  gst_structure_take_value (structure, "colors", &colors);
}

static const GstRelaxElementInfo element_info = {
  .kind = RELAX_KIND_SEGMENTS,
  .name = "lbpsegment",
  .meta_name = "GstLbpSegmentMeta",
  .outputs = outputs,
  .presets = presets,
  .describe = describe,
};

static void
gst_lbp_segment_init (GstLbpSegment *self)
{
}

static void
gst_lbp_segment_class_init (GstLbpSegmentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  RelaxSettings defaults;

  relax_settings_init (&defaults, element_info.kind);
  gst_relax_filter_class_setup (GST_RELAX_FILTER_CLASS (klass), &element_info);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Belief propagation segmenter",
      "Filter/Effect/Analyzer/Video", "Makes steady label maps by loopy belief propagation",
      "The gst-relax authors");

  /**
   * GstLbpSegment:p-e:
   *
   * The probability that neighbours differ in class. Lower values give smoother regions.
   *
   * Since: 0.1
   */
  g_object_class_install_property (
      object_class, GST_RELAX_PROPERTY (engine.p_e), gst_relax_param_spec_p_e (&defaults));

  /**
   * GstLbpSegment:iterations:
   *
   * The most rounds of belief propagation in a frame. Parts that have converged stop earlier.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.iterations),
      gst_relax_param_spec_iterations (&defaults));

  /**
   * GstLbpSegment:classes:
   *
   * An upper limit, since a class with nothing to describe lies dormant.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.classes),
      g_param_spec_uint ("classes", "Classes", "The most classes to learn", RELAX_MIN_CLASSES,
          RELAX_MAX_CLASSES, defaults.classes, GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstLbpSegment:means:
   *
   * Fixed class means in the order of their ids, such as `40,128,#ff0000`. Greys are in the input's
   * own sample values. When it is set, #GstLbpSegment:classes is ignored. A list that does not
   * parse is an error when the element starts.
   *
   * Since: 0.1
   */
  gst_relax_properties_install_text (object_class, GST_RELAX_PROPERTY (engine.means),
      &gst_relax_means_syntax,
      g_param_spec_string ("means", "Means",
          "Fixed class means: a list of greys and #rrggbb colors (empty = learn them)", "",
          GST_RELAX_PARAM_MUTABLE));

  /**
   * GstLbpSegment:model:
   *
   * What a class is.
   *
   * Since: 0.2
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.model),
      g_param_spec_enum ("model", "Model", "What a class is",
          gst_relax_enum_register ("GstLbpSegmentModel", model_values), defaults.model,
          GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstLbpSegment:select:
   *
   * The classes that count as things. `foreground` leaves out the class that fills most of the
   * picture and those that merely shade into it. A colour chooses the classes that look like it.
   *
   * Since: 0.2
   */
  gst_relax_properties_install_text (object_class, GST_RELAX_PROPERTY (engine.select),
      &gst_relax_select_syntax,
      g_param_spec_string ("select", "Select",
          "The classes that count as things: foreground, darkest, brightest, all, a list of ids, "
          "or a #rrggbb color",
          "foreground", GST_RELAX_PARAM_MUTABLE));

  /**
   * GstLbpSegment:invert:
   *
   * Selects the classes that #GstLbpSegment:select does not.
   *
   * Since: 0.2
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.invert),
      g_param_spec_boolean ("invert", "Invert", "Select the other classes", defaults.invert,
          GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstLbpSegment:regions:
   *
   * Finds, measures and follows the connected regions of the selected classes. They are attached in
   * `GstLbpSegmentMeta` and as #GstVideoRegionOfInterestMeta, and `output=overlay` draws them.
   *
   * Since: 0.2
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.regions),
      g_param_spec_boolean ("regions", "Regions",
          "Find, measure and follow the regions of the selected classes, and attach the meta",
          defaults.regions, GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstLbpSegment:min-area:
   *
   * Smaller regions are not reported.
   *
   * Since: 0.2
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.min_area),
      g_param_spec_uint ("min-area", "Minimum area", "The fewest pixels that a region may have", 0,
          G_MAXINT, defaults.min_area, GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstLbpSegment:output:
   *
   * What comes out. A change while playing renegotiates the format.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (output),
      g_param_spec_enum ("output", "Output", "What comes out",
          gst_relax_enum_register ("GstLbpSegmentOutput", output_values), 0,
          GST_RELAX_PARAM_CONTROLLABLE));
}
