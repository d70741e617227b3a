/* SPDX-License-Identifier: MIT */
/* Times each frame of raw I420 footage through a pipeline fragment or through the C library.
 * Prints a line for each frame of each run: milliseconds of processor time, then of the clock. */
#include <gst/check/gstharness.h>
#include <gst/video/video.h>
#include <relax/relax.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define USAGE "usage: stopwatch FILE WIDTH HEIGHT FRAMES RUNS (FORMAT | library) FRAGMENT\n"
#define FRAME_RATE 30

enum {
  ARG_FILE = 1,
  ARG_WIDTH,
  ARG_HEIGHT,
  ARG_FRAMES,
  ARG_RUNS,
  ARG_ROUTE,
  ARG_FRAGMENT,
  ARG_COUNT,
};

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

  if (gst_video_info_is_equal (from, to))
    return g_steal_pointer (&input);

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

static RelaxOutput
output_named (const char *name)
{
  static const char *const names[] = { [RELAX_OUTPUT_OVERLAY] = "overlay",
    [RELAX_OUTPUT_MEAN] = "mean",
    [RELAX_OUTPUT_MATTE] = "matte",
    [RELAX_OUTPUT_CUTOUT] = "cutout",
    [RELAX_OUTPUT_LINES] = "lines" };

  for (guint output = 0; output < G_N_ELEMENTS (names); output++) {
    if (g_strcmp0 (name, names[output]) == 0)
      return output;
  }
  g_error ("The library is not timed with output=%s", name);
}

/* "x,y x,y" */
static RelaxRoi
rectangle (const char *text)
{
  g_auto (GStrv) numbers = g_strsplit_set (text, ", ", -1);
  RelaxRoi roi = { .n_shapes = 1, .n_points = { 2 } };

  if (g_strv_length (numbers) != 4)
    g_error ("%s is not a rectangle", text);
  for (gsize i = 0; i < 2; i++)
    roi.points[i] =
        (RelaxPoint){ (float) atoi (numbers[2 * i]), (float) atoi (numbers[2 * i + 1]) };
  return roi;
}

/* Knows only the properties that the benchmark sets. */
static void
set_property (RelaxSettings *settings, RelaxOutput *output, const char *word)
{
  const char *equals = strchr (word, '=');
  const char *value = equals ? equals + 1 : "";

  if (g_str_equal (word, "color=true"))
    settings->color = true;
  else if (g_str_equal (word, "contours=true"))
    settings->contours = true;
  else if (g_str_equal (word, "regions=true"))
    settings->regions = true;
  else if (g_str_equal (word, "evidence=outlines"))
    settings->evidence = RELAX_EVIDENCE_OUTLINES;
  else if (g_str_has_prefix (word, "n-threads="))
    settings->n_threads = atoi (value);
  else if (g_str_has_prefix (word, "classes="))
    settings->classes = atoi (value);
  else if (g_str_has_prefix (word, "line-width="))
    settings->line_width = g_ascii_strtod (value, NULL);
  else if (g_str_has_prefix (word, "max-blur="))
    settings->max_blur = g_ascii_strtod (value, NULL);
  else if (g_str_has_prefix (word, "roi="))
    settings->roi = rectangle (value);
  else if (g_str_has_prefix (word, "output="))
    *output = output_named (value);
  else
    g_error ("The library is not timed with %s", word);
}

static RelaxImage
image_at (guint8 *pixels, GstVideoFormat layout, RelaxFormat format, const GstVideoInfo *size)
{
  RelaxImage image = { .format = format, .width = size->width, .height = size->height };
  GstVideoInfo info;

  gst_video_info_set_format (&info, layout, size->width, size->height);
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (&info); plane++) {
    image.data[plane] = pixels + info.offset[plane];
    image.stride[plane] = info.stride[plane];
  }
  return image;
}

