/* SPDX-License-Identifier: MIT */
#include "scene/due.h"

#define MOVING_INTERVAL 4 /* the most frames that a result is carried along for */

static void
keep_within_roi (const Scene *scene, int tile_y)
{
  const int16_t *inside = plane_row (&scene->roi.tiles, tile_y);
  int16_t *due = plane_row (&scene->due, tile_y);

  for (int tile = 0; tile < scene->due.width; tile++)
    due[tile] &= inside[tile];
}

void
rlx_due_mark_row (const Scene *scene, int tile_y, unsigned turn, const int16_t *cells)
{
  const bool moving_are_due = turn % MOVING_INTERVAL == 0;
  const TileMotion *motion = scene_motion_row (scene, tile_y);
  int16_t *due = plane_row (&scene->due, tile_y);

  for (int tile = 0, count = scene->due.width; tile < count; tile++) {
    uint64_t words[2];

    memcpy (words, cells + tile * TILE_CELLS_X, sizeof words);
    due[tile] = (int16_t) (((words[0] | words[1] | motion[tile].subject_cells) != 0) |
                           (moving_are_due & tile_moves (&motion[tile])));
  }
  bridge_tiles (due, scene->due.width);
  keep_within_roi (scene, tile_y);
}

void
rlx_due_mark_all (const Scene *scene)
{
  rlx_plane_fill (&scene->due, (Band){ 0, scene->due.height }, 1);
  for (int tile_y = 0; tile_y < scene->due.height; tile_y++)
    keep_within_roi (scene, tile_y);
}
