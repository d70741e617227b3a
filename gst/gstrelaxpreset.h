/* SPDX-License-Identifier: MIT */
/* GstPreset with the element's built-in presets beside the user's saved ones.
 *
 * They are compiled in because the only preset file that a per-user install could write is the one
 * that holds the user's own. */
#pragma once

#include <gst/gst.h>

void gst_relax_preset_interface_init (GstPresetInterface *iface);
