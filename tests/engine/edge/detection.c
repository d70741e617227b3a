/* SPDX-License-Identifier: MIT */
/* What the edges of single frames look like, through the public API. */
#include "base/simd/isa.h"
#include "drive.h"
#include "grey.h"

enum {
  WIDTH = 203,
  HEIGHT = 150,
  SPLIT_X = 100,
  SPLIT_Y = 76
};

static RelaxSettings
cold_settings (void)
{
  RelaxSettings settings;

  relax_settings_init (&settings, RELAX_KIND_EDGES);
  settings.warm_start = false;
  return settings;
}

static Grey *
detect (const Grey *input, RelaxSettings settings, RelaxOutput output)
{
  g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_EDGES, &settings);

  return grey_process (engine, input, output, NULL);
}

static void
test_follows_outlines_in_any_noise (void)
{
  static const struct {
    int spacing;
    double sigma;
    gboolean grain;
    double least_f;
  } cases[] = { { 40, 0, FALSE, 0.98 }, { 40, 10, FALSE, 0.97 }, { 40, 30, FALSE, 0.85 },
    { 40, 8, TRUE, 0.93 }, { 6, 1, FALSE, 0.95 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, cases[i].spacing, 7, 0);
    g_autoptr (Grey) noisy = grey_noisy (clean, cases[i].sigma, cases[i].grain, rand);
    g_autoptr (Grey) truth = grey_outline (clean);
    g_autoptr (Grey) edges = detect (noisy, cold_settings (), RELAX_OUTPUT_EDGES);

    g_assert_cmpfloat (grey_edge_f (edges, truth), >=, cases[i].least_f);
  }
}

static void
test_a_circle_is_thin_and_whole (void)
{
  g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, 80);
  g_autoptr (Grey) edges = NULL;

  grey_disc (clean, 100.3, 75.1, 60, 140);
  edges = detect (clean, cold_settings (), RELAX_OUTPUT_EDGES);
  g_assert_cmpint (grey_count (edges, grey_rect (edges)), >, 330);
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      g_assert_cmpint (grey_count (edges, (Rect){ x, y, 2, 2 }), <, 4);
      if (*grey_at (edges, x, y))
        g_assert_cmpint (grey_count (edges, (Rect){ x - 1, y - 1, 3, 3 }), >=, 3);
    }
  }
}

static void
test_the_brighter_side_is_on_the_right (void)
{
  g_autoptr (Grey) clean = grey_new (WIDTH, HEIGHT, 80);
  RelaxSettings settings = cold_settings ();

  grey_fill (clean, (Rect){ 50, 40, 100, 70 }, 160);
  for (settings.evidence = 0; settings.evidence <= RELAX_EVIDENCE_DIFFERENCES;
       settings.evidence++) {
    g_autoptr (Grey) labels = detect (clean, settings, RELAX_OUTPUT_LABELS);

    g_assert_cmpint (*grey_at (labels, 100, 39), ==, RELAX_EDGE_RIGHT);
    g_assert_cmpint (*grey_at (labels, 149, 75), ==, RELAX_EDGE_DOWN);
    g_assert_cmpint (*grey_at (labels, 100, 109), ==, RELAX_EDGE_LEFT);
    g_assert_cmpint (*grey_at (labels, 49, 75), ==, RELAX_EDGE_UP);
    g_assert_cmpint (*grey_at (labels, 100, 75), ==, RELAX_EDGE_NONE);
  }
}

/* Stripes four pixels wide, at some phases, leave every cell the same mean. */
static void
test_bold_print_is_not_taken_for_texture (void)
{
  for (int i = 0; i < 4 * 4 * 2; i++) {
    const int phase = i % 4, width = 3 + i / 4 % 4;
    const bool upright = i < 16;
    g_autoptr (Grey) page = grey_new (WIDTH, HEIGHT, 125);
    g_autoptr (Grey) truth = NULL;
    g_autoptr (Grey) edges = NULL;

    for (int at = 16; at < 80; at++)
      grey_fill (page, upright ? (Rect){ at, 0, 1, HEIGHT } : (Rect){ 0, at, WIDTH, 1 },
          (at + phase) / width % 2 ? 200 : 50);
    truth = grey_outline (page);
    edges = detect (page, cold_settings (), RELAX_OUTPUT_EDGES);
    g_assert_cmpfloat (grey_edge_f (edges, truth), >, 0.93);
  }
}

