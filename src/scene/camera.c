/* SPDX-License-Identifier: MIT */
#include "scene/camera.h"

#include <math.h>

#include "base/statistics.h"

#define MAX_VOTES 96
#define PARAMETERS 4
#define FITTING_ROUNDS 4
#define SEARCH_STEP 2.0f /* samples; refinement reaches halfway from one guess to the next */
/* In samples: a vote this far from the fit counts a quarter in the first round, and half as far in
 * each of the rest. */
#define FIRST_TOLERANCE 2.0f
/* It is the camera that moves if this share of the blocks with any structure agree, and this share
 * of all blocks more agree than not. Less is subjects before a plain background. */
#define AGREEING_SHARE 0.4f
#define LEAST_SHARE 0.12f
#define SETTLED_PIXELS 0.3f
#define AGREEING_PIXELS 1.2f
#define SIGNIFICANT_MOTION 30.0f /* chi-squared, for four degrees of freedom */

typedef struct {
  int x, y;            /* the block's centre, in pixels */
  Displacement offset; /* in pixels */
  float xx, xy, yy;    /* how sure it is each way. xx + yy is below 1, so contrast buys no votes. */
  float precision;     /* times those, the inverse of its variance in pixels */
} Vote;

typedef struct {
  int count, n_asked;
  Vote at[MAX_VOTES];
} Votes;

int
rlx_add_search_guesses (Displacement *guesses, int count)
{
  for (int i = 0; i < 9; i++) {
    if (i != 4)
      guesses[count++] = (Displacement){ guesses[0].x + SEARCH_STEP * (float) (i % 3 - 1),
        guesses[0].y + SEARCH_STEP * (float) (i / 3 - 1) };
  }
  return count;
}

/* Then it has been matched with padding. At coarse scales there may be no others to ask. */
static bool
comes_from_outside (const Block *block, Displacement offset)
{
  const float x = (float) block->x + offset.x, y = (float) block->y + offset.y;

  return min_int (block->now->width, block->now->height) >= 3 * BLOCK_SIDE &&
         (min_float (x, y) < -0.5f || x + BLOCK_SIDE > (float) block->now->width + 0.5f ||
             y + BLOCK_SIDE > (float) block->now->height + 0.5f);
}

/* The blocks that vote, each once. Returns how many. */
static int
choose_voters (const Roi *roi, const Plane *now, Scale scale, Place voters[MAX_VOTES])
{
  const Rect blocks = { 0, 0, divide_up (now->width, BLOCK_SIDE),
    divide_up (now->height, BLOCK_SIDE) };
  const bool all_vote = blocks.width * blocks.height <= MAX_VOTES && roi->n_listed == 0;
  int count = 0;

  for (int i = 0; i < (all_vote ? blocks.width * blocks.height : MAX_VOTES); i++) {
    const Place place = all_vote ? (Place){ i % blocks.width, i / blocks.width }
                                 : roi_scatter (roi, blocks,
                                       (int) scale + __builtin_ctz (BLOCK_SIDE), i, MAX_VOTES);
    bool is_new = true;

    for (int other = 0; other < count && roi->n_listed > 0; other++)
      is_new &= voters[other].x != place.x || voters[other].y != place.y;
    voters[count] = place;
    count += is_new;
  }
  return count;
}

static void
collect_votes (const PicturePair *pair, Scale scale, const CameraMotion *camera, Votes *votes)
{
  Place voters[MAX_VOTES];

  votes->count = 0;
  votes->n_asked = choose_voters (&pair->scene->roi, &pair->now->at[scale][0], scale, voters);
  for (int i = 0; i < votes->n_asked; i++) {
    const Block block = pair_block (pair, scale, voters[i].x, voters[i].y);
    const int x = (block.x + BLOCK_SIDE / 2) << scale, y = (block.y + BLOCK_SIDE / 2) << scale;
    Displacement guesses[2 + SEARCH_GUESSES] = { camera_guess (
        camera, pair->scene, &block, scale) };
    const Match match = pair->kernels->match (
        &block, guesses, scale == SCALE_SIXTEENTH ? rlx_add_search_guesses (guesses, 2) : 2);
    const float structure = match.xx + match.yy;
    /* Less what noise alone adds up to in its gradients. */
    const float weight =
        (structure - BLOCK_SIDE * BLOCK_SIDE * block.noise) / (structure * structure + 1);

    if (weight > 0 && match.is_alike && !comes_from_outside (&block, match.likeliest))
      votes->at[votes->count++] = (Vote){ x, y,
        { match.likeliest.x * (float) (1 << scale), match.likeliest.y * (float) (1 << scale) },
        weight * match.xx, weight * match.xy, weight * match.yy,
        1 / (weight * match.misfit * (float) (1 << 2 * scale)) };
  }
}

/* Gauss and Jordan's elimination. The system is positive definite. */
static void
solve (double system[PARAMETERS][PARAMETERS + 1])
{
  for (int pivot = 0; pivot < PARAMETERS; pivot++) {
    for (int column = PARAMETERS; column >= pivot; column--)
      system[pivot][column] /= system[pivot][pivot];
    for (int row = 0; row < PARAMETERS; row++) {
      for (int column = PARAMETERS; row != pivot && column >= pivot; column--)
        system[row][column] -= system[row][pivot] * system[pivot][column];
    }
  }
}

