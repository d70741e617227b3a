/* SPDX-License-Identifier: MIT */
#include "input/code_window.h"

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
  return (Extent){ { min_int (a.codes.low, b.codes.low), max_int (a.codes.high, b.codes.high) },
    max_int (a.grain, b.grain) };
}

static int
zoom_for (Extent extent)
{
  const int span = extent.codes.high - extent.codes.low;
  const int with_headroom = max_int (span + span / 2, extent.grain * MIN_GRAINS_IN_WINDOW);
  int zoom = 0;

  while (span <= PLAIN_SPAN && zoom < MAX_ZOOM && CODES >> (zoom + 1) >= with_headroom)
    zoom++;
  return zoom;
}

static void
centre_on (CodeWindow *window, Extent extent)
{
  window->zoom = zoom_for (extent);

  const int size = CODES >> window->zoom;

  window->first = clamp_int ((extent.codes.low + extent.codes.high - size) / 2, 0, CODES - size);
}

static void
track (CodeWindow *window, Extent seen)
{
  const Extent earlier = unite (window->sweep, window->last_sweep);
  const int last = window->first + (CODES >> window->zoom) - 1;
  const bool fits = seen.codes.low >= window->first && seen.codes.high <= last;
  const bool new_scene =
      !fits && (seen.codes.low > earlier.codes.high || seen.codes.high < earlier.codes.low);

  if (!window->known || new_scene) {
    *window = (CodeWindow){ .known = true, .sweep = seen, .last_sweep = seen };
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

static void
stretch (Levels *levels, const CodeWindow *window)
{
  const int last = window->first + (CODES >> window->zoom) - 1;

  levels->gain = ldexpf ((float) (UNITS_WHITE - UNITS_BLACK) / (CODES - 1), window->zoom);
  levels->quantum = levels->gain;
  levels->offset = UNITS_BLACK - levels->gain * (float) window->first;
  levels->is_stretched = true;
  levels->window = (CodeRange){ window->first, last };
  /* One slope for any window, and gentle enough for the furthest code. */
  levels->low_gain = (float) UNITS_BLACK / CODES;
  levels->high_gain = (float) (UNITS_MAX - UNITS_WHITE) / CODES;
}

void
rlx_code_window_follow (CodeWindow *window, const RelaxImage *image, const RowBands *inside,
    CodeRange named, int16_t *spare, Levels *levels)
{
  Extent seen;

  if (rlx_extent_survey (image, inside, levels, window->phase, spare, &seen))
    track (window, unite (seen, (Extent){ .codes = named }));
  else
    *window = (CodeWindow){ 0 };
  if (window->zoom > 0)
    stretch (levels, window);
}
