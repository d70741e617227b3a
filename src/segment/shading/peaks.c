/* SPDX-License-Identifier: MIT */
#include "segment/shading/peaks.h"

#include <math.h>

#include "base/plane.h"

#define BINS 2048
#define BINS_PER_SIGMA 2.5f
#define BLUR_REACH 5

/* A Gaussian of two bins. */
static const float blur[BLUR_REACH + 1] = { 1, 0.882f, 0.607f, 0.325f, 0.135f, 0.044f };

typedef struct {
  int first, end; /* of the bins that hold anything */
  float count[BINS + 2 * BLUR_REACH];
  float density[BINS], lean[BINS]; /* the blurred count, and its first moment in bins */
  int16_t bin_of[GRID_SIDE * MOST_GRID_STRIDE];
} Peaks;

static void
find_peaks (const LightGrid *grid, const Observation *seen, const GridValues *light, Peaks *peaks)
{
  const float per_nat = BINS_PER_SIGMA / seen->sigma, top = logf (UNITS_MAX);
  const float *count = peaks->count + BLUR_REACH;
  int first = BINS, last = 0;

  /* Bins count down from the brightest value, and the darkest share the last. */
  for (int i = 0; i < grid_size (grid); i++) {
    const int bin =
        clamp_int ((int) ((top - seen->brightness.at[i] + light->at[i]) * per_nat), 0, BINS - 1);

    peaks->bin_of[i] = (int16_t) bin;
    first = min_int (first, bin);
    last = max_int (last, bin);
  }
  for (int bin = first; bin <= last + 2 * BLUR_REACH; bin++)
    peaks->count[bin] = 0;
  for (int i = 0; i < grid_size (grid); i++)
    peaks->count[peaks->bin_of[i] + BLUR_REACH] += seen->usable.at[i];
  for (int bin = first; bin <= last; bin++) {
    float density = count[bin], lean = 0;

    for (int away = 1; away <= BLUR_REACH; away++) {
      density += blur[away] * (count[bin + away] + count[bin - away]);
      lean += blur[away] * (float) away * (count[bin + away] - count[bin - away]);
    }
    peaks->density[bin] = density;
    peaks->lean[bin] = lean;
  }
  peaks->first = first;
  peaks->end = last + 1;
}

float
rlx_peaks_entropy (const LightGrid *grid, const Observation *seen, const GridValues *light)
{
  float total = 0, sum = 0;
  Peaks peaks;

  find_peaks (grid, seen, light, &peaks);
  for (int bin = peaks.first; bin < peaks.end; bin++) {
    const float count = peaks.count[bin + BLUR_REACH];

    total += count;
    sum += count > 0 ? count * logf (peaks.density[bin]) : 0;
  }
  return total > 0 ? logf (total) - sum / total : 0;
}

void
rlx_peaks_offsets (
    const LightGrid *grid, const Observation *seen, const GridValues *light, GridValues *offsets)
{
  Peaks peaks;

  find_peaks (grid, seen, light, &peaks);
  for (int bin = peaks.first; bin < peaks.end; bin++)
    peaks.lean[bin] *= seen->sigma / BINS_PER_SIGMA / max_float (peaks.density[bin], 1);
  for (int i = 0; i < grid_size (grid); i++)
    offsets->at[i] = peaks.lean[peaks.bin_of[i]];
}
