/* SPDX-License-Identifier: MIT */
#include "scene/motion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/subjects.h"

#define CAMERA_SHARE 0.125f   /* of the picture; if less of it has changed, the camera is at rest */
#define LEAST_DIFFERENCE 0.5f /* quanta, between samples; codecs make as much at any scale */
#define CLEAR_SIGMAS 2.0f     /* by which a cell must prefer one motion to another */
/* In pixels. Less than the first would be rounded away. The second is for a camera in motion, whose
 * rounding leaves as much everywhere. */
#define LEAST_MOTION 0.4f
#define LEAST_FURTHER_MOTION 1.0f
#define FIRST_COLUMN 0x01010101u /* of a tile's cells */

typedef struct {
  float changed; /* as a share of the picture */
  bool moves;
  int most_shift_y;
} BandFindings;

struct MotionEstimator {
  const Compute *compute;
  Scene *scene;
  TileMotion *tiles;
  /* For each tile, what whole pixels have left over of a roll or a zoom: across, and down. */
  float *remainders[2];
  float mean_remainder[2];
  BandFindings *bands;
  SubjectFinder *subjects;
  Prediction prediction;

  PicturePair pair;
  const Plane *ages;
  const MotionInput *input; /* during a call */
  bool was_at_rest;
  bool has_looked;     /* for subjects, with the camera as it stands */
  CameraMotion camera; /* from the mean */
};

static size_t
count_tiles (const Scene *scene)
{
  return (size_t) scene->due.width * (size_t) scene->due.height;
}

static int
count_bands (const Scene *scene)
{
  return divide_up (scene->due.height, SUBJECT_BAND_TILES);
}

MotionEstimator *
rlx_motion_estimator_new (Arena *arena, const Compute *compute, Scene *scene)
{
  MotionEstimator *estimator = rlx_arena_alloc (arena, 1, sizeof *estimator);

  if (!estimator)
    return NULL;
  estimator->compute = compute;
  estimator->scene = scene;
  estimator->pair = (PicturePair){ .scene = scene,
    .kernels = ISA_KERNELS (rlx_motion_kernels, compute->isa),
    .before = &scene->picture };
  scene->motion = estimator->tiles =
      rlx_arena_alloc (arena, count_tiles (scene), sizeof (TileMotion));
  for (int axis = 0; axis < 2; axis++)
    estimator->remainders[axis] = rlx_arena_alloc (arena, count_tiles (scene), sizeof (float));
  estimator->bands = rlx_arena_alloc (arena, (size_t) count_bands (scene), sizeof (BandFindings));
  estimator->subjects = rlx_subject_finder_new (arena, &estimator->pair, &estimator->camera);
  estimator->prediction = rlx_prediction_new (arena, scene);
  return estimator;
}

static inline int
round_shift (float pixels)
{
  return (int) (min_float (max_float (pixels, -MAX_SHIFT), MAX_SHIFT) + MAX_SHIFT + 0.5f) -
         MAX_SHIFT;
}

static Shift
whole_pixels (Displacement offset)
{
  return (Shift){ (int8_t) round_shift (offset.x), (int8_t) round_shift (offset.y) };
}

/* Cells that prefer neither motion clearly go with the subject, unless together they prefer the
 * camera, as a faint background does. Then only those beside the subject's own do. */
static uint32_t
choose_subject_cells (const PicturePair *pair, int tile_x, int tile_y, const TileMotion *motion)
{
  const int margin = (int) min_float (
      CLEAR_SIGMAS * sqrtf (pair_noise (pair, SCALE_CELL, tile_x, tile_y)), UNITS_MAX / 4);
  const Preference cells =
      pair->kernels->prefer (&pair->now->at[SCALE_CELL][0], &pair->before->at[SCALE_CELL][0],
          tile_x * TILE_CELLS_X, tile_y * TILE_CELLS_Y, motion, (int16_t) margin);
  uint32_t near = cells.for_subject;

  if (near && cells.undecided > -margin)
    return ~cells.for_camera;
  near |= (near << 1 & ~FIRST_COLUMN) | (near & ~FIRST_COLUMN) >> 1;
  return (near | near << TILE_CELLS_X | near >> TILE_CELLS_X) & ~cells.for_camera;
}

static bool
deforms (const CameraMotion *camera)
{
  return camera->roll != 0 || camera->zoom != 0;
}

/* A shift that is rounded away shows in the next match against the mean, and is made up then. A
 * roll or a zoom leaves each tile a different remainder, so those are kept, for as long as the
 * frames that they belong to are in the mean. */
