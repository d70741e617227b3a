/* SPDX-License-Identifier: MIT */
/* The conversions to working units that need more shuffling or prefetching than ORC does well. */
#pragma once

#include "base/simd/isa.h"
#include "input/format.h"

#define WEIGHT_BITS 8 /* of fraction */

/* Units for each step of each byte of an RGB pixel. */
typedef struct {
  int16_t of_byte[4];
  int16_t offset;
} RgbWeights;

/* units = offset + (word * gain >> 16), with the sample at the top of the word. */
typedef struct {
  uint16_t gain;
  int16_t offset;
} WordScale;

/* The two rows whose mean is wanted, in each of up to two planes. */
typedef struct {
  const uint8_t *plane[2][2];
} ChromaRows;

typedef struct {
  void (*bytes) (WordScale scale, const uint8_t *row, int count, int16_t *units);

  /* For the rest, each count is a multiple of ROW_ALIGN. */
  void (*rgb_luma) (const Format *format, const RgbWeights *weights, const uint8_t *row, int count,
      int16_t *luma);
  void (*rgb_chroma) (const Format *format, const RgbWeights weights[2], const ChromaRows *rows,
      int count, int16_t *cb, int16_t *cr);
  void (*yuv_chroma) (const Format *format, WordScale scale, const ChromaRows *rows, int count,
      int16_t *cb, int16_t *cr);
} ReadKernels;

ISA_DECLARE_KERNELS (ReadKernels, rlx_read_kernels);
