/* SPDX-License-Identifier: MIT */
#include "segment/classes/histogram.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "segment/shading/boost.h"

/* Bins to a standard deviation of the picture. In grey they are cheap; in colour their number
 * grows with the cube, but classes lie further apart. */
#define GREY_BINS_PER_CLASS 6
#define MOST_GREY_BINS 64
#define COLOUR_BINS 5
#define FINEST_BIN 0.25f /* quanta; finer ones resolve nothing */
#define KEY_BITS 10      /* for each plane of colour; bins that far apart are few, and may share */
/* Bins are kept for three grades of noise, which part at one and at this many class variances. */
#define LOOSE_SPREADS 9
/* Noise explains a sample within this many of its sigmas from a centre. So there is no gain in
 * splitting a peak, and a small class is worth more than half a large one. */
#define EXPLAINED_SIGMAS 2.5f
/* Pure white and black are mostly captions and glare, and no measure of anything. They are charged
 * as if no further from a class than 0.7 of the picture's standard deviation, or this
 * many quanta. */
#define CLIPPED_DISTANCE 24
#define CLIPPING_MARGIN 2 /* quanta */
/* A sample on an edge or in texture says little about the classes. It has half its say with this
 * much noise, unless it is this many standard deviations from the picture's mean. */
#define SURE_SIGMAS 0.5f
#define SURE_QUANTA 3
#define PLAIN_SIGMAS 6
/* The spread only sets scales, so every few samples will do. */
#define SPREAD_STRIDE 5

static inline float
factor_of (const Sample *sample, const Plane *boost)
{
  return boost ? boost_factor (boost->data[sample->cell]) : 1;
}

static inline Point
point_of (const Sample *sample, int n_planes, float factor)
{
  Point point = { { 0 } };

  for (int plane = 0; plane < n_planes; plane++)
    point.plane[plane] = plane_gain (plane) * flatten (sample->value[plane], plane, factor);
  return point;
}

static void
measure_spread (Histogram *histogram, const Samples *samples, const Plane *boost, float least)
{
  const int stride = samples->n_scattered > MAX_SCATTERED / 4 ? SPREAD_STRIDE : 1;
  double sums[MAX_PLANES] = { 0 }, squares = 0, count = FLT_MIN;

  for (int i = 0; i < samples->n_scattered; i += stride) {
    const Sample *sample = &samples->at[i];
    const Point point = point_of (sample, histogram->n_planes, factor_of (sample, boost));

    for (int plane = 0; plane < MAX_PLANES; plane++) {
      sums[plane] += (double) sample->weight * point.plane[plane];
      squares += (double) sample->weight * point.plane[plane] * point.plane[plane];
    }
    squares -= sample->weight * sample->variance;
    count += sample->weight;
  }
  for (int plane = 0; plane < MAX_PLANES; plane++) {
    histogram->mean.plane[plane] = (float) (sums[plane] / count);
    squares -= sums[plane] * sums[plane] / count;
  }
  histogram->variance = fmaxf ((float) (squares / count), least * least);
}

static inline void
clear_bin (Histogram *histogram, int bin)
{
  for (int plane = 0; plane < MAX_PLANES; plane++)
    histogram->value[plane][bin] = 0;
  histogram->weight[bin] = histogram->count[bin] = histogram->say[bin] = histogram->noise[bin] = 0;
  histogram->explained[bin] = histogram->cap[bin] = 0;
  histogram->grain[bin] = histogram->smoothness[bin] = histogram->light[bin] = 0;
}

static inline int
find_bin (Histogram *histogram, uint32_t key)
{
  uint32_t slot = (key * GOLDEN_STEP >> 16) % HISTOGRAM_SLOTS;
  int bin;

  for (; histogram->slots[slot]; slot = (slot + 1) % HISTOGRAM_SLOTS) {
    if (histogram->keys[histogram->slots[slot] - 1] == key)
      return histogram->slots[slot] - 1;
  }
  bin = histogram->n_bins++;
  histogram->slots[slot] = (uint16_t) histogram->n_bins;
  histogram->keys[bin] = key;
  clear_bin (histogram, bin);
  return bin;
}

