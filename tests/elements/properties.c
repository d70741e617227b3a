/* SPDX-License-Identifier: MIT */
/* Properties: their flags, their effect, and changing them at awkward moments. */
#include <gst/controller/controller.h>

#include "rig.h"

#define SETTLING_FRAMES 20

static gint
compare_ids (gconstpointer a, gconstpointer b)
{
  return (gint) (*(GParamSpec *const *) a)->param_id - (gint) (*(GParamSpec *const *) b)->param_id;
}

/* The element's own writable properties, in the order of their fields. */
static GPtrArray *
list_settings (GstElement *element)
{
  guint count;
  g_autofree GParamSpec **all =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &count);
  GPtrArray *own = g_ptr_array_new ();

  for (guint i = 0; i < count; i++) {
    if (g_type_is_a (all[i]->owner_type, g_type_from_name ("GstRelaxFilter")) &&
        all[i]->flags & G_PARAM_WRITABLE)
      g_ptr_array_add (own, all[i]);
  }
  fail_unless (own->len > 0);
  g_ptr_array_sort (own, compare_ids);
  return own;
}

GST_START_TEST (settings_start_at_their_defaults_and_may_change_while_playing)
{
  g_autoptr (GstElement) element = element_new (elements[__i__]);
  g_autoptr (GPtrArray) settings = list_settings (element);

  for (guint i = 0; i < settings->len; i++) {
    GParamSpec *pspec = settings->pdata[i];
    g_auto (GValue) value = G_VALUE_INIT;

    g_object_get_property (G_OBJECT (element), pspec->name, &value);
    fail_unless (g_param_value_defaults (pspec, &value), "%s", pspec->name);
    fail_unless (pspec->flags & GST_PARAM_MUTABLE_PLAYING, "%s", pspec->name);
    fail_unless (G_VALUE_HOLDS_STRING (&value) || pspec->flags & GST_PARAM_CONTROLLABLE);
  }
}
GST_END_TEST

static const struct {
  const gchar *launch;
  const gchar *property;
  const gchar *value;
} changes[] = {
  { "relaxedge output=probability", "p_e", "0.4" },
  { "relaxedge output=probability", "iterations", "0" },
  { "relaxedge output=probability", "sigma", "100" },
  { "relaxedge output=probability", "warm-start", "false" },
  { "relaxedge output=probability", "sensitivity", "0" },
  { "relaxedge output=probability", "evidence", "differences" },
  { "relaxedge output=probability", "update", "kittler-hancock" },
  { "relaxedge output=overlay", "overlay-color", "0x80ff00ff" },
  { "relaxedge output=overlay", "background-color", "0x80ff00ff" },
  { "relaxedge output=lines", "line-width", "3.5" },
  { "relaxedge output=lines", "max-blur", "0.01" },
  { "relaxedge output=lines", "roi", "10,10 100,80" },
  { "lbpsegment output=cutout", "roi", "10,10 100,20 60,90" },
  { "lbpsegment output=cutout select=0", "invert", "true" },
  { "lbpsegment output=matte select=darkest", "select", "brightest" },
  { "lbpsegment output=overlay", "regions", "true" },
  { "lbpsegment output=overlay regions=true", "min-area", "100000" },
  { IN_DOUBT, "p-e", "0.4" },
  { IN_DOUBT, "iterations", "0" },
  { IN_DOUBT, "sigma", "100" },
  { IN_DOUBT, "warm-start", "false" },
  { "lbpsegment", "classes", "2" },
  { "lbpsegment", "means", "200,50" },
};

/* Plays two frames, changes the property and plays a third. */
static GBytes *
play_across_change (const gchar *launch, const GstVideoInfo *info, int change)
{
  g_autoptr (Rig) rig = rig_new (launch, info);

  g_bytes_unref (rig_play (rig, 0, 2));
  gst_util_set_object_arg (
      G_OBJECT (rig->element), changes[change].property, changes[change].value);
  return rig_play (rig, 2, 1);
}

GST_START_TEST (a_change_takes_effect_on_the_next_frame)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, SCENE_WIDTH, SCENE_HEIGHT);
  const gchar *warm = changes[__i__].launch;
  g_autofree gchar *cold = g_strconcat (warm, " warm-start=false", NULL);
  g_autofree gchar *changed =
      g_strdup_printf ("%s %s=\"%s\"", cold, changes[__i__].property, changes[__i__].value);
  g_autoptr (GBytes) warm_without = play_fresh (warm, &info, 0, 3);
  g_autoptr (GBytes) warm_across = play_across_change (warm, &info, __i__);
  g_autoptr (GBytes) cold_with = play_fresh (changed, &info, 2, 1);
  g_autoptr (GBytes) cold_across = play_across_change (cold, &info, __i__);

  fail_if (g_bytes_equal (warm_across, warm_without), "%s changed nothing", changed);
  fail_unless (g_bytes_equal (cold_across, cold_with), "%s came late", changed);
}
GST_END_TEST

