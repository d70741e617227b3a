/* SPDX-License-Identifier: MIT */
#include "gstrelaxanalytics.h"

#ifdef HAVE_ANALYTICS

#include <gst/analytics/analytics.h>
#include <string.h>

#include "gstrelaxwarp.h"

#define UNKNOWN_CONFIDENCE (-1.f)
#define ENTRY_BYTES 80 /* enough for a box or a track */

static const gchar *const edge_names[RELAX_EDGE_LABELS] = {
  [RELAX_EDGE_NONE] = "no-edge",
  [RELAX_EDGE_RIGHT] = "edge-right",
  [RELAX_EDGE_UP] = "edge-up",
  [RELAX_EDGE_LEFT] = "edge-left",
  [RELAX_EDGE_DOWN] = "edge-down",
};

static GQuark
name_label (RelaxKind kind, guint label)
{
  if (kind == RELAX_KIND_EDGES)
    return g_quark_from_static_string (edge_names[label]);
  if (label >= RELAX_MAX_CLASSES)
    return g_quark_from_static_string (label == RELAX_NO_CLASS ? "no-class" : "unused");
  return gst_relax_class_quark ((int) label);
}

static gboolean
holds_no_class (GstBuffer *labels)
{
  GstMapInfo map;
  gboolean found;

  if (!gst_buffer_map (labels, &map, GST_MAP_READ))
    return TRUE;
  found = memchr (map.data, RELAX_NO_CLASS, map.size) != NULL;
  gst_buffer_unmap (labels, &map);
  return found;
}

/* Marks the masks that are ours, with their kind plus one. */
static GQuark
owner_quark (void)
{
  return g_quark_from_static_string ("gst-relax-mask");
}

static GstAnalyticsRelationMeta *
ensure_relations (GstBuffer *buffer)
{
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta (buffer);

  return relations ? relations : gst_buffer_add_analytics_relation_meta (buffer);
}

static gboolean
next_mask (GstBuffer *buffer, gpointer *position, GstAnalyticsMtd *mask)
{
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta (buffer);

  return relations && gst_analytics_relation_meta_iterate (relations, position,
                          gst_analytics_segmentation_mtd_get_mtd_type (), mask);
}

/* The mask's pixels, which stay valid as long as its meta. */
static GstBuffer *
peek_labels (const GstAnalyticsMtd *mask)
{
  GstBuffer *labels = gst_analytics_segmentation_mtd_get_mask (mask, NULL, NULL, NULL, NULL);

  gst_buffer_unref (labels);
  return labels;
}

static guint
owner_of (const GstAnalyticsMtd *mask)
{
  return GPOINTER_TO_UINT (
      gst_mini_object_get_qdata (GST_MINI_OBJECT (peek_labels (mask)), owner_quark ()));
}

/* Names outlive a mask that was dropped, and serve the one that takes its place. */
static gboolean
find_names (
    GstAnalyticsRelationMeta *relations, RelaxKind kind, guint n_labels, GstAnalyticsMtd *names)
{
  gpointer position = NULL;

  while (gst_analytics_relation_meta_iterate (
      relations, &position, gst_analytics_cls_mtd_get_mtd_type (), names)) {
    if (gst_analytics_cls_mtd_get_length (names) == n_labels &&
        gst_analytics_cls_mtd_get_quark (names, 0) == name_label (kind, 0))
      return TRUE;
  }
  return FALSE;
}

void
gst_relax_analytics_attach (
    GstBuffer *buffer, RelaxKind kind, GstBuffer *labels, guint n_labels, const GstVideoInfo *video)
{
  GstAnalyticsRelationMeta *relations = ensure_relations (buffer);
  GstAnalyticsMtd mask, names;
  guint ids[RELAX_NO_CLASS + 1];
  GQuark quarks[RELAX_NO_CLASS + 1];
  gfloat confidences[RELAX_NO_CLASS + 1];

  /* segmentationoverlay looks each label up among the names, and checks no bound. */
  if (kind == RELAX_KIND_SEGMENTS && holds_no_class (labels))
    n_labels = RELAX_NO_CLASS + 1;
  for (guint label = 0; label < n_labels; label++) {
    ids[label] = label;
    quarks[label] = name_label (kind, label);
    confidences[label] = UNKNOWN_CONFIDENCE;
  }
  gst_mini_object_set_qdata (
      GST_MINI_OBJECT (labels), owner_quark (), GUINT_TO_POINTER (kind + 1), NULL);

  if (!gst_analytics_relation_meta_add_segmentation_mtd (relations, gst_buffer_ref (labels),
          GST_SEGMENTATION_TYPE_SEMANTIC, n_labels, ids, 0, 0, video->width, video->height, &mask))
    gst_buffer_unref (labels);
  else if (find_names (relations, kind, n_labels, &names) ||
           gst_analytics_relation_meta_add_cls_mtd (
               relations, n_labels, confidences, quarks, &names))
    gst_analytics_relation_meta_set_relation (
        relations, GST_ANALYTICS_REL_TYPE_N_TO_N, mask.id, names.id);
}

