/* SPDX-License-Identifier: MIT */
/* Painting, on rows of bytes laid out as in the picture's plane. */
#pragma once

#include "base/simd/isa.h"
#include "input/format.h"
#include "render/painter.h"

/* For each byte of a plane's group, its value for each label. */
typedef struct {
  int group_bytes;
  uint8_t of_byte[MAX_GROUP_BYTES][RELAX_MAX_CLASSES];
} LabelTables;

/* Weights run from 0, which keeps the input, to 255. Both bytes of a word have the same one. */
typedef struct {
  const uint8_t *input, *color, *weight;
  uint8_t *output;
} BlendRows;

typedef struct {
  /* Makes `count` labels each from twice as many: the even and odd ones of the first row, and the
   * highest of each block of 2x2. The maps are padded to ROW_ALIGN. */
  void (*halve) (
      const uint8_t *const map[2], int count, uint8_t *even, uint8_t *odd, uint8_t *highest);

  /* Gives each of `count` pixels the highest label in its block, which spans all of these rows and
   * 1 << shift columns. */
  void (*share) (const uint8_t *const map[PAINT_ROWS], int count, int shift, uint8_t *highest);

  /* table[label % RELAX_MAX_CLASSES] for `count` labels, and on to a multiple of ROW_ALIGN. */
  void (*translate) (
      const uint8_t table[RELAX_MAX_CLASSES], const uint8_t *labels, int count, uint8_t *to);

  /* Makes `count` groups, each byte from its own row of labels. May run on to a multiple of
   * ROW_ALIGN, and write ROW_ALIGN bytes more. */
  void (*spread) (const LabelTables *tables, const uint8_t *const labels[MAX_GROUP_BYTES],
      int count, uint8_t *groups);

  /* `bytes` is a multiple of ROW_ALIGN. With `minds_alpha`, the input's colours count only as far
   * as they are opaque. */
  void (*blend) (const Format *format, bool minds_alpha, BlendRows rows, int bytes);
} PaintKernels;

ISA_DECLARE_KERNELS (PaintKernels, rlx_paint_kernels);
