/* SPDX-License-Identifier: MIT */
/**
 * SECTION:element-relaxedge
 * @title: relaxedge
 * @see_also: lbpsegment, edgedetect
 *
 * Finds edges one pixel wide by probabilistic relaxation, after Deng and Iyengar. It measures the
 * noise for itself, and starts each frame from the last one's result so that edges do not flicker.
 *
 * ## Example launch lines
 * |[
 * gst-launch-1.0 videotestsrc ! relaxedge ! videoconvert ! autovideosink
 * ]| Shows white edges on black.
 * |[
 * gst-launch-1.0 videotestsrc ! relaxedge output=overlay color=true ! videoconvert ! autovideosink
 * ]| Draws edges of brightness and of colour on the picture.
 *
 * Since: 0.1
 */
#include "gstrelaxelements.h"
#include "gstrelaxproperties.h"

struct _GstRelaxEdge {
  GstRelaxFilter parent;
};

G_DEFINE_TYPE (GstRelaxEdge, gst_relax_edge, GST_TYPE_RELAX_FILTER)
GST_ELEMENT_REGISTER_DEFINE (relaxedge, "relaxedge", GST_RANK_NONE, GST_TYPE_RELAX_EDGE)

static const GEnumValue evidence_values[] = {
  { RELAX_EVIDENCE_MULTISCALE, "Gradients at several scales", "multiscale" },
  { RELAX_EVIDENCE_DIFFERENCES, "The paper's 2x1 and 1x2 differences", "differences" },
  { RELAX_EVIDENCE_OUTLINES, "The outlines of things, from a small learned model", "outlines" },
  { 0 },
};

static const GEnumValue update_values[] = {
  { RELAX_UPDATE_DENG_IYENGAR, "Deng and Iyengar's", "deng-iyengar" },
  { RELAX_UPDATE_KITTLER_HANCOCK, "Kittler and Hancock's", "kittler-hancock" },
  { RELAX_UPDATE_KITTLER_HANCOCK_EXTENDED, "Kittler and Hancock's, with label errors",
      "kittler-hancock-extended" },
  { 0 },
};

static const GEnumValue output_values[] = {
  { 0, "255 on edges and 0 elsewhere", "edges" },
  { 1, "255 times the probability of an edge", "probability" },
  { 2, "0 for no edge, then 1 to 4 for right, up, left and down", "labels" },
  { 3, "Edges drawn on the picture", "overlay" },
  { 4, "The picture on edges and black elsewhere", "mask" },
  { 5, "The picture untouched, with the meta attached", "passthrough" },
  { 6, "The lines on transparency", "lines" },
  { 0 },
};

static const RelaxOutput outputs[] = { RELAX_OUTPUT_EDGES, RELAX_OUTPUT_PROBABILITY,
  RELAX_OUTPUT_LABELS, RELAX_OUTPUT_OVERLAY, RELAX_OUTPUT_MASK, GST_RELAX_OUTPUT_PASSTHROUGH,
  RELAX_OUTPUT_LINES };

static const GstRelaxPreset presets[] = {
  { "paper", "Deng and Iyengar's system, on each frame alone",
      { "evidence", "differences", "warm-start", "false" } },
  { "low-light", "Faint outlines in a grainy picture", { "sensitivity", "0.8", "p-e", "0.08" } },
  { "fastest", "Less time for each frame, and fewer faint edges",
      { "iterations", "1", "sensitivity", "0.3" } },
  { "outlines", "The outlines of things, as people draw them",
      { "evidence", "outlines", "color", "true" } },
  { "detail", "Every clear edge, of brightness and of color",
      { "evidence", "multiscale", "sensitivity", "0.65", "color", "true" } },
  { "sketch", "Black lines on white paper",
      { "output", "overlay", "line-width", "2.5", "overlay-color", "0xff000000", "background-color",
          "0xffffffff", "color", "true" } },
  { "peaking", "Marks what is in focus, in red",
      { "output", "overlay", "max-blur", "1", "sensitivity", "0.65", "line-width", "2",
          "overlay-color", "0xffff0000" } },
  { 0 },
};

static void
describe (const RelaxStats *stats, GstStructure *structure)
{
  gst_structure_set (structure, "edge-fraction", G_TYPE_DOUBLE, stats->edge_fraction, NULL);
}

