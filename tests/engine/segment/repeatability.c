/* SPDX-License-Identifier: MIT */
/* One stream gives one result, whatever runs it. */
#include "drive.h"
#include "rig.h"
#include "scenery.h"

#define FRAMES 8

static RelaxEngine *
engine_on (const char *isa, const RelaxSettings *settings)
{
  g_autofree char *cap = g_strdup (g_getenv ("RELAX_SIMD"));
  RelaxEngine *engine;

  g_setenv ("RELAX_SIMD", isa, TRUE);
  engine = drive_engine (RELAX_KIND_SEGMENTS, settings);
  if (cap)
    g_setenv ("RELAX_SIMD", cap, TRUE);
  else
    g_unsetenv ("RELAX_SIMD");
  return engine;
}

/* Noisy regions that rest, move and rest again, over several bands and a ragged last block. */
static GPtrArray *
play (const char *isa, int n_threads, bool color, bool after_reset)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (RelaxEngine) engine = NULL;
  GPtrArray *results = g_ptr_array_new_with_free_func ((GDestroyNotify) outputs_free);
  RelaxSettings settings;

  relax_settings_init (&settings, RELAX_KIND_SEGMENTS);
  settings.n_threads = n_threads;
  settings.color = color;
  settings.classes = 7;
  engine = engine_on (isa, &settings);
  for (int frame = after_reset ? -3 : 0; frame < FRAMES; frame++) {
    const Quilt quilt = { 173, 203, frame < 0 ? 40 : CLAMP (3 * frame, 6, 12), 60, frame + 10 };
    g_autoptr (Canvas) input = quilt_canvas (RELAX_FORMAT_I420, &quilt, rand);
    g_autoptr (Outputs) outputs = outputs_new (RELAX_KIND_SEGMENTS, input, rand);

    if (frame == 0)
      relax_engine_reset (engine);
    outputs_fill (outputs, engine, input);
    if (frame >= 0)
      g_ptr_array_add (results, g_steal_pointer (&outputs));
  }
  return results;
}

static void
assert_repeats (Isa isa, int n_threads, bool after_reset)
{
  for (int color = 0; color < 2; color++) {
    g_autoptr (GPtrArray) expected = play (rlx_isa_name (ISA_BASELINE), 1, color, false);
    g_autoptr (GPtrArray) found = play (rlx_isa_name (isa), n_threads, color, after_reset);

    for (int frame = 0; frame < FRAMES; frame++)
      outputs_assert_equal (expected->pdata[frame], found->pdata[frame]);
  }
}

static void
test_instruction_set_and_threads (gconstpointer isa)
{
  assert_repeats (GPOINTER_TO_INT (isa), 2 + GPOINTER_TO_INT (isa), false);
}

/* Shaded, textured and blurred; or shaded print. */
static Grey *
uneven_world (int width, int height, bool is_page)
{
  g_autoptr (Grey) clean = grey_blobs (150, 100, 4, is_page ? 4 : 40, 3, 0);
  g_autoptr (Grey) blurred = scenery_blurred (clean, 1);
  g_autoptr (Grey) tile = scenery_textured (blurred, is_page ? 1 : 5, 1);
  g_autoptr (Grey) world = grey_new (width, height, 0);

  for (int i = 0; i < width * height; i++) {
    const int x = i % width, y = i / width;

    world->pixels[i] = is_page && x % 9 < 2 && y % 16 < 9
                           ? 30
                           : *grey_at (tile, x % tile->width, y % tile->height);
  }
  return scenery_shaded (world, SHADING_VIGNETTE);
}

