/* SPDX-License-Identifier: MIT */
/* An element's meta is tagged only as video, so that every filter passes it on. GStreamer tells
 * only metas that are tagged with size and orientation of a change in them, and filters that cannot
 * tell drop those. So an empty follower with such tags goes with it, and brings it up to date. */
#include "gstrelaxmeta.h"

#include <string.h>

#include "gstrelaxanalytics.h"
#include "gstrelaxwarpgeometry.h"

#define N_KINDS (RELAX_KIND_SEGMENTS + 1)

/* Those whose class has been set up. */
static const GstRelaxElementInfo *elements[N_KINDS];

static void
describe (const GstRelaxElementInfo *element, const RelaxStats *stats, GstStructure *structure)
{
  gst_structure_set (structure, "sigma", G_TYPE_DOUBLE, stats->sigma, "iterations", G_TYPE_INT,
      stats->iterations, "updates", G_TYPE_DOUBLE, stats->updates, NULL);
  gst_structure_set (structure, "camera-x", G_TYPE_DOUBLE, stats->camera.x, "camera-y",
      G_TYPE_DOUBLE, stats->camera.y, "camera-roll", G_TYPE_DOUBLE, stats->camera.roll,
      "camera-zoom", G_TYPE_DOUBLE, stats->camera.zoom, "truncated", G_TYPE_BOOLEAN,
      (gboolean) stats->truncated, NULL);
  element->describe (stats, structure);
}

GstStructure *
gst_relax_stats_to_structure (const GstRelaxElementInfo *element, const RelaxStats *stats)
{
  GstStructure *structure = gst_structure_new_empty (element->name);

  describe (element, stats, structure);
  return structure;
}

/* NULL if the buffer has no such meta. */
static GstStructure *
get_fields (GstBuffer *buffer, const GstRelaxElementInfo *element)
{
  GstCustomMeta *meta = element ? gst_buffer_get_custom_meta (buffer, element->meta_name) : NULL;

  return meta ? gst_custom_meta_get_structure (meta) : NULL;
}

const GstStructure *
gst_relax_meta_get_fields (GstBuffer *buffer, RelaxKind kind)
{
  return get_fields (buffer, g_atomic_pointer_get (&elements[kind]));
}

/* Readers look a meta up by name, so a second one takes the place of the first. */
static GstStructure *
new_fields (GstBuffer *buffer, const GstRelaxElementInfo *element)
{
  GstStructure *fields = get_fields (buffer, element);

  if (!fields)
    return gst_custom_meta_get_structure (gst_buffer_add_custom_meta (buffer, element->meta_name));
  gst_structure_remove_all_fields (fields);
  return fields;
}

gboolean
gst_relax_meta_get_size (const GstStructure *fields, int *width, int *height)
{
  return fields && gst_structure_get_int (fields, "width", width) &&
         gst_structure_get_int (fields, "height", height) && MIN (*width, *height) >= 1 &&
         MAX (*width, *height) <= RELAX_MAX_SIZE;
}

/* NULL if an application has taken it out, or put in something else. */
static GstBuffer *
peek_labels (const GstStructure *fields)
{
  const GValue *value = fields ? gst_structure_get_value (fields, "labels") : NULL;
  GstBuffer *labels = value && GST_VALUE_HOLDS_BUFFER (value) ? gst_value_get_buffer (value) : NULL;
  const GstVideoMeta *size = labels ? gst_buffer_get_video_meta (labels) : NULL;

  return size && gst_buffer_get_size (labels) == (gsize) size->width * size->height ? labels : NULL;
}

/* `labels` may be NULL. */
static void
set_contents (GstStructure *fields, GstBuffer *labels, const GstRelaxGeometry *geometry,
    const GstVideoInfo *video)
{
  if (labels)
    gst_structure_set (fields, "labels", GST_TYPE_BUFFER, labels, NULL);
  else
    gst_structure_remove_field (fields, "labels");
  gst_structure_set (fields, "width", G_TYPE_INT, video->width, "height", G_TYPE_INT,
      GST_VIDEO_INFO_FIELD_HEIGHT (video), NULL);
  gst_relax_geometry_to_fields (geometry, fields);
}

static GstStructure *
copy_fields (GstStructure *fields, const GstStructure *from)
{
  for (gint i = 0; i < gst_structure_n_fields (from); i++) {
    const gchar *name = gst_structure_nth_field_name (from, i);

    gst_structure_set_value (fields, name, gst_structure_get_value (from, name));
  }
  return fields;
}

/* Encoders and payloaders copy metas onto their packets, where a map would outweigh the video. No
 * frame has less than a byte for each pixel, unless it has been shrunk. */