/* Stripes as dense as edges can be, of every strength up to bold. */
static void
test_crowds_are_drawn (void)
{
  const RelaxSettings settings = cold_settings ();
  g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_EDGES, &settings);
  g_autoptr (Grey) stripes = grey_new (WIDTH, HEIGHT, 0);
  double densest = 0;

  for (int height = 10; height <= 120; height += 10) {
    RelaxStats stats;

    for (int x = 0; x < WIDTH; x++)
      grey_fill (
          stripes, (Rect){ x, 0, 1, HEIGHT }, (x < SPLIT_X ? 40 : 100) + (x % 6 < 3) * height);
    g_free (grey_process (engine, stripes, RELAX_OUTPUT_EDGES, &stats));
    densest = MAX (densest, stats.edge_fraction);
  }
  g_assert_cmpfloat (densest, >, 0.25);
}

static void
test_outputs_agree (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 20, 7, 0);
  g_autoptr (Grey) noisy = grey_noisy (clean, 20, FALSE, rand);
  const RelaxSettings settings = cold_settings ();
  g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_EDGES, &settings);
  RelaxStats stats;
  g_autoptr (Grey) edges = grey_process (engine, noisy, RELAX_OUTPUT_EDGES, &stats);
  g_autoptr (Grey) probability = grey_process (engine, noisy, RELAX_OUTPUT_PROBABILITY, NULL);
  g_autoptr (Grey) labels = grey_process (engine, noisy, RELAX_OUTPUT_LABELS, NULL);

  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    g_assert_cmpint (edges->pixels[i], ==, probability->pixels[i] >= 128 ? 255 : 0);
    g_assert_cmpint (edges->pixels[i], ==, labels->pixels[i] ? 255 : 0);
  }
  g_assert_cmpfloat_with_epsilon (
      stats.edge_fraction * WIDTH * HEIGHT, grey_count (edges, grey_rect (edges)), 0.01);
  g_assert_cmpfloat_with_epsilon (stats.sigma, 20, 2);
  g_assert_cmpint (stats.iterations, >, 1);
}

static void
test_noise_and_banding_are_not_edges (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (Grey) wall = grey_new (WIDTH, HEIGHT, 128);

  for (int banded = 0; banded < 2; banded++) {
    for (int sigma = 0; sigma <= 32; sigma = 3 * sigma + 2) {
      g_autoptr (Grey) noisy = grey_noisy (wall, sigma, sigma == 8, rand);
      g_autoptr (Grey) edges = detect (noisy, cold_settings (), RELAX_OUTPUT_EDGES);

      g_assert_cmpint (grey_count (edges, grey_rect (edges)), ==, 0);
    }
    for (int x = 0; x < WIDTH; x++)
      grey_fill (wall, (Rect){ x, 0, 1, HEIGHT }, 120 + x / 30);
  }
}

static void
test_sigma_sets_what_is_kept (void)
{
  g_autoptr (Grey) steps = grey_new (WIDTH, HEIGHT, 85);
  RelaxSettings settings = cold_settings ();
  g_autoptr (Grey) all = NULL, bold = NULL;

  for (int x = 20, step = 3, level = 85; x < WIDTH; x += 27, step = step * 7 / 4)
    grey_fill (steps, (Rect){ x, 0, WIDTH - x, HEIGHT }, level += step);
  all = detect (steps, settings, RELAX_OUTPUT_EDGES);
  settings.sigma = 100;
  bold = detect (steps, settings, RELAX_OUTPUT_EDGES);
  g_assert_cmpint (grey_count (bold, grey_rect (bold)), >=, HEIGHT);
  g_assert_cmpint (
      grey_count (bold, grey_rect (bold)), <=, grey_count (all, grey_rect (all)) - HEIGHT);
}

