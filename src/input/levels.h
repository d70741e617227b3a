/* SPDX-License-Identifier: MIT */
/* How the input's sample values of intensity map to working units. */
#pragma once

#include <relax/relax.h>

#include "base/plane.h"

/* What shows through transparency. No picture is this bright, so every cut-out has a rim. */
#define UNITS_BACKDROP (UNITS_WHITE + 64 * UNITS_PER_LEVEL)

/* From `low` to `high`; empty if they are the other way round. */
typedef struct {
  int low, high;
} CodeRange;

#define NO_CODES ((CodeRange){ UINT16_MAX, 0 })

/* units = offset + gain * sample. */
typedef struct {
  float gain, offset;
  /* The least difference that the input can be trusted to show, in units: a level, or one code of
   * 16-bit input whose narrow range is stretched. Every floor on a threshold is counted in it. */
  float quantum;
  RelaxMatrix matrix; /* never the default */

  /* If the range is stretched, the line holds only within `window`. The codes on either side are
   * squeezed into the units that are left, at these gains. */
  bool is_stretched;
  CodeRange window;
  float low_gain, high_gain;
} Levels;

/* A change of brightness: after = offset + gain * before, in working units. */
typedef struct {
  float gain, offset;
} Exposure;

#define SAME_EXPOSURE ((Exposure){ 1, 0 })

static inline float
levels_to_units (const Levels *levels, float sample)
{
  const float within = levels->is_stretched ? clamp_float (sample, (float) levels->window.low,
                                                  (float) levels->window.high)
                                            : sample;

  return levels->offset + levels->gain * within +
         (sample - within) * (sample < within ? levels->low_gain : levels->high_gain);
}

static inline float
levels_to_sample (const Levels *levels, float units)
{
  const float sample = (units - levels->offset) / levels->gain;
  const float within = levels->is_stretched ? clamp_float (sample, (float) levels->window.low,
                                                  (float) levels->window.high)
                                            : sample;

  return sample == within ? sample
                          : within + (sample - within) * levels->gain /
                                         (sample < within ? levels->low_gain : levels->high_gain);
}

/* Exact within both windows. */
static inline Exposure
levels_change (const Levels *from, const Levels *to)
{
  return (Exposure){ to->gain / from->gain, to->offset - from->offset * to->gain / from->gain };
}

static inline bool
exposure_changes (Exposure exposure)
{
  return exposure.gain != 1 || exposure.offset != 0;
}

static inline float
exposure_apply (Exposure exposure, float units)
{
  return exposure.offset + exposure.gain * units;
}

static inline Exposure
exposure_then (Exposure first, Exposure second)
{
  return (Exposure){ first.gain * second.gain, exposure_apply (second, first.offset) };
}