static void
spread_camera (const MotionEstimator *estimator, int tile_y, int32_t shifts[2][MOST_TILES])
{
  const Scene *scene = estimator->scene;
  const int y = tile_y * TILE_HEIGHT + TILE_HEIGHT / 2, count = scene->due.width;
  const bool keeps = deforms (&scene->camera);
  const CameraMotion camera = keeps ? (CameraMotion){ estimator->camera.x, estimator->camera.y,
    scene->camera.roll, scene->camera.zoom }
                                    : estimator->camera;
  const Displacement first = camera_offset (&camera, scene, TILE_WIDTH / 2, y);
  const int16_t *ages = plane_row_clamped (estimator->ages, y / CELL_SIZE) + TILE_CELLS_X / 2;
  const int16_t *inside = plane_row (&scene->roi.tiles, tile_y);
  float kept[MOST_TILES];

  for (int tile = 0; tile < count; tile++)
    kept[tile] = keeps ? 1 - 1 / (float) ages[tile * TILE_CELLS_X] : 0;
  for (int axis = 0; axis < 2; axis++) {
    const float start = axis ? first.y : first.x,
                step = -TILE_WIDTH * (axis ? camera.roll : camera.zoom);
    const float mean = estimator->mean_remainder[axis];
    float *remainders = estimator->remainders[axis] + tile_y * count;

    for (int tile = 0; tile < count; tile++) {
      const float offset = start + step * (float) tile + kept[tile] * (remainders[tile] - mean);
      const int shift = round_shift (offset);

      shifts[axis][tile] = shift;
      remainders[tile] =
          (float) -inside[tile] * min_float (max_float (offset - (float) shift, -1), 1);
    }
  }
}

static void
follow_camera_in_row (const MotionEstimator *estimator, int tile_y)
{
  const Scene *scene = estimator->scene;
  const int16_t *inside = plane_row (&scene->roi.tiles, tile_y);
  const int count = scene->due.width;
  TileMotion *motion = estimator->tiles + tile_y * count;
  int32_t shifts[2][MOST_TILES];

  spread_camera (estimator, tile_y, shifts);
  for (int tile = 0; tile < count; tile++) {
    const Shift shift = { (int8_t) shifts[0][tile], (int8_t) shifts[1][tile] };

    motion[tile] = inside[tile] ? (TileMotion){ shift, shift, 0 } : (TileMotion){ 0 };
  }
}

/* `deformed` says whether the last frame left any. */
static void
gather_remainders (MotionEstimator *estimator, bool deformed)
{
  const size_t count = count_tiles (estimator->scene);

  for (int axis = 0; axis < 2; axis++) {
    const float *remainders = estimator->remainders[axis];
    int64_t sum = 0; /* unlike floats, these can be added in any order */

    if (!deformed)
      memset (estimator->remainders[axis], 0, count * sizeof *remainders);
    for (size_t i = 0; i < count; i++)
      sum += (int32_t) (remainders[i] * INT16_MAX);
    estimator->mean_remainder[axis] = (float) sum / INT16_MAX / (float) count;
  }
}

static bool
follow_subject (const void *context, Rect tiles, Displacement offset)
{
  const MotionEstimator *estimator = context;
  const Plane *inside = &estimator->scene->roi.tiles;
  const Shift shift = whole_pixels (offset);
  bool is_used = false;

  for (int y = tiles.y; y < min_int (tiles.y + tiles.height, inside->height); y++) {
    for (int x = tiles.x; x < min_int (tiles.x + tiles.width, inside->width); x++) {
      TileMotion *motion = &estimator->tiles[y * inside->width + x];

      if (!plane_row (inside, y)[x] || (shift.x == motion->camera.x && shift.y == motion->camera.y))
        continue;
      motion->subject = shift;
      motion->subject_cells = choose_subject_cells (&estimator->pair, x, y, motion);
      is_used |= motion->subject_cells != 0;
    }
  }
  return is_used;
}

static void
sum_up (const TileMotion *tiles, int count, BandFindings *findings)
{
  bool moves = false;
  int most_shift_y = 0;

  for (const TileMotion *tile = tiles; tile < tiles + count; tile++) {
    moves |= tile_moves (tile);
    most_shift_y = max_int (most_shift_y, max_int (abs (tile->camera.y), abs (tile->subject.y)));
  }
  findings->moves = moves;
  findings->most_shift_y = most_shift_y;
}

static void
band_task (void *context, int band, int worker)
{
  const MotionEstimator *estimator = context;
  const Scene *scene = estimator->scene;
  const Band rows = plane_band (&scene->due, SUBJECT_BAND_TILES, band);

  (void) worker;
  if (!estimator->has_looked)
    rlx_subjects_look (estimator->subjects, band);
  rlx_subjects_search (estimator->subjects, band);
  for (int tile_y = rows.first; tile_y < rows.end; tile_y++) {
    const Band cells = plane_band (estimator->ages, TILE_CELLS_Y, tile_y);

    plane_prefetch (&scene->picture.at[SCALE_CELL][0], cells);
    plane_prefetch (estimator->ages, cells);
    follow_camera_in_row (estimator, tile_y);
  }
  rlx_subjects_offer (estimator->subjects, band, follow_subject, estimator);
  for (int tile_y = rows.first; tile_y < rows.end; tile_y++)
    rlx_predict_tiles (
        &estimator->prediction, estimator->pair.kernels, scene, estimator->ages, tile_y);
  sum_up (scene_motion_row (scene, rows.first), (rows.end - rows.first) * scene->due.width,
      &estimator->bands[band]);
}

