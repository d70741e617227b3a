/* SPDX-License-Identifier: MIT */
/* The motion that most of a picture shares: a shift, a roll and a zoom. */
#pragma once

#include "scene/motion_kernels.h"

/* Two pictures of intensity to be matched, from the scale of cells up. */
typedef struct {
  const Scene *scene;
  const MotionKernels *kernels;
  const Pyramid *now, *before;
  /* The variance of a difference between them: where it is quiet, and on top of that anywhere. */
  float noise[N_SCALES], least_noise;
  const Plane *loudness; /* each tile's multiple of the noise, as Scene's sigma */
  float least_motion; /* in pixels; a block that is nearer to a guess than this has not left it */
} PicturePair;

static inline float
pair_noise (const PicturePair *pair, Scale scale, int tile_x, int tile_y)
{
  const Plane *tiles = pair->loudness;
  const float loudness =
      (float) plane_row_clamped (tiles, tile_y)[min_int (tile_x, tiles->width - 1)] / SIGMA_ONE;

  return pair->noise[scale] * loudness * loudness + pair->least_noise;
}

/* Block (column, row) of those that a scale is cut into. The last ones overlap the others, not
 * the padding, whose repeated noise would pass for structure. */
static inline Block
pair_block (const PicturePair *pair, Scale scale, int column, int row)
{
  const Plane *now = &pair->now->at[scale][0];
  const int side = BLOCK_SIDE << scale;

  return (Block){ now, &pair->before->at[scale][0],
    clamp_int (column * BLOCK_SIDE, 0, max_int (now->width - BLOCK_SIDE, 0)),
    clamp_int (row * BLOCK_SIDE, 0, max_int (now->height - BLOCK_SIDE, 0)),
    pair_noise (pair, scale, (column * side + side / 2) / TILE_WIDTH,
        (row * side + side / 2) / TILE_HEIGHT),
    1 / (float) (1 << scale), pair->least_motion };
}

/* Where the camera says that the pixel at (x, y) was, in pixels from there. */
static inline Displacement
camera_offset (const CameraMotion *camera, const Scene *scene, int x, int y)
{
  const float across = (float) x - (float) scene->width / 2,
              down = (float) y - (float) scene->height / 2;

  return (Displacement){ -camera->x - camera->zoom * across + camera->roll * down,
    -camera->y - camera->zoom * down - camera->roll * across };
}

static inline Displacement
offset_at_scale (Displacement pixels, Scale scale)
{
  return (Displacement){ pixels.x / (float) (1 << scale), pixels.y / (float) (1 << scale) };
}

static inline Displacement
camera_guess (const CameraMotion *camera, const Scene *scene, const Block *block, Scale scale)
{
  return offset_at_scale (camera_offset (camera, scene, (block->x + BLOCK_SIDE / 2) << scale,
                              (block->y + BLOCK_SIDE / 2) << scale),
      scale);
}

/* Appends guesses around the first, for a search that has no coarser scale to go by. */
#define SEARCH_GUESSES 8
int rlx_add_search_guesses (Displacement *guesses, int count);

/* Improves a guess, from the scale `coarsest` down. Zero if too little of the picture agrees. */
CameraMotion rlx_camera_estimate (const PicturePair *pair, CameraMotion guess, Scale coarsest);
