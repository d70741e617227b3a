/* SPDX-License-Identifier: MIT */
#include "gstrelaxgeometry.h"

void
gst_relax_geometry_clear (GstRelaxGeometry *geometry)
{
  g_clear_pointer (&geometry->regions, g_bytes_unref);
  g_clear_pointer (&geometry->contours, g_bytes_unref);
  g_clear_pointer (&geometry->points, g_bytes_unref);
}

GstRelaxGeometry
gst_relax_geometry_from_engine (
    const RelaxEngine *engine, RelaxKind kind, const RelaxSettings *settings)
{
  GstRelaxGeometry geometry = { 0 };
  int n_regions, n_contours, n_points;
  const RelaxRegion *regions = relax_engine_get_regions (engine, &n_regions);
  const RelaxContour *contours = relax_engine_get_contours (engine, &n_contours);
  const RelaxPoint *points = relax_engine_get_points (engine, &n_points);

  if (kind == RELAX_KIND_SEGMENTS && settings->regions)
    geometry.regions = g_bytes_new (regions, n_regions * sizeof *regions);
  if (kind == RELAX_KIND_EDGES && settings->contours)
    geometry.contours = g_bytes_new (contours, n_contours * sizeof *contours);
  if (geometry.regions || geometry.contours)
    geometry.points = g_bytes_new (points, n_points * sizeof *points);
  return geometry;
}

static gconstpointer
get_items (GBytes *bytes, gsize item_size, int *count)
{
  gsize size = 0;
  gconstpointer items = bytes ? g_bytes_get_data (bytes, &size) : NULL;

  *count = (int) (size / item_size);
  return items;
}

const RelaxRegion *
gst_relax_geometry_get_regions (const GstRelaxGeometry *geometry, int *count)
{
  return get_items (geometry->regions, sizeof (RelaxRegion), count);
}

const RelaxContour *
gst_relax_geometry_get_contours (const GstRelaxGeometry *geometry, int *count)
{
  return get_items (geometry->contours, sizeof (RelaxContour), count);
}

const RelaxPoint *
gst_relax_geometry_get_points (const GstRelaxGeometry *geometry, int *count)
{
  return get_items (geometry->points, sizeof (RelaxPoint), count);
}

static GBytes *
ref_array (const GstStructure *fields, const gchar *name, gsize item_size)
{
  const GValue *value = gst_structure_get_value (fields, name);
  GBytes *bytes = value && G_VALUE_HOLDS (value, G_TYPE_BYTES) ? g_value_get_boxed (value) : NULL;
  gsize size = 0;
  gconstpointer items = bytes ? g_bytes_get_data (bytes, &size) : NULL;

  return bytes && size % item_size == 0 && size <= G_MAXINT &&
                 GPOINTER_TO_SIZE (items) % G_ALIGNOF (RelaxRegion) == 0
             ? g_bytes_ref (bytes)
             : NULL;
}

/* The points of each follow those of the one before, so none is used twice. */
static gboolean
take_points (int first, int count, int n_points, int *next)
{
  if (first < *next || count < 0 || count > n_points - first)
    return FALSE;
  *next = first + count;
  return TRUE;
}

static gboolean
is_in_order (const GstRelaxGeometry *geometry)
{
  int n_regions, n_contours, n_points;
  const RelaxRegion *regions = gst_relax_geometry_get_regions (geometry, &n_regions);
  const RelaxContour *contours = gst_relax_geometry_get_contours (geometry, &n_contours);
  gboolean in_order = geometry->points != NULL;

  gst_relax_geometry_get_points (geometry, &n_points);
  for (int i = 0, next = 0; i < n_regions; i++)
    in_order &= take_points (regions[i].first_point, regions[i].n_points, n_points, &next);
  for (int i = 0, next = 0; i < n_contours; i++)
    in_order &= take_points (contours[i].first_point, contours[i].n_points, n_points, &next);
  return in_order;
}

GstRelaxGeometry
gst_relax_geometry_from_fields (const GstStructure *fields)
{
  GstRelaxGeometry geometry = { ref_array (fields, "regions", sizeof (RelaxRegion)),
    ref_array (fields, "contours", sizeof (RelaxContour)),
    ref_array (fields, "points", sizeof (RelaxPoint)) };

  if (!is_in_order (&geometry))
    gst_relax_geometry_clear (&geometry);
  return geometry;
}

static void
set_array (GstStructure *fields, const gchar *name, GBytes *bytes)
{
  if (bytes)
    gst_structure_set (fields, name, G_TYPE_BYTES, bytes, NULL);
  else
    gst_structure_remove_field (fields, name);
}

void
gst_relax_geometry_to_fields (const GstRelaxGeometry *geometry, GstStructure *fields)
{
  set_array (fields, "regions", geometry->regions);
  set_array (fields, "contours", geometry->contours);
  set_array (fields, "points", geometry->points);
}

void
gst_relax_geometry_describe_regions (const GstRelaxGeometry *geometry, GstStructure *structure)
{
  GValue array = G_VALUE_INIT;
  int count;
  const RelaxRegion *region = gst_relax_geometry_get_regions (geometry, &count);

  if (!geometry->regions)
    return;
  gst_value_array_init (&array, count);
  for (; count > 0; count--, region++) {
    GValue value = G_VALUE_INIT;

    g_value_take_boxed (g_value_init (&value, GST_TYPE_STRUCTURE),
        gst_structure_new ("region", "id", G_TYPE_UINT64, region->id, "class", G_TYPE_INT,
            region->class_id, "x", G_TYPE_INT, region->x, "y", G_TYPE_INT, region->y, "width",
            G_TYPE_INT, region->width, "height", G_TYPE_INT, region->height, "area", G_TYPE_INT,
            region->area, "cx", G_TYPE_DOUBLE, region->cx, "cy", G_TYPE_DOUBLE, region->cy, "mean",
            G_TYPE_DOUBLE, region->mean, "age", G_TYPE_INT, region->age, NULL));
    gst_value_array_append_and_take_value (&array, &value);
  }
  gst_structure_take_value (structure, "regions", &array);
}

GQuark
gst_relax_class_quark (int class_id)
{
  gchar name[sizeof "class--2147483648"];

  g_snprintf (name, sizeof name, "class-%d", class_id);
  return g_quark_from_string (name);
}

void
gst_relax_geometry_add_roi_metas (const GstRelaxGeometry *geometry, GstBuffer *buffer)
{
  GQuark types[RELAX_MAX_CLASSES] = { 0 };
  int count;

  for (const RelaxRegion *region = gst_relax_geometry_get_regions (geometry, &count); count > 0;
       count--, region++) {
    GQuark *type = &types[region->class_id];

    *type = *type ? *type : gst_relax_class_quark (region->class_id);
    gst_buffer_add_video_region_of_interest_meta_id (
        buffer, *type, region->x, region->y, region->width, region->height)
        ->id = (gint) (region->id & G_MAXINT);
  }
}
