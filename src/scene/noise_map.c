/* SPDX-License-Identifier: MIT */
#include "scene/noise_map.h"

#include <math.h>

#include "scene/noise_kernels.h"
#include "scene/picture_kernels.h"

/* The mean of the smaller in size of two Gaussian values, in sigmas. Taking the smaller of two far
 * apart keeps edges out of a witness. */
#define SMALLER_MEAN 0.467f
/* Chance makes one tile's witness this many times another's. */
#define CHANCE_RATIO 1.4f
/* Grain shows at the scale of cells up to this many times more than in the finest detail. */
#define MOST_GRAIN 4.0f
/* In quanta. Sensors and codecs leave no more than this that stays from frame to frame. */
#define MOST_FIXED 3.0f
/* What changes is followed over about this many frames, and counted as no more than this many
 * times what it was, so that a passing thing hardly raises it. */
#define FOLLOWED_FRAMES 8
#define STEEPEST_RISE 3.0f

/* Witnesses are the mean sizes in each tile, as the kernels give them. */
struct NoiseMeter {
  const Scene *scene;
  const NoiseKernels *kernels;
  const PictureKernels *picture_kernels;
  Plane spare; /* five rows for each worker */
  Plane fine, coarse, change, blurred;
  int16_t *ranked;

  /* As sigmas of white noise; the frame's is negative until two frames have differed. */
  float *followed_change, frame_change;
  NoiseMap map;
};

NoiseMeter *
rlx_noise_meter_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  NoiseMeter *meter = rlx_arena_alloc (arena, 1, sizeof *meter);
  const int n_tiles = scene->due.width * scene->due.height;

  if (!meter)
    return NULL;
  Plane *const planes[] = { &meter->fine, &meter->coarse, &meter->change, &meter->blurred,
    &meter->map.fixed, &meter->map.fleeting, &meter->map.total, &meter->map.quietness };

  meter->scene = scene;
  meter->kernels = ISA_KERNELS (rlx_noise_kernels, compute->isa);
  meter->picture_kernels = ISA_KERNELS (rlx_picture_kernels, compute->isa);
  meter->spare = rlx_plane_new (arena, scene->width, ROWS_APART * compute->workers.capacity);
  for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
    *planes[i] = rlx_plane_new (arena, scene->due.width, scene->due.height);
  meter->ranked = rlx_arena_alloc (arena, (size_t) round_up (n_tiles, ROW_ALIGN), sizeof (int16_t));
  meter->followed_change = rlx_arena_alloc (arena, (size_t) n_tiles, sizeof (float));
  return meter;
}

/* The mean over each tile's width of two rows of `width` values, which it spoils. */
static void
average_tiles (const NoiseMeter *meter, int16_t *first, int16_t *second, int width,
    int values_per_tile, int16_t *tiles)
{
  /* The padding is no sample of the picture. */
  for (int x = width; x < round_up (width, values_per_tile); x++) {
    first[x] = first[max_int (x - values_per_tile, x % width)];
    second[x] = second[max_int (x - values_per_tile, x % width)];
  }
  for (int each = values_per_tile / 2; each >= 1; each /= 2, second = first)
    meter->picture_kernels->halve (
        first, second, each * meter->fine.width, each > 1 ? first : tiles);
  meter->picture_kernels->extend (tiles, meter->fine.width);
}

/* The last row of tiles may overhang the frame, and then goes round the rows that it has. */
static int
row_of_tile (const Plane *plane, int rows_per_tile, int tile_y, int row)
{
  const Band rows = plane_band (plane, rows_per_tile, tile_y);

  return rows.first + row % (rows.end - rows.first);
}

static const int16_t *
tile_row (const Plane *plane, int rows_per_tile, int tile_y, int row)
{
  return plane_row (plane, row_of_tile (plane, rows_per_tile, tile_y, row));
}