static gboolean
is_packet (GstBuffer *dest, const GstStructure *fields)
{
  const gsize size = gst_buffer_get_size (dest);
  int width, height;

  return gst_relax_meta_get_size (fields, &width, &height) && size > 0 &&
         size < (gsize) width * height && !gst_buffer_get_video_meta (dest);
}

static gboolean
transform_fields (GstBuffer *dest, GstCustomMeta *meta, GstBuffer *source, GQuark type,
    gpointer data, gpointer element)
{
  const GstStructure *fields = gst_custom_meta_get_structure (meta);

  if (!GST_META_TRANSFORM_IS_COPY (type))
    return FALSE;
  if (!is_packet (dest, fields) && !get_fields (dest, element))
    copy_fields (new_fields (dest, element), fields);
  return TRUE;
}

static void
attach_mask (GstBuffer *buffer, const GstRelaxElementInfo *element, const GstVideoInfo *video)
{
  const GstStructure *fields = get_fields (buffer, element);
  const GValue *means = gst_structure_get_value (fields, "means");
  const guint n_classes =
      means && GST_VALUE_HOLDS_ARRAY (means) ? gst_value_array_get_size (means) : 1;

  gst_relax_analytics_attach (buffer, element->kind, peek_labels (fields),
      element->kind == RELAX_KIND_EDGES ? RELAX_EDGE_LABELS
                                        : CLAMP (n_classes, 1, RELAX_MAX_CLASSES),
      video);
}

static void
follow_warp (GstBuffer *dest, GstBuffer *source, const GstRelaxElementInfo *element,
    const GstRelaxWarp *warp)
{
  const GstStructure *fields = get_fields (source, element);
  int width, height;

  if (!gst_relax_meta_get_size (fields, &width, &height))
    return;

  g_autoptr (GstStructure) kept = gst_structure_copy (fields); /* `dest` may be `source` */
  g_auto (GstRelaxGeometry) before = gst_relax_geometry_from_fields (fields);
  g_auto (GstRelaxGeometry) after = gst_relax_warp_geometry (warp, &before, width, height);
  g_autoptr (GstBuffer) labels =
      peek_labels (fields) ? gst_relax_warp_labels (warp, element->kind, peek_labels (fields))
                           : NULL;

  set_contents (copy_fields (new_fields (dest, element), kept), labels, &after, warp->out_info);
  /* The analytics meta can move and stretch a mask, but drops one that is flipped. */
  if (labels && gst_relax_analytics_has_mask (source, element->kind) &&
      !gst_relax_analytics_has_mask (dest, element->kind))
    attach_mask (dest, element, warp->out_info);
}

static void ensure_follower (GstBuffer *buffer);

/* It was added after the analytics meta, so this runs after that meta's own transform. */
static gboolean
transform_follower (GstBuffer *dest, GstMeta *meta, GstBuffer *source, GQuark type, gpointer data)
{
  GstRelaxWarp warp;

  if (GST_META_TRANSFORM_IS_COPY (type)) {
    for (RelaxKind kind = 0; kind < N_KINDS; kind++) {
      if (is_packet (dest, get_fields (source, g_atomic_pointer_get (&elements[kind])))) {
        gst_relax_analytics_remove (dest);
        return TRUE;
      }
    }
  } else {
    gst_relax_analytics_release_dropped (dest, source, type, data);
    if (!gst_relax_warp_init (&warp, type, data))
      return FALSE;
    for (RelaxKind kind = 0; kind < N_KINDS; kind++)
      follow_warp (dest, source, g_atomic_pointer_get (&elements[kind]), &warp);
  }
  ensure_follower (dest);
  return TRUE;
}

static gboolean
init_follower (GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  return TRUE;
}

static gpointer
register_follower (gpointer unused)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
    GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };

  return (gpointer) gst_meta_register (gst_meta_api_type_register ("GstRelaxFollowerMetaAPI", tags),
      "GstRelaxFollowerMeta", sizeof (GstMeta), init_follower, NULL, transform_follower);
}

/* Leaves the buffer with one, after all of its other metas. */
static void
ensure_follower (GstBuffer *buffer)
{
  static GOnce once = G_ONCE_INIT;
  const GstMetaInfo *info = g_once (&once, register_follower, NULL);
  GstMeta *earlier = gst_buffer_get_meta (buffer, info->api);

  if (earlier)
    gst_buffer_remove_meta (buffer, earlier);
  gst_buffer_add_meta (buffer, info, NULL);
}

#if GST_CHECK_VERSION(1, 24, 0)
/* The fields as text, with its size in place of each array; a zero; and the arrays as they are. A
 * custom meta's own way, which is version 0, prints each byte on its own. */
#define WIRE_VERSION 1

static const gchar *const arrays[] = { "labels", "regions", "contours", "points" };

