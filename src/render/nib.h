/* SPDX-License-Identifier: MIT */
/* A round pen, ready to be stamped at any eighth of a pixel. */
#pragma once

#include "render/inks.h"

#define NIB_PHASES 8
#define NIB_CHUNK 16 /* bytes that are stamped at once */
#define NIB_ALIGN 8  /* where chunks start, so that most stamps of a line rewrite the same ones */
#define MOST_NIB_SIDE ((int) RELAX_MAX_LINE_WIDTH + 2)
#define NIB_STRIDE (NIB_ALIGN + 2 * NIB_CHUNK)

typedef struct {
  float width;
  int reach; /* a stamp spans twice this many pixels, from this less one before its centre */
  bool fills_diagonals; /* stamps a diagonal apart would leave a notch between them */
  /* Covers. Rows start with NIB_ALIGN blanks, and each phase has `2 * reach` of them. */
  uint8_t rows[NIB_PHASES * NIB_PHASES * MOST_NIB_SIDE][NIB_STRIDE];
} Nib;

/* Costs nothing if the width is the one that it has. */
void rlx_nib_cut (Nib *nib, float width);
