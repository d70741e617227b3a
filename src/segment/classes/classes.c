/* SPDX-License-Identifier: MIT */
#include "segment/classes/classes.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "segment/classes/contest.h"
#include "segment/classes/description.h"
#include "segment/classes/drift.h"
#include "segment/classes/home.h"
#include "segment/classes/standouts.h"

/* The root of the clustering's floor. Two classes are about twice this far apart: in sigmas of
 * noise, as near as belief propagation can separate, and in quanta, so that rounding makes none. */
#define FLOOR_SIGMAS 0.6f
#define FLOOR_QUANTA 1.5f
/* Levels are meant to cut a gradient into bands, and surfaces are not. */
#define LEVEL_LABEL_COST 0.2f
#define SURFACE_LABEL_COST 0.4f
/* Surfaces closer than this may be bands of one. The doubt is less by this many sigmas of noise,
 * in which even faint classes are all that there is to see. */
#define FAINT_QUANTA 20
#define FAINT_SIGMAS 2
/* A search from nothing follows after this many frames, or once the cost has risen by
 * these nats. */
#define SEARCH_FRAMES 32
#define SEARCH_RISE 0.1f
/* Of the way between classes. A sample that moves so far may have changed sides. */
#define RETAKEN_SHARE 0.6f
#define LARGE_SHARE 0.004f /* from which the scattered samples are sure to see a class */
/* Tiles at rest keep their labels until the means, weighted by area, have moved this share of the
 * way to the next. */
#define MEAN_DRIFT 0.05f
/* Bars are this near to black, in quanta, and belong to a class that is too. */
#define BARS_QUANTA 9

/* Since the last search from nothing. */
typedef struct {
  int frames;
  float least_cost;
  bool is_pending; /* what it found would pay in time */
} SearchRecord;

struct Learner {
  const Compute *compute;
  StandoutFinder *standouts;
  Classes classes;
  Identities identities;
  Home home;
  Drift drift;
  int waited; /* frames in a row in which a change of classes would have paid in time */

  SearchRecord search;
  Point painted[RELAX_MAX_CLASSES]; /* the means when every tile was last labelled */
  float reshaded;                   /* since then */

  Samples samples;
  Histogram histogram;
  Clustering clustering;
};

Learner *
rlx_learner_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  Learner *learner = rlx_arena_alloc (arena, 1, sizeof *learner);

  if (learner) {
    learner->compute = compute;
    learner->standouts = rlx_standout_finder_new (arena, compute, scene);
    learner->clustering.histogram = &learner->histogram;
    learner->clustering.kernels = ISA_KERNELS (rlx_cluster_kernels, compute->isa);
  }
  return learner;
}

static LightChange
follow_exposure (Learner *learner, const Scene *scene, bool afresh)
{
  const float drift = rlx_drift_measure (&learner->drift, scene, afresh);
  const LightChange change = { exposure_then (
                                   scene->exposure, (Exposure){ drift, (1 - drift) * UNITS_BLACK }),
    scene->chroma_gain * drift };
  Identities *identities = &learner->identities;
  Point *const kept[] = { identities->now.mean, identities->last_seen, learner->painted };

  for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
    FOR_EACH (id, identities->used)
      kept[i][id] = relit_point (kept[i][id], change, scene->n_planes);
  }
  return change;
}

static void
take_given_means (Identities *identities, const Request *request)
{
  const Scene *scene = request->scene;

  identities->now.active = identities->used = all_below (request->settings->n_means);
  FOR_EACH (id, identities->used) {
    const RelaxMean *mean = &request->settings->means[id];
    float units[MAX_PLANES] = { levels_to_units (&scene->levels, (float) mean->grey), UNITS_NEUTRAL,
      UNITS_NEUTRAL };

    if (mean->is_color)
      rlx_units_from_color (&scene->levels, mean->color, units);
    for (int plane = 0; plane < (scene->n_planes > 1 ? MAX_PLANES : 1); plane++)
      identities->now.mean[id].plane[plane] =
          plane_gain (plane) * clamp_float (units[plane], 0, UNITS_MAX);
  }
}

static void
fill_histogram (Learner *learner, const Scene *scene, const Appearance *appearance)
{
  rlx_histogram_fill (
      &learner->histogram, &learner->samples, scene, appearance->boost, learner->classes.count);
}

