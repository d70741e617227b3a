/* SPDX-License-Identifier: MIT */
/* A class is a surface, whatever its shading, stains, texture and blur; unless it is a level. */
#include <math.h>

#include "scenery.h"
#include "studio.h"

#define PAPER 200
#define INK 50

static void
test_shading_makes_no_classes (void)
{
  g_autoptr (Grey) clean = studio_patchwork (4, 24, 1, 0);

  for (Shading shading = 0; shading < SHADINGS; shading++) {
    g_autoptr (Studio) studio = studio_new (4, 3);
    g_autoptr (Grey) shaded = scenery_shaded (clean, shading);

    for (int frame = 0; frame < 3; frame++) {
      studio_film (studio, shaded, 1);
      g_assert_cmpfloat (studio_error (studio, clean), <, 1);
    }
  }
}

static void
test_shading_in_colour (void)
{
  static const guint8 colours[3][3] = { { 190, 150, 130 }, { 140, 180, 150 }, { 160, 160, 210 } };
  g_autoptr (Grey) regions = studio_patchwork (3, 1, 1, 0);
  g_autoptr (Grey) rgb = grey_new (3 * regions->width, regions->height, 0);

  for (Shading shading = 0; shading < SHADINGS; shading++) {
    g_autoptr (Studio) studio = studio_new (6, 0);
    g_autoptr (Grey) noisy = NULL;
    RelaxImage image;

    for (int i = 0; i < rgb->width * rgb->height; i++) {
      rgb->pixels[i] =
          (guint8) lrint (colours[regions->pixels[i / 3] - 127][i % 3] *
                          scenery_light (shading, regions, i % rgb->width / 3, i / rgb->width));
    }
    noisy = grey_noisy (rgb, 3, FALSE, studio->rand);
    image = grey_image (noisy);
    image.format = RELAX_FORMAT_RGB;
    image.width = regions->width;
    studio->settings.color = true;
    studio_show_image (studio, &image);
    g_assert_cmpfloat (studio_error (studio, regions), <, 4);
  }
}

static void
test_shaded_wall_is_one_class (void)
{
  g_autoptr (Grey) wall = grey_new (192, 160, 200);

  for (Shading shading = 0; shading < SHADINGS; shading++) {
    g_autoptr (Studio) studio = studio_new (4, 2);
    g_autoptr (Grey) shaded = scenery_shaded (wall, shading);

    studio_film (studio, shaded, 3);
    g_assert_cmpint (studio_count_classes (studio), ==, 1);
  }
}

static void
test_shading_that_comes_later (void)
{
  g_autoptr (Grey) clean = studio_patchwork (4, 24, 1, 0);
  g_autoptr (Grey) shaded = scenery_shaded (clean, SHADING_SHADOW);
  g_autoptr (Grey) between = grey_copy (clean);
  g_autoptr (Studio) studio = studio_new (4, 3);

  studio_film (studio, clean, 2);
  for (int step = 1; step <= 8; step++) {
    for (int i = 0; i < clean->width * clean->height; i++)
      between->pixels[i] =
          (guint8) ((clean->pixels[i] * (8 - step) + shaded->pixels[i] * step) / 8);
    studio_film (studio, between, 1);
  }
  studio_film (studio, shaded, 50);
  g_assert_cmpfloat (studio_error (studio, clean), <, 1);
}

/* Lines of strokes. */
static Grey *
page_new (void)
{
  Grey *page = grey_new (320, 240, PAPER);

  for (int y = 8; y + 9 < page->height; y += 16) {
    for (int x = 6 + y % 5; x + 2 < page->width; x += 7 + x % 4)
      grey_fill (page, (Rect){ x, y, 2, 9 }, INK);
  }
  return page;
}

/* With a sharp rim, and darker than halfway from the paper to the ink. */
static Grey *
stained (const Grey *page)
{
  Grey *grey = grey_copy (page);

  for (int i = 0; i < page->width * page->height; i++) {
    if (hypot (i % page->width - 90, i / page->width - 120) < 70)
      grey->pixels[i] /= 2;
  }
  return grey;
}

static void
test_stained_page (void)
{
  g_autoptr (Studio) studio = studio_new (2, 3);
  g_autoptr (Grey) page = page_new ();
  g_autoptr (Grey) picture = stained (page);

  for (int frame = 0; frame < 3; frame++) {
    studio_film (studio, picture, 1);
    g_assert_cmpfloat (studio_error (studio, page), <, 2);
  }
}

static void
test_block_on_a_page_stays_solid (void)
{
  const Rect block = { 200, 70, 80, 90 };
  g_autoptr (Studio) studio = studio_new (2, 3);
  g_autoptr (Grey) page = page_new ();
  g_autoptr (Grey) picture = NULL;

  grey_fill (page, block, INK);
  picture = stained (page);
  studio_film (studio, picture, 1);
  g_assert_cmpfloat (studio_error (studio, page), <, 2);
  g_assert_cmpfloat (studio_error_in (studio, page, block), <, 1);
}