/* The first picture is large enough for a coarser map. One engine is reset between the streams. */
static void
test_surfaces_repeat (gconstpointer isa)
{
  static const int sizes[][2] = { { 1059, 563 }, { 259, 131 }, { 259, 131 }, { 259, 131 } };
  RelaxSettings settings = drive_settings (RELAX_KIND_SEGMENTS);
  g_autoptr (RelaxEngine) used = engine_on (rlx_isa_name (GPOINTER_TO_INT (isa)), &settings);

  for (int stream = 0; stream < (int) G_N_ELEMENTS (sizes); stream++) {
    const int width = sizes[stream][0], height = sizes[stream][1], frames = stream ? 20 : 2;
    g_autoptr (Grey) world = uneven_world (width + 3 * frames, height, stream == 2);
    g_autoptr (RelaxEngine) fresh = NULL;

    settings.classes = stream == 2 ? 2 : 5;
    settings.n_threads = 1;
    fresh = engine_on (rlx_isa_name (ISA_BASELINE), &settings);
    settings.n_threads = 3;
    g_assert_cmpint (relax_engine_configure (used, &settings), ==, RELAX_OK);
    relax_engine_reset (used);
    for (int frame = 0; frame < frames; frame++) {
      const RelaxOutput output = frame % 4 == 1 ? RELAX_OUTPUT_CONFIDENCE : RELAX_OUTPUT_LABELS;
      g_autoptr (Grey) view = scenery_crop (world, (Rect){ 3 * frame, 0, width, height });
      g_autoptr (Grey) expected = grey_process (fresh, view, output, NULL);
      g_autoptr (Grey) found = grey_process (used, view, output, NULL);

      g_assert_cmpint (grey_count_differences (found, expected), ==, 0);
    }
  }
}

static void
test_reset (void)
{
  assert_repeats (rlx_isa_choose (), 1, true);
}

static void
test_threads_change_in_mid_stream (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  RelaxSettings settings = drive_settings (RELAX_KIND_SEGMENTS);
  g_autoptr (RelaxEngine) steady = drive_engine (RELAX_KIND_SEGMENTS, &settings);
  g_autoptr (RelaxEngine) changing = drive_engine (RELAX_KIND_SEGMENTS, &settings);

  for (int frame = 0; frame < FRAMES; frame++) {
    const Quilt quilt = { 173, 203, CLAMP (3 * frame, 6, 12), 60, frame };
    g_autoptr (Canvas) input = quilt_canvas (RELAX_FORMAT_I420, &quilt, rand);
    g_autoptr (Outputs) expected = outputs_new (RELAX_KIND_SEGMENTS, input, rand);
    g_autoptr (Outputs) found = outputs_new (RELAX_KIND_SEGMENTS, input, rand);

    settings.n_threads = (1 + 3 * frame) % 7;
    g_assert_cmpint (relax_engine_configure (changing, &settings), ==, RELAX_OK);
    outputs_fill (expected, steady, input);
    outputs_fill (found, changing, input);
    outputs_assert_equal (expected, found);
  }
}

static Grey *
barred_frame (GRand *rand, int gain)
{
  const int bar = g_rand_int_range (rand, 0, 30);
  g_autoptr (Grey) clean = grey_blobs (282, 93, 4, gain, 7, 0);
  Grey *frame = grey_noisy (clean, 4, FALSE, rand);

  grey_fill (frame, (Rect){ 0, 0, frame->width, bar }, 0);
  grey_fill (frame, (Rect){ 0, frame->height - bar, frame->width, bar }, 0);
  return frame;
}

/* Bars change how many samples there are, and so which of the old ones get overwritten. */
static void
test_reset_between_bars (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (RelaxEngine) used = relax_engine_new (RELAX_KIND_SEGMENTS);

  for (int stream = 0; stream < 60; stream++) {
    g_autoptr (RelaxEngine) fresh = relax_engine_new (RELAX_KIND_SEGMENTS);

    relax_engine_reset (used);
    for (int frame = 0; frame < 3; frame++) {
      g_autoptr (Grey) input = barred_frame (rand, g_rand_int_range (rand, 10, 60));
      g_autoptr (Grey) found = grey_process (used, input, RELAX_OUTPUT_CONFIDENCE, NULL);
      g_autoptr (Grey) expected = grey_process (fresh, input, RELAX_OUTPUT_CONFIDENCE, NULL);

      g_assert_cmpint (grey_count_differences (found, expected), ==, 0);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  rig_add_for_each_isa ("/segment/instruction-set-and-threads", test_instruction_set_and_threads);
  rig_add_for_each_isa ("/segment/surfaces-repeat", test_surfaces_repeat);
  g_test_add_func ("/segment/threads-change-in-mid-stream", test_threads_change_in_mid_stream);
  g_test_add_func ("/segment/reset", test_reset);
  g_test_add_func ("/segment/reset-between-bars", test_reset_between_bars);
  return g_test_run ();
}
