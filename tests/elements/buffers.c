/* SPDX-License-Identifier: MIT */
/* How the pixels lie in memory, who may write them, and buffers that are no good. */
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "rig.h"

#define ODD_WIDTH 67
#define ODD_HEIGHT 45

typedef struct {
  int padding;       /* bytes after each row */
  int misalignment;  /* bytes before each plane */
  int margin;        /* pixels to the right of and below the caps' size */
  gboolean separate; /* each plane has a memory of its own */
  gboolean bottom_up;
} Layout;

static const Layout layouts[] = {
  { .padding = 0 },
  { .padding = 64 },
  { .padding = 3, .misalignment = 1 },
  { .padding = 5, .separate = TRUE },
  { .margin = 32 },
  { .padding = 2, .bottom_up = TRUE },
};

/* Takes `plain`, and returns the same picture laid out differently, with rubbish all around it. */
static GstBuffer *
lay_out (GstBuffer *plain, const GstVideoInfo *info, const Layout *layout)
{
  GstVideoInfo outer =
      video_info (info->finfo->format, info->width + layout->margin, info->height + layout->margin);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  GstBuffer *buffer = gst_buffer_new ();

  for (guint plane = 0; plane < info->finfo->n_planes; plane++) {
    gssize stride = (gssize) plane_row_bytes (&outer, plane) + layout->padding;
    gsize size = layout->misalignment + stride * plane_rows (&outer, plane) - layout->padding;
    gssize top = layout->misalignment;
    guint8 *data = g_malloc (size);

    if (layout->bottom_up) {
      top += stride * (plane_rows (&outer, plane) - 1);
      stride = -stride;
    }
    for (gsize i = 0; i < size; i++)
      data[i] = g_rand_int (rand);
    for (int y = 0; y < plane_rows (info, plane); y++)
      gst_buffer_extract (plain, info->offset[plane] + (gsize) y * info->stride[plane],
          data + top + y * stride, plane_row_bytes (info, plane));

    outer.offset[plane] = gst_buffer_get_size (buffer) + top;
    outer.stride[plane] = (gint) stride;
    buffer = gst_buffer_append (buffer, gst_buffer_new_wrapped (data, size));
  }
  if (!layout->separate)
    gst_buffer_replace_all_memory (buffer, gst_buffer_get_all_memory (buffer));

  gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE, outer.finfo->format,
      outer.width, outer.height, outer.finfo->n_planes, outer.offset, outer.stride);
  gst_buffer_unref (plain);
  return buffer;
}

/* Those after GRAY8 are unpacked and packed in the same way whatever the mode, so one will do. */
static const GstVideoFormat *
next_format (const GstVideoFormat *format, const Mode *mode)
{
  static const GstVideoFormat end = GST_VIDEO_FORMAT_UNKNOWN;

  return *format == GST_VIDEO_FORMAT_GRAY8 &&
                 !g_str_equal (mode->launch, "lbpsegment output=overlay")
             ? &end
             : format + 1;
}

GST_START_TEST (the_layout_does_not_change_the_result)
{
  g_autofree gchar *launch =
      g_strconcat (modes[__i__].launch, " color=true warm-start=false", NULL);

  for (const GstVideoFormat *format = input_formats (); *format;
       format = next_format (format, &modes[__i__])) {
    /* Tiles have no rows to pad. GStreamer 1.22's rows of UYVP are too short for an odd width. */
    if (GST_VIDEO_FORMAT_INFO_IS_TILED (gst_video_format_get_info (*format)))
      continue;

    GstVideoInfo info =
        video_info (*format, ODD_WIDTH + (*format == GST_VIDEO_FORMAT_UYVP), ODD_HEIGHT);
    g_autoptr (Rig) rig = rig_new (launch, &info);
    g_autoptr (GstBuffer) plain = noisy_frame (&info, 0);
    g_autoptr (GBytes) expected = rig_process (rig, gst_buffer_copy_deep (plain));

    for (guint i = 0; i < G_N_ELEMENTS (layouts); i++) {
      g_autoptr (GBytes) got =
          rig_process (rig, lay_out (gst_buffer_ref (plain), &info, &layouts[i]));
      fail_unless (g_bytes_equal (got, expected), "%s, layout %u", info.finfo->name, i);
    }
  }
}
GST_END_TEST

static gconstpointer
address_of (GstBuffer *buffer)
{
  GstMapInfo map;

  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));
  gconstpointer address = map.data;
  gst_buffer_unmap (buffer, &map);
  return address;
}

