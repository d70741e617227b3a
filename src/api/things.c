/* SPDX-License-Identifier: MIT */
#include "api/things.h"

void
rlx_things_leave_scene (Things *things)
{
  rlx_arena_clear (&things->memory);
  things->regions = NULL;
  things->contours = NULL;
  things->geometry = (Geometry){ 0 };
}

void
rlx_things_forget (Things *things)
{
  things->geometry = (Geometry){ 0 };
  if (things->tracker)
    rlx_tracker_forget (things->tracker);
}

void
rlx_things_clear (Things *things)
{
  rlx_things_leave_scene (things);
  rlx_arena_clear (&things->track_memory);
  things->tracker = NULL;
}

bool
rlx_things_prepare (Things *things, const Compute *compute, const Scene *scene, RelaxKind kind,
    const RelaxSettings *settings)
{
  const bool of_edges = kind == RELAX_KIND_EDGES;

  if (!(of_edges ? settings->contours : settings->regions)) {
    rlx_things_clear (things);
    return true;
  }
  if (of_edges && !things->contours)
    things->contours = rlx_contour_finder_new (&things->memory, compute, scene);
  if (!of_edges && !things->regions)
    things->regions = rlx_region_finder_new (&things->memory, compute, scene);
  if (!of_edges && !things->tracker)
    things->tracker = rlx_tracker_new (&things->track_memory, &things->last_id);
  if (!things->memory.failed && !things->track_memory.failed)
    return true;
  rlx_things_clear (things);
  return false;
}

void
rlx_things_find (Things *things, const Analyser *analyser, const void *state,
    const Request *request, bool wants_selection, const RelaxStats *stats)
{
  if (things->contours) {
    const Drawing drawing = analyser->drawing (state);

    things->geometry = rlx_contours_find (things->contours, &drawing);
  }
  if (things->regions || wants_selection) {
    const Segmentation segmentation = { request, request->scene, analyser->labels (state),
      analyser->shades (state), stats };

    things->selected = rlx_selector_follow (&things->selector, &segmentation);
    if (things->regions)
      things->geometry =
          rlx_regions_find (things->regions, things->tracker, &segmentation, things->selected);
  } else if (things->selector.background.classes) {
    things->selector = (Selector){ 0 };
  }
}
