/* SPDX-License-Identifier: MIT */
/* Where each scale has lines: what a coarser scale must keep clear of, and the next frame's prior.
 */
#pragma once

#include "edge/chains/fragments.h"

typedef struct {
  const Scene *scene;
  /* For each 2x2 samples of the scale, the trace of an edge there, or else the strongest. */
  ByteMap of[LINE_SCALES];
  /* TRACE_IS_EDGE is set for each sample of the scale that holds an edge of a finer one. */
  ByteMap covered[LINE_SCALES];
} Trails;

Trails rlx_trails_new (Arena *arena, const Scene *scene);

/* Replaces the trails in an area by those of the relaxed chains. */
void rlx_trails_lay (const Trails *trails, const Area *area, const ChainList *list);

void rlx_trails_prefetch (const Trails *trails, const Strip *strip);

/* Clears each searched cell of a strip that had a line, which is moved along. */
void rlx_trails_clear_under (const Trails *trails, const Strip *strip, const Plane *cells);

/* Whether a finer line runs beside a point of a coarser scale. The point is then that line again,
 * or the blur of it. */
static inline bool
is_covered (const ByteMap *covered, Scale scale, int x, int y, bool upright)
{
  const int shift = (int) scale + PIXEL_SHIFT, half = 1 << (shift - 1);
  /* The two samples on either side of the point. */
  const int column = upright ? ((x + PIXEL / 2 + half) >> shift) - 2 : (x + PIXEL / 2) >> shift;
  const int row = upright ? (y + PIXEL / 2) >> shift : ((y + PIXEL / 2 + half) >> shift) - 2;
  const uint8_t *first = byte_row (covered, row) + column;
  const ptrdiff_t step = upright ? 1 : covered->stride;

  return (first[0] | first[step] | first[2 * step] | first[3 * step]) & TRACE_IS_EDGE;
}