/* A recycled buffer is soiled between frames, so a byte that was not written would show. */
GST_START_TEST (outputs_are_recycled_and_fully_written_and_shared_inputs_untouched)
{
  g_autofree gchar *launch = g_strconcat (modes[__i__].launch, " warm-start=false", NULL);

  for (const GstVideoFormat *format = input_formats (); *format;
       format = next_format (format, &modes[__i__])) {
    GstVideoInfo info = video_info (*format, ODD_WIDTH + 1, ODD_HEIGHT);
    g_autoptr (Rig) rig = rig_new (launch, &info);
    GstVideoInfo out = rig_output_info (rig);
    g_autoptr (GstBuffer) shared = noisy_frame (&info, 0);
    g_autoptr (GBytes) before = pixels_of (shared, &info);
    g_autoptr (GBytes) expected = rig_process (rig, gst_buffer_copy_deep (shared));

    GstBuffer *soiled = rig_push (rig, gst_buffer_ref (shared));
    GstBufferPool *pool = soiled->pool;
    gconstpointer address = address_of (soiled);
    if (pool)
      gst_buffer_memset (soiled, 0, 0x5a, out.size);
    gst_buffer_unref (soiled);

    g_autoptr (GstBuffer) reused = rig_push (rig, gst_buffer_ref (shared));
    g_autoptr (GBytes) got = pixels_of (reused, &out);
    g_autoptr (GBytes) after = pixels_of (shared, &info);
    fail_unless (address_of (reused) == address);
    fail_unless (pool || address == address_of (shared));
    fail_unless (g_bytes_equal (got, expected), "%s", info.finfo->name);
    fail_unless (g_bytes_equal (before, after));
    ASSERT_BUFFER_REFCOUNT (shared, "input", 1);
  }
}
GST_END_TEST

GST_START_TEST (a_writable_picture_is_not_copied)
{
  g_autoptr (Rig) rig = rig_new_in_format (modes[__i__].launch, GST_VIDEO_FORMAT_NV12);
  GstBuffer *input = noisy_frame (&rig->info, 0);
  gconstpointer address = address_of (input);
  g_autoptr (GstBuffer) output = rig_push (rig, input);

  fail_unless_equals_int (address_of (output) == address, modes[__i__].product == MAKES_PICTURE);
}
GST_END_TEST

GST_START_TEST (padding_allowed_for_a_map_does_not_reach_downstream_in_a_picture)
{
  g_autoptr (Rig) rig = rig_new_in_format ("relaxedge", GST_VIDEO_FORMAT_I420);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  g_autoptr (GstBuffer) plain = noisy_frame (&rig->info, 0);
  g_autoptr (GBytes) expected = pixels_of (plain, &rig->info);

  fail_unless (gst_pad_peer_query (rig->harness->srcpad, query));
  gst_util_set_object_arg (G_OBJECT (rig->element), "output", "passthrough");
  g_autoptr (GstBuffer) output =
      rig_push (rig, lay_out (gst_buffer_ref (plain), &rig->info, &layouts[1]));
  gst_check_buffer_data (output, g_bytes_get_data (expected, NULL), g_bytes_get_size (expected));
}
GST_END_TEST

typedef enum {
  ONE_BYTE_SHORT,
  EMPTY,
  SHORT_OF_ITS_META,
  META_TOO_SMALL,
  META_OF_ANOTHER_FORMAT,
  STRIDE_TOO_SHORT,
  N_FAULTS,
} Fault;

static GstBuffer *
faulty_frame (const GstVideoInfo *info, Fault fault)
{
  GstBuffer *buffer = noisy_frame (info, 1);
  GstVideoMeta *meta = NULL;

  if (fault >= SHORT_OF_ITS_META) {
    meta = gst_buffer_add_video_meta (
        buffer, GST_VIDEO_FRAME_FLAG_NONE, info->finfo->format, info->width, info->height);
    meta->height -= fault == META_TOO_SMALL;
    meta->stride[1] -= fault == STRIDE_TOO_SHORT;
    if (fault == META_OF_ANOTHER_FORMAT)
      meta->format = GST_VIDEO_FORMAT_YV12;
  }
  if (fault <= SHORT_OF_ITS_META)
    gst_buffer_set_size (buffer, fault == EMPTY ? 0 : (gssize) info->size - 1);
  return buffer;
}

GST_START_TEST (a_bad_buffer_is_dropped_with_a_warning)
{
  g_autoptr (Rig) rig = rig_new_in_format (modes[__i__].launch, GST_VIDEO_FORMAT_I420);

  g_bytes_unref (rig_play (rig, 0, 1));
  for (Fault fault = 0; fault < N_FAULTS; fault++) {
    fail_unless_equals_int (
        gst_harness_push (rig->harness, faulty_frame (&rig->info, fault)), GST_FLOW_OK);
    fail_unless_equals_int (gst_harness_buffers_in_queue (rig->harness), 0);
    rig_expect_message (rig, GST_MESSAGE_WARNING, "128x96 I420");
  }

  g_autoptr (GstBuffer) next = rig_push (rig, noisy_frame (&rig->info, 1));
  GstVideoInfo out = rig_output_info (rig);
  g_autoptr (GBytes) got = pixels_of (next, &out);
  g_autoptr (GBytes) expected = play_fresh (modes[__i__].launch, &rig->info, 0, 2);
  fail_unless (GST_BUFFER_IS_DISCONT (next));
  fail_unless (g_bytes_equal (got, expected));
}
GST_END_TEST

