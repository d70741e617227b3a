/* SPDX-License-Identifier: MIT */
#include "shapes.h"

#include <math.h>

#include "drive.h"

static guint8
mixed (int outside, int inside, double distance, double blur)
{
  return (guint8) lrint (outside + (inside - outside) * erfc (distance / (G_SQRT2 * blur)) / 2);
}

Grey *
shapes_soft_disc (
    int width, int height, double x, double y, double radius, double blur, int outside, int inside)
{
  Grey *grey = grey_new (width, height, 0);

  for (int i = 0; i < width * height; i++)
    grey->pixels[i] = mixed (outside, inside, hypot (i % width - x, i / width - y) - radius, blur);
  return grey;
}

void
shapes_polygon (Grey *grey, int corners, double radius, double turn, int value)
{
  for (int i = 0; i < grey->width * grey->height; i++) {
    const int x = i % grey->width - grey->width / 2, y = i / grey->width - grey->height / 2;
    const double from_side = remainder (atan2 (y, x) - turn, 2 * G_PI / corners);

    grey->pixels[i] = mixed (grey->pixels[i], value,
        hypot (x, y) * cos (from_side) - radius * cos (G_PI / corners), 0.4);
  }
}

Grey *
shapes_detect (const Grey *input, const RelaxSettings *settings, RelaxOutput output)
{
  g_autoptr (RelaxEngine) engine = drive_engine (RELAX_KIND_EDGES, settings);

  return grey_process (engine, input, output, NULL);
}

int
shapes_loose_ends (const Grey *edges)
{
  int count = 0;

  for (int y = 1; y < edges->height - 1; y++) {
    for (int x = 1; x < edges->width - 1; x++)
      count += *grey_at (edges, x, y) && grey_count (edges, (Rect){ x - 1, y - 1, 3, 3 }) <= 2;
  }
  return count;
}

bool
shapes_encloses (const Grey *edges, int x, int y)
{
  g_autoptr (Grey) filled = grey_copy (edges);
  g_autofree int *queue = g_new (int, (gsize) edges->width *(gsize) edges->height);
  const int steps[] = { 1, -1, edges->width, -edges->width };
  int count = 0;

  queue[count++] = y * edges->width + x;
  filled->pixels[queue[0]] = 1;
  for (int i = 0; i < count; i++) {
    if (queue[i] % edges->width % (edges->width - 1) == 0 ||
        queue[i] / edges->width % (edges->height - 1) == 0)
      return false;
    for (gsize way = 0; way < G_N_ELEMENTS (steps); way++) {
      if (!filled->pixels[queue[i] + steps[way]]) {
        queue[count] = queue[i] + steps[way];
        filled->pixels[queue[count++]] = 1;
      }
    }
  }
  return true;
}
