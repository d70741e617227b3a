/* SPDX-License-Identifier: MIT */
#include "edge/evidence/outlines/features.h"

#include <math.h>
#include <string.h>

#include "edge/evidence/outlines/tensor_kernels.h"
#include "scene/scene.h"

/* Features are measured in spreads: the picture's contrast, with these additions. */
#define LEAST_SPREAD (4.0f * UNITS_PER_LEVEL) /* so that a bare wall's banding stays faint */
#define CHROMA_WORTH 1.5f                     /* for pictures that vary mostly in colour */
#define NOISE_WORTH 2.0f
/* Chroma is amplified by this over the root of its share of the spread, so pale colours count. */
#define CHROMA_GAIN 1.4f
#define MOST_CHROMA_GAIN 4.0f
#define MEAN_SHADE 4 /* the picture's mean becomes this, the middle of what a mix can take */
/* Sizes well below this many spreads all look alike, and those above it count by their ratios. */
#define FAINT 0.04f

#define HALF_ROWS 5 /* the four that a row of cells is made from, and one to look ahead */

/* One worker's. */
typedef struct {
  Tensor halves; /* a ring of rows at half size, of the features that are means */
  Tensor pixel_spare, half_spare;
} FeatureScratch;

struct Features {
  const Compute *compute;
  const FeatureKernels *kernels;
  const TensorKernels *tensor_kernels;
  FeatureScratch *scratch;
  Tensor means;
  int n_planes;

  NetPicture picture;
  float gain[MAX_PLANES]; /* from working units to spreads */
};

static const Feature shade_of_plane[MAX_PLANES] = { FEATURE_INTENSITY, FEATURE_CB, FEATURE_CR };

Features *
rlx_features_new (Arena *arena, const Compute *compute, int width, int height, int n_planes)
{
  const int n_means = n_planes > 1 ? N_MEANS : N_GREY_MEANS;
  Features *features = rlx_arena_alloc (arena, 1, sizeof *features);
  FeatureScratch *scratch =
      rlx_arena_alloc (arena, (size_t) compute->workers.capacity, sizeof *scratch);

  if (arena->failed)
    return NULL;
  *features = (Features){
    .compute = compute,
    .kernels = ISA_KERNELS (rlx_feature_kernels, compute->isa),
    .tensor_kernels = ISA_KERNELS (rlx_tensor_kernels, compute->isa),
    .scratch = scratch,
    .means = tensor_new (arena, divide_up (width, NET_CELL), divide_up (height, NET_CELL), n_means),
    .n_planes = n_planes,
  };
  for (int worker = 0; worker < compute->workers.capacity; worker++) {
    scratch[worker] = (FeatureScratch){
      .halves = tensor_new (arena, divide_up (width, 2), HALF_ROWS, n_means),
      .pixel_spare = tensor_new (arena, width, 1, 1),
      .half_spare = tensor_new (arena, divide_up (width, 2), 1, n_means),
    };
  }
  return features;
}

/* The same channels of three slices. */
static void
channels_of_three (const Plane slices[3], Feature first, int count, Plane channels[3])
{
  for (int i = 0; i < 3; i++)
    channels[i] = slice_channels (slices[i], first, count);
}

/* One band's way down the picture. */
typedef struct {
  const Features *features;
  const FeatureScratch *scratch;
  int height;               /* at half size */
  int shade_row, slope_row; /* the next of each to make */
} Descent;

static void
half_slices (const Descent *descent, int first, int count, Plane slices[])
{
  for (int i = 0; i < count; i++) {
    slices[i] = tensor_slice (
        &descent->scratch->halves, clamp_int (first + i, 0, descent->height - 1) % HALF_ROWS);
  }
}

/* Makes the shades and the fine features, up to row `last` at half size. */
static void
descend_shades (Descent *descent, int last)
{
  const Features *features = descent->features;
  const Plane *planes = features->picture.planes;
  const Plane spare = tensor_slice (&descent->scratch->pixel_spare, 0);

  for (; descent->shade_row <= min_int (last, descent->height - 1); descent->shade_row++) {
    const int y = descent->shade_row;
    const Plane slice = tensor_slice (&descent->scratch->halves, y % HALF_ROWS);
    const Plane intensity = slice_channels (slice, FEATURE_INTENSITY, 1);
    const Plane fine = slice_channels (slice, FEATURE_FINE_ACROSS, 3);
    Plane rows[4];

    for (int i = 0; i < 4; i++)
      rows[i] = slice_channels (planes[0], clamp_int (2 * y - 1 + i, 0, planes[0].height - 1), 1);
    features->tensor_kernels->halve (rows, &spare, &intensity);
    features->kernels->fine (rows, &fine);
    slice_extend (&intensity);
    for (int plane = 1; plane < features->n_planes; plane++) {
      const Plane chroma = slice_channels (slice, shade_of_plane[plane], 1);

      memcpy (chroma.data, plane_row (&planes[plane], y), (size_t) chroma.width * sizeof (int16_t));
      slice_extend (&chroma);
    }
  }
}