static void
test_black_bars_change_nothing_between_them (void)
{
  enum {
    BAR = 64,
    INSET = 40 /* the coarsest scale takes the bar for texture this far away */
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (Grey) clean = grey_blobs (WIDTH, HEIGHT, 4, 10, 7, 0);
  g_autoptr (Grey) noisy = grey_noisy (clean, 6, FALSE, rand);
  g_autoptr (Grey) barred = grey_new (WIDTH, HEIGHT + 2 * BAR, 0);
  g_autoptr (Grey) alone = detect (noisy, cold_settings (), RELAX_OUTPUT_EDGES);
  g_autoptr (Grey) between = NULL;

  grey_paste (barred, noisy, 0, BAR);
  between = detect (barred, cold_settings (), RELAX_OUTPUT_EDGES);
  g_assert_cmpint (grey_count (alone, grey_rect (alone)), >, 200);
  for (int y = INSET; y < HEIGHT - INSET; y++)
    g_assert_cmpmem (grey_at (alone, 0, y), WIDTH, grey_at (between, 0, y + BAR), WIDTH);
}

/* Red, green, blue and grey, all of luma 120, in the quarters of the frame. */
static void
shade_equal_luma (int x, int y, gconstpointer rand, double rgb[3])
{
  static const double colors[4][3] = { { 190, 90, 91 }, { 70, 153, 81 }, { 95, 115, 211 },
    { 120, 120, 120 } };

  for (int i = 0; i < 3; i++) {
    rgb[i] = colors[(x >= SPLIT_X) + 2 * (y >= SPLIT_Y)][i];
    /* Three uniform values add up to nearly Gaussian noise of sigma 5. */
    for (int term = 0; term < 3; term++)
      rgb[i] += g_rand_double_range ((GRand *) rand, -5, 5);
  }
}

static Grey *
detect_canvas (const Canvas *canvas, bool color)
{
  RelaxSettings settings = cold_settings ();
  g_autoptr (RelaxEngine) engine = NULL;
  Grey *edges = grey_new (WIDTH, HEIGHT, 0);
  const RelaxTarget target = { RELAX_OUTPUT_EDGES, grey_image (edges) };

  settings.color = color;
  engine = drive_engine (RELAX_KIND_EDGES, &settings);
  g_assert_cmpint (relax_engine_process (engine, &canvas->image, &target, 1, NULL), ==, RELAX_OK);
  return edges;
}

static void
test_color_finds_edges_of_equal_luma (void)
{
  static const RelaxFormat formats[] = { RELAX_FORMAT_RGB, RELAX_FORMAT_I420, RELAX_FORMAT_YUY2 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  g_autoptr (Grey) truth = grey_new (WIDTH, HEIGHT, 0);

  grey_fill (truth, (Rect){ SPLIT_X - 1, 0, 1, HEIGHT }, 255);
  grey_fill (truth, (Rect){ 0, SPLIT_Y - 1, WIDTH, 1 }, 255);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (Canvas) canvas = canvas_new (formats[i], WIDTH, HEIGHT, rand);
    g_autoptr (Grey) in_grey = NULL;
    g_autoptr (Grey) in_color = NULL;

    canvas_draw (canvas, shade_equal_luma, rand);
    in_grey = detect_canvas (canvas, false);
    in_color = detect_canvas (canvas, true);
    g_assert_cmpfloat (grey_edge_f (in_grey, truth), <, 0.1);
    g_assert_cmpfloat (grey_edge_f (in_color, truth), >=, 0.95);
  }
}

static void
shade_halves (int x, G_GNUC_UNUSED int y, gconstpointer boundary, double rgb[3])
{
  const bool right = x >= GPOINTER_TO_INT (boundary);

  rgb[0] = right ? 220 : 40;
  rgb[1] = right ? 130 : 110;
  rgb[2] = right ? 60 : 150;
}

static void
test_luma_and_chroma_make_one_edge (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);

  for (int boundary = 100; boundary < 104; boundary++) {
    g_autoptr (Canvas) canvas = canvas_new (RELAX_FORMAT_I420, WIDTH, HEIGHT, rand);
    g_autoptr (Grey) edges = NULL;

    canvas_draw (canvas, shade_halves, GINT_TO_POINTER (boundary));
    edges = detect_canvas (canvas, true);
    g_assert_cmpint (grey_count (edges, grey_rect (edges)), ==, HEIGHT);
    g_assert_cmpint (grey_count (edges, (Rect){ boundary - 2, 0, 3, HEIGHT }), ==, HEIGHT);
  }
}

