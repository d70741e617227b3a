/* SPDX-License-Identifier: MIT */
#include "render/inks.h"

#include <string.h>

#include "input/color.h"
#include "render/transfer.h"

#define TINT_WEIGHT 128 /* the classes and the picture show equally */
#define LAST_ENTRY (RELAX_MAX_CLASSES - 1)

static void
mix_color (const Painting *painting, uint32_t color, int samples[MAX_PLANES])
{
  /* Colours ignore the window on GRAY16, within which a screen could not tell them apart. */
  const Levels nominal = rlx_nominal_levels (painting->input);
  float rgb[MAX_PLANES], units[MAX_PLANES];

  rlx_transfer_color (painting->transfer, color, rgb);
  rlx_units_from_rgb (&nominal, rgb, units);
  rlx_units_to_samples (painting->input, &nominal, units, samples);
}

static void
mix_palette (const Painting *painting, Inks *inks)
{
  for (int label = 0; label < RELAX_MAX_CLASSES; label++)
    mix_color (painting, relax_label_color (painting->kind, label), inks->samples[label]);
}

/* How much of a pixel has ink, by its cover or by a map's 0 and 255. */
static float
share_of (int entry)
{
  return (float) min_int (entry, COVER_INK) / COVER_INK;
}

static uint8_t
weight_of (float share)
{
  return (uint8_t) (OPAQUE_WEIGHT * share + 0.5f);
}

static float
opacity_of (uint32_t color)
{
  return (float) (color >> 24) / UINT8_MAX;
}

/* The line goes over the background, and both over the picture as one ink. */
static void
mix_lines (const Painting *painting, Inks *inks)
{
  const float wash = opacity_of (painting->background);
  int line[MAX_PLANES], background[MAX_PLANES];

  mix_color (painting, painting->color, line);
  mix_color (painting, painting->background, background);
  for (int entry = 0; entry < RELAX_MAX_CLASSES; entry++) {
    const float own = share_of (entry) * opacity_of (painting->color),
                both = own + wash * (1 - own);
    const float part = wash > 0 ? own / both : 1;

    inks->weights[entry] = weight_of (both);
    for (int c = 0; c < MAX_PLANES; c++)
      inks->samples[entry][c] =
          (int) ((float) background[c] + part * (float) (line[c] - background[c]) + 0.5f);
  }
  inks->color_varies = wash > 0;
  inks->weight_varies = wash < 1 || painting->has_cover;
}

/* Every entry has the colour, and nothing of the input is left. */
static void
mix_layer (const Painting *painting, Inks *inks)
{
  for (int entry = 0; entry < RELAX_MAX_CLASSES; entry++) {
    mix_color (painting, painting->color, inks->samples[entry]);
    inks->alphas[entry] = weight_of (share_of (entry) * opacity_of (painting->color));
  }
}

static void
weigh_evenly (const Painting *painting, Inks *inks, uint8_t weight)
{
  inks->weight_varies = painting->has_cover;
  for (int entry = 0; entry < RELAX_MAX_CLASSES; entry++)
    inks->weights[entry] =
        (uint8_t) ((painting->has_cover ? share_of (entry) : 1) * (float) weight + 0.5f);
}

void
rlx_inks_mix (const Painting *painting, Inks *inks)
{
  const Format *format = rlx_format (painting->input->format);

  *inks = (Inks){ .color_varies = true, .paints_fourth = format->has_alpha };
  memset (inks->alphas, UINT8_MAX, sizeof inks->alphas);
  weigh_evenly (painting, inks, painting->style == PAINT_TINTS ? TINT_WEIGHT : OPAQUE_WEIGHT);
  switch (painting->style) {
    case PAINT_EDGES:
      mix_lines (painting, inks);
      break;
    case PAINT_MASK:
      mix_color (painting, 0, inks->samples[0]);
      for (int entry = 0; entry < RELAX_MAX_CLASSES; entry++)
        inks->weights[entry] = weight_of (1 - share_of (entry));
      inks->color_varies = false;
      inks->weight_varies = true;
      break;
    case PAINT_MEANS:
      for (int label = 0; label < RELAX_MAX_CLASSES; label++)
        rlx_units_to_samples (
            painting->input, painting->levels, painting->shades[label].plane, inks->samples[label]);
      inks->paints_fourth = false;
      break;
    case PAINT_TINTS:
      mix_palette (painting, inks);
      inks->weights[COVER_MARK] = OPAQUE_WEIGHT;
      break;
    case PAINT_COLORS:
      mix_palette (painting, inks);
      inks->paints_fourth = format->fourth.step > 0;
      break;
    case PAINT_BLACK:
      mix_color (painting, 0, inks->samples[0]);
      inks->color_varies = false;
      inks->paints_fourth = format->fourth.step > 0;
      break;
    case PAINT_LINES:
      mix_layer (painting, inks);
      break;
  }
  if (painting->has_cover)
    inks->weights[COVER_OUTSIDE & LAST_ENTRY] = 0;
}
