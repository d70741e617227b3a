/* SPDX-License-Identifier: MIT */
/* What is carried in place, or read twice, is the same however a frame is shared out or stored. */
#include <math.h>

#include "drive.h"
#include "rig.h"

enum {
  WIDTH = 203,
  HEIGHT = 341,
  FRAMES = 9,
  RELIT_FRAME = 5,
  STUCK_FROM = 2,
  STUCK_UNTIL = 7,
  CORES = 7
};

/* An engine has no more workers than the machine has cores. */
int __wrap_rlx_count_cores (void);
int
__wrap_rlx_count_cores (void)
{
  return CORES;
}

/* The first is what the others are compared with. NV12's chroma is kept, and I420's read twice. */
static const struct {
  int n_threads; /* 0 changes with each frame */
  bool is_baseline;
  RelaxFormat format;
} variants[] = { { 1, true, RELAX_FORMAT_I420 }, { 3, false, RELAX_FORMAT_I420 },
  { CORES, false, RELAX_FORMAT_NV12 }, { 0, false, RELAX_FORMAT_I420 } };

#define N_VARIANTS ((int) G_N_ELEMENTS (variants))

/* The second leaves whole rows of tiles out, and parts of others. */
static const RelaxRoi rois[] = { { 0 },
  { 2, { 3, 4 },
      { { 0, 0 }, { 203, 10 }, { 30, 120 }, { 0, 230 }, { 60, 230 }, { 203, 341 }, { 0, 341 } } } };

static int
threads_of (int variant, int frame)
{
  return variants[variant].n_threads ? variants[variant].n_threads : 1 + frame * 3 % CORES;
}

/* The camera tilts by up to three rows of tiles a frame, either way, and a disc crosses it. */
static void
shade (int x, int y, gconstpointer data, double rgb[3])
{
  static const int tilts[FRAMES] = { 0, 7, 26, 61, 102, 125, 120, 93, 54 };
  const int frame = *(const int *) data;
  const bool is_subject = hypot (x - 60 - 7 * frame, y - 240 + 13 * frame) < 45;
  const double u = is_subject ? x - 7 * frame : x + frame;
  const double v = is_subject ? y + 13 * frame + 500 : y + tilts[frame];
  const guint32 noise = (guint32) ((frame * HEIGHT + y) * WIDTH + x) * GOLDEN_STEP;
  const bool is_stuck = frame >= STUCK_FROM && frame < STUCK_UNTIL && x == 101 && y % 37 == 15;
  const double coarse = sin (u / 23 + 2 * sin (v / 41)) + sin (v / 29 + 2 * sin (u / 37));
  const double level = 110 + 20 * coarse + (coarse > 0.3 ? 25 : 0) +
                       12 * sin (u / 5 + sin (v / 13)) * sin (v / 7) + ((noise * noise) >> 29);

  for (int c = 0; c < 3; c++)
    rgb[c] = is_stuck ? 255
                      : (level + (c - 1) * (is_subject ? 30 : 9 * coarse)) *
                            (frame >= RELIT_FRAME ? 1.1 : 1);
}

static const Canvas *
frame_in (RelaxFormat format, int frame)
{
  static Canvas *drawn[RELAX_FORMAT_COUNT][FRAMES];

  if (!drawn[format][frame]) {
    g_autoptr (GRand) rand = g_rand_new_with_seed ((guint32) frame);

    drawn[format][frame] = canvas_new (format, WIDTH, HEIGHT, rand);
    canvas_draw (drawn[format][frame], shade, &frame);
  }
  return drawn[format][frame];
}

static void
assert_same_scenes (const Scene *a, const Scene *b)
{
  for (int plane = 0; plane < a->n_planes; plane++) {
    for (Scale scale = finest_scale (plane); scale < N_SCALES; scale++)
      assert_same_planes (&a->picture.at[scale][plane], &b->picture.at[scale][plane]);
  }
  assert_same_planes (&a->sigma, &b->sigma);
  assert_same_planes (&a->remembered, &b->remembered);
  assert_same_planes (&a->due, &b->due);
}

static bool
has_subject (const Scene *scene)
{
  for (int tile = 0; tile < scene->due.width * scene->due.height; tile++) {
    if (scene->motion[tile].subject_cells)
      return true;
  }
  return false;
}

