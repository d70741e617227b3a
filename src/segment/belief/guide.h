/* SPDX-License-Identifier: MIT */
/* The coarse labels, as the prior that they make for pixels. A label's support at a pixel is its
 * share of the coarse sites nearby, weighted smoothly by distance. */
#pragma once

#include "scene/pyramid.h"
#include "segment/belief/graph.h"

#define GUIDE_REACH 2 /* coarse sites */
#define GUIDE_SIDE 8  /* the most sites that reach a macroblock, either way */
#define TAP_ONE 128
#define SUPPORT_ONE (TAP_ONE * TAP_ONE)

/* A label is surely flanked where two others each have this much more than a quarter of its
 * support. */
#define FLANKING_SUPPORT (SUPPORT_ONE / 16)

/* For a label that is surely flanked, each unit of excess slope counts as this many of distance,
 * which all but rules it out. */
#define HALO_GAIN 24

typedef struct {
  Scale scale;
  int width, height;
  ByteMap labels; /* with its rows extended */

  /* The weights of the sites from GUIDE_REACH before a block on. For each column of quads, that of
   * any set of columns of sites; for each quad, that of each row of them. */
  int16_t across[1 << GUIDE_SIDE][QUADS_ACROSS];
  int16_t down[GUIDE_SIDE][QUADS];
} Guide;

static inline const uint8_t *
guide_row (const Guide *guide, int y)
{
  return byte_row (&guide->labels, clamp_int (y, 0, guide->height - 1));
}
