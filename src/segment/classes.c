#include "segment/classes.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "segment/exposure.h"
#include "segment/identity.h"

/* Two classes are at least this many sigmas of noise apart, which is as near as belief propagation
 * can separate, and this many working units, so that rounding makes none. */
#define LEAST_GAP_SIGMAS 0.4f
#define LEAST_GAP (3.0f * UNITS_PER_LEVEL)

/* In shares of the way to the nearest class: a mean stays put while the picture's is within the
 * slack, and tiles at rest keep their labels until it has moved by the drift. */
#define MEAN_SLACK 0.04f
#define MEAN_DRIFT 0.03f
/* Likewise for variances, in shares of their size. */
#define VARIANCE_SLACK 0.15f
/* A class has its own noise only if that is clearly so, as a faint bias between classes grows into
 * false regions. The log of its ratio to the frame's must pass a margin for chance, which is this
 * over the root of its samples, and one for edges. */
#define GRAIN_CHANCE 2.5f
#define GRAIN_MARGIN 0.25f

struct Learner {
  Classes classes;
  Identities identities;
  Point painted[RELAX_MAX_CLASSES]; /* the means when every tile was last labelled */
  Rect picture;
  Levels levels;

  Samples samples;
  ExposureMeter meter;
  Histogram histogram;
  Assignment assignment;
};

Learner *
rlx_learner_new (Arena *arena, const Frame *frame, int n_classes)
{
  Learner *learner = rlx_arena_alloc (arena, 1, sizeof *learner);

  (void) frame;
  if (learner)
    learner->classes.count = learner->identities.count = n_classes;
  return learner;
}

static Point
point_from_shade (const Shade *shade, int n_planes)
{
  Point point = { { 0 } };

  for (int plane = 0; plane < n_planes; plane++)
    point.plane[plane] = shade->plane[plane] * plane_gain (plane);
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
  identities->active = identities->used = 0;
  for (int id = 0; id < identities->count; id++) {
    const float share = ((float) id + 0.5f) / (float) identities->count;

    identities->mean[id] = grey_point (UNITS_BLACK + share * (UNITS_WHITE - UNITS_BLACK), n_planes);
  }
}

/* Samples the frame, and moves the classes with any change of exposure or of the window on 16-bit
 * input. */
static void
take_samples (Learner *learner, const Request *request)
{
  const Frame *frame = request->frame;
  const Levels *from = &learner->levels, *to = &frame->levels;
  const bool reframed = memcmp (&learner->picture, &frame->picture, sizeof (Rect)) != 0;
  Exposure exposure;

  rlx_samples_take (&learner->samples, frame, request->restart || reframed);
  exposure = rlx_exposure_measure (&learner->meter, &learner->samples);
  if (!request->restart && (from->gain != to->gain || from->offset != to->offset))
    exposure =
        (Exposure){ to->gain / from->gain, to->offset - from->offset * to->gain / from->gain };
  FOR_EACH (id, learner->identities.used) {
    float *luma = &learner->identities.mean[id].plane[0];

    *luma = exposure.offset + exposure.gain * *luma;
  }
  learner->levels = frame->levels;
  learner->picture = frame->picture;
}

static void
take_given_means (Identities *identities, const Request *request)
{
  const Frame *frame = request->frame;

  for (int id = 0; id < identities->count; id++) {
    const RelaxMean *mean = &request->settings->means[id];
    Shade shade = {
      { clamp_float (frame->levels.offset + frame->levels.gain * (float) mean->grey, 0, UNITS_MAX),
          UNITS_NEUTRAL, UNITS_NEUTRAL }
    };

    if (mean->is_color)
      rlx_units_from_color (&frame->levels, mean->color, shade.plane);
    identities->mean[id] = point_from_shade (&shade, frame->n_planes);
    identities->active |= 1u << id;
  }
}

static Centres
active_centres (const Identities *identities, int *ids)
{
  Centres centres = { 0 };

  FOR_EACH (id, identities->active) {
    ids[centres.count] = id;
    centres.centre[centres.count++] = identities->mean[id];
  }
  return centres;
}

/* Moves `mean` until it is within `slack` of `target`. */
static void
follow_mean (Point *mean, const Point *target, float slack)
{
  const float distance = sqrtf (squared_distance (mean, target));

  for (int plane = 0; plane < MAX_PLANES && distance > slack; plane++)
    mean->plane[plane] += (target->plane[plane] - mean->plane[plane]) * (1 - slack / distance);
}

/* A dormant class moves with the nearest one that lasts, so a fade leaves their order as it was. */
static void
carry_dormant (Identities *now, const Identities *before)
{
  const LabelSet lasting = now->active & before->active;

  FOR_EACH (id, lasting ? now->used & ~now->active : 0) {
    int guide = first_of (lasting);

    FOR_EACH (other, lasting) {
      if (squared_distance (&before->mean[id], &before->mean[other]) <
          squared_distance (&before->mean[id], &before->mean[guide]))
        guide = other;
    }
    for (int plane = 0; plane < MAX_PLANES; plane++)
      now->mean[id].plane[plane] +=
          now->mean[guide].plane[plane] - before->mean[guide].plane[plane];
  }
}

static float
spacing_at (const Clustering *clustering, const Centres *centres, int index)
{
  return centres->count > 1 ? sqrtf (rlx_centre_clearance (centres, index))
                            : 4 * clustering->least_gap;
}

