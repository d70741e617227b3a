/* SPDX-License-Identifier: MIT */
/* The last frame's probabilities seed the next. The pictures have no noise and move by whole
 * pixels, so the running mean equals the frame and only those probabilities can steady a line. */
#include "drive.h"
#include "grey.h"

#define WIDTH 192
#define HEIGHT 128
#define SWAY 8 /* pixels either way */
#define FRAMES 48
#define MEASURED 16 /* of the last frames */

static const Rect inner = { 2 * SWAY, 2 * SWAY, WIDTH - 4 * SWAY, HEIGHT - 4 * SWAY };
static const Rect right = { WIDTH / 2 + 16, 0, WIDTH / 2 - 16, HEIGHT };

static int
sway (int frame)
{
  return ABS (frame % (4 * SWAY) - 2 * SWAY) - SWAY;
}

/* Overlapping discs of every contrast, so that some lines are near any threshold. */
static Grey *
discs (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Grey *scene = grey_new (WIDTH, HEIGHT + 2 * SWAY, 128);

  for (int i = 0; i < 400; i++) {
    const int x = g_rand_int_range (rand, 0, WIDTH), y = g_rand_int_range (rand, 0, scene->height);
    const int radius = g_rand_int_range (rand, 2, 12);

    grey_disc (scene, x, y, radius, 128 + g_rand_int_range (rand, -40, 41));
  }
  return scene;
}

/* The contrast is `percent` of the usual in the right half. */
static Grey *
view (const Grey *scene, int shift, int percent)
{
  Grey *picture = grey_new (WIDTH, HEIGHT, 0);

  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    const int x = i % WIDTH, value = *grey_at (scene, x, i / WIDTH + SWAY - shift) - 128;

    picture->pixels[i] = (guint8) (128 + value * (x > WIDTH / 2 ? percent : 100) / 100);
  }
  return picture;
}

typedef struct {
  int edges;   /* on the right of the last frame */
  int changes; /* of pixels of the scene, over the measured frames */
} Tally;

/* The right half takes 16 frames to go from one contrast to the other. */
static Tally
play (gboolean warm, gboolean pans, int first_percent, int last_percent)
{
  RelaxSettings settings = drive_settings (RELAX_KIND_EDGES);
  g_autoptr (RelaxEngine) engine = NULL;
  g_autoptr (Grey) whole = discs ();
  g_autoptr (Grey) before = NULL;
  Tally tally = { 0 };

  settings.warm_start = warm;
  engine = drive_engine (RELAX_KIND_EDGES, &settings);
  for (int frame = 0; frame < FRAMES; frame++) {
    const int shift = pans * sway (frame), step = shift - pans * sway (frame - 1);
    g_autoptr (Grey) scene =
        view (whole, shift, first_percent + (last_percent - first_percent) * MIN (frame, 16) / 16);
    Grey *edges = grey_process (engine, scene, RELAX_OUTPUT_EDGES, NULL);

    for (int y = inner.y; frame >= FRAMES - MEASURED && y < inner.y + inner.height; y++)
      for (int x = inner.x; x < inner.x + inner.width; x++)
        tally.changes += *grey_at (edges, x, y) != *grey_at (before, x, y - step);
    tally.edges = grey_count (edges, right);
    g_free (before);
    before = edges;
  }
  g_test_message ("warm %d: %d edges, %d changes", warm, tally.edges, tally.changes);
  return tally;
}

static void
test_memory_steadies_a_pan (void)
{
  g_assert_cmpfloat (
      play (TRUE, TRUE, 100, 100).changes, <, 0.45 * play (FALSE, TRUE, 100, 100).changes);
}

static void
test_no_line_lives_on_memory_alone (gconstpointer pans)
{
  g_assert_cmpint (play (TRUE, !!pans, 100, 0).edges, ==, 0);
}

static void
test_memory_hides_no_line (gconstpointer pans)
{
  g_assert_cmpfloat (
      play (TRUE, !!pans, 0, 100).edges, >, 0.9 * play (FALSE, !!pans, 100, 100).edges);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/memory/steadies-a-pan", test_memory_steadies_a_pan);
  g_test_add_data_func ("/memory/no-ghost/still", NULL, test_no_line_lives_on_memory_alone);
  g_test_add_data_func ("/memory/no-ghost/panning", "", test_no_line_lives_on_memory_alone);
  g_test_add_data_func ("/memory/hides-nothing/still", NULL, test_memory_hides_no_line);
  g_test_add_data_func ("/memory/hides-nothing/panning", "", test_memory_hides_no_line);
  return g_test_run ();
}
