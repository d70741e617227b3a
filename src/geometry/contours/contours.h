/* SPDX-License-Identifier: MIT */
/* Links the edges of a drawing into lines of points. */
#pragma once

#include "analysis/drawing.h"
#include "geometry/geometry.h"
#include "scene/scene.h"

typedef struct ContourFinder ContourFinder;

ContourFinder *rlx_contour_finder_new (Arena *arena, const Compute *compute, const Scene *scene);

/* The result is valid until the next call. */
Geometry rlx_contours_find (ContourFinder *finder, const Drawing *drawing);
