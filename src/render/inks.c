/* SPDX-License-Identifier: MIT */
#include "render/inks.h"

#include "input/color.h"
#include "render/transfer.h"

#define TINT_WEIGHT 128 /* the classes and the picture show equally */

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

/* Moves the weights to where a cover looks for them. */
static void
weigh_cover (Inks *inks)
{
  const uint8_t ink = inks->weights[inks->weight_varies ? RELAX_MAX_CLASSES - 1 : 0];

  inks->weights[COVER_BARE] = inks->weight_varies ? inks->weights[0] : 0;
  inks->weights[COVER_INK] = ink;
  inks->weights[COVER_MARK] = OPAQUE_WEIGHT;
  inks->weights[COVER_OUTSIDE % RELAX_MAX_CLASSES] = 0;
  inks->weight_varies = true;
}

void
rlx_inks_mix (const Painting *painting, Inks *inks)
{
  const Format *format = rlx_format (painting->input->format);

  *inks = (Inks){ .paints_fourth = format->has_alpha, .weights = { OPAQUE_WEIGHT } };
  switch (painting->style) {
    case PAINT_EDGES:
      mix_color (painting, painting->color, inks->samples[0]);
      inks->weight_varies = true;
      inks->weights[0] = 0;
      inks->weights[RELAX_MAX_CLASSES - 1] = (uint8_t) (painting->color >> 24);
      break;
    case PAINT_MASK:
      mix_color (painting, 0, inks->samples[0]);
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
      inks->weights[0] = TINT_WEIGHT;
      break;
    case PAINT_COLORS:
      mix_palette (painting, inks);
      inks->paints_fourth = format->fourth.step > 0;
      break;
    case PAINT_BLACK:
      mix_color (painting, 0, inks->samples[0]);
      inks->paints_fourth = format->fourth.step > 0;
      break;
  }
  inks->color_varies = !inks->weight_varies && painting->style != PAINT_BLACK;
  if (painting->has_cover)
    weigh_cover (inks);
}
