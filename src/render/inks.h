/* SPDX-License-Identifier: MIT */
/* The styles of painting: what each label is painted with, and how thickly. */
#pragma once

#include "analysis/analyser.h"

#define OPAQUE_WEIGHT 255

typedef enum {
  PAINT_EDGES,  /* `color` laid over the input where the map is 255 */
  PAINT_MASK,   /* the input where the map is 255, black where it is 0 */
  PAINT_MEANS,  /* each label's shade, with the input's alpha */
  PAINT_TINTS,  /* each label's colour laid thinly over the input */
  PAINT_COLORS, /* each label's colour, and nothing of the input */
  PAINT_BLACK,
} PaintStyle;

/* A cover says how thickly to paint each pixel, where the style alone does not. Pixels that share
 * chroma give it their highest. */
typedef enum {
  COVER_BARE, /* no edge, or a class that is not tinted */
  COVER_INK,
  COVER_MARK,
  COVER_OUTSIDE = UINT8_MAX, /* left as it is */
} Cover;

typedef struct {
  PaintStyle style;
  const RelaxImage *input;
  const RelaxImage *output; /* may be the same memory as the input */
  const Levels *levels;
  uint32_t color;      /* 0xAARRGGBB */
  const Shade *shades; /* RELAX_MAX_CLASSES of them */
  RelaxKind kind;      /* whose labels they are */
  RelaxTransfer transfer;
  bool has_cover;
} Painting;

/* What does not vary is the first entry's. */
typedef struct {
  bool color_varies;
  /* With the cover, or without one with a map that holds only 0 and 255. That reads the last entry.
   */
  bool weight_varies;
  bool paints_fourth; /* alpha, or the unused byte, is blended towards opaque */
  int samples[RELAX_MAX_CLASSES][MAX_PLANES];
  uint8_t weights[RELAX_MAX_CLASSES];
} Inks;

void rlx_inks_mix (const Painting *painting, Inks *inks);
