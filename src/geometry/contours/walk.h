/* SPDX-License-Identifier: MIT */
/* Takes a bit map of thin lines apart into lists of pixels. */
#pragma once

#include "base/bit_map.h"
#include "base/ranking.h"
#include "scene/roi.h"

typedef struct {
  int16_t x, y;
} Stop;

/* A path is this header, and then its stops. */
typedef union {
  struct {
    uint32_t count : 31, closed : 1;
  };
  Stop stop;
} PathEntry;

typedef struct Walker Walker;

Walker *rlx_walker_new (Arena *arena, const Roi *roi);

/* Offers each path within the roi to the ranking, as its place in the list that is returned. A path
 * that ends on another has the pixel where they meet too. A lone pixel makes none. */
const PathEntry *rlx_walker_walk (Walker *walker, const BitMap *edges, Ranking *ranking);
