/* Decides which id each class gets when classes have come, gone or jumped. */
#pragma once

#include "segment/cluster.h"
#include "segment/sets.h"

typedef struct {
  int count;
  LabelSet active;               /* in the last frame */
  LabelSet used;                 /* in any frame */
  Point mean[RELAX_MAX_CLASSES]; /* a dormant id remembers where its class would be */
} Identities;

/* Gives each centre a different id. */
void rlx_identities_match (const Identities *identities, const Centres *centres, int *ids);

/* The squared distance from one of the centres to the nearest other, or FLT_MAX. */
float rlx_centre_clearance (const Centres *centres, int index);
