/* SPDX-License-Identifier: MIT */
/* Regions beside a plain flood fill of the labels, and the limits on them. */
#include <math.h>
#include <string.h>

#include "base/statistics.h"
#include "watch.h"

#define FILLED 255

/* Blocks of random classes, which make holes, islands and pixels that meet at a corner. */
static Grey *
speckle (int width, int height, int block, double share, GRand *rand)
{
  Grey *picture = grey_new (width, height, 40);

  for (int y = 0; y < height; y += block) {
    for (int x = 0; x < width; x += block) {
      if (g_rand_double (rand) < share)
        grey_fill (picture, (Rect){ x, y, MIN (block, width - x), MIN (block, height - y) },
            g_rand_boolean (rand) ? 120 : 200);
    }
  }
  return picture;
}

/* Sets each connected pixel whose value is in `set` to FILLED, and lists it. */
static GArray *
flood (Grey *map, Place start, guint32 set, gboolean with_corners)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (Place));

  *grey_at (map, start.x, start.y) = FILLED;
  g_array_append_val (found, start);
  for (guint next = 0; next < found->len; next++) {
    for (int i = with_corners ? 0 : 1; i < 9; i += with_corners ? 1 : 2) {
      const Place from = g_array_index (found, Place, next),
                  to = { from.x + i % 3 - 1, from.y + i / 3 - 1 };

      if (to.x >= 0 && to.y >= 0 && to.x < map->width && to.y < map->height &&
          *grey_at (map, to.x, to.y) < 32 && set >> *grey_at (map, to.x, to.y) & 1) {
        *grey_at (map, to.x, to.y) = FILLED;
        g_array_append_val (found, to);
      }
    }
  }
  return found;
}

/* The outline must enclose the region and its holes, and nothing else. */
static void
check_outline (const Watch *watch, const RelaxRegion *region, const GArray *pixels)
{
  g_autoptr (Grey) map = grey_new (region->width + 2, region->height + 2, 0);
  g_autoptr (Grey) winding = grey_copy (map);
  const RelaxPoint *points = watch->points + region->first_point;

  for (const Place *at = (Place *) pixels->data; at < (Place *) pixels->data + pixels->len; at++)
    *grey_at (map, at->x - region->x + 1, at->y - region->y + 1) = 1;
  g_array_unref (flood (map, (Place){ 0, 0 }, 1, FALSE));
  for (int i = 0; i < region->n_points; i++) {
    const RelaxPoint a = points[i], b = points[(i + 1) % region->n_points];

    g_assert_true ((a.x == b.x) != (a.y == b.y));
    for (int y = (int) MIN (a.y, b.y); y < (int) MAX (a.y, b.y); y++)
      *grey_at (winding, (int) a.x - region->x + 1, y - region->y + 1) += a.y > b.y ? 1 : -1;
  }
  for (int i = 1; i < map->width * map->height; i++) {
    winding->pixels[i] += winding->pixels[i - 1];
    g_assert_cmpint (winding->pixels[i], ==, map->pixels[i] != FILLED);
  }
}

static void
check_component (const Watch *watch, const Grey *picture, const GArray *pixels)
{
  const RelaxRegion *region = NULL;
  Band columns = { G_MAXINT, 0 }, rows = { G_MAXINT, 0 };
  double x = 0, y = 0, mean = 0;
  int counts[3] = { 0 };

  for (const Place *at = (Place *) pixels->data; at < (Place *) pixels->data + pixels->len; at++) {
    x += (at->x + 0.5) / pixels->len;
    y += (at->y + 0.5) / pixels->len;
    mean += (double) *grey_at (picture, at->x, at->y) / pixels->len;
    counts[*grey_at (watch->labels, at->x, at->y)]++;
    columns = band_around (columns, (Band){ at->x, at->x + 1 });
    rows = band_around (rows, (Band){ at->y, at->y + 1 });
  }
  for (const RelaxRegion *each = watch->regions; each < watch->regions + watch->count; each++)
    region = each->area == (int) pixels->len && hypot (each->cx - x, each->cy - y) < 1e-6 ? each
                                                                                          : region;
  g_assert_nonnull (region);
  g_assert_true (region->x == columns.first && region->x + region->width == columns.end);
  g_assert_true (region->y == rows.first && region->y + region->height == rows.end);
  /* The roi's border cuts slivers too. */
  g_assert_cmpfloat_with_epsilon (
      region->mean, mean, 0.01 + watch->settings.roi.n_shapes * 320.0 / pixels->len);
  g_assert_cmpint (counts[region->class_id], ==, MAX (counts[0], MAX (counts[1], counts[2])));
  g_assert_cmpint (region->age, ==, 1);
  check_outline (watch, region, pixels);
}

