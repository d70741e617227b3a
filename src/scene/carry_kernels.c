/* SPDX-License-Identifier: MIT */
#include "scene/carry_kernels.h"

#include "base/simd/vector.h"

/* `count` pieces of a size that is known when it is compiled. */
VECTOR_INLINE void
copy_pieces (uint8_t *to, const uint8_t *from, int count, size_t piece)
{
#pragma GCC unroll 2
  for (const uint8_t *end = from + (size_t) count * piece; from < end; from += piece, to += piece) {
    for (size_t at = 0; at + VECTOR_BYTES <= piece; at += VECTOR_BYTES)
      store_u8 (to + at, load_u8 (from + at));
    memcpy (to + piece - piece % VECTOR_BYTES, from + piece - piece % VECTOR_BYTES,
        piece % VECTOR_BYTES);
  }
}

/* `count` blocks side by side. The first is given in pixels, within the row of tiles. */
VECTOR_INLINE void
move_blocks (const Carry *carry, Rect block, int count, Shift shift)
{
  const Raster *from = &carry->from;
  const int scale = (int) from->scale, top = carry->tile_y * TILE_HEIGHT >> scale;
  const int x = block.x >> scale, y = block.y >> scale;
  const int from_y = top + y + ((shift.y + carry->rounding) >> scale);
  const int n_rows = divide_up (block.height, 1 << scale);
  const size_t bytes = (size_t) divide_up (block.width, 1 << scale) * (size_t) from->sample_bytes;
  const uint8_t *column =
      from->data + (x + ((shift.x + carry->rounding) >> scale)) * from->sample_bytes;
  uint8_t *to = carry->to + y * carry->to_stride + x * from->sample_bytes;

  for (int row = 0; row < n_rows; row++)
    copy_pieces (to + row * carry->to_stride,
        column + clamp_int (from_y + row, 0, from->height - 1) * from->stride, count, bytes);
}

/* If most of the tile's cells are the subject's, it all goes with them and the others follow. */
VECTOR_INLINE void
move_subject (const Carry *carry, int tile, TileMotion motion)
{
  const bool is_most = __builtin_popcount (motion.subject_cells) > TILE_CELLS_X * TILE_CELLS_Y / 2;

  if (is_most)
    move_blocks (carry, (Rect){ tile * TILE_WIDTH, 0, TILE_WIDTH, TILE_HEIGHT }, 1, motion.subject);
  for (uint32_t cells = is_most ? ~motion.subject_cells : motion.subject_cells; cells;
       cells &= cells - 1) {
    const int cell = __builtin_ctz (cells);

    move_blocks (carry,
        (Rect){ tile * TILE_WIDTH + cell % TILE_CELLS_X * CELL_SIZE,
            cell / TILE_CELLS_X * CELL_SIZE, CELL_SIZE, CELL_SIZE },
        1, is_most ? motion.camera : motion.subject);
  }
}

VECTOR_INLINE void
move_tiles (Carry carry, Scale scale, int sample_bytes, const TileMotion *motion, Band tiles)
{
  carry.from.scale = scale;
  carry.from.sample_bytes = sample_bytes;
  for (Band run = { .end = tiles.first }; next_camera_run (motion, tiles.end, &run);)
    move_blocks (&carry, (Rect){ run.first * TILE_WIDTH, 0, TILE_WIDTH, TILE_HEIGHT },
        run.end - run.first, motion[run.first].camera);
  for (int tile = tiles.first; tile < tiles.end; tile++) {
    if (motion[tile].subject_cells)
      move_subject (&carry, tile, motion[tile]);
  }
}

static void
carry_tiles (const Scene *scene, const Carry *carry, Band tiles)
{
  const TileMotion *motion = scene_motion_row (scene, carry->tile_y);
  const Raster *from = &carry->from;

  /* Each common case is compiled for its sizes, which turns the copies into single moves. */
  if (from->scale == SCALE_FULL && from->sample_bytes == 1)
    move_tiles (*carry, SCALE_FULL, 1, motion, tiles);
  else if (from->scale == SCALE_FULL && from->sample_bytes == 2)
    move_tiles (*carry, SCALE_FULL, 2, motion, tiles);
  else if (from->scale == SCALE_HALF && from->sample_bytes == 2)
    move_tiles (*carry, SCALE_HALF, 2, motion, tiles);
  else if (from->scale == SCALE_CELL && from->sample_bytes == 2)
    move_tiles (*carry, SCALE_CELL, 2, motion, tiles);
  else
    move_tiles (*carry, from->scale, from->sample_bytes, motion, tiles);
}

static void
put_back (const Carry *shared, Band tiles)
{
  const Carry carry = *shared; /* a copy that the stores cannot alias */
  const Raster *raster = &carry.from;
  const int top = carry.tile_y * TILE_HEIGHT >> raster->scale;
  const int pieces = raster->sample_bytes >> raster->scale, x = tiles.first * pieces * TILE_WIDTH;

  for (int row = 0; row < min_int (TILE_HEIGHT >> raster->scale, raster->height - top); row++)
    copy_pieces (raster->data + (top + row) * raster->stride + x,
        carry.to + row * carry.to_stride + x, (tiles.end - tiles.first) * pieces, TILE_WIDTH);
}

const CarryKernels ISA_NAME (rlx_carry_kernels) = { .carry = carry_tiles, .put_back = put_back };
