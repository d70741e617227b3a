/* SPDX-License-Identifier: MIT */
#include "scene/gain.h"

#include <math.h>

#define MAX_PROBES 384 /* blocks of 2x2 cells; enough to fix two numbers */
#define LEAST_PROBES 8
#define FITTING_ROUNDS 4
/* A change of light explains a picture if it leaves this share of it no more than this much of the
 * difference that it had. A thing that moves or leaves can shift the mean as much, but does not. */
#define EXPLAINED_SHARE 0.7f
#define EXPLAINED_RATIO 0.6f
#define LEAST_CHANGE 0.25f /* quanta; the running mean follows less than this by itself */
#define MOST_GAIN 2.5f     /* either way; beyond it the mean is worth less than a new frame */

/* A row is judged in parts, so that a thing in one or two of them does not count. */
#define ROW_PARTS 5
#define PROBED_ROWS 24
#define MOST_BAND 0.25f /* of the light; mains flicker is shallower, and things are not */

typedef struct {
  int count;
  float before[MAX_PROBES], now[MAX_PROBES];
  int row[MAX_PROBES];
} BlockPairs;

/* Beyond black and white, light changes nothing. */
static bool
is_unclipped (float units, float margin)
{
  return fabsf (units - UNITS_BLACK) > margin && fabsf (units - UNITS_WHITE) > margin;
}

static void
take_blocks (const CellPair *cells, BlockPairs *blocks)
{
  const Rect all = { 0, 0, max_int (cells->now->width - 1, 1), cells->now->height };
  const int count = min_int (all.width * all.height, MAX_PROBES);
  const float margin = cells->scene->levels.quantum;

  blocks->count = 0;
  for (int i = 0; i < count; i++) {
    const Place place = roi_scatter (&cells->scene->roi, all, SCALE_CELL, i, count);
    const float before = four_cells (cells->before, place), now = four_cells (cells->now, place);

    blocks->before[blocks->count] = exposure_apply (cells->known, before);
    blocks->now[blocks->count] = now;
    blocks->row[blocks->count] = place.y;
    blocks->count += plane_row (&cells->scene->validity, place.y)[place.x] &&
                     plane_row (cells->ages, place.y)[place.x] && is_unclipped (before, margin) &&
                     is_unclipped (now, margin);
  }
}

static float
misfit (const BlockPairs *blocks, Exposure exposure)
{
  float sizes[MAX_PROBES];

  for (int i = 0; i < blocks->count; i++)
    sizes[i] = fabsf (blocks->now[i] - exposure_apply (exposure, blocks->before[i]));
  return rlx_quantile (sizes, blocks->count, EXPLAINED_SHARE);
}

/* Halfway between a thing and its background is no fit to either, so noise must account for the
 * greater part of what is left. */
static bool
explains (const CellPair *cells, float before, float after)
{
  return after < EXPLAINED_RATIO * before && after < EXPLAINED_RATIO / 2 * before + cells->noise;
}

/* The difference against the sum, as a plain regression would read noise as a loss of contrast.
 * Blocks that `last` misses by more than `scale` count for little, and a picture with no more
 * spread than `noise` is taken to change by gain alone. */
static Exposure
refit (const BlockPairs *blocks, Exposure last, float scale, float noise)
{
  double weights = 0, level = 0, change = 0, spread = 0, shared = 0, prior, slope, gain;

  for (int i = 0; i < blocks->count; i++) {
    const float miss = (blocks->now[i] - exposure_apply (last, blocks->before[i])) / scale;
    const double weight = 1 / ((1 + miss * miss) * (1 + miss * miss));
    const double middle = (blocks->now[i] + blocks->before[i]) / 2 - UNITS_BLACK;
    const double difference = blocks->now[i] - blocks->before[i];

    weights += weight;
    level += weight * middle;
    change += weight * difference;
    spread += weight * middle * middle;
    shared += weight * middle * difference;
  }
  level /= weights;
  change /= weights;
  prior = (double) noise * noise;
  slope = (shared / weights - level * change + prior * change / fmax (level, noise)) /
          (spread / weights - level * level + prior);
  slope = fmin (fmax (slope, -1.9), 1.9);
  gain = (2 + slope) / (2 - slope);
  level += UNITS_BLACK;
  return (Exposure){ (float) gain, (float) (level + change / 2 - gain * (level - change / 2)) };
}

