/* SPDX-License-Identifier: MIT */
/* The Gaussian classes of equation 2, in the integers that the kernels use. */
#pragma once

#include "segment/classes/classes.h"

/* Distances from a mean are counted in this many steps to a sigma, and squared up to this many
 * steps. Beyond that the cost rises linearly, so the nearest class still wins. */
#define STEPS_PER_SIGMA 16
#define FURTHEST_STEP 127

typedef struct {
  int n_planes;
  LabelSet active;
  int16_t mean[MAX_PLANES][RELAX_MAX_CLASSES];
  uint16_t steps_per_unit[MAX_PLANES][RELAX_MAX_CLASSES]; /* in 65536ths */
  int16_t handicap[RELAX_MAX_CLASSES];                    /* ln sigma, as a score */
  /* The score of a squared step in 65536ths, in a single frame, and the share of its variance that
   * is noise. Noise averages away over frames, and texture does not. */
  float weight, noise_share;
  /* A run has converged once a round changes no more labels than this. */
  int settled_changes;
} Likelihood;

/* For a cell with the scene's `sigma`. */
static inline uint16_t
likelihood_weight (const Likelihood *likelihood, int sigma)
{
  const float variance = (float) (sigma * sigma) / (SIGMA_ONE * SIGMA_ONE);

  return (uint16_t) min_float (
      likelihood->weight / (1 + likelihood->noise_share * (variance - 1)), UINT16_MAX);
}

void rlx_likelihood_init (
    Likelihood *likelihood, const Classes *classes, const Scene *scene, double p_e);
