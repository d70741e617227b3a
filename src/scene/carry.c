/* SPDX-License-Identifier: MIT */
#include "scene/carry.h"

#include <string.h>

typedef struct {
  const Raster *from;
  int rounding;
  int top; /* the raster's row that `to` starts with */
  uint8_t *to;
  ptrdiff_t to_stride;
} Move;

/* `block` is in pixels, within the row of tiles. */
static void
move_block (const Move *move, Rect block, Shift shift)
{
  const Raster *from = move->from;
  const int scale = (int) from->scale, shift_y = (shift.y + move->rounding) >> scale;
  const int x = (block.x >> scale) * from->sample_bytes;
  const int from_x = x + ((shift.x + move->rounding) >> scale) * from->sample_bytes;
  const int end = min_int ((block.y + block.height) >> scale, from->height - move->top);

  for (int y = block.y >> scale; y < end; y++)
    memcpy (move->to + y * move->to_stride + x,
        from->data + clamp_int (move->top + y + shift_y, 0, from->height - 1) * from->stride +
            from_x,
        (size_t) (block.width >> scale) * (size_t) from->sample_bytes);
}

static bool
is_same (Shift a, Shift b)
{
  return a.x == b.x && a.y == b.y;
}

/* That of a cell in the middle, and so likely of most. */
static Shift
main_shift (const TileMotion *motion)
{
  return motion->subject_cells >> (TILE_CELLS_X + TILE_CELLS_X / 2) & 1 ? motion->subject
                                                                        : motion->camera;
}

/* Each run of cells in a row that differ from most of their tile. */
static void
move_odd_cells (const Move *move, int tile, const TileMotion *motion)
{
  const bool most_follow_subject = is_same (main_shift (motion), motion->subject);
  uint32_t cells = most_follow_subject ? ~motion->subject_cells : motion->subject_cells;

  while (cells) {
    const int first = __builtin_ctz (cells), column = first % TILE_CELLS_X;
    const int count =
        min_int (__builtin_ctzll (~(uint64_t) (cells >> first)), TILE_CELLS_X - column);

    move_block (move,
        (Rect){ tile * TILE_WIDTH + column * CELL_SIZE, first / TILE_CELLS_X * CELL_SIZE,
            count * CELL_SIZE, CELL_SIZE },
        most_follow_subject ? motion->camera : motion->subject);
    cells &= ~(((1u << count) - 1) << first);
  }
}

static void
move_tiles (const Move *move, const TileMotion *motion, Band tiles)
{
  for (int first = tiles.first, end = first + 1; first < tiles.end; first = end++) {
    const Shift shift = main_shift (&motion[first]);

    while (end < tiles.end && is_same (main_shift (&motion[end]), shift))
      end++;
    move_block (
        move, (Rect){ first * TILE_WIDTH, 0, (end - first) * TILE_WIDTH, TILE_HEIGHT }, shift);
  }
}

void
rlx_carry_tiles (const Scene *scene, const Raster *from, int tile_y, int rounding, uint8_t *to,
    ptrdiff_t to_stride)
{
  const Move move = { from, rounding, tile_y * TILE_HEIGHT >> from->scale, to, to_stride };
  const TileMotion *motion = scene_motion_row (scene, tile_y);
  const BandList spans = row_bands (&scene->roi.spans, tile_y);

  for (const Band *span = spans.first; span < spans.end; span++)
    move_tiles (
        &move, motion, (Band){ span->first / TILE_WIDTH, divide_up (span->end, TILE_WIDTH) });
  for (int tile = 0; tile < scene->due.width; tile++) {
    if (motion[tile].subject_cells)
      move_odd_cells (&move, tile, &motion[tile]);
  }
}
