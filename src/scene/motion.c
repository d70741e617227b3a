/* SPDX-License-Identifier: MIT */
#include "scene/motion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/camera.h"

/* If fewer blocks than this share differ from the mean, the camera is at rest. */
#define CAMERA_SHARE 0.125f
#define LEAST_DIFFERENCE 0.5f /* quanta, between samples; codecs make as much at any scale */
#define CLEAR_SIGMAS 2.0f     /* by which a cell must prefer one motion to another */
/* Subjects turn and bend, and one block sees little of them, so their errors must fade quickly. */
#define SUBJECT_FRAMES 2
#define TILE_CELLS (TILE_CELLS_X * TILE_CELLS_Y)
#define FIRST_COLUMN 0x01010101u /* of a tile's cells */

typedef struct {
  bool is_astray; /* the camera does not explain it */
  bool is_own;    /* and `offset` does so better */
  Offset offset;  /* in pixels */
} BlockMotion;

typedef struct {
  int columns, rows;
  BlockMotion *at;
} BlockGrid;

struct MotionEstimator {
  const Compute *compute;
  Scene *scene;
  TileMotion *tiles;
  bool *row_moves; /* for each row of tiles */
  BlockGrid grids[N_SCALES];
  Prediction moved;
  Pyramid last_frame; /* its cells alone */

  PicturePair pair;
  const Plane *ages;
  CameraMotion camera; /* from the mean */
};

MotionEstimator *
rlx_motion_estimator_new (Arena *arena, const Compute *compute, Scene *scene)
{
  MotionEstimator *estimator = rlx_arena_alloc (arena, 1, sizeof *estimator);
  const Plane *cells = &scene->picture.at[SCALE_CELL][0];

  if (!estimator)
    return NULL;
  estimator->compute = compute;
  estimator->scene = scene;
  estimator->pair = (PicturePair){ .scene = scene,
    .kernels = ISA_KERNELS (rlx_motion_kernels, compute->isa),
    .before = &scene->picture };
  scene->motion = estimator->tiles = rlx_arena_alloc (
      arena, (size_t) scene->due.width * (size_t) scene->due.height, sizeof (TileMotion));
  estimator->row_moves = rlx_arena_alloc (arena, (size_t) scene->due.height, sizeof (bool));
  for (Scale scale = SCALE_CELL; scale < N_SCALES; scale++) {
    BlockGrid *grid = &estimator->grids[scale];

    grid->columns = divide_up (scene->picture.at[scale][0].width, BLOCK_SIDE);
    grid->rows = divide_up (scene->picture.at[scale][0].height, BLOCK_SIDE);
    grid->at =
        rlx_arena_alloc (arena, (size_t) grid->columns * (size_t) grid->rows, sizeof *grid->at);
  }
  for (int plane = 0; plane <= scene->n_planes; plane++) {
    Plane *moved =
        plane < scene->n_planes ? &estimator->moved.cells[plane] : &estimator->moved.ages;

    /* Tiles are fetched whole. */
    *moved = rlx_plane_new (arena, cells->width, round_up (cells->height, TILE_CELLS_Y));
    moved->height = cells->height;
  }
  estimator->last_frame.at[SCALE_CELL][0] = rlx_plane_new (arena, cells->width, cells->height);
  return estimator;
}

static BlockMotion *
block_at (const MotionEstimator *estimator, Scale scale, int column, int row)
{
  return &estimator->grids[scale].at[row * estimator->grids[scale].columns + column];
}

static Offset
camera_guess (const MotionEstimator *estimator, const Block *block, Scale scale)
{
  return offset_at_scale (
      camera_offset (&estimator->camera, estimator->scene, (block->x + BLOCK_SIDE / 2) << scale,
          (block->y + BLOCK_SIDE / 2) << scale),
      scale);
}

/* Marks the blocks that the camera does not explain, at the two coarse scales. Returns their share.
 */
static float
find_strays (const MotionEstimator *estimator)
{
  const BlockGrid *grid = &estimator->grids[SCALE_EIGHTH],
                  *coarsest = &estimator->grids[SCALE_SIXTEENTH];
  int count = 0;

  memset (coarsest->at, 0, (size_t) (coarsest->columns * coarsest->rows) * sizeof *coarsest->at);
  for (int row = 0; row < grid->rows; row++) {
    for (int column = 0; column < grid->columns; column++) {
      const Block block = pair_block (&estimator->pair, SCALE_EIGHTH, column, row);
      const Offset guess = camera_guess (estimator, &block, SCALE_EIGHTH);
      const Match match = estimator->pair.kernels->match (&block, &guess, 1);
      const bool is_astray = match.differs || match.is_poor;

      *block_at (estimator, SCALE_EIGHTH, column, row) = (BlockMotion){ .is_astray = is_astray };
      block_at (estimator, SCALE_SIXTEENTH, column / 2, row / 2)->is_astray |= is_astray;
      count += is_astray;
    }
  }
  return (float) count / (float) (grid->columns * grid->rows);
}

