/* SPDX-License-Identifier: MIT */
/* Keeps each id with its class, and each mean steady, while the centres come, go and jump. */
#pragma once

#include "segment/classes/cluster.h"
#include "segment/sets.h"

typedef struct {
  int count;
  LabelSet active; /* in the last frame */
  LabelSet used;   /* in any frame */
  Point mean[RELAX_MAX_CLASSES];
  /* Where a class last stayed for a few frames, and so where it is looked for while dormant. As it
   * leaves, its id may spend a frame on what is left of it in the running mean. */
  Point home[RELAX_MAX_CLASSES];
  int frames_to_settle[RELAX_MAX_CLASSES];

  /* When a fade or a flash washes classes out, they are kept as they were until they return. */
  LabelSet washed_out; /* the ids that were active then; empty at other times */
  Point kept[RELAX_MAX_CLASSES];
  int frames_waited;
  bool faded; /* set by the owner: the picture has lost much of its contrast */
} Identities;

void rlx_identities_expose (Identities *identities, Exposure exposure);

/* The active means, in order of id. */
Centres rlx_identities_centres (const Identities *identities);

/* The distance from an id's mean to the nearest other active one, or FLT_MAX. */
float rlx_identities_spacing (const Identities *identities, int id);

/* Gives each centre an id, and moves the id's mean to it: all the way if `jump`, and otherwise
 * only as far as steadiness allows. Returns whether any id has changed its class. */
bool rlx_identities_update (
    Identities *identities, const Centres *centres, bool jump, float least_gap);
