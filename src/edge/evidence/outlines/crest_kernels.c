/* SPDX-License-Identifier: MIT */
#include "edge/evidence/outlines/crest_kernels.h"

#include "edge/evidence/gradient.h"
#include "edge/evidence/outlines/net.h"
#include "edge/evidence/places.h"
#include "edge/model.h"

/* The sine of the middle of a sector, from the nearer axis, and its cosine; then of a
 * slanted one. */
#define SECTOR_SINE 0.195f
#define SECTOR_COSINE 0.981f
#define SLANTED_SINE 0.556f
#define SLANTED_COSINE 0.831f

VECTOR_INLINE VecF32
steepness (VecF32 gradient, float contrast)
{
  return rough_log2_f32 (gradient * (1 / contrast) + rlx_edge_model.outline_least_gradient);
}

/* For each sample from x on, the first cell of the scene that it lies in. */
VECTOR_INLINE VecI16
load_cells (const int16_t *cells, int n_cells, Scale scale, int x)
{
  int16_t values[LANES_16];

  if (scale == SCALE_CELL)
    return load_i16 (cells + x);
  if (scale == SCALE_HALF)
    return zip_low_i16 (load_i16 (cells + x / 2), load_i16 (cells + x / 2));
  for (int lane = 0; lane < LANES_16; lane++)
    values[lane] = cells[min_int ((x + lane) << (scale - SCALE_CELL), n_cells)];
  return load_i16 (values);
}

static void
blend (const Crests *crests, const int16_t *fresh, const int16_t *const before[2], int y)
{
  const int16_t *remembered =
      plane_row (&crests->scene->remembered, (y << crests->scale) / CELL_SIZE);
  const VecI16 kept = splat_i16 ((int16_t) (INT16_MAX * (1 - rlx_edge_model.outline_pace)));
  int16_t *row = plane_row (&crests->log_odds, y);

  for (int x = 0; x < crests->log_odds.width; x += LANES_16) {
    const VecI16 now = load_i16 (fresh + x),
                 was = (load_i16 (before[0] + x) + load_i16 (before[1] + x)) >> 1;

    store_i16 (row + x,
        now + (scale_i16 (was - now, kept) &
                  load_cells (remembered, crests->scene->remembered.width, crests->scale, x)));
  }
  rlx_row_extend (row, crests->log_odds.width);
}

static void
raise_row (const Crests *crests, int y)
{
  const Span span = { 0, crests->height.width };
  const int16_t *log_odds = plane_row (&crests->log_odds, y);
  const int16_t *across = plane_row (&crests->across, y), *down = plane_row (&crests->down, y);
  int16_t *height = plane_row (&crests->height, y);
  const float weight = LOG_ODDS_ONE * rlx_edge_model.outline_placing, contrast = crests->contrast;

  for (int x = 0; x < span.end; x += LANES_16) {
    const VecI16 size = length_i16 (abs_i16 (load_i16 (across + x)), abs_i16 (load_i16 (down + x)));
    const VecI32 even = to_i32 (weight * steepness (half_to_f32 (size, false), contrast));
    const VecI32 odd = to_i32 (weight * steepness (half_to_f32 (size, true), contrast));

    store_i16 (height + x,
        load_i16 (log_odds + x) + (VecI16) (((VecU32) even & 0xffff) | (VecU32) odd << 16));
  }
  rlx_row_extend (height, span.end);
}

static void
raise_rows (const Crests *crests, Band rows)
{
  const Scene *scene = crests->scene;

  for (int x = 0; x < crests->height.width; x += LANES_16)
    gradient_column (scene->picture.at[crests->scale], scene->n_planes > 1 ? &crests->chroma : NULL,
        x, rows,
        (GradientColumn){ plane_row (&crests->across, rows.first) + x,
            plane_row (&crests->down, rows.first) + x, crests->down.stride });
  for (int y = rows.first; y < rows.end; y++)
    raise_row (crests, y);
}

VECTOR_INLINE VecI16
curvature (VecI16 before, VecI16 here, VecI16 after)
{
  return add_saturated_i16 (before - here, after - here);
}

