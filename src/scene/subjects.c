/* SPDX-License-Identifier: MIT */
#include "scene/subjects.h"

#include <string.h>

/* From this many pixels on, blocks of the eighth scale are as small a part of the picture as any
 * subject worth following, and there are four times fewer. */
#define LARGE_FRAME 1500000

typedef struct {
  bool is_own;         /* the block has a motion of its own */
  bool is_poor;        /* that, or the camera's, leaves much of it unexplained */
  Displacement offset; /* in pixels */
} BlockMotion;

typedef struct {
  int columns, rows;
  BlockMotion *at;
} BlockGrid;

struct SubjectFinder {
  const PicturePair *pair;
  const CameraMotion *camera;
  Scale finest;
  BlockGrid grids[N_SCALES];
  BlockMotion *looks; /* what the quick look made of each block of the eighth scale */
};

static size_t
count_blocks (const BlockGrid *grid)
{
  return (size_t) grid->columns * (size_t) grid->rows;
}

SubjectFinder *
rlx_subject_finder_new (Arena *arena, const PicturePair *pair, const CameraMotion *camera)
{
  SubjectFinder *finder = rlx_arena_alloc (arena, 1, sizeof *finder);
  const Scene *scene = pair->scene;

  if (!finder)
    return NULL;
  finder->pair = pair;
  finder->camera = camera;
  finder->finest = scene->width * scene->height < LARGE_FRAME ? SCALE_CELL : SCALE_EIGHTH;
  for (Scale scale = finder->finest; scale < N_SCALES; scale++) {
    BlockGrid *grid = &finder->grids[scale];

    grid->columns = divide_up (scene->width, BLOCK_SIDE << scale);
    grid->rows = divide_up (scene->height, BLOCK_SIDE << scale);
    grid->at = rlx_arena_alloc (arena, count_blocks (grid), sizeof *grid->at);
  }
  finder->looks =
      rlx_arena_alloc (arena, count_blocks (&finder->grids[SCALE_EIGHTH]), sizeof *finder->looks);
  return finder;
}

void
rlx_subjects_forget (SubjectFinder *finder)
{
  const BlockGrid *grid = &finder->grids[finder->finest];

  memset (grid->at, 0, count_blocks (grid) * sizeof *grid->at);
}

static BlockMotion *
block_at (const SubjectFinder *finder, Scale scale, int column, int row)
{
  return &finder->grids[scale].at[row * finder->grids[scale].columns + column];
}

static BlockMotion *
look_at (const SubjectFinder *finder, int column, int row)
{
  const BlockGrid *grid = &finder->grids[SCALE_EIGHTH];

  return &finder->looks[min_int (row, grid->rows - 1) * grid->columns +
                        min_int (column, grid->columns - 1)];
}

static bool
meets_roi (const Roi *roi, Scale scale, int column, int row)
{
  const int side = BLOCK_SIDE << scale;
  const Band rows = plane_band (&roi->tiles, side / TILE_HEIGHT, row);
  int16_t any = 0;

  for (int y = rows.first; y < rows.end; y++) {
    for (int x = 0; x < side / TILE_WIDTH; x++)
      any |= plane_row (&roi->tiles, y)[column * side / TILE_WIDTH + x];
  }
  return any;
}

/* Tries the last frame's motion first if there was one, then the camera's, then the `coarser`
 * block's, or without that a search. */
static BlockMotion
match_block (const SubjectFinder *finder, Scale scale, int column, int row, const BlockMotion *last,
    const BlockMotion *coarser)
{
  const Block block = pair_block (finder->pair, scale, column, row);
  Displacement guesses[2 + SEARCH_GUESSES];
  int count = 0;
  Match match;

  if (finder->pair->scene->roi.n_listed > 0 &&
      !meets_roi (&finder->pair->scene->roi, scale, column, row))
    return (BlockMotion){ 0 };
  if (last && last->is_own)
    guesses[count++] = offset_at_scale (last->offset, scale);
  guesses[count++] = camera_guess (finder->camera, finder->pair->scene, &block, scale);
  if (!coarser)
    count = rlx_add_search_guesses (guesses, count);
  else if (coarser->is_own)
    guesses[count++] = offset_at_scale (coarser->offset, scale);
  match = finder->pair->kernels->match (&block, guesses, count);
  return (BlockMotion){ match.differs || (last && last->is_own), !match.is_alike,
    { match.likeliest.x / block.pixel, match.likeliest.y / block.pixel } };
}

float
rlx_subjects_look (SubjectFinder *finder, int band)
{
  const BlockGrid *grid = &finder->grids[SCALE_EIGHTH];
  int count = 0;

  for (int row = 2 * band; row < min_int (2 * band + 2, grid->rows); row++) {
    for (int column = 0; column < grid->columns; column++) {
      BlockMotion *look = look_at (finder, column, row);

      *look = match_block (finder, SCALE_EIGHTH, column, row, NULL, &(BlockMotion){ 0 });
      count += look->is_own || look->is_poor;
    }
  }
  return (float) count / (float) count_blocks (grid);
}

static BlockMotion
search_block (const SubjectFinder *finder, Scale scale, int column, int row)
{
  const BlockMotion *last = scale == finder->finest ? block_at (finder, scale, column, row) : NULL;
  const BlockMotion *coarser =
      scale < SCALE_SIXTEENTH ? block_at (finder, scale + 1, column / 2, row / 2) : NULL;
  bool is_wanted = false;

  if (scale == SCALE_SIXTEENTH) {
    for (int i = 0; i < 4; i++)
      is_wanted |= look_at (finder, 2 * column + i % 2, 2 * row + i / 2)->is_poor;
  } else if (scale == SCALE_EIGHTH) {
    if (!look_at (finder, column, row)->is_poor)
      return *look_at (finder, column, row);
    is_wanted = true;
  } else {
    is_wanted =
        block_at (finder, scale, column, row)->is_own || coarser->is_own || coarser->is_poor;
  }
  return is_wanted ? match_block (finder, scale, column, row, last, coarser) : (BlockMotion){ 0 };
}

void
rlx_subjects_search (SubjectFinder *finder, int band)
{
  for (Scale scale = SCALE_SIXTEENTH; scale >= finder->finest; scale--) {
    const BlockGrid *grid = &finder->grids[scale];
    const int rows = 1 << (SCALE_SIXTEENTH - scale);

    for (int row = band * rows; row < min_int ((band + 1) * rows, grid->rows); row++) {
      for (int column = 0; column < grid->columns; column++)
        *block_at (finder, scale, column, row) = search_block (finder, scale, column, row);
    }
  }
}

void
rlx_subjects_offer (const SubjectFinder *finder, int band, SubjectFunc use, const void *context)
{
  const BlockGrid *grid = &finder->grids[finder->finest];
  const int rows = 1 << (SCALE_SIXTEENTH - finder->finest), side = BLOCK_SIDE << finder->finest;
  const int width = side / TILE_WIDTH, height = side / TILE_HEIGHT;

  for (int row = band * rows; row < min_int ((band + 1) * rows, grid->rows); row++) {
    for (int column = 0; column < grid->columns; column++) {
      BlockMotion *block = block_at (finder, finder->finest, column, row);

      if (block->is_own)
        block->is_own =
            use (context, (Rect){ column * width, row * height, width, height }, block->offset);
    }
  }
}
