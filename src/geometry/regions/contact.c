/* SPDX-License-Identifier: MIT */
#include "geometry/regions/contact.h"

#include <math.h>

#define PIECE_MISMATCH 0.2 /* the most by which a piece's area may differ from its member's */
/* Between two centres, in the sum of the two standard deviations that way. Discs touch at 2, and
 * boxes at the root of 3; nearer than this, one covers much of the other. */
#define LEAST_SPACING 1.4

/* Along an axis, with `way` at 1 for the high side and -1 for the low. */
static double
overhang (const Body *member, const Body *blob, Axis axis, int way)
{
  return way > 0 ? member->high[axis] - blob->high[axis] : blob->low[axis] - member->low[axis];
}

static void
place_at_side (const Contact *contact, Axis axis, int way, bool is_complete)
{
  const Body *blob = &contact->blob->body;
  Track *outermost = contact->members[0];

  if (is_open_side (contact->scene, blob, axis, way > 0))
    return;
  for (int i = 1; i < contact->count; i++) {
    if (overhang (&contact->members[i]->body, blob, axis, way) >
        overhang (&outermost->body, blob, axis, way))
      outermost = contact->members[i];
  }
  for (int i = 0; i < contact->count; i++) {
    Track *member = contact->members[i];
    const double beyond = overhang (&member->body, blob, axis, way);

    if (beyond > 0 || (is_complete && member == outermost))
      track_correct (member, axis, -way * beyond);
  }
}

/* Those in the middle have no side to go by, and go with the rest. */
static void
move_together (const Contact *contact, Axis axis)
{
  Body all = contact->members[0]->body;

  for (int i = 1; i < contact->count; i++) {
    all.low[axis] = fmin (all.low[axis], contact->members[i]->body.low[axis]);
    all.high[axis] = fmax (all.high[axis], contact->members[i]->body.high[axis]);
  }
  for (int i = 0; i < contact->count; i++)
    track_correct (contact->members[i], axis, misplacement (&all, &contact->blob->body, axis));
}

void
rlx_contact_place (const Contact *contact, bool is_complete)
{
  for (Axis axis = AXIS_X; axis < N_AXES; axis++) {
    if (is_complete)
      move_together (contact, axis);
    place_at_side (contact, axis, -1, is_complete);
    place_at_side (contact, axis, 1, is_complete);
  }
}

static double
dot (const double a[N_AXES], const double b[N_AXES])
{
  return a[AXIS_X] * b[AXIS_X] + a[AXIS_Y] * b[AXIS_Y];
}

static double
spread_along (const Body *body, const double way[N_AXES])
{
  return sqrt (way[AXIS_X] * way[AXIS_X] * body->variance[AXIS_X] +
               2 * way[AXIS_X] * way[AXIS_Y] * body->covariance +
               way[AXIS_Y] * way[AXIS_Y] * body->variance[AXIS_Y]);
}

/* The side of Fisher's discriminant that `a` is on. Returns false if the two overlap too far. */
static bool
part (const Body *a, const Body *b, HalfPlane *side)
{
  const double gap[N_AXES] = { b->centre[AXIS_X] - a->centre[AXIS_X],
    b->centre[AXIS_Y] - a->centre[AXIS_Y] };
  const double covariance = a->covariance + b->covariance;
  double of_a, of_b;

  for (Axis axis = AXIS_X; axis < N_AXES; axis++)
    side->normal[axis] =
        (a->variance[!axis] + b->variance[!axis]) * gap[axis] - covariance * gap[!axis];
  of_a = spread_along (a, side->normal);
  of_b = spread_along (b, side->normal);
  if (!(dot (side->normal, gap) > LEAST_SPACING * (of_a + of_b)))
    return false;
  side->limit = dot (side->normal, a->centre) + dot (side->normal, gap) * of_a / (of_a + of_b);
  return true;
}

/* One that is leaving the picture has less. */
static bool
is_about_right (const Scene *scene, const Body *found, int area)
{
  return found->area <= (1 + PIECE_MISMATCH) * area && found->area > 0 &&
         (found->area >= (1 - PIECE_MISMATCH) * area || is_cut_off (scene, found));
}

bool
rlx_contact_cut (const Contact *contact, BlobFinder *finder, Blob pieces[MAX_MEMBERS])
{
  int64_t area = 0;

  for (int i = 0; i < contact->count; i++) {
    area += contact->members[i]->body.area;
    pieces[i] = *contact->blob;
    for (int j = 0; j < i; j++) {
      HalfPlane *side = &pieces[j].sides[pieces[j].n_sides++];

      if (!part (&contact->members[j]->body, &contact->members[i]->body, side))
        return false;
      pieces[i].sides[pieces[i].n_sides++] =
          (HalfPlane){ { -side->normal[AXIS_X], -side->normal[AXIS_Y] }, -side->limit };
    }
  }
  if (area > INT32_MAX || !is_about_right (contact->scene, &contact->blob->body, (int) area))
    return false;
  /* The smallest is the likeliest to fail, and the quickest to measure. */
  for (int i = contact->count - 1; i >= 0; i--) {
    rlx_blobs_measure_piece (finder, &pieces[i]);
    if (!is_about_right (contact->scene, &pieces[i].body, contact->members[i]->body.area))
      return false;
  }
  return true;
}
