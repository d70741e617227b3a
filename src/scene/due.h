/* SPDX-License-Identifier: MIT */
/* Which of the scene's tiles fall due in a frame. */
#pragma once

#include "scene/scene.h"

#define EVERY_TURN 0 /* a multiple of every interval, so all is due */

/* Bands of tiles take turns, which keeps the time of a frame even. They are as high as that
 * allows, since an analyser looks beyond each. */
static inline unsigned
turn_of_tiles (const Scene *scene, unsigned frame_number, int tile_y)
{
  return frame_number + (unsigned) (tile_y / max_int (scene->due.height / MEAN_FRAMES, 2));
}

/* The older a mean, the less a frame changes it, and the longer its result can stand. */
static inline int16_t
oldest_due (unsigned turn)
{
  return (int16_t) (turn % 2 ? 2 : turn % 4 ? 4 : turn % MEAN_FRAMES ? 8 : MEAN_FRAMES);
}

/* `cells` is an extended row, nonzero for each column of cells in which one is young enough. */
void rlx_due_mark_row (const Scene *scene, int tile_y, unsigned turn, const int16_t *cells);

void rlx_due_mark_all (const Scene *scene);
