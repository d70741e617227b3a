/* SPDX-License-Identifier: MIT */
#include "segment/classes/sampler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "segment/texture.h"

/* In a small picture, where a thing of a few dozen pixels must still be seen in every frame. */
#define PIXELS_PER_SAMPLE 6
/* Even a tiny picture gets this many, as far as it has pixels. */
#define MIN_SAMPLES 256
/* In colour a sample costs three times as much, which would show on a small frame. */
#define MAX_COLOUR_SAMPLES (MAX_SCATTERED / 2)
#define SAMPLES_PER_TASK 256
#define LOOK_AHEAD 3       /* samples whose pixels are on their way from memory */
#define FORGOTTEN_STRIDE 8 /* every few samples tell how much is new */
#define TURNS 16           /* frames between looks at a place that has not changed */

/* Values count as flat while their variance is within this many times the noise's. Noise alone
 * passes the first about 19 times in 20, and the second all but always. */
#define FLAT_CELLS 2.0f
#define FLAT_PIXELS 3.0f
/* Noise can hide an edge in what looks flat, whose mean is then that of no class. This share of the
 * variance that could be an edge's is added to the sample's. */
#define MIXING_SHARE 0.25f
/* An edge is not noise, so it may count for no more than this much of it. */
#define MOST_GRAIN 12.0f
/* Noise differs from class to class. Grain this far above the frame's is taken as louder noise. */
#define GRAIN_BY_CHANCE 2.0f

/* What the three least of a cell's four squared diagonal differences add up to in unit noise. */
#define QUIETER_QUADS 6.12f

#define TEXTURE_FLAT 10 /* variance that counts as flat, for each squared unit of texture */
#define BLEND_SLOPES 2  /* a sample on a slope may be this many times its step from its class */
/* Every sample is taken again if this share of the picture is new, or its light changes by this. */
#define UPHEAVAL 0.1f
#define MOST_FOLLOWED_GAIN 0.03f
/* A standout is the most extreme of many cells, so noise explains more of it. */
#define STANDOUT_VARIANCE 3

#define REGION_CELLS 3 /* a side */

typedef enum {
  OVER_PIXEL,
  OVER_CELL,
  OVER_REGION,
  N_AREAS,
} SampleArea;

typedef struct {
  Samples *samples;
  const Scene *scene;
  const Appearance *appearance;
  LightChange change;
  float tolerance;
  bool all;
  float texture_of_noise;
  float noise[MAX_PLANES][N_AREAS]; /* the variance of a mean at each scale, in one frame */
} Sampling;

/* The mean at each scale, and the variance among its parts. For a pixel, that is the square of how
 * far it is from either side of an edge that it lies on. */
typedef struct {
  float mean[N_AREAS], variance[N_AREAS];
  float fine_variance; /* of the noise, as the cell's diagonal differences show it */
} AreaMoments;

/* Four floats on every processor, so sums round alike. */
typedef float Four __attribute__ ((vector_size (4 * sizeof (float))));

typedef int32_t FourInts __attribute__ ((vector_size (4 * sizeof (int32_t))));
typedef int16_t FourSamples __attribute__ ((vector_size (4 * sizeof (int16_t))));

typedef struct {
  Four sum, squares;
} Moments;

/* The first `count` of four samples, less `origin`, are added to the moments and returned. */
static inline Four
add_row (Moments *moments, const int16_t *row, int count, float origin)
{
  FourSamples samples;
  Four values;

  memcpy (&samples, row, sizeof samples);
  values = (__builtin_convertvector(__builtin_convertvector(samples, FourInts), Four) - origin) *
           (Four){ 1, 1, count > 2, count > 3 };
  moments->sum += values;
  moments->squares += values * values;
  return values;
}

static inline void
summarise (AreaMoments *look, SampleArea scale, const Moments *moments, int side)
{
  const float count = (float) (side * side);
  const Four halves = __builtin_shufflevector (moments->sum, moments->squares, 0, 1, 4, 5) +
                      __builtin_shufflevector (moments->sum, moments->squares, 2, 3, 6, 7);
  const float sum = halves[0] + halves[1], offset = sum * (1 / count);

  look->mean[scale] = look->mean[OVER_PIXEL] + offset;
  look->variance[scale] = (halves[2] + halves[3] - sum * offset) * (1 / (count - 1));
}

