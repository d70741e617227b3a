/* SPDX-License-Identifier: MIT */
/* Remembers the classes that a stream has settled on, and brings them back with their ids when the
 * picture returns from a passing thing, a flash or a fade. */
#pragma once

#include "segment/classes/identity.h"

typedef struct {
  Palette palette;
  float shares[RELAX_MAX_CLASSES + 1]; /* in order of id */
  float brightness, contrast;          /* the picture's */

  bool was_left; /* much of the picture has been something else */
  bool is_away;  /* the classes in use are not these */
  int frames;    /* since `is_away` changed */
} Home;

/* Makes the classes in use the home. */
void rlx_home_settle (Home *home, Clustering *clustering, const Palette *now);

/* Returns whether it has replaced the classes. */
bool rlx_home_follow (Home *home, Clustering *clustering, Identities *identities);
