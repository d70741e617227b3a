/* SPDX-License-Identifier: MIT */
#include "grey.h"

#include <math.h>
#include <string.h>

#define BLOB_WAVES 3

Grey *
grey_new (int width, int height, int value)
{
  Grey *grey = g_malloc (sizeof *grey + (gsize) width * (gsize) height);

  grey->width = width;
  grey->height = height;
  memset (grey->pixels, value, (gsize) width * (gsize) height);
  return grey;
}

Grey *
grey_copy (const Grey *grey)
{
  return g_memdup2 (grey, sizeof *grey + (gsize) grey->width * (gsize) grey->height);
}

void
grey_fill (Grey *grey, Rect rect, int value)
{
  for (int y = rect.y; y < rect.y + rect.height; y++)
    memset (grey_at (grey, rect.x, y), value, (gsize) rect.width);
}

void
grey_disc (Grey *grey, double x, double y, double radius, int value)
{
  for (int row = 0; row < grey->height; row++) {
    for (int column = 0; column < grey->width; column++) {
      if ((column - x) * (column - x) + (row - y) * (row - y) <= radius * radius)
        *grey_at (grey, column, row) = (guint8) value;
    }
  }
}

void
grey_paste (Grey *grey, const Grey *part, int x, int y)
{
  for (int row = 0; row < part->height; row++)
    memcpy (grey_at (grey, x, y + row), grey_at (part, 0, row), (gsize) part->width);
}

Grey *
grey_blobs (int width, int height, int levels, int spacing, guint32 seed, int shift)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autofree float *best = g_new (float, (gsize) width *(gsize) height);
  Grey *grey = grey_new (width, height, 0);

  /* Each grey has a smooth random field, and takes the pixels where its field is highest. */
  for (int level = 0; level < levels; level++) {
    float waves[BLOB_WAVES][3];

    for (int wave = 0; wave < BLOB_WAVES; wave++) {
      for (int term = 0; term < 3; term++)
        waves[wave][term] = (float) g_rand_double_range (rand, -1, 1) * (term < 2 ? 0.045f : 3.14f);
    }
    for (int i = 0; i < width * height; i++) {
      const int x = i % width - shift, y = i / width;
      float field = 0;

      for (int wave = 0; wave < BLOB_WAVES; wave++)
        field += sinf (waves[wave][0] * (float) x + waves[wave][1] * (float) y + waves[wave][2]);
      if (level == 0 || field > best[i]) {
        best[i] = field;
        grey->pixels[i] = (guint8) (128 + spacing * (2 * level + 1 - levels) / 2);
      }
    }
  }
  return grey;
}

Grey *
grey_noisy (const Grey *clean, double sigma, gboolean grain, GRand *rand)
{
  static const float kernels[2][5] = { { 0, 0, 1, 0, 0 },
    { 0.12f, 0.478f, 0.717f, 0.478f, 0.12f } };
  const float *kernel = kernels[grain != FALSE];
  const int stride = clean->width + 4, count = stride * (clean->height + 4);
  g_autofree float *noise = g_new0 (float, (gsize) count + 1);
  Grey *noisy = grey_copy (clean);

  for (int i = 0; i < count; i += 2) {
    const float radius = sqrtf (-2 * logf ((float) (1 - g_rand_double (rand))));
    const float angle = (float) g_rand_double_range (rand, 0, 2 * G_PI);

    noise[i] = radius * cosf (angle);
    noise[i + 1] = radius * sinf (angle);
  }
  for (int step = 1; step <= stride; step += stride - 1) {
    for (int i = 0; i < count - 4 * step; i++) {
      float sum = 0;

      for (int tap = 0; tap < 5; tap++)
        sum += kernel[tap] * noise[i + tap * step];
      noise[i] = sum;
    }
  }
  for (int y = 0; y < clean->height; y++) {
    for (int x = 0; x < clean->width; x++)
      *grey_at (noisy, x, y) = (guint8) clamp_int (
          (int) lrint (*grey_at (clean, x, y) + sigma * noise[y * stride + x]), 0, 255);
  }
  return noisy;
}

Grey *
grey_outline (const Grey *clean)
{
  Grey *outline = grey_new (clean->width, clean->height, 0);

  for (int y = 0; y < clean->height; y++) {
    for (int x = 0; x < clean->width; x++) {
      const int here = *grey_at (clean, x, y);

      if (here != *grey_at (clean, MIN (x + 1, clean->width - 1), y) ||
          here != *grey_at (clean, x, MIN (y + 1, clean->height - 1)))
        *grey_at (outline, x, y) = 255;
    }
  }
  return outline;
}

int
grey_count (const Grey *grey, Rect rect)
{
  int count = 0;

  for (int y = MAX (rect.y, 0); y < MIN (rect.y + rect.height, grey->height); y++) {
    for (int x = MAX (rect.x, 0); x < MIN (rect.x + rect.width, grey->width); x++)
      count += *grey_at (grey, x, y) != 0;
  }
  return count;
}

int
grey_count_differences (const Grey *a, const Grey *b)
{
  int count = 0;

  for (int i = 0; i < a->width * a->height; i++)
    count += a->pixels[i] != b->pixels[i];
  return count;
}

static double
share_near (const Grey *edges, const Grey *other)
{
  int near = 0;

  for (int y = 0; y < edges->height; y++) {
    for (int x = 0; x < edges->width; x++)
      near += *grey_at (edges, x, y) && grey_count (other, (Rect){ x - 1, y - 1, 3, 3 });
  }
  return (double) near / max_int (grey_count (edges, grey_rect (edges)), 1);
}

double
grey_edge_f (const Grey *found, const Grey *truth)
{
  const double precision = share_near (found, truth), recall = share_near (truth, found);

  return precision + recall > 0 ? 2 * precision * recall / (precision + recall) : 0;
}

RelaxImage
grey_image (const Grey *grey)
{
  return (RelaxImage){ .format = RELAX_FORMAT_GRAY8,
    .width = grey->width,
    .height = grey->height,
    .data = { grey_at (grey, 0, 0) },
    .stride = { grey->width } };
}

Grey *
grey_process (RelaxEngine *engine, const Grey *input, RelaxOutput output, RelaxStats *stats)
{
  Grey *map = grey_new (input->width, input->height, 0);
  const RelaxImage image = grey_image (input);
  const RelaxTarget target = { output, grey_image (map) };

  g_assert_cmpint (relax_engine_process (engine, &image, &target, 1, stats), ==, RELAX_OK);
  return map;
}
