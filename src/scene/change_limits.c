/* SPDX-License-Identifier: MIT */
#include "scene/change_limits.h"

/* The picture has changed where a sample, a cell or a block of 3x3 cells leaves the mean by this
 * many sigmas of the noise that changes, and by this many quanta. The second is about the faintest
 * step that either analyser shows, spread over that area, and less is a codec's doing. At a key
 * frame, so is this many times the renewal more. */
typedef struct {
  float sigmas, quanta, renewals;
} Threshold;

static const Threshold sample_test = { 6.5f, 6, 8 }, cell_test = { 5, 2.7f, 1.4f },
                       block_test = { 4.2f, 1.35f, 0.7f };

/* Where a subject moves, change is the rule: the sigmas are multiplied by this, and the quanta
 * do not apply. */
#define SUBJECT_DISCOUNT 0.65f
#define MOST_RENEWAL 2.5f /* quanta; more is no codec's doing */

ChangeLimits
rlx_change_limits_new (Arena *arena, const Scene *scene)
{
  return (ChangeLimits){
    .strictness = rlx_plane_new (arena, scene->due.width, scene->due.height),
    .no_subject = rlx_plane_new (arena, scene->due.width, scene->due.height),
  };
}

static void
set_strictness (const ChangeLimits *limits, const Scene *scene, const NoiseMap *map)
{
  for (int y = 0; y < limits->strictness.height; y++) {
    const int16_t *quietness = plane_row (&map->quietness, y);
    const TileMotion *motion = scene_motion_row (scene, y);
    int16_t *strictness = plane_row (&limits->strictness, y),
            *no_subject = plane_row (&limits->no_subject, y);

    for (int x = 0, width = limits->strictness.width; x < width; x++) {
      strictness[x] =
          (int16_t) ((float) quietness[x] * (motion[x].subject_cells ? 1 : SUBJECT_DISCOUNT));
      no_subject[x] = (int16_t) - !motion[x].subject_cells;
    }
  }
}

/* For a sum of `count` differences, each with this much noise. */
static Limit
limit_for (Threshold threshold, float noise, float quantum, float renewal, float count)
{
  /* Short of where a sum saturates. */
  const float most = 0.9f * INT16_MAX;

  return (Limit){ (int16_t) (SUBJECT_DISCOUNT * min_float (count * threshold.sigmas * noise, most)),
    (int16_t) (count * (threshold.quanta * quantum + threshold.renewals * renewal)) };
}

void
rlx_change_limits_set (ChangeLimits *limits, const Scene *scene, const NoiseMap *map, float renewal)
{
  const float quantum = scene->levels.quantum;
  const float sample =
      max_float (map->noise[0].white[0], map->changing_share * rlx_noise_sigma (&map->noise[0]));

  renewal = min_float (renewal, MOST_RENEWAL * quantum);
  limits->sample = limit_for (sample_test, sample, quantum, renewal, 1);
  for (int plane = 0; plane < scene->n_planes; plane++) {
    const float side = (float) (CELL_SIZE >> finest_scale (plane));
    const float cell = map->changing_share * rlx_noise_of_mean (&map->noise[plane], side);
    const float block = map->changing_share * rlx_noise_of_mean (&map->noise[plane], 3 * side);

    limits->cells[plane][0] = limit_for (cell_test, cell, quantum, renewal, 1);
    limits->cells[plane][1] = limit_for (block_test, block, quantum, renewal, 9);
  }
  set_strictness (limits, scene, map);
}
