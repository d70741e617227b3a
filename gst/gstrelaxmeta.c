/* SPDX-License-Identifier: MIT */
#include "gstrelaxmeta.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

static void
describe (const GstRelaxElementInfo *element, const RelaxStats *stats, GstStructure *structure)
{
  gst_structure_set (structure, "sigma", G_TYPE_DOUBLE, stats->sigma, "iterations", G_TYPE_INT,
      stats->iterations, "updates", G_TYPE_DOUBLE, stats->updates, NULL);
  element->describe (stats, structure);
}

GstStructure *
gst_relax_stats_to_structure (const GstRelaxElementInfo *element, const RelaxStats *stats)
{
  GstStructure *structure = gst_structure_new_empty (element->name);

  describe (element, stats, structure);
  return structure;
}

void
gst_relax_meta_register (const GstRelaxElementInfo *element)
{
  /* With a size tag even videoconvert would drop it, so it states its own size instead. */
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, NULL };

  gst_meta_register_custom (element->meta_name, tags, NULL, NULL, NULL);
}

#ifdef HAVE_ANALYTICS
static void
attach_segmentation (GstBuffer *buffer, GstBuffer *labels, int n_labels, const GstVideoInfo *video)
{
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsSegmentationMtd segmentation;
  guint ids[RELAX_MAX_CLASSES];

  if (!relations)
    relations = gst_buffer_add_analytics_relation_meta (buffer);
  for (int label = 0; label < n_labels; label++)
    ids[label] = label;

  if (!gst_analytics_relation_meta_add_segmentation_mtd (relations, gst_buffer_ref (labels),
          GST_SEGMENTATION_TYPE_SEMANTIC, n_labels, ids, 0, 0, video->width, video->height,
          &segmentation))
    gst_buffer_unref (labels);
}
#endif

void
gst_relax_meta_attach (GstBuffer *buffer, const GstRelaxElementInfo *element,
    const RelaxStats *stats, GstBuffer *labels, const GstVideoInfo *video)
{
  gsize offset[GST_VIDEO_MAX_PLANES] = { 0 };
  gint stride[GST_VIDEO_MAX_PLANES] = { video->width };

  gst_buffer_add_video_meta_full (labels, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8,
      video->width, GST_VIDEO_INFO_FIELD_HEIGHT (video), 1, offset, stride);

  /* Readers look a meta up by name, so the last element of a kind overwrites an earlier one's. */
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, element->meta_name);
  if (!meta)
    meta = gst_buffer_add_custom_meta (buffer, element->meta_name);

  GstStructure *structure = gst_custom_meta_get_structure (meta);
  gst_structure_set (structure, "labels", GST_TYPE_BUFFER, labels, "width", G_TYPE_INT,
      video->width, "height", G_TYPE_INT, GST_VIDEO_INFO_FIELD_HEIGHT (video), NULL);
  describe (element, stats, structure);

#ifdef HAVE_ANALYTICS
  attach_segmentation (buffer, labels,
      element->kind == RELAX_KIND_EDGES ? RELAX_EDGE_LABELS : stats->n_classes, video);
#endif
}

gboolean
gst_relax_meta_survives (const GstMeta *meta, const GstVideoInfo *video, gboolean same_format)
{
  static const gchar *const geometry_tags[] = { GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
    GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };

  /* It describes the input's memory, which may be larger than the output. */
  if (meta->info->api == GST_VIDEO_CROP_META_API_TYPE) {
    const GstVideoCropMeta *crop = (const GstVideoCropMeta *) meta;

    return (gint64) crop->x + crop->width <= video->width &&
           (gint64) crop->y + crop->height <= video->height;
  }

  for (const gchar *const *tag = gst_meta_api_type_get_tags (meta->info->api); tag && *tag; tag++) {
    gboolean is_colorspace = g_str_equal (*tag, GST_META_TAG_VIDEO_COLORSPACE_STR);

    if (is_colorspace ? !same_format : !g_strv_contains (geometry_tags, *tag))
      return FALSE;
  }
  return TRUE;
}
