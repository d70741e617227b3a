/* SPDX-License-Identifier: MIT */
#include "segment/classes/histogram.h"

#include <math.h>
#include <string.h>

/* Bins to a standard deviation of the picture. In grey they are cheap; in colour their number
 * grows with the cube, but classes lie further apart. */
#define GREY_BINS_PER_CLASS 6
#define MOST_GREY_BINS 64
#define COLOUR_BINS 5
/* Finer bins than this resolve nothing, and a plane's bins then fit the bits it has in a key. */
#define FINEST_BIN (UNITS_PER_LEVEL / 4.0f)
#define KEY_BITS 10
#define HASH_MULTIPLIER 2654435761u /* 2^32 over the golden ratio */
/* Bins are kept for three grades of doubt, which part at one and at this many class variances. */
#define LOOSE_SPREADS 9
/* A bin's cap in variances of the picture. It is loose, so that a small warm animal or a particle
 * earns a class. But pure white and black are mostly captions and glare, which should not. */
#define CAP_VARIANCES 64.0f
#define CLIPPED_CAP_VARIANCES 1.5f
#define CLIPPING_MARGIN (2.0f * UNITS_PER_LEVEL)
/* The spread only sets scales, so every few samples will do. */
#define SPREAD_STRIDE 3

static float
measure_variance (const Samples *samples)
{
  const int stride = samples->count == MAX_SAMPLES ? SPREAD_STRIDE : 1;
  const Point *origin = &samples->at[0].value;
  Point mean = { { 0 } };
  float squares = 0, count = 0;

  for (const Sample *sample = samples->at; sample < samples->at + samples->count;
       sample += stride) {
    for (int plane = 0; plane < MAX_PLANES; plane++)
      mean.plane[plane] += sample->value.plane[plane] - origin->plane[plane];
    squares += squared_distance (&sample->value, origin) - sample->doubt;
    count++;
  }
  return fmaxf ((squares - squared_distance (&mean, &(Point){ { 0 } }) / count) / count,
      FINEST_BIN * FINEST_BIN);
}

static inline int
find_bin (Histogram *histogram, uint32_t key)
{
  uint32_t slot = (key * HASH_MULTIPLIER >> 16) % HISTOGRAM_SLOTS;
  int bin;

  for (; histogram->slots[slot]; slot = (slot + 1) % HISTOGRAM_SLOTS) {
    if (histogram->keys[histogram->slots[slot] - 1] == key)
      return histogram->slots[slot] - 1;
  }
  bin = histogram->n_bins++;
  histogram->slots[slot] = (uint16_t) histogram->n_bins;
  histogram->keys[bin] = key;
  for (int plane = 0; plane < MAX_PLANES; plane++)
    histogram->value[plane][bin] = 0;
  histogram->weight[bin] = histogram->count[bin] = histogram->doubt[bin] = histogram->grain[bin] =
      0;
  return bin;
}

static inline __attribute__ ((always_inline)) void
add_samples (
    Histogram *histogram, const Samples *samples, int n_planes, float per_unit, float spread)
{
  for (const Sample *sample = samples->at; sample < samples->at + samples->count; sample++) {
    const float weight = spread / (spread + sample->doubt);

    /* Sure samples are kept apart from loose ones, which would excuse them. */
    uint32_t key = (sample->doubt > spread) + (sample->doubt > LOOSE_SPREADS * spread);
    int bin;

    for (int plane = 0; plane < n_planes; plane++)
      key = (key << KEY_BITS) + (uint32_t) (int) (sample->value.plane[plane] * per_unit);
    bin = find_bin (histogram, key);
    for (int plane = 0; plane < n_planes; plane++)
      histogram->value[plane][bin] += weight * sample->value.plane[plane];
    histogram->weight[bin] += weight;
    histogram->count[bin]++;
    histogram->doubt[bin] += weight * sample->doubt;

    histogram->grain[bin] += sample->grain;
  }
}

static bool
is_clipped (float luma)
{
  return fabsf (luma - UNITS_BLACK) < CLIPPING_MARGIN ||
         fabsf (luma - UNITS_WHITE) < CLIPPING_MARGIN;
}

void
rlx_histogram_fill (Histogram *histogram, const Samples *samples, int n_planes, int n_classes)
{
  const float variance = measure_variance (samples);
  const int bins =
      n_planes > 1 ? COLOUR_BINS : min_int (GREY_BINS_PER_CLASS * n_classes, MOST_GREY_BINS);
  const float per_unit = 1 / fmaxf (sqrtf (variance) / (float) bins, FINEST_BIN);
  /* What a class would spread over if they shared the range evenly. A sample's doubt matters only
   * when it is not small beside this. */
  const float spread = variance / (float) (n_classes * n_classes);

  histogram->n_planes = n_planes;
  histogram->n_bins = 0;
  histogram->n_samples = samples->count;
  histogram->variance = variance;
  memset (histogram->slots, 0, sizeof histogram->slots);
  if (n_planes == 1)
    add_samples (histogram, samples, 1, per_unit, spread);
  else
    add_samples (histogram, samples, MAX_PLANES, per_unit, spread);

  for (int bin = 0; bin < histogram->n_bins; bin++) {
    for (int plane = 0; plane < n_planes; plane++)
      histogram->value[plane][bin] /= histogram->weight[bin];
    histogram->doubt[bin] /= histogram->weight[bin];

    histogram->grain[bin] /= histogram->count[bin];
    histogram->cap[bin] =
        variance * (is_clipped (histogram->value[0][bin]) ? CLIPPED_CAP_VARIANCES : CAP_VARIANCES);
  }
}