GST_START_TEST (a_buffer_short_of_its_meta_is_dropped_in_every_format)
{
  for (const GstVideoFormat *format = input_formats (); *format; format++) {
    GstVideoInfo info = video_info (*format, 192, 128); /* leaves no padding after the last row */
    g_autoptr (Rig) rig = rig_new ("relaxedge", &info);
    GstBuffer *buffer = gst_buffer_new_and_alloc (info.size);

    gst_buffer_memset (buffer, 0, 0, info.size);
    gst_buffer_add_video_meta (buffer, GST_VIDEO_FRAME_FLAG_NONE, *format, info.width, info.height);
    gst_buffer_unref (rig_push (rig, gst_buffer_ref (buffer)));
    /* GStreamer allots small tiles of chroma twice the room that they take. */
    const gsize spare =
        GST_VIDEO_FORMAT_INFO_HAS_SUBTILES (info.finfo) ? (info.size - info.offset[1]) / 2 : 0;
    gst_buffer_set_size (buffer, (gssize) (info.size - spare - 1));
    fail_unless_equals_int (gst_harness_push (rig->harness, buffer), GST_FLOW_OK);
    fail_unless (gst_harness_buffers_in_queue (rig->harness) == 0, "%s", info.finfo->name);
    rig_expect_message (rig, GST_MESSAGE_WARNING, info.finfo->name);
  }
}
GST_END_TEST

/* Dark above and bright below. */
static GstBuffer *
halves_frame (const GstVideoInfo *info)
{
  GstBuffer *buffer = gst_buffer_new_and_alloc (info->size);

  gst_buffer_memset (buffer, 0, 60, info->size / 2);
  gst_buffer_memset (buffer, info->size / 2, 180, info->size / 2);
  return buffer;
}

GST_START_TEST (eight_k_works)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, 7680, 4320);
  g_autoptr (Rig) rig = rig_new (__i__ ? "lbpsegment classes=2" : "relaxedge", &info);
  g_autoptr (GBytes) map = rig_process (rig, halves_frame (&info));

  fail_unless_equals_uint64 (count_nonzero (map), __i__ ? info.size / 2 : (gsize) info.width);
}
GST_END_TEST

static rlim_t
address_space_in_use (void)
{
  g_autofree gchar *statm = NULL;

  fail_unless (g_file_get_contents ("/proc/self/statm", &statm, NULL, NULL));
  return g_ascii_strtoull (statm, NULL, 10) * sysconf (_SC_PAGESIZE);
}

/* With room for no frame, our own buffers fail. With room for a few, the engine does. */
GST_START_TEST (running_out_of_memory_is_an_error_on_the_bus)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, 16384, 8192);
  g_autoptr (GstBuffer) input = gst_buffer_new_and_alloc (info.size);
  struct rlimit unlimited;

  fail_unless_equals_int (getrlimit (RLIMIT_AS, &unlimited), 0);
  for (gsize room = info.size / 2; room < 2 * info.size; room += info.size) {
    g_autoptr (Rig) rig = rig_new (modes[__i__].launch, &info);
    struct rlimit capped = { address_space_in_use () + room, unlimited.rlim_max };

    fail_unless_equals_int (setrlimit (RLIMIT_AS, &capped), 0);
    GstFlowReturn flow = gst_harness_push (rig->harness, gst_buffer_ref (input));
    fail_unless_equals_int (setrlimit (RLIMIT_AS, &unlimited), 0);

    fail_unless_equals_int (flow, GST_FLOW_ERROR);
    rig_expect_message (rig, GST_MESSAGE_ERROR, "Not enough memory");

    GstVideoInfo small = video_info (GST_VIDEO_FORMAT_GRAY8, SCENE_WIDTH, SCENE_HEIGHT);
    rig_change_caps (rig, &small);
    g_bytes_unref (rig_play (rig, 0, 1));
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, the_layout_does_not_change_the_result, 0, N_MODES);
  tcase_add_loop_test (
      tests, outputs_are_recycled_and_fully_written_and_shared_inputs_untouched, 0, N_MODES);
  tcase_add_loop_test (tests, a_writable_picture_is_not_copied, 0, N_MODES);
  tcase_add_test (tests, padding_allowed_for_a_map_does_not_reach_downstream_in_a_picture);
  tcase_add_loop_test (tests, a_bad_buffer_is_dropped_with_a_warning, 0, N_MODES);
  tcase_add_test (tests, a_buffer_short_of_its_meta_is_dropped_in_every_format);
  tcase_add_loop_test (tests, eight_k_works, 0, N_ELEMENTS);

  /* A sanitizer's own allocator aborts under a cap on the address space. */
  if (!SANITIZED)
    tcase_add_loop_test (tests, running_out_of_memory_is_an_error_on_the_bus, 0, N_MODES);
}
