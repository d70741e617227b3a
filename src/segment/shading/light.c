/* SPDX-License-Identifier: MIT */
#include "segment/shading/light.h"

#include <float.h>
#include <limits.h>
#include <math.h>

#include "segment/rank_kernels.h"
#include "segment/shading/boost.h"
#include "segment/shading/light_fit.h"
#include "segment/shading/peaks.h"

#define MEDIAN_NOISE 0.45f /* what a median of 3x3 leaves of it */
/* In quanta: how uneven a flat surface is, and how near to black or white a point is clipped. */
#define UNEVENNESS 0.9f
#define CLIPPING_MARGIN 4
#define MOST_CORRECTION 4 /* either way, as a factor */

/* In nats of the histogram's entropy: what any light must gain over none, and what a change of
 * light must gain. */
#define LIGHT_COST 0.15f
#define SWITCHING_COST 0.08f
#define FALSE_LIGHT_SIGMAS 5 /* the largest step that a fit takes for a slope */

/* A fit is spread over frames. The next starts when the light in use has got worse, which is
 * checked every few frames, or after a rest. */
#define ROUNDS_PER_FRAME 2
#define CHECK_FRAMES 4
#define REST_FRAMES 32
#define HOMING_FRAMES 100 /* for which a light that was replaced can come back */
#define BLEND_FRAMES 6    /* from one light to the next */
#define LEAST_MOVE 0.5f   /* of the way between points, before the light is moved along */

/* The natural logarithm of a light. */
typedef struct {
  GridValues values;
  bool is_even; /* all are zero */
  float price;  /* of using it rather than none */
  float cost;   /* when it was last judged */
} LightMap;

struct Light {
  const Scene *scene;
  const RankKernels *ranks;
  const LightKernels *kernels;
  Scale scale; /* of the samples whose medians are the points */
  int step;    /* samples from one point to the next */
  LightGrid grid;
  Plane medians, spare, boost;
  float *rows; /* two of factors, one for each cell */

  LightFit *fit;
  Observation seen, fitted; /* the latest, and the one that the fit began with */
  bool is_seen;             /* in this frame */
  int rested;               /* frames since a fit ended; -1 during one */

  /* Natural logarithms. What is shown is on its way to the target. */
  GridValues shown, moved; /* the second is scratch */
  LightMap target, candidate, even;
  LightMap home;   /* the last target that lasted */
  int frames_away; /* from it; 0 if there is none to go back to */
  int frames_to_blend;
  CameraMotion unfollowed; /* since the light was last moved */
};

/* The coarsest that lets the points lie as close as a grid allows, or within three samples. */
static Scale
choose_scale (int longest)
{
  const int cells_apart = divide_up (longest, GRID_SIDE * CELL_SIZE);

  return cells_apart == 1 || cells_apart == 3                        ? SCALE_CELL
         : cells_apart == 2 || (cells_apart > 4 && cells_apart <= 6) ? SCALE_EIGHTH
                                                                     : SCALE_SIXTEENTH;
}

Light *
rlx_light_new (Arena *arena, Isa isa, const Scene *scene)
{
  const int longest = max_int (scene->width, scene->height);
  Light *light = rlx_arena_alloc (arena, 1, sizeof *light);
  const Plane *samples;

  if (!light)
    return NULL;
  light->scene = scene;
  light->ranks = ISA_KERNELS (rlx_rank_kernels, isa);
  light->kernels = ISA_KERNELS (rlx_light_kernels, isa);
  light->scale = choose_scale (longest);
  light->step = divide_up (longest, GRID_SIDE << light->scale);
  samples = &scene->picture.at[light->scale][0];
  light->grid.width = max_int (divide_up (samples->width - light->step / 2, light->step), 1);
  light->grid.height = max_int (divide_up (samples->height - light->step / 2, light->step), 1);
  light->grid.stride = round_up (light->grid.width + PAIR_REACH, GRID_ALIGN);
  light->medians = rlx_plane_new (arena, samples->width, samples->height);
  light->spare = rlx_plane_new (arena, samples->width, 1);
  light->boost = rlx_plane_new (arena, scene->sigma.width, scene->sigma.height);
  light->rows = rlx_arena_alloc (arena, 2 * (size_t) light->boost.stride, sizeof (float));
  light->fit = rlx_light_fit_new (arena, isa, &light->grid);
  return light;
}