static const GstRelaxElementInfo element_info = {
  .kind = RELAX_KIND_EDGES,
  .name = "relaxedge",
  .meta_name = "GstRelaxEdgeMeta",
  .outputs = outputs,
  .presets = presets,
  .describe = describe,
};

static void
gst_relax_edge_init (GstRelaxEdge *self)
{
}

static void
gst_relax_edge_class_init (GstRelaxEdgeClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  RelaxSettings defaults;

  relax_settings_init (&defaults, element_info.kind);
  gst_relax_filter_class_setup (GST_RELAX_FILTER_CLASS (klass), &element_info);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Relaxation edge detector",
      "Filter/Effect/Analyzer/Video", "Finds steady edges by probabilistic relaxation",
      "The gst-relax authors");

  /**
   * GstRelaxEdge:p-e:
   *
   * The probability that a label breaks the dictionary's rules. Lower values trust the dictionary
   * more, and higher ones the picture.
   *
   * Since: 0.1
   */
  g_object_class_install_property (
      object_class, GST_RELAX_PROPERTY (engine.p_e), gst_relax_param_spec_p_e (&defaults));

  /**
   * GstRelaxEdge:iterations:
   *
   * The most rounds of relaxation in a frame. Parts that have converged stop earlier.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.iterations),
      gst_relax_param_spec_iterations (&defaults));

  /**
   * GstRelaxEdge:sensitivity:
   *
   * How much detail to keep.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.sensitivity),
      g_param_spec_double ("sensitivity", "Sensitivity",
          "0 keeps the main outlines only; 1 keeps all that stands out from the noise", 0, 1,
          defaults.sensitivity, GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxEdge:evidence:
   *
   * How the first probabilities are measured.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.evidence),
      g_param_spec_enum ("evidence", "Evidence", "How the first probabilities are measured",
          gst_relax_enum_register ("GstRelaxEdgeEvidence", evidence_values), defaults.evidence,
          GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxEdge:update:
   *
   * The relaxation rule. The Kittler-Hancock rules are there for comparison, and are slower.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.update),
      g_param_spec_enum ("update", "Update", "The relaxation rule",
          gst_relax_enum_register ("GstRelaxEdgeUpdate", update_values), defaults.update,
          GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxEdge:contours:
   *
   * Links the edges into lines of points at sub-pixel positions, and attaches them in
   * `GstRelaxEdgeMeta`.
   *
   * Since: 0.2
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.contours),
      g_param_spec_boolean ("contours", "Contours",
          "Link the edges into lines of sub-pixel points, and attach the meta", defaults.contours,
          GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxEdge:output:
   *
   * What comes out. A change while playing renegotiates the format.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (output),
      g_param_spec_enum ("output", "Output", "What comes out",
          gst_relax_enum_register ("GstRelaxEdgeOutput", output_values), 0,
          GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxEdge:overlay-color:
   *
   * The colour of the lines in `overlay` and `lines`, blended by its alpha.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.overlay_color),
      g_param_spec_uint ("overlay-color", "Overlay color",
          "Color of the edges in the overlay (big-endian ARGB)", 0, G_MAXUINT32,
          defaults.overlay_color, GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxEdge:background-color:
   *
   * Laid over the picture and under the lines in the overlay, blended by its alpha.
   *
   * Since: 0.2
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.background_color),
      g_param_spec_uint ("background-color", "Background color",
          "Color between the picture and the lines in the overlay (big-endian ARGB)", 0,
          G_MAXUINT32, defaults.background_color, GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxEdge:line-width:
   *
   * Painted lines wider than 1 are anti-aliased. `output=edges` stays 0 or 255, and labels and
   * probabilities stay one pixel wide.
   *
   * Since: 0.2
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.line_width),
      g_param_spec_double ("line-width", "Line width", "Width of the lines, in pixels", 1,
          RELAX_MAX_LINE_WIDTH, defaults.line_width, GST_RELAX_PARAM_CONTROLLABLE));

  /**
   * GstRelaxEdge:max-blur:
   *
   * Keeps only the edges that are as sharp as a step under a Gaussian blur of this many pixels.
   * `evidence=differences` ignores it.
   *
   * Since: 0.2
   */
  g_object_class_install_property (object_class, GST_RELAX_PROPERTY (engine.max_blur),
      g_param_spec_double ("max-blur", "Maximum blur",
          "Keep only edges at least this sharp, in pixels (0 = keep all)", 0, RELAX_MAX_BLUR,
          defaults.max_blur, GST_RELAX_PARAM_CONTROLLABLE));
}
