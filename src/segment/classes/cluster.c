/* SPDX-License-Identifier: MIT */
#include "segment/classes/cluster.h"

#include <float.h>
#include <math.h>

/* A bin within this many sigmas of its noise from a centre is explained by it, and costs nothing.
 * So there is no gain in splitting a peak, and a small class is worth more than half a large one.
 */
#define EXPLAINED_SIGMAS 2.75f
/* A bin this near to a second centre could be either's, and barely counts towards a mean. The tail
 * of a large class would otherwise drag a small one in. */
#define AMBIGUOUS_SIGMAS 2.0f
#define AMBIGUOUS_WEIGHT 0.01f
/* Beyond this many variances of the picture a bin's pull fades, so a glint cannot drag a class. */
#define OUTLIER_VARIANCES 4.0f

/* A class stands on the samples that no other would explain. It needs this share of its own to be
 * born, and the lesser one to stay. */
#define BIRTH_NEED 0.4f
#define SURVIVAL_NEED 0.15f
/* And, times its need, this share of all the samples: 0.08% to be born. */
#define SMALLEST_SHARE 0.002f

/* A class that is there may come this much nearer to another than one that is born. */
#define SURVIVAL_GAP 0.75f

/* The share of the cost that a change may leave. A swap in running video repaints the picture, so
 * it must gain much, and only the most urgent change is made without waiting. */
#define THOROUGH_SWAP 0.98f
#define RUNNING_SWAP 0.7f
#define URGENT_CHANGE 0.3f
/* Likewise a class goes at once only if it has less than this share of what it needs. */
#define URGENT_STANDING 0.2f

/* Places tried for each birth. The costliest sixth of the picture is sure of a try. */
#define BIRTH_CANDIDATES 6
/* Rounds of k-means: enough to follow a frame or judge a trial, and enough to converge. */
#define QUICK_ROUNDS 4
#define FULL_ROUNDS 24
/* Rounds end when no centre moves this share of the picture's standard deviation. */
#define RESTING_MOVE 0.002f

static inline float
unexplained (const Histogram *histogram, int bin, float distance)
{
  return max_float (distance - EXPLAINED_SIGMAS * EXPLAINED_SIGMAS * histogram->doubt[bin], 0);
}

static inline float
bin_cost (const Histogram *histogram, int bin, float distance)
{
  return histogram->count[bin] *
         min_float (unexplained (histogram, bin, distance), histogram->cap[bin]);
}

static void
assign (const Clustering *clustering, const Centres *centres)
{
  clustering->kernels->assign (
      clustering->histogram, centres->centre, centres->count, clustering->assignment);
}

/* Of the last assignment. */
static float
total_cost (const Clustering *clustering)
{
  float cost = 0;

  for (int bin = 0; bin < clustering->histogram->n_bins; bin++)
    cost += bin_cost (clustering->histogram, bin, clustering->assignment->nearest[bin]);
  return cost;
}

/* One of Lloyd's rounds, from the last assignment. Returns the largest squared move. */
static float
recentre (const Clustering *clustering, Centres *centres)
{
  const Histogram *histogram = clustering->histogram;
  const float cap = OUTLIER_VARIANCES * histogram->variance;
  float sums[RELAX_MAX_CLASSES + 1][MAX_PLANES + 1] = { { 0 } }, largest = 0;

  for (int bin = 0; bin < histogram->n_bins; bin++) {
    const float excess = unexplained (histogram, bin, clustering->assignment->nearest[bin]);
    const bool ambiguous = clustering->assignment->second[bin] <
                           AMBIGUOUS_SIGMAS * AMBIGUOUS_SIGMAS * histogram->doubt[bin];
    const float weight = histogram->weight[bin] * (excess > cap ? cap / excess : 1) *
                         (ambiguous ? AMBIGUOUS_WEIGHT : 1);
    float *sum = sums[clustering->assignment->centre[bin]];

    for (int plane = 0; plane < MAX_PLANES; plane++)
      sum[plane] += weight * histogram->value[plane][bin];
    sum[MAX_PLANES] += weight;
  }
  for (int i = 0; i < centres->count; i++) {
    const Point before = centres->centre[i];

    for (int plane = 0; plane < MAX_PLANES && sums[i][MAX_PLANES] > 0; plane++)
      centres->centre[i].plane[plane] = sums[i][plane] / sums[i][MAX_PLANES];
    largest = max_float (largest, squared_distance (&before, &centres->centre[i]));
  }
  return largest;
}

