/* SPDX-License-Identifier: MIT */
#include "segment/classes/classes.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "segment/classes/identity.h"

/* Two classes are at least this many sigmas of noise apart, which is as near as belief propagation
 * can separate, and this many quanta, so that rounding makes none. */
#define LEAST_GAP_SIGMAS 0.4f
#define LEAST_GAP 3.0f

/* Bars nearer than this many such gaps to a class belong to it. One cell gives their shade. */
#define BARS_GAPS 3

/* The picture has faded below this share of its highest contrast, which is remembered for a few
 * hundred frames. */
#define FADED_CONTRAST 0.7f
#define CONTRAST_MEMORY 0.998f
/* A change of classes that is not urgent must look worthwhile for this many frames in a row. */
#define PATIENCE_FRAMES 10
/* Tiles at rest keep their labels until the means, weighted by area, have moved this share of the
 * way to the next. */
#define MEAN_DRIFT 0.03f
/* A variance stays put while the picture's is within this share of it. */
#define VARIANCE_SLACK 0.15f
/* A class has its own noise only if that is clearly so, as a faint bias between classes grows into
 * false regions. The log of its ratio to the frame's must pass a margin for chance, which is this
 * over the root of its samples, and one for edges. */
#define GRAIN_CHANCE 3.0f
#define GRAIN_MARGIN 0.25f
/* From half the frame's sigma to three times it. */
#define LEAST_CLASS_GRAIN 0.25f
#define MOST_CLASS_GRAIN 9.0f

struct Learner {
  const Compute *compute;
  Classes classes;
  Identities identities;
  Point painted[RELAX_MAX_CLASSES]; /* the means when every tile was last labelled */
  Rect picture;
  float peak_contrast; /* in the input's own sample values */
  int frames_deferred; /* in a row */

  Samples samples;
  Histogram histogram;
  Assignment assignment;
};

Learner *
rlx_learner_new (Arena *arena, const Compute *compute, int n_classes)
{
  Learner *learner = rlx_arena_alloc (arena, 1, sizeof *learner);

  if (learner) {
    learner->compute = compute;
    learner->classes.count = learner->identities.count = n_classes;
  }
  return learner;
}

static Point
point_from_shade (const Shade *shade, int n_planes)
{
  Point point;

  for (int plane = 0; plane < MAX_PLANES; plane++)
    point.plane[plane] = plane < n_planes ? shade->plane[plane] * plane_gain (plane) : 0;
  return point;
}

static Shade
shade_from_point (const Point *point, int n_planes)
{
  Shade shade;

  for (int plane = 0; plane < MAX_PLANES; plane++)
    shade.plane[plane] = plane < n_planes
                             ? clamp_float (point->plane[plane] / plane_gain (plane), 0, UNITS_MAX)
                             : UNITS_NEUTRAL;
  return shade;
}

static Point
grey_point (float units, int n_planes)
{
  return point_from_shade (&(Shade){ { units, UNITS_NEUTRAL, UNITS_NEUTRAL } }, n_planes);
}

/* Ids that have never been used remember an even spread, so classes start out dark to bright. */
static void
forget (Identities *identities, int n_planes)
{
  *identities = (Identities){ .count = identities->count };
  for (int id = 0; id < identities->count; id++) {
    const float share = ((float) id + 0.5f) / (float) identities->count;

    identities->mean[id] = identities->home[id] =
        grey_point (UNITS_BLACK + share * (UNITS_WHITE - UNITS_BLACK), n_planes);
  }
}

/* Samples the frame, and moves the classes with any change of exposure or of the window on 16-bit
 * input. */
static void
take_samples (Learner *learner, const Request *request)
{
  const Scene *scene = request->scene;
  const bool reframed = memcmp (&learner->picture, &scene->bounds, sizeof (Rect)) != 0;
  const float contrast = scene->contrast[0] / scene->levels.gain;

  rlx_samples_take (&learner->samples, learner->compute, scene,
      request->relearn || reframed || scene->moves || exposure_changes (scene->exposure));
  learner->peak_contrast =
      request->relearn ? contrast : fmaxf (learner->peak_contrast * CONTRAST_MEMORY, contrast);
  learner->identities.faded = contrast < FADED_CONTRAST * learner->peak_contrast;
  rlx_identities_expose (&learner->identities, scene->exposure);
  for (int id = 0; id < learner->classes.count; id++)
    learner->painted[id].plane[0] = exposure_apply (scene->exposure, learner->painted[id].plane[0]);
  learner->picture = scene->bounds;
}

static void
take_given_means (Identities *identities, const Request *request)
{
  const Scene *scene = request->scene;

  for (int id = 0; id < identities->count; id++) {
    const RelaxMean *mean = &request->settings->means[id];
    Shade shade = { { clamp_float (
                          levels_to_units (&scene->levels, (float) mean->grey), 0, UNITS_MAX),
        UNITS_NEUTRAL, UNITS_NEUTRAL } };

    if (mean->is_color)
      rlx_units_from_color (&scene->levels, mean->color, shade.plane);
    identities->mean[id] = point_from_shade (&shade, scene->n_planes);
    identities->active |= 1u << id;
  }
}

/* Returns whether the classes were found anew. */
static bool
learn_means (Learner *learner, const Clustering *clustering, bool thorough)
{
  const bool waited = learner->frames_deferred >= PATIENCE_FRAMES || learner->identities.washed_out;
  Centres centres = rlx_identities_centres (&learner->identities);
  const Fit fit = rlx_cluster_fit (clustering, &centres,
      thorough ? SEARCH_THOROUGH
      : waited ? SEARCH_WORTHWHILE
               : SEARCH_URGENT);

  learner->frames_deferred = fit.deferred ? learner->frames_deferred + 1 : 0;
  return rlx_identities_update (&learner->identities, &centres, fit.changed, clustering->least_gap);
}