/* A subject that was followed in the last frame is taken to go on as it did. The other guesses are
 * the camera's and the coarser block's. */
static void
match_row (const MotionEstimator *estimator, Scale scale, int row)
{
  for (int column = 0; column < estimator->grids[scale].columns; column++) {
    const Block block = pair_block (&estimator->pair, scale, column, row);
    BlockMotion *motion = block_at (estimator, scale, column, row);
    const BlockMotion *parent =
        scale < SCALE_SIXTEENTH ? block_at (estimator, scale + 1, column / 2, row / 2) : NULL;
    Offset guesses[1 + SEARCH_GUESSES];
    int count = 0;
    Match match;

    if (motion->is_own)
      guesses[count++] = offset_at_scale (motion->offset, scale);
    else if (!(scale == SCALE_CELL ? parent : motion)->is_astray)
      continue;
    guesses[count++] = camera_guess (estimator, &block, scale);
    if (!parent)
      count = rlx_add_search_guesses (guesses, 1);
    else if (parent->is_own)
      guesses[count++] = offset_at_scale (parent->offset, scale);
    match = estimator->pair.kernels->match (&block, guesses, count);
    motion->is_own |= match.differs;
    motion->offset = (Offset){ match.likeliest.x / block.pixel, match.likeliest.y / block.pixel };
  }
}

static Shift
whole_pixels (Offset offset)
{
  return (Shift){
    (int8_t) ((int) (clamp_float (offset.x, -MAX_SHIFT, MAX_SHIFT) + MAX_SHIFT + 0.5f) - MAX_SHIFT),
    (int8_t) ((int) (clamp_float (offset.y, -MAX_SHIFT, MAX_SHIFT) + MAX_SHIFT + 0.5f) - MAX_SHIFT)
  };
}

/* Cells that prefer neither motion clearly go with the subject, unless together they prefer the
 * camera, as a faint background does. Then only those beside the subject's own do. */
static uint32_t
choose_subject_cells (const MotionEstimator *estimator, int x, int y, const TileMotion *motion)
{
  const PicturePair *pair = &estimator->pair;
  const int margin = (int) (CLEAR_SIGMAS * sqrtf (pair->noise[SCALE_CELL]));
  int16_t by_camera[TILE_CELLS], by_subject[TILE_CELLS];
  uint32_t helped = 0, harmed = 0;
  int undecided = 0; /* what the rest gain together */

  pair->kernels->fetch_cells (
      &pair->before->at[SCALE_CELL][0], x, y, motion->camera, by_camera, TILE_CELLS_X);
  pair->kernels->fetch_cells (
      &pair->before->at[SCALE_CELL][0], x, y, motion->subject, by_subject, TILE_CELLS_X);
  for (int row = 0; row < TILE_CELLS_Y; row++) {
    const int16_t *now = plane_row_clamped (&pair->now->at[SCALE_CELL][0], y + row) + x;

    for (int column = 0, i = row * TILE_CELLS_X; column < TILE_CELLS_X; column++, i++) {
      const int gained = abs (now[column] - by_camera[i]) - abs (now[column] - by_subject[i]);

      helped |= (uint32_t) (gained > margin) << i;
      harmed |= (uint32_t) (gained < -margin) << i;
      undecided += abs (gained) <= margin ? gained : 0;
    }
  }
  if (helped && undecided > -margin)
    return ~harmed;
  helped |= (helped << 1 & ~FIRST_COLUMN) | (helped & ~FIRST_COLUMN) >> 1;
  return (helped | helped << TILE_CELLS_X | helped >> TILE_CELLS_X) & ~harmed;
}

