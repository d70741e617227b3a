/* SPDX-License-Identifier: MIT */
#include "outline-oracle.h"

#include <math.h>
#include <stdlib.h>

#include "scene/scene.h"

#define FOR_EACH(plane)                    \
  for (int y = 0; y < (plane).height; y++) \
    for (int x = 0; x < (plane).width; x++)
#define SAMPLE(plane, x, y) plane_row (&(plane), y)[x]

typedef struct {
  Plane channels[MOST_MIX_INPUTS];
  int count;
} Stack;

typedef int (*Measure) (Plane plane, int x, int y);

static int
at (Plane plane, int x, int y)
{
  return plane_row_clamped (&plane, y)[clamp_int (x, 0, plane.width - 1)];
}

static int
mean (int a, int b)
{
  return (a + b + 1) >> 1;
}

static int
saturated (int value)
{
  return clamp_int (value, INT16_MIN, INT16_MAX);
}

static Plane
alike (Arena *arena, Plane plane)
{
  return rlx_plane_new (arena, plane.width, plane.height);
}

static Plane
half_as_large (Arena *arena, Plane plane)
{
  return rlx_plane_new (arena, divide_up (plane.width, 2), divide_up (plane.height, 2));
}

static Plane
measured (Arena *arena, Plane plane, Measure measure)
{
  const Plane result = alike (arena, plane);

  FOR_EACH (result)
    SAMPLE (result, x, y) = measure (plane, x, y);
  return result;
}

static int
mean_1331_down (Plane plane, int x, int y)
{
  int rows[4];

  for (int i = 0; i < 4; i++)
    rows[i] = max_int (at (plane, x, y - 1 + i), 0);
  return (3 * mean (rows[1], rows[2]) + mean (rows[0], rows[3])) >> 2;
}

static Plane
halved (Arena *arena, Plane plane)
{
  const Plane result = half_as_large (arena, plane);

  FOR_EACH (result) {
    int sum = 4;

    for (int i = 0; i < 4; i++)
      sum += (i % 3 ? 3 : 1) * mean_1331_down (plane, 2 * x - 1 + i, 2 * y);
    SAMPLE (result, x, y) = sum / 8;
  }
  return result;
}

static int
fine_across (Plane plane, int x, int y)
{
  return abs (at (plane, x - 1, y) - at (plane, x + 1, y));
}

static int
fine_down (Plane plane, int x, int y)
{
  return abs (at (plane, x, y - 1) - at (plane, x, y + 1));
}

static int
bump (Plane plane, int x, int y)
{
  return abs (at (plane, x, y) - mean (mean (at (plane, x - 1, y), at (plane, x + 1, y)),
                                     mean (at (plane, x, y - 1), at (plane, x, y + 1))));
}

static Plane
measured_by_fours (Arena *arena, Plane plane, Measure measure)
{
  const Plane result = half_as_large (arena, plane);

  FOR_EACH (result) {
    SAMPLE (result, x, y) =
        mean (mean (measure (plane, 2 * x, 2 * y), measure (plane, 2 * x, 2 * y + 1)),
            mean (measure (plane, 2 * x + 1, 2 * y), measure (plane, 2 * x + 1, 2 * y + 1)));
  }
  return result;
}

/* Between the two sides of the ring of eight neighbours. `towards` counts clockwise from east. */
static int
sobel (Plane plane, int x, int y, int towards)
{
  static const int ring[8] = { 1, 1, 0, -1, -1, -1, 0, 1 };
  int around[8];

  for (int i = 0; i < 8; i++)
    around[i] = at (plane, x + ring[(towards + i) % 8], y + ring[(towards + i + 6) % 8]);
  return abs (mean (mean (around[7], around[1]), around[0]) -
              mean (mean (around[3], around[5]), around[4]));
}

static int
slope (Plane plane, int x, int y)
{
  return mean (sobel (plane, x, y, 0), sobel (plane, x, y, 2));
}

static Plane
oriented (Arena *arena, Plane plane, int towards)
{
  const Plane result = alike (arena, plane);

  FOR_EACH (result)
    SAMPLE (result, x, y) = sobel (plane, x, y, towards);
  return result;
}

