/* SPDX-License-Identifier: MIT */
/* Things that were apart, and now make one blob. */
#pragma once

#include "geometry/regions/track.h"

#define MAX_MEMBERS (MAX_SIDES + 1)

typedef struct {
  const Scene *scene;
  const Blob *blob;
  Track *members[MAX_MEMBERS];
  int count;
} Contact;

/* Moves the members into the blob's box. If they are all that it holds, they also fill the box. */
void rlx_contact_place (const Contact *contact, bool is_complete);

/* Cuts the blob along straight lines, into a piece for each member. Returns false unless that gives
 * each its own size back. */
bool rlx_contact_cut (const Contact *contact, BlobFinder *finder, Blob pieces[MAX_MEMBERS]);
