/* SPDX-License-Identifier: MIT */
#include "edge/paper/differences.h"

#include <math.h>
#include <stdlib.h>

/* Probabilities of 0 and 1 are fixed points of the update, so no label starts at either. */
#define CERTAIN 32767.0f
#define MOST_NATS 9.0f
/* What being an edge in the last frame is worth, where nothing has moved. */
#define PRIOR_NATS 1.0f
/* The noise that is assumed halves as the sensitivity rises by this much. */
#define SENSITIVITY_PER_OCTAVE 0.4

/* The probability of the label for each axis, over CERTAIN, with the sign of its difference. */
struct Differences {
  const Scene *scene;
  Plane across, down;
};

Differences *
rlx_differences_new (Arena *arena, const Scene *scene)
{
  Differences *differences = rlx_arena_alloc (arena, 1, sizeof *differences);

  if (differences)
    *differences = (Differences){ scene, rlx_plane_new (arena, scene->width, scene->height),
      rlx_plane_new (arena, scene->width, scene->height) };
  return differences;
}

typedef struct {
  float nats; /* -ln P(no edge) */
  int across, down;
} Step;

/* Two differences that share a pixel have covariance sigma^2 and variance twice that. */
static Step
step_at (const Plane *plane, int x, int y, float inverse_variance)
{
  const int16_t *row = plane_row (plane, y);
  const int across = row[x + 1] - row[x], down = plane_row_clamped (plane, y + 1)[x] - row[x];
  const float u = (float) across, v = (float) down;

  return (Step){ (u * u + v * v - u * v) * inverse_variance / 3, across, down };
}

/* The step of the plane that stands out most from its own noise. */
static Step
strongest_step (const Scene *scene, int x, int y, const float inverse_variance[MAX_PLANES])
{
  Step best = step_at (pyramid_finest (&scene->picture, 0), x, y, inverse_variance[0]);

  for (int plane = 1; plane < scene->n_planes; plane++) {
    Step step =
        step_at (pyramid_finest (&scene->picture, plane), x / 2, y / 2, inverse_variance[plane]);

    /* Chroma steps only after every second pixel. */
    step.across *= x % 2;
    step.down *= y % 2;
    if (x % 2 == 0 || y % 2 == 0)
      step.nats =
          (float) (step.across * step.across + step.down * step.down) * inverse_variance[plane] / 4;
    if (step.nats > best.nats)
      best = step;
  }
  return best;
}

void
rlx_differences_measure (
    const Differences *differences, Band band, double sensitivity, const ByteMap *prior)
{
  const Scene *scene = differences->scene;
  const float boost = (float) exp2 ((sensitivity - 0.5) / SENSITIVITY_PER_OCTAVE);
  float inverse_variance[MAX_PLANES] = { 0 };

  for (int plane = 0; plane < scene->n_planes; plane++)
    inverse_variance[plane] = powf (boost / rlx_noise_sigma (&scene->noise[plane]), 2);
  for (int y = band.first; y < band.end; y++) {
    for (int x = 0; x < scene->width; x++) {
      const int cell_x = x / CELL_SIZE, cell_y = y / CELL_SIZE;
      const float precision = SIGMA_ONE / (float) plane_row (&scene->sigma, cell_y)[cell_x];
      const Step step = strongest_step (scene, x, y, inverse_variance);
      const float bonus = prior && plane_row (&scene->remembered, cell_y)[cell_x]
                              ? PRIOR_NATS / 255 * (float) byte_row (prior, y)[x]
                              : 0;
      const float edge = 1 - expf (-fminf (step.nats * precision * precision + bonus, MOST_NATS));
      /* Shared between the two labels in proportion to the differences. */
      const float scale = CERTAIN * edge / (float) max_int (abs (step.across) + abs (step.down), 1);

      plane_row (&differences->across, y)[x] = (int16_t) (scale * (float) step.across);
      plane_row (&differences->down, y)[x] = (int16_t) (scale * (float) step.down);
    }
  }
}

void
rlx_differences_get (const Differences *differences, int x, int y, float start[RELAX_EDGE_LABELS])
{
  const int across = plane_row (&differences->across, y)[x],
            down = plane_row (&differences->down, y)[x];

  start[across > 0 ? RELAX_EDGE_UP : RELAX_EDGE_DOWN] = (float) abs (across) / CERTAIN;
  start[down > 0 ? RELAX_EDGE_RIGHT : RELAX_EDGE_LEFT] = (float) abs (down) / CERTAIN;
  start[RELAX_EDGE_NONE] = 1 - (float) (abs (across) + abs (down)) / CERTAIN;
}
