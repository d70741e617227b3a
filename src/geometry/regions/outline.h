/* SPDX-License-Identifier: MIT */
/* The outer boundary of a component, along the sides of its pixels. */
#pragma once

#include <relax/relax.h>

#include "base/statistics.h"
#include "geometry/regions/runs.h"

/* Writes its corners clockwise, moved by `origin`. Returns how many, or 0 if they do not fit. */
int rlx_outline_trace (
    const RunTable *table, int root, Place origin, RelaxPoint *corners, int capacity);
