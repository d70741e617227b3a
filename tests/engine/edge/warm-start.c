/* SPDX-License-Identifier: MIT */
/* What carrying edges from frame to frame must and must not do. */
#include "drive.h"
#include "grey.h"

enum {
  WIDTH = 192,
  HEIGHT = 160,
  SETTLED = 20
};

typedef struct {
  RelaxEngine *engine;
  GRand *rand;
  double sigma;
  gboolean grain;
  Grey *edges;
  RelaxStats stats;
} Camera;

static Camera
camera_new (bool warm, double sigma, gboolean grain)
{
  RelaxSettings settings;

  relax_settings_init (&settings, RELAX_KIND_EDGES);
  settings.warm_start = warm;
  return (Camera){ .engine = drive_engine (RELAX_KIND_EDGES, &settings),
    .rand = g_rand_new_with_seed (1),
    .sigma = sigma,
    .grain = grain };
}

static void
camera_clear (Camera *camera)
{
  relax_engine_free (camera->engine);
  g_rand_free (camera->rand);
  g_free (camera->edges);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Camera, camera_clear)

/* Returns how many pixels changed in the last of the frames. */
static int
film (Camera *camera, const Grey *clean, int frames)
{
  int changed = 0;

  for (int frame = 0; frame < frames; frame++) {
    g_autoptr (Grey) noisy = grey_noisy (clean, camera->sigma, camera->grain, camera->rand);
    g_autoptr (Grey) before = camera->edges;

    camera->edges = grey_process (camera->engine, noisy, RELAX_OUTPUT_EDGES, &camera->stats);
    changed = before ? grey_count_differences (before, camera->edges) : 0;
  }
  return changed;
}

static double
accuracy (const Camera *camera, const Grey *clean)
{
  g_autoptr (Grey) truth = grey_outline (clean);

  return grey_edge_f (camera->edges, truth);
}

static void
test_a_still_scene_takes_fewer_updates_and_holds_steady (void)
{
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 30, 7, 0);
  double updates[2] = { 0 }, f[2];
  int flicker[2] = { 0 };

  for (int warm = 0; warm < 2; warm++) {
    g_auto (Camera) camera = camera_new (warm, 25, FALSE);

    film (&camera, clean, SETTLED);
    for (int frame = 0; frame < 16; frame++) {
      flicker[warm] += film (&camera, clean, 1);
      updates[warm] += camera.stats.updates;
    }
    f[warm] = accuracy (&camera, clean);
  }
  g_assert_cmpfloat (updates[true], <, updates[false] / 4);
  g_assert_cmpint (flicker[true], <, flicker[false] / 50);
  g_assert_cmpfloat (f[true], >, MAX (f[false], 0.97));
}

/* From a pixel a frame, which hardly changes a cell, to a leap. The bar is a thin line. */
static void
test_a_moving_object_leaves_no_ghost (void)
{
  g_autoptr (Grey) background = grey_new (WIDTH, HEIGHT, 90);

  grey_fill (background, (Rect){ 0, 130, WIDTH, 30 }, 170);
  for (int speed = 1; speed < 10; speed *= 3) {
    g_auto (Camera) camera = camera_new (true, 5, FALSE);

    for (int frame = 0; frame < 12; frame++) {
      g_autoptr (Grey) clean = grey_copy (background);

      grey_disc (clean, 40 + speed * frame, 40, 20, 140);
      grey_fill (clean, (Rect){ 40 + speed * frame, 80, 2, 35 }, 170);
      film (&camera, clean, frame ? 1 : SETTLED);
      g_assert_cmpfloat (accuracy (&camera, clean), >, 0.98);
      g_assert_cmpint (grey_count (camera.edges, (Rect){ 0, 0, 17 + speed * frame, 70 }), ==, 0);
      g_assert_cmpint (grey_count (camera.edges, (Rect){ 0, 70, 37 + speed * frame, 50 }), ==, 0);
    }
  }
}