void
rlx_noise_meter_look (NoiseMeter *meter, const Frame *frame, int tile_y, int worker)
{
  const Plane *pixels = &frame->pyramid.at[SCALE_FULL][0],
              *cells = &frame->pyramid.at[SCALE_CELL][0];
  int16_t *spare = plane_row (&meter->spare, ROWS_APART * worker);
  const int16_t *rows[4];

  for (int i = 0; i < 4; i++)
    rows[i] = frame_row (frame, 0,
        row_of_tile (pixels, TILE_HEIGHT, tile_y, 3 + i % 2 + i / 2 * TILE_HEIGHT / 2),
        spare + (i + 1) * meter->spare.stride);
  meter->kernels->quiet_details (rows, pixels->width, spare);
  average_tiles (meter, spare, spare, pixels->width, TILE_WIDTH, plane_row (&meter->fine, tile_y));
  for (int i = 0; i < 4; i++)
    rows[i] = tile_row (cells, TILE_CELLS_Y, tile_y, i);
  meter->kernels->quiet_details (rows, cells->width, spare);
  average_tiles (
      meter, spare, spare, cells->width, TILE_CELLS_X, plane_row (&meter->coarse, tile_y));
}

void
rlx_noise_meter_look_at_change (NoiseMeter *meter, const Plane *residual, int tile_y, int worker)
{
  int16_t *spare[2] = { plane_row (&meter->spare, ROWS_APART * worker),
    plane_row (&meter->spare, ROWS_APART * worker + 1) };

  for (int i = 0; i < 2; i++)
    meter->kernels->quiet_values (tile_row (residual, TILE_CELLS_Y, tile_y, i),
        tile_row (residual, TILE_CELLS_Y, tile_y, i + 2), residual->width, spare[i]);
  average_tiles (
      meter, spare[0], spare[1], residual->width, TILE_CELLS_X, plane_row (&meter->change, tile_y));
}

/* Of the roi's tiles that have any fine detail; 0 if none has. */
static float
median_tile (const NoiseMeter *meter, const Plane *witness)
{
  int count = 0;

  for (int y = 0; y < witness->height; y++) {
    const int16_t *fine = plane_row (&meter->fine, y), *values = plane_row (witness, y);
    const int16_t *inside = plane_row (&meter->scene->roi.tiles, y);

    for (int x = 0; x < witness->width; x++) {
      meter->ranked[count] = values[x];
      count += (fine[x] & inside[x]) > 0;
    }
  }
  return count ? (float) meter->kernels->select (meter->ranked, count, count / 2) : 0;
}

/* Blurred for its sampling error, then dilated, so that a tile which a noisy part only reaches into
 * counts as noisy too. */
static void
pool (const NoiseMeter *meter, const Plane *witness)
{
  for (int pass = 0; pass < 2; pass++) {
    const Plane *from = pass ? &meter->blurred : witness, *to = pass ? witness : &meter->blurred;

    for (int y = 0; y < from->height; y++) {
      const int16_t *const rows[3] = { plane_row_clamped (from, y - 1), plane_row (from, y),
        plane_row_clamped (from, y + 1) };

      (pass ? meter->kernels->dilate : meter->kernels->blur) (rows, from->width, plane_row (to, y));
      meter->picture_kernels->extend (plane_row (to, y), from->width);
    }
  }
}

/* The most noise that can lie behind this much change. */
static float
noise_allowed (const NoiseMeter *meter, float change)
{
  return CHANCE_RATIO * change + MOST_FIXED * meter->scene->levels.quantum;
}

/* Fine pattern passes for noise in the sample of patches. It is not noise if it has no diagonal
 * detail between cells, as stripes have none, or if it stays from frame to frame. The coarser
 * scales get more room, so that ordinary texture does not read one way at rest and another in
 * motion. */
static void
bound_noise (NoiseMeter *meter, const FrameStatistics *statistics)
{
  const float diagonal = CELL_SIZE / SMALLER_MEAN * median_tile (meter, &meter->coarse);
  const float most = noise_allowed (
      meter, meter->frame_change < 0 ? diagonal : min_float (diagonal, meter->frame_change));

  for (int plane = 0; plane < meter->scene->n_planes; plane++) {
    meter->map.noise[plane] = statistics->noise[plane];
    for (int scale = 0; scale < NOISE_SCALES && plane == 0; scale++)
      meter->map.noise[0].white[scale] =
          min_float (statistics->noise[0].white[scale], most * (float) (1 << scale));
  }
}

static void
follow_change (NoiseMeter *meter, float to_sigma, bool anew)
{
  const float least = ROUNDING_NOISE * meter->scene->levels.quantum;
  const int width = meter->change.width;

  for (int y = 0; y < meter->change.height; y++) {
    const int16_t *change = plane_row (&meter->change, y);
    float *followed = meter->followed_change + y * width;

    for (int x = 0; x < width; x++) {
      const float measured = max_float (to_sigma * (float) change[x], least);
      const float believed = min_float (measured, STEEPEST_RISE * followed[x]);

      followed[x] = anew ? measured : followed[x] + (believed - followed[x]) / FOLLOWED_FRAMES;
    }
  }
}