Exposure
rlx_gain_of_frame (const CellPair *cells)
{
  const float least = LEAST_CHANGE * cells->scene->levels.quantum;
  Exposure exposure = SAME_EXPOSURE;
  BlockPairs blocks;
  float unexplained, left;

  take_blocks (cells, &blocks);
  if (blocks.count < LEAST_PROBES)
    return SAME_EXPOSURE;
  left = unexplained = misfit (&blocks, SAME_EXPOSURE);
  if (unexplained <= max_float (least, cells->noise / 2))
    return SAME_EXPOSURE;
  for (int round = 0; round < FITTING_ROUNDS; round++) {
    exposure = refit (&blocks, exposure, 2 * max_float (left, least), cells->noise + least);
    left = misfit (&blocks, exposure);
  }
  return explains (cells, unexplained, left) && fabsf (logf (exposure.gain)) < logf (MOST_GAIN)
             ? exposure
             : SAME_EXPOSURE;
}

typedef struct {
  float gain;   /* less one */
  float agreed; /* the change in units that all but two of the parts share */
} RowChange;

static RowChange
measure_row (const CellPair *cells, int y)
{
  const Rect *bounds = &cells->scene->bounds;
  const int left = bounds->x / CELL_SIZE, width = divide_up (bounds->width, CELL_SIZE) / ROW_PARTS;
  float gains[ROW_PARTS], light = 0;

  for (int part = 0; part < ROW_PARTS; part++) {
    const int16_t *now = plane_row (cells->now, y) + left + part * width;
    const int16_t *before = plane_row (cells->before, y) + left + part * width;
    int now_sum = 0, before_sum = 0, at = part;
    float expected, gain;

    for (int x = 0; x < width; x++) {
      now_sum += now[x];
      before_sum += before[x];
    }
    expected = exposure_apply (cells->known, (float) before_sum / (float) width);
    gain = ((float) now_sum / (float) width - expected) /
           max_float (expected - UNITS_BLACK, UNITS_BLACK);
    light += (expected - UNITS_BLACK) / ROW_PARTS;
    for (; at > 0 && gains[at - 1] > gain; at--)
      gains[at] = gains[at - 1];
    gains[at] = gain;
  }
  return (RowChange){ gains[ROW_PARTS / 2],
    light * max_float (max_float (gains[1], -gains[ROW_PARTS - 2]), 0) };
}

/* A wide thing that comes or goes changes the sums of its rows too, but not every place in them. */
static bool
explains_most (const CellPair *cells, const float *gains)
{
  BlockPairs blocks;
  float unexplained;

  take_blocks (cells, &blocks);
  if (blocks.count < LEAST_PROBES)
    return false;
  unexplained = misfit (&blocks, SAME_EXPOSURE);
  for (int i = 0; i < blocks.count; i++) {
    const int row = blocks.row[i];
    const float gain = (gains[row] + gains[min_int (row + 1, cells->now->height - 1)]) / 2;

    blocks.before[i] = UNITS_BLACK + gain * (blocks.before[i] - UNITS_BLACK);
  }
  return explains (cells, unexplained, misfit (&blocks, SAME_EXPOSURE));
}

bool
rlx_gain_of_rows (const CellPair *cells, float *gains)
{
  const Rect *bounds = &cells->scene->bounds;
  const int n_rows = cells->now->height, part_cells = bounds->width / CELL_SIZE / ROW_PARTS;
  float agreed[PROBED_ROWS], above, here;

  if (part_cells == 0 || n_rows < PROBED_ROWS)
    return false;
  for (int i = 0; i < PROBED_ROWS; i++)
    agreed[i] = measure_row (cells, scatter (*bounds, i, PROBED_ROWS).y / CELL_SIZE).agreed;
  if (rlx_quantile (agreed, PROBED_ROWS, 0.5f) <
      LEAST_CHANGE * cells->scene->levels.quantum + cells->noise / sqrtf ((float) part_cells))
    return false;

  for (int y = 0; y < n_rows; y++) {
    const float gain = measure_row (cells, y).gain;

    gains[y] = fabsf (gain) < MOST_BAND ? gain : 0;
  }
  /* Bands are smooth, and a line that moves up or down is not. */
  above = gains[0];
  for (int y = 0; y < n_rows; y++, above = here) {
    const float below = gains[min_int (y + 1, n_rows - 1)];

    here = gains[y];
    gains[y] = 1 + clamp_float (here, min_float (above, below), max_float (above, below));
  }
  return explains_most (cells, gains);
}