/* Returns whether the classes were found anew. */
static bool
learn_means (Identities *identities, const Clustering *clustering, bool thorough)
{
  const Identities before = *identities;
  int ids[RELAX_MAX_CLASSES];
  Centres centres = active_centres (identities, ids);
  const bool anew = rlx_cluster_fit (clustering, &centres, thorough);

  if (anew)
    rlx_identities_match (identities, &centres, ids);
  identities->active = 0;
  for (int i = 0; i < centres.count; i++) {
    follow_mean (&identities->mean[ids[i]], &centres.centre[i],
        anew ? 0 : MEAN_SLACK * spacing_at (clustering, &centres, i));
    identities->active |= 1u << ids[i];
  }
  identities->used |= identities->active;
  carry_dormant (identities, &before);
  return anew;
}

static void
follow_variance (float *variance, float target, bool anew)
{
  *variance =
      anew ? target
           : clamp_float (*variance, target * (1 - VARIANCE_SLACK), target * (1 + VARIANCE_SLACK));
}

/* Classes share their texture, which puts boundaries halfway between means as a person would, but
 * each has its own noise. */
static void
learn_variances (Classes *classes, const Clustering *clustering, const Centres *centres,
    const int *ids, bool anew)
{
  const float n_planes = (float) clustering->histogram->n_planes;
  Cluster clusters[RELAX_MAX_CLASSES];
  float weight = 0, texture = 0, grain = FLT_MIN;

  rlx_cluster_describe (clustering, centres, clusters);
  for (int i = 0; i < centres->count; i++) {
    weight += clusters[i].weight;
    texture += clusters[i].weight * clusters[i].texture;
    grain += clusters[i].count * clusters[i].grain / (float) clustering->histogram->n_samples;
  }
  follow_variance (&classes->texture, texture / weight / n_planes, anew);
  for (int i = 0; i < centres->count; i++) {
    const float ratio = clamp_float (clusters[i].grain / grain, LEAST_GRAIN, 1 / LEAST_GRAIN);
    const float margin = GRAIN_MARGIN + GRAIN_CHANCE / sqrtf (clusters[i].count + 1);
    const float belief = clamp_float (fabsf (logf (ratio)) / margin - 1, 0, 1);

    classes->grain[ids[i]] = 1 + belief * (ratio - 1);
    classes->own_texture[ids[i]] = clusters[i].texture / n_planes;
  }
}

/* Black bars are left out of the learning, but they get an id that the picture has no use for. */
static void
lend_id_to_bars (
    Classes *classes, const Identities *identities, const Frame *frame, float least_gap)
{
  const Rect *picture = &frame->picture;
  const int x = picture->x > 0 ? 0 : frame->width - 1, y = picture->y > 0 ? 0 : frame->height - 1;
  const LabelSet spare = (UINT32_MAX >> (32 - identities->count)) & ~identities->active;
  const float reach = fmaxf (least_gap * least_gap, classes->texture);
  Point bars;
  int id;

  if (!spare || (picture->width == frame->width && picture->height == frame->height))
    return;
  bars = grey_point (plane_row (&frame->cells[0], y / CELL_SIZE)[x / CELL_SIZE], frame->n_planes);
  FOR_EACH (other, identities->active) {
    if (squared_distance (&bars, &identities->mean[other]) < reach)
      return;
  }
  id = first_of (spare);
  classes->active |= 1u << id;
  classes->shade[id] = shade_from_point (&bars, frame->n_planes);
  classes->grain[id] = 1;
  classes->own_texture[id] = 0;
}

const Classes *
rlx_learner_update (Learner *learner, const Request *request)
{
  const Frame *frame = request->frame;
  const LabelSet was_active = learner->classes.active;
  const Clustering clustering = {
    .histogram = &learner->histogram,
    .kernels = ISA_KERNELS (rlx_cluster_kernels, frame->isa),
    .assignment = &learner->assignment,
    .most = learner->classes.count,
    .least_gap = fmaxf (LEAST_GAP_SIGMAS * rlx_noise_sigma (&frame->noise[0]), LEAST_GAP),
  };
  Identities *identities = &learner->identities;
  Classes *classes = &learner->classes;
  int ids[RELAX_MAX_CLASSES];
  Centres centres;

  if (request->restart)
    forget (identities, frame->n_planes);
  take_samples (learner, request);
  rlx_histogram_fill (&learner->histogram, &learner->samples, frame->n_planes, classes->count);

  classes->renamed = request->restart;
  if (request->settings->n_means)
    take_given_means (identities, request);
  else
    classes->renamed |= learn_means (identities, &clustering, request->restart || frame->cut);
  centres = active_centres (identities, ids);
  learn_variances (classes, &clustering, &centres, ids, classes->renamed);

  classes->active = identities->active;
  for (int id = 0; id < classes->count; id++)
    classes->shade[id] = shade_from_point (&identities->mean[id], frame->n_planes);
  lend_id_to_bars (classes, identities, frame, clustering.least_gap);

  classes->moved = classes->renamed || classes->active != was_active;
  for (int i = 0; i < centres.count; i++) {
    classes->moved |= sqrtf (squared_distance (&centres.centre[i], &learner->painted[ids[i]])) >
                      MEAN_DRIFT * spacing_at (&clustering, &centres, i);
  }
  if (classes->moved)
    memcpy (learner->painted, identities->mean, sizeof learner->painted);
  return classes;
}