static void
test_a_new_edge_shows_at_once_and_goes_at_once (void)
{
  const Rect box = { 130, 60, 30, 30 }, around = { 125, 55, 40, 40 };
  g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, 90);
  g_auto (Camera) camera = camera_new (true, 5, FALSE);

  grey_disc (clean, 50, 80, 40, 170);
  film (&camera, clean, SETTLED);
  grey_fill (clean, box, 110);
  film (&camera, clean, 1);
  g_assert_cmpint (grey_count (camera.edges, around), >, 105);
  film (&camera, clean, SETTLED);
  grey_fill (clean, box, 90);
  film (&camera, clean, 1);
  g_assert_cmpint (grey_count (camera.edges, around), ==, 0);
}

static void
test_a_slow_change_arrives (void)
{
  const Rect box = { 130, 60, 30, 30 }, around = { 125, 55, 40, 40 };
  g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, 90);
  g_auto (Camera) camera = camera_new (true, 0, FALSE);

  grey_disc (clean, 50, 80, 40, 170);
  for (int level = 90; level < 110; level++) {
    grey_fill (clean, box, level);
    film (&camera, clean, 12);
  }
  g_assert_cmpint (grey_count (camera.edges, around), >, 105);
}

/* Warm must keep up with cold through cuts, pans in heavy or grainy noise, flashes and fades. */
static void
test_change_everywhere_costs_no_accuracy (void)
{
  enum {
    CUT,
    PAN,
    FLASH,
    FADE,
    N_CHANGES
  };

  for (int i = 0; i < 2 * N_CHANGES; i++) {
    const int change = i / 2;
    const gboolean grain = i % 2;
    double f[2] = { 0 };

    for (int warm = 0; warm < 2; warm++) {
      g_auto (Camera) camera = camera_new (warm, grain ? 9 : 30, grain);

      for (int frame = 0; frame <= 10; frame++) {
        const int spacing = change == FADE                      ? 60 - 2 * frame
                            : change == FLASH && frame % 3 == 1 ? 70
                                                                : 40;
        g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, spacing,
            change == CUT ? (guint32) (frame + 2) / 3 : 7, change == PAN ? 3 * frame : 0);

        film (&camera, clean, frame ? 1 : 8);
        f[warm] += frame ? accuracy (&camera, clean) / 10 : 0;
      }
    }
    g_test_message ("change %d, grain %d: cold %.3f, warm %.3f", change, grain, f[false], f[true]);
    g_assert_cmpfloat (f[true], >, f[false] - 0.025);
  }
}

/* Averaging a frame with itself removes no noise, and the thresholds must know. */
static void
test_repeated_frames_bring_no_false_edges (void)
{
  g_autoptr (Grey) wall = grey_new (WIDTH, HEIGHT, 128);

  for (int repeats = 2; repeats <= 50; repeats *= 5) {
    g_auto (Camera) camera = camera_new (true, 0, FALSE);

    for (int frame = 0; frame < 50; frame += repeats) {
      g_autoptr (Grey) noisy = grey_noisy (wall, 20, FALSE, camera.rand);

      film (&camera, noisy, repeats);
      g_assert_cmpint (grey_count (camera.edges, grey_rect (wall)), ==, 0);
    }
  }
}

/* A hot object widens the window on 16-bit input, which must not cost a faint edge elsewhere. */
static void
test_a_new_range_keeps_faint_edges (void)
{
  g_autofree guint16 *samples = g_new (guint16, (gsize) WIDTH * HEIGHT);
  g_autoptr (Grey) edges = grey_new (WIDTH, HEIGHT, 0);
  g_autoptr (RelaxEngine) engine = relax_engine_new (RELAX_KIND_EDGES);
  const RelaxImage image = { .format = RELAX_FORMAT_GRAY16_LE,
    .width = WIDTH,
    .height = HEIGHT,
    .data = { samples },
    .stride = { WIDTH * sizeof *samples } };
  const RelaxTarget target = { RELAX_OUTPUT_EDGES, grey_image (edges) };

  for (int frame = 0; frame < SETTLED; frame++) {
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
      const int x = i % WIDTH, y = i / WIDTH;
      const bool hot = frame >= 5 && ABS (x - 150) < 6 && ABS (y - 80) < 6;

      samples[i] = hot ? 5000 : x < 60 ? 3000 : 3016;
    }
    g_assert_cmpint (relax_engine_process (engine, &image, &target, 1, NULL), ==, RELAX_OK);
    g_assert_cmpint (grey_count (edges, (Rect){ 0, 0, 100, HEIGHT }), ==, HEIGHT);
  }
}

