/* SPDX-License-Identifier: MIT */
/* Searches every cell for small things that are plainly unlike all the large classes. */
#pragma once

#include "segment/classes/sampler.h"

typedef struct StandoutFinder StandoutFinder;

StandoutFinder *rlx_standout_finder_new (Arena *arena, const Compute *compute, const Scene *scene);

/* Returns how many there are: the boldest of each part of the frame, up to MAX_STANDOUTS. */
int rlx_standouts_find (StandoutFinder *finder, const Appearance *appearance, const Point *means,
    LabelSet large, float texture, Standout *standouts);
