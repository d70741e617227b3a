/* SPDX-License-Identifier: MIT */
/* The lines that an edge detector has found, for those who link or paint them. */
#pragma once

#include "base/bit_map.h"
#include "base/byte_map.h"

/* A mark is an edge's label, less one, under its probability in 255ths. */
#define LABEL_BITS 0x03

#define OFFSET_ONE 128

/* From the centre of a pixel to the line that runs through it. */
typedef struct {
  int8_t x, y;
} Offset;

typedef struct {
  Offset *data;
  ptrdiff_t stride;
} OffsetMap;

/* Marks and offsets are arbitrary where there is no edge. */
typedef struct {
  BitMap edges;
  ByteMap marks;
  OffsetMap offsets;
} Drawing;

static inline OffsetMap
new_offset_map (Arena *arena, int width, int height)
{
  return (OffsetMap){ rlx_arena_alloc (arena, (size_t) width * (size_t) height, sizeof (Offset)),
    width };
}

static inline Offset *
offset_at (const OffsetMap *map, int x, int y)
{
  return map->data + y * map->stride + x;
}
