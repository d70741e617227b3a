/* SPDX-License-Identifier: MIT */
/* A byte for each pixel. */
#pragma once

#include "base/plane.h"

/* Starts out zero, with one row more above and below, and at least ROW_ALIGN bytes between rows. */
typedef struct {
  uint8_t *data;
  ptrdiff_t stride;
} ByteMap;

static inline uint8_t *
byte_row (const ByteMap *map, int y)
{
  return map->data + y * map->stride;
}

ByteMap rlx_byte_map_new (Arena *arena, int width, int height);
