/* SPDX-License-Identifier: MIT */
/* The text of the `means` property: greys and #rrggbb colours, separated by commas.
 *
 * It is a string because a GstValueArray cannot mix the two. Saved presets hold this text, so what
 * parses today must always parse. */
#pragma once

#include <glib.h>
#include <relax/relax.h>

/* Sets `n_means` and `means`, or returns FALSE and leaves them alone. NULL or blank text has no
 * means. Angle brackets, as around a GstValueArray, are allowed. */
gboolean gst_relax_means_parse (const gchar *text, RelaxSettings *settings);

gchar *gst_relax_means_to_string (const RelaxSettings *settings);

gchar *gst_relax_color_to_string (guint32 color);