/* Grey has no colour: its chroma is neutral. */
static Stack
cell_means (Arena *arena, const NetPicture *picture, int n_planes)
{
  const Plane pixels = picture->planes[0], half = halved (arena, pixels);
  const Plane cb = n_planes > 1 ? picture->planes[1] : alike (arena, half);
  const Plane cr = n_planes > 1 ? picture->planes[2] : cb;
  Stack stack = { .count = N_FEATURES,
    .channels = {
        [FEATURE_INTENSITY] = half,
        [FEATURE_FINE_ACROSS] = measured_by_fours (arena, pixels, fine_across),
        [FEATURE_FINE_DOWN] = measured_by_fours (arena, pixels, fine_down),
        [FEATURE_FINE_BUMP] = measured_by_fours (arena, pixels, bump),
        [FEATURE_ACROSS] = oriented (arena, half, 0),
        [FEATURE_DOWN] = oriented (arena, half, 2),
        [FEATURE_FALLING] = oriented (arena, half, 1),
        [FEATURE_RISING] = oriented (arena, half, 3),
        [FEATURE_BUMP] = measured (arena, half, bump),
        [FEATURE_CB] = cb,
        [FEATURE_CR] = cr,
        [FEATURE_CB_SLOPE] = measured (arena, cb, slope),
        [FEATURE_CR_SLOPE] = measured (arena, cr, slope),
    } };
  Plane *cells = stack.channels;

  for (int feature = 0; feature < N_FEATURES; feature++)
    cells[feature] = feature < N_MEANS ? halved (arena, cells[feature]) : alike (arena, cells[0]);
  FOR_EACH (cells[0]) {
    SAMPLE (cells[FEATURE_COARSE_SLOPE], x, y) = slope (cells[FEATURE_INTENSITY], x, y);
    SAMPLE (cells[FEATURE_COARSE_CHROMA_SLOPE], x, y) =
        mean (slope (cells[FEATURE_CB], x, y), slope (cells[FEATURE_CR], x, y));
    SAMPLE (cells[FEATURE_NOISE], x, y) =
        at (picture->sigma, x << picture->sigma_shift, y << picture->sigma_shift);
  }
  return stack;
}

static int
compressed (int value, float gain)
{
  int exponent;
  const double fraction = frexpf (1 + (float) value * gain, &exponent);

  return (int) (NET_ONE * (exponent - 2 + 2 * fraction));
}

/* The constants are repeated on purpose: the weights hold only as long as they stay the same. */
static Stack
features (Arena *arena, const NetPicture *picture, int n_planes)
{
  const float *contrast = picture->contrast, noise = 2 * picture->noise, least = 384;
  const float chroma =
      n_planes > 1 ? sqrtf (contrast[1] * contrast[1] + contrast[2] * contrast[2]) : 0;
  const float widest = fmaxf (contrast[0], 1.5f * chroma);
  const float spread = sqrtf (widest * widest + noise * noise + least * least);
  const float gains[2] = { 1 / spread, 1.4f / fmaxf (sqrtf (chroma / spread), 1.4f / 4) / spread };
  Stack stack = cell_means (arena, picture, n_planes);

  for (int feature = 0; feature < N_FEATURES; feature++) {
    const bool is_chroma =
        (feature >= FEATURE_CB && feature < N_MEANS) || feature == FEATURE_COARSE_CHROMA_SLOPE;
    const float gain = (feature == FEATURE_NOISE ? noise / SIGMA_ONE : 1) * gains[is_chroma];

    FOR_EACH (stack.channels[feature]) {
      int16_t *value = &SAMPLE (stack.channels[feature], x, y);

      if (feature == FEATURE_INTENSITY || feature == FEATURE_CB || feature == FEATURE_CR) {
        const int plane = is_chroma ? 1 + feature - FEATURE_CB : 0;
        const float offset = 4 - gain * (plane < n_planes ? picture->mean[plane] : 0);

        *value = (int16_t) clamp_float (NET_ONE * ((float) *value * gain + offset), 0, INT16_MAX);
      } else {
        *value = compressed (*value, gain / 0.04f);
      }
    }
  }
  return stack;
}