static void
check_against_flood (const Watch *watch, const Grey *picture, guint32 selected, gboolean by_class)
{
  g_autoptr (Grey) left = grey_copy (watch->labels);
  int count = 0;

  for (int i = 0; i < left->width * left->height; i++) {
    const int label = left->pixels[i];

    if (label != FILLED && selected >> label & 1) {
      g_autoptr (GArray) pixels = flood (left, (Place){ i % left->width, i / left->width },
          by_class ? 1u << label : selected, TRUE);

      if ((int) pixels->len >= watch->settings.min_area) {
        check_component (watch, picture, pixels);
        count++;
      }
    }
  }
  g_assert_cmpint (watch->count, ==, count);
  for (int i = 1; i < count; i++)
    g_assert_cmpint (watch->regions[i].area, <=, watch->regions[i - 1].area);
  g_assert_false (watch->stats.truncated);
}

static void
test_flood_fill (void)
{
  static const struct {
    RelaxSelect select;
    guint32 ids;
    gboolean invert;
    guint32 selected;
    gboolean by_class;
  } choices[] = {
    { RELAX_SELECT_IDS, 6, FALSE, 6, TRUE },
    { RELAX_SELECT_IDS, 1, TRUE, 6, FALSE },
    { RELAX_SELECT_ALL, 0, FALSE, 7, TRUE },
    { RELAX_SELECT_ALL, 0, TRUE, 0, FALSE },
    { RELAX_SELECT_BRIGHTEST, 0, FALSE, 4, FALSE },
    { RELAX_SELECT_DARKEST, 0, FALSE, 1, FALSE },
    { RELAX_SELECT_BRIGHTEST, 0, TRUE, 3, FALSE },
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  int total = 0;

  for (guint round = 0; round < 8 * G_N_ELEMENTS (choices); round++) {
    const int choice = round % G_N_ELEMENTS (choices), most = round % 3 ? 150 : 9;
    /* Whole blocks, as the scene would mend a sliver of one for a stuck pixel. */
    const int block = 2 + (int) round % 4,
              width = round_up (g_rand_int_range (rand, 1, most), block),
              height = round_up (g_rand_int_range (rand, 1, most), block);
    g_autoptr (Grey) picture =
        speckle (width, height, block, g_rand_double_range (rand, 0.3, 0.7), rand);
    g_autoptr (Watch) watch = watch_new ();

    watch_give_means (watch);
    watch->settings.select = choices[choice].select;
    watch->settings.select_ids = choices[choice].ids;
    watch->settings.invert = choices[choice].invert;
    watch->settings.min_area = round % 5 * 4;
    watch->settings.n_threads = round % 3 == 2 ? RELAX_MAX_THREADS : 1 + round % 2;
    if (round % 6 == 5)
      watch->settings.roi = (RelaxRoi){ 1, { 3 }, { { 3, -9 }, { 170, 31 }, { -9, 140 } } };
    watch_show (watch, picture);
    check_against_flood (watch, picture, choices[choice].selected, choices[choice].by_class);
    total += watch->count;
  }
  g_assert_cmpint (total, >, 1000);
}

static Watch *
watch_class_2 (void)
{
  Watch *watch = watch_new ();

  watch_give_means (watch);
  watch->settings.select = RELAX_SELECT_IDS;
  watch->settings.select_ids = 1 << 2;
  watch->settings.min_area = 1;
  watch->settings.iterations = 0;
  return watch;
}

static void
test_the_largest_regions_are_kept (void)
{
  g_autoptr (Watch) watch = watch_class_2 ();
  g_autoptr (Grey) picture = grey_new (400, 400, 40);

  for (int i = 0; i < 80 * 80; i++)
    grey_fill (picture, (Rect){ i % 80 * 5, i / 80 * 5, 3, i % 2 ? 3 : 2 }, 200);
  watch_show (watch, picture);
  g_assert_true (watch->stats.truncated);
  g_assert_cmpint (watch->count, ==, RELAX_MAX_REGIONS);
  for (int i = 0; i < watch->count; i++)
    g_assert_cmpint (watch->regions[i].area, ==, i < 80 * 40 ? 9 : 6);

  watch->settings.min_area = 7;
  watch_show (watch, picture);
  g_assert_false (watch->stats.truncated);
  g_assert_cmpint (watch->count, ==, 80 * 40);
}

static void
test_a_crowded_row_keeps_its_long_runs (void)
{
  g_autoptr (Watch) watch = watch_class_2 ();
  g_autoptr (Grey) picture = grey_new (2400, 8, 40);

  for (int x = 0; x < 2300; x += 3)
    grey_fill (picture, (Rect){ x, 0, 2, 8 }, 200);
  grey_fill (picture, (Rect){ 2350, 0, 20, 8 }, 200);
  watch_show (watch, picture);
  g_assert_true (watch->stats.truncated);
  g_assert_cmpint (watch->count, ==, 1);
  g_assert_cmpint (watch->regions->area, ==, 160);
}

/* Stripes that slant by a pixel a row have four corners in each. */
static void
test_outlines_stop_at_the_limit_on_points (void)
{
  g_autoptr (Watch) watch = watch_class_2 ();
  g_autoptr (Grey) picture = grey_new (1500, 750, 40);
  const RelaxRegion *last;

  for (int i = 0; i < picture->width * picture->height; i++)
    picture->pixels[i] = (i % picture->width + i / picture->width) % 4 < 2 ? 200 : 40;
  watch_show (watch, picture);
  last = &watch->regions[watch->count - 1];
  g_assert_true (watch->stats.truncated);
  g_assert_cmpint (watch->n_points, <=, RELAX_MAX_POINTS);
  g_assert_cmpint (watch->n_points, >, RELAX_MAX_POINTS - 4 * picture->height);
  g_assert_cmpint (watch->regions->n_points, ==, 4 * picture->height);
  g_assert_true (last->area > 0 && last->n_points == 0);
}

/* Half of the hot thing lies within the window of codes, and half far beyond it. */
static void
test_the_mean_is_in_sample_values (void)
{
  enum {
    WIDTH = 160,
    HEIGHT = 120
  };
  g_autoptr (Watch) watch = watch_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autofree guint16 *codes = g_new (guint16, WIDTH * HEIGHT);

  watch->settings.n_means = 2;
  watch->settings.means[0].grey = 2700;
  watch->settings.means[1].grey = 2950;
  for (int frame = 0; frame < 3; frame++) {
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
      const int x = i % WIDTH - 70, y = i / WIDTH - 50;

      codes[i] =
          (guint16) (g_rand_int_range (rand, -5, 6) + (x < 0 || y < 0 || x >= 8 || y >= 6 ? 2700
                                                          : x < 4                         ? 3000
                                                                                          : 21000));
    }
    watch_image (watch, &(RelaxImage){ RELAX_FORMAT_GRAY16_LE, WIDTH, HEIGHT, .data = { codes },
                            .stride = { 2 * WIDTH } });
    g_assert_cmpint (watch->count, ==, 1);
    g_assert_cmpint (watch->regions->area, ==, 48);
    g_assert_cmpfloat_with_epsilon (watch->regions->mean, 12000, 120);
  }
}

