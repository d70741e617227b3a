/* SPDX-License-Identifier: MIT */
#include "geometry/regions/matching.h"

#include <math.h>

#define GRID_SIDE 64       /* squares over the scene, each with a list of the blobs centred in it */
#define ROUNDS 3           /* a track that loses a blob to another tries the next best */
#define LEAST_REACH 4      /* pixels */
#define VELOCITY_ERROR 0.5 /* as a share of it */
/* What else counts against a pair, as against a distance of the track's diameter. */
#define SIZE_COST 0.7
#define CLASS_COST 0.2
#define HIDDEN_COST 0.2
/* After a cut, a thing must be this alike to be the same. */
#define CUT_MISMATCH 0.25

struct BlobMatcher {
  int first_in[GRID_SIDE][GRID_SIDE], next[RELAX_MAX_REGIONS];
  double best_cost[RELAX_MAX_REGIONS];
  int best_track[RELAX_MAX_REGIONS];

  const Scene *scene;
  const BlobList *blobs;
  const int *track_of;
};

typedef struct {
  int blob;
  double cost;
} Choice;

BlobMatcher *
rlx_blob_matcher_new (Arena *arena)
{
  return rlx_arena_alloc (arena, 1, sizeof (BlobMatcher));
}

/* The scene's pixel nearest to a place in the frame. */
static Place
pixel_at (const Scene *scene, double x, double y)
{
  return (Place){ (int) fmin (fmax (x - scene->roi.window.x, 0), scene->width - 1),
    (int) fmin (fmax (y - scene->roi.window.y, 0), scene->height - 1) };
}

static Place
square_at (const Scene *scene, double x, double y)
{
  const Place pixel = pixel_at (scene, x, y);
  const int side =
      max_int (divide_up (max_int (scene->width, scene->height), GRID_SIDE), TILE_WIDTH);

  return (Place){ pixel.x / side, pixel.y / side };
}

static void
fill_grid (BlobMatcher *matcher)
{
  const Place last = square_at (matcher->scene, RELAX_MAX_SIZE, RELAX_MAX_SIZE);

  for (int y = 0; y <= last.y; y++) {
    for (int x = 0; x <= last.x; x++)
      matcher->first_in[y][x] = NO_BLOB;
  }
  for (int blob = 0; blob < matcher->blobs->count; blob++) {
    const double *centre = matcher->blobs->at[blob].body.centre;
    const Place square = square_at (matcher->scene, centre[AXIS_X], centre[AXIS_Y]);

    matcher->next[blob] = matcher->first_in[square.y][square.x];
    matcher->first_in[square.y][square.x] = blob;
  }
}

static double
length_of (double x, double y)
{
  return sqrt (x * x + y * y);
}

/* How far from where it is expected a thing may be found. What comes out from behind something is a
 * whole diameter ahead of what was last seen of it. */
static double
reach_of (const Track *track)
{
  const double speed = length_of (track->velocity[AXIS_X], track->velocity[AXIS_Y]);

  if (track->predates_cut)
    return CUT_MISMATCH * track->radius + LEAST_REACH;
  if (!track->has_velocity && track->hidden_frames == 0)
    return 2 * track->radius + MAX_SHIFT;
  return 2 * track->radius + LEAST_REACH + VELOCITY_ERROR * speed * (1 + track->hidden_frames);
}

static void
search_around (const BlobMatcher *matcher, const Track *track, double x, double y, Choice *best)
{
  const double reach = reach_of (track);
  const Place first = square_at (matcher->scene, x - reach, y - reach);
  const Place last = square_at (matcher->scene, x + reach, y + reach);

  for (int row = first.y; row <= last.y; row++) {
    for (int column = first.x; column <= last.x; column++) {
      for (int i = matcher->first_in[row][column]; i != NO_BLOB; i = matcher->next[i]) {
        const Blob *blob = &matcher->blobs->at[i];
        const double distance =
            length_of (blob->body.centre[AXIS_X] - x, blob->body.centre[AXIS_Y] - y);
        double mismatch, cost;

        if (distance > reach || matcher->track_of[i] != NO_TRACK)
          continue;
        mismatch = area_mismatch (&track->body, &blob->body);
        cost = distance / (2 * track->radius + LEAST_REACH) + SIZE_COST * mismatch +
               CLASS_COST * (blob->label != track->label) +
               HIDDEN_COST * (track->hidden_frames > 0);
        if (cost < best->cost && (!track->predates_cut || mismatch < CUT_MISMATCH))
          *best = (Choice){ i, cost };
      }
    }
  }
}

/* A thing has gone on as it was going, or with the picture around it, as when the camera jerks. */
static Choice
choose_blob (const BlobMatcher *matcher, const Track *track)
{
  const double *centre = track->body.centre;
  const Shift shift =
      scene_shift_at (matcher->scene, pixel_at (matcher->scene, centre[AXIS_X], centre[AXIS_Y]));
  Choice best = { NO_BLOB, INFINITY };

  search_around (matcher, track, centre[AXIS_X], centre[AXIS_Y], &best);
  if (shift.x || shift.y)
    search_around (matcher, track, centre[AXIS_X] - track->velocity[AXIS_X] - shift.x,
        centre[AXIS_Y] - track->velocity[AXIS_Y] - shift.y, &best);
  return best;
}

void
rlx_blobs_match (BlobMatcher *matcher, const Scene *scene, const Track *tracks, int n_tracks,
    const BlobList *blobs, int *blob_of, int *track_of)
{
  int n_free = blobs->count;

  matcher->scene = scene;
  matcher->blobs = blobs;
  matcher->track_of = track_of;
  fill_grid (matcher);
  for (int track = 0; track < n_tracks; track++)
    blob_of[track] = NO_BLOB;
  for (int blob = 0; blob < blobs->count; blob++) {
    track_of[blob] = matcher->best_track[blob] = NO_TRACK;
    matcher->best_cost[blob] = INFINITY;
  }

  for (int round = 0; round < ROUNDS && n_free > 0; round++) {
    for (int track = 0; track < n_tracks; track++) {
      const Choice choice = blob_of[track] == NO_BLOB ? choose_blob (matcher, &tracks[track])
                                                      : (Choice){ NO_BLOB, 0 };

      if (choice.blob != NO_BLOB && choice.cost < matcher->best_cost[choice.blob]) {
        matcher->best_cost[choice.blob] = choice.cost;
        matcher->best_track[choice.blob] = track;
      }
    }
    for (int blob = 0; blob < blobs->count; blob++) {
      if (track_of[blob] == NO_TRACK && matcher->best_track[blob] != NO_TRACK) {
        track_of[blob] = matcher->best_track[blob];
        blob_of[track_of[blob]] = blob;
        n_free--;
      }
    }
  }
}
