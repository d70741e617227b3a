/* SPDX-License-Identifier: MIT */
/* The window of GRAY16 codes that the source spreads over the working range. */
#include <math.h>

#include "canvas.h"
#include "input/source.h"

#define WIDTH 320
#define HEIGHT 240
#define SETTLING_FRAMES 40
#define THERMAL_LOW 2648
#define THERMAL_HIGH 3184

static const Rect whole = { 0, 0, WIDTH, HEIGHT };

typedef struct {
  Arena arena;
  Source *source;
  GRand *rand;
  Canvas *canvas;
  Levels levels;
  CodeRange named;
} Fixture;

static void
set_up (Fixture *f, gconstpointer format)
{
  f->source = rlx_source_new (&f->arena, WIDTH, 1, rlx_isa_choose ());
  f->named = NO_CODES;
  f->rand = g_rand_new_with_seed (1);
  f->canvas = canvas_new (GPOINTER_TO_INT (format), WIDTH, HEIGHT, f->rand);
}

static void
tear_down (Fixture *f, G_GNUC_UNUSED gconstpointer format)
{
  canvas_free (f->canvas);
  g_rand_free (f->rand);
  rlx_arena_clear (&f->arena);
}

/* A ramp from left to right, with up to `noise` added. */
static void
fill (Fixture *f, Rect area, int left, int right, int noise)
{
  for (int y = area.y; y < area.y + area.height; y++) {
    for (int x = 0; x < area.width; x++)
      canvas_set (f->canvas, 0, area.x + x, y,
          left + (right - left) * x / area.width + g_rand_int_range (f->rand, 0, noise + 1));
  }
}

static void
show (Fixture *f, int frames)
{
  for (int i = 0; i < frames; i++)
    rlx_source_open (f->source, &f->canvas->image, NULL, f->named, &f->levels);
}

static void
show_first (Fixture *f)
{
  rlx_source_forget (f->source);
  show (f, 1);
}

static void
assert_spread (const Fixture *f, int low, int high)
{
  const float darkest = f->levels.offset + f->levels.gain * (float) low;
  const float brightest = f->levels.offset + f->levels.gain * (float) high;

  g_assert_cmpfloat (darkest, >=, UNITS_BLACK);
  g_assert_cmpfloat (brightest, <=, UNITS_WHITE);
  g_assert_cmpfloat (brightest - darkest, >, (UNITS_WHITE - UNITS_BLACK) / 4.5);
  g_assert_cmpfloat (f->levels.gain, <=, UNITS_PER_LEVEL);
}

static void
assert_keeps_precision (const Fixture *f, int low, int high)
{
  g_assert_cmpint (f->levels.window.low, <=, low);
  g_assert_cmpint (f->levels.window.high, >=, high);
  g_assert_cmpfloat (f->levels.gain, >, 2.9);
  g_assert_cmpfloat (f->levels.quantum, ==, f->levels.gain);
}

static void
test_narrow_data_is_spread (Fixture *f, G_GNUC_UNUSED gconstpointer format)
{
  static const int spans[][2] = { { 30000, 30100 }, { THERMAL_LOW, THERMAL_HIGH }, { 0, 1020 },
    { 0, 4090 }, { 64000, 65530 } };

  for (guint i = 0; i < G_N_ELEMENTS (spans); i++) {
    fill (f, whole, spans[i][0], spans[i][1], 3);
    show_first (f);
    assert_spread (f, spans[i][0], spans[i][1]);
  }
}

static void
test_wide_or_shallow_data_is_plain (Fixture *f, G_GNUC_UNUSED gconstpointer format)
{
  fill (f, whole, 10000, 28000, 3);
  show_first (f);
  g_assert_cmpfloat_with_epsilon (f->levels.gain * 257, UNITS_PER_LEVEL, 0.001);

  fill (f, whole, 100 * 257, 100 * 257, 0);
  fill (f, (Rect){ 50, 50, 90, 90 }, 110 * 257, 110 * 257, 0);
  show_first (f);
  g_assert_cmpfloat_with_epsilon (f->levels.gain * 257, UNITS_PER_LEVEL, 0.001);
  g_assert_cmpfloat (f->levels.offset, ==, UNITS_BLACK);
}

