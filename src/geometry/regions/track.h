/* SPDX-License-Identifier: MIT */
/* What is remembered of one thing. */
#pragma once

#include <math.h>

#include "geometry/regions/blobs.h"

#define NO_TRACK (-1)
/* The share of a misplacement that is taken as a change of velocity. */
#define VELOCITY_EASING 0.5

typedef struct {
  uint64_t id;
  int age;
  int label;
  Body body;     /* as it last was on its own, moved to where it should be now */
  double radius; /* of a disc of the most area that it has had of late */

  double velocity[N_AXES]; /* pixels a frame */
  bool has_velocity;

  int steady_frames; /* for which it had kept its size when it was last on its own */
  int hidden_frames;
  int merged_frames; /* for which it has been in one blob with others, and not told from them */
  bool is_seen;      /* in this frame */
  bool predates_cut;
} Track;

static inline void
body_move (Body *body, Axis axis, double distance)
{
  body->centre[axis] += distance;
  body->low[axis] += distance;
  body->high[axis] += distance;
}

static inline void
track_correct (Track *track, Axis axis, double misplacement)
{
  body_move (&track->body, axis, misplacement);
  track->velocity[axis] += VELOCITY_EASING * misplacement;
}

/* Where a thing is going behind something or coming out, its centre lags and only one side moves
 * with it. So it is out of place by what both sides agree on. */
static inline double
misplacement (const Body *expected, const Body *seen, Axis axis)
{
  const double low = seen->low[axis] - expected->low[axis],
               high = seen->high[axis] - expected->high[axis];

  return fmin (fmax (0, fmin (low, high)), fmax (low, high));
}

/* From 0 for equal areas towards 1. */
static inline double
area_mismatch (const Body *a, const Body *b)
{
  return 1 - (double) min_int (a->area, b->area) / max_int (a->area, b->area);
}

/* Whether the picture ends at a body's low or high side, so that more of it may lie beyond. */
static inline bool
is_open_side (const Scene *scene, const Body *body, Axis axis, bool high)
{
  const Rect *bounds = &scene->roi.extent, *shown = &scene->bounds, *window = &scene->roi.window;
  const Band limits =
      axis == AXIS_X ? band_overlap ((Band){ bounds->x, bounds->x + bounds->width },
                           (Band){ window->x + shown->x, window->x + shown->x + shown->width })
                     : band_overlap ((Band){ bounds->y, bounds->y + bounds->height },
                           (Band){ window->y + shown->y, window->y + shown->y + shown->height });

  return high ? body->high[axis] >= limits.end : body->low[axis] <= limits.first;
}

static inline bool
is_cut_off (const Scene *scene, const Body *body)
{
  return is_open_side (scene, body, AXIS_X, false) || is_open_side (scene, body, AXIS_X, true) ||
         is_open_side (scene, body, AXIS_Y, false) || is_open_side (scene, body, AXIS_Y, true);
}
