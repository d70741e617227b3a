/* SPDX-License-Identifier: MIT */
#include "scene/change.h"

#include <math.h>
#include <stdlib.h>

#include "scene/filter_kernels.h"
#include "scene/gain.h"
#include "scene/picture_kernels.h"

#define STRUCTURE_SIGMAS 3.0f /* of a cell; noise seldom sets it further from any neighbour */
#define LEAST_STRUCTURE 4     /* quanta, for a cell to show what share of it is in error */
#define PROBES 512
#define LEAST_PROBES 8
/* The allowance is this many times the median share, which covers a codec's long tail. It stops
 * short of the quarter that a sharp edge makes when it moves by a pixel. */
#define ALLOWANCE_MEDIANS 6.0f
#define LEAST_ALLOWANCE 0.08f /* for codecs that renew a few blocks at a time */
#define MOST_ALLOWANCE 0.2f
#define TILE_ROWS_PER_TASK 4
#define RENEWED_SHARE 0.7f /* of the details */
#define RENEWAL_PROBES 64
#define USUAL_FRAMES 4
/* At a cut, the picture changes on average by this share of its contrast, beyond its noise. */
#define CUT_CHANGE 0.4f

struct ChangeMeter {
  const Compute *compute;
  const Scene *scene;
  NoiseMeter *noise;
  const FilterKernels *kernels;
  const PictureKernels *picture_kernels;
  Plane scratch; /* for each worker, a row of the relit mean and one of tiles */
  const Plane *loudness;
  float *row_gains;
  float usual_peak; /* negative until it is known */
  CellChanges changes;
};

ChangeMeter *
rlx_change_meter_new (Arena *arena, const Compute *compute, const Scene *scene, NoiseMeter *noise)
{
  ChangeMeter *meter = rlx_arena_alloc (arena, 1, sizeof *meter);
  const Plane *cells = &scene->sigma;

  if (!meter)
    return NULL;
  meter->scene = scene;
  meter->compute = compute;
  meter->noise = noise;
  meter->loudness = &rlx_noise_meter_map (noise)->total;
  meter->kernels = ISA_KERNELS (rlx_filter_kernels, compute->isa);
  meter->picture_kernels = ISA_KERNELS (rlx_picture_kernels, compute->isa);
  meter->scratch = rlx_plane_new (arena, cells->width, ROWS_APART * compute->workers.capacity);
  meter->row_gains = rlx_arena_alloc (arena, (size_t) cells->height, sizeof (float));
  for (int plane = 0; plane < scene->n_planes; plane++)
    meter->changes.residual[plane] = rlx_plane_new (arena, cells->width, cells->height);
  meter->changes.mismatch = rlx_plane_new (arena, cells->width, cells->height);
  return meter;
}

static Exposure
gain_about (float gain, int plane)
{
  return (Exposure){ gain, (1 - gain) * (float) (plane ? UNITS_NEUTRAL : UNITS_BLACK) };
}

static float
row_gain_at (const Relighting *light, float y)
{
  const float row = clamp_float (y / CELL_SIZE - 0.5f, 0, (float) (light->n_rows - 1));
  const float *gains = light->row_gains + (int) row, part = row - (float) (int) row;

  return part > 0 ? gains[0] + part * (gains[1] - gains[0]) : gains[0];
}

static Exposure
frame_wide (const Relighting *light, int plane)
{
  return plane ? gain_about (light->chroma_gain, plane) : light->exposure;
}

void
rlx_relighting_at (const Relighting *light, int plane, float y, Exposure *mean, Exposure *frame)
{
  *mean = frame_wide (light, plane);
  *frame = SAME_EXPOSURE;
  if (light->row_gains) {
    const float gain = row_gain_at (light, y), kept = 1 + (gain - 1) * light->band_share;

    *mean = exposure_then (*mean, gain_about (kept, plane));
    *frame = gain_about (kept / gain, plane);
  }
}

/* What the mean's row of cells would read in this frame. */
static Exposure
as_seen_now (const Relighting *light, int plane, int cell_y)
{
  return light->row_gains ? exposure_then (frame_wide (light, plane),
                                gain_about (light->row_gains[cell_y], plane))
                          : frame_wide (light, plane);
}

static float
depth_of (const Relighting *light, float contrast)
{
  float bands = 0;

  for (int y = 0; light->row_gains && y < light->n_rows; y++)
    bands += fabsf (light->row_gains[y] - 1) / (float) light->n_rows;
  return fabsf (light->chroma_gain - 1) * contrast + bands * (UNITS_NEUTRAL - UNITS_BLACK);
}