static void
test_none_unless_asked (void)
{
  g_autoptr (Watch) watch = watch_class_2 ();
  g_autoptr (Grey) picture = grey_new (40, 30, 200);
  int count = -1;

  watch_show (watch, picture);
  g_assert_cmpint (watch->count, ==, 1);
  relax_engine_reset (watch->engine);
  relax_engine_get_regions (watch->engine, &count);
  g_assert_cmpint (count, ==, 0);
  watch->settings.regions = FALSE;
  watch_show (watch, picture);
  g_assert_true (watch->count == 0 && watch->n_points == 0);
  g_assert_null (relax_engine_get_contours (NULL, NULL));
}

static void
test_overlay (void)
{
  g_autoptr (Watch) watch = watch_class_2 ();
  g_autoptr (Grey) picture = grey_new (80, 90, 40);
  /* The palette's class 2 is light, so its tag has dark digits. */
  static const char *const tag[] = { ".....", "..#..", ".##..", "..#..", "..#..", ".###.",
    "....." };
  RelaxImage image;

  grey_fill (picture, (Rect){ 20, 60, 30, 20 }, 200);
  watch_show (watch, picture);
  g_autoptr (Grey) painted = grey_process (watch->engine, picture, RELAX_OUTPUT_OVERLAY, NULL);
  const int ink = *grey_at (painted, 18, 70);

  g_assert_cmpint (ink, >, 128);
  for (int y = 0; y < picture->height; y++) {
    for (int x = 0; x < picture->width; x++) {
      const int value = *grey_at (painted, x, y);

      if (x >= 18 && x < 28 && y >= 46 && y < 60)
        g_assert_true (tag[(y - 46) / 2][(x - 18) / 2] == '#' ? value < 40 : value == ink);
      else if (*grey_at (picture, x, y) == 200)
        g_assert_cmpint (abs (value - (200 + ink) / 2), <=, 1);
      else
        g_assert_cmpint (value, ==, x >= 18 && x < 52 && y >= 58 && y < 82 ? ink : 40);
    }
  }
  image = grey_image (picture);
  relax_engine_process (
      watch->engine, &image, &(RelaxTarget){ RELAX_OUTPUT_OVERLAY, image }, 1, NULL);
  g_assert_cmpint (grey_count_differences (picture, painted), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/regions/flood-fill", test_flood_fill);
  g_test_add_func ("/regions/the-largest-are-kept", test_the_largest_regions_are_kept);
  g_test_add_func (
      "/regions/a-crowded-row-keeps-its-long-runs", test_a_crowded_row_keeps_its_long_runs);
  g_test_add_func (
      "/regions/outlines-stop-at-the-limit", test_outlines_stop_at_the_limit_on_points);
  g_test_add_func ("/regions/the-mean-is-in-sample-values", test_the_mean_is_in_sample_values);
  g_test_add_func ("/regions/none-unless-asked", test_none_unless_asked);
  g_test_add_func ("/regions/overlay", test_overlay);
  return g_test_run ();
}
