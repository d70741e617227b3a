/* SPDX-License-Identifier: MIT */
/* Labels the frame block by block, and keeps the result. */
#pragma once

#include "segment/belief/solver.h"

typedef struct Labeller Labeller;

typedef struct {
  const Likelihood *likelihood;
  int iterations;
  bool all_due;    /* the classes have changed, so no earlier result stands */
  bool holds_past; /* the last frame's labels belong to this stream */
  bool wants_confidence;
} Labelling;

typedef struct {
  Effort effort;
  int64_t pixels[RELAX_MAX_CLASSES];
} Tally;

Labeller *rlx_labeller_new (Arena *arena, const Compute *compute, const Scene *scene, int n_labels);

void rlx_labeller_run (Labeller *labeller, const Labelling *labelling, Tally *tally);

const uint8_t *rlx_labeller_row (const Labeller *labeller, bool confidence, int y);