/* Leaves the assignment up to date. */
static void
settle (const Clustering *clustering, Centres *centres, int rounds)
{
  const float resting = RESTING_MOVE * RESTING_MOVE * clustering->histogram->variance;
  float move = FLT_MAX;

  assign (clustering, centres);
  for (int round = 0; round < rounds && move > resting; round++) {
    move = recentre (clustering, centres);
    assign (clustering, centres);
  }
}

static void
remove_centre (Centres *centres, int index)
{
  centres->centre[index] = centres->centre[--centres->count];
}

/* How well each centre meets a need: it stands from 1 up. */
static void
measure_standing (const Clustering *clustering, const Centres *centres, float need, float *standing)
{
  const Histogram *histogram = clustering->histogram;
  const Assignment *assignment = clustering->assignment;
  const float gap = clustering->least_gap * (need < BIRTH_NEED ? SURVIVAL_GAP : 1);
  float weight[RELAX_MAX_CLASSES + 1] = { 0 }, own_weight[RELAX_MAX_CLASSES + 1] = { 0 };
  float own_count[RELAX_MAX_CLASSES + 1] = { 0 };

  for (int bin = 0; bin < histogram->n_bins; bin++) {
    const int centre = assignment->centre[bin];
    const float own = unexplained (histogram, bin, assignment->second[bin]) > 0;

    weight[centre] += histogram->weight[bin];
    own_weight[centre] += own * histogram->weight[bin];
    own_count[centre] += own * histogram->count[bin];
  }
  for (int i = 0; i < centres->count; i++) {
    standing[i] = min_float (own_weight[i] / max_float (weight[i], FLT_MIN),
                      own_count[i] / (SMALLEST_SHARE * (float) histogram->n_samples)) /
                  need;
    for (int j = 0; j < centres->count; j++) {
      if (j != i && weight[j] >= weight[i])
        standing[i] = min_float (
            standing[i], squared_distance (&centres->centre[i], &centres->centre[j]) / (gap * gap));
    }
  }
}

/* Removes the centres that stand below `least`, weakest first. Returns the standing of the weakest
 * that is left. */
static float
cull (const Clustering *clustering, Centres *centres, float least)
{
  while (centres->count > 1) {
    float standing[RELAX_MAX_CLASSES + 1];
    int weakest = 0;

    measure_standing (clustering, centres, SURVIVAL_NEED, standing);
    for (int i = 1; i < centres->count; i++)
      weakest = standing[i] < standing[weakest] ? i : weakest;
    if (standing[weakest] >= least)
      return standing[weakest];
    remove_centre (centres, weakest);
    settle (clustering, centres, QUICK_ROUNDS);
  }
  return 1;
}

static float
gain_from (const Clustering *clustering, const Point *centre)
{
  const Histogram *histogram = clustering->histogram;
  float gain = 0;

  for (int bin = 0; bin < histogram->n_bins; bin++) {
    const Point point = bin_point (histogram, bin);
    const float now = clustering->assignment->nearest[bin],
                then = squared_distance (&point, centre);

    if (then < now)
      gain += bin_cost (histogram, bin, now) - bin_cost (histogram, bin, then);
  }
  return gain;
}

/* Adds a centre where it helps most, of a few bins drawn in proportion to their cost. Returns
 * false if the new centre does not stand; the centres are then spoilt. */
static bool
give_birth (const Clustering *clustering, Centres *centres)
{
  const Histogram *histogram = clustering->histogram;
  const float stride = total_cost (clustering) / BIRTH_CANDIDATES;
  float passed = stride / 2, best_gain = 0, standing[RELAX_MAX_CLASSES + 1];

  for (int bin = 0; bin < histogram->n_bins && stride > 0; bin++) {
    passed += bin_cost (histogram, bin, clustering->assignment->nearest[bin]);
    if (passed >= stride) {
      const Point candidate = bin_point (histogram, bin);
      const float gain = gain_from (clustering, &candidate);

      passed = fmodf (passed, stride);
      if (gain > best_gain) {
        best_gain = gain;
        centres->centre[centres->count] = candidate;
      }
    }
  }
  if (best_gain == 0)
    return false;
  centres->count++;
  settle (clustering, centres, QUICK_ROUNDS);
  measure_standing (clustering, centres, BIRTH_NEED, standing);
  return standing[centres->count - 1] >= 1;
}

