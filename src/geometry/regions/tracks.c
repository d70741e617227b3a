/* SPDX-License-Identifier: MIT */
#include "geometry/regions/tracks.h"

#include <math.h>

#include "geometry/regions/contact.h"
#include "geometry/regions/matching.h"

#define MAX_KEPT_TRACKS (2 * RELAX_MAX_REGIONS) /* from one frame to the next */
#define MAX_TRACKS (MAX_KEPT_TRACKS + RELAX_MAX_REGIONS)
#define MOST_HIDDEN_FRAMES 15
#define MOST_MERGED_FRAMES 100
/* A thing is steady once its area has changed by less than this in as many frames running. */
#define STEADY_MISMATCH 0.15
#define STEADY_FRAMES 2
#define RADIUS_KEPT 0.98 /* each frame, of a thing that has shrunk */

struct Tracker {
  uint64_t *last_id;
  BlobMatcher *matcher;
  Track *tracks; /* from the oldest on */
  Blob *pieces;
  Sighting *sightings;
  int n_tracks, n_pieces, n_sightings;

  int blob_of[MAX_TRACKS], track_of[RELAX_MAX_REGIONS];
  /* For each blob, a list of the tracks that have run into it. */
  int first_guest[RELAX_MAX_REGIONS], next_guest[MAX_TRACKS];

  const Scene *scene;
  BlobFinder *finder;
};

Tracker *
rlx_tracker_new (Arena *arena, uint64_t *last_id)
{
  Tracker *tracker = rlx_arena_alloc (arena, 1, sizeof *tracker);

  if (tracker) {
    tracker->last_id = last_id;
    tracker->matcher = rlx_blob_matcher_new (arena);
    tracker->tracks = rlx_arena_alloc (arena, MAX_TRACKS, sizeof (Track));
    tracker->pieces = rlx_arena_alloc (arena, MAX_TRACKS, sizeof (Blob));
    tracker->sightings = rlx_arena_alloc (arena, MAX_TRACKS, sizeof (Sighting));
  }
  return tracker;
}

void
rlx_tracker_forget (Tracker *tracker)
{
  tracker->n_tracks = 0;
}

static bool
is_steady (const Track *track)
{
  return track->steady_frames >= STEADY_FRAMES && !track->predates_cut;
}

static void
predict (Track *track, const Scene *scene)
{
  for (Axis axis = AXIS_X; axis < N_AXES; axis++)
    body_move (&track->body, axis, track->velocity[axis]);
  track->age += track->age < INT32_MAX;
  track->predates_cut |= scene->cut;
  track->is_seen = false;
}

static void
report (Tracker *tracker, Track *track, const Blob *blob)
{
  tracker->sightings[tracker->n_sightings++] = (Sighting){ blob, track->id, track->age };
  track->is_seen = true;
  track->hidden_frames = 0;
  track->predates_cut = false;
}

static void
take_shape (Track *track, const Blob *blob)
{
  track->body = blob->body;
  track->label = blob->label;
  track->radius = fmax (sqrt (blob->body.area / M_PI), RADIUS_KEPT * track->radius);
  track->merged_frames = 0;
}

static double
change_of_extent (const Body *a, const Body *b, Axis axis)
{
  return fabs (a->high[axis] - a->low[axis] - (b->high[axis] - b->low[axis]));
}

static void
follow_alone (Tracker *tracker, Track *track, const Blob *blob)
{
  const Body *seen = &blob->body;
  const bool keeps_box = change_of_extent (&track->body, seen, AXIS_X) +
                             change_of_extent (&track->body, seen, AXIS_Y) <
                         0.5;
  const bool keeps_size = area_mismatch (&track->body, seen) < STEADY_MISMATCH &&
                          (keeps_box || !is_cut_off (tracker->scene, seen));
  const double share = (track->has_velocity ? VELOCITY_EASING : 1) / (1 + track->hidden_frames);

  for (Axis axis = AXIS_X; axis < N_AXES; axis++)
    track->velocity[axis] +=
        share * (keeps_size && change_of_extent (&track->body, seen, axis) < 1.5
                        ? seen->centre[axis] - track->body.centre[axis]
                        : misplacement (&track->body, seen, axis));
  track->has_velocity |= keeps_size;
  track->steady_frames = keeps_size ? min_int (track->steady_frames + 1, STEADY_FRAMES) : 0;
  take_shape (track, blob);
  report (tracker, track, blob);
}

static void
begin_track (Tracker *tracker, const Blob *blob)
{
  Track *track = &tracker->tracks[tracker->n_tracks++];

  *track = (Track){ .id = ++*tracker->last_id, .age = 1 };
  take_shape (track, blob);
  report (tracker, track, blob);
}

