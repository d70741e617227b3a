/* SPDX-License-Identifier: MIT */
/* Times each frame of raw I420 footage through a pipeline fragment or through the C library.
 * Prints a line for each frame: milliseconds of processor time, then of the clock. */
#include <gst/check/gstharness.h>
#include <gst/video/video.h>
#include <relax/relax.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define USAGE "usage: stopwatch FILE WIDTH HEIGHT FORMAT COUNT (FRAGMENT | edges | segments)\n"
#define FRAME_RATE 30

typedef struct {
  GstVideoInfo info;
  GstHarness *harness;
  RelaxEngine *engine; /* instead of the harness */
  RelaxTarget target;
} Subject;

static GstBuffer *
convert_frame (const GstVideoInfo *from, const char *bytes, const GstVideoInfo *to)
{
  g_autoptr (GstBuffer) input = gst_buffer_new_memdup (bytes, from->size);
  GstBuffer *output = gst_buffer_new_allocate (NULL, to->size, NULL);
  GstVideoConverter *converter = gst_video_converter_new (from, to, NULL);
  GstVideoFrame source, destination;

  if (!gst_video_frame_map (&source, from, input, GST_MAP_READ) ||
      !gst_video_frame_map (&destination, to, output, GST_MAP_WRITE))
    g_error ("Could not map a frame");
  gst_video_converter_frame (converter, &source, &destination);
  gst_video_frame_unmap (&source);
  gst_video_frame_unmap (&destination);
  gst_video_converter_free (converter);
  return output;
}

static GPtrArray *
load_frames (const char *path, const GstVideoInfo *info)
{
  GPtrArray *frames = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);
  g_autoptr (GError) error = NULL;
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, &error);
  GstVideoInfo stored;

  if (!file)
    g_error ("%s", error->message);
  gst_video_info_set_format (&stored, GST_VIDEO_FORMAT_I420, info->width, info->height);
  stored.fps_n = info->fps_n;
  for (gsize at = 0; at + stored.size <= g_mapped_file_get_length (file); at += stored.size)
    g_ptr_array_add (frames, convert_frame (&stored, g_mapped_file_get_contents (file) + at, info));
  if (frames->len < 2)
    g_error ("%s holds fewer than two frames", path);
  return frames;
}

static void
start_library (Subject *subject, RelaxKind kind)
{
  const int width = subject->info.width, height = subject->info.height;
  RelaxSettings settings;

  relax_settings_init (&settings, kind);
  settings.n_threads = 1;
  subject->engine = relax_engine_new (kind);
  if (GST_VIDEO_INFO_FORMAT (&subject->info) != GST_VIDEO_FORMAT_I420 ||
      relax_engine_configure (subject->engine, &settings) != RELAX_OK)
    g_error ("Could not start the library, which is timed on I420");
  subject->target =
      (RelaxTarget){ kind == RELAX_KIND_EDGES ? RELAX_OUTPUT_EDGES : RELAX_OUTPUT_LABELS,
        { RELAX_FORMAT_GRAY8, width, height, .data = { g_malloc_n (width, height) },
            .stride = { width } } };
}

static void
call_library (Subject *subject, GstBuffer *buffer)
{
  RelaxImage image = {
    .format = RELAX_FORMAT_I420, .width = subject->info.width, .height = subject->info.height
  };
  GstVideoFrame frame;

  if (!gst_video_frame_map (&frame, &subject->info, buffer, GST_MAP_READ))
    g_error ("Could not map a frame");
  for (int plane = 0; plane < RELAX_MAX_PLANES; plane++) {
    image.data[plane] = GST_VIDEO_FRAME_PLANE_DATA (&frame, plane);
    image.stride[plane] = GST_VIDEO_FRAME_PLANE_STRIDE (&frame, plane);
  }
  if (relax_engine_process (subject->engine, &image, &subject->target, 1, NULL) != RELAX_OK)
    g_error ("The library refused a frame");
  gst_video_frame_unmap (&frame);
}

static void
call_fragment (Subject *subject, GstBuffer *frame, int index)
{
  GstBuffer *buffer = gst_buffer_copy (frame); /* shares the pixels */

  GST_BUFFER_PTS (buffer) = index * GST_SECOND / FRAME_RATE;
  if (gst_harness_push (subject->harness, buffer) != GST_FLOW_OK)
    g_error ("The pipeline refused a frame");
  gst_buffer_unref (gst_harness_pull (subject->harness));
}

static double
milliseconds (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

/* There and back again, so that looping makes no cut. */
static void
play (Subject *subject, const GPtrArray *frames, int count)
{
  const int last = (int) frames->len - 1;

  for (int i = 0; i < count; i++) {
    GstBuffer *frame = frames->pdata[last - abs (i % (2 * last) - last)];
    const double processor = milliseconds (CLOCK_PROCESS_CPUTIME_ID);
    const double wall = milliseconds (CLOCK_MONOTONIC);

    if (subject->engine)
      call_library (subject, frame);
    else
      call_fragment (subject, frame, i);
    printf ("%.4f %.4f\n", milliseconds (CLOCK_PROCESS_CPUTIME_ID) - processor,
        milliseconds (CLOCK_MONOTONIC) - wall);
  }
}

int
main (int argc, char **argv)
{
  Subject subject = { 0 };

  gst_init (&argc, &argv);
  if (argc != 7 || !gst_video_info_set_format (&subject.info,
                       gst_video_format_from_string (argv[4]), atoi (argv[2]), atoi (argv[3]))) {
    g_printerr (USAGE);
    return EXIT_FAILURE;
  }
  subject.info.fps_n = FRAME_RATE;

  g_autoptr (GPtrArray) frames = load_frames (argv[1], &subject.info);

  if (g_str_equal (argv[6], "edges")) {
    start_library (&subject, RELAX_KIND_EDGES);
  } else if (g_str_equal (argv[6], "segments")) {
    start_library (&subject, RELAX_KIND_SEGMENTS);
  } else {
    subject.harness = gst_harness_new_parse (argv[6]);
    gst_harness_set_src_caps (subject.harness, gst_video_info_to_caps (&subject.info));
  }
  play (&subject, frames, atoi (argv[5]));

  g_clear_pointer (&subject.harness, gst_harness_teardown);
  relax_engine_free (subject.engine);
  g_free (subject.target.image.data[0]);
  return EXIT_SUCCESS;
}
