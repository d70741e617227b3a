/* SPDX-License-Identifier: MIT */
/* From a label map to regions: finds them, follows them, and draws their outlines. */
#pragma once

#include "geometry/regions/tracks.h"

typedef struct RegionFinder RegionFinder;

RegionFinder *rlx_region_finder_new (Arena *arena, const Compute *compute, const Scene *scene);

/* The result lasts until the next call. */
Geometry rlx_regions_find (
    RegionFinder *finder, Tracker *tracker, const Segmentation *segmentation, LabelSet selected);