/* How far `middle` is from the nearer side if it lies between the two, and otherwise zero. */
static inline int
blend_depth (int before, int middle, int after)
{
  return max_int (min_int (middle - min_int (before, after), max_int (before, after) - middle), 0);
}

static inline float
slope_at (const Plane *plane, int x, int y, int reach)
{
  const int16_t *at = plane_row (plane, y) + x;

  return (float) max_int (blend_depth (at[-reach], *at, at[reach]),
      blend_depth (
          plane_row_clamped (plane, y - reach)[x], *at, plane_row_clamped (plane, y + reach)[x]));
}

static inline void
look_at_pixel (AreaMoments *look, const Plane *mean, int x, int y)
{
  const int16_t *row = plane_row (mean, y) + x;
  const int above = plane_row_clamped (mean, y - 1)[x], below = plane_row_clamped (mean, y + 1)[x];
  const int low = min_int (min_int (row[-1], row[1]), min_int (above, below));
  const int high = max_int (max_int (row[-1], row[1]), max_int (above, below));
  const float depth = slope_at (mean, x, y, 1);

  /* Held to the range of its neighbours, so that stuck pixels make no class. */
  look->mean[OVER_PIXEL] = (float) clamp_int (*row, low, high);
  look->variance[OVER_PIXEL] = depth * depth;
}

ALWAYS_INLINE AreaMoments
look_at (const Scene *scene, int plane, unsigned x, unsigned y)
{
  const int shift = plane > 0, side = CELL_SIZE >> shift;
  const int cell_x = (int) (x / CELL_SIZE), cell_y = (int) (y / CELL_SIZE);
  const Plane *mean = pyramid_finest (&scene->picture, plane);
  Moments cell = { 0 }, region = { 0 };
  AreaMoments look = { 0 };
  float origin, fine = 0, largest = 0;

  look_at_pixel (&look, mean, (int) x >> shift, (int) y >> shift);
  origin = look.mean[OVER_PIXEL];
  for (int row = cell_y * side; row < (cell_y + 1) * side; row += 2) {
    const Four top = add_row (&cell, plane_row_clamped (mean, row) + cell_x * side, side, origin);
    const Four down =
        top - add_row (&cell, plane_row_clamped (mean, row + 1) + cell_x * side, side, origin);
    const float left = down[0] - down[1], right = down[2] - down[3];

    fine += left * left + right * right;
    largest = max_float (largest, max_float (left * left, right * right));
  }
  for (int row = cell_y - 1; row <= cell_y + 1; row++)
    add_row (&region, plane_row_clamped (&scene->picture.at[SCALE_CELL][plane], row) + cell_x - 1,
        REGION_CELLS, origin);
  /* An edge or a stuck pixel spoils the largest. */
  look.fine_variance = (fine - largest) * (1 / QUIETER_QUADS);
  summarise (&look, OVER_CELL, &cell, side);
  summarise (&look, OVER_REGION, &region, REGION_CELLS);
  return look;
}

/* Takes one plane's value at the largest scale that is flat. `share` scales the plane's noise. */
static inline void
add_plane (Sample *sample, int plane, const AreaMoments *look, const float noise[N_AREAS],
    float share, float texture)
{
  const float gain = plane_gain (plane);
  const float flat_cell = FLAT_PIXELS * share * noise[OVER_PIXEL] + texture,
              cell_noise = share * noise[OVER_CELL];
  float blend = look->variance[OVER_PIXEL];
  SampleArea scale = OVER_PIXEL;

  if (look->variance[OVER_CELL] <= flat_cell) {
    scale =
        look->variance[OVER_REGION] <= FLAT_CELLS * cell_noise + texture ? OVER_REGION : OVER_CELL;
    blend =
        min_float (max_float (look->variance[OVER_REGION] - cell_noise - texture, 0), flat_cell);
  }
  sample->value[plane] = look->mean[scale];
  sample->variance += gain * gain * (share * noise[scale] + MIXING_SHARE * blend);
}

