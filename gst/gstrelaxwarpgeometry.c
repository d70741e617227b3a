/* SPDX-License-Identifier: MIT */
#include "gstrelaxwarpgeometry.h"

#include <math.h>

/* One axis of the output, from one of the input. */
typedef struct {
  double gain, offset;
  double low, high; /* of what can be seen */
} Line;

typedef struct {
  Line x, y;
  gboolean transposes, mirrors;
  const RelaxPoint *points;
  GArray *warped_points;
} Mapping;

/* `scale` makes the input's pixels of the geometry's. */
static Line
line_between (int in_start, int in_span, double scale, int out_start, int out_span, int out_size,
    gboolean reverses)
{
  const double gain = (reverses ? -1.0 : 1.0) * out_span / in_span;

  return (Line){ gain * scale, out_start + (reverses ? out_span : 0) - gain * in_start,
    MAX (out_start, 0), MIN (out_start + out_span, out_size) };
}

static double
follow (const Line *line, double position)
{
  return line->offset + line->gain * position;
}

/* Unlike CLAMP(), this makes a number of NaN. */
static double
keep_in_view (const Line *line, double position)
{
  return fmin (fmax (position, line->low), line->high);
}

static RelaxPoint
map_point (const Mapping *mapping, double x, double y)
{
  return (RelaxPoint){ (float) follow (&mapping->x, mapping->transposes ? y : x),
    (float) follow (&mapping->y, mapping->transposes ? x : y) };
}

/* A mirror image is walked backwards, so that outlines stay clockwise and the brighter side stays
 * on the right. */
static RelaxPoint
nth_point (const Mapping *mapping, int first, int count, int index)
{
  const RelaxPoint *point =
      &mapping->points[first + (mapping->mirrors ? count - 1 - index : index)];

  return map_point (mapping, point->x, point->y);
}

static gboolean
is_in_view (const Mapping *mapping, RelaxPoint point)
{
  return keep_in_view (&mapping->x, point.x) == point.x &&
         keep_in_view (&mapping->y, point.y) == point.y;
}

/* The whole pixels that lie between two positions and in view. */
static void
cover (const Line *line, double a, double b, int32_t *start, int32_t *size)
{
  *start = (int32_t) floor (keep_in_view (line, MIN (a, b)));
  *size = (int32_t) ceil (keep_in_view (line, MAX (a, b))) - *start;
}

static void
warp_region (const Mapping *mapping, const RelaxRegion *region, GArray *regions)
{
  const RelaxPoint corner = map_point (mapping, region->x, region->y);
  const RelaxPoint opposite =
      map_point (mapping, (double) region->x + region->width, (double) region->y + region->height);
  RelaxRegion warped = *region;

  cover (&mapping->x, corner.x, opposite.x, &warped.x, &warped.width);
  cover (&mapping->y, corner.y, opposite.y, &warped.y, &warped.height);
  if (warped.width <= 0 || warped.height <= 0)
    return;
  warped.cx = follow (&mapping->x, mapping->transposes ? region->cy : region->cx);
  warped.cy = follow (&mapping->y, mapping->transposes ? region->cx : region->cy);
  warped.area = (int32_t) fmin (
      fmax (round (fabs (mapping->x.gain * mapping->y.gain) * region->area), 1), G_MAXINT32);
  warped.first_point = (int32_t) mapping->warped_points->len;
  g_array_append_val (regions, warped);

  g_array_set_size (mapping->warped_points, warped.first_point + region->n_points);
  for (int i = 0; i < region->n_points; i++) {
    const RelaxPoint point = nth_point (mapping, region->first_point, region->n_points, i);

    g_array_index (mapping->warped_points, RelaxPoint, warped.first_point + i) =
        (RelaxPoint){ (float) keep_in_view (&mapping->x, point.x),
          (float) keep_in_view (&mapping->y, point.y) };
  }
}

