/* SPDX-License-Identifier: MIT */
/* Finds the labels that each macroblock of pixels could take. Most have one, and need no more work:
 * those inside a region of the coarse map that no pixel contradicts. */
#pragma once

#include "segment/belief/evidence_kernels.h"

#define STRIP_BLOCKS 64

/* Up to STRIP_BLOCKS blocks side by side, from a multiple of that on. */
typedef struct {
  const Sites *sites;
  const Plane *sigma, *texture;
  int x, y, n_blocks; /* in blocks */
  uint64_t due;       /* a bit for each */
} BlockStrip;

typedef struct {
  uint16_t of[RELAX_MAX_CLASSES];
} LabelCounts;

typedef struct {
  /* The blocks that have a cell which is not remembered. */
  uint64_t (*find_changed) (const BlockStrip *strip);

  /* Writes the weights of the blocks that are due, and their candidates; the others have none. */
  void (*screen) (const BlockStrip *strip, LabelSet candidates[STRIP_BLOCKS]);

  /* How many pixels have each of `labels`, in an area of up to a block's height that has
   * no others. `counts` has the area's last ones. */
  void (*count) (const ByteMap *map, Rect area, LabelSet labels, LabelCounts *counts);
} ScreenKernels;

ISA_DECLARE_KERNELS (ScreenKernels, rlx_screen_kernels);
