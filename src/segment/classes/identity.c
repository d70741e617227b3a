/* SPDX-License-Identifier: MIT */
#include "segment/classes/identity.h"

#include <float.h>
#include <math.h>

#include "segment/classes/matching.h"

/* In shares of the way to the nearest class: a centre within the first of a mean is the same class,
 * and within the second it draws the mean only slowly, over that many frames. */
#define SAME_CLASS 0.25f
#define MEAN_SLACK 0.04f
#define SLOW_FRAMES 16
/* More than any sum of squared distances, so that a preference outranks them all. */
#define RANK_COST 1e13

Centres
rlx_palette_centres (const Palette *palette)
{
  Centres centres = { 0 };

  FOR_EACH (id, palette->active)
    centres.centre[centres.count++] = palette->mean[id];
  return centres;
}

static float
distance_to_nearest (const Point *from, const Point *points, uint32_t among)
{
  float nearest = FLT_MAX;

  FOR_EACH (other, among)
    nearest = min_float (nearest, squared_distance (from, &points[other]));
  return among ? sqrtf (nearest) : FLT_MAX;
}

float
rlx_palette_spacing (const Palette *palette, int id)
{
  return distance_to_nearest (&palette->mean[id], palette->mean, palette->active & ~(1u << id));
}

bool
rlx_palette_matches (const Palette *palette, int id, const Point *point)
{
  return sqrtf (squared_distance (point, &palette->mean[id])) <
         SAME_CLASS * rlx_palette_spacing (palette, id);
}

/* An id that has never been used stands for its place in an even spread of greys, so classes start
 * out dark to bright. */
static Point
expected_mean (const Identities *identities, int id, int n_ids, int n_planes)
{
  const float share = ((float) id + 0.5f) / (float) n_ids;

  if (has_member (identities->now.active, id))
    return identities->now.mean[id];
  return has_member (identities->used, id)
             ? identities->last_seen[id]
             : grey_point (UNITS_BLACK + share * (UNITS_WHITE - UNITS_BLACK), n_planes);
}

/* Whether the id would break the order from dark to bright. */
static bool
is_out_of_order (const Palette *palette, int id, const Point *centre)
{
  bool found = false;

  FOR_EACH (other, palette->active)
    found |= (other < id) != (palette->mean[other].plane[0] < centre->plane[0]);
  return found;
}

/* From the best claim on an id down. Among equals, the least sum of squared distances is the same
 * matching however the picture is brightened or dimmed. */
enum {
  RANK_STAYS = -16,  /* the centre is where the id's class is */
  RANK_RETURNS = -8, /* or where it was */
  RANK_ACTIVE = 0,
  RANK_UNUSED,
  RANK_DORMANT,
  RANK_OUT_OF_ORDER, /* is added to the last two */
};

void
rlx_identities_assign (
    Identities *identities, const Centres *centres, int n_ids, int n_planes, const float *shares)
{
  Palette *now = &identities->now;
  int ids[RELAX_MAX_CLASSES];
  Costs costs;

  for (int i = 0; i < centres->count; i++) {
    const Point *centre = &centres->centre[i];
    const float spacing =
        distance_to_nearest (centre, centres->centre, all_below (centres->count) & ~(1u << i));

    for (int id = 0; id < n_ids; id++) {
      const Point mean = expected_mean (identities, id, n_ids, n_planes);
      const float distance = sqrtf (squared_distance (centre, &mean));
      const bool active = has_member (now->active, id), used = has_member (identities->used, id);
      int rank = active ? RANK_ACTIVE
                        : (used ? RANK_DORMANT : RANK_UNUSED) +
                              RANK_OUT_OF_ORDER * is_out_of_order (now, id, centre);

      if (used && distance < SAME_CLASS * min_float (spacing, distance_to_nearest (&mean, now->mean,
                                                                  now->active & ~(1u << id))))
        rank = active ? RANK_STAYS : RANK_RETURNS;
      costs[i][id] = rank * RANK_COST +
                     (double) distance * (shares && active ? UNITS_MAX * shares[id] : distance);
    }
  }
  rlx_match_cheapest (costs, centres->count, n_ids, ids);
  now->active = 0;
  for (int i = 0; i < centres->count; i++) {
    now->mean[ids[i]] = identities->last_seen[ids[i]] = centres->centre[i];
    now->active |= 1u << ids[i];
  }
  identities->used |= now->active;
}

static void
move_towards (Point *point, const Point *goal, float share)
{
  for (int plane = 0; plane < MAX_PLANES; plane++)
    point->plane[plane] += share * (goal->plane[plane] - point->plane[plane]);
}

void
rlx_identities_follow (Identities *identities, const Centres *centres)
{
  const Palette before = identities->now;
  const Point *centre = centres->centre;

  FOR_EACH (id, before.active) {
    const float distance = sqrtf (squared_distance (&before.mean[id], centre));
    const float slack = centres->count > 1 ? MEAN_SLACK * rlx_palette_spacing (&before, id) : 0;

    move_towards (&identities->now.mean[id], centre++,
        max_float (distance > slack ? 1 - slack / distance : 0, 1.0f / SLOW_FRAMES));
    /* As a class leaves, its id may spend a frame or two on what is left of it. */
    move_towards (&identities->last_seen[id], &identities->now.mean[id], 1.0f / SLOW_FRAMES);
  }
}
