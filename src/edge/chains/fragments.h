/* SPDX-License-Identifier: MIT */
/* Chains of candidates. A chain is traced band by band, as fragments that are then joined. */
#pragma once

#include "edge/worklist.h"

#define LONGEST_STEP 2     /* samples, either way, from one point to the next */
#define SHORTEST_CHAIN 3   /* points */
#define LONGEST_CHAIN 8192 /* a longer one goes on as another */

#define PIXEL_SHIFT 8
#define PIXEL (1 << PIXEL_SHIFT) /* positions are whole numbers of these parts of one */
#define NORMAL_ONE 16384

/* A column for each field. Points follow each other with the brighter side on their right. */
typedef struct {
  int32_t *x, *y;  /* the centre of the first pixel is at 0; never beyond that of the last */
  int32_t *normal; /* towards the brighter side: x and y in NORMAL_ONEs, as two int16_t */
  float *octaves;  /* by which the point stands above its threshold */
  int32_t *marks;  /* see below */
} Points;

/* A point's marks are four bytes. From the lowest:
 * - its mark in a Drawing, which has only the label until it has been relaxed;
 * - its trace, with the same label: before relaxation what is remembered, and after it what is to
 * be;
 * - until then its clarity: from 0 at its threshold to 255 where it is plainly an edge;
 * - flags. */
#define TRACE_SHIFT 8
#define TRACE_RECORD 0x7c /* how much of an edge it has been of late; all ones for always */
#define TRACE_RECORD_STEP 0x04
#define TRACE_IS_EDGE 0x80
#define CLARITY_SHIFT 16
#define MARK_IS_STILL 0x1000000 /* it is remembered, and has not moved */
#define MARK_IS_NEW 0x2000000   /* nothing is remembered there */

/* The sample at one end of a fragment. */
typedef struct {
  int16_t x, y;
  uint8_t sector;
} Tip;

typedef struct Fragment Fragment;
typedef struct BandChains BandChains;

struct Fragment {
  const BandChains *band;
  Fragment *next;
  int first, count;
  Tip head, tail;
  bool follows; /* another fragment */
  bool is_listed;
};

typedef struct {
  Fragment **fragments;
  int count;
} FragmentList;

typedef enum {
  SIDE_TOP,
  SIDE_BOTTOM,
  N_SIDES,
} Side;

/* All that one band of one scale holds. */
struct BandChains {
  Scale scale;
  Band rows;   /* of samples */
  Band pixels; /* the rows that its lines can be drawn on */
  Points points;
  Fragment *fragments;
  int n_points, n_fragments;
  int most_points, most_fragments;
  /* The fragments with a head, or a tail, within a step of the next band. */
  FragmentList entering[N_SIDES], leaving[N_SIDES];
};

BandChains rlx_band_chains_new (Arena *arena, Scale scale, int width, Band rows);

void rlx_band_chains_empty (BandChains *band);

typedef struct {
  Fragment *first;
  int count;     /* of points */
  Scale scale;   /* below LINE_SCALES */
  Band rows;     /* of pixels; its points lie within them */
  bool is_blank; /* relaxation has settled that it is no edge anywhere */
  bool has_edges, leaves_trace;
} Chain;

typedef struct {
  Chain *chains; /* from the finest scale to the coarsest */
  int count;
} ChainList;

/* For a loop over chains that has come to `chain`. Each starts at a place of its own in memory. */
ALWAYS_INLINE void
prefetch_later_chain (const Chain *chain, const Chain *end)
{
  const int look_ahead = 4, bytes = 2 * CACHE_LINE_BYTES;

  if (end - chain > look_ahead) {
    const Fragment *part = chain[look_ahead].first;
    const Points *points = &part->band->points;

    prefetch_bytes (points->x + part->first, bytes);
    prefetch_bytes (points->y + part->first, bytes);
    prefetch_bytes (points->normal + part->first, bytes);
    prefetch_bytes (points->octaves + part->first, bytes);
    prefetch_bytes (points->marks + part->first, bytes);
  }
}
