/* SPDX-License-Identifier: MIT */
#include "segment/classes/contest.h"

#include <float.h>

/* For repainting the whole picture: the part that is paid once, and so is spread over the frames
 * that a change has waited, and the part that a change must gain however long it waits. */
#define SWITCHING_COST 2
#define LASTING_COST 0.7f
/* A change that repaints nothing counts as this share, so that a tiny class does not flicker. */
#define LEAST_REPAINT 0.002f
#define SWAP_REPAINT 0.15f /* and one that takes an id from a class as this */

/* The best trial so far. Costs include that of switching. */
typedef struct {
  int waited; /* frames, or FREE_SWITCHING */
  Centres centres;
  float cost;
  float cost_in_time; /* the least that any trial would have after waiting */
} Contest;

static float
cost_with_switching (
    Clustering *clustering, Contest *contest, Centres *trial, int rounds, float least_repaint)
{
  const float cost = rlx_cluster_settle (clustering, trial, rounds);
  float repaint;

  if (trial->count > clustering->most)
    return FLT_MAX;
  if (contest->waited == FREE_SWITCHING)
    return cost;
  repaint = least_repaint + rlx_cluster_repaint (clustering, trial);
  contest->cost_in_time = min_float (contest->cost_in_time, cost + LASTING_COST * repaint);
  return cost + (LASTING_COST + SWITCHING_COST / (1 + (float) contest->waited)) * repaint;
}

/* A trial must still win once it has come to rest. Finding the same centres again is no gain. */
static bool
enter (Clustering *clustering, Contest *contest, Centres *trial, float least_repaint)
{
  const float most = contest->cost - CLASS_COST / 8;
  float cost;

  if (contest->waited != FREE_SWITCHING &&
      cost_with_switching (clustering, contest, trial, QUICK_ROUNDS, least_repaint) >= most)
    return false;
  cost = cost_with_switching (clustering, contest, trial, FULL_ROUNDS, least_repaint);
  if (cost >= most)
    return false;
  contest->centres = *trial;
  contest->cost = cost;
  return true;
}

/* Tries a death, and then a birth, which is a swap if there is no room. */
static bool
try_changes (Clustering *clustering, Contest *contest)
{
  Centres fewer = contest->centres, more = fewer;
  bool has_birth;

  rlx_cluster_cost (clustering, &contest->centres);
  has_birth = rlx_cluster_add (clustering, &more);
  if (fewer.count > 1) {
    rlx_cluster_remove (clustering, &fewer, 0);
    if (enter (clustering, contest, &fewer, LEAST_REPAINT))
      return true;
  }
  if (!has_birth || enter (clustering, contest, &more, LEAST_REPAINT))
    return has_birth;
  rlx_cluster_remove (clustering, &more, 1);
  return enter (clustering, contest, &more, SWAP_REPAINT);
}

/* Returns whether anything has changed. */
static bool
search (Clustering *clustering, Contest *contest)
{
  int n_changes = 0;

  /* Enough to bear every class and swap each once. */
  while (n_changes < 2 * clustering->most && try_changes (clustering, contest))
    n_changes++;
  return n_changes > 0;
}

Centres
rlx_contest_afresh (Clustering *clustering)
{
  Centres growing = { .count = 1, .centre = { clustering->histogram->mean } };
  Contest contest = { .waited = FREE_SWITCHING, .cost = FLT_MAX };

  /* Among many even classes the first splits gain little, so growth goes on regardless. */
  do
    enter (clustering, &contest, &growing, 0);
  while (growing.count < clustering->most && rlx_cluster_add (clustering, &growing));
  search (clustering, &contest);
  return contest.centres;
}

Verdict
rlx_contest_improve (Clustering *clustering, Centres *centres, int waited, bool thorough)
{
  const float cost = rlx_cluster_cost (clustering, centres);
  Contest contest = { .waited = waited, .centres = *centres, .cost = cost, .cost_in_time = cost };

  if (thorough) {
    Centres afresh = rlx_contest_afresh (clustering);

    enter (clustering, &contest, &afresh, SWAP_REPAINT);
  }
  search (clustering, &contest);
  *centres = contest.centres;
  return contest.cost < cost           ? VERDICT_CHANGE
         : contest.cost_in_time < cost ? VERDICT_WAIT
                                       : VERDICT_KEEP;
}