static Sample
take_sample (const Sampling *sampling, unsigned x, unsigned y)
{
  const Scene *scene = sampling->scene;
  const Scale coarse = sampling->appearance->coarse_scale;
  const int cell = (int) (y / CELL_SIZE * scene->sigma.stride + x / CELL_SIZE);
  const float sigma = (float) scene->sigma.data[cell] / SIGMA_ONE;
  const float detail =
      max_float (plane_row (sampling->appearance->texture, y >> coarse)[x >> coarse] -
                     sigma * sampling->texture_of_noise,
          0);
  const AreaMoments luma = look_at (scene, 0, x, y);
  const float finest = scene->noise[0].white[0];
  Sample sample = {
    .grain = min_float (luma.fine_variance / (sigma * sigma * finest * finest), MOST_GRAIN),
    .roughness = sqrtf (max_float (luma.variance[OVER_REGION], 0)) + scene->levels.quantum,
    .weight = scene->validity.data[cell] != 0,
    .cell_value = scene->picture.at[SCALE_CELL][0].data[cell],
    .cell = cell,
  };
  const float share = max_float (sample.grain - GRAIN_BY_CHANCE, 1) * sigma * sigma;
  const float texture = TEXTURE_FLAT * detail * detail;

  if (sampling->appearance->of_surfaces) {
    const float over_pixels = slope_at (pyramid_finest (&scene->picture, 0), x, y, 2);

    sample.blend = BLEND_SLOPES * BLEND_SLOPES *
                   max_float (over_pixels * over_pixels -
                                  2 * (2 * share * sampling->noise[0][OVER_PIXEL] + texture),
                       0);
  }
  add_plane (&sample, 0, &luma, sampling->noise[0], share, texture);
  for (int plane = 1; plane < scene->n_planes; plane++) {
    const AreaMoments chroma = look_at (scene, plane, x, y);

    add_plane (&sample, plane, &chroma, sampling->noise[plane], share, texture);
  }
  return sample;
}

static void
relight (Sample *sample, LightChange change, int n_planes)
{
  sample->value[0] = exposure_apply (change.exposure, sample->value[0]);
  for (int plane = 1; plane < n_planes; plane++)
    sample->value[plane] += (change.chroma_gain - 1) * (sample->value[plane] - UNITS_NEUTRAL);
  sample->blend *= change.exposure.gain * change.exposure.gain;
  sample->cell_value = exposure_apply (change.exposure, sample->cell_value);
  sample->variance *= change.exposure.gain * change.exposure.gain;
}

ALWAYS_INLINE void
prefetch (const Scene *scene, Place at)
{
  const Place cell = { at.x / CELL_SIZE, at.y / CELL_SIZE };

  __builtin_prefetch (plane_row (&scene->sigma, cell.y) + cell.x);
  __builtin_prefetch (plane_row (&scene->validity, cell.y) + cell.x);
  for (int y = cell.y - 1; y <= cell.y + 1; y++)
    __builtin_prefetch (plane_row_clamped (&scene->picture.at[SCALE_CELL][0], y) + cell.x);
  for (int plane = 0; plane < scene->n_planes; plane++) {
    const Plane *pixels = pyramid_finest (&scene->picture, plane);
    const Scale scale = finest_scale (plane);

    for (int y = -3; y <= 3; y++)
      __builtin_prefetch (plane_row_clamped (pixels, (at.y >> scale) + y) + (at.x >> scale));
  }
}

static void
scatter_task (void *context, int task, int worker)
{
  const Sampling *sampling = context;
  const Scene *scene = sampling->scene;
  Samples *samples = sampling->samples;
  const int end = min_int ((task + 1) * SAMPLES_PER_TASK, samples->n_scattered);
  const int16_t *cells = scene->picture.at[SCALE_CELL][0].data;
  const bool relights = !sampling->all && exposure_changes (sampling->change.exposure);
  int stale[SAMPLES_PER_TASK] = { 0 }, n_stale = 0;

  (void) worker;
  for (int i = task * SAMPLES_PER_TASK; i < end; i++) {
    Sample *sample = &samples->at[i];

    if (relights)
      relight (sample, sampling->change, scene->n_planes);
    stale[n_stale] = i;
    n_stale += sampling->all ||
               (((i + samples->turn) % TURNS == 0) | !scene->remembered.data[sample->cell] |
                   (fabsf (cells[sample->cell] - sample->cell_value) > sampling->tolerance));
  }
  for (int i = -LOOK_AHEAD; i < n_stale; i++) {
    if (i + LOOK_AHEAD < n_stale)
      prefetch (scene, scene_scatter (scene, stale[i + LOOK_AHEAD], samples->n_scattered));
    if (i >= 0) {
      const Place at = scene_scatter (scene, stale[i], samples->n_scattered);

      samples->at[stale[i]] = take_sample (sampling, at.x, at.y);
    }
  }
}

