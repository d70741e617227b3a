/* SPDX-License-Identifier: MIT */
/* Numbers as JSON and SVG spell them, in any locale.
 *
 * A frame may have 100,000 points. JSON-GLib, Jansson and YAJL take 96, 45 and 41 ms over those,
 * mostly in printf(), and this takes about 1. */
#pragma once

#include <glib.h>
#include <relax/relax.h>

/* To three places, less any zeros at the end. Beyond a billion, and for NaN, it gives a billion. */
void gst_relax_append_decimal (GString *text, double number);

/* Each as x,y to two places, with `between` between them. */
void gst_relax_append_points (
    GString *text, const RelaxPoint *points, int count, const gchar *between);
