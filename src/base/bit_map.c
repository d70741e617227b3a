/* SPDX-License-Identifier: MIT */
#include "base/bit_map.h"

#define GAP_WORDS 2

BitMap
rlx_bit_map_new (Arena *arena, int width, int height)
{
  const ptrdiff_t stride = round_up (width, ROW_ALIGN) / BIT_WORD_PIXELS + GAP_WORDS;
  uint32_t *words =
      rlx_arena_alloc (arena, (size_t) stride * (size_t) (height + 2) + GAP_WORDS, sizeof *words);

  return (BitMap){ words ? words + GAP_WORDS + stride : NULL, stride };
}
