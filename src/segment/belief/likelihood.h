/* SPDX-License-Identifier: MIT */
/* What it costs a site to take each label: the Gaussian classes of equation 2, and the priors, in
 * the integers that the kernels use. A site is a pixel, or a sample of the coarse map. */
#pragma once

#include "segment/classes/classes.h"

/* Distances from a mean are counted in steps, and squared up to this many. Beyond that the cost
 * rises linearly, so the nearest class still wins. */
#define FURTHEST_STEP 127

/* What a frame is to be labelled with. */
typedef struct {
  const Request *request;
  const Appearance *appearance;
  const Classes *classes;
} Labelling;

/* How much a site's evidence weighs: `unit` over the sum of three variances, in 65536ths of a score
 * for each squared step. */
typedef struct {
  float unit;
  float noise;   /* times the square of the scene's sigma */
  float texture; /* of the classes */
  /* The third is `local` times the square of what is measured on the spot, the texture around a
   * pixel or the slope at a coarse site, up to `most_local`. The measure counts from `usual`, plus
   * `usual_in_noise` times the scene's sigma. */
  float local, most_local;
  float usual, usual_in_noise;
} Weighing;

typedef struct {
  int n_planes;
  LabelSet active;
  int16_t mean[MAX_PLANES][RELAX_MAX_CLASSES];
  uint16_t steps_per_unit[MAX_PLANES][RELAX_MAX_CLASSES]; /* in 65536ths */
  int16_t handicap[RELAX_MAX_CLASSES];                    /* ln sigma, as a score */
  Weighing weighing;
  /* In grey, a neighbouring class clearly beats a label beyond these. */
  float lowest[RELAX_MAX_CLASSES], highest[RELAX_MAX_CLASSES];

  /* Scores. */
  uint8_t hold;         /* what the last frame's label gains where it is remembered */
  uint16_t coarse_lead; /* what the coarse map's label gains, deep inside one of its regions */

  /* Each c in opposite[k][a] makes a blend with a that passes for k. Such a halo lies on a slope
   * steeper than k has of its own. */
  bool has_halos;
  LabelSet opposite[RELAX_MAX_CLASSES][RELAX_MAX_CLASSES];
  int16_t steepest[RELAX_MAX_CLASSES];

  bool is_textured; /* the classes are limited by their texture rather than by noise */
  /* A block has converged once a round changes no more labels than this. */
  int settled_changes;
} Likelihood;

/* For the sites of the coarse map, or for the pixels under it. */
void rlx_likelihood_init (Likelihood *likelihood, const Labelling *labelling, bool coarse);
