/* SPDX-License-Identifier: MIT */
/* How likely a person is to draw an outline at each place in the scene. See docs/outlines.md. */
#pragma once

#include "edge/evidence/outlines/net.h"
#include "scene/scene.h"

typedef struct {
  /* In steps of 1 / LOG_ODDS_ONE, and within 32 of zero. It has the size of the scene's
   * picture at `scale`, and its rows are extended. */
  Plane log_odds;
  Scale scale; /* a half up to 1024x576, a quarter at 720p and 1080p, an eighth at 4K */

  const Scene *scene;
  Net *net;
  int n_rests; /* frames since the map was made; negative before the first */
} Outlines;

/* The caller checks the arena. */
Outlines rlx_outlines_new (Arena *arena, const Compute *compute, const Scene *scene);

/* Call it for every frame. Returns false if the scene is at rest and the last map stands; otherwise
 * makes the whole map again. */
bool rlx_outlines_update (Outlines *outlines);

/* What the net is shown of a scene. The trainer calls this too. */
NetPicture rlx_outlines_picture (const Scene *scene);