/* NULL if there is no such array. */
static GstBuffer *
ref_array (const GstStructure *fields, const gchar *name)
{
  const GValue *value = gst_structure_get_value (fields, name);
  GBytes *bytes = value && G_VALUE_HOLDS (value, G_TYPE_BYTES) ? g_value_get_boxed (value) : NULL;

  if (g_str_equal (name, "labels"))
    return peek_labels (fields) ? gst_buffer_ref (peek_labels (fields)) : NULL;
  if (!bytes)
    return NULL;
  return g_bytes_get_size (bytes) > 0 ? gst_buffer_new_wrapped_bytes (bytes) : gst_buffer_new ();
}

static gboolean
serialize (const GstMeta *meta, GstByteArrayInterface *data, guint8 *version)
{
  const GstStructure *fields = gst_custom_meta_get_structure ((GstCustomMeta *) meta);
  g_autoptr (GstStructure) header = gst_structure_copy (fields);
  g_autoptr (GstBuffer) payload = gst_buffer_new ();

  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++) {
    GstBuffer *array = ref_array (fields, arrays[i]);

    gst_structure_remove_field (header, arrays[i]);
    if (array) {
      gst_structure_set (
          header, arrays[i], G_TYPE_UINT64, (guint64) gst_buffer_get_size (array), NULL);
      payload = gst_buffer_append (payload, array);
    }
  }

  g_autofree gchar *text = gst_structure_serialize_full (header, GST_SERIALIZE_FLAG_STRICT);
  const gsize text_size = text ? strlen (text) + 1 : 0, size = gst_buffer_get_size (payload);
  guint8 *bytes = text ? gst_byte_array_interface_append (data, text_size + size) : NULL;
  if (!bytes)
    return FALSE;
  memcpy (bytes, text, text_size);
  *version = WIRE_VERSION;
  return gst_buffer_extract (payload, 0, bytes + text_size, size) == size;
}

static GstMeta *
deserialize (
    const GstMetaInfo *info, GstBuffer *buffer, const guint8 *data, gsize size, guint8 version)
{
  const guint8 *next = version == WIRE_VERSION ? memchr (data, 0, size) : NULL;
  g_autoptr (GstStructure) fields =
      next ? gst_structure_new_from_string ((const gchar *) data) : NULL;
  int width, height;

  if (!gst_relax_meta_get_size (fields, &width, &height))
    return NULL;
  next++;
  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++) {
    const gboolean is_labels = g_str_equal (arrays[i], "labels");
    guint64 length;

    if (!gst_structure_has_field (fields, arrays[i]))
      continue;
    if (!gst_structure_get_uint64 (fields, arrays[i], &length) ||
        length > (gsize) (data + size - next) || (is_labels && length != (gsize) width * height))
      return NULL;

    g_autoptr (GBytes) bytes = g_bytes_new (next, length);
    next += length;
    if (is_labels) {
      g_autoptr (GstBuffer) labels = gst_buffer_new_wrapped_bytes (bytes);

      gst_relax_labels_set_size (labels, width, height);
      gst_structure_set (fields, arrays[i], GST_TYPE_BUFFER, labels, NULL);
    } else {
      gst_structure_set (fields, arrays[i], G_TYPE_BYTES, bytes, NULL);
    }
  }

  GstCustomMeta *meta = (GstCustomMeta *) gst_buffer_add_meta (buffer, info, NULL);
  copy_fields (gst_custom_meta_get_structure (meta), fields);
  ensure_follower (buffer);
  return &meta->meta;
}
#endif

void
gst_relax_meta_register (const GstRelaxElementInfo *element)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, NULL };
  G_GNUC_UNUSED GstMetaInfo *info = (GstMetaInfo *) gst_meta_register_custom (
      element->meta_name, tags, transform_fields, (gpointer) element, NULL);

#if GST_CHECK_VERSION(1, 24, 0)
  info->serialize_func = serialize;
  info->deserialize_func = deserialize;
#endif
  g_atomic_pointer_set (&elements[element->kind], element);
}

void
gst_relax_meta_attach (GstBuffer *buffer, const GstRelaxElementInfo *element,
    const RelaxStats *stats, GstBuffer *labels, const GstRelaxGeometry *geometry,
    const GstVideoInfo *video)
{
  GstStructure *fields = new_fields (buffer, element);

  if (labels)
    gst_relax_labels_set_size (labels, video->width, GST_VIDEO_INFO_FIELD_HEIGHT (video));
  set_contents (fields, labels, geometry, video);
  describe (element, stats, fields);
  gst_relax_geometry_add_roi_metas (geometry, buffer);
  gst_relax_analytics_attach_regions (buffer, geometry);
  if (labels)
    attach_mask (buffer, element, video);
  ensure_follower (buffer);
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