Prediction
rlx_motion_forget (MotionEstimator *estimator)
{
  Scene *scene = estimator->scene;
  const Plane *cells = scene->picture.at[SCALE_CELL];

  if (scene->moves)
    memset (estimator->tiles, 0, count_tiles (scene) * sizeof (TileMotion));
  rlx_subjects_forget (estimator->subjects);
  scene->moves = false;
  scene->most_shift_y = 0;
  scene->camera = (CameraMotion){ 0 };
  return (Prediction){ { cells[0], cells[1], cells[2] }, *estimator->ages };
}

static void
set_noise (MotionEstimator *estimator, const MotionInput *input)
{
  estimator->pair.least_noise =
      powf (LEAST_DIFFERENCE * estimator->scene->levels.quantum + input->flicker, 2);
  for (Scale scale = SCALE_CELL; scale < N_SCALES; scale++) {
    const float sigma = rlx_noise_of_mean (input->noise, (float) (1 << scale));

    estimator->pair.noise[scale] = sigma * sigma * (1 + 1 / input->frames);
  }
}

static bool
is_at_rest (const CameraMotion *camera)
{
  return camera->x == 0 && camera->y == 0 && camera->roll == 0 && camera->zoom == 0;
}

static void
estimate_camera (MotionEstimator *estimator)
{
  CameraMotion *camera = &estimator->scene->camera;
  const Pyramid last_frame = { .at[SCALE_CELL][0] = estimator->input->frame->last_cells };
  PicturePair frames = estimator->pair;

  *camera = estimator->camera = rlx_camera_estimate (&estimator->pair, *camera, SCALE_SIXTEENTH);
  if (is_at_rest (camera))
    return;
  /* The mean lies up to half a pixel from the last frame, so the reported motion is its own fit. */
  frames.before = &last_frame;
  *camera = rlx_camera_estimate (&frames, *camera, SCALE_CELL);
  estimator->pair.least_motion = LEAST_FURTHER_MOTION;
  estimator->has_looked = false;
}

static void
first_task (void *context, int task, int worker)
{
  MotionEstimator *estimator = context;

  (void) worker;
  if (task == 0)
    estimator->input->meanwhile (estimator->input->context);
  else if (!estimator->was_at_rest)
    estimate_camera (estimator);
  else
    estimator->bands[task - 1].changed = rlx_subjects_look (estimator->subjects, task - 1);
}

/* Returns whether anything may have moved. A camera at rest costs one quick look. */
static bool
follow_camera (MotionEstimator *estimator)
{
  const Scene *scene = estimator->scene;
  const int n_bands = count_bands (scene);
  float changed = 0;

  estimator->camera = (CameraMotion){ 0 };
  estimator->pair.least_motion = LEAST_MOTION;
  estimator->has_looked = estimator->was_at_rest = is_at_rest (&estimator->scene->camera);
  rlx_workers_run (&estimator->compute->workers, 1 + (estimator->was_at_rest ? n_bands : 1),
      first_task, estimator);
  if (!estimator->was_at_rest)
    return true;
  for (int band = 0; band < n_bands; band++)
    changed += estimator->bands[band].changed;
  if (changed * (float) (scene->width * scene->height) >= CAMERA_SHARE * (float) scene->roi.area)
    estimate_camera (estimator);
  return changed > 0 || estimator->scene->moves;
}

Prediction
rlx_motion_estimate (MotionEstimator *estimator, const MotionInput *input)
{
  Scene *scene = estimator->scene;
  const bool deformed = deforms (&scene->camera);
  bool may_move = false;

  estimator->pair.now = &input->frame->pyramid;
  estimator->pair.loudness = input->loudness;
  estimator->ages = input->ages;
  estimator->input = input;
  if (scene->fresh) {
    input->meanwhile (input->context);
  } else {
    set_noise (estimator, input);
    may_move = follow_camera (estimator);
  }
  if (!may_move)
    return rlx_motion_forget (estimator);
  if (deforms (&scene->camera))
    gather_remainders (estimator, deformed);
  rlx_workers_run (&estimator->compute->workers, count_bands (scene), band_task, estimator);
  scene->moves = false;
  scene->most_shift_y = 0;
  for (int band = 0; band < count_bands (scene); band++) {
    scene->moves |= estimator->bands[band].moves;
    scene->most_shift_y = max_int (scene->most_shift_y, estimator->bands[band].most_shift_y);
  }
  return estimator->prediction;
}