static RelaxImage
new_target (RelaxOutput output, const GstVideoInfo *size)
{
  guint8 *pixels = g_malloc0_n (size->size, sizeof (guint32)); /* enough for any of these */

  if (output == RELAX_OUTPUT_LINES)
    return image_at (pixels, GST_VIDEO_FORMAT_BGRA, RELAX_FORMAT_BGRA, size);
  if (output == RELAX_OUTPUT_OVERLAY || output == RELAX_OUTPUT_MEAN)
    return image_at (pixels, GST_VIDEO_FORMAT_I420, RELAX_FORMAT_I420, size);
  return image_at (pixels, GST_VIDEO_FORMAT_GRAY8, RELAX_FORMAT_GRAY8, size);
}

/* Does what `element`, a name and its properties as in a launch line, would do. */
static void
start_library (Subject *subject, const char *element)
{
  g_auto (GStrv) words = NULL;
  RelaxSettings settings;

  if (!g_shell_parse_argv (element, NULL, &words, NULL))
    g_error ("Could not read %s", element);

  const gboolean is_edges = g_str_equal (words[0], "relaxedge");
  const RelaxKind kind = is_edges ? RELAX_KIND_EDGES : RELAX_KIND_SEGMENTS;
  RelaxOutput output = is_edges ? RELAX_OUTPUT_EDGES : RELAX_OUTPUT_LABELS;

  relax_settings_init (&settings, kind);
  for (char **word = words + 1; *word; word++)
    set_property (&settings, &output, *word);
  subject->engine = relax_engine_new (kind);
  if (relax_engine_configure (subject->engine, &settings) != RELAX_OK)
    g_error ("The library refused %s", element);
  subject->target = (RelaxTarget){ output, new_target (output, &subject->info) };
}

static void
call_library (Subject *subject, GstBuffer *buffer)
{
  const RelaxImage *target = &subject->target.image;
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_READ))
    g_error ("Could not map a frame");

  const RelaxImage input =
      image_at (map.data, GST_VIDEO_FORMAT_I420, RELAX_FORMAT_I420, &subject->info);

  if (subject->target.output == RELAX_OUTPUT_CUTOUT) /* which multiplies an alpha plane */
    memset (target->data[0], G_MAXUINT8, target->stride[0] * target->height);
  if (relax_engine_process (subject->engine, &input, &subject->target, 1, NULL) != RELAX_OK)
    g_error ("The library refused a frame");
  gst_buffer_unmap (buffer, &map);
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

static void
run (const GstVideoInfo *info, gboolean is_library, const char *fragment, const GPtrArray *frames,
    int count)
{
  Subject subject = { .info = *info };

  if (is_library) {
    start_library (&subject, fragment);
  } else {
    subject.harness = gst_harness_new_parse (fragment);
    gst_harness_set_src_caps (subject.harness, gst_video_info_to_caps (info));
  }
  play (&subject, frames, count);

  g_clear_pointer (&subject.harness, gst_harness_teardown);
  relax_engine_free (subject.engine);
  g_free (subject.target.image.data[0]);
}

int
main (int argc, char **argv)
{
  GstVideoInfo info;

  gst_init (&argc, &argv);
  if (argc != ARG_COUNT) {
    g_printerr (USAGE);
    return EXIT_FAILURE;
  }

  const gboolean is_library = g_str_equal (argv[ARG_ROUTE], "library");
  const GstVideoFormat format =
      is_library ? GST_VIDEO_FORMAT_I420 : gst_video_format_from_string (argv[ARG_ROUTE]);

  if (!gst_video_info_set_format (&info, format, atoi (argv[ARG_WIDTH]), atoi (argv[ARG_HEIGHT])))
    g_error ("No such format or size");
  info.fps_n = FRAME_RATE;

  g_autoptr (GPtrArray) frames = load_frames (argv[ARG_FILE], &info);

  for (int runs = atoi (argv[ARG_RUNS]); runs > 0; runs--)
    run (&info, is_library, argv[ARG_FRAGMENT], frames, atoi (argv[ARG_FRAMES]));
  return EXIT_SUCCESS;
}