static void
test_an_overlay_shows_on_a_narrow_16_bit_range (void)
{
  guint16 samples[8][32];
  g_autoptr (RelaxEngine) engine = relax_engine_new (RELAX_KIND_EDGES);
  const RelaxTarget target = { RELAX_OUTPUT_OVERLAY, { .format = RELAX_FORMAT_GRAY16_LE,
                                                         .width = 32,
                                                         .height = 8,
                                                         .data = { samples },
                                                         .stride = { sizeof *samples } } };

  for (int i = 0; i < 8 * 32; i++)
    samples[i / 32][i % 32] = i % 32 < 16 ? 3000 : 3100;
  g_assert_cmpint (relax_engine_process (engine, &target.image, &target, 1, NULL), ==, RELAX_OK);
  g_assert_cmpint (samples[4][14], ==, 3000);
  g_assert_cmpfloat_with_epsilon (samples[4][15], 0.587 * 65535, 100); /* the luma of green */
}

static Outputs *
play_clip (RelaxSettings settings, Isa isa, int n_threads)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);
  g_autoptr (RelaxEngine) engine = NULL;
  Outputs *outputs = NULL;

  g_setenv ("RELAX_SIMD", rlx_isa_name (isa), TRUE);
  settings.n_threads = n_threads;
  engine = drive_engine (RELAX_KIND_EDGES, &settings);
  for (int frame = 0; frame < 7; frame++) {
    const Quilt quilt = { WIDTH, HEIGHT, frame < 5 ? 0 : 3 * frame, 60, (guint32) frame };
    g_autoptr (Canvas) canvas = quilt_canvas (RELAX_FORMAT_I420, &quilt, rand);

    if (!outputs)
      outputs = outputs_new (RELAX_KIND_EDGES, canvas, rand);
    outputs_fill (outputs, engine, canvas);
  }
  return outputs;
}

static void
test_same_on_every_isa_and_thread_count (void)
{
  const Isa best = rlx_isa_choose ();
  RelaxSettings settings;

  relax_settings_init (&settings, RELAX_KIND_EDGES);
  settings.sensitivity = 0.9;
  for (int variant = 0; variant < 4; variant++) {
    g_autoptr (Outputs) expected = NULL;

    settings.color = variant > 0;
    settings.evidence = (RelaxEvidence) MAX (variant - 1, 0);
    settings.contours = TRUE;
    settings.line_width = 1 + 1.6 * variant * variant;
    settings.max_blur = variant == 1 ? 3 : 0;
    settings.iterations = variant == 2 ? 3 : 10;
    expected = play_clip (settings, ISA_BASELINE, 1);
    for (Isa isa = ISA_BASELINE; isa <= best; isa++) {
      g_autoptr (Outputs) found = play_clip (settings, isa, 2 + 3 * (int) isa);

      outputs_assert_equal (found, expected);
      g_assert_cmpfloat (found->stats.updates, ==, expected->stats.updates);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/detection/outlines", test_follows_outlines_in_any_noise);
  g_test_add_func ("/detection/thin-and-whole", test_a_circle_is_thin_and_whole);
  g_test_add_func ("/detection/directions", test_the_brighter_side_is_on_the_right);
  g_test_add_func ("/detection/bold-print", test_bold_print_is_not_taken_for_texture);
  g_test_add_func ("/detection/crowds", test_crowds_are_drawn);
  g_test_add_func ("/detection/outputs-agree", test_outputs_agree);
  g_test_add_func ("/detection/blank-wall", test_noise_and_banding_are_not_edges);
  g_test_add_func ("/detection/sigma", test_sigma_sets_what_is_kept);
  g_test_add_func ("/detection/black-bars", test_black_bars_change_nothing_between_them);
  g_test_add_func ("/detection/equal-luma", test_color_finds_edges_of_equal_luma);
  g_test_add_func ("/detection/one-edge-in-color", test_luma_and_chroma_make_one_edge);
  g_test_add_func ("/detection/16-bit-overlay", test_an_overlay_shows_on_a_narrow_16_bit_range);
  g_test_add_func ("/detection/isa-and-threads", test_same_on_every_isa_and_thread_count);
  return g_test_run ();
}