static int
least_missed (const Clustering *clustering, const Centres *centres)
{
  const Assignment *assignment = clustering->assignment;
  float loss[RELAX_MAX_CLASSES + 1] = { 0 };
  int found = 0;

  for (int bin = 0; bin < clustering->histogram->n_bins; bin++) {
    loss[assignment->centre[bin]] +=
        bin_cost (clustering->histogram, bin, assignment->second[bin]) -
        bin_cost (clustering->histogram, bin, assignment->nearest[bin]);
  }
  for (int i = 1; i < centres->count; i++)
    found = loss[i] < loss[found] ? i : found;
  return found;
}

/* Adds a centre, in exchange for another if there is no room. Returns the share of the cost that
 * is left, or 1 if the change is not worth making. */
static float
improve (const Clustering *clustering, Centres *centres, float swap_share)
{
  const float cost = total_cost (clustering);
  const int before = centres->count;
  float share;

  if (!give_birth (clustering, centres))
    return 1;
  if (centres->count > clustering->most) {
    remove_centre (centres, least_missed (clustering, centres));
    settle (clustering, centres, QUICK_ROUNDS);
  }
  cull (clustering, centres, URGENT_STANDING);
  share = total_cost (clustering) / cost;
  return centres->count > before || share < swap_share ? share : 1;
}

Fit
rlx_cluster_fit (const Clustering *clustering, Centres *centres, Search mode)
{
  const int before = centres->count;
  Fit fit;

  if (centres->count == 0)
    *centres = (Centres){ .count = 1, .centre = { bin_point (clustering->histogram, 0) } };
  settle (clustering, centres, mode == SEARCH_THOROUGH ? FULL_ROUNDS : QUICK_ROUNDS);
  fit.deferred = cull (clustering, centres, mode == SEARCH_URGENT ? URGENT_STANDING : 1) < 1;
  fit.changed = centres->count != before;
  /* Enough to bear every class and swap each once. */
  for (int attempt = 0; attempt < 2 * clustering->most; attempt++) {
    Centres trial = *centres;
    const float share =
        improve (clustering, &trial, mode == SEARCH_THOROUGH ? THOROUGH_SWAP : RUNNING_SWAP);

    if (share >= 1)
      break;
    if (share > URGENT_CHANGE && mode == SEARCH_URGENT) {
      fit.deferred = true;
      break;
    }
    /* The picture is being repainted anyway. */
    mode = mode == SEARCH_URGENT ? SEARCH_WORTHWHILE : mode;
    *centres = trial;
    fit.changed = true;
  }
  if (fit.changed) {
    settle (clustering, centres, FULL_ROUNDS);
    cull (clustering, centres, 1);
    fit.deferred = false;
  }
  return fit;
}

void
rlx_cluster_describe (const Clustering *clustering, const Centres *centres, Cluster *clusters)
{
  const Histogram *histogram = clustering->histogram;

  assign (clustering, centres);
  for (int i = 0; i < centres->count; i++)
    clusters[i] = (Cluster){ 0 };
  for (int bin = 0; bin < histogram->n_bins; bin++) {
    Cluster *cluster = &clusters[clustering->assignment->centre[bin]];
    const float excess = clustering->assignment->nearest[bin] - histogram->doubt[bin];

    cluster->weight += histogram->weight[bin];
    cluster->count += histogram->count[bin];
    cluster->texture +=
        histogram->weight[bin] * min_float (excess, OUTLIER_VARIANCES * histogram->variance);
    cluster->grain += histogram->count[bin] * histogram->grain[bin];
  }
  for (Cluster *cluster = clusters; cluster < clusters + centres->count; cluster++) {
    if (cluster->count > 0) {
      cluster->texture = max_float (cluster->texture / cluster->weight, 0);
      cluster->grain /= cluster->count;
    }
  }
}
