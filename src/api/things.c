/* SPDX-License-Identifier: MIT */
#include "api/things.h"

void
rlx_things_leave_scene (Things *things)
{
  rlx_arena_clear (&things->memory);
  things->regions = NULL;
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
  if (kind != RELAX_KIND_SEGMENTS || !settings->regions) {
    rlx_things_clear (things);
    return true;
  }
  if (!things->regions) {
    things->regions = rlx_region_finder_new (&things->memory, compute, scene);
    things->selector = rlx_arena_alloc (&things->memory, 1, sizeof (Selector));
  }
  if (!things->tracker)
    things->tracker = rlx_tracker_new (&things->track_memory, &things->last_id);
  if (!things->memory.failed && !things->track_memory.failed)
    return true;
  rlx_things_clear (things);
  return false;
}

void
rlx_things_find (Things *things, const Analyser *analyser, const void *state,
    const Request *request, const RelaxStats *stats)
{
  if (things->regions) {
    const uint8_t *a = analyser->map_row (state, RELAX_OUTPUT_LABELS, 0, NULL),
                  *b = analyser->map_row (state, RELAX_OUTPUT_LABELS, 1, NULL);
    const Segmentation segmentation = { request, request->scene, { (uint8_t *) a, b - a },
      analyser->shades (state), stats };

    things->selected = rlx_selector_follow (things->selector, &segmentation);
    things->geometry =
        rlx_regions_find (things->regions, things->tracker, &segmentation, things->selected);
  }
}
