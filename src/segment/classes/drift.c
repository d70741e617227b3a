/* SPDX-License-Identifier: MIT */
#include "segment/classes/drift.h"

#include "base/statistics.h"

/* This share of the probes must have moved one way, by this share of their brightness. No more than
 * the last is a drift and not a thing. */
#define AGREEING 0.75f
#define LEAST_DRIFT 0.01f
#define MOST_DRIFT 0.15f
#define ANCHOR_FRAMES 16 /* over which a slow drift can add up */

float
rlx_drift_measure (Drift *drift, const Scene *scene, bool anew)
{
  const Plane *blocks = &scene->picture.at[SCALE_SIXTEENTH][0];
  const float least = scene->levels.quantum;
  float now[DRIFT_PROBES], gains[DRIFT_PROBES], gain = 1;
  int risen = 0, fallen = 0;

  for (int i = 0; i < DRIFT_PROBES; i++) {
    const Place at = scene_scatter (scene, i, DRIFT_PROBES);

    now[i] =
        (float) plane_row (blocks, at.y >> SCALE_SIXTEENTH)[at.x >> SCALE_SIXTEENTH] - UNITS_BLACK;
    drift->anchors[i] =
        exposure_apply (scene->exposure, drift->anchors[i] + UNITS_BLACK) - UNITS_BLACK;
    gains[i] = max_float (now[i], least) / max_float (drift->anchors[i], least);
    risen += gains[i] > 1 + LEAST_DRIFT && gains[i] < 1 + MOST_DRIFT;
    fallen += gains[i] < 1 - LEAST_DRIFT && gains[i] > 1 - MOST_DRIFT;
  }
  if (!anew && (float) max_int (risen, fallen) > AGREEING * DRIFT_PROBES)
    gain = rlx_quantile (gains, DRIFT_PROBES, 0.5f);
  drift->age = anew || gain != 1 ? 0 : (drift->age + 1) % ANCHOR_FRAMES;
  for (int i = 0; i < DRIFT_PROBES && drift->age == 0; i++)
    drift->anchors[i] = now[i];
  return gain;
}