static int16_t
to_sigma_units (float multiple)
{
  return (int16_t) min_float (SIGMA_ONE * multiple, INT16_MAX);
}

/* Texture, unlike noise, grows with the scale. The coarse witness fades to nothing as it passes
 * `growth` times the fine one. */
static inline float
noise_like (float fine, float coarse, float growth)
{
  return min_float (coarse, 2 * growth * fine - coarse);
}

/* All in multiples of the frame's noise at the scale of cells. */
static void
map_row (NoiseMeter *meter, int y)
{
  const NoiseMap *map = &meter->map;
  const float unit = 1 / map->noise[0].white[NOISE_SCALES - 1];
  const float has_changed = meter->frame_change >= 0;
  const float most_fixed = has_changed ? unit * noise_allowed (meter, 0) : INT16_MAX;
  const float quiet_change = map->changing_share;
  const int16_t *fine_row = plane_row (&meter->fine, y),
                *coarse_row = plane_row (&meter->coarse, y);
  const float *followed = meter->followed_change + y * meter->fine.width;
  int16_t *restrict fixed = plane_row (&map->fixed, y), *restrict fleeting =
                                                            plane_row (&map->fleeting, y);
  int16_t *restrict totals = plane_row (&map->total, y);
  int16_t *restrict quietness = plane_row (&map->quietness, y);

  for (int x = 0, width = meter->fine.width; x < width; x++) {
    const float fine = unit / SMALLER_MEAN * (float) fine_row[x];
    const float coarse = unit * CELL_SIZE / SMALLER_MEAN * (float) coarse_row[x];
    const float grain = max_float (noise_like (fine, coarse, MOST_GRAIN), 1);
    const float change = has_changed * min_float (unit * followed[x], grain);
    const float white = min_float (fine, noise_like (fine, coarse, CHANCE_RATIO));
    const float witnessed =
        max_float (change, min_float (white, CHANCE_RATIO * change + most_fixed));
    /* It counts from CHANCE_RATIO on, without a jump. */
    const float total = max_float (min_float (witnessed, 4 * (witnessed - CHANCE_RATIO) + 1), 1);
    const float passing = min_float (change, total);

    fixed[x] = to_sigma_units (sqrtf (total * total - passing * passing));
    totals[x] = to_sigma_units (total);
    fleeting[x] = to_sigma_units (passing);
    quietness[x] =
        (int16_t) (INT16_MAX * quiet_change / max_float (quiet_change, (total > 1) * passing));
  }
}

void
rlx_noise_meter_rescale (NoiseMeter *meter, float gain)
{
  if (meter->frame_change > 0)
    meter->frame_change *= gain;
  for (int tile = 0; tile < meter->change.width * meter->change.height; tile++)
    meter->followed_change[tile] *= gain;
}

const NoiseMap *
rlx_noise_meter_map (const NoiseMeter *meter)
{
  return &meter->map;
}

void
rlx_noise_meter_update (
    NoiseMeter *meter, const FrameStatistics *statistics, bool is_compared, float frames)
{
  const float to_sigma = CELL_SIZE / SMALLER_MEAN / sqrtf (1 + 1 / frames);
  const float least = ROUNDING_NOISE * meter->scene->levels.quantum;
  float change = 0;

  if (is_compared)
    change = to_sigma * median_tile (meter, &meter->change);
  else
    meter->frame_change = -1;
  if (is_compared && !statistics->repeats) {
    const bool anew = meter->frame_change < 0;

    meter->frame_change += anew ? change + 1 : (change - meter->frame_change) / FOLLOWED_FRAMES;
    pool (meter, &meter->change);
    follow_change (meter, to_sigma, anew);
  }
  bound_noise (meter, statistics);
  /* It rises at once, as at a codec's key frame. */
  meter->map.changing_share =
      min_float (max_float (max_float (change, meter->frame_change), least) /
                     meter->map.noise[0].white[NOISE_SCALES - 1],
          1);

  pool (meter, &meter->fine);
  pool (meter, &meter->coarse);
  for (int y = 0; y < meter->fine.height; y++)
    map_row (meter, y);
}