static void
follow_variance (float *variance, float target, bool anew)
{
  *variance =
      anew ? target
           : clamp_float (*variance, target * (1 - VARIANCE_SLACK), target * (1 + VARIANCE_SLACK));
}

static void
learn_variances (Classes *classes, const Clustering *clustering, const Identities *identities,
    bool sigma_is_given, bool anew)
{
  const Centres centres = rlx_identities_centres (identities);
  const float n_planes = (float) clustering->histogram->n_planes;
  Cluster clusters[RELAX_MAX_CLASSES];
  const Cluster *cluster;
  float weight = 0, texture = 0, grain = FLT_MIN;

  rlx_cluster_describe (clustering, &centres, clusters);
  for (cluster = clusters; cluster < clusters + centres.count; cluster++) {
    weight += cluster->weight;
    texture += cluster->weight * cluster->texture;
    grain += cluster->count * cluster->grain / (float) clustering->histogram->n_samples;
  }
  follow_variance (&classes->texture, texture / weight / n_planes, anew);

  cluster = clusters;
  FOR_EACH (id, identities->active) {
    /* A sigma that is given holds for the classes on average. So does an estimate of correlated
     * noise, which has little grain. */
    const float ratio = clamp_float (cluster->grain / (sigma_is_given ? grain : fminf (grain, 1)),
        LEAST_CLASS_GRAIN, MOST_CLASS_GRAIN);
    const float margin = GRAIN_MARGIN + GRAIN_CHANCE / sqrtf (cluster->count + 1);
    const float belief = clamp_float (fabsf (logf (ratio)) / margin - 1, 0, 1);

    classes->share[id] = cluster->count / (float) clustering->histogram->n_samples;
    classes->grain[id] = 1 + belief * (ratio - 1);
    follow_variance (&classes->own_texture[id], cluster->texture / n_planes, anew);
    cluster++;
  }
}

/* Black bars are left out of the learning, but they get an id that the picture has no use for. */
static void
lend_id_to_bars (
    Classes *classes, const Identities *identities, const Scene *scene, float least_gap)
{
  const Rect *picture = &scene->bounds;
  const int x = picture->x > 0 ? 0 : scene->width - 1, y = picture->y > 0 ? 0 : scene->height - 1;
  const int16_t *cell =
      plane_row (&scene->picture.at[SCALE_CELL][0], y / CELL_SIZE) + x / CELL_SIZE;
  const LabelSet spare = all_below (identities->count) & ~identities->active;
  const float reach = fmaxf (BARS_GAPS * BARS_GAPS * least_gap * least_gap, classes->texture);
  Point bars;
  int id;

  if (!spare || (picture->width == scene->width && picture->height == scene->height))
    return;
  bars = grey_point (*cell, scene->n_planes);
  FOR_EACH (other, identities->active) {
    if (squared_distance (&bars, &identities->mean[other]) < reach)
      return;
  }
  id = first_of (spare);
  classes->active |= 1u << id;
  classes->shade[id] = shade_from_point (&bars, scene->n_planes);
  classes->grain[id] = 1;
  classes->own_texture[id] = 0;
}

/* Finds the least spacing, and whether the labels of tiles at rest still stand. */
static void
measure_drift (Learner *learner, bool changed)
{
  const Identities *identities = &learner->identities;
  Classes *classes = &learner->classes;
  float mean_drift = 0;

  classes->least_spacing = is_contested (identities->active) ? FLT_MAX : 0;
  FOR_EACH (id, identities->active) {
    const float spacing = rlx_identities_spacing (identities, id);
    const float drift = sqrtf (squared_distance (&identities->mean[id], &learner->painted[id]));

    classes->least_spacing = fminf (classes->least_spacing, spacing);
    mean_drift += classes->share[id] * drift / fmaxf (spacing, 1);
  }
  classes->moved = changed || mean_drift > MEAN_DRIFT;
  if (classes->moved)
    memcpy (learner->painted, identities->mean, sizeof learner->painted);
}

const Classes *
rlx_learner_update (Learner *learner, const Request *request)
{
  const Scene *scene = request->scene;
  const LabelSet was_active = learner->classes.active;
  Clustering clustering = {
    .histogram = &learner->histogram,
    .kernels = ISA_KERNELS (rlx_cluster_kernels, learner->compute->isa),
    .assignment = &learner->assignment,
    .most = learner->classes.count,
    .least_gap = fmaxf (
        LEAST_GAP_SIGMAS * rlx_noise_sigma (&scene->noise[0]), LEAST_GAP * scene->levels.quantum),
  };
  Identities *identities = &learner->identities;
  Classes *classes = &learner->classes;
  bool anew = request->relearn;

  if (request->relearn)
    forget (identities, scene->n_planes);
  take_samples (learner, request);
  rlx_histogram_fill (&learner->histogram, &learner->samples, scene->n_planes, classes->count);

  if (request->settings->n_means)
    take_given_means (identities, request);
  else
    anew |= learn_means (learner, &clustering, request->relearn || scene->cut);
  learn_variances (classes, &clustering, identities, request->settings->sigma > 0, anew);

  classes->active = identities->active;
  for (int id = 0; id < classes->count; id++)
    classes->shade[id] = shade_from_point (&identities->mean[id], scene->n_planes);
  lend_id_to_bars (classes, identities, scene, clustering.least_gap);

  measure_drift (learner, anew || classes->active != was_active);
  return classes;
}