/* Counted back from this frame at its own rate. */
static GstClockTime
first_seen (GstBuffer *buffer, const RelaxRegion *region)
{
  const GstClockTime now = GST_BUFFER_PTS (buffer);

  return GST_BUFFER_PTS_IS_VALID (buffer) && GST_BUFFER_DURATION_IS_VALID (buffer)
             ? now - MIN (now, (region->age - 1) * GST_BUFFER_DURATION (buffer))
             : now;
}

void
gst_relax_analytics_attach_regions (GstBuffer *buffer, const GstRelaxGeometry *geometry)
{
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta (buffer);
  int count;
  const RelaxRegion *region = gst_relax_geometry_get_regions (geometry, &count);

  count = MIN (count, GST_RELAX_MAX_BOXES);
  if (count > 0 && !relations) {
    /* It would grow five entries at a time. Each element's mask and names take two more. */
    const gsize entries = 2 * count + 4;

    relations = gst_buffer_add_analytics_relation_meta_full (
        buffer, &(GstAnalyticsRelationMetaInitParams){ entries, entries * ENTRY_BYTES });
  }
  for (; count > 0; count--, region++) {
    GstAnalyticsMtd box, track;

    if (gst_analytics_relation_meta_add_od_mtd (relations, gst_relax_class_quark (region->class_id),
            region->x, region->y, region->width, region->height, UNKNOWN_CONFIDENCE, &box) &&
        gst_analytics_relation_meta_add_tracking_mtd (
            relations, region->id, first_seen (buffer, region), &track)) {
      gst_analytics_tracking_mtd_update_last_seen (&track, GST_BUFFER_PTS (buffer));
      gst_analytics_relation_meta_set_relation (
          relations, GST_ANALYTICS_REL_TYPE_RELATE_TO, box.id, track.id);
    }
  }
}