static void
test_texture_makes_no_speckle (void)
{
  g_autoptr (Studio) studio = studio_new (2, 1);
  g_autoptr (Grey) clean = grey_new (256, 192, 100);
  g_autoptr (Grey) picture = NULL;

  grey_fill (clean, (Rect){ 131, 0, 125, 192 }, 150);
  picture = scenery_textured (clean, 18, 1);
  studio_film (studio, picture, 1);
  g_assert_cmpfloat (studio_error (studio, clean), <, 1);
}

/* Dark meets bright along x = 96, above a band of the grey between them. */
static Grey *
three_greys (void)
{
  Grey *clean = grey_new (192, 160, 60);

  grey_fill (clean, (Rect){ 96, 0, 96, 160 }, 180);
  grey_fill (clean, (Rect){ 0, 110, 192, 50 }, 120);
  return clean;
}

static void
test_blur_makes_no_halo (void)
{
  g_autoptr (Grey) clean = three_greys ();

  for (int reach = 1; reach <= 3; reach++) {
    g_autoptr (Studio) studio = studio_new (3, 2);
    g_autoptr (Grey) blurred = scenery_blurred (clean, reach);

    studio_film (studio, blurred, 1);
    g_assert_cmpint (studio_count_classes (studio), ==, 3);
    g_assert_cmpfloat (
        studio_share_in (studio, (Rect){ 91, 0, 10, 96 }, studio_id_at (studio, 96, 140)), <, 2);
  }
}

static void
test_thin_layer_stays (void)
{
  const Rect layer = { 93, 0, 5, 110 };
  g_autoptr (Studio) studio = studio_new (3, 2);
  g_autoptr (Grey) clean = three_greys ();

  grey_fill (clean, layer, 120);
  studio_film (studio, clean, 1);
  g_assert_cmpfloat (studio_share_in (studio, layer, studio_id_at (studio, 96, 140)), >, 95);
}

static Grey *
ramp_new (void)
{
  Grey *ramp = grey_new (192, 96, 0);

  for (int x = 0; x < ramp->width; x++)
    grey_fill (ramp, (Rect){ x, 0, 1, ramp->height }, 100 + x / 2);
  return ramp;
}

static void
assert_four_bands (const Studio *studio)
{
  for (int id = 0; id < 4; id++)
    g_assert_cmpfloat (studio_share_in (studio, (Rect){ 48 * id + 12, 0, 24, 96 }, id), >, 99);
}

static void
test_levels_cut_a_ramp (void)
{
  g_autoptr (Studio) studio = studio_new (4, 2);
  g_autoptr (Grey) ramp = ramp_new ();

  studio_film (studio, ramp, 1);
  g_assert_cmpint (studio_count_classes (studio), ==, 1);
  studio->settings.model = RELAX_MODEL_LEVELS;
  studio_film (studio, ramp, 1);
  assert_four_bands (studio);
}

static void
test_measurements_are_levels (void)
{
  g_autoptr (Studio) deep = studio_new (4, 2);
  g_autoptr (Studio) given = studio_new (4, 2);
  g_autoptr (Grey) ramp = ramp_new ();

  studio_film_deep (deep, ramp, 1, NULL);
  assert_four_bands (deep);
  deep->settings.model = RELAX_MODEL_SURFACES;
  studio_film_deep (deep, ramp, 1, NULL);
  g_assert_cmpint (studio_count_classes (deep), ==, 1);

  for (int id = 0; id < 4; id++)
    given->settings.means[given->settings.n_means++].grey = 112 + 24 * id;
  studio_film (given, ramp, 1);
  assert_four_bands (given);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/segment/shading-makes-no-classes", test_shading_makes_no_classes);
  g_test_add_func ("/segment/shading-in-colour", test_shading_in_colour);
  g_test_add_func ("/segment/shaded-wall-is-one-class", test_shaded_wall_is_one_class);
  g_test_add_func ("/segment/shading-that-comes-later", test_shading_that_comes_later);
  g_test_add_func ("/segment/stained-page", test_stained_page);
  g_test_add_func ("/segment/block-on-a-page-stays-solid", test_block_on_a_page_stays_solid);
  g_test_add_func ("/segment/texture-makes-no-speckle", test_texture_makes_no_speckle);
  g_test_add_func ("/segment/blur-makes-no-halo", test_blur_makes_no_halo);
  g_test_add_func ("/segment/thin-layer-stays", test_thin_layer_stays);
  g_test_add_func ("/segment/levels-cut-a-ramp", test_levels_cut_a_ramp);
  g_test_add_func ("/segment/measurements-are-levels", test_measurements_are_levels);
  return g_test_run ();
}