static void
find_guests (Tracker *tracker, const BlobList *blobs)
{
  for (int blob = 0; blob < blobs->count; blob++)
    tracker->first_guest[blob] = NO_TRACK;
  for (int i = tracker->n_tracks - 1; i >= 0; i--) {
    Track *track = &tracker->tracks[i];
    int host;

    if (tracker->blob_of[i] != NO_BLOB)
      continue;
    host = is_steady (track) ? rlx_blobs_under (tracker->finder, &track->body) : NO_BLOB;
    track->hidden_frames++;
    if (host != NO_BLOB) {
      tracker->next_guest[i] = tracker->first_guest[host];
      tracker->first_guest[host] = i;
    }
  }
}

/* Keeps the members in order from the largest down, and the older of two alike first. */
static void
admit (Contact *contact, Track *track)
{
  int at = contact->count++;

  for (; at > 0 && contact->members[at - 1]->body.area < track->body.area; at--)
    contact->members[at] = contact->members[at - 1];
  contact->members[at] = track;
}

static bool
follow_pieces (Tracker *tracker, const Contact *contact)
{
  Blob *pieces = tracker->pieces + tracker->n_pieces;

  if (!rlx_contact_cut (contact, tracker->finder, pieces))
    return false;
  tracker->n_pieces += contact->count;
  for (int i = 0; i < contact->count; i++) {
    Track *member = contact->members[i];

    /* A piece that is leaving has one side on the cut and one on the border, and neither is its
     * own. */
    for (Axis axis = AXIS_X; axis < N_AXES && !is_cut_off (tracker->scene, &pieces[i].body); axis++)
      track_correct (member, axis, misplacement (&member->body, &pieces[i].body, axis));
    member->merged_frames = 0;
    report (tracker, member, &pieces[i]);
  }
  return true;
}

/* `owner` may be NO_TRACK. */
static void
follow_together (Tracker *tracker, int owner, const Blob *blob, int guest)
{
  const bool all_steady = owner == NO_TRACK || is_steady (&tracker->tracks[owner]);
  Contact contact = { .scene = tracker->scene, .blob = blob };

  if (owner != NO_TRACK && all_steady)
    admit (&contact, &tracker->tracks[owner]);
  for (; guest != NO_TRACK && contact.count < MAX_MEMBERS; guest = tracker->next_guest[guest])
    admit (&contact, &tracker->tracks[guest]);
  rlx_contact_place (&contact, all_steady && contact.count > 1 && guest == NO_TRACK);
  if (all_steady && contact.count > 1 && follow_pieces (tracker, &contact))
    return;

  /* The blob goes under one id, and the others wait inside it. */
  for (int i = 0; i < contact.count; i++) {
    contact.members[i]->hidden_frames = 0;
    contact.members[i]->merged_frames++;
  }
  if (!all_steady)
    follow_alone (tracker, &tracker->tracks[owner], blob);
  else if (contact.count == 1 ||
           area_mismatch (&contact.members[0]->body, &blob->body) < STEADY_MISMATCH)
    follow_alone (tracker, contact.members[0], blob);
  else
    report (tracker, contact.members[0], blob);
}

static bool
has_left (const Track *track, const Scene *scene)
{
  const Rect *extent = &scene->roi.extent;
  const double x = track->body.centre[AXIS_X] - extent->x,
               y = track->body.centre[AXIS_Y] - extent->y;

  return x < 0 || y < 0 || x > extent->width || y > extent->height;
}

static void
drop_lost_tracks (Tracker *tracker)
{
  int room = MAX_KEPT_TRACKS - tracker->n_sightings, kept = 0;

  for (int i = 0; i < tracker->n_tracks; i++) {
    const Track *track = &tracker->tracks[i];

    if (!track->is_seen &&
        (track->hidden_frames > MOST_HIDDEN_FRAMES || track->merged_frames > MOST_MERGED_FRAMES ||
            has_left (track, tracker->scene) || room-- <= 0))
      continue;
    if (kept < MAX_KEPT_TRACKS)
      tracker->tracks[kept++] = *track;
  }
  tracker->n_tracks = kept;
}

const Sighting *
rlx_tracker_follow (
    Tracker *tracker, const Scene *scene, BlobFinder *finder, const BlobList *blobs, int *count)
{
  tracker->scene = scene;
  tracker->finder = finder;
  tracker->n_pieces = tracker->n_sightings = 0;
  for (int i = 0; i < tracker->n_tracks; i++)
    predict (&tracker->tracks[i], scene);
  rlx_blobs_match (tracker->matcher, scene, tracker->tracks, tracker->n_tracks, blobs,
      tracker->blob_of, tracker->track_of);
  find_guests (tracker, blobs);

  for (int i = 0; i < blobs->count; i++) {
    const int owner = tracker->track_of[i];

    if (tracker->first_guest[i] != NO_TRACK)
      follow_together (tracker, owner, &blobs->at[i], tracker->first_guest[i]);
    else if (owner != NO_TRACK)
      follow_alone (tracker, &tracker->tracks[owner], &blobs->at[i]);
    else
      begin_track (tracker, &blobs->at[i]);
  }
  drop_lost_tracks (tracker);
  *count = tracker->n_sightings;
  return tracker->sightings;
}
