/* SPDX-License-Identifier: MIT */
/* Finds the black bars around a picture, which would otherwise pass for a scene without noise. */
#pragma once

#include "input/source.h"

typedef enum {
  SIDE_LEFT,
  SIDE_TOP,
  SIDE_RIGHT,
  SIDE_BOTTOM,
  SIDE_COUNT,
} Side;

/* All zero before the first frame. */
typedef struct {
  bool known;
  int depth[SIDE_COUNT];
  int frames_deeper[SIDE_COUNT];
} Bars;

/* Returns the image less its bars. */
Rect rlx_bars_follow (Bars *bars, const RelaxImage *image, const Levels *levels);