static void
compare_scenes (int n_planes, const RelaxRoi *roi)
{
  const RelaxSettings settings = drive_settings (RELAX_KIND_EDGES);
  Arena arena = { 0 };
  Compute computes[N_VARIANTS];
  SceneBuilder *builders[N_VARIANTS];
  const Scene *expected;
  int most_shift_y = 0;
  bool had_subject = false;

  for (int i = 0; i < N_VARIANTS; i++) {
    computes[i] =
        (Compute){ variants[i].is_baseline ? ISA_BASELINE : rlx_isa_choose (), { 1, CORES } };
    builders[i] = rlx_scene_builder_new (
        &arena, &computes[i], &frame_in (variants[i].format, 0)->image, roi, n_planes);
  }
  g_assert_false (arena.failed);
  expected = rlx_scene_builder_get (builders[0]);
  for (int frame = 0; frame < FRAMES; frame++) {
    for (int i = 0; i < N_VARIANTS; i++) {
      computes[i].workers.count = threads_of (i, frame);
      rlx_scene_builder_advance (
          builders[i], &frame_in (variants[i].format, frame)->image, &settings, false);
      assert_same_scenes (rlx_scene_builder_get (builders[i]), expected);
    }
    most_shift_y = max_int (most_shift_y, expected->most_shift_y);
    had_subject |= has_subject (expected);
  }
  g_assert_cmpint (most_shift_y, >, 2 * TILE_HEIGHT);
  g_assert_true (had_subject);
  rlx_arena_clear (&arena);
}

static void
test_the_scene_is_the_same (void)
{
  rlx_pool_acquire ();
  for (size_t i = 0; i < G_N_ELEMENTS (rois); i++) {
    compare_scenes (1, &rois[i]);
    compare_scenes (MAX_PLANES, &rois[i]);
  }
  rlx_pool_release ();
}

static void
compare_results (RelaxKind kind, RelaxSettings settings)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  RelaxEngine *engines[N_VARIANTS];

  for (int i = 0; i < N_VARIANTS; i++)
    engines[i] = drive_engine (kind, NULL);
  for (int frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Outputs) expected = NULL;

    for (int i = 0; i < N_VARIANTS; i++) {
      const Canvas *input = frame_in (variants[0].format, frame);
      g_autoptr (Outputs) found = outputs_new (kind, input, rand);

      settings.n_threads = threads_of (i, frame);
      g_assert_cmpint (relax_engine_configure (engines[i], &settings), ==, RELAX_OK);
      outputs_fill (found, engines[i], input);
      if (expected)
        outputs_assert_equal (found, expected);
      else
        expected = g_steal_pointer (&found);
    }
  }
  for (int i = 0; i < N_VARIANTS; i++)
    relax_engine_free (engines[i]);
}

static void
test_results_are_the_same (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  RelaxSettings settings = drive_settings (kind);

  compare_results (kind, settings);
  settings.color = settings.regions = settings.contours = true;
  settings.roi = rois[1];
  compare_results (kind, settings);
}

static void
test_other_evidence_is_the_same (void)
{
  RelaxSettings settings = drive_settings (RELAX_KIND_EDGES);

  for (settings.evidence = 0; settings.evidence <= RELAX_EVIDENCE_OUTLINES; settings.evidence++) {
    if (settings.evidence != drive_settings (RELAX_KIND_EDGES).evidence)
      compare_results (RELAX_KIND_EDGES, settings);
  }
}

/* Marks are drawn only for the outputs that show them. */
static void
test_edges_are_the_same_without_marks (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  RelaxSettings settings = drive_settings (RELAX_KIND_EDGES);

  for (size_t i = 0; i < G_N_ELEMENTS (rois); i++) {
    g_autoptr (RelaxEngine) marked = NULL;
    g_autoptr (RelaxEngine) bare = NULL;

    settings.roi = rois[i];
    marked = drive_engine (RELAX_KIND_EDGES, &settings);
    bare = drive_engine (RELAX_KIND_EDGES, &settings);
    for (int frame = 0; frame < FRAMES; frame++) {
      const Canvas *input = frame_in (RELAX_FORMAT_I420, frame);
      g_autoptr (Outputs) all = outputs_new (RELAX_KIND_EDGES, input, rand);
      g_autoptr (Canvas) edges = canvas_new (RELAX_FORMAT_GRAY8, WIDTH, HEIGHT, rand);
      RelaxStats stats;

      outputs_fill (all, marked, input);
      g_assert_cmpint (relax_engine_process (bare, &input->image,
                           &(RelaxTarget){ RELAX_OUTPUT_EDGES, edges->image }, 1, &stats),
          ==, RELAX_OK);
      for (int output = 0; output < all->count; output++) {
        if (all->targets[output].output == RELAX_OUTPUT_EDGES)
          canvas_assert_equal (edges, all->canvas[output]);
      }
      g_assert_cmpfloat (stats.edge_fraction, >, 0);
      g_assert_cmpfloat (stats.edge_fraction, ==, all->stats.edge_fraction);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/workers/scene", test_the_scene_is_the_same);
  drive_add ("/workers/results", test_results_are_the_same);
  g_test_add_func ("/workers/evidence", test_other_evidence_is_the_same);
  g_test_add_func ("/workers/without-marks", test_edges_are_the_same_without_marks);
  return g_test_run ();
}