static bool
choose_tile_motions (const MotionEstimator *estimator, int tile_y)
{
  const Scene *scene = estimator->scene;
  TileMotion *motion = estimator->tiles + tile_y * scene->due.width;
  bool moves = false;

  for (int tile = 0; tile < scene->due.width; tile++, motion++) {
    const BlockMotion *block = block_at (estimator, SCALE_CELL, tile, tile_y / 2);
    const Shift camera = whole_pixels (camera_offset (&estimator->camera, scene,
        tile * TILE_WIDTH + TILE_WIDTH / 2, tile_y * TILE_HEIGHT + TILE_HEIGHT / 2));

    *motion = (TileMotion){ camera, block->is_own ? whole_pixels (block->offset) : camera, 0 };
    if (motion->subject.x != camera.x || motion->subject.y != camera.y)
      motion->subject_cells =
          choose_subject_cells (estimator, tile * TILE_CELLS_X, tile_y * TILE_CELLS_Y, motion);
    moves |= tile_moves (motion);
  }
  return moves;
}

static void
fetch_tile (const MotionKernels *kernels, const Plane *from, int x, int y, const TileMotion *motion,
    const Plane *to)
{
  const bool all = motion->subject_cells == UINT32_MAX;
  int16_t *corner = plane_row (to, y) + x, by_subject[TILE_CELLS];

  kernels->fetch_cells (from, x, y, all ? motion->subject : motion->camera, corner, to->stride);
  if (all || !motion->subject_cells)
    return;
  kernels->fetch_cells (from, x, y, motion->subject, by_subject, TILE_CELLS_X);
  for (uint32_t cells = motion->subject_cells; cells; cells &= cells - 1) {
    const int i = __builtin_ctz (cells);

    corner[i / TILE_CELLS_X * to->stride + i % TILE_CELLS_X] = by_subject[i];
  }
}

/* Whether `size` pixels from `first`, as far as they lie within `length`, leave it when shifted. */
static bool
leaves (int first, int size, int shift, int length)
{
  return first + shift < 0 || min_int (first + size, length) + shift > length;
}

static bool
comes_from_outside (const Scene *scene, Rect area, Shift shift)
{
  return leaves (area.x, area.width, shift.x, scene->width) ||
         leaves (area.y, area.height, shift.y, scene->height);
}

static void
limit_ages (const MotionEstimator *estimator, int x, int y, const TileMotion *motion)
{
  const Scene *scene = estimator->scene;
  const Rect tile = { x * CELL_SIZE, y * CELL_SIZE, TILE_WIDTH, TILE_HEIGHT };

  if (!motion->subject_cells && !comes_from_outside (scene, tile, motion->camera))
    return;
  for (int i = 0; i < TILE_CELLS; i++) {
    const int column = x + i % TILE_CELLS_X, row = y + i / TILE_CELLS_X;
    const Rect cell = { column * CELL_SIZE, row * CELL_SIZE, CELL_SIZE, CELL_SIZE };
    const bool is_subject = motion->subject_cells >> i & 1;
    int16_t *age = plane_row (&estimator->moved.ages, row) + column;

    if (comes_from_outside (scene, cell, is_subject ? motion->subject : motion->camera))
      *age = 0;
    else if (is_subject && *age > SUBJECT_FRAMES)
      *age = SUBJECT_FRAMES;
  }
}

static void
predict_plane (const MotionEstimator *estimator, const Plane *from, int tile_y, const Plane *to)
{
  const TileMotion *motion = scene_motion_row (estimator->scene, tile_y);
  const Band rows = plane_band (from, TILE_CELLS_Y, tile_y);

  memcpy (plane_row (to, rows.first), plane_row (from, rows.first),
      (size_t) ((rows.end - rows.first - 1) * from->stride + from->width) * sizeof *from->data);
  for (int tile = 0; estimator->row_moves[tile_y] && tile < estimator->scene->due.width; tile++) {
    if (tile_moves (&motion[tile]))
      fetch_tile (
          estimator->pair.kernels, from, tile * TILE_CELLS_X, rows.first, &motion[tile], to);
  }
}

