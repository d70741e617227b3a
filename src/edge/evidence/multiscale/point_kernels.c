/* SPDX-License-Identifier: MIT */
#include "edge/evidence/multiscale/point_kernels.h"

#include "edge/evidence/places.h"
#include "edge/model.h"

static void
measure (const StripWork *work, const Ridges *ridges, const int32_t *traced, BandChains *band)
{
  const int16_t *gradient = ridges->across.data, *bold = work->thresholds->bold.data;
  const float faint = rlx_edge_model.faint_octaves, per_octave = 1 / rlx_edge_model.clear_octaves;
  const Plane threshold = work->thresholds->threshold;
  const int stride = (int) ridges->across.stride, to_down = (int) (ridges->down.data - gradient);
  const float softness_from = work->tuning->softness_from,
              softness_cost = rlx_edge_model.softness_cost;

  for (int i = 0, count = band->n_points; i < count; i += LANES_32) {
    const Places places = load_places (traced + i, count - i, stride);
    /* The larger part of the gradient, along its axis, and the other. */
    const VecI32 centre = places.at + (~places.upright & to_down);
    const VecF32 part = gather_samples (gradient, centre);
    const VecF32 other = gather_samples (gradient, places.at + (places.upright & to_down));
    const VecF32 flanks = gather_samples (gradient, centre - FLANK * places.step) +
                          gather_samples (gradient, centre + FLANK * places.step);
    const VecF32 squared = part * part + other * other, size = sqrt_f32 (squared),
                 unit = NORMAL_ONE / size;
    /* 0 on a ramp and 0.8 on a step. Flanks on a slant are nearer the ridge. */
    const VecF32 sharpness = (part - 0.5f * flanks) * squared / (part * part * part);
    const VecI32 cell = (places.row >> 2) * (int) threshold.stride + (places.x >> 2);

    const VecF32 octaves = rough_log2_f32 (size / gather_samples (threshold.data, cell));
    const VecF32 softness = softness_cost * max_f32 (softness_from - sharpness, splat_f32 (0));
    /* However clear a faint point is, it starts unsettled and needs the support of its line. */
    const VecF32 most =
        max_f32 (rough_log2_f32 (size / gather_samples (bold, cell)), splat_f32 (faint));

    store_positions (work->scene, band, i, &places, gather_samples (gradient, centre - places.step),
        part, gather_samples (gradient, centre + places.step));
    store_i32 (
        band->points.normal + i, pack_normal (select_f32 (places.upright, part, other) * unit,
                                     select_f32 (places.upright, other, part) * unit));
    store_f32 (band->points.octaves + i, min_f32 (octaves, most) - softness);
    store_i32 (band->points.marks + i,
        first_marks (places.upright, part, (octaves - softness) * per_octave));
  }
}

const PointKernels ISA_NAME (rlx_point_kernels) = { .measure = measure };
