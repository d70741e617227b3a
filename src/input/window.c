/* SPDX-License-Identifier: MIT */
#include "input/window.h"

#include <math.h>

#define CODES 65536
#define MAX_ZOOM 8             /* one code to a level */
#define PLAIN_SPAN (CODES / 4) /* wider data is not zoomed */
/* Keeps noise to a few levels, so that things too small for the survey are not clipped into it. */
#define MIN_GRAINS_IN_WINDOW 32
#define ZOOM_HYSTERESIS 2 /* steps of zoom that it takes to narrow the window */

static Extent
unite (Extent a, Extent b)
{
  return (Extent){ min_int (a.low, b.low), max_int (a.high, b.high), max_int (a.grain, b.grain) };
}

static int
zoom_for (Extent extent)
{
  const int span = extent.high - extent.low;
  const int with_headroom = max_int (span + span / 2, extent.grain * MIN_GRAINS_IN_WINDOW);
  int zoom = 0;

  while (span <= PLAIN_SPAN && zoom < MAX_ZOOM && CODES >> (zoom + 1) >= with_headroom)
    zoom++;
  return zoom;
}

static void
centre_on (Window *window, Extent extent)
{
  window->zoom = zoom_for (extent);

  const int size = CODES >> window->zoom;

  window->first = clamp_int ((extent.low + extent.high - size) / 2, 0, CODES - size);
}

static void
track (Window *window, Extent seen)
{
  const Extent earlier = unite (window->sweep, window->last_sweep);
  const int last = window->first + (CODES >> window->zoom) - 1;
  const bool fits = seen.low >= window->first && seen.high <= last;
  const bool new_scene = !fits && (seen.low > earlier.high || seen.high < earlier.low);

  if (!window->known || new_scene) {
    *window = (Window){ .known = true, .sweep = seen, .last_sweep = seen };
    centre_on (window, seen);
  } else {
    const Extent recent = unite (earlier, seen);

    if (!fits || zoom_for (recent) >= window->zoom + ZOOM_HYSTERESIS)
      centre_on (window, recent);
    if (window->phase == 0)
      window->last_sweep = window->sweep;
    window->sweep = window->phase == 0 ? seen : unite (window->sweep, seen);
  }
  window->phase = (window->phase + 1) % EXTENT_PHASES;
}

void
rlx_window_follow (Window *window, const RelaxImage *image, int16_t *spare, Levels *levels)
{
  Extent seen;

  if (rlx_extent_survey (image, levels, window->phase, spare, &seen))
    track (window, seen);
  else
    *window = (Window){ 0 };

  if (window->zoom > 0) {
    levels->gain = ldexpf ((float) (UNITS_WHITE - UNITS_BLACK) / (CODES - 1), window->zoom);
    levels->quantum = levels->gain;
    levels->offset = UNITS_BLACK - levels->gain * (float) window->first;
  }
}