/* The cells with clear structure, among those probed. */
typedef struct {
  int count;
  Place at[PROBES];
} Details;

static float
measure_allowance (const ChangeMeter *meter, const CellPair *cells, Details *details)
{
  const Rect all = { 0, 0, cells->now->width, cells->now->height };
  const int count = min_int (all.width * all.height, PROBES);
  const float least = LEAST_STRUCTURE * meter->scene->levels.quantum;
  float shares[PROBES];
  int n_structured = 0;

  for (int i = 0; i < count; i++) {
    const Place at = roi_scatter (&meter->scene->roi, all, SCALE_CELL, i, count);
    const int16_t *now = plane_row (cells->now, at.y) + at.x;
    const int across = max_int (abs (now[-1] - *now), abs (now[1] - *now));
    const int down = max_int (abs (plane_row_clamped (cells->now, at.y - 1)[at.x] - *now),
        abs (plane_row_clamped (cells->now, at.y + 1)[at.x] - *now));
    const float noise =
        cells->noise / SIGMA_ONE *
        (float) plane_row (meter->loudness, at.y / TILE_CELLS_Y)[at.x / TILE_CELLS_X];
    const float structure = (float) max_int (across, down) - STRUCTURE_SIGMAS * noise;
    const float difference =
        (float) *now - exposure_apply (as_seen_now (&meter->changes.light, 0, at.y),
                           plane_row (cells->before, at.y)[at.x]);

    shares[n_structured] = (fabsf (difference) - noise) / max_float (structure, least);
    details->at[n_structured] = at;
    n_structured += structure > max_float (least, STRUCTURE_SIGMAS * noise);
  }
  details->count = n_structured;
  if (n_structured < LEAST_PROBES)
    return LEAST_ALLOWANCE;
  return clamp_float (ALLOWANCE_MEDIANS * rlx_quantile (shares, n_structured, 0.5f),
      LEAST_ALLOWANCE, MOST_ALLOWANCE);
}

/* The largest change of any pixel in a cell's first two rows. */
static float
peak_change (const ChangeMeter *meter, const Frame *frame, Place cell)
{
  const Exposure exposure = as_seen_now (&meter->changes.light, 0, cell.y);
  float peak = 0;

  for (int y = cell.y * CELL_SIZE; y < cell.y * CELL_SIZE + 2; y++) {
    const Place first = { cell.x * CELL_SIZE, y };
    int16_t spare[CELL_SIZE];
    const int16_t *now = frame_samples (frame, 0, first, CELL_SIZE, spare);
    const int16_t *before =
        plane_row_clamped (pyramid_finest (&meter->scene->picture, 0), y) + first.x;

    for (int x = 0; x < CELL_SIZE; x++)
      peak = max_float (peak, fabsf ((float) now[x] - exposure_apply (exposure, before[x])));
  }
  return peak;
}

static float
measure_renewal (ChangeMeter *meter, const Frame *frame, const Details *details, bool anew)
{
  const int step = divide_up (max_int (details->count, 1), RENEWAL_PROBES);
  float peaks[RENEWAL_PROBES], peak, usual;
  int count = 0;

  for (int i = 0; i < details->count; i += step) {
    const Place at = details->at[i];

    if (!tile_moves (scene_motion_row (meter->scene, at.y / TILE_CELLS_Y) + at.x / TILE_CELLS_X))
      peaks[count++] = peak_change (meter, frame, at);
  }
  if (count < LEAST_PROBES) {
    meter->usual_peak = -1;
    return 0;
  }
  peak = rlx_quantile (peaks, count, 1 - RENEWED_SHARE);
  usual = anew || meter->usual_peak < 0 ? peak : meter->usual_peak;
  meter->usual_peak = usual + (peak - usual) / USUAL_FRAMES;
  return max_float (peak - usual, 0);
}

typedef struct {
  const ChangeMeter *meter;
  const Plane *now, *predicted; /* the cells of each plane */
  float noise[MAX_PLANES], allowance;
} Comparing;