GST_START_TEST (a_controller_sets_each_frame_by_its_stream_time)
{
  g_autoptr (Rig) rig = rig_new_in_format (elements[__i__], GST_VIDEO_FORMAT_GRAY8);
  g_autoptr (GstControlSource) ramp = gst_interpolation_control_source_new ();
  GstSegment segment;

  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (ramp), GST_SECOND, 10);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 2 * GST_SECOND, 35);
  gst_object_add_control_binding (GST_OBJECT (rig->element),
      gst_direct_control_binding_new_absolute (GST_OBJECT (rig->element), "sigma", ramp));
  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.time = GST_SECOND;
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));

  for (int index = 0; index < 4; index++) {
    g_bytes_unref (rig_play (rig, index, 1));
    g_autoptr (GstStructure) stats = rig_stats (rig);
    fail_unless_equals_float (get_double (stats, "sigma"), 10 + index);
  }
}
GST_END_TEST

static const gchar *
extreme_text (const gchar *property, GRand *rand)
{
  static const gchar *const means[] = { "", "0,65535", "#000000,#ffffff,7,7",
    "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31" };
  static const gchar *const selections[] = { "", "all", "0,31", "#00ff00" };
  static const gchar *const rois[] = { "", "0,0 1,1", "-1e6,-1e6 1e6,1e6",
    "3,3 1e6,20 9,37; 40,0 50,9" };
  const int choice = g_rand_int_range (rand, 0, G_N_ELEMENTS (means));

  if (g_str_equal (property, "means"))
    return means[choice];
  return g_str_equal (property, "roi") ? rois[choice] : selections[choice];
}

static void
set_extreme (GstElement *element, GParamSpec *pspec, GRand *rand)
{
  gboolean high = g_rand_boolean (rand);

  if (G_IS_PARAM_SPEC_DOUBLE (pspec)) {
    GParamSpecDouble *range = G_PARAM_SPEC_DOUBLE (pspec);
    g_object_set (element, pspec->name, high ? range->maximum : range->minimum, NULL);
  } else if (G_IS_PARAM_SPEC_UINT (pspec)) {
    GParamSpecUInt *range = G_PARAM_SPEC_UINT (pspec);
    g_object_set (element, pspec->name, high ? range->maximum : range->minimum, NULL);
  } else if (G_IS_PARAM_SPEC_ENUM (pspec)) {
    GEnumClass *range = G_PARAM_SPEC_ENUM (pspec)->enum_class;
    g_object_set (element, pspec->name, g_rand_int_range (rand, 0, range->maximum + 1), NULL);
  } else if (G_IS_PARAM_SPEC_STRING (pspec)) {
    g_object_set (element, pspec->name, extreme_text (pspec->name, rand), NULL);
  } else {
    g_object_set (element, pspec->name, high, NULL);
  }
}

static void
shuffle_settings (GstElement *element, GRand *rand)
{
  g_autoptr (GPtrArray) settings = list_settings (element);

  for (guint i = 0; i < settings->len; i++)
    set_extreme (element, settings->pdata[i], rand);
}

static GBytes *
play_still (Rig *rig, int count)
{
  for (int i = 1; i < count; i++)
    g_bytes_unref (rig_play (rig, 0, 1));
  return rig_play (rig, 0, 1);
}

/* The share of the output that differs from that of a new element with the same settings. */
static double
settle_and_compare (Rig *rig)
{
  g_autoptr (Rig) fresh = rig_new (rig->launch, &rig->info);
  g_autoptr (GPtrArray) settings = list_settings (rig->element);

  for (guint i = 0; i < settings->len; i++) {
    const gchar *name = ((GParamSpec *) settings->pdata[i])->name;
    g_auto (GValue) value = G_VALUE_INIT;

    g_object_get_property (G_OBJECT (rig->element), name, &value);
    g_object_set_property (G_OBJECT (fresh->element), name, &value);
  }

  g_autoptr (GBytes) got = play_still (rig, SETTLING_FRAMES);
  g_autoptr (GBytes) expected = play_still (fresh, SETTLING_FRAMES);
  return (double) count_differences (got, expected) / (double) g_bytes_get_size (got);
}

GST_START_TEST (extreme_settings_settle_like_a_fresh_element)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, 50, 38);
  g_autoptr (Rig) rig = rig_new (elements[__i__], &info);
  g_autoptr (GRand) rand = g_rand_new_with_seed (__i__);

  for (int round = 0; round < 40; round++) {
    shuffle_settings (rig->element, rand);
    g_bytes_unref (play_still (rig, 2));
    /* The warm start may hold a pixel in doubt to whichever label it had first. */
    fail_unless (settle_and_compare (rig) < 0.02, "round %d", round);
  }
}
GST_END_TEST