static const Observation *
observe (Light *light)
{
  const Scene *scene = light->scene;
  const LightGrid *grid = &light->grid;
  const int octaves = (int) light->scale - SCALE_CELL;
  const float margin = CLIPPING_MARGIN * scene->levels.quantum;
  const float uneven = UNEVENNESS * scene->levels.quantum;
  const float noise =
      MEDIAN_NOISE / SIGMA_ONE * rlx_noise_of_mean (&scene->noise[0], (float) (1 << light->scale));
  Observation *seen = &light->seen;
  float count = 0, precision = 0, noises = 0;

  if (light->is_seen)
    return seen;
  light->is_seen = true;
  light->ranks->filter (
      &scene->picture.at[light->scale][0], &light->medians, RANK_MEDIAN, 1, light->spare.data);
  for (int row = 0; row < grid->height; row++) {
    const int y = min_int (row * light->step + light->step / 2, light->medians.height - 1);

    for (int column = 0, i = row * grid->stride; column < grid->stride; column++, i++) {
      const int x = min_int (column * light->step + light->step / 2, light->medians.width - 1);
      const float value = (float) (plane_row (&light->medians, y)[x] - UNITS_BLACK);
      const float sigma = noise * plane_row (&scene->sigma, y << octaves)[x << octaves];
      const float lit = max_float (value, margin);
      const float usable = column < grid->width && value > margin &&
                           value < UNITS_WHITE - UNITS_BLACK - margin &&
                           plane_row (&scene->validity, y << octaves)[x << octaves];

      seen->brightness.at[i] = logf (lit);
      seen->variance.at[i] = (sigma * sigma + uneven * uneven) / (lit * lit);
      seen->usable.at[i] = usable;
      noises += usable * sigma * sigma / (sigma * sigma + uneven * uneven);
      count += usable;
      precision += usable / seen->variance.at[i];
    }
  }
  seen->sigma = count > 0 ? sqrtf (count / precision) : 1;
  seen->noise = count > 0 ? seen->sigma * sqrtf (noises / count) : 0;
  return seen;
}

static float
entropy_under (Light *light, const GridValues *values)
{
  return rlx_peaks_entropy (&light->grid, observe (light), values);
}

/* Where a place along an axis, in points, lies between two of them. Beyond the outermost, a slope
 * goes on for `overshoot`. */
typedef struct {
  int first, next;
  float share;
} Interval;

static Interval
interval_at (float place, int n_points, float overshoot)
{
  const int first = clamp_int ((int) place, 0, max_int (n_points - 2, 0));

  return (Interval){ first, min_int (first + 1, n_points - 1),
    clamp_float (place - (float) first, -overshoot, 1 + overshoot) };
}

static float
interpolate (const float *row, Interval at)
{
  return row[at.first] + at.share * (row[at.next] - row[at.first]);
}

/* Points are `step` samples apart, on the middle one of each lot or the one after. */
static float
pixel_to_point (const Light *light, float pixel)
{
  return (pixel / (float) (1 << light->scale) - 0.5f - (float) (light->step / 2)) /
         (float) light->step;
}

static void
move_values (const Light *light, const GridValues *from, GridValues *to)
{
  const CameraMotion *motion = &light->unfollowed;
  const LightGrid *grid = &light->grid;
  const float pixels = (float) (light->step << light->scale);

  for (int row = 0; row < grid->height; row++) {
    for (int column = 0; column < grid->width; column++) {
      const float x = (float) column - (float) (grid->width - 1) / 2;
      const float y = (float) row - (float) (grid->height - 1) / 2;
      const Interval across =
          interval_at ((float) column - motion->x / pixels - motion->zoom * x + motion->roll * y,
              grid->width, 0);
      const Interval down = interval_at (
          (float) row - motion->y / pixels - motion->zoom * y - motion->roll * x, grid->height, 0);
      const float above = interpolate (from->at + down.first * grid->stride, across);

      to->at[row * grid->stride + column] =
          above + down.share * (interpolate (from->at + down.next * grid->stride, across) - above);
    }
  }
}

/* A shadow moves with the scene and a vignette stays with the camera, so both are tried. Returns
 * whether the light has moved. */
static bool
follow_camera (Light *light)
{
  const CameraMotion *camera = &light->scene->camera;
  const float reach = (float) max_int (light->scene->width, light->scene->height) / 2;
  CameraMotion *sum = &light->unfollowed;
  bool moves;

  *sum = (CameraMotion){ sum->x + camera->x, sum->y + camera->y, sum->roll + camera->roll,
    sum->zoom + camera->zoom };
  if (hypotf (sum->x, sum->y) + reach * hypotf (sum->roll, sum->zoom) <
      LEAST_MOVE * (float) (light->step << light->scale))
    return false;
  move_values (light, &light->target.values, &light->moved);
  moves = entropy_under (light, &light->moved) < entropy_under (light, &light->target.values);
  if (moves) {
    light->target.values = light->moved;
    if (light->frames_to_blend > 0)
      move_values (light, &light->shown, &light->moved);
    light->shown = light->moved;
  }
  *sum = (CameraMotion){ 0 };
  return moves;
}

static float
cost_of (Light *light, const LightMap *map)
{
  return entropy_under (light, &map->values) + map->price;
}

/* In noise a fit can take faint steps for slopes, and so narrow the peaks falsely. Such a light is
 * no larger than those steps. */
static float
price_of (Light *light, const GridValues *values)
{
  const Observation *seen = observe (light);
  const float doubtful = FALSE_LIGHT_SIGMAS * seen->noise;
  float squares = FLT_MIN, count = 0;

  for (int i = 0; i < grid_size (&light->grid); i++) {
    squares += seen->usable.at[i] * values->at[i] * values->at[i];
    count += seen->usable.at[i];
  }
  return LIGHT_COST * (1 + min_float (doubtful * doubtful * count / squares, 1000));
}

