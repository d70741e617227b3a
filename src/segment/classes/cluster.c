/* SPDX-License-Identifier: MIT */
#include "segment/classes/cluster.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The floor grows with the price of naming at this share of the loss's rate, so that classes which
 * noise all but hides are still worth telling apart. */
#define FLOOR_NAMING 0.3f

/* Beyond this many variances of the picture a bin's pull fades, so a glint cannot drag a class. */
#define OUTLIER_VARIANCES 4.0f

/* Places tried for each birth. The costliest sixth of the picture is sure of a try. */
#define BIRTH_CANDIDATES 6
#define FOLLOWING_ROUNDS 2 /* of k-means, in each frame */
/* A centre that follows the picture by more than this share of the way to the next may not raise
 * the cost by more than this, nor by more than its share: an empty class has nothing to follow. */
#define SMALL_MOVE 0.05f
#define MOST_CLIMB 0.015f
/* Rounds end when no centre moves this share of the picture's standard deviation. */
#define RESTING_MOVE 0.002f

static void
assign (Clustering *clustering, const Centres *centres)
{
  clustering->loss = clustering->kernels->assign (
      clustering->histogram, centres->centre, centres->count, &clustering->assignment);
}

static float
entropy_of (float share)
{
  return share > 0 ? -share * logf (share) : 0;
}

static float
cost_of (const Clustering *clustering, float loss, float naming)
{
  const float mean_loss = max_float (loss, 0) / clustering->histogram->total;

  return logf (
             clustering->floor * expf (2 * FLOOR_NAMING * naming) + mean_loss * expf (2 * naming)) /
         2;
}

/* For telling two classes apart. */
static float
split_entropy (float share, float other)
{
  return entropy_of (share) + entropy_of (other) - entropy_of (share + other);
}

/* What is added to the label cost for two classes at a squared distance. */
static float
faintness_cost (const Clustering *clustering, float distance)
{
  const float faint = clustering->faint * clustering->faint;

  return (1 - clustering->label_cost) * faint / (faint + distance + FLT_MIN);
}

/* The share of the centre that is nearest to one, of all the others or of the larger ones, and its
 * squared distance. 0 if there is none. */
static float
nearest_share (
    const Clustering *clustering, const Centres *centres, int to, bool larger, float *nearest)
{
  const float *shares = clustering->shares;
  float share = 0;

  *nearest = FLT_MAX;
  for (int i = 0; i < centres->count; i++) {
    const float distance = squared_distance (&centres->centre[to], &centres->centre[i]);
    const bool is_larger = shares[i] > shares[to] || (shares[i] == shares[to] && i < to);

    if (distance < *nearest && (larger ? is_larger : i != to)) {
      *nearest = distance;
      share = shares[i];
    }
  }
  return share;
}

/* Of the last assignment. */
static float
appraise (Clustering *clustering, const Centres *centres)
{
  const Histogram *histogram = clustering->histogram;
  float naming = 0, *shares = clustering->shares;

  memset (shares, 0, sizeof clustering->shares);
  for (int bin = 0; bin < histogram->n_bins; bin++)
    shares[clustering->assignment.centre[bin]] += histogram->count[bin];
  for (int i = 0; i < centres->count; i++)
    shares[i] /= histogram->total;
  for (int i = 0; i < centres->count; i++) {
    float nearest;
    const float larger = nearest_share (clustering, centres, i, true, &nearest);

    naming += clustering->label_cost * entropy_of (shares[i]) +
              faintness_cost (clustering, nearest) * split_entropy (shares[i], larger);
  }
  clustering->naming = naming;
  return cost_of (clustering, clustering->loss, naming) + CLASS_COST * (float) centres->count;
}

float
rlx_cluster_cost (Clustering *clustering, const Centres *centres)
{
  assign (clustering, centres);
  return appraise (clustering, centres);
}

float
rlx_cluster_install (Clustering *clustering, const Centres *centres)
{
  const float cost = rlx_cluster_cost (clustering, centres);

  clustering->n_incumbents = centres->count;
  memcpy (clustering->incumbent, clustering->assignment.centre,
      (size_t) clustering->histogram->n_bins * sizeof *clustering->incumbent);
  return cost;
}

/* A class keeps no more than its largest overlap with one on the other side. */
float
rlx_cluster_repaint (const Clustering *clustering, const Centres *centres)
{
  const Histogram *histogram = clustering->histogram;
  float overlaps[RELAX_MAX_CLASSES][RELAX_MAX_CLASSES + 1], largest[RELAX_MAX_CLASSES + 1] = { 0 };
  float kept_by_old = 0, kept_by_new = 0;

  memset (overlaps, 0, (size_t) clustering->n_incumbents * sizeof *overlaps);
  for (int bin = 0; bin < histogram->n_bins; bin++)
    overlaps[clustering->incumbent[bin]][clustering->assignment.centre[bin]] +=
        histogram->count[bin];
  for (int old = 0; old < clustering->n_incumbents; old++) {
    float most = 0;

    for (int i = 0; i < centres->count; i++) {
      most = max_float (most, overlaps[old][i]);
      largest[i] = max_float (largest[i], overlaps[old][i]);
    }
    kept_by_old += most;
  }
  for (int i = 0; i < centres->count; i++)
    kept_by_new += largest[i];
  return 1 - min_float (kept_by_old, kept_by_new) / histogram->total;
}

