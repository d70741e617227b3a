/* SPDX-License-Identifier: MIT */
/* Colours are compared in Ottosson's Oklab, with hues counted from one common name to the next: far
 * more of them pass for green than for orange. */
#include "geometry/regions/likeness.h"

#include <math.h>

#include "base/plane.h"

/* Each of these alone is enough to make two colours unlike. */
#define HUE_NAMES 0.75f
#define SATURATION_RATIO 3.2f
#define LIGHTNESS_OF_COLORS 1.2f
#define LIGHTNESS_OF_GREYS 0.3f
#define SATURATION_OF_GREYS 0.1f

#define LEAST_CHROMA 0.025f /* less has no hue to go by */
#define DARKEST_SEEN 0.25f  /* below this lightness, noise would pass for saturation */

typedef struct {
  float lightness, chroma, saturation;
  float hue; /* in names, from red */
} Look;

#define N_NAMES 8

static float
hue_in_names (float radians)
{
  /* Red, orange, yellow, green, cyan, blue, purple, magenta and red again. */
  static const float degrees[N_NAMES + 1] = { 29, 55, 105, 142, 195, 264, 305, 335, 389 };
  const float hue = degrees[0] + fmodf (radians * (float) (180 / M_PI) + 360 - degrees[0], 360);
  int name = 0;

  while (name + 1 < N_NAMES && hue > degrees[name + 1])
    name++;
  return (float) name + (hue - degrees[name]) / (degrees[name + 1] - degrees[name]);
}

static Look
look_of (uint32_t color)
{
  static const float to_cones[3][3] = { { 0.4122f, 0.5363f, 0.0515f },
    { 0.2119f, 0.6807f, 0.1074f }, { 0.0883f, 0.2817f, 0.6300f } };
  static const float to_lab[3][3] = { { 0.2105f, 0.7936f, -0.0041f },
    { 1.9780f, -2.4286f, 0.4506f }, { 0.0259f, 0.7828f, -0.8087f } };
  float cones[3] = { 0 }, lab[3] = { 0 }, chroma;

  for (int c = 0; c < 3; c++) {
    const float light = powf ((float) (color >> (16 - 8 * c) & 0xff) / 255, 2.2f);

    for (int i = 0; i < 3; i++)
      cones[i] += to_cones[i][c] * light;
  }
  for (int c = 0; c < 3; c++) {
    for (int i = 0; i < 3; i++)
      lab[i] += to_lab[i][c] * cbrtf (cones[c]);
  }
  chroma = hypotf (lab[1], lab[2]);
  return (Look){ lab[0], chroma, chroma / max_float (lab[0], DARKEST_SEEN),
    hue_in_names (atan2f (lab[2], lab[1])) };
}

bool
rlx_color_is_grey (uint32_t color)
{
  return look_of (color).chroma < LEAST_CHROMA;
}

float
rlx_color_unlikeness (uint32_t wanted, uint32_t seen)
{
  const Look a = look_of (wanted), b = look_of (seen);

  if (a.chroma < LEAST_CHROMA)
    return hypotf ((max_float (a.lightness, DARKEST_SEEN) - max_float (b.lightness, DARKEST_SEEN)) /
                       LIGHTNESS_OF_GREYS,
        b.saturation / SATURATION_OF_GREYS);
  if (b.chroma < LEAST_CHROMA)
    return INFINITY;
  return hypotf (hypotf (remainderf (a.hue - b.hue, N_NAMES) / HUE_NAMES,
                     logf (a.saturation / b.saturation) / logf (SATURATION_RATIO)),
      (a.lightness - b.lightness) / LIGHTNESS_OF_COLORS);
}
