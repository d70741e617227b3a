/* SPDX-License-Identifier: MIT */
/* Lists in string properties, as people type them. Each error names the item at fault.
 *
 * Saved presets hold these texts, so what parses today must always parse. */
#pragma once

#include <glib.h>

/* The items between commas, semicolons and spaces, less any brackets or quotes around them. NULL or
 * blank text has none. For a list of lists, split the text at its semicolons first. */
GStrv gst_relax_list_split (const gchar *text);

/* A decimal number from `low` to `high`, with a point in any locale. */
gboolean gst_relax_item_to_number (
    const gchar *item, double low, double high, double *number, GError **error);

/* Whether it starts as a colour does. */
gboolean gst_relax_item_is_color (const gchar *item);

/* #rgb, #rrggbb, 0xrrggbb or 0xffrrggbb, as 0xRRGGBB. */
gboolean gst_relax_item_to_color (const gchar *item, guint32 *color, GError **error);

/* Sets `error` to say that the item is not what is `expected`, and returns FALSE. */
gboolean gst_relax_item_refuse (const gchar *item, const gchar *expected, GError **error);

gchar *gst_relax_number_to_item (double number);
gchar *gst_relax_color_to_item (guint32 color);