typedef struct {
  GstElement *element;
  GThread *thread;
  gint done;
} Meddler;

static gpointer
meddle (gpointer data)
{
  Meddler *meddler = data;
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);

  do {
    g_autoptr (GstStructure) stats = NULL;

    shuffle_settings (meddler->element, rand);
    g_object_get (meddler->element, "stats", &stats, NULL);
    g_thread_yield ();
  } while (!g_atomic_int_get (&meddler->done));
  return NULL;
}

static void
meddler_start (Meddler *meddler, GstElement *element)
{
  *meddler = (Meddler){ .element = element };
  meddler->thread = g_thread_new ("meddler", meddle, meddler);
}

static void
meddler_stop (Meddler *meddler)
{
  g_atomic_int_set (&meddler->done, TRUE);
  g_thread_join (meddler->thread);
}

GST_START_TEST (no_frame_is_lost_while_another_thread_changes_everything)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, 50, 38);
  g_autoptr (Rig) rig = rig_new (elements[__i__], &info);
  Meddler meddler;

  meddler_start (&meddler, rig->element);
  g_bytes_unref (play_still (rig, 150));
  meddler_stop (&meddler);

  /* Where the meddler stopped is chance, so what follows must not depend on history. The ids
   * that an overlay shows do, since none is used twice. */
  g_object_set (rig->element, "warm-start", FALSE, NULL);
  if (g_str_equal (elements[__i__], "lbpsegment"))
    g_object_set (rig->element, "regions", FALSE, NULL);
  fail_unless (settle_and_compare (rig) == 0);
}
GST_END_TEST

GST_START_TEST (states_change_while_another_thread_changes_everything)
{
  g_autofree gchar *launch = g_strdup_printf ("videotestsrc num-buffers=4 ! "
                                              "video/x-raw,format=YUY2,width=50,height=38 ! "
                                              "%s name=it ! videoconvert ! fakesink",
      elements[__i__]);
  g_autoptr (GstElement) pipeline = element_new (launch);
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (pipeline), "it");
  Meddler meddler;

  meddler_start (&meddler, element);
  for (int round = 0; round < 15; round++) {
    gst_element_set_state (pipeline, GST_STATE_PAUSED);
    gst_element_set_state (pipeline, GST_STATE_NULL);
    play_to_end (pipeline);
    gst_element_set_state (pipeline, round % 2 ? GST_STATE_READY : GST_STATE_NULL);
  }
  meddler_stop (&meddler);
}
GST_END_TEST

static gpointer
change_settings (gpointer element)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  shuffle_settings (element, rand);
  return NULL;
}

/* A meta's map function runs in the middle of the element's work on a frame. */
static gboolean (*plain_map) (GstVideoMeta *, guint, GstMapInfo *, gpointer *, gint *, GstMapFlags);
static GstElement *busy_element;

static gboolean
map_after_changing_settings (GstVideoMeta *meta, guint plane, GstMapInfo *info, gpointer *data,
    gint *stride, GstMapFlags flags)
{
  g_thread_join (g_thread_new ("caller", change_settings, g_steal_pointer (&busy_element)));
  return plain_map (meta, plane, info, data, stride, flags);
}

GST_START_TEST (a_caller_does_not_wait_for_the_frame_nor_disturb_it)
{
  g_autoptr (Rig) rig = rig_new_in_format (elements[__i__], GST_VIDEO_FORMAT_GRAY8);
  g_autoptr (GBytes) expected = play_fresh (rig->launch, &rig->info, 0, 1);
  GstBuffer *frame = noisy_frame (&rig->info, 0);
  GstVideoMeta *meta = gst_buffer_add_video_meta (
      frame, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, SCENE_WIDTH, SCENE_HEIGHT);

  plain_map = meta->map;
  meta->map = map_after_changing_settings;
  busy_element = rig->element;
  g_autoptr (GBytes) got = rig_process (rig, frame);
  fail_unless (busy_element == NULL);
  fail_unless (g_bytes_equal (got, expected));
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, settings_start_at_their_defaults_and_may_change_while_playing, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, a_change_takes_effect_on_the_next_frame, 0, G_N_ELEMENTS (changes));
  tcase_add_loop_test (tests, a_controller_sets_each_frame_by_its_stream_time, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, extreme_settings_settle_like_a_fresh_element, 0, N_ELEMENTS);
  tcase_add_loop_test (
      tests, no_frame_is_lost_while_another_thread_changes_everything, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, states_change_while_another_thread_changes_everything, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, a_caller_does_not_wait_for_the_frame_nor_disturb_it, 0, N_ELEMENTS);
}