/* The square of an offset's length, in the directions that a vote is sure of. */
static float
squared_as_seen (const Vote *vote, Displacement offset)
{
  return vote->xx * offset.x * offset.x + 2 * vote->xy * offset.x * offset.y +
         vote->yy * offset.y * offset.y;
}

static float
squared_miss (const Vote *vote, Displacement expected)
{
  return squared_as_seen (
             vote, (Displacement){ expected.x - vote->offset.x, expected.y - vote->offset.y }) /
         (vote->xx + vote->yy);
}

/* A value for each parameter. */
typedef float Parameters __attribute__ ((vector_size (PARAMETERS * sizeof (float))));

/* One round of reweighted least squares. */
static void
refit (const Votes *votes, const Scene *scene, float tolerance, CameraMotion *camera)
{
  /* Roll and zoom are solved for as pixels at this distance from the centre. */
  const float radius = (float) max_int (scene->width, scene->height) / 2;
  const float per_radius = 1 / radius, sharpness = 1 / (tolerance * tolerance);
  Parameters columns[PARAMETERS + 1] = { { 0 } };
  double system[PARAMETERS][PARAMETERS + 1];

  for (const Vote *vote = votes->at; vote < votes->at + votes->count; vote++) {
    const Displacement expected = camera_offset (camera, scene, vote->x, vote->y);
    const Displacement miss = { expected.x - vote->offset.x, expected.y - vote->offset.y };
    const float u = ((float) vote->x - (float) scene->width / 2) * per_radius;
    const float v = ((float) vote->y - (float) scene->height / 2) * per_radius;
    const Parameters across = { 1, 0, -v, u }, down = { 0, 1, u, v };
    const float sureness = vote->xx + vote->yy;
    const float trust = sureness / (sureness + squared_as_seen (vote, miss) * sharpness);
    const Parameters a = trust * trust * (vote->xx * across + vote->xy * down);
    const Parameters b = trust * trust * (vote->xy * across + vote->yy * down);

    columns[0] += a;
    columns[1] += b;
    columns[2] += b * u - a * v;
    columns[3] += a * u + b * v;
    columns[PARAMETERS] += a * miss.x + b * miss.y;
  }
  /* What the votes leave open, as along stripes, falls back to no motion. */
  const float now[PARAMETERS] = { camera->x, camera->y, camera->roll * radius,
    camera->zoom * radius };

  for (int i = 0; i < PARAMETERS; i++) {
    for (int column = 0; column <= PARAMETERS; column++)
      system[i][column] = columns[column][i];
    system[i][i] += 0.01;
    system[i][PARAMETERS] -= 0.01 * now[i];
  }
  solve (system);
  camera->x += (float) system[0][PARAMETERS];
  camera->y += (float) system[1][PARAMETERS];
  camera->roll += (float) system[2][PARAMETERS] / radius;
  camera->zoom += (float) system[3][PARAMETERS] / radius;
}

/* Whether the votes that agree with the camera are enough, and sure that `part` of it is there. */
static bool
is_borne_out (
    const Votes *votes, const Scene *scene, const CameraMotion *camera, const CameraMotion *part)
{
  float structured = 0, agreed = 0, significance = 0, scatter = 0, count = 0;

  for (const Vote *vote = votes->at; vote < votes->at + votes->count; vote++) {
    const float weight = vote->xx + vote->yy;
    const float miss = squared_miss (vote, camera_offset (camera, scene, vote->x, vote->y));

    structured += weight;
    if (miss < AGREEING_PIXELS * AGREEING_PIXELS) {
      agreed += weight;
      significance +=
          vote->precision * squared_as_seen (vote, camera_offset (part, scene, vote->x, vote->y));
      scatter += vote->precision * weight * miss;
      count++;
    }
  }
  /* Votes that differ by more than they claim to are that much less sure. */
  return significance * count > SIGNIFICANT_MOTION * max_float (scatter, count) &&
         agreed > max_float (AGREEING_SHARE * structured,
                      LEAST_SHARE * (float) votes->n_asked + structured - agreed);
}

CameraMotion
rlx_camera_estimate (const PicturePair *pair, CameraMotion guess, Scale coarsest)
{
  Votes votes = { 0 };

  /* A step misses by up to a third at a sharp edge, so the finest scale gets a second one. */
  for (int step = (int) coarsest; step >= SCALE_CELL - 1; step--) {
    const Scale scale = (Scale) max_int (step, SCALE_CELL);
    const CameraMotion last = guess;

    collect_votes (pair, scale, &guess, &votes);
    for (int round = 0; round < FITTING_ROUNDS; round++)
      refit (&votes, pair->scene, ldexpf (FIRST_TOLERANCE, (int) scale - round), &guess);
    if (scale == SCALE_CELL && hypotf (guess.x - last.x, guess.y - last.y) < SETTLED_PIXELS)
      break;
  }
  if (!is_borne_out (&votes, pair->scene, &guess, &(CameraMotion){ 0, 0, guess.roll, guess.zoom }))
    guess.roll = guess.zoom = 0;
  return is_borne_out (&votes, pair->scene, &guess, &guess) ? guess : (CameraMotion){ 0 };
}
