/* SPDX-License-Identifier: MIT */
#include "edge/draw/sheet_kernels.h"

#include "base/simd/bits.h"
#include "base/simd/lanes.h"

static int
count_edges (const Sheet *sheet)
{
  const uint32_t *end = bit_word (&sheet->edges, 0, sheet->scene->height);
  int count = 0;

  for (const uint32_t *words = sheet->edges.words; words < end; words += 2) {
    uint64_t bits;

    memcpy (&bits, words, sizeof bits);
    count += count_bits (bits);
  }
  return count;
}

static void
show (const Sheet *sheet, RelaxOutput map, int y, uint8_t *row)
{
  const uint8_t *edges = (const uint8_t *) bit_word (&sheet->edges, 0, y),
                *doubts = (const uint8_t *) bit_word (&sheet->doubts, 0, y),
                *marks = byte_row (&sheet->marks, y);

  for (int x = 0, width = sheet->scene->width; x < width; x += LANES_8) {
    VecU8 value = load_bits_u8 (edges + x / 8);

    if (map == RELAX_OUTPUT_LABELS)
      value &= (load_u8 (marks + x) & LABEL_BITS) + 1;
    else if (map == RELAX_OUTPUT_PROBABILITY)
      value =
          (value | load_bits_u8 (doubts + x / 8)) & load_u8 (marks + x) & (UINT8_MAX & ~LABEL_BITS);
    store_u8 (row + x, value);
  }
}

const SheetKernels ISA_NAME (rlx_sheet_kernels) = { .count_edges = count_edges, .show = show };