static void
warp_contour (const Mapping *mapping, const RelaxContour *contour, GArray *contours)
{
  const int count = contour->n_points;
  RelaxContour part = { .first_point = (int32_t) mapping->warped_points->len,
    .strength = contour->strength };
  int start = 0;

  /* A loop that is cut starts where it is out of view. */
  while (contour->closed && start < count &&
         is_in_view (mapping, nth_point (mapping, contour->first_point, count, start)))
    start++;
  part.closed = contour->closed && start == count;
  g_array_set_size (mapping->warped_points, part.first_point + count);

  for (int i = 0; i < count; i++) {
    const RelaxPoint point = nth_point (
        mapping, contour->first_point, count, start + i - (start + i < count ? 0 : count));
    const gboolean in_view = is_in_view (mapping, point);

    if (in_view)
      g_array_index (mapping->warped_points, RelaxPoint, part.first_point + part.n_points++) =
          point;
    if (part.n_points > 0 && (!in_view || i == count - 1)) {
      g_array_append_val (contours, part);
      part.first_point += part.n_points;
      part.n_points = 0;
    }
  }
  g_array_set_size (mapping->warped_points, part.first_point);
}

/* Takes the array. NULL if the geometry had no such part `before`. */
static GBytes *
array_to_bytes (GArray *array, GBytes *before)
{
  const gsize size = (gsize) array->len * g_array_get_element_size (array);
  gchar *items = g_array_free (array, !before);

  return before ? g_bytes_new_take (items, size) : NULL;
}

static GstRelaxGeometry
map_geometry (Mapping *mapping, const GstRelaxGeometry *geometry)
{
  int n_regions, n_contours, n_points;
  const RelaxRegion *regions = gst_relax_geometry_get_regions (geometry, &n_regions);
  const RelaxContour *contours = gst_relax_geometry_get_contours (geometry, &n_contours);
  GArray *warped_regions = g_array_sized_new (FALSE, FALSE, sizeof *regions, n_regions);
  GArray *warped_contours = g_array_sized_new (FALSE, FALSE, sizeof *contours, n_contours);

  mapping->points = gst_relax_geometry_get_points (geometry, &n_points);
  mapping->warped_points = g_array_sized_new (FALSE, FALSE, sizeof (RelaxPoint), n_points);
  for (int i = 0; i < n_regions; i++)
    warp_region (mapping, &regions[i], warped_regions);
  for (int i = 0; i < n_contours; i++)
    warp_contour (mapping, &contours[i], warped_contours);
  return (GstRelaxGeometry){ array_to_bytes (warped_regions, geometry->regions),
    array_to_bytes (warped_contours, geometry->contours),
    array_to_bytes (mapping->warped_points, geometry->points) };
}

GstRelaxGeometry
gst_relax_warp_geometry (
    const GstRelaxWarp *warp, const GstRelaxGeometry *geometry, int width, int height)
{
  const int starts[] = { warp->in.x, warp->in.y }, spans[] = { warp->in.w, warp->in.h };
  const double scales[] = { (double) warp->in_info->width / width,
    (double) GST_VIDEO_INFO_FIELD_HEIGHT (warp->in_info) / height };
  const int across = warp->transposes, down = !warp->transposes;
  Mapping mapping = {
    .x = line_between (starts[across], spans[across], scales[across], warp->out.x, warp->out.w,
        warp->out_info->width, warp->reverses[0]),
    .y = line_between (starts[down], spans[down], scales[down], warp->out.y, warp->out.h,
        warp->out_info->height, warp->reverses[1]),
    .transposes = warp->transposes,
    .mirrors = (warp->transposes + warp->reverses[0] + warp->reverses[1]) % 2,
  };

  return map_geometry (&mapping, geometry);
}

GstRelaxGeometry
gst_relax_warp_field_geometry (const GstRelaxGeometry *geometry, const GstVideoInfo *video)
{
  return map_geometry (
      &(Mapping){ .x = { 1, 0, 0, video->width }, .y = { 2, 0, 0, video->height } }, geometry);
}