/* Makes all the rest at half size, up to row `last`. */
static void
descend_slopes (Descent *descent, int last)
{
  const FeatureKernels *kernels = descent->features->kernels;

  for (; descent->slope_row <= min_int (last, descent->height - 1); descent->slope_row++) {
    Plane slices[3], chroma[3], oriented;

    descend_shades (descent, descent->slope_row + 1);
    half_slices (descent, descent->slope_row - 1, 3, slices);
    oriented = slice_channels (slices[1], FEATURE_ACROSS, FEATURE_BUMP + 1 - FEATURE_ACROSS);
    kernels->oriented (slices, &oriented);
    for (int i = 0; i < descent->features->n_planes - 1; i++) {
      channels_of_three (slices, FEATURE_CB + i, 1, chroma);
      kernels->slope (chroma, plane_row (&slices[1], FEATURE_CB_SLOPE + i));
    }
  }
}

static void
measure_band (void *context, int task, int worker)
{
  const Features *features = context;
  const Band band = rlx_band (features->means.height, 1, task, features->compute->workers.count);
  Descent descent = {
    .features = features,
    .scratch = &features->scratch[worker],
    .height = divide_up (features->picture.planes[0].height, 2),
    .shade_row = max_int (2 * band.first - 2, 0),
    .slope_row = max_int (2 * band.first - 1, 0),
  };
  const Plane spare = tensor_slice (&descent.scratch->half_spare, 0);

  for (int y = band.first; y < band.end; y++) {
    const Plane means = tensor_slice (&features->means, y);
    Plane halves[4];

    descend_slopes (&descent, 2 * y + 2);
    half_slices (&descent, 2 * y - 1, 4, halves);
    features->tensor_kernels->halve (halves, &spare, &means);
    slice_extend (&means);
  }
}

static void
choose_gains (Features *features)
{
  const float *contrast = features->picture.contrast, noise = NOISE_WORTH * features->picture.noise;
  const float chroma =
      features->n_planes > 1 ? sqrtf (contrast[1] * contrast[1] + contrast[2] * contrast[2]) : 0;
  const float widest = max_float (contrast[0], CHROMA_WORTH * chroma);
  const float spread = sqrtf (widest * widest + noise * noise + LEAST_SPREAD * LEAST_SPREAD);

  features->gain[0] = 1 / spread;
  features->gain[1] = features->gain[2] =
      CHROMA_GAIN / max_float (sqrtf (chroma / spread), CHROMA_GAIN / MOST_CHROMA_GAIN) / spread;
}

void
rlx_features_measure (Features *features, const NetPicture *picture)
{
  const Workers *workers = &features->compute->workers;

  features->picture = *picture;
  choose_gains (features);
  rlx_workers_run (workers, workers->count, measure_band, features);
}

/* `from` holds sizes in the units of that plane. */
static void
compress (const Features *features, const int16_t *from, int plane, int16_t *channel)
{
  features->kernels->compress (from, features->means.width, features->gain[plane] / FAINT, channel);
}

static void
describe_noise (const Features *features, int y, int16_t *channel)
{
  const NetPicture *picture = &features->picture;
  const int width = features->means.width, shift = picture->sigma_shift;
  const int16_t *sigma = plane_row (&picture->sigma, y << shift);

  for (int x = 0; x < width; x++)
    channel[x] = sigma[x << shift];
  features->kernels->compress (channel, width,
      NOISE_WORTH * picture->noise / SIGMA_ONE * features->gain[0] / FAINT, channel);
}

void
rlx_features_slice (const Features *features, int y, const Plane *slice)
{
  const FeatureKernels *kernels = features->kernels;
  const int width = features->means.width;
  int16_t *coarse = plane_row (slice, FEATURE_COARSE_SLOPE);
  int16_t *coarse_chroma = plane_row (slice, FEATURE_COARSE_CHROMA_SLOPE);
  Plane means[3], shades[3];

  for (int i = 0; i < 3; i++)
    means[i] = tensor_slice_clamped (&features->means, y - 1 + i);
  for (Feature feature = 0; feature < (Feature) features->means.n_channels; feature++) {
    const int plane = feature < FEATURE_CB ? 0 : feature == FEATURE_CR ? 2 : 1;
    const int16_t *from = plane_row (&means[1], feature);

    if (feature == shade_of_plane[plane]) {
      const float gain = NET_ONE * features->gain[plane];

      kernels->rescale (from, width, gain,
          NET_ONE * MEAN_SHADE - gain * features->picture.mean[plane], plane_row (slice, feature));
    } else {
      compress (features, from, plane, plane_row (slice, feature));
    }
  }
  channels_of_three (means, FEATURE_INTENSITY, 1, shades);
  kernels->slope (shades, coarse);
  compress (features, coarse, 0, coarse);
  if (features->n_planes > 1) {
    channels_of_three (means, FEATURE_CB, 2, shades);
    kernels->slope (shades, coarse_chroma);
    compress (features, coarse_chroma, 1, coarse_chroma);
  } else {
    /* Just what a grey picture would give in colour. */
    for (Feature feature = N_GREY_MEANS; feature < N_MEANS; feature++) {
      kernels->rescale (coarse, width, 0, feature <= FEATURE_CR ? NET_ONE * MEAN_SHADE : 0,
          plane_row (slice, feature));
    }
    memset (coarse_chroma, 0, (size_t) width * sizeof *coarse_chroma);
  }
  describe_noise (features, y, plane_row (slice, FEATURE_NOISE));
}
