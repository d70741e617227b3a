/* SPDX-License-Identifier: MIT */
#include "render/recipes.h"

#include "input/format.h"

#define N_OUTPUTS (RELAX_OUTPUT_LINES + 1)

static const Recipe edge_recipes[N_OUTPUTS] = {
  [RELAX_OUTPUT_LABELS] = { TARGET_MAP, .map = RELAX_OUTPUT_LABELS },
  [RELAX_OUTPUT_EDGES] = { TARGET_MAP, .map = RELAX_OUTPUT_EDGES },
  [RELAX_OUTPUT_PROBABILITY] = { TARGET_MAP, .map = RELAX_OUTPUT_PROBABILITY },
  [RELAX_OUTPUT_OVERLAY] = { TARGET_PICTURE, RELAX_OUTPUT_EDGES, PAINT_EDGES },
  [RELAX_OUTPUT_MASK] = { TARGET_PICTURE, RELAX_OUTPUT_EDGES, PAINT_MASK },
  [RELAX_OUTPUT_COLORS] = { TARGET_DRAWING, RELAX_OUTPUT_LABELS, PAINT_COLORS },
  [RELAX_OUTPUT_LINES] = { TARGET_LAYER, RELAX_OUTPUT_EDGES, PAINT_LINES },
};

static const Recipe segment_recipes[N_OUTPUTS] = {
  [RELAX_OUTPUT_LABELS] = { TARGET_MAP, .map = RELAX_OUTPUT_LABELS },
  [RELAX_OUTPUT_CONFIDENCE] = { TARGET_MAP, .map = RELAX_OUTPUT_CONFIDENCE },
  [RELAX_OUTPUT_OVERLAY] = { TARGET_PICTURE, RELAX_OUTPUT_LABELS, PAINT_TINTS },
  [RELAX_OUTPUT_MEAN] = { TARGET_PICTURE, RELAX_OUTPUT_LABELS, PAINT_MEANS },
  [RELAX_OUTPUT_COLORS] = { TARGET_DRAWING, RELAX_OUTPUT_LABELS, PAINT_COLORS },
  [RELAX_OUTPUT_MATTE] = { TARGET_MAP, .map = RELAX_OUTPUT_MATTE },
  [RELAX_OUTPUT_CUTOUT] = { TARGET_ALPHA, .map = RELAX_OUTPUT_MATTE },
};

const Recipe *
rlx_recipe_of (const RelaxTarget *target, RelaxKind kind)
{
  return &(kind == RELAX_KIND_EDGES ? edge_recipes : segment_recipes)[target->output];
}

static bool
takes_format (TargetType target, RelaxFormat format, const RelaxImage *input)
{
  switch (target) {
    case TARGET_MAP:
      return format == RELAX_FORMAT_GRAY8;
    case TARGET_ALPHA:
      return format == RELAX_FORMAT_GRAY8 || rlx_format (format)->has_alpha;
    case TARGET_PICTURE:
      return format == input->format;
    case TARGET_LAYER:
      return rlx_format (format)->has_alpha;
    default:
      return target == TARGET_DRAWING;
  }
}

RelaxStatus
rlx_target_check (const RelaxTarget *target, const RelaxImage *input, RelaxKind kind)
{
  const RelaxImage *image = &target->image;

  if ((unsigned) target->output >= N_OUTPUTS || (unsigned) image->format >= RELAX_FORMAT_COUNT ||
      image->width != input->width || image->height != input->height ||
      !takes_format (rlx_recipe_of (target, kind)->target, image->format, input))
    return RELAX_ERROR_ARGUMENT;
  return rlx_image_check (image);
}
