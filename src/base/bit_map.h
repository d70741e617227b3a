/* SPDX-License-Identifier: MIT */
/* A bit for each pixel. */
#pragma once

#include "base/plane.h"

#define BIT_WORD_PIXELS 32

/* Starts out zero, with one row more above and below, and two blank words between rows. */
typedef struct {
  uint32_t *words;
  ptrdiff_t stride;
} BitMap;

static inline uint32_t *
bit_word (const BitMap *map, int x, int y)
{
  return map->words + y * map->stride + (unsigned) x / BIT_WORD_PIXELS;
}

static inline bool
bit_at (const BitMap *map, int x, int y)
{
  return *bit_word (map, x, y) >> (unsigned) x % BIT_WORD_PIXELS & 1;
}

static inline void
set_bit (const BitMap *map, int x, int y)
{
  *bit_word (map, x, y) |= 1u << (unsigned) x % BIT_WORD_PIXELS;
}

BitMap rlx_bit_map_new (Arena *arena, int width, int height);
