/* SPDX-License-Identifier: MIT */
/* Finds how many classes there are, and where, by trying births, deaths and swaps of centres. A
 * change from the classes in use must also pay for the share of the picture that it repaints. */
#pragma once

#include "segment/classes/cluster.h"

#define FREE_SWITCHING (-1) /* as the frames waited: there are no classes in use */

/* The best centres that can be found without any to start from. */
Centres rlx_contest_afresh (Clustering *clustering);

typedef enum {
  VERDICT_KEEP,
  VERDICT_WAIT, /* a change would pay in time, but not at this price */
  VERDICT_CHANGE,
} Verdict;

/* Makes the changes that gain more than their switching cost, which falls with the frames that a
 * change has `waited`. If `thorough`, centres found afresh compete too. */
Verdict rlx_contest_improve (Clustering *clustering, Centres *centres, int waited, bool thorough);
