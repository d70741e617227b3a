/* SPDX-License-Identifier: MIT */
#include "gstrelaxwarp.h"

#include <string.h>

#define OUTSIDE (-1)

/* One axis of a frame, and of the label map that covers it. */
typedef struct {
  int frame;        /* pixels */
  int start, span;  /* of the rectangle */
  int labels, step; /* how many, and the bytes from one to the next */
} Axis;

static GstVideoRectangle
whole (const GstVideoInfo *info)
{
  return (GstVideoRectangle){ 0, 0, info->width, info->height };
}

gboolean
gst_relax_warp_init (GstRelaxWarp *warp, GQuark type, gconstpointer data)
{
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE (type)) {
    const GstVideoMetaTransform *scale = data;

    *warp = (GstRelaxWarp){ scale->in_info, scale->out_info, .in = whole (scale->in_info),
      .out = whole (scale->out_info) };
    return TRUE;
  }
#if GST_CHECK_VERSION(1, 28, 0)
  if (GST_VIDEO_META_TRANSFORM_IS_MATRIX (type)) {
    const GstVideoMetaTransformMatrix *change = data;
    const gfloat (*matrix)[3] = change->matrix;
    const int turned = matrix[0][0] == 0;

    *warp = (GstRelaxWarp){ change->in_info, change->out_info, change->in_rectangle,
      change->out_rectangle, turned, { matrix[0][turned] < 0, matrix[1][!turned] < 0 } };
    return matrix[0][!turned] == 0 && matrix[1][turned] == 0 && matrix[2][0] == 0 &&
           matrix[2][1] == 0 && MIN (warp->in.w, warp->in.h) > 0 &&
           MIN (warp->out.w, warp->out.h) > 0;
  }
#endif
  return FALSE;
}

void
gst_relax_labels_set_size (GstBuffer *labels, int width, int height)
{
  gsize offset[GST_VIDEO_MAX_PLANES] = { 0 };
  gint stride[GST_VIDEO_MAX_PLANES] = { width };

  gst_buffer_add_video_meta_full (
      labels, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, width, height, 1, offset, stride);
}

static void
find_axes (const GstVideoInfo *info, GstVideoRectangle part, int width, int height, Axis axes[2])
{
  axes[0] = (Axis){ info->width, part.x, part.w, width, 1 };
  axes[1] = (Axis){ info->height, part.y, part.h, height, width };
}

/* For each label along `from`, the offset of the one along `to` that its centre falls in. */
static int *
match_labels (Axis from, Axis to, gboolean reverses)
{
  int *offsets = g_new (int, from.labels);

  for (int i = 0; i < from.labels; i++) {
    const double along = ((i + 0.5) * from.frame / from.labels - from.start) / from.span;
    const double at = (to.start + (reverses ? 1 - along : along) * to.span) * to.labels / to.frame;

    offsets[i] =
        along < 0 || along >= 1 || at < 0 || at >= to.labels ? OUTSIDE : (int) at * to.step;
  }
  return offsets;
}

static gboolean
is_identity (const GstRelaxWarp *warp, const Axis in[2], const Axis out[2])
{
  return !warp->transposes && !warp->reverses[0] && !warp->reverses[1] &&
         memcmp (in, out, 2 * sizeof *in) == 0 && in[0].span == in[0].frame &&
         in[1].span == in[1].frame;
}

/* Each label of the output is the nearest one of the input. */
static void
gather (const GstRelaxWarp *warp, const Axis in[2], const Axis out[2], const guint8 *from,
    guint8 outside, guint8 *to)
{
  g_autofree int *columns = match_labels (out[0], in[warp->transposes], warp->reverses[0]);
  g_autofree int *rows = match_labels (out[1], in[!warp->transposes], warp->reverses[1]);
  const int width = out[0].labels;

  for (int y = 0; y < out[1].labels; y++, to += width) {
    const int row = rows[y];

    for (int x = 0; x < width; x++)
      to[x] = row == OUTSIDE || columns[x] == OUTSIDE ? outside : from[row + columns[x]];
  }
}

/* An edge's label tells which side is the brighter, and that side turns with the picture. */
static void
turn_edge_labels (const GstRelaxWarp *warp, guint8 turned[RELAX_EDGE_LABELS])
{
  static const guint8 brighter_towards[2][2] = {
    { RELAX_EDGE_UP, RELAX_EDGE_DOWN },    /* rising and falling x */
    { RELAX_EDGE_RIGHT, RELAX_EDGE_LEFT }, /* rising and falling y */
  };

  for (int axis = 0; axis < 2; axis++) {
    for (int falling = 0; falling < 2; falling++)
      turned[brighter_towards[axis ^ warp->transposes][falling]] =
          brighter_towards[axis][falling ^ warp->reverses[axis]];
  }
}

/* Draws every edge pixel where it lands, so that shrinking breaks no line. */
static void
scatter_edges (
    const GstRelaxWarp *warp, const Axis in[2], const Axis out[2], const guint8 *from, guint8 *to)
{
  const int across = warp->transposes, down = !warp->transposes;
  g_autofree int *columns = match_labels (in[0], out[across], warp->reverses[across]);
  g_autofree int *rows = match_labels (in[1], out[down], warp->reverses[down]);

  for (int y = 0; y < in[1].labels; y++, from += in[0].labels) {
    for (int x = 0; rows[y] != OUTSIDE && x < in[0].labels; x++) {
      if (from[x] != RELAX_EDGE_NONE && columns[x] != OUTSIDE)
        to[rows[y] + columns[x]] = from[x];
    }
  }
}

static void
warp_edges (
    const GstRelaxWarp *warp, const Axis in[2], const Axis out[2], const guint8 *from, guint8 *to)
{
  const gsize size = (gsize) out[0].labels * out[1].labels;
  guint8 turned[G_MAXUINT8 + 1] = { RELAX_EDGE_NONE };

  gather (warp, in, out, from, RELAX_EDGE_NONE, to);
  scatter_edges (warp, in, out, from, to);
  turn_edge_labels (warp, turned);
  for (gsize i = 0; i < size; i++)
    to[i] = turned[to[i]];
}

GstBuffer *
gst_relax_warp_labels (const GstRelaxWarp *warp, RelaxKind kind, GstBuffer *labels)
{
  const GstVideoMeta *size = gst_buffer_get_video_meta (labels);
  const int width = warp->out_info->width, height = GST_VIDEO_INFO_FIELD_HEIGHT (warp->out_info);
  Axis in[2], out[2];
  GstMapInfo from;

  find_axes (warp->in_info, warp->in, (int) size->width, (int) size->height, in);
  find_axes (warp->out_info, warp->out, width, height, out);
  if (is_identity (warp, in, out))
    return gst_buffer_ref (labels);

  g_autofree guint8 *to =
      MAX (width, height) <= RELAX_MAX_SIZE ? g_try_malloc0_n (width, height) : NULL;
  if (!to || !gst_buffer_map (labels, &from, GST_MAP_READ))
    return NULL;
  if (kind == RELAX_KIND_EDGES)
    warp_edges (warp, in, out, from.data, to);
  else
    gather (warp, in, out, from.data, RELAX_NO_CLASS, to);
  gst_buffer_unmap (labels, &from);

  GstBuffer *warped = gst_buffer_new_wrapped (g_steal_pointer (&to), (gsize) width * height);
  gst_relax_labels_set_size (warped, width, height);
  return warped;
}
