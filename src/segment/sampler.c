#include "segment/sampler.h"

#include <math.h>

/* Even a tiny picture gets this many, as far as it has pixels. */
#define MIN_SAMPLES 256
#define SAMPLES_PER_TASK 512
/* 2^32 over the golden ratio. Steps of this across the rows never line up with a pattern. */
#define GOLDEN_STEP 2654435769u

/* Values count as flat while their variance is within this many times the noise's. Noise alone
 * passes about 19 times in 20. */
#define FLAT_CELLS 2.0f
#define FLAT_PIXELS 2.0f
/* An edge is not noise, so it may count for no more than this much of it. */
#define MOST_GRAIN 6.0f

#define REGION_CELLS 3 /* a side */

typedef enum {
  SCALE_PIXEL,
  SCALE_CELL,
  SCALE_REGION,
  SCALES,
} Scale;

typedef struct {
  Samples *samples;
  const Frame *frame;
  bool all;
  float noise[MAX_PLANES][SCALES];         /* the variance of a mean at each scale, in one frame */
  float left[MAX_PLANES][MEAN_FRAMES + 1]; /* the share of it that is left at each age */
} Sampling;

/* The mean at each scale, and the variance among the parts of the two larger ones. */
typedef struct {
  float mean[SCALES], variance[SCALES];
  float fine_variance;
} Look;

static inline void
summarise (Look *look, Scale scale, float sum, float squares, int count, float origin)
{
  look->mean[scale] = origin + sum / (float) count;
  look->variance[scale] = (squares - sum * sum / (float) count) / (float) (count - 1);
}

static inline __attribute__ ((always_inline)) Look
look_at (const Frame *frame, int plane, int side, int x, int y)
{
  const int cell_x = x / CELL_SIZE, cell_y = y / CELL_SIZE, step = CELL_SIZE / side;
  const int origin = plane_row (&frame->mean[plane], y / step)[x / step];
  int64_t squares = 0, fine = 0;
  int sum = 0;
  Look look = { .mean[SCALE_PIXEL] = (float) origin };

  for (int row = 0; row < side; row += 2) {
    const int16_t *top =
        plane_row_clamped (&frame->mean[plane], cell_y * side + row) + cell_x * side;
    const int16_t *bottom =
        plane_row_clamped (&frame->mean[plane], cell_y * side + row + 1) + cell_x * side;

    for (int i = 0; i < side; i += 2) {
      const int64_t a = top[i] - origin, b = top[i + 1] - origin, c = bottom[i] - origin,
                    d = bottom[i + 1] - origin;

      sum += (int) (a + b + c + d);
      squares += a * a + b * b + c * c + d * d;
      fine += (a - b - c + d) * (a - b - c + d);
    }
  }
  summarise (&look, SCALE_CELL, (float) sum, (float) squares, side * side, (float) origin);
  look.fine_variance = (float) fine / (float) (side * side);

  squares = sum = 0;
  for (int row = -1; row <= 1; row++) {
    const int16_t *cells = plane_row_clamped (&frame->cells[plane], cell_y + row) + cell_x;

    for (int i = -1; i <= 1; i++) {
      sum += cells[i] - origin;
      squares += (cells[i] - origin) * (cells[i] - origin);
    }
  }
  summarise (&look, SCALE_REGION, (float) sum, (float) squares, REGION_CELLS * REGION_CELLS,
      (float) origin);
  return look;
}

static Sample
take_sample (const Sampling *sampling, int x, int y)
{
  const Frame *frame = sampling->frame;
  const int age = plane_row (&frame->age, y / CELL_SIZE)[x / CELL_SIZE];
  Sample sample = { 0 };

  for (int plane = 0; plane < frame->n_planes; plane++) {
    const Look look =
        plane ? look_at (frame, plane, CELL_SIZE / 2, x, y) : look_at (frame, 0, CELL_SIZE, x, y);
    const float *noise = sampling->noise[plane], left = sampling->left[plane][age];
    const bool flat_cell = look.variance[SCALE_CELL] <= FLAT_PIXELS * left * noise[SCALE_PIXEL];
    const bool flat_region = look.variance[SCALE_REGION] <= FLAT_CELLS * left * noise[SCALE_CELL];
    const Scale scale = flat_cell + (flat_cell & flat_region);
    const float gain = plane_gain (plane), finest = frame->noise[0].white[0];

    sample.value.plane[plane] = gain * look.mean[scale];
    sample.doubt += gain * gain * left * noise[scale];
    if (plane == 0)
      sample.grain = fminf (look.fine_variance / (left * finest * finest), MOST_GRAIN);
  }
  return sample;
}

static void
sample_task (void *context, int task, int worker)
{
  const Sampling *sampling = context;
  const Frame *frame = sampling->frame;
  const Rect *picture = &frame->picture;
  const int count = sampling->samples->count;
  const int end = min_int ((task + 1) * SAMPLES_PER_TASK, count);

  (void) worker;
  for (int i = task * SAMPLES_PER_TASK; i < end; i++) {
    const int x = picture->x +
                  (int) ((uint64_t) ((uint32_t) i * GOLDEN_STEP) * (uint64_t) picture->width >> 32);
    const int y = picture->y + (2 * i + 1) * picture->height / (2 * count);

    if (sampling->all || plane_row (&frame->due, y / TILE_HEIGHT)[x / TILE_WIDTH])
      sampling->samples->at[i] = take_sample (sampling, x, y);
  }
}

static float
mean_variance (const Noise *noise, int side)
{
  const float sigma = rlx_noise_white (noise, 1.5f * (float) side) / (float) side;

  return sigma * sigma;
}

void
rlx_samples_take (Samples *samples, const Frame *frame, bool all)
{
  const int pixels = frame->picture.width * frame->picture.height;
  Sampling sampling = { .samples = samples, .frame = frame, .all = all };

  samples->count =
      clamp_int (pixels / (CELL_SIZE * CELL_SIZE), min_int (pixels, MIN_SAMPLES), MAX_SAMPLES);
  for (int plane = 0; plane < frame->n_planes; plane++) {
    const Noise *noise = &frame->noise[plane];
    const int side = plane ? CELL_SIZE / 2 : CELL_SIZE;

    sampling.noise[plane][SCALE_PIXEL] = rlx_noise_sigma (noise) * rlx_noise_sigma (noise);
    sampling.noise[plane][SCALE_CELL] = mean_variance (noise, side);
    sampling.noise[plane][SCALE_REGION] = mean_variance (noise, REGION_CELLS * side);
    for (int age = 1; age <= MEAN_FRAMES; age++)
      sampling.left[plane][age] = rlx_noise_left (noise, age) * rlx_noise_left (noise, age);
  }
  rlx_team_run (&frame->team, divide_up (samples->count, SAMPLES_PER_TASK), sample_task, &sampling);
}