gboolean
gst_relax_analytics_has_mask (GstBuffer *buffer, RelaxKind kind)
{
  GstAnalyticsMtd mask;

  for (gpointer position = NULL; next_mask (buffer, &position, &mask);) {
    if (owner_of (&mask) == kind + 1)
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_ours (GstBuffer *buffer, const GstAnalyticsMtd *entry)
{
  GstAnalyticsMtd mask;

  for (gpointer position = NULL; next_mask (buffer, &position, &mask);) {
    if (owner_of (&mask) &&
        (mask.id == entry->id || gst_analytics_relation_meta_get_relation (mask.meta, mask.id,
                                     entry->id) == GST_ANALYTICS_REL_TYPE_N_TO_N))
      return TRUE;
  }
  return FALSE;
}

/* As the meta copies an entry: its bytes, and then its type's own transform. Returns the new id. */
static guint
copy_entry (GstBuffer *dest, GstBuffer *source, const GstAnalyticsMtd *entry)
{
  const GstAnalyticsMtdImpl *type =
      (const GstAnalyticsMtdImpl *) gst_analytics_mtd_get_mtd_type (entry);
  const gsize size = gst_analytics_mtd_get_size (entry);
  GstMetaTransformCopy whole = { .size = -1 };
  GstAnalyticsMtd copy;

  memcpy (gst_analytics_relation_meta_add_mtd (ensure_relations (dest), type, size, &copy),
      gst_analytics_relation_meta_get_mtd_data (entry->meta, entry->id), size);
  if (type->mtd_meta_transform)
    type->mtd_meta_transform (dest, &copy, source, _gst_meta_transform_copy, &whole);
  return copy.id;
}

/* No call removes a single entry, so the others move to a new meta. */
void
gst_relax_analytics_remove (GstBuffer *buffer)
{
  if (!gst_relax_analytics_has_mask (buffer, RELAX_KIND_EDGES) &&
      !gst_relax_analytics_has_mask (buffer, RELAX_KIND_SEGMENTS))
    return;

  GstAnalyticsRelationMeta *before = gst_buffer_get_analytics_relation_meta (buffer);
  g_autoptr (GstBuffer) holder = gst_buffer_new ();
  g_autoptr (GArray) old_ids = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) new_ids = g_array_new (FALSE, FALSE, sizeof (guint));
  GstAnalyticsMtd entry;

  for (gpointer position = NULL; gst_analytics_relation_meta_iterate (
           before, &position, GST_ANALYTICS_MTD_TYPE_ANY, &entry);) {
    if (gst_analytics_mtd_get_mtd_type (&entry) && !is_ours (buffer, &entry)) {
      guint id = copy_entry (holder, buffer, &entry);

      g_array_append_val (old_ids, entry.id);
      g_array_append_val (new_ids, id);
    }
  }
  for (guint from = 0; from < old_ids->len; from++) {
    for (guint to = 0; to < old_ids->len; to++)
      gst_analytics_relation_meta_set_relation (ensure_relations (holder),
          gst_analytics_relation_meta_get_relation (
              before, g_array_index (old_ids, guint, from), g_array_index (old_ids, guint, to)),
          g_array_index (new_ids, guint, from), g_array_index (new_ids, guint, to));
  }
  gst_buffer_remove_meta (buffer, (GstMeta *) before);
  gst_buffer_copy_into (buffer, holder, GST_BUFFER_COPY_META, 0, -1);
}

/* Repeats the transform on a stand-in that nothing else refers to. The answer is then right whether
 * or not the GStreamer that is running has the fault. */
static gboolean
transform_leaks (const GstAnalyticsMtd *mask, GQuark type, gpointer data)
{
  g_autoptr (GstBuffer) stand_in = gst_buffer_new ();
  GstBuffer *source = gst_buffer_new (), *dest = gst_buffer_new ();
  GstMeta *relations = (GstMeta *) ensure_relations (source);
  GstAnalyticsMtd copy;
  gint x, y;
  guint width, height, id = 0;

  gst_buffer_unref (gst_analytics_segmentation_mtd_get_mask (mask, &x, &y, &width, &height));
  gst_relax_labels_set_size (stand_in, 1, 1);
  gst_analytics_relation_meta_add_segmentation_mtd (ensure_relations (source),
      gst_buffer_ref (stand_in), GST_SEGMENTATION_TYPE_SEMANTIC, 1, &id, x, y, width, height,
      &copy);
  relations->info->transform_func (dest, relations, source, type, data);
  gst_buffer_unref (source);
  gst_buffer_unref (dest);

  const gboolean leaks = GST_MINI_OBJECT_REFCOUNT_VALUE (stand_in) > 1;
  if (leaks)
    gst_buffer_unref (stand_in);
  return leaks;
}

void
gst_relax_analytics_release_dropped (GstBuffer *dest, GstBuffer *source, GQuark type, gpointer data)
{
  GstAnalyticsMtd mask;

  /* Without this sign that the transform was tried, there is nothing to give back. */
  if (!gst_buffer_get_analytics_relation_meta (dest))
    return;
  for (gpointer position = NULL; next_mask (source, &position, &mask);) {
    if (owner_of (&mask) && transform_leaks (&mask, type, data))
      gst_buffer_unref (peek_labels (&mask));
  }
}

#else

void
gst_relax_analytics_attach (
    GstBuffer *buffer, RelaxKind kind, GstBuffer *labels, guint n_labels, const GstVideoInfo *video)
{
}

void
gst_relax_analytics_attach_regions (GstBuffer *buffer, const GstRelaxGeometry *geometry)
{
}

gboolean
gst_relax_analytics_has_mask (GstBuffer *buffer, RelaxKind kind)
{
  return FALSE;
}

void
gst_relax_analytics_remove (GstBuffer *buffer)
{
}

void
gst_relax_analytics_release_dropped (GstBuffer *dest, GstBuffer *source, GQuark type, gpointer data)
{
}

#endif
