/* SPDX-License-Identifier: MIT */
/* Numbers as JSON and SVG spell them, in any locale.
 *
 * A frame may have 100,000 points. On one core of an AMD EPYC, JSON-GLib, Jansson and YAJL take 97,
 * 52 and 47 ms to write those, which is longer than a frame lasts. This takes 1.3. */
#pragma once

#include <glib.h>
#include <relax/relax.h>

/* To three places, less any zeros at the end. Beyond a billion, and for NaN, it gives a billion. */
void gst_relax_append_decimal (GString *text, double number);

/* Each as x,y to two places, with `between` between them. */
void gst_relax_append_points (
    GString *text, const RelaxPoint *points, int count, const gchar *between);
