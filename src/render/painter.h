/* SPDX-License-Identifier: MIT */
/* Draws a map into a picture of the input's format. */
#pragma once

#include "render/inks.h"

#define PAINT_ROWS 4 /* hold all the rows that share chroma, in both fields */

typedef struct Painter Painter;

Painter *rlx_painter_new (Arena *arena, int width, int workers, Isa isa);

/* Once for each picture, before its rows. */
void rlx_painter_begin (Painter *painter, const Painting *painting);

/* Paints PAINT_ROWS rows from y, a multiple of that, or as many as are left. The colours follow
 * `map`, and the weights `cover`, which is the map again if the painting has none. Their rows are
 * padded to ROW_ALIGN with arbitrary values. */
void rlx_painter_paint (const Painter *painter, int worker, int y,
    const uint8_t *const map[PAINT_ROWS], const uint8_t *const cover[PAINT_ROWS]);
