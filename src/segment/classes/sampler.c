/* SPDX-License-Identifier: MIT */
#include "segment/classes/sampler.h"

#include <string.h>

/* In a small picture, where a thing of a few dozen pixels must still be seen in every frame. */
#define PIXELS_PER_SAMPLE 6
/* Even a tiny picture gets this many, as far as it has pixels. */
#define MIN_SAMPLES 256
/* In colour a sample costs three times as much, which would show on a small frame. */
#define MAX_COLOUR_SAMPLES (MAX_SAMPLES / 2)
#define SAMPLES_PER_TASK 256
/* 2^32 over the golden ratio. Steps of this across the rows never line up with a pattern. */
#define GOLDEN_STEP 2654435769u

/* Values count as flat while their variance is within this many times the noise's. Noise alone
 * passes the first about 19 times in 20, and the second all but always. */
#define FLAT_CELLS 2.0f
#define FLAT_PIXELS 3.0f
/* Noise can hide an edge in what looks flat, whose mean is then that of no class. This share of the
 * variance that could be an edge's is added to its doubt. */
#define MIXING_SHARE 0.25f
/* An edge is not noise, so it may count for no more than this much of it. */
#define MOST_GRAIN 12.0f
/* Noise differs from class to class. Grain this far above the frame's is taken as louder noise. */
#define GRAIN_BY_CHANCE 2.0f

/* What the three least of a cell's four squared diagonal differences add up to in unit noise. */
#define QUIETER_QUADS 6.12f

#define REGION_CELLS 3 /* a side */

typedef enum {
  OVER_PIXEL,
  OVER_CELL,
  OVER_REGION,
  N_AREAS,
} Area;

typedef struct {
  Samples *samples;
  const Scene *scene;
  bool all;
  float noise[MAX_PLANES][N_AREAS]; /* the variance of a mean at each scale, in one frame */
} Sampling;

/* The mean at each scale, and the variance among its parts. For a pixel, that is the square of how
 * far it is from either side of an edge that it lies on. */
typedef struct {
  float mean[N_AREAS], variance[N_AREAS];
  float fine_variance;
} Look;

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
summarise (Look *look, Area scale, const Moments *moments, int side)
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

static inline void
look_at_pixel (Look *look, const Plane *mean, int x, int y)
{
  const int16_t *row = plane_row (mean, y) + x;
  const int above = plane_row_clamped (mean, y - 1)[x], below = plane_row_clamped (mean, y + 1)[x];
  const int low = min_int (min_int (row[-1], row[1]), min_int (above, below));
  const int high = max_int (max_int (row[-1], row[1]), max_int (above, below));
  const float depth =
      (float) max_int (blend_depth (row[-1], *row, row[1]), blend_depth (above, *row, below));

  /* Held to the range of its neighbours, so that stuck pixels make no class. */
  look->mean[OVER_PIXEL] = (float) clamp_int (*row, low, high);
  look->variance[OVER_PIXEL] = depth * depth;
}

static inline __attribute__ ((always_inline)) Look
look_at (const Scene *scene, int plane, unsigned x, unsigned y)
{
  const int shift = plane > 0, side = CELL_SIZE >> shift;
  const int cell_x = (int) (x / CELL_SIZE), cell_y = (int) (y / CELL_SIZE);
  const Plane *mean = pyramid_finest (&scene->picture, plane);
  Moments cell = { 0 }, region = { 0 };
  Look look = { 0 };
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
add_plane (Sample *sample, int plane, const Look *look, const float noise[N_AREAS], float share)
{
  const float gain = plane_gain (plane);
  const float flat_cell = FLAT_PIXELS * share * noise[OVER_PIXEL],
              cell_noise = share * noise[OVER_CELL];
  float blend = look->variance[OVER_PIXEL];
  Area scale = OVER_PIXEL;

  if (look->variance[OVER_CELL] <= flat_cell) {
    scale = look->variance[OVER_REGION] <= FLAT_CELLS * cell_noise ? OVER_REGION : OVER_CELL;
    blend = min_float (max_float (look->variance[OVER_REGION] - cell_noise, 0), flat_cell);
  }
  sample->value.plane[plane] = gain * look->mean[scale];
  sample->doubt += gain * gain * (share * noise[scale] + MIXING_SHARE * blend);
}

static Sample
take_sample (const Sampling *sampling, unsigned x, unsigned y)
{
  const Scene *scene = sampling->scene;
  const float sigma = (float) plane_row (&scene->sigma, y / CELL_SIZE)[x / CELL_SIZE] / SIGMA_ONE;
  const Look luma = look_at (scene, 0, x, y);
  const float finest = scene->noise[0].white[0];
  Sample sample = {
    .brightness = luma.mean[OVER_REGION],
    .grain = min_float (luma.fine_variance / (sigma * sigma * finest * finest), MOST_GRAIN),
  };
  const float loudness = max_float (sample.grain - GRAIN_BY_CHANCE, 1);

  add_plane (&sample, 0, &luma, sampling->noise[0], loudness * sigma * sigma);
  for (int plane = 1; plane < scene->n_planes; plane++) {
    const Look chroma = look_at (scene, plane, x, y);

    add_plane (&sample, plane, &chroma, sampling->noise[plane], loudness * sigma * sigma);
  }
  return sample;
}

static void
sample_task (void *context, int task, int worker)
{
  const Sampling *sampling = context;
  const Scene *scene = sampling->scene;
  const Rect *picture = &scene->bounds;
  const int count = sampling->samples->count;
  const int end = min_int ((task + 1) * SAMPLES_PER_TASK, count);

  (void) worker;
  for (int i = task * SAMPLES_PER_TASK; i < end; i++) {
    const int x = picture->x +
                  (int) ((uint64_t) ((uint32_t) i * GOLDEN_STEP) * (uint64_t) picture->width >> 32);
    const int y = picture->y + (2 * i + 1) * picture->height / (2 * count);

    if (sampling->all || plane_row (&scene->due, y / TILE_HEIGHT)[x / TILE_WIDTH])
      sampling->samples->at[i] = take_sample (sampling, x, y);
  }
}

static float
mean_variance (const Noise *noise, int side)
{
  const float sigma = rlx_noise_of_mean (noise, (float) side);

  return sigma * sigma;
}

void
rlx_samples_take (Samples *samples, const Compute *compute, const Scene *scene, bool all)
{
  const int pixels = scene->bounds.width * scene->bounds.height;
  Sampling sampling = { .samples = samples, .scene = scene, .all = all };

  samples->count = clamp_int (pixels / PIXELS_PER_SAMPLE, min_int (pixels, MIN_SAMPLES),
      scene->n_planes > 1 ? MAX_COLOUR_SAMPLES : MAX_SAMPLES);
  for (int plane = 0; plane < scene->n_planes; plane++) {
    const Noise noise = rlx_noise_without_texture (&scene->noise[plane]);
    const int side = plane ? CELL_SIZE / 2 : CELL_SIZE;

    sampling.noise[plane][OVER_PIXEL] = rlx_noise_sigma (&noise) * rlx_noise_sigma (&noise);
    sampling.noise[plane][OVER_CELL] = mean_variance (&noise, side);
    sampling.noise[plane][OVER_REGION] = mean_variance (&noise, REGION_CELLS * side);
  }
  rlx_workers_run (
      &compute->workers, divide_up (samples->count, SAMPLES_PER_TASK), sample_task, &sampling);
}
