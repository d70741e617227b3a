/* SPDX-License-Identifier: MIT */
#include "studio.h"

#include <math.h>

#define WIDTH 192
#define HEIGHT 160
#define PATCH_SIZE 32

Studio *
studio_new (int classes, double sigma)
{
  Studio *studio = g_new (Studio, 1);

  *studio = (Studio){
    .sigma = sigma,
    .gain = 1,
    .engine = relax_engine_new (RELAX_KIND_SEGMENTS),
    .rand = g_rand_new_with_seed (1),
  };
  relax_settings_init (&studio->settings, RELAX_KIND_SEGMENTS);
  studio->settings.classes = classes;
  for (int grey = 0; grey < 256; grey++)
    studio->id_of[grey] = -1;
  return studio;
}

void
studio_free (Studio *studio)
{
  relax_engine_free (studio->engine);
  g_rand_free (studio->rand);
  g_free (studio->labels);
  g_free (studio);
}

void
studio_show_image (Studio *studio, const RelaxImage *image)
{
  g_autoptr (Grey) before = studio->labels;
  RelaxTarget target = { .output = RELAX_OUTPUT_LABELS };

  studio->labels = grey_new (image->width, image->height, 0);
  target.image = grey_image (studio->labels);
  g_assert_cmpint (relax_engine_configure (studio->engine, &studio->settings), ==, RELAX_OK);
  g_assert_cmpint (
      relax_engine_process (studio->engine, image, &target, 1, &studio->stats), ==, RELAX_OK);
  studio->changed = before ? grey_count_differences (before, studio->labels) : 0;
}

void
studio_show (Studio *studio, const Grey *picture)
{
  const RelaxImage image = grey_image (picture);

  studio_show_image (studio, &image);
}

void
studio_film_deep (Studio *studio, const Grey *clean, int frames,
    void (*spoil) (guint16 *codes, int width, int height, GRand *rand))
{
  g_autofree guint16 *codes = g_new (guint16, clean->width * clean->height);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  const RelaxImage image = {
    .format = G_BYTE_ORDER == G_LITTLE_ENDIAN ? RELAX_FORMAT_GRAY16_LE : RELAX_FORMAT_GRAY16_BE,
    .width = clean->width,
    .height = clean->height,
    .data = { codes },
    .stride = { clean->width * (ptrdiff_t) sizeof *codes },
  };

  for (int frame = 0; frame < frames; frame++) {
    g_autoptr (Grey) noisy = grey_noisy (clean, studio->sigma, studio->grain, studio->rand);

    for (int i = 0; i < clean->width * clean->height; i++)
      codes[i] = STUDIO_PEDESTAL + noisy->pixels[i];
    if (spoil)
      spoil (codes, clean->width, clean->height, rand);
    studio_show_image (studio, &image);
  }
}

double
studio_share_in (const Studio *studio, Rect rect, int id)
{
  int count = 0;

  for (int y = rect.y; y < rect.y + rect.height; y++) {
    for (int x = rect.x; x < rect.x + rect.width; x++)
      count += studio_id_at (studio, x, y) == id;
  }
  return 100.0 * count / (rect.width * rect.height);
}

void
studio_film (Studio *studio, const Grey *clean, int frames)
{
  g_autoptr (Grey) exposed = grey_copy (clean);

  for (int i = 0; i < clean->width * clean->height; i++)
    exposed->pixels[i] =
        (guint8) clamp_int ((int) lrint (studio->offset + studio->gain * clean->pixels[i]), 0, 255);
  for (int frame = 0; frame < frames; frame++) {
    g_autoptr (Grey) noisy = grey_noisy (exposed, studio->sigma, studio->grain, studio->rand);

    studio_show (studio, noisy);
  }
}

double
studio_error_in (Studio *studio, const Grey *clean, Rect rect)
{
  int counts[256][RELAX_MAX_CLASSES] = { { 0 } }, right = 0;
  guint32 taken = 0;

  for (int y = rect.y; y < rect.y + rect.height; y++) {
    for (int x = rect.x; x < rect.x + rect.width; x++) {
      g_assert_cmpint (*grey_at (studio->labels, x, y), <, studio->stats.n_classes);
      counts[*grey_at (clean, x, y)][*grey_at (studio->labels, x, y)]++;
    }
  }
  for (int grey = 0; grey < 256; grey++) {
    int commonest = 0;

    for (int id = 1; id < RELAX_MAX_CLASSES; id++)
      commonest = counts[grey][id] > counts[grey][commonest] ? id : commonest;
    if (counts[grey][commonest] == 0)
      continue;
    if (studio->id_of[grey] < 0)
      studio->id_of[grey] = commonest;
    g_assert_false (taken >> studio->id_of[grey] & 1);
    taken |= 1u << studio->id_of[grey];
    right += counts[grey][studio->id_of[grey]];
  }
  return 100 - 100.0 * right / (rect.width * rect.height);
}

double
studio_error (Studio *studio, const Grey *clean)
{
  return studio_error_in (studio, clean, grey_rect (clean));
}

int
studio_count_classes (const Studio *studio)
{
  int count = 0;

  for (int id = 0; id < studio->stats.n_classes; id++)
    count += studio->stats.classes[id].area > 0;
  return count;
}

Grey *
studio_patchwork (int count, int spacing, guint32 seed, int shift)
{
  const int darkest = 128 - spacing * (count - 1) / 2, columns = WIDTH / PATCH_SIZE;
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  Grey *grey = grey_new (WIDTH, HEIGHT, 0);

  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      /* Patches are out of step with cells and blocks. */
      const int patch =
          (y + 5) / PATCH_SIZE * columns + (x + WIDTH + 3 - shift % WIDTH) % WIDTH / PATCH_SIZE;

      *grey_at (grey, x, y) = (guint8) (darkest + spacing * ((patch + (int) seed) % count));
    }
  }
  for (int disc = 0; disc < MIN (count, 4); disc++) {
    const double x = g_rand_double_range (rand, 0, WIDTH),
                 y = g_rand_double_range (rand, 0, HEIGHT);

    grey_disc (grey, x + shift, y, 14, darkest + spacing * disc);
  }
  return grey;
}
