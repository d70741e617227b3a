/* SPDX-License-Identifier: MIT */
#include "edge/evidence/multiscale/threshold_kernels.h"

#include "edge/chains/fragments.h"
#include "edge/evidence/gradient.h"
#include "edge/model.h"

/* The cells of a strip, and the planes that describe them. */
typedef struct {
  const Scene *scene;
  const Thresholds *planes;
  Scale scale;
  int width, height;
} Cells;

VECTOR_INLINE int16_t *
cell_row (const Cells *cells, const Plane *plane, int y)
{
  return plane_row (plane, clamp_int (y, 0, cells->height - 1) & (THRESHOLD_ROWS - 1));
}

/* Further than any neighbour is sought. */
VECTOR_INLINE void
extend (int16_t *row, int width)
{
  store_i16 (row - LANES_16, splat_i16 (row[0]));
  store_i16 (row + width, splat_i16 (row[width - 1]));
}

/* A cell is 2x2 samples of the next scale. Its texture is their mean difference from the next ones
 * across and down, and its peak the greatest. */
static void
describe_texture (const Cells *cells, int y)
{
  const Plane *half = &cells->scene->picture.at[cells->scale + 1][0];
  const int16_t *const rows[] = { plane_row (half, 2 * y), plane_row_clamped (half, 2 * y + 1),
    plane_row_clamped (half, 2 * y + 2) };
  const int16_t *const next[] = { plane_row_clamped (half, 2 * y + 3),
    plane_row_clamped (half, 2 * y + 4) };
  int16_t *texture = cell_row (cells, &cells->planes->texture, y),
          *peak = cell_row (cells, &cells->planes->peak, y);

  for (int i = 0, width = cells->width; i < width; i += LANES_16) {
    VecI16 means[2], peaks[2];

    for (int part = 0; part < 4; part++)
      __builtin_prefetch (next[part / 2] + 2 * i + part % 2 * LANES_16);

    UNROLLED
    for (int part = 0, x = 2 * i; part < 2; part++, x += LANES_16) {
      const VecI16 upper = load_i16 (rows[0] + x), lower = load_i16 (rows[1] + x);
      const VecI16 a = abs_i16 (load_i16 (rows[0] + x + 1) - upper), b = abs_i16 (lower - upper);
      const VecI16 c = abs_i16 (load_i16 (rows[1] + x + 1) - lower),
                   d = abs_i16 (load_i16 (rows[2] + x) - lower);

      means[part] = average_i16 (average_i16 (a, b), average_i16 (c, d));
      peaks[part] = max_i16 (max_i16 (a, b), max_i16 (c, d));
    }
    store_i16 (texture + i, pair_means (means[0], means[1]));
    store_i16 (peak + i, pair_peaks (peaks[0], peaks[1]));
  }
  extend (texture, cells->width);
}

static void
describe_mean (const Cells *cells, int plane, int y)
{
  const Plane *half = &cells->scene->picture.at[cells->scale + 1][plane];
  const int16_t *row = plane_row (half, 2 * y), *below = plane_row_clamped (half, 2 * y + 1);
  int16_t *mean = cell_row (cells, &cells->planes->mean[plane], y);

  for (int i = 0, width = cells->width; i < width; i += LANES_16)
    store_i16 (mean + i,
        pair_means (average_i16 (load_i16 (row + 2 * i), load_i16 (below + 2 * i)),
            average_i16 (load_i16 (row + 2 * i + LANES_16), load_i16 (below + 2 * i + LANES_16))));
  extend (mean, cells->width);
}

/* Over 3x3 cells, weighted 1 2 1 each way. */
static void
smooth (const Cells *cells, const Plane *from, const Plane *to, int y)
{
  const int16_t *above = cell_row (cells, from, y - 1), *row = cell_row (cells, from, y),
                *below = cell_row (cells, from, y + 1);
  int16_t *smoothed = cell_row (cells, to, y);

  for (int i = 0, width = cells->width; i < width; i += LANES_16) {
    VecI16 columns[3];

    UNROLLED
    for (int near = 0, x = i - 1; near < 3; near++, x++)
      columns[near] = mean_121 (load_i16 (above + x), load_i16 (row + x), load_i16 (below + x));
    store_i16 (smoothed + i, mean_121 (columns[0], columns[1], columns[2]));
  }
  extend (smoothed, cells->width);
}