/* For one row of the finest blocks, which is two rows of tiles. */
static void
predict_task (void *context, int row, int worker)
{
  const MotionEstimator *estimator = context;
  const Scene *scene = estimator->scene;
  const Band tiles = plane_band (&scene->due, 2, row);

  (void) worker;
  match_row (estimator, SCALE_CELL, row);
  for (int tile_y = tiles.first; tile_y < tiles.end; tile_y++) {
    estimator->row_moves[tile_y] = choose_tile_motions (estimator, tile_y);
    for (int plane = 0; plane < scene->n_planes; plane++)
      predict_plane (
          estimator, &scene->picture.at[SCALE_CELL][plane], tile_y, &estimator->moved.cells[plane]);
    predict_plane (estimator, estimator->ages, tile_y, &estimator->moved.ages);
    for (int tile = 0; estimator->row_moves[tile_y] && tile < scene->due.width; tile++)
      limit_ages (estimator, tile * TILE_CELLS_X, tile_y * TILE_CELLS_Y,
          scene_motion_row (scene, tile_y) + tile);
  }
  for (int tile = 0; tile < scene->due.width; tile++)
    block_at (estimator, SCALE_CELL, tile, row)->is_own =
        scene_motion_row (scene, tiles.first)[tile].subject_cells ||
        scene_motion_row (scene, tiles.end - 1)[tile].subject_cells;
}

/* For one row of the coarsest blocks and all that lie in it. */
static void
match_task (void *context, int row, int worker)
{
  const MotionEstimator *estimator = context;

  match_row (estimator, SCALE_SIXTEENTH, row);
  for (int i = 2 * row; i < min_int (2 * row + 2, estimator->grids[SCALE_EIGHTH].rows); i++)
    match_row (estimator, SCALE_EIGHTH, i);
  for (int i = 4 * row; i < min_int (4 * row + 4, estimator->grids[SCALE_CELL].rows); i++)
    predict_task (context, i, worker);
}

Prediction
rlx_motion_forget (MotionEstimator *estimator)
{
  Scene *scene = estimator->scene;
  const BlockGrid *grid = &estimator->grids[SCALE_CELL];
  const Plane *cells = scene->picture.at[SCALE_CELL];

  if (scene->moves)
    memset (
        estimator->tiles, 0, (size_t) (scene->due.width * scene->due.height) * sizeof (TileMotion));
  memset (grid->at, 0, (size_t) (grid->columns * grid->rows) * sizeof *grid->at);
  scene->moves = false;
  scene->camera = (CameraMotion){ 0 };
  return (Prediction){ { cells[0], cells[1], cells[2] }, *estimator->ages };
}

/* The mean lies up to half a pixel from the last frame, so this is measured once more. */
static CameraMotion
camera_since_last_frame (const MotionEstimator *estimator)
{
  PicturePair frames = estimator->pair;

  frames.before = &estimator->last_frame;
  return rlx_camera_estimate (&frames, estimator->camera, SCALE_CELL);
}

static void
set_noise (MotionEstimator *estimator, const Noise *noise, float frames)
{
  const float least = LEAST_DIFFERENCE * estimator->scene->levels.quantum;

  for (Scale scale = SCALE_CELL; scale < N_SCALES; scale++) {
    const float sigma = rlx_noise_of_mean (noise, (float) (1 << scale));

    estimator->pair.noise[scale] = sigma * sigma * (1 + 1 / frames) + least * least;
  }
}

static bool
is_at_rest (const CameraMotion *camera)
{
  return camera->x == 0 && camera->y == 0 && camera->roll == 0 && camera->zoom == 0;
}

Prediction
rlx_motion_estimate (MotionEstimator *estimator, const Pyramid *frame, const Plane *ages,
    float frames, const Noise *noise)
{
  Scene *scene = estimator->scene;
  const Plane *cells = &frame->at[SCALE_CELL][0];
  const CameraMotion last = scene->camera;
  float strays;

  estimator->pair.now = frame;
  estimator->ages = ages;
  estimator->camera = scene->camera = (CameraMotion){ 0 };
  set_noise (estimator, noise, max_float (frames, 1));
  strays = scene->fresh ? 0 : find_strays (estimator);
  if (strays >= CAMERA_SHARE)
    estimator->camera = rlx_camera_estimate (&estimator->pair, last, SCALE_SIXTEENTH);
  if (!is_at_rest (&estimator->camera)) {
    scene->camera = camera_since_last_frame (estimator);
    find_strays (estimator);
  }
  memcpy (estimator->last_frame.at[SCALE_CELL][0].data - ROW_ALIGN, cells->data - ROW_ALIGN,
      (size_t) (cells->height * cells->stride) * sizeof *cells->data);

  if (scene->fresh || (strays == 0 && !scene->moves))
    return rlx_motion_forget (estimator);
  rlx_workers_run (
      &estimator->compute->workers, estimator->grids[SCALE_SIXTEENTH].rows, match_task, estimator);
  scene->moves = memchr (estimator->row_moves, true, (size_t) scene->due.height) != NULL;
  return estimator->moved;
}
