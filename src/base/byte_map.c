/* SPDX-License-Identifier: MIT */
#include "base/byte_map.h"

ByteMap
rlx_byte_map_new (Arena *arena, int width, int height)
{
  const ptrdiff_t stride = round_up (width, ROW_ALIGN) + ROW_ALIGN;
  uint8_t *memory =
      rlx_arena_alloc (arena, (size_t) stride * (size_t) (height + 2) + 2 * ROW_ALIGN, 1);

  return (ByteMap){ memory ? memory + ROW_ALIGN + stride : NULL, stride };
}