/* For each cell, the greatest of the scene's cells within it. */
static const int16_t *
sigma_row (const Cells *cells, int y)
{
  const Plane *fine = &cells->scene->sigma;
  int16_t *sigma = cells->planes->sigma.data;

  if (cells->scale == SCALE_FULL)
    return plane_row (fine, y);
  for (int i = 0; i < fine->width; i += LANES_16) {
    VecI16 most = { 0 };

    for (int row = y << cells->scale; row < (y + 1) << cells->scale; row++)
      most = max_i16 (most, load_i16 (plane_row_clamped (fine, row) + i));
    store_i16 (sigma + i, most);
  }
  for (int width = fine->width; width > cells->width; width = divide_up (width, 2)) {
    extend (sigma, width);
    for (int i = 0; 2 * i < width; i += LANES_16) {
      const VecI16 a = load_i16 (sigma + 2 * i), b = load_i16 (sigma + 2 * i + LANES_16);

      store_i16 (sigma + i, pair_peaks (a, b));
    }
  }
  return sigma;
}

typedef struct {
  const int16_t *texture[3]; /* QUIET_REACH rows apart */
  const int16_t *mean[MAX_PLANES][3];
  const int16_t *peak[2]; /* of the row above, and this one */
  const int16_t *sigma, *searched;
  int16_t row_bit;
} Surroundings;

/* An outline has a quiet side; an edge within texture has none. */
VECTOR_INLINE VecI16
quietest (const Surroundings *rows, int i)
{
  VecI16 least = splat_i16 (INT16_MAX);

#pragma GCC unroll 9
  for (int near = 0; near < 9; near++)
    least = min_i16 (least, load_i16 (rows->texture[near / 3] + i + (near % 3 - 1) * QUIET_REACH));
  return least;
}

VECTOR_INLINE VecI16
coarse_gradient (const Surroundings *rows, int n_planes, ChromaWeight weight, int i)
{
  VecI16 across[MAX_PLANES], down[MAX_PLANES], size;

  UNROLLED
  for (int plane = 0; plane < n_planes; plane++) {
    const int16_t *const *mean = rows->mean[plane];

    across[plane] = load_i16 (mean[1] + i + 1) - load_i16 (mean[1] + i - 1);
    down[plane] = load_i16 (mean[2] + i) - load_i16 (mean[0] + i);
  }
  size = length_i16 (abs_i16 (across[0]), abs_i16 (down[0]));
  if (n_planes == 1)
    return size;
  return length_i16 (size, length_i16 (weigh_chroma (across[1], across[2], weight),
                               weigh_chroma (down[1], down[2], weight)));
}

/* Of the even or the odd cells of a vector. */
typedef struct {
  VecF32 light, quiet, busy, coarse, sigma;
} Measures;

/* Rough octaves, in the units of a float's bits, from `base` to a value. */
VECTOR_INLINE VecF32
bits_above (VecF32 value, VecF32 base)
{
  return to_f32 ((VecI32) value - (VecI32) base);
}

/* What an edge must reach to stand out from the texture, or to be bold enough for any texture. */
VECTOR_INLINE VecF32
salient_gradient (const Tuning *tuning, const EdgeModel *model, Measures cell)
{
  const VecF32 zero = { 0 }, noise = tuning->texture_noise * cell.sigma;
  const VecF32 quiet = max_f32 (cell.quiet - noise, zero) + model->least_quiet * cell.light;
  const VecF32 structure = max_f32 (cell.busy - noise, zero) + model->coarse_weight * cell.coarse +
                           model->least_structure * cell.light;
  const VecF32 coarser =
      tuning->scale * FLOAT_OCTAVE_BITS -
      max_f32 (splat_f32 (tuning->scale_for_size * FLOAT_OCTAVE_BITS),
          bits_above (cell.light + tuning->scale_noise * cell.sigma, cell.light));
  const VecF32 clear = (tuning->bias * FLOAT_OCTAVE_BITS +
                           max_f32 (model->coarse_bias * coarser, -model->fine_bias * coarser)) +
                       (model->quiet_power * bits_above (quiet, cell.light) -
                           model->structure_power * bits_above (structure, cell.light));
  const VecF32 bold = tuning->bold * FLOAT_OCTAVE_BITS + max_f32 (model->coarse_bold_bias * coarser,
                                                             -tuning->fine_bold_bias * coarser);

  return (VecF32) ((VecI32) cell.light + to_i32 (min_f32 (clear, bold)));
}

