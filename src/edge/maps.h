/* SPDX-License-Identifier: MIT */
/* What the stages of edge detection hand to each other. */
#pragma once

#include "analysis/analyser.h"
#include "base/byte_map.h"

/* Probabilities are in 255ths. A pixel this sure either way is settled, and is updated no more. */
#define SETTLED_EDGE 252
#define SETTLED_BLANK (255 - SETTLED_EDGE)
#define EDGE_FROM 128

/* A seed is a pixel's initial probability of being an edge, with its edge label less one in the
 * two low bits. It is zero where the pixel is no candidate. */
#define SEED_LABEL 0x03
#define SEED_PROBABILITY 0xfc
#define SEED_STEPS (SEED_PROBABILITY / 4)

/* The evidence leaves no tile with more unsettled seeds than this. */
#define CROWDED_TILE (TILE_WIDTH * TILE_HEIGHT / 6)

typedef struct {
  ByteMap seeds;
  ByteMap probability; /* the result, and the next frame's prior */
} EdgeMaps;

/* Columns `first` to `end` - 1; both are multiples of TILE_WIDTH. */
typedef struct {
  int first, end;
} Span;

/* Finds the next run of marked tiles in a row, from span->end on; start from an empty span at 0. */
bool rlx_next_span (const Plane *tiles, int tile_y, Span *span);

/* False for a row outside the plane. */
bool rlx_any_marked (const Plane *tiles, int tile_y);
