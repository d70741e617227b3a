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

/* Writes the roi's spans in one row of tiles to the rows at `to`. A shift that is not a whole
 * number of samples rounds down after `rounding` pixels are added. What comes from beyond the frame
 * is arbitrary. */
void rlx_carry_tiles (const Scene *scene, const Raster *from, int tile_y, int rounding, uint8_t *to,
    ptrdiff_t to_stride);

/* The same for a map with a byte for each pixel, into the same rows of another. */
static inline void
carry_map_tiles (const Scene *scene, const ByteMap *from, int tile_y, const ByteMap *to)
{
  /* Short runs in many rows defeat the processor's prefetcher. */
  prefetch_bytes (byte_row (from, tile_y * TILE_HEIGHT), TILE_HEIGHT * from->stride);
  prefetch_bytes (byte_row (to, tile_y * TILE_HEIGHT), TILE_HEIGHT * to->stride);
  rlx_carry_tiles (scene, &(Raster){ from->data, from->stride, scene->height, 1, SCALE_FULL },
      tile_y, 0, byte_row (to, tile_y * TILE_HEIGHT), to->stride);
}
