/* SPDX-License-Identifier: MIT */
/* The classes that count as things, by `select` and `invert`. */
#pragma once

#include "geometry/regions/background.h"

/* All zero at first. */
typedef struct {
  Background background;
  LabelSet chosen; /* in the last frame, before `invert` */
} Selector;

LabelSet rlx_selector_follow (Selector *selector, const Segmentation *segmentation);

/* Whether the classes must be told apart by colour, whatever `color` says. */
bool rlx_selection_needs_color (const RelaxSettings *settings);