static float
mean_variance (const Noise *noise, int side)
{
  const float sigma = rlx_noise_of_mean (noise, (float) side);

  return sigma * sigma;
}

static Sampling
sampling_of (Samples *samples, const Scene *scene, const Appearance *appearance)
{
  Sampling sampling = { .samples = samples,
    .scene = scene,
    .appearance = appearance,
    .texture_of_noise = rlx_texture_of_noise (scene) };

  for (int plane = 0; plane < scene->n_planes; plane++) {
    const Noise noise = rlx_noise_without_texture (&scene->noise[plane]);
    const int side = plane ? CELL_SIZE / 2 : CELL_SIZE;

    sampling.noise[plane][OVER_PIXEL] = rlx_noise_sigma (&noise) * rlx_noise_sigma (&noise);
    sampling.noise[plane][OVER_CELL] = mean_variance (&noise, side);
    sampling.noise[plane][OVER_REGION] = mean_variance (&noise, REGION_CELLS * side);
  }
  return sampling;
}

void
rlx_samples_scatter (Samples *samples, const Compute *compute, const Scene *scene,
    const Appearance *appearance, LightChange change, float tolerance, bool all)
{
  const int pixels = scene->bounds.width * scene->bounds.height;
  Sampling sampling = sampling_of (samples, scene, appearance);

  sampling.tolerance = tolerance;
  sampling.change = change;
  sampling.all = all || samples->n_forgotten > UPHEAVAL * (float) samples->n_scattered ||
                 fabsf (change.exposure.gain - 1) > MOST_FOLLOWED_GAIN ||
                 memcmp (&samples->bounds, &scene->bounds, sizeof (Rect)) != 0;
  samples->bounds = scene->bounds;
  samples->turn = sampling.all ? 0 : samples->turn + 1;
  samples->n_standouts = 0;
  samples->n_scattered = clamp_int (pixels / PIXELS_PER_SAMPLE, min_int (pixels, MIN_SAMPLES),
      scene->n_planes > 1 ? MAX_COLOUR_SAMPLES : MAX_SCATTERED);
  rlx_workers_run (&compute->workers, divide_up (samples->n_scattered, SAMPLES_PER_TASK),
      scatter_task, &sampling);
  samples->n_forgotten = 0;
  for (int i = 0; i < samples->n_scattered && !all; i += FORGOTTEN_STRIDE)
    samples->n_forgotten += FORGOTTEN_STRIDE * !scene->remembered.data[samples->at[i].cell];
}

/* A thin thing fills only part of its cell: the part that is least like the surroundings. */
static Place
boldest_pixel (const Scene *scene, Place cell)
{
  const Plane *around = &scene->picture.at[SCALE_SIXTEENTH][0];
  const int usual = plane_row (around, cell.y / 4)[cell.x / 4];
  Place found = { 0 };
  int most = -1;

  for (int i = 0; i < CELL_SIZE * CELL_SIZE; i++) {
    const Place at = { min_int (cell.x * CELL_SIZE + i % CELL_SIZE, scene->width - 1),
      min_int (cell.y * CELL_SIZE + i / CELL_SIZE, scene->height - 1) };
    const int distance = abs (plane_row (pyramid_finest (&scene->picture, 0), at.y)[at.x] - usual);

    found = distance > most ? at : found;
    most = max_int (most, distance);
  }
  return found;
}

void
rlx_samples_add (Samples *samples, const Scene *scene, const Appearance *appearance,
    const Standout *standouts, int count)
{
  const Sampling sampling = sampling_of (samples, scene, appearance);
  const float per_cell =
      (float) (CELL_SIZE * CELL_SIZE * samples->n_scattered) /
      (float) min_int (scene->bounds.width * scene->bounds.height, scene->roi.area);

  samples->n_standouts = count;
  for (int i = 0; i < count; i++) {
    const Place at = boldest_pixel (scene, standouts[i].cell);
    Sample *sample = &samples->at[samples->n_scattered + i];

    *sample = take_sample (&sampling, at.x, at.y);
    sample->variance *= STANDOUT_VARIANCE;
    sample->weight = min_float (per_cell * (float) standouts[i].n_cells, 1);
  }
}
