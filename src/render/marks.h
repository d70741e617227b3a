/* SPDX-License-Identifier: MIT */
/* The boxes and ids of regions, drawn for the painter. */
#pragma once

#include "base/byte_map.h"
#include "geometry/geometry.h"
#include "scene/roi.h"

/* Some rows of the roi's window, as labels and as a Cover. Row 0 of each is the first of them. */
typedef struct {
  ByteMap labels, cover;
  Band rows;
} PaintBand;

void rlx_marks_draw (const PaintBand *band, const Roi *roi, const Geometry *geometry);
