/* SPDX-License-Identifier: MIT */
/* The styles of painting: what each label is painted with, and how thickly. */
#pragma once

#include "analysis/analyser.h"

#define OPAQUE_WEIGHT 255

typedef enum {
  PAINT_EDGES,  /* lines in `color`, over `background`, over the input */
  PAINT_MASK,   /* the input on the lines, and black elsewhere */
  PAINT_MEANS,  /* each label's shade, with the input's alpha */
  PAINT_TINTS,  /* each label's colour laid thinly over the input */
  PAINT_COLORS, /* each label's colour, and nothing of the input */
  PAINT_BLACK,
  PAINT_LINES, /* lines in `color` on transparency */
} PaintStyle;

/* A cover says how thickly to paint each pixel, where the style alone does not. Pixels that share
 * chroma give it their highest. */
typedef enum {
  COVER_BARE,     /* no edge, or a class that is not tinted */
  COVER_INK = 29, /* those before it are shares of this */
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
  uint32_t background; /* 0xAARRGGBB */
} Painting;

/* What does not vary is the first entry's. */
typedef struct {
  bool color_varies;
  /* With the cover, or without one with the map, whose 255 reads the last entry. */
  bool weight_varies;
  bool paints_fourth; /* alpha, or the unused byte, is blended towards `alphas` */
  int samples[RELAX_MAX_CLASSES][MAX_PLANES];
  uint8_t alphas[RELAX_MAX_CLASSES], weights[RELAX_MAX_CLASSES];
} Inks;

void rlx_inks_mix (const Painting *painting, Inks *inks);
