/* SPDX-License-Identifier: MIT */
#include "segment/classes/identity.h"

#include <float.h>
#include <math.h>

#include "segment/classes/matching.h"

/* In shares of the way to the nearest class: a centre within the first of a mean is the same
 * class, and within the second it leaves the mean where it is. */
#define SAME_CLASS 0.25f
#define MEAN_SLACK 0.04f
/* Classes nearer than this many times the least gap are on the point of merging. */
#define CROWDED_GAPS 2.0f
/* A class that has jumped is at home in its new place after this many frames. */
#define SETTLING_FRAMES 3
/* A picture that shows something else for this many frames is not coming back. */
#define WASH_OUT_FRAMES 100
/* More than any sum of squared distances, so that a preference outranks them all. */
#define RANK_COST 1e12

/* Nothing corrects a dormant mean, so errors could carry it off without a bound. */
static void
expose (Point *point, Exposure exposure)
{
  point->plane[0] =
      clamp_float (exposure.offset + exposure.gain * point->plane[0], -UNITS_MAX, 2 * UNITS_MAX);
}

void
rlx_identities_expose (Identities *identities, Exposure exposure)
{
  FOR_EACH (id, identities->used) {
    expose (&identities->mean[id], exposure);
    expose (&identities->home[id], exposure);
  }
}

Centres
rlx_identities_centres (const Identities *identities)
{
  Centres centres = { 0 };

  FOR_EACH (id, identities->active)
    centres.centre[centres.count++] = identities->mean[id];
  return centres;
}

static float
distance_to_nearest (const Point *points, int index, uint32_t among)
{
  float nearest = FLT_MAX;

  FOR_EACH (other, among & ~(1u << index))
    nearest = min_float (nearest, squared_distance (&points[index], &points[other]));
  return nearest < FLT_MAX ? sqrtf (nearest) : FLT_MAX;
}

float
rlx_identities_spacing (const Identities *identities, int id)
{
  return distance_to_nearest (identities->mean, id, identities->active);
}

static bool
is_crowded (const Identities *identities, float least_gap)
{
  FOR_EACH (id, identities->active) {
    if (rlx_identities_spacing (identities, id) < CROWDED_GAPS * least_gap)
      return true;
  }
  return false;
}

/* Ids in `first` are filled before the other used ones, and those before new ones. Among equals the
 * least sum of squared distances is the same matching however the picture is brightened or dimmed.
 */
static void
rank_ids (const Identities *identities, const Point *means, LabelSet first, const Centres *centres,
    Costs costs)
{
  for (int id = 0; id < identities->count; id++) {
    const int rank = !has_member (first, id) + !has_member (identities->used, id);

    for (int i = 0; i < centres->count; i++)
      costs[i][id] = rank * RANK_COST + squared_distance (&centres->centre[i], &means[id]);
  }
}

/* A centre that is where a class was takes its id, whatever the rest do. Returns whether all are.
 */
static bool
pin_stayers (const Identities *identities, const Centres *centres, float least_gap, Costs costs)
{
  float spacing[RELAX_MAX_CLASSES];
  uint32_t stayers = 0;

  for (int i = 0; i < centres->count; i++)
    spacing[i] = distance_to_nearest (centres->centre, i, all_below (centres->count));
  FOR_EACH (id, identities->used) {
    const float own_spacing = rlx_identities_spacing (identities, id);
    /* So that a class does not lose its id by drifting over a dormant one. */
    const float surcharge = has_member (identities->active, id) ? 0 : least_gap * least_gap;

    for (int i = 0; i < centres->count; i++) {
      const float distance = squared_distance (&centres->centre[i], &identities->mean[id]);

      if (sqrtf (distance) < SAME_CLASS * min_float (own_spacing, spacing[i])) {
        costs[i][id] = distance + surcharge - 2 * RANK_COST;
        stayers |= 1u << i;
      }
    }
  }
  return stayers == all_below (centres->count);
}

static void
choose_ids (Identities *identities, const Centres *centres, float least_gap, int *ids)
{
  Costs costs;

  if (!identities->washed_out) {
    bool all_stay;

    rank_ids (identities, identities->mean, identities->active, centres, costs);
    all_stay = pin_stayers (identities, centres, least_gap, costs);
    /* Any one of these happens to a dim picture too; two together mean that it is washing out. */
    if (identities->faded && (centres->count < count_members (identities->active)) + !all_stay +
                                     is_crowded (identities, least_gap) >=
                                 2) {
      identities->washed_out = identities->active;
      identities->frames_waited = 0;
      for (int id = 0; id < identities->count; id++)
        identities->kept[id] = identities->home[id];
    }
  }
  if (identities->washed_out)
    rank_ids (identities, identities->kept, identities->washed_out, centres, costs);
  rlx_match_cheapest (costs, centres->count, identities->count, ids);
}

static void
move_class (Identities *identities, int id, const Point *centre, float spacing, bool jump)
{
  Point *mean = &identities->mean[id];
  const float distance = sqrtf (squared_distance (mean, centre)),
              slack = jump ? 0 : MEAN_SLACK * spacing;
  int *frames_to_settle = &identities->frames_to_settle[id];

  for (int plane = 0; plane < MAX_PLANES && distance > slack; plane++)
    mean->plane[plane] += (centre->plane[plane] - mean->plane[plane]) * (1 - slack / distance);
  if (distance > SAME_CLASS * spacing && has_member (identities->used, id))
    *frames_to_settle = SETTLING_FRAMES;
  else if (*frames_to_settle > 0)
    --*frames_to_settle;
  else
    identities->home[id] = *mean;
}

bool
rlx_identities_update (Identities *identities, const Centres *centres, bool jump, float least_gap)
{
  const LabelSet was_active = identities->active;
  LabelSet expected = was_active;
  int ids[RELAX_MAX_CLASSES];

  choose_ids (identities, centres, least_gap, ids);
  identities->active = 0;
  for (int i = 0; i < centres->count; i++, expected = without_first (expected)) {
    jump |= !expected || ids[i] != first_of (expected);
    identities->active |= 1u << ids[i];
  }
  FOR_EACH (id, was_active & ~identities->active)
    identities->mean[id] = identities->home[id];
  for (int i = 0; i < centres->count; i++) {
    const float spacing = centres->count > 1
                              ? distance_to_nearest (centres->centre, i, all_below (centres->count))
                              : least_gap;

    move_class (identities, ids[i], &centres->centre[i], spacing, jump);
  }
  identities->used |= identities->active;

  if (identities->washed_out) {
    const bool all_back = centres->count >= count_members (identities->washed_out) &&
                          !is_crowded (identities, least_gap);

    identities->frames_waited += centres->count > 1;
    if (all_back || identities->frames_waited > WASH_OUT_FRAMES)
      identities->washed_out = 0;
  }
  return jump;
}
