/* SPDX-License-Identifier: MIT */
/* Knows a page when it sees one, thin dark marks on a ground, and then evens out the ground: stains
 * have sharp rims, which no smooth light explains. Blocks as dark as the ink stay as they are. */
#pragma once

#include "segment/shading/light.h"

typedef struct PageFinder PageFinder;

PageFinder *rlx_page_finder_new (Arena *arena, Isa isa, const Scene *scene);

/* Adds to the light's flattening, or returns it as it is. */
Flattening rlx_page_follow (PageFinder *page, Flattening light, bool anew);