static void
compare_tiles (const Comparing *comparing, int plane, int tile_y, int worker)
{
  const ChangeMeter *meter = comparing->meter;
  const Plane *now = &comparing->now[plane];
  const Band rows = plane_band (now, TILE_CELLS_Y, tile_y);
  const int16_t *loudness = plane_row (meter->loudness, tile_y);
  const float least = STRUCTURE_SIGMAS / SIGMA_ONE * comparing->noise[plane];
  int16_t *relit = plane_row (&meter->scratch, ROWS_APART * worker),
          *least_structure = relit + meter->scratch.stride;
  CellComparison row = { .least_structure = least_structure,
    .allowance = (int16_t) (32768 * comparing->allowance),
    .is_first_plane = plane == 0 };

  for (int tile = 0, count = meter->loudness->width; tile < count; tile++)
    least_structure[tile] = (int16_t) min_float (least * (float) loudness[tile], UNITS_MAX);
  for (int y = rows.first; y < rows.end; y++) {
    const Exposure exposure = as_seen_now (&meter->changes.light, plane, y);

    for (int near = 0; near < 3; near++)
      row.now[near] = plane_row_clamped (now, y + near - 1);
    row.predicted = plane_row (&comparing->predicted[plane], y);
    if (exposure_changes (exposure)) {
      meter->picture_kernels->relight (row.predicted, now->width, exposure, relit);
      row.predicted = relit;
    }
    row.residual = plane_row (&meter->changes.residual[plane], y);
    row.mismatch = plane_row (&meter->changes.mismatch, y);
    meter->kernels->compare (&row, now->width);
  }
}

static void
compare_task (void *context, int task, int worker)
{
  const Comparing *comparing = context;
  const ChangeMeter *meter = comparing->meter;
  const Band tiles = plane_band (&meter->scene->due, TILE_ROWS_PER_TASK, task);

  for (int tile_y = tiles.first; tile_y < tiles.end; tile_y++) {
    for (int plane = 0; plane < meter->scene->n_planes; plane++)
      compare_tiles (comparing, plane, tile_y, worker);
    rlx_noise_meter_look_at_change (meter->noise, &meter->changes.residual[0], tile_y, worker);
  }
}

static bool
is_cut (const ChangeMeter *meter, const FrameStatistics *statistics)
{
  float change = 0, limit = 0;

  for (int plane = 0; plane < meter->scene->n_planes; plane++) {
    const float side = (float) (2 * CELL_SIZE >> finest_scale (plane));

    for (int i = 0; i < PROBES; i++) {
      const Place at = scene_scatter (meter->scene, i, PROBES);

      change += fabsf (four_cells (
          &meter->changes.residual[plane], (Place){ at.x / CELL_SIZE, at.y / CELL_SIZE }));
    }
    limit += CUT_CHANGE * statistics->contrast[plane] +
             2 * rlx_noise_of_mean (&statistics->noise[plane], side);
  }
  return change > PROBES * max_float (limit, meter->scene->levels.quantum);
}

const CellChanges *
rlx_change_measure (ChangeMeter *meter, const Frame *frame, const Prediction *prediction,
    const FrameStatistics *statistics, Exposure window, float frames)
{
  const Noise *noise = statistics->noise;
  Relighting *light = &meter->changes.light;
  CellPair cells = { meter->scene, &frame->pyramid.at[SCALE_CELL][0], &prediction->cells[0],
    &prediction->ages, window, rlx_noise_of_mean (&noise[0], CELL_SIZE) };
  const Exposure change = rlx_gain_of_frame (&cells);
  Comparing comparing = {
    .meter = meter, .now = frame->pyramid.at[SCALE_CELL], .predicted = prediction->cells
  };
  Details details;

  cells.known = exposure_then (window, change);
  *light = (Relighting){
    .exposure = cells.known,
    .chroma_gain = change.gain,
    .row_gains = rlx_gain_of_rows (&cells, meter->row_gains) ? meter->row_gains : NULL,
    .n_rows = cells.now->height,
    .band_share = 1 / (frames + 1),
  };
  light->depth = depth_of (light, statistics->contrast[0]);
  comparing.allowance = measure_allowance (meter, &cells, &details);
  meter->changes.renewal = measure_renewal (meter, frame, &details, frames < 2);
  for (int plane = 0; plane < meter->scene->n_planes; plane++)
    comparing.noise[plane] =
        rlx_noise_of_mean (&noise[plane], (float) (CELL_SIZE >> finest_scale (plane)));
  rlx_workers_run (&meter->compute->workers,
      divide_up (meter->scene->due.height, TILE_ROWS_PER_TASK), compare_task, &comparing);
  meter->changes.is_cut = is_cut (meter, statistics);
  return &meter->changes;
}