static void
add_standouts (Learner *learner, const Scene *scene, const Appearance *appearance,
    const Point *means, LabelSet among, const float *shares, float texture)
{
  Standout standouts[MAX_STANDOUTS];
  LabelSet large = 0;

  FOR_EACH (id, among)
    large |= (LabelSet) (shares[id] > LARGE_SHARE) << id;
  rlx_samples_add (&learner->samples, scene, appearance, standouts,
      rlx_standouts_find (learner->standouts, appearance, means, large, texture, standouts));
}

static Centres
learn_afresh (Learner *learner, const Scene *scene, const Appearance *appearance)
{
  Clustering *clustering = &learner->clustering;
  Centres centres;

  fill_histogram (learner, scene, appearance);
  centres = rlx_contest_afresh (clustering);
  rlx_cluster_cost (clustering, &centres);
  add_standouts (learner, scene, appearance, centres.centre, all_below (centres.count),
      clustering->shares, clustering->loss / learner->histogram.total / (float) scene->n_planes);
  if (learner->samples.n_standouts > 0) {
    fill_histogram (learner, scene, appearance);
    rlx_contest_improve (clustering, &centres, FREE_SWITCHING, false);
  }
  return centres;
}

/* Single changes cannot leave every valley, so a picture that has become worse explained, or has
 * not been searched for a while, gets a search from nothing too. */
static bool
wants_search (SearchRecord *search, float cost)
{
  search->least_cost = min_float (search->least_cost, cost);
  return ++search->frames >= SEARCH_FRAMES || cost > search->least_cost + SEARCH_RISE ||
         search->is_pending;
}

/* Returns whether the centres are new ones. Otherwise each is still the class that it was. */
static bool
learn_on (Learner *learner, const Scene *scene, const Appearance *appearance, Centres *centres)
{
  Clustering *clustering = &learner->clustering;
  const Palette *now = &learner->identities.now;
  Verdict verdict;
  bool thorough;
  float cost;

  add_standouts (learner, scene, appearance, now->mean, now->active, learner->classes.share,
      learner->classes.texture);
  fill_histogram (learner, scene, appearance);
  *centres = rlx_palette_centres (now);
  rlx_cluster_follow (clustering, centres);
  cost = rlx_cluster_install (clustering, centres);
  thorough = wants_search (&learner->search, cost);
  verdict = rlx_contest_improve (clustering, centres, learner->waited, thorough);
  if (thorough)
    learner->search = (SearchRecord){ .least_cost = verdict == VERDICT_CHANGE ? FLT_MAX : cost,
      .is_pending = verdict == VERDICT_WAIT };
  learner->waited = verdict == VERDICT_WAIT ? learner->waited + 1 : 0;
  return verdict == VERDICT_CHANGE;
}

static void
set_prices (Clustering *clustering, const Scene *scene, bool of_surfaces)
{
  const float quantum = scene->levels.quantum;
  float noise = 0, rounding = 0;

  for (int plane = 0; plane < scene->n_planes; plane++) {
    const float side = (float) (CELL_SIZE >> finest_scale (plane));

    noise = hypotf (noise, plane_gain (plane) * rlx_noise_of_mean (&scene->noise[plane], side));
    rounding = hypotf (rounding, plane_gain (plane) * quantum);
  }
  clustering->floor = powf (hypotf (FLOOR_SIGMAS * noise, FLOOR_QUANTA * rounding), 2);
  clustering->label_cost = of_surfaces ? SURFACE_LABEL_COST : LEVEL_LABEL_COST;
  clustering->faint = of_surfaces ? fmaxf (FAINT_QUANTA * quantum - FAINT_SIGMAS * noise, 0) : 0;
}

/* Returns whether any id has changed its class. */
static bool
learn_means (Learner *learner, const Request *request, const Appearance *appearance, bool afresh)
{
  const Scene *scene = request->scene;
  const int n_ids = learner->classes.count;
  Identities *identities = &learner->identities;
  Clustering *clustering = &learner->clustering;
  const bool shrunk = (identities->used & ~all_below (n_ids)) != 0;
  bool changed = true;
  Centres centres;

  set_prices (clustering, scene, appearance->of_surfaces);
  clustering->most = n_ids;
  if (afresh) {
    centres = learn_afresh (learner, scene, appearance);
    learner->waited = 0;
    learner->search = (SearchRecord){ .least_cost = rlx_cluster_cost (clustering, &centres) };
  } else {
    changed = learn_on (learner, scene, appearance, &centres);
  }
  identities->used &= all_below (n_ids);
  if (changed)
    rlx_identities_assign (
        identities, &centres, n_ids, scene->n_planes, afresh ? NULL : learner->classes.share);
  else
    rlx_identities_follow (identities, &centres);

  if (request->relearn || shrunk)
    rlx_home_settle (&learner->home, clustering, &identities->now);
  else
    changed |= rlx_home_follow (&learner->home, clustering, identities);
  return changed;
}