static void
adopt (Light *light, const LightMap *map)
{
  if (light->frames_away == 0)
    light->home = light->target;
  light->frames_away = map == &light->home ? 0 : max_int (light->frames_away, 1);
  light->target = *map;
  light->frames_to_blend = BLEND_FRAMES;
}

static void
start_fitting (Light *light)
{
  light->fitted = *observe (light);
  light->rested = -1;
  rlx_light_fit_start (light->fit, &light->fitted);
}

/* Returns true at the end of a fit. The candidate is then the better of it and an even light. */
static bool
keep_fitting (Light *light, int rounds)
{
  const GridValues *values = rlx_light_fit_advance (light->fit, rounds);

  if (!values)
    return false;
  light->candidate.values = *values;
  light->candidate.is_even = false;
  light->candidate.price = price_of (light, values);
  light->candidate.cost = cost_of (light, &light->candidate);
  /* A fit that the light has outrun earns no rest. */
  light->rested = light->candidate.cost - light->candidate.price >
                          rlx_peaks_entropy (&light->grid, &light->fitted, values) + SWITCHING_COST
                      ? REST_FRAMES
                      : 0;
  light->even.cost = cost_of (light, &light->even);
  if (light->even.cost <= light->candidate.cost)
    light->candidate = light->even;
  return true;
}

/* When a passing thing has gone, the light from before it comes back, with the labels that it gave.
 * Returns whether it has. */
static bool
try_home (Light *light)
{
  light->home.cost = cost_of (light, &light->home);
  if (light->home.cost >= cost_of (light, &light->target) + SWITCHING_COST / 2)
    return false;
  adopt (light, &light->home);
  light->rested = 0;
  return true;
}

static bool
wants_fit (Light *light)
{
  return light->rested >= REST_FRAMES ||
         cost_of (light, &light->target) > light->target.cost + SWITCHING_COST;
}

static void
refit (Light *light)
{
  if (light->frames_away > 0) {
    light->frames_away = (light->frames_away + 1) % HOMING_FRAMES;
    if (light->frames_away % CHECK_FRAMES == 1 && try_home (light))
      return;
  }
  if (light->rested >= 0) {
    if (++light->rested % CHECK_FRAMES == 0 && wants_fit (light))
      start_fitting (light);
  } else if (keep_fitting (light, ROUNDS_PER_FRAME)) {
    light->target.cost = cost_of (light, &light->target);
    if (light->candidate.cost + SWITCHING_COST < light->target.cost)
      adopt (light, &light->candidate);
  }
}

/* Returns the mean size of the step. */
static float
blend (Light *light)
{
  const LightGrid *grid = &light->grid;
  float sum = 0;

  for (int row = 0; row < grid->height; row++) {
    for (int i = row * grid->stride; i < row * grid->stride + grid->width; i++) {
      const float step =
          (light->target.values.at[i] - light->shown.at[i]) / (float) light->frames_to_blend;

      light->shown.at[i] += step;
      sum += fabsf (step);
    }
  }
  light->frames_to_blend--;
  return sum / (float) (grid->width * grid->height);
}

static void
spread_row (const Light *light, int row, float *factors)
{
  const float most = logf (MOST_CORRECTION);
  const float first = pixel_to_point (light, CELL_SIZE / 2.0f);
  const float step = CELL_SIZE / (float) (light->step << light->scale);
  float points[GRID_SIDE] = { 0 };

  for (int i = 0; i < light->grid.width; i++)
    points[i] = expf (clamp_float (-light->shown.at[row * light->grid.stride + i], -most, most));
  for (int x = 0; x < light->boost.width; x++) {
    factors[x] = interpolate (points, interval_at (first + step * (float) x, light->grid.width, 1));
  }
}

static void
draw (const Light *light)
{
  float *rows[2] = { light->rows, light->rows + light->boost.stride };
  int spread = -1; /* the last row of points */

  for (int y = 0; y < light->boost.height; y++) {
    const Interval down =
        interval_at (pixel_to_point (light, ((float) y + 0.5f) * CELL_SIZE), light->grid.height, 1);

    for (; spread < down.next; spread++)
      spread_row (light, spread + 1, rows[(spread + 1) % 2]);
    light->kernels->draw (rows[down.first % 2], rows[down.next % 2], down.share, light->boost.width,
        plane_row (&light->boost, y));
  }
}

Flattening
rlx_light_follow (Light *light, bool anew)
{
  bool changed = false;
  float change = 0;

  light->is_seen = false;
  if (anew) {
    light->even.is_even = true;
    light->shown = light->even.values;
    light->unfollowed = (CameraMotion){ 0 };
    start_fitting (light);
    keep_fitting (light, INT_MAX);
    light->target = light->candidate;
    light->frames_to_blend = !light->target.is_even;
    light->frames_away = 0;
  } else {
    changed = !light->target.is_even && follow_camera (light);
    refit (light);
  }
  if (light->frames_to_blend > 0) {
    change = blend (light);
    changed = true;
  }
  if (light->target.is_even && light->frames_to_blend == 0)
    return (Flattening){ NULL, change, false };
  if (changed)
    draw (light);
  return (Flattening){ &light->boost, change, false };
}