/* What it must reach not to be left to a coarser scale: as a hair or a flank of a softer edge, or
 * as a step that noise would make ragged. */
VECTOR_INLINE VecF32
own_gradient (const Tuning *tuning, const EdgeModel *model, Measures cell)
{
  return max_f32 (tuning->coarse_share * cell.coarse,
      min_f32 (tuning->sure_noise * cell.sigma, model->unsure_share * cell.coarse));
}

VECTOR_INLINE VecF32
to_units (VecF32 gradient)
{
  return min_f32 (gradient + 0.5f, splat_f32 (INT16_MAX));
}

/* By a factor between 0 and 2. */
VECTOR_INLINE VecI16
multiply (VecI16 value, float factor)
{
  return add_saturated_i16 (
      value, scale_i16 (value, splat_i16 ((int16_t) ((factor - 1) * INT16_MAX))));
}

typedef struct {
  int16_t *threshold, *bold, *candidate, *anchor, *hopeful;
} Verdicts;

VECTOR_INLINE void
judge_cells (const Tuning *tuning, const EdgeModel *model, const Surroundings *rows, int n_planes,
    int i, const Verdicts *to)
{
  const VecI16 quiet = quietest (rows, i), busy = load_i16 (rows->texture[1] + i);
  const VecI16 coarse = coarse_gradient (rows, n_planes, tuning->chroma_coarse, i);
  const VecI16 mean = load_i16 (rows->mean[0][1] + i), sigma = load_i16 (rows->sigma + i);
  /* A thin line's ridge lies beside it, and so may be in the next cell. */
  VecI16 steepest = max_i16 (max_i16 (load_i16 (rows->peak[0] + i), load_i16 (rows->peak[1] + i)),
      load_i16 (rows->peak[1] + i - 1));
  const VecI16 is_barred = (load_i16 (rows->searched + i) & rows->row_bit) == 0;
  VecI16 threshold, floor, candidate;
  VecF32 thresholds[2], floors[2], bolds[2];

  UNROLLED
  for (int odd = 0; odd < 2; odd++) {
    const Measures cell = {
      clamp_f32 (half_to_f32 (mean, odd) - tuning->black, 0, tuning->most_light) + tuning->dark,
      half_to_f32 (quiet, odd), half_to_f32 (busy, odd), half_to_f32 (coarse, odd),
      half_to_f32 (sigma, odd)
    };

    floors[odd] = to_units (tuning->gradient_noise * cell.sigma);
    bolds[odd] = to_units (tuning->small_bold * cell.light + 1);
    thresholds[odd] = to_units (
        max_f32 (salient_gradient (tuning, model, cell), own_gradient (tuning, model, cell)));
  }
  floor = max_i16 (join_halves_f32 (floors), splat_i16 ((int16_t) (tuning->least_gradient + 1)));
  threshold = max_i16 (join_halves_f32 (thresholds), floor);
  candidate = max_i16 (multiply (threshold, model->candidate), floor | (is_barred & INT16_MAX));
  store_i16 (to->threshold + i, threshold);
  store_i16 (to->bold + i, join_halves_f32 (bolds));
  store_i16 (to->candidate + i, candidate);
  store_i16 (to->anchor + i, multiply (threshold, model->anchor));
  /* The peak is of intensity alone, and noise adds about the floor to it. */
  if (n_planes > 1 && tuning->scale > 0)
    steepest = max_i16 (steepest, add_saturated_i16 (coarse, coarse));
  store_i16 (to->hopeful + i,
      load_i16 (to->hopeful + i) | (steepest > add_saturated_i16 (candidate, floor)));
}

