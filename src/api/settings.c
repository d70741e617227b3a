/* SPDX-License-Identifier: MIT */
#include "api/settings.h"

#include <string.h>

void
relax_settings_init (RelaxSettings *settings, RelaxKind kind)
{
  const bool edges = kind == RELAX_KIND_EDGES;

  if (!settings)
    return;
  *settings = (RelaxSettings){
    .p_e = edges ? 0.03 : 0.15,
    .iterations = edges ? 10 : 8,
    .warm_start = true,
    .sensitivity = 0.5,
    .overlay_color = 0xff00ff00,
    .classes = 4,
    .min_area = 16,
    .line_width = 1,
  };
}

/* False for NaN. */
static bool
is_within (double value, double low, double high)
{
  return value >= low && value <= high;
}

/* Anything there is a setting of a later release, which this one would silently ignore. */
static bool
uses_spare_room (const RelaxSettings *settings)
{
  static const RelaxSettings blank;

  return memcmp (settings->reserved, blank.reserved, sizeof blank.reserved) != 0;
}

static bool
is_valid_roi (const RelaxRoi *roi)
{
  int n_points = 0;

  if (!is_within (roi->n_shapes, 0, RELAX_MAX_ROI_SHAPES))
    return false;
  for (int shape = 0; shape < roi->n_shapes; shape++) {
    n_points += roi->n_points[shape];
    if (roi->n_points[shape] < 2 || n_points > RELAX_MAX_ROI_POINTS)
      return false;
  }
  for (int i = 0; i < n_points; i++) {
    if (!is_within (roi->points[i].x, -RELAX_MAX_COORDINATE, RELAX_MAX_COORDINATE) ||
        !is_within (roi->points[i].y, -RELAX_MAX_COORDINATE, RELAX_MAX_COORDINATE))
      return false;
  }
  return true;
}

bool
rlx_settings_are_valid (const RelaxSettings *settings)
{
  if (uses_spare_room (settings) || !is_within (settings->n_means, 0, RELAX_MAX_CLASSES))
    return false;
  for (int i = 0; i < settings->n_means; i++) {
    if (!settings->means[i].is_color && !is_within (settings->means[i].grey, 0, RELAX_MAX_SAMPLE))
      return false;
  }
  return is_within (settings->p_e, RELAX_MIN_P_E, RELAX_MAX_P_E) &&
         is_within (settings->iterations, 0, RELAX_MAX_ITERATIONS) &&
         is_within (settings->sigma, 0, RELAX_MAX_SAMPLE) &&
         is_within (settings->n_threads, 0, RELAX_MAX_THREADS) &&
         is_within (settings->sensitivity, 0, 1) &&
         is_within (settings->evidence, 0, RELAX_EVIDENCE_OUTLINES) &&
         is_within (settings->update, 0, RELAX_UPDATE_KITTLER_HANCOCK_EXTENDED) &&
         is_within (settings->model, 0, RELAX_MODEL_LEVELS) &&
         is_within (settings->transfer, 0, RELAX_TRANSFER_HLG) &&
         is_within (settings->select, 0, RELAX_SELECT_COLOR) && settings->min_area >= 0 &&
         is_within (settings->line_width, 1, RELAX_MAX_LINE_WIDTH) &&
         is_within (settings->max_blur, 0, RELAX_MAX_BLUR) && is_valid_roi (&settings->roi) &&
         is_within (settings->classes, RELAX_MIN_CLASSES, RELAX_MAX_CLASSES);
}
