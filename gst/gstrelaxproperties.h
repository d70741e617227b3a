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

/* How the text of a string property stands for some of the settings. */
typedef struct {
  /* `text` may be NULL. On an error, whatever was written to `settings` is thrown away. */
  gboolean (*parse) (const gchar *text, RelaxSettings *settings, GError **error);
  gchar *(*spell) (const RelaxSettings *settings);
} GstRelaxSyntax;

/* Every class that installs properties calls this first. */
void gst_relax_properties_bind (GObjectClass *object_class);

/* The properties that GstRelaxFilter owns. */
void gst_relax_properties_install_shared (GObjectClass *object_class);

/* Each element owns these two, since their defaults differ. */
GParamSpec *gst_relax_param_spec_p_e (const RelaxSettings *defaults);
GParamSpec *gst_relax_param_spec_iterations (const RelaxSettings *defaults);

/* Installs a string property. Text that does not parse changes nothing, and is kept as a refusal
 * until the property is set again: while a launch line is parsed there is no bus to tell. */
void gst_relax_properties_install_text (
    GObjectClass *object_class, guint id, const GstRelaxSyntax *syntax, GParamSpec *pspec);

/* A sentence for each refusal, or NULL if there is none. Call it with the object lock held. */
gchar *gst_relax_properties_describe_refusals (GstRelaxFilter *self);

/* Registers the type of an enum property. Call it once, from class_init. */
GType gst_relax_enum_register (const gchar *name, const GEnumValue *values);