static void
test_window_holds_steady (Fixture *f, G_GNUC_UNUSED gconstpointer format)
{
  fill (f, whole, THERMAL_LOW, THERMAL_HIGH, 8);
  show (f, 1);

  const Levels first = f->levels;

  for (int i = 0; i < SETTLING_FRAMES; i++) {
    fill (f, whole, THERMAL_LOW + i, THERMAL_HIGH - i % 2 * 200, 8);
    show (f, 1);
    g_assert_false (exposure_changes (levels_change (&first, &f->levels)));
    g_assert_cmpmem (&f->levels.window, sizeof first.window, &first.window, sizeof first.window);
  }
}

static void
test_window_follows (Fixture *f, G_GNUC_UNUSED gconstpointer format)
{
  fill (f, whole, 3000, 3200, 8);
  show (f, 1);
  fill (f, (Rect){ 101, 77, 6, 8 }, 4000, 4000, 8);
  show (f, 1);
  assert_spread (f, 3000, 4000);
  fill (f, (Rect){ 101, 77, 100, 80 }, 7000, 7000, 8);
  show (f, 1);
  assert_spread (f, 3000, 7000);

  fill (f, whole, 3000, 3200, 8);
  show (f, SETTLING_FRAMES);
  assert_spread (f, 3000, 3200);

  fill (f, whole, 40000, 40300, 8);
  show (f, 1);
  assert_spread (f, 40000, 40300);
}

static void
test_window_ignores_intruders (Fixture *f, G_GNUC_UNUSED gconstpointer format)
{
  const Rect picture = { 0, 30, WIDTH, 180 };

  fill (f, whole, 0, 0, 0);
  fill (f, picture, THERMAL_LOW, THERMAL_HIGH, 8);
  for (int i = 0; i < 200; i++) {
    const Rect stuck = { g_rand_int_range (f->rand, 0, WIDTH - 1),
      g_rand_int_range (f->rand, 0, HEIGHT - 1), 1 + i % 2, 2 };

    fill (f, stuck, i % 3 * 32767, i % 3 * 32767, 0);
  }
  /* A clock: soft white strokes on a black box. */
  fill (f, (Rect){ 120, 50, 80, 20 }, 0, 0, 0);
  for (int x = 124; x < 190; x += 12) {
    fill (f, (Rect){ x - 1, 52, 8, 16 }, 30000, 30000, 0);
    fill (f, (Rect){ x, 53, 6, 14 }, 65535, 65535, 0);
  }

  for (int i = 0; i < SETTLING_FRAMES; i++) {
    show (f, 1);
    assert_keeps_precision (f, THERMAL_LOW, THERMAL_HIGH);
  }
}

static void
test_a_small_hot_thing_keeps_its_value (Fixture *f, G_GNUC_UNUSED gconstpointer format)
{
  for (int hot = 5000; hot < UINT16_MAX; hot += 20000) {
    int16_t units[2];

    fill (f, whole, THERMAL_LOW, THERMAL_HIGH, 8);
    fill (f, (Rect){ 100, 70, 16, 16 }, hot, hot, 0);
    show_first (f);
    assert_keeps_precision (f, THERMAL_LOW, THERMAL_HIGH);
    rlx_source_read_luma (f->source, 0, 104, 75, 2, units);
    g_assert_cmpfloat_with_epsilon (levels_to_sample (&f->levels, units[0]), hot, 0.005 * hot);
  }
}

static void
test_named_codes_are_within_the_window (Fixture *f, G_GNUC_UNUSED gconstpointer format)
{
  f->named = (CodeRange){ 3000, 9000 };
  fill (f, whole, 3000, 3050, 8);
  show (f, 1);
  assert_spread (f, 3000, 9000);
}

static void
add (const char *path, RelaxFormat format, void (*test) (Fixture *, gconstpointer))
{
  g_test_add (path, Fixture, GINT_TO_POINTER (format), set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add ("/window/narrow-data-is-spread", RELAX_FORMAT_GRAY16_BE, test_narrow_data_is_spread);
  add ("/window/wide-or-shallow-is-plain", RELAX_FORMAT_GRAY16_LE,
      test_wide_or_shallow_data_is_plain);
  add ("/window/holds-steady", RELAX_FORMAT_GRAY16_LE, test_window_holds_steady);
  add ("/window/follows", RELAX_FORMAT_GRAY16_LE, test_window_follows);
  add ("/window/ignores-intruders", RELAX_FORMAT_GRAY16_LE, test_window_ignores_intruders);
  add ("/window/small-hot-thing", RELAX_FORMAT_GRAY16_LE, test_a_small_hot_thing_keeps_its_value);
  add ("/window/named-codes", RELAX_FORMAT_GRAY16_LE, test_named_codes_are_within_the_window);
  return g_test_run ();
}
