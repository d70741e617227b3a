/* SPDX-License-Identifier: MIT */
/* The base of both elements: it feeds frames to an engine and hands over what comes out. */
#pragma once

#include <gst/video/gstvideofilter.h>
#include <relax/relax.h>

#include "gstrelaxunpacker.h"

G_BEGIN_DECLS

/* The one value of the `output` properties that the engine does not draw. */
#define GST_RELAX_OUTPUT_PASSTHROUGH ((RelaxOutput) -1)

/* The value of every writable property. */
typedef struct {
  RelaxSettings engine;
  gint output; /* indexes the class's `outputs` */
  bool attach_meta;
  bool post_messages;
} GstRelaxSettings;

typedef struct {
  const gchar *name;
  const gchar *comment;
  const gchar *values[13]; /* pairs of a property and its value, then NULL */
} GstRelaxPreset;

/* What sets one element apart from the other. */
typedef struct {
  RelaxKind kind;
  const gchar *name; /* of its debug category and its statistics */
  const gchar *meta_name;
  const RelaxOutput *outputs;    /* for each value of the `output` property */
  const GstRelaxPreset *presets; /* ends with a NULL name */
  void (*describe) (const RelaxStats *stats, GstStructure *structure);
} GstRelaxElementInfo;

typedef struct {
  GstVideoFilter parent;

  /* Guarded by the object lock. */
  GstRelaxSettings settings;
  RelaxStats stats;
  guint output_changes;
  GHashTable *refusals; /* for a property's GParamSpec, why its last text was not taken */
  GThread *negotiator;  /* the streaming thread, while it negotiates for `active` */

  /* Guarded by the stream lock. */
  GstRelaxSettings active;
  guint output_changes_seen;
  RelaxEngine *engine;
  GstBufferPool *label_pool;
  GstBufferPool *picture_pool;
  GstRelaxUnpacker input_unpacker, output_unpacker;
  GstVideoConverter *converter;             /* for a cut-out */
  gboolean offered_video_meta;              /* to upstream, without having asked downstream */
  gboolean saw_no_pixel, selected_no_class; /* in the last frame */
} GstRelaxFilter;

typedef struct {
  GstVideoFilterClass parent_class;

  const GstRelaxElementInfo *info;
  GstDebugCategory *debug;
  guint32 palette[256];
} GstRelaxFilterClass;

#define GST_TYPE_RELAX_FILTER (gst_relax_filter_get_type ())
#define GST_RELAX_FILTER(object) \
  (G_TYPE_CHECK_INSTANCE_CAST ((object), GST_TYPE_RELAX_FILTER, GstRelaxFilter))
#define GST_RELAX_FILTER_CLASS(klass) \
  (G_TYPE_CHECK_CLASS_CAST ((klass), GST_TYPE_RELAX_FILTER, GstRelaxFilterClass))
#define GST_RELAX_FILTER_GET_CLASS(object) \
  (G_TYPE_INSTANCE_GET_CLASS ((object), GST_TYPE_RELAX_FILTER, GstRelaxFilterClass))

GType gst_relax_filter_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstRelaxFilter, gst_object_unref)

/* Each element calls this first in its class_init. */
void gst_relax_filter_class_setup (GstRelaxFilterClass *klass, const GstRelaxElementInfo *info);

static inline const GstRelaxElementInfo *
gst_relax_filter_get_info (GstRelaxFilter *self)
{
  return GST_RELAX_FILTER_GET_CLASS (self)->info;
}

/* What the streaming thread is making. */
static inline RelaxOutput
gst_relax_filter_get_active_output (GstRelaxFilter *self)
{
  return gst_relax_filter_get_info (self)->outputs[self->active.output];
}

G_END_DECLS