static Stack
mixed (Arena *arena, const NetMix *mix, const Stack *from)
{
  Stack to = { .count = mix->n_outputs };

  for (int output = 0; output < to.count; output++) {
    to.channels[output] = alike (arena, from->channels[0]);
    FOR_EACH (to.channels[output]) {
      int sum = mix->biases[output];

      for (int input = 0; input < from->count; input++) {
        const int value = SAMPLE (from->channels[input], x, y);

        sum += mix->weights[output * from->count + input] *
               clamp_int ((value + MIX_WEIGHT_ONE / 2) / MIX_WEIGHT_ONE, 0, UINT8_MAX);
        if (input % 2)
          sum = saturated (sum);
      }
      SAMPLE (to.channels[output], x, y) = sum;
    }
  }
  return to;
}

/* This sum is exact, so it also shows that the kernel's never wraps. */
static Plane
filtered (Arena *arena, const NetFilter *filter, int channel, Plane from)
{
  const Plane to = alike (arena, from);

  FOR_EACH (to) {
    int sum = filter->biases[channel];

    for (int tap = 0; tap < FILTER_TAPS; tap++) {
      const int u = x + tap % 3 - 1, v = y + tap / 3 - 1;

      if (u >= 0 && u < from.width && v >= 0 && v < from.height)
        sum += (at (from, u, v) * filter->weights[channel * FILTER_TAPS + tap] + 16384) >> 15;
    }
    SAMPLE (to, x, y) = saturated (abs (sum) * FILTER_HEADROOM);
  }
  return to;
}

static void
apply_blocks (Arena *arena, const NetBlock *blocks, int count, const Stack *state)
{
  for (const NetBlock *block = blocks; block < blocks + count; block++) {
    Stack change = *state;

    for (int channel = 0; channel < state->count; channel++)
      change.channels[channel] =
          filtered (arena, &block->filter, channel, state->channels[channel]);
    change = mixed (arena, &block->mix, &change);
    for (int channel = 0; channel < state->count; channel++) {
      const Plane plane = state->channels[channel];

      FOR_EACH (plane)
        SAMPLE (plane, x, y) = saturated (at (plane, x, y) + at (change.channels[channel], x, y));
    }
  }
}

static int
quarter_towards (int from, int to)
{
  return from + ((saturated (to - from) + 2) >> 2);
}

static void
add_doubled (Plane coarse, Plane to)
{
  FOR_EACH (to) {
    const int near_x = x / 2, far_x = near_x + (x % 2 ? 1 : -1);
    const int near_y = y / 2, far_y = near_y + (y % 2 ? 1 : -1);
    const int between =
        quarter_towards (quarter_towards (at (coarse, near_x, near_y), at (coarse, near_x, far_y)),
            quarter_towards (at (coarse, far_x, near_y), at (coarse, far_x, far_y)));

    SAMPLE (to, x, y) = saturated (at (to, x, y) + between);
  }
}

static Stack
result_of (Arena *arena, int depth, const Stack *input)
{
  const NetLevel *level = &rlx_net_levels[depth];
  const Stack state = mixed (arena, &level->entry, input);

  apply_blocks (arena, level->blocks, level->n_down, &state);
  if (depth + 1 < NET_LEVELS) {
    Stack coarse = state;

    for (int channel = 0; channel < state.count; channel++)
      coarse.channels[channel] = halved (arena, state.channels[channel]);
    coarse = result_of (arena, depth + 1, &coarse);
    for (int channel = 0; channel < state.count; channel++)
      add_doubled (coarse.channels[channel], state.channels[channel]);
  }
  apply_blocks (arena, level->blocks + level->n_down, level->n_up, &state);
  return mixed (arena, &level->exit, &state);
}

static int
smooth_across (Plane plane, int x, int y)
{
  return (at (plane, x - 1, y) + 2 * at (plane, x, y) + at (plane, x + 1, y) + 2) >> 2;
}

static int
smooth_down (Plane plane, int x, int y)
{
  return (at (plane, x, y - 1) + 2 * at (plane, x, y) + at (plane, x, y + 1) + 2) >> 2;
}

Plane
oracle_log_odds (Arena *arena, const NetPicture *picture, int n_planes)
{
  const Stack input = features (arena, picture, n_planes), result = result_of (arena, 0, &input);
  const Plane quarters = half_as_large (arena, picture->planes[0]);

  FOR_EACH (quarters)
    SAMPLE (quarters, x, y) = at (result.channels[y % 2 * 2 + x % 2], x / 2, y / 2) >> 2;
  return measured (arena, measured (arena, quarters, smooth_across), smooth_down);
}
