/* SPDX-License-Identifier: MIT */
/* Labels the frame, coarse to fine, and keeps the result. */
#pragma once

#include "segment/belief/likelihood.h"

typedef struct Labeller Labeller;

Labeller *rlx_labeller_new (Arena *arena, const Compute *compute, const Scene *scene);

Effort rlx_labeller_run (Labeller *labeller, const Labelling *labelling);

/* The pixels that have each label. */
void rlx_labeller_count (const Labeller *labeller, int pixels[RELAX_MAX_CLASSES]);

const ByteMap *rlx_labeller_map (const Labeller *labeller, bool confidence);
