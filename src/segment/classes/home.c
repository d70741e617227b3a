/* SPDX-License-Identifier: MIT */
#include "segment/classes/home.h"

#include <math.h>
#include <string.h>

/* A picture that shows something else for this many frames is not coming back. One that has stayed
 * for as long is remembered anew. */
#define SETTLING_FRAMES 100
/* The picture is back if no more than this share of it has gone over to other classes. */
#define MOST_MOVED 0.15f
#define MOST_GROWTH 3     /* and no class has grown or shrunk this many times... */
#define TINY_SHARE 0.002f /* ...by more than this */
/* Of the way between classes, by which a passing thing may leave them off. */
#define MOST_DRIFT 0.04f
#define HOME_BONUS 0.02f /* nats; leaving had to gain more, so the two do not take turns */

void
rlx_home_settle (Home *home, Clustering *clustering, const Palette *now)
{
  const Centres centres = rlx_palette_centres (now);

  rlx_cluster_cost (clustering, &centres);
  *home = (Home){
    .palette = *now,
    .brightness = clustering->histogram->mean.plane[0],
    .contrast = sqrtf (clustering->histogram->variance),
  };
  memcpy (home->shares, clustering->shares, sizeof home->shares);
}

/* Of the picture, between the home's classes and as many that were last costed. */
static float
moved_share (const Home *home, const Clustering *clustering)
{
  float moved = 0;

  for (int i = 0; i < count_members (home->palette.active); i++)
    moved += fabsf (clustering->shares[i] - home->shares[i]) / 2;
  return moved;
}

/* The home's classes in this picture's light, if they fit it as they fitted their own. */
static bool
find_home (const Home *home, Clustering *clustering, Palette *found, float *cost)
{
  const Histogram *histogram = clustering->histogram;
  const float gain = sqrtf (histogram->variance) / home->contrast;
  const Exposure exposure = { gain, histogram->mean.plane[0] - gain * home->brightness };
  Palette relit = home->palette;
  Centres centres;
  bool fits = true;
  int i = 0;

  FOR_EACH (id, relit.active)
    relit.mean[id] =
        relit_point (relit.mean[id], (LightChange){ exposure, gain }, histogram->n_planes);
  centres = rlx_palette_centres (&relit);
  *cost = rlx_cluster_settle (clustering, &centres, QUICK_ROUNDS);
  *found = relit;
  FOR_EACH (id, relit.active) {
    fits &= rlx_palette_matches (&relit, id, &centres.centre[i]) &&
            clustering->shares[i] * MOST_GROWTH >= home->shares[i] &&
            clustering->shares[i] <= MOST_GROWTH * home->shares[i] + TINY_SHARE;
    found->mean[id] = centres.centre[i++];
  }
  return fits && moved_share (home, clustering) < MOST_MOVED;
}

static bool
has_all_of (const Palette *now, const Palette *wanted, const float *shares, float most_drift)
{
  float drift = 0;

  FOR_EACH (id, wanted->active) {
    if (!has_member (now->active, id) || !rlx_palette_matches (wanted, id, &now->mean[id]))
      return false;
    drift += *shares++ * sqrtf (squared_distance (&now->mean[id], &wanted->mean[id])) /
             rlx_palette_spacing (wanted, id);
  }
  return drift < most_drift;
}

bool
rlx_home_follow (Home *home, Clustering *clustering, Identities *identities)
{
  Palette *now = &identities->now;
  const Centres at_home = rlx_palette_centres (&home->palette);
  const bool was_away = home->is_away;
  const float most_drift = home->was_left ? MOST_DRIFT : 1;
  bool returns = false;
  Palette found;
  float cost;

  rlx_cluster_cost (clustering, &at_home);
  home->was_left |= moved_share (home, clustering) > MOST_MOVED;
  home->is_away = !has_all_of (now, &home->palette, home->shares, most_drift);
  if (home->is_away && find_home (home, clustering, &found, &cost)) {
    const Centres centres = rlx_palette_centres (now);

    home->is_away = !has_all_of (now, &found, home->shares, most_drift);
    returns = home->is_away && cost < rlx_cluster_cost (clustering, &centres) + HOME_BONUS;
  }
  if (returns) {
    *now = found;
    FOR_EACH (id, found.active)
      identities->last_seen[id] = found.mean[id];
    home->is_away = false;
  }
  /* A blank picture is no place to settle. */
  home->frames = home->is_away != was_away ? 0 : home->frames + is_contested (now->active);
  if (home->frames > SETTLING_FRAMES || !is_contested (home->palette.active))
    rlx_home_settle (home, clustering, now);
  return returns;
}
