/* SPDX-License-Identifier: MIT */
/* Draws a map into a picture of the input's format. */
#pragma once

#include "analysis/analyser.h"

typedef enum {
  PAINT_EDGES, /* `color` blended over the input where the map is 255 */
  PAINT_MASK,  /* the input where the map is 255, black where it is 0 */
  PAINT_MEANS, /* each label's shade */
  PAINT_TINTS, /* each label's colour blended over the input */
} PaintStyle;

typedef struct {
  PaintStyle style;
  const RelaxImage *input;
  const RelaxImage *output; /* may be the same memory as the input */
  const Levels *levels;
  uint32_t color;      /* 0xAARRGGBB */
  const Shade *shades; /* RELAX_MAX_CLASSES of them */
} Painting;

typedef struct Painter Painter;

Painter *rlx_painter_new (Arena *arena, int width, int workers, Isa isa);

/* Once for each picture, before its rows. */
void rlx_painter_begin (Painter *painter, const Painting *painting);

/* Paints row y, which is even, and the next if there is one: the rows that may share chroma.
 * The map's rows are padded to ROW_ALIGN with arbitrary values. */
void rlx_painter_paint (const Painter *painter, int worker, int y, const uint8_t *const map[2]);
