/* SPDX-License-Identifier: MIT */
#include "segment/texture.h"

#include "segment/rank_kernels.h"
#include "segment/texture_kernels.h"

/* The coarse scale is the finest with no more samples than this. What counts as texture so grows
 * with the frame, and the cost of the coarse map does not. */
#define MOST_COARSE_SAMPLES 36000
#define DETAIL_OCTAVES 2 /* below the coarse scale */
/* In sigmas, how far white noise is on average from the mean of four neighbours. */
#define DETAIL_OF_NOISE 0.89f
#define ROWS_PER_TASK 16

struct TextureMeter {
  const Compute *compute;
  const Scene *scene;
  Plane detail, eroded, spare;
  Plane none; /* stays zero */
};

Scale
rlx_coarse_scale (const Scene *scene)
{
  Scale scale = SCALE_CELL;

  while (scale < SCALE_SIXTEENTH &&
         (scene->width >> scale) * (scene->height >> scale) > MOST_COARSE_SAMPLES)
    scale++;
  return scale;
}

float
rlx_texture_of_noise (const Scene *scene)
{
  const float side = (float) (1 << (rlx_coarse_scale (scene) - DETAIL_OCTAVES));

  return DETAIL_OF_NOISE * rlx_noise_of_mean (&scene->noise[0], side);
}

TextureMeter *
rlx_texture_meter_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  const Plane *coarse = &scene->picture.at[rlx_coarse_scale (scene)][0];
  TextureMeter *meter = rlx_arena_alloc (arena, 1, sizeof *meter);

  if (meter) {
    *meter = (TextureMeter){
      .compute = compute,
      .scene = scene,
      .detail = rlx_plane_new (arena, coarse->width, coarse->height),
      .eroded = rlx_plane_new (arena, coarse->width, coarse->height),
      .spare = rlx_plane_new (arena, coarse->width, 1),
      .none = rlx_plane_new (arena, coarse->width, coarse->height),
    };
  }
  return meter;
}

static void
measure_task (void *context, int task, int worker)
{
  const TextureMeter *meter = context;
  const TextureKernels *kernels = ISA_KERNELS (rlx_texture_kernels, meter->compute->isa);
  const Plane *fine =
      &meter->scene->picture.at[rlx_coarse_scale (meter->scene) - DETAIL_OCTAVES][0];
  const Band rows = plane_band (&meter->detail, ROWS_PER_TASK, task);

  (void) worker;
  for (int y = rows.first; y < rows.end; y++)
    kernels->measure_detail (fine, y, meter->detail.width, plane_row (&meter->detail, y));
}

const Plane *
rlx_texture_measure (TextureMeter *meter, bool wanted)
{
  const RankKernels *ranks = ISA_KERNELS (rlx_rank_kernels, meter->compute->isa);

  if (!wanted)
    return &meter->none;
  rlx_workers_run (&meter->compute->workers, divide_up (meter->detail.height, ROWS_PER_TASK),
      measure_task, meter);
  /* An opening, which removes the detail of edges and thin things. */
  ranks->filter (&meter->detail, &meter->eroded, RANK_LEAST, 1, meter->spare.data);
  ranks->filter (&meter->eroded, &meter->detail, RANK_MOST, 1, meter->spare.data);
  return &meter->detail;
}