/* A crest lies across the way in which the log-odds curve down most. */
static void
find (const Crests *crests, int y)
{
  const int16_t *above = plane_row_clamped (&crests->log_odds, y - 1),
                *row = plane_row (&crests->log_odds, y),
                *below = plane_row_clamped (&crests->log_odds, y + 1);
  const int16_t *height_above = plane_row_clamped (&crests->height, y - 1),
                *heights = plane_row (&crests->height, y),
                *height_below = plane_row_clamped (&crests->height, y + 1);
  const int16_t least =
      (int16_t) (LOG_ODDS_ONE * (crests->threshold - rlx_edge_model.outline_margin));
  const int width = crests->height.width;
  uint8_t *candidates = byte_row (&crests->candidates, y);

  for (int x = 0; x < width; x += LANES_16) {
    const VecI16 here = load_i16 (row + x), height = load_i16 (heights + x);
    const VecI16 across = curvature (load_i16 (row + x - 1), here, load_i16 (row + x + 1)) >> 1;
    const VecI16 down = curvature (load_i16 (above + x), here, load_i16 (below + x)) >> 1;
    const VecI16 twist = sub_saturated_i16 (load_i16 (below + x + 1) - load_i16 (below + x - 1),
                             load_i16 (above + x + 1) - load_i16 (above + x - 1)) >>
                         2;
    const VecI16 upright = across < down;
    const VecI16 before =
        select_i16 (upright, load_i16 (heights + x - 1), load_i16 (height_above + x));
    const VecI16 after =
        select_i16 (upright, load_i16 (heights + x + 1), load_i16 (height_below + x));
    const VecI16 code = CANDIDATE | CANDIDATE_ANCHOR | ((twist > 0) & SECTOR_LEFTWARD) |
                        (upright & SECTOR_UPRIGHT) |
                        ((abs_i16 (twist) > abs_i16 (across - down)) & SECTOR_SLANTED);

    store_narrowed_u8 (
        candidates + x, code & (here > least) & (height > before) & (height >= after));
  }
  memset (candidates + width, 0, ROW_ALIGN);
}

VECTOR_INLINE VecI32
normal_of (const Places *places)
{
  const VecI32 slanted = (places->sector & SECTOR_SLANTED) != 0;
  const VecF32 larger =
      NORMAL_ONE * select_f32 (slanted, splat_f32 (SLANTED_COSINE), splat_f32 (SECTOR_COSINE));
  const VecF32 smaller =
      NORMAL_ONE * select_f32 (slanted, splat_f32 (SLANTED_SINE), splat_f32 (SECTOR_SINE));
  const VecF32 across = select_f32 (places->upright, larger, smaller),
               down = select_f32 (places->upright, smaller, larger);

  return pack_normal (select_f32 ((places->sector & SECTOR_LEFTWARD) != 0, -across, across),
      select_f32 ((places->sector & SECTOR_UPWARD) != 0, -down, down));
}

static void
measure (const Crests *crests, const int32_t *traced, BandChains *band)
{
  const EdgeModel *model = &rlx_edge_model;
  const int16_t *heights = crests->height.data;
  const int stride = (int) crests->height.stride, last_row = crests->height.height - 1;

  for (int i = 0, count = band->n_points; i < count; i += LANES_32) {
    const Places places = load_places (traced + i, count - i, stride);
    const VecF32 across = gather_samples (crests->across.data, places.at),
                 down = gather_samples (crests->down.data, places.at);
    const VecF32 log_odds = gather_samples (crests->log_odds.data, places.at) / LOG_ODDS_ONE;
    /* A level crest is never in the first row, as it must be above the row before. */
    const VecI32 next = places.at + (places.step & (places.upright | (places.row < last_row)));

    store_positions (crests->scene, band, i, &places,
        gather_samples (heights, places.at - places.step), gather_samples (heights, places.at),
        gather_samples (heights, next));
    store_i32 (band->points.normal + i, normal_of (&places));
    store_f32 (band->points.octaves + i,
        model->outline_octaves * (log_odds - crests->threshold) +
            model->outline_gradient *
                steepness (sqrt_f32 (across * across + down * down), crests->contrast));
    store_i32 (band->points.marks + i,
        first_marks (places.upright, select_f32 (places.upright, across, down),
            (log_odds - crests->threshold) / model->outline_clear));
  }
}

const CrestKernels ISA_NAME (
    rlx_crest_kernels) = { .blend = blend, .raise = raise_rows, .find = find, .measure = measure };