/* Bars and surrounds are left out of the learning, but they get an id that the picture has no use
 * for. */
static void
lend_id_to_bars (Classes *classes, const Scene *scene)
{
  const Plane *cells = &scene->picture.at[SCALE_CELL][0];
  const float reach = BARS_QUANTA * scene->levels.quantum;
  const Point black = grey_point (UNITS_BLACK, scene->n_planes);
  const LabelSet spare = all_below (classes->count) & ~classes->active;
  bool wanted = false;
  int id;

  for (int corner = 0; corner < 4; corner++) {
    const int x = corner % 2 * (cells->width - 1), y = corner / 2 * (cells->height - 1);

    wanted |= !plane_row (&scene->validity, y)[x] && plane_row (cells, y)[x] < UNITS_BLACK + reach;
  }
  FOR_EACH (other, classes->active)
    wanted &=
        squared_distance (&black, &classes->mean[other]) > fmaxf (reach * reach, classes->texture);
  if (!wanted || !spare)
    return;
  id = first_of (spare);
  classes->active |= 1u << id;
  classes->mean[id] = black;
  classes->shade[id] = (Shade){ { UNITS_BLACK, UNITS_NEUTRAL, UNITS_NEUTRAL } };
  classes->grain[id] = 1;
  classes->share[id] = classes->own_texture[id] = classes->roughness[id] = 0;
}

static float
least_spacing (const Palette *palette)
{
  float least = FLT_MAX;

  FOR_EACH (id, palette->active)
    least = fminf (least, rlx_palette_spacing (palette, id));
  return least;
}

/* Whether the labels of tiles at rest no longer stand. */
static bool
has_drifted (const Learner *learner)
{
  const Palette *now = &learner->identities.now;
  float drift = 0;

  FOR_EACH (id, now->active) {
    const float moved = sqrtf (squared_distance (&now->mean[id], &learner->painted[id])) +
                        learner->reshaded * fabsf (now->mean[id].plane[0] - UNITS_BLACK);

    drift += learner->classes.share[id] * moved / fmaxf (rlx_palette_spacing (now, id), 1);
  }
  return drift > MEAN_DRIFT;
}

const Classes *
rlx_learner_update (
    Learner *learner, const Request *request, const Appearance *appearance, float reshaded)
{
  const Scene *scene = request->scene;
  const RelaxSettings *settings = request->settings;
  const int count = settings->n_means ? settings->n_means : settings->classes;
  /* A picture whose shading is all new is another picture. */
  const bool afresh =
      request->relearn || scene->cut || reshaded >= 1 || count != learner->classes.count;
  Identities *identities = &learner->identities;
  Classes *classes = &learner->classes;
  const LabelSet was_active = classes->active;
  bool changed = request->relearn;

  if (request->relearn) {
    *identities = (Identities){ 0 };
    *classes = (Classes){ 0 };
  }
  classes->count = count;
  rlx_samples_scatter (&learner->samples, learner->compute, scene, appearance,
      follow_exposure (learner, scene, afresh), least_spacing (&identities->now) * RETAKEN_SHARE,
      afresh || request->restart);
  if (settings->n_means) {
    take_given_means (identities, request);
    fill_histogram (learner, scene, appearance);
  } else {
    changed |= learn_means (learner, request, appearance, afresh);
  }
  rlx_classes_describe (classes, &learner->clustering, identities, request, changed);
  lend_id_to_bars (classes, scene);

  learner->reshaded += reshaded;
  classes->are_new = changed;
  classes->moved = changed || classes->active != was_active || has_drifted (learner);
  if (classes->moved) {
    memcpy (learner->painted, identities->now.mean, sizeof learner->painted);
    learner->reshaded = 0;
  }
  return classes;
}
