/* SPDX-License-Identifier: MIT */
/* Moves what was kept from the last frame along the scene's motion. */
#pragma once

#include "base/byte_map.h"
#include "scene/scene.h"

/* An array of samples that covers the frame at one scale, up to that of cells. Its rows may be read
 * and written up to the end of the last tile, and read ROW_ALIGN samples further either way. */
typedef struct {
  uint8_t *data;
  ptrdiff_t stride; /* in bytes */
  int height, sample_bytes;
  Scale scale;
} Raster;

static inline Raster
plane_raster (const Plane *plane, Scale scale)
{
  return (Raster){ (uint8_t *) plane->data, plane->stride * (ptrdiff_t) sizeof *plane->data,
    plane->height, sizeof *plane->data, scale };
}

static inline Raster
map_raster (const ByteMap *map, const Scene *scene)
{
  return (Raster){ map->data, map->stride, scene->height, 1, SCALE_FULL };
}

/* One row of tiles, on its way to the rows at `to`, which has room for a whole one. A shift that is
 * not a whole number of samples rounds down after `rounding` pixels are added. What comes from
 * beyond the frame is arbitrary. */
typedef struct {
  Raster from;
  int tile_y, rounding;
  uint8_t *to;
  ptrdiff_t to_stride;
} Carry;

typedef struct {
  void (*carry) (const Scene *scene, const Carry *carry, Band tiles);

  /* Copies some tiles from `to` back into the raster, where they now are. It must have
   * a byte or more for each pixel across. */
  void (*put_back) (const Carry *carry, Band tiles);
} CarryKernels;

ISA_DECLARE_KERNELS (CarryKernels, rlx_carry_kernels);