static void
shade_box (int x, int y, gconstpointer shown, double rgb[3])
{
  const bool in_box = shown && x >= 130 && x < 160 && y >= 60 && y < 90;

  /* The box has the luma of the grey around it. */
  rgb[0] = x < 60 ? 30 : in_box ? 190 : 120;
  rgb[1] = x < 60 ? 30 : in_box ? 90 : 120;
  rgb[2] = x < 60 ? 30 : in_box ? 91 : 120;
}

static void
test_the_gate_sees_a_change_of_color_alone (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (Canvas) canvas = canvas_new (RELAX_FORMAT_I420, WIDTH, HEIGHT, rand);
  g_autoptr (Grey) edges = grey_new (WIDTH, HEIGHT, 0);
  g_autoptr (RelaxEngine) engine = NULL;
  const RelaxTarget target = { RELAX_OUTPUT_EDGES, grey_image (edges) };
  RelaxSettings settings;

  relax_settings_init (&settings, RELAX_KIND_EDGES);
  settings.color = true;
  engine = drive_engine (RELAX_KIND_EDGES, &settings);
  for (int frame = 0; frame < 3 * SETTLED; frame++) {
    const bool shown = frame / SETTLED == 1;

    canvas_draw (canvas, shade_box, GINT_TO_POINTER (shown));
    g_assert_cmpint (relax_engine_process (engine, &canvas->image, &target, 1, NULL), ==, RELAX_OK);
    g_assert_cmpfloat_with_epsilon (
        grey_count (edges, (Rect){ 100, 0, 92, HEIGHT }), shown ? 116 : 0, shown ? 10 : 0.5);
  }
}

/* They are kept only on demand, and at rest few tiles would be drawn again by themselves. */
static void
test_labels_are_whole_when_first_asked_for (void)
{
  g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, 60);
  g_auto (Camera) camera = camera_new (true, 2, FALSE);
  g_autoptr (Grey) labels = NULL;

  grey_fill (clean, (Rect){ WIDTH / 2, 0, WIDTH / 2, HEIGHT }, 180);
  film (&camera, clean, SETTLED);
  labels = grey_process (camera.engine, clean, RELAX_OUTPUT_LABELS, NULL);
  for (int y = 0; y < HEIGHT; y++)
    g_assert_cmpint (
        *grey_at (labels, WIDTH / 2 - 1, y) | *grey_at (labels, WIDTH / 2, y), ==, RELAX_EDGE_UP);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/warm-start/still", test_a_still_scene_takes_fewer_updates_and_holds_steady);
  g_test_add_func ("/warm-start/no-ghost", test_a_moving_object_leaves_no_ghost);
  g_test_add_func ("/warm-start/new-edge", test_a_new_edge_shows_at_once_and_goes_at_once);
  g_test_add_func ("/warm-start/slow-change", test_a_slow_change_arrives);
  g_test_add_func ("/warm-start/change-everywhere", test_change_everywhere_costs_no_accuracy);
  g_test_add_func ("/warm-start/repeats", test_repeated_frames_bring_no_false_edges);
  g_test_add_func ("/warm-start/color-alone", test_the_gate_sees_a_change_of_color_alone);
  g_test_add_func ("/warm-start/new-range", test_a_new_range_keeps_faint_edges);
  g_test_add_func ("/warm-start/labels-on-demand", test_labels_are_whole_when_first_asked_for);
  return g_test_run ();
}
