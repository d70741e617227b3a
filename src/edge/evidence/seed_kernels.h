/* SPDX-License-Identifier: MIT */
/* The vector loops from the running mean to seeds. Every row is indexed by its plane's columns. */
#pragma once

#include "edge/evidence/tuning.h"
#include "edge/maps.h"

#define RING_ROWS 4 /* three are needed, but a power of two wraps faster */

/* Pixels that each stage covers beyond a span, for the next stage's sake. Spans are two tiles
 * apart, so what one leaves in the rings is still there for the span below it. */
#define SPAN_MARGIN 16

/* One worker's rings of rows. */
typedef struct {
  Plane spare; /* two rows */
  Plane blurred[MAX_PLANES];
  /* The sizes of the chroma gradient's two parts, at the frame's width. The lowest bit is set
   * where the picture gets bluer that way. */
  Plane chroma_across, chroma_down;
  Plane across, down, size;
  Plane prior; /* the last probability of an edge where the picture is still, otherwise 0 */
} SeedRings;

typedef struct {
  const Scene *scene;
  const Tuning *tuning;
  /* For each plane, its mean's rows, with the first and last repeated as far as a blur reaches. */
  const int16_t *const *mean_rows[MAX_PLANES];
  const ByteMap *prior; /* may be NULL */
  const ByteMap *seeds;
  const Plane *gains; /* for the row of tiles at hand */
  const SeedRings *rings;
} SeedWork;

typedef struct {
  /* Seeds a span of one row of tiles. `resume` says that the same columns of the row above were
   * seeded last. */
  void (*seed) (const SeedWork *work, Band rows, Span span, bool resume);
} SeedKernels;

ISA_DECLARE_KERNELS (SeedKernels, rlx_seed_kernels);
