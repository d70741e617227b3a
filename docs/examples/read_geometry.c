/* SPDX-License-Identifier: MIT */
/* Prints the regions and contours of each frame. It needs relax.h, but not the library.
 *
 *   cc read_geometry.c $(pkg-config --cflags relax) $(pkg-config --cflags --libs gstreamer-1.0) */
#include <gst/gst.h>
#include <relax/relax.h>

#define PIPELINE                                                                            \
  "videotestsrc pattern=ball num-buffers=3 ! relaxedge contours=true output=passthrough ! " \
  "lbpsegment regions=true ! appsink name=sink sync=false"

/* The array lives as long as the frame. */
static gconstpointer
get_array (GstBuffer *frame, const gchar *meta, const gchar *field, gsize *bytes)
{
  GstStructure *fields = gst_custom_meta_get_structure (gst_buffer_get_custom_meta (frame, meta));

  return g_bytes_get_data (g_value_get_boxed (gst_structure_get_value (fields, field)), bytes);
}

static void
print_regions (GstBuffer *frame)
{
  gsize bytes;
  const RelaxRegion *regions = get_array (frame, "GstLbpSegmentMeta", "regions", &bytes);

  for (gsize i = 0; i < bytes / sizeof *regions; i++)
    g_print ("region %" G_GUINT64_FORMAT ", age %d: %d pixels around %.2f,%.2f\n", regions[i].id,
        regions[i].age, regions[i].area, regions[i].cx, regions[i].cy);
}

static void
print_contours (GstBuffer *frame)
{
  gsize bytes;
  const RelaxContour *contours = get_array (frame, "GstRelaxEdgeMeta", "contours", &bytes);
  const RelaxPoint *points = get_array (frame, "GstRelaxEdgeMeta", "points", NULL);

  for (gsize i = 0; i < bytes / sizeof *contours; i++) {
    const RelaxPoint *first = points + contours[i].first_point;

    g_print ("%s contour: %d points, the first at %.2f,%.2f\n",
        contours[i].closed ? "closed" : "open", contours[i].n_points, first->x, first->y);
  }
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  g_autoptr (GstElement) pipeline = gst_parse_launch (PIPELINE, &error);
  if (error) {
    g_printerr ("%s\n", error->message);
    return 1;
  }

  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (;;) {
    g_autoptr (GstSample) sample = NULL;

    g_signal_emit_by_name (sink, "pull-sample", &sample);
    if (!sample)
      break;
    print_regions (gst_sample_get_buffer (sample));
    print_contours (gst_sample_get_buffer (sample));
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return 0;
}
