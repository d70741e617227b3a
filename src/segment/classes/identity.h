/* SPDX-License-Identifier: MIT */
/* Keeps each id with its class while the centres come, go and jump. */
#pragma once

#include "segment/classes/cluster.h"

/* Classes with their ids. */
typedef struct {
  LabelSet active;
  Point mean[RELAX_MAX_CLASSES];
} Palette;

typedef struct {
  Palette now;
  LabelSet used;                      /* in any frame */
  Point last_seen[RELAX_MAX_CLASSES]; /* where a dormant class is looked for */
} Identities;

/* In order of id. */
Centres rlx_palette_centres (const Palette *palette);

/* From an id's mean to the nearest other active one, or FLT_MAX. */
float rlx_palette_spacing (const Palette *palette, int id);

/* Whether a point is near enough to an id's mean to be the same class. */
bool rlx_palette_matches (const Palette *palette, int id, const Point *point);

/* Gives each centre one of the first `n_ids` ids, and makes them the classes. `shares` of the
 * picture that each id had say which matter most; NULL if it is another picture. */
void rlx_identities_assign (
    Identities *identities, const Centres *centres, int n_ids, int n_planes, const float *shares);

/* Moves each class towards the centre that it has become. */
void rlx_identities_follow (Identities *identities, const Centres *centres);