VECTOR_INLINE void
judge_row (const Cells *cells, const StripWork *work, int n_planes, int y)
{
  const Strip *strip = work->strip;
  const Tuning tuning = *work->tuning; /* copies that the stores cannot alias */
  const EdgeModel model = rlx_edge_model;
  const Thresholds *planes = cells->planes;
  const int row = y % BAND_CELL_ROWS;
  const Verdicts to = { plane_row (&planes->threshold, row), plane_row (&planes->bold, row),
    plane_row (&planes->candidate, row), plane_row (&planes->anchor, row), planes->hopeful.data };
  Surroundings rows = { .peak = { cell_row (cells, &planes->peak, y - 1),
                            cell_row (cells, &planes->peak, y) },
    .sigma = sigma_row (cells, y),
    .searched = strip->cells.data,
    .row_bit = (int16_t) (1 << row) };

  for (int near = 0; near < 3; near++) {
    rows.texture[near] = cell_row (cells, &planes->smooth_texture, y + (near - 1) * QUIET_REACH);
    for (int plane = 0; plane < n_planes; plane++)
      rows.mean[plane][near] = cell_row (cells, &planes->smooth_mean[plane], y + near - 1);
  }
  for (Span span = { 0 }; next_span (&strip->blocks, 0, &span);) {
    const Band searched = strip_rows (strip, span);

    for (int i = span.first / CELL_SIZE;
         i < span.end / CELL_SIZE &&
         bands_overlap (searched, (Band){ y * CELL_SIZE, y * CELL_SIZE + 1 });
         i += LANES_16)
      judge_cells (&tuning, &model, &rows, n_planes, i, &to);
  }
}

static void
keep_hopeful_blocks (const Strip *strip, const int16_t *hopeful)
{
  for (int block = 0; block < strip->blocks.width; block++) {
    uint64_t words[2];

    memcpy (words, hopeful + block * BLOCK_CELLS, sizeof words);
    if (!(words[0] | words[1]))
      strip->blocks.data[block] = 0;
  }
}

/* The rows within `reach` of a strip's, less those that the last strip has left in the rings. */
static Band
rows_to_make (const Cells *cells, Band own, int reach)
{
  const Band wanted = band_widen (own, reach, cells->height);
  const Band known = band_widen (cells->planes->rows, reach, cells->height);

  if (cells->planes->scale != cells->scale || !bands_overlap (wanted, known))
    return wanted;
  return known.first < wanted.first ? (Band){ known.end, wanted.end }
                                    : (Band){ wanted.first, known.first };
}

static void
judge (const StripWork *work)
{
  const Scene *scene = work->scene;
  const Strip *strip = work->strip;
  Thresholds *planes = work->thresholds;
  const Plane *picture = &scene->picture.at[strip->scale][0];
  const Cells cells = { scene, planes, strip->scale, divide_up (picture->width, CELL_SIZE),
    divide_up (picture->height, CELL_SIZE) };
  const Band own = { strip->rows.first / CELL_SIZE, divide_up (strip->rows.end, CELL_SIZE) };
  Band rows = rows_to_make (&cells, own, QUIET_REACH + 1);

  for (int y = rows.first; y < rows.end; y++)
    describe_texture (&cells, y);
  rows = rows_to_make (&cells, own, QUIET_REACH);
  for (int y = rows.first; y < rows.end; y++)
    smooth (&cells, &planes->texture, &planes->smooth_texture, y);
  for (int plane = 0; plane < scene->n_planes; plane++) {
    rows = rows_to_make (&cells, own, 2);
    for (int y = rows.first; y < rows.end; y++)
      describe_mean (&cells, plane, y);
    rows = rows_to_make (&cells, own, 1);
    for (int y = rows.first; y < rows.end; y++)
      smooth (&cells, &planes->mean[plane], &planes->smooth_mean[plane], y);
  }
  planes->scale = strip->scale;
  planes->rows = own;
  memset (planes->hopeful.data, 0, (size_t) strip->blocks.width * BLOCK_CELLS * sizeof (int16_t));
  for (int y = own.first; y < own.end; y++) {
    if (scene->n_planes == 1)
      judge_row (&cells, work, 1, y);
    else
      judge_row (&cells, work, MAX_PLANES, y);
  }
  memset (planes->hopeful.data + cells.width, 0, BLOCK_CELLS * sizeof (int16_t));
  keep_hopeful_blocks (strip, planes->hopeful.data);
}

const ThresholdKernels ISA_NAME (rlx_threshold_kernels) = { .judge = judge };