ALWAYS_INLINE void
add_samples (Histogram *histogram, const Samples *samples, const Plane *boost, int n_planes,
    float per_unit, float spread, float margin)
{
  const Sample *const end = samples->at + samples->n_scattered + samples->n_standouts;

  for (const Sample *sample = samples->at; sample < end; sample++) {
    const float factor = factor_of (sample, boost), noise = factor * factor * sample->variance;
    const float weight =
        sample->weight * spread / (spread + noise + factor * factor * sample->blend);
    const Point point = point_of (sample, n_planes, factor);
    const float from_middle = fabsf (sample->value[0] - (UNITS_BLACK + UNITS_WHITE) / 2.0f);
    /* Sure samples are kept apart from loose ones, which would excuse them. */
    const float explained =
        EXPLAINED_SIGMAS * EXPLAINED_SIGMAS * noise + factor * factor * sample->blend;
    const float loose = explained / (EXPLAINED_SIGMAS * EXPLAINED_SIGMAS);
    uint32_t key = (loose > spread) + (loose > LOOSE_SPREADS * spread);
    int bin;

    if (sample->weight == 0)
      continue;
    for (int plane = 0; plane < n_planes; plane++)
      key = (key << (n_planes > 1 ? KEY_BITS : 3 * KEY_BITS)) +
            (uint32_t) (int) (point.plane[plane] * per_unit);
    bin = find_bin (histogram, key);
    for (int plane = 0; plane < n_planes; plane++)
      histogram->value[plane][bin] += weight * point.plane[plane];
    histogram->weight[bin] += weight;
    histogram->noise[bin] += weight * noise;
    histogram->explained[bin] += weight * explained;
    histogram->count[bin] += sample->weight;
    /* For now, the count of the clipped samples. */
    histogram->cap[bin] +=
        fabsf (from_middle - (UNITS_WHITE - UNITS_BLACK) / 2.0f) < margin ? sample->weight : 0;
    histogram->grain[bin] += sample->weight * sample->grain;
    histogram->smoothness[bin] += sample->weight / sample->roughness;
    histogram->light[bin] += sample->weight / factor;
  }
}

static float
sureness (const Histogram *histogram, int bin, float sure)
{
  const Point point = bin_point (histogram, bin);
  const float beyond = squared_distance (&point, &histogram->mean) / (PLAIN_SIGMAS * PLAIN_SIGMAS) -
                       histogram->variance;
  const float tolerated = sure + max_float (beyond, 0);

  return tolerated / (tolerated + histogram->noise[bin]);
}

void
rlx_histogram_fill (Histogram *histogram, const Samples *samples, const Scene *scene,
    const Plane *boost, int n_classes)
{
  const float quantum = scene->levels.quantum, clipped = CLIPPED_DISTANCE * quantum;
  const int bins =
      scene->n_planes > 1 ? COLOUR_BINS : min_int (GREY_BINS_PER_CLASS * n_classes, MOST_GREY_BINS);
  const float sure =
      powf (SURE_SIGMAS * rlx_noise_sigma (&scene->noise[0]), 2) + powf (SURE_QUANTA * quantum, 2);
  float per_unit, spread;

  histogram->n_planes = scene->n_planes;
  histogram->n_bins = 0;
  histogram->total = FLT_MIN;
  measure_spread (histogram, samples, boost, FINEST_BIN * quantum);
  per_unit = 1 / fmaxf (sqrtf (histogram->variance) / (float) bins, FINEST_BIN * quantum);
  /* What a class would spread over if they shared the range evenly. A sample's noise matters only
   * when it is not small beside this. */
  spread = histogram->variance / (float) (n_classes * n_classes);

  memset (histogram->slots, 0, sizeof histogram->slots);
  if (scene->n_planes == 1)
    add_samples (histogram, samples, boost, 1, per_unit, spread, CLIPPING_MARGIN * quantum);
  else
    add_samples (
        histogram, samples, boost, MAX_PLANES, per_unit, spread, CLIPPING_MARGIN * quantum);

  for (int bin = 0; bin < histogram->n_bins; bin++) {
    for (int plane = 0; plane < scene->n_planes; plane++)
      histogram->value[plane][bin] /= histogram->weight[bin];
    histogram->noise[bin] /= histogram->weight[bin];
    histogram->explained[bin] /= histogram->weight[bin];
    histogram->cap[bin] = 2 * histogram->cap[bin] > histogram->count[bin]
                              ? max_float (histogram->variance / 2, clipped * clipped)
                              : FLT_MAX;
    histogram->say[bin] = histogram->count[bin] * sureness (histogram, bin, sure);
    histogram->total += histogram->count[bin];
  }
  for (int bin = histogram->n_bins; bin < round_up (histogram->n_bins, BIN_ALIGN); bin++)
    clear_bin (histogram, bin);
}
