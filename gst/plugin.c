/* SPDX-License-Identifier: MIT */
/**
 * SECTION:plugin-relax
 *
 * Steady edges and label maps from noisy video, with no tuning: see #relaxedge and #lbpsegment.
 * #relaxexport writes their regions and contours as JSON or SVG.
 *
 * Since: 0.1
 */
#include "gstrelaxelements.h"

static gboolean
plugin_init (GstPlugin *plugin)
{
  return GST_ELEMENT_REGISTER (relaxedge, plugin) && GST_ELEMENT_REGISTER (lbpsegment, plugin) &&
         GST_ELEMENT_REGISTER (relaxexport, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, relax,
    "Edge detection by probabilistic relaxation and segmentation by belief propagation",
    plugin_init, VERSION, "MIT/X11", PACKAGE, PACKAGE_ORIGIN)
