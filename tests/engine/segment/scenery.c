/* SPDX-License-Identifier: MIT */
#include "scenery.h"

#include <math.h>

double
scenery_light (Shading shading, const Grey *frame, int x, int y)
{
  const double u = (double) x / frame->width - 0.5, v = (double) y / frame->height - 0.5;

  if (shading == SHADING_RAMP)
    return 0.75 + 0.35 * u + 0.15 * v;
  return shading == SHADING_VIGNETTE ? 1 - (u * u + v * v) : 0.8 + 0.2 * tanh (6 * u + 3 * v);
}

Grey *
scenery_shaded (const Grey *clean, Shading shading)
{
  Grey *shaded = grey_copy (clean);

  for (int y = 0; y < clean->height; y++) {
    for (int x = 0; x < clean->width; x++)
      *grey_at (shaded, x, y) =
          (guint8) lrint (*grey_at (clean, x, y) * scenery_light (shading, clean, x, y));
  }
  return shaded;
}

Grey *
scenery_textured (const Grey *clean, double sigma, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (Grey) flat = grey_new (clean->width / 2 + 1, clean->height / 2 + 1, 128);
  g_autoptr (Grey) clumps = grey_noisy (flat, sigma, TRUE, rand);
  Grey *textured = grey_copy (clean);

  for (int y = 0; y < clean->height; y++) {
    for (int x = 0; x < clean->width; x++) {
      const int offset =
          (*grey_at (clumps, x / 2, y / 2) + *grey_at (clumps, (x + 1) / 2, (y + 1) / 2)) / 2 - 128;

      *grey_at (textured, x, y) = (guint8) clamp_int (*grey_at (clean, x, y) + offset, 0, 255);
    }
  }
  return textured;
}

Grey *
scenery_blurred (const Grey *clean, int reach)
{
  Grey *blurred = grey_copy (clean);

  /* Three boxes each way. */
  for (int pass = 0; pass < 6; pass++) {
    g_autoptr (Grey) before = grey_copy (blurred);

    for (int i = 0; i < clean->width * clean->height; i++) {
      int sum = reach;

      for (int away = -reach; away <= reach; away++)
        sum += *grey_at (before,
            clamp_int (i % clean->width + (pass % 2 ? 0 : away), 0, clean->width - 1),
            clamp_int (i / clean->width + (pass % 2 ? away : 0), 0, clean->height - 1));
      blurred->pixels[i] = (guint8) (sum / (2 * reach + 1));
    }
  }
  return blurred;
}

Grey *
scenery_crop (const Grey *whole, Rect part)
{
  Grey *grey = grey_new (part.width, part.height, 0);

  for (int y = 0; y < part.height; y++)
    memcpy (grey_at (grey, 0, y), grey_at (whole, part.x, part.y + y), (gsize) part.width);
  return grey;
}
