/* SPDX-License-Identifier: MIT */
/* Reading pixels of four channels, alpha among them: 8 or 16 bits each, YUV or RGB. */
#pragma once

#include "input/levels.h"
#include "input/read_kernels.h"

typedef struct {
  WordScale luma, chroma; /* R, G and B are scaled as luma is */
  /* The parts that R - G and B - G play in luma, Cb and Cr, in 32768ths. */
  int16_t of_red[MAX_PLANES], of_blue[MAX_PLANES];
} ChannelScales;

/* Each count is a multiple of ROW_ALIGN. */
typedef struct {
  bool (*is_opaque) (const Format *format, const uint8_t *row, int count);
  /* As if it were opaque. */
  void (*luma) (const Format *format, const ChannelScales *scales, const uint8_t *row, int count,
      int16_t *luma);
  void (*show_backdrop) (const Format *format, const uint8_t *row, int count, int16_t *luma);
  /* Of `count` blocks of 2x2 pixels, over the backdrop. */
  void (*chroma) (const Format *format, const ChannelScales *scales, const uint8_t *const rows[2],
      int count, int16_t *cb, int16_t *cr);
} ChannelKernels;

ISA_DECLARE_KERNELS (ChannelKernels, rlx_channel_kernels);