/* One of Lloyd's rounds, from the last assignment. Returns the largest squared move. */
static float
recentre (const Clustering *clustering, Centres *centres)
{
  const Histogram *histogram = clustering->histogram;
  const Assignment *assignment = &clustering->assignment;
  const float cap = OUTLIER_VARIANCES * histogram->variance;
  float sums[RELAX_MAX_CLASSES + 1][MAX_PLANES + 1] = { { 0 } }, largest = 0;

  for (int bin = 0; bin < histogram->n_bins; bin++) {
    const float excess = assignment->nearest[bin] - histogram->explained[bin];
    const float weight = histogram->weight[bin] * (excess > cap ? cap / excess : 1);
    float *sum = sums[assignment->centre[bin]];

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

float
rlx_cluster_settle (Clustering *clustering, Centres *centres, int rounds)
{
  const float resting = RESTING_MOVE * RESTING_MOVE * clustering->histogram->variance;
  float move = FLT_MAX;

  assign (clustering, centres);
  for (int round = 0; round < rounds && move > resting; round++) {
    move = recentre (clustering, centres);
    assign (clustering, centres);
  }
  return appraise (clustering, centres);
}

/* A class whose thing has gone must not wander into another's and split it, so a move that costs
 * more is not made. */
void
rlx_cluster_follow (Clustering *clustering, Centres *centres)
{
  const Centres before = *centres;
  float cost = rlx_cluster_settle (clustering, centres, FOLLOWING_ROUNDS);

  for (int i = 0; i < centres->count; i++) {
    Centres held = *centres;
    float spacing, held_cost;

    nearest_share (clustering, centres, i, false, &spacing);
    if (squared_distance (&before.centre[i], &centres->centre[i]) <
        SMALL_MOVE * SMALL_MOVE * spacing)
      continue;
    held.centre[i] = before.centre[i];
    held_cost = rlx_cluster_cost (clustering, &held);
    if (held_cost + min_float (MOST_CLIMB, clustering->shares[i]) < cost) {
      *centres = held;
      cost = held_cost;
    }
  }
}

/* About what a centre on this bin would change the cost by, before anything settles. */
static float
cost_of_birth (const Clustering *clustering, int bin)
{
  const Point centre = bin_point (clustering->histogram, bin);
  const Takings takings =
      clustering->kernels->try_centre (clustering->histogram, &clustering->assignment, &centre);
  const float parent = clustering->shares[clustering->assignment.centre[bin]];
  const float share = min_float (takings.count / clustering->histogram->total, parent / 2);

  return cost_of (clustering, clustering->loss - takings.loss,
      clustering->naming + (clustering->label_cost +
                               faintness_cost (clustering, clustering->assignment.nearest[bin])) *
                               split_entropy (share, parent - share));
}

bool
rlx_cluster_add (const Clustering *clustering, Centres *centres)
{
  const Histogram *histogram = clustering->histogram;
  const float stride = clustering->loss / BIRTH_CANDIDATES;
  float passed = stride / 2, least = FLT_MAX, furthest = 0;
  int best = 0, outlier = 0;

  if (stride <= 0)
    return false;
  for (int bin = 0; bin < histogram->n_bins; bin++) {
    const float loss = bin_loss (histogram, bin, clustering->assignment.nearest[bin]);

    outlier = loss > furthest ? bin : outlier;
    furthest = max_float (furthest, loss);
    passed += histogram->say[bin] * loss;
    if (passed >= stride) {
      const float cost = cost_of_birth (clustering, bin);

      passed = fmodf (passed, stride);
      best = cost < least ? bin : best;
      least = min_float (least, cost);
    }
  }
  centres->centre[centres->count++] =
      bin_point (histogram, cost_of_birth (clustering, outlier) < least ? outlier : best);
  return true;
}

void
rlx_cluster_remove (const Clustering *clustering, Centres *centres, int spared)
{
  const Histogram *histogram = clustering->histogram;
  const Assignment *assignment = &clustering->assignment;
  float losses[RELAX_MAX_CLASSES + 1] = { 0 }, least = FLT_MAX;
  int weakest = 0;

  for (int bin = 0; bin < histogram->n_bins; bin++) {
    losses[assignment->centre[bin]] +=
        histogram->say[bin] * (bin_loss (histogram, bin, assignment->second[bin]) -
                                  bin_loss (histogram, bin, assignment->nearest[bin]));
  }
  for (int i = 0; i < centres->count - spared; i++) {
    float distance;
    const float share = clustering->shares[i],
                other = nearest_share (clustering, centres, i, false, &distance);
    /* The two would meet in between. */
    const float cost =
        cost_of (clustering, clustering->loss + losses[i] * other / (share + other + FLT_MIN),
            clustering->naming - (clustering->label_cost + faintness_cost (clustering, distance)) *
                                     split_entropy (share, other));

    weakest = cost < least ? i : weakest;
    least = min_float (least, cost);
  }
  centres->centre[weakest] = centres->centre[--centres->count];
}
