/* SPDX-License-Identifier: MIT */
/* Classes that differ only in colour. */
#include <math.h>

#include "drive.h"

enum {
  WIDTH = 192,
  HEIGHT = 144,
  REGIONS = 4
};

/* All have a BT.601 luma of 128. */
static const guint32 colours[REGIONS] = { 0x808080, 0xb8647e, 0x539e60, 0x6c7fb9 };

typedef struct {
  int shift;
  double gain, sigma;
  GRand *rand;
} Shot;

/* Stripes under a disc. */
static int
region_at (const Shot *shot, int x, int y)
{
  return hypot (x - 70 - shot->shift, y - 70) < 30 ? 3 : x * 3 / WIDTH;
}

static void
shade (int x, int y, gconstpointer data, double rgb[3])
{
  const Shot *shot = data;
  const guint32 colour = colours[region_at (shot, x, y)];

  for (int channel = 0; channel < 3; channel++) {
    const double radius = sqrt (-2 * log (1 - g_rand_double (shot->rand)));

    rgb[channel] = shot->gain * (colour >> (16 - 8 * channel) & 0xff) +
                   shot->sigma * radius * cos (2 * G_PI * g_rand_double (shot->rand));
  }
}

static Outputs *
shoot (RelaxEngine *engine, RelaxFormat format, const Shot *shot)
{
  g_autoptr (Canvas) input = canvas_new (format, WIDTH, HEIGHT, shot->rand);
  Outputs *outputs = outputs_new (RELAX_KIND_SEGMENTS, input, shot->rand);

  canvas_draw (input, shade, shot);
  outputs_fill (outputs, engine, input);
  return outputs;
}

static RelaxSettings
colour_settings (void)
{
  RelaxSettings settings;

  relax_settings_init (&settings, RELAX_KIND_SEGMENTS);
  settings.color = true;
  return settings;
}

static int
colour_distance (guint32 a, guint32 b)
{
  int sum = 0;

  for (int shift = 0; shift < 24; shift += 8)
    sum += ABS ((int) (a >> shift & 0xff) - (int) (b >> shift & 0xff));
  return sum;
}

/* Each region's colour must be reported for some class. */
static void
find_ids (const RelaxStats *stats, int ids[REGIONS])
{
  for (int region = 0; region < REGIONS; region++) {
    ids[region] = -1;
    for (int id = 0; id < stats->n_classes; id++) {
      if (stats->classes[id].area > 0 &&
          colour_distance (stats->classes[id].color, colours[region]) < 10)
        ids[region] = id;
    }
    g_assert_cmpint (ids[region], >=, 0);
  }
}

static void
assert_labels (const Outputs *outputs, const Shot *shot, const int ids[REGIONS])
{
  int wrong = 0;

  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++)
      wrong += canvas_get (outputs->canvas[0], 0, x, y) != ids[region_at (shot, x, y)];
  }
  g_assert_cmpint (wrong, <, WIDTH * HEIGHT / 100);
}

static void
test_equal_luma (void)
{
  static const RelaxFormat formats[] = { RELAX_FORMAT_RGB, RELAX_FORMAT_I420, RELAX_FORMAT_YUY2 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  const Shot shot = { .gain = 1, .sigma = 5, .rand = rand };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (formats); i++) {
    RelaxSettings settings = colour_settings ();
    g_autoptr (RelaxEngine) engine = NULL;
    g_autoptr (Outputs) outputs = NULL;
    int ids[REGIONS];

    settings.classes = i % 2 ? REGIONS : 2 * REGIONS;
    engine = drive_engine (RELAX_KIND_SEGMENTS, &settings);
    outputs = shoot (engine, formats[i / 2], &shot);
    find_ids (&outputs->stats, ids);
    assert_labels (outputs, &shot, ids);
  }
}

static void
test_grey_sees_one_class (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (RelaxEngine) engine = relax_engine_new (RELAX_KIND_SEGMENTS);
  const Shot shot = { .gain = 1, .sigma = 5, .rand = rand };
  g_autoptr (Outputs) outputs = shoot (engine, RELAX_FORMAT_I420, &shot);

  g_assert_cmpfloat (outputs->stats.classes[canvas_get (outputs->canvas[0], 0, 0, 0)].area, ==, 1);
}

static void
test_ids_follow_colours (void)
{
  const RelaxSettings settings = colour_settings ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_SEGMENTS, &settings);
  int ids[REGIONS];

  /* The disc moves, and halfway the light drops. */
  for (int frame = 0; frame < 12; frame++) {
    const Shot shot = { .shift = 4 * frame, .gain = frame < 6 ? 1 : 0.7, .sigma = 5, .rand = rand };
    g_autoptr (Outputs) outputs = shoot (engine, RELAX_FORMAT_I420, &shot);

    if (frame == 0)
      find_ids (&outputs->stats, ids);
    assert_labels (outputs, &shot, ids);
  }
}

static void
test_fixed_colours (void)
{
  static const int ids[REGIONS] = { 2, 0, 3, 1 };
  RelaxSettings settings = colour_settings ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  const Shot shot = { .gain = 1, .sigma = 5, .rand = rand };
  g_autoptr (RelaxEngine) engine = NULL;
  g_autoptr (Outputs) outputs = NULL;

  settings.n_means = REGIONS;
  for (int region = 0; region < REGIONS; region++)
    settings.means[ids[region]] = (RelaxMean){ .is_color = true, .color = colours[region] };
  engine = drive_engine (RELAX_KIND_SEGMENTS, &settings);
  outputs = shoot (engine, RELAX_FORMAT_RGB, &shot);
  assert_labels (outputs, &shot, ids);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/segment/equal-luma", test_equal_luma);
  g_test_add_func ("/segment/grey-sees-one-class", test_grey_sees_one_class);
  g_test_add_func ("/segment/ids-follow-colours", test_ids_follow_colours);
  g_test_add_func ("/segment/fixed-colours", test_fixed_colours);
  return g_test_run ();
}
