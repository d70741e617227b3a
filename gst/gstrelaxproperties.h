/* SPDX-License-Identifier: MIT */
/* Properties, each bound to a field of GstRelaxSettings. */
#pragma once

#include "gstrelaxfilter.h"

/* The id of the property that is stored in `field`. The field is a double, a bool, or as wide as an
 * int, to match the property's type. */
#define GST_RELAX_PROPERTY(field) (G_STRUCT_OFFSET (GstRelaxSettings, field) + 1)

#define GST_RELAX_PARAM_MUTABLE \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)
#define GST_RELAX_PARAM_CONTROLLABLE (GST_RELAX_PARAM_MUTABLE | GST_PARAM_CONTROLLABLE)

/* Installs the shared properties on an element's own class, since their defaults differ. */
void gst_relax_properties_install (GstRelaxFilterClass *klass);

void gst_relax_properties_set (GObject *object, guint id, const GValue *value, GParamSpec *pspec);
void gst_relax_properties_get (GObject *object, guint id, GValue *value, GParamSpec *pspec);

/* Registers the type of an enum property. Call it once, from class_init. */
GType gst_relax_enum_register (const gchar *name, const GEnumValue *values);
