/* SPDX-License-Identifier: MIT */
/* The classes of a stream: learned from each frame or given, and held steady between frames. */
#pragma once

#include "analysis/analyser.h"
#include "segment/classes/sampler.h"
#include "segment/sets.h"

typedef struct {
  int count;
  LabelSet active;
  Shade shade[RELAX_MAX_CLASSES];
  float share[RELAX_MAX_CLASSES];       /* of the samples */
  float grain[RELAX_MAX_CLASSES];       /* the variance of a class's noise over the frame's */
  float own_texture[RELAX_MAX_CLASSES]; /* its variance in each plane, less the noise */
  float texture;                        /* the same, pooled */

  float least_spacing; /* between two means, as Points; zero for a single class */
  bool moved;          /* enough that no earlier label stands */
} Classes;

typedef struct Learner Learner;

Learner *rlx_learner_new (Arena *arena, const Compute *compute, int n_classes);

/* The classes of the request's frame; valid until the next call. */
const Classes *rlx_learner_update (Learner *learner, const Request *request);
