/* SPDX-License-Identifier: MIT */
/* Holds the net of evidence=outlines to its oracle, byte for byte. */
#include "edge/evidence/outlines/net.h"
#include "outline-oracle.h"
#include "rig.h"

typedef struct {
  int width, height, n_planes, n_bands;
  bool harsh; /* the whole range of units and hardly any contrast, so that sums saturate */
} NetCase;

/* Some widths end just at the end of a vector, and some just after it. */
static const NetCase cases[] = {
  { 1, 1, 3, 1, false },
  { 2, 7, 1, 3, false },
  { 9, 2, 3, 2, false },
  { 256, 13, 3, 1, false },
  { 517, 10, 1, 2, false },
  { 67, 70, 3, 2, true },
  { 35, 270, 3, 5, false },
  { 30, 41, 1, 1, true },
};

/* Blocks of any shade, with noise on them. */
static Plane
random_plane (Arena *arena, GRand *rand, int width, int height, bool harsh)
{
  const Plane plane = rlx_plane_new (arena, width, height);
  int shades[16];

  for (size_t i = 0; i < G_N_ELEMENTS (shades); i++)
    shades[i] = harsh ? UNITS_MAX * g_rand_boolean (rand) : g_rand_int_range (rand, 9000, 18000);
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      const int shade = shades[(x / 11 + 5 * (y / 9)) % G_N_ELEMENTS (shades)];

      plane_row (&plane, y)[x] =
          clamp_int (shade + g_rand_int_range (rand, -600, 600), 0, UNITS_MAX);
    }
    rlx_row_extend (plane_row (&plane, y), width);
  }
  return plane;
}

static NetPicture
random_picture (Arena *arena, GRand *rand, const NetCase *c)
{
  NetPicture picture = { .noise = 3, .sigma_shift = g_rand_int_range (rand, 0, 2) };

  picture.sigma = random_plane (arena, rand, divide_up (c->width, NET_CELL) << picture.sigma_shift,
      divide_up (c->height, NET_CELL) << picture.sigma_shift, c->harsh);
  for (int plane = 0; plane < c->n_planes; plane++) {
    const int step = plane ? 2 : 1;

    picture.planes[plane] = random_plane (
        arena, rand, divide_up (c->width, step), divide_up (c->height, step), c->harsh);
    picture.mean[plane] = (float) g_rand_double_range (rand, 12000, 15000);
    picture.contrast[plane] = c->harsh ? 1 : (float) g_rand_double_range (rand, 500, 3000);
  }
  return picture;
}

static void
check_case (const NetCase *c, Isa isa)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed ((guint32) c->width);
  Arena arena = { 0 };
  Compute compute = { isa, rlx_workers_new () };
  Net *net = rlx_net_new (&arena, &compute, c->width, c->height, c->n_planes);
  const NetPicture earlier = random_picture (&arena, rand, c);
  const NetPicture picture = random_picture (&arena, rand, c);
  const Plane expected = oracle_log_odds (&arena, &picture, c->n_planes);
  const Plane found = rlx_plane_new (&arena, expected.width, expected.height);

  g_assert_false (arena.failed);
  rlx_workers_choose (&compute.workers, c->n_bands, c->width, c->height);
  rlx_net_run (net, &earlier, &found); /* which must leave no trace */
  rlx_net_run (net, &picture, &found);
  for (int y = 0; y < found.height; y++) {
    for (int x = -1; x <= found.width; x++) {
      g_assert_cmpint (plane_row (&found, y)[x], ==,
          plane_row (&expected, y)[clamp_int (x, 0, found.width - 1)]);
    }
  }
  rlx_arena_clear (&arena);
}

static void
test_oracle (gconstpointer isa)
{
  rlx_pool_acquire ();
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    check_case (&cases[i], GPOINTER_TO_INT (isa));
  rlx_pool_release ();
}

static void
check_mix (const NetMix *mix, int n_inputs, int n_outputs)
{
  g_assert_cmpint (mix->n_inputs, ==, n_inputs);
  g_assert_cmpint (mix->n_outputs, ==, n_outputs);
  g_assert_cmpint (MAX (n_inputs, n_outputs), <=, MOST_MIX_INPUTS);
  g_assert_cmpint (n_inputs % 2 + n_outputs % MIX_GROUP, ==, 0);
  for (int i = 0; i < n_inputs * n_outputs; i++)
    g_assert_cmpint (ABS (mix->weights[i]), <=, MIX_WEIGHT_ONE);
}

/* No input, however wild, may make the sum wrap. */
static void
check_filter (const NetFilter *filter, int n_channels)
{
  for (int channel = 0; channel < n_channels; channel++) {
    int most = ABS (filter->biases[channel]);

    for (int tap = 0; tap < FILTER_TAPS; tap++)
      most += ABS (filter->weights[channel * FILTER_TAPS + tap]);
    g_assert_cmpint (most, <=, INT16_MAX);
  }
}

/* What the kernels assume, and so what any new weights must keep to. */
static void
test_limits (void)
{
  g_assert_cmpint (rlx_net_levels[NET_LEVELS - 1].n_up, ==, 0);
  for (const NetLevel *level = rlx_net_levels; level < rlx_net_levels + NET_LEVELS; level++) {
    const bool is_first = level == rlx_net_levels;
    const int n_channels = level->entry.n_outputs;

    check_mix (&level->entry, is_first ? N_FEATURES : level[-1].entry.n_outputs, n_channels);
    check_mix (&level->exit, n_channels, is_first ? 4 : level[-1].entry.n_outputs);
    for (int i = 0; i < level->n_down + level->n_up; i++) {
      check_filter (&level->blocks[i].filter, n_channels);
      check_mix (&level->blocks[i].mix, n_channels, n_channels);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  rig_add_for_each_isa ("/outline-net/oracle", test_oracle);
  g_test_add_func ("/outline-net/limits", test_limits);
  return g_test_run ();
}
