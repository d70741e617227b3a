/* SPDX-License-Identifier: MIT */
/* How each output is made. */
#pragma once

#include "render/inks.h"

typedef enum {
  TARGET_NONE,    /* this kind has no such output */
  TARGET_MAP,     /* GRAY8, which the map is copied to */
  TARGET_ALPHA,   /* GRAY8 or a format with alpha, which is multiplied by the map */
  TARGET_PICTURE, /* in the input's format, and painted over it */
  TARGET_DRAWING, /* in any format, and painted from nothing */
  TARGET_LAYER,   /* likewise, in a format with alpha */
} TargetType;

typedef struct {
  TargetType target;
  RelaxOutput map;  /* what is copied or painted */
  PaintStyle style; /* for the targets that are painted */
} Recipe;

RelaxStatus rlx_target_check (const RelaxTarget *target, const RelaxImage *input, RelaxKind kind);

/* For a target that has passed the check. */
const Recipe *rlx_recipe_of (const RelaxTarget *target, RelaxKind kind);

static inline bool
draws_wide_lines (const Recipe *recipe, const RelaxSettings *settings)
{
  return recipe->map == RELAX_OUTPUT_EDGES && settings->line_width > 1;
}
