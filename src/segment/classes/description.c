/* SPDX-License-Identifier: MIT */
#include "segment/classes/description.h"

#include <float.h>
#include <math.h>

#include "segment/shading/boost.h"

/* A measure stays put while the picture's is within this share of it. */
#define VARIANCE_SLACK 0.15f
#define LIGHT_SLACK 0.01f
/* No sample adds more than this many variances of the picture to a class's texture. */
#define MOST_TEXTURE 4.0f
/* A class has its own noise only if that is clearly so, as a faint bias between classes grows into
 * false regions. The log of its ratio to the frame's must pass a margin for chance, which is this
 * over the root of its samples, and one for edges. */
#define GRAIN_CHANCE 3.0f
#define GRAIN_MARGIN 0.25f
/* From half the frame's sigma to three times it. */
#define LEAST_CLASS_GRAIN 0.25f
#define MOST_CLASS_GRAIN 9.0f

/* What a class's bins add up to. */
typedef struct {
  float weight, texture;
  float count, grain, smoothness, light;
} ClassSums;

static void
add_bin (ClassSums *sums, const Histogram *histogram, int bin, float distance)
{
  sums->weight += histogram->weight[bin];
  sums->texture += histogram->weight[bin] *
                   min_float (distance - histogram->noise[bin], MOST_TEXTURE * histogram->variance);
  sums->count += histogram->count[bin];
  sums->grain += histogram->grain[bin];
  sums->smoothness += histogram->smoothness[bin];
  sums->light += histogram->light[bin];
}

static float
steadied (float kept, float measured, float slack)
{
  return clamp_float (kept, measured * (1 - slack), measured * (1 + slack));
}

static float
texture_of (const ClassSums *sums, int n_planes)
{
  return max_float (sums->texture, 0) / max_float (sums->weight, FLT_MIN) / (float) n_planes;
}

static float
own_grain (const ClassSums *sums, float usual)
{
  const float ratio = clamp_float (
      sums->grain / max_float (sums->count * usual, FLT_MIN), LEAST_CLASS_GRAIN, MOST_CLASS_GRAIN);
  const float margin = GRAIN_MARGIN + GRAIN_CHANCE / sqrtf (sums->count + 1);

  return 1 + clamp_float (fabsf (logf (ratio)) / margin - 1, 0, 1) * (ratio - 1);
}

static Shade
shade_of (const Point *mean, float light, int n_planes)
{
  Shade shade = { { 0, UNITS_NEUTRAL, UNITS_NEUTRAL } };

  for (int plane = 0; plane < n_planes; plane++)
    shade.plane[plane] = flatten (mean->plane[plane] / plane_gain (plane), plane, light);
  return shade;
}

void
rlx_classes_describe (Classes *classes, Clustering *clustering, const Identities *identities,
    const Request *request, bool anew)
{
  const Histogram *histogram = clustering->histogram;
  const Centres centres = rlx_palette_centres (&identities->now);
  const int n_planes = histogram->n_planes;
  const float slack = anew ? 0 : VARIANCE_SLACK;
  ClassSums each[RELAX_MAX_CLASSES] = { { 0 } }, all = { 0 }, *sums = each;
  float usual_grain;

  rlx_cluster_cost (clustering, &centres);
  for (int bin = 0; bin < histogram->n_bins; bin++) {
    const float distance = clustering->assignment.nearest[bin];

    add_bin (&each[clustering->assignment.centre[bin]], histogram, bin, distance);
    add_bin (&all, histogram, bin, distance);
  }
  /* A sigma that is given holds for the classes on average. So does an estimate of correlated
   * noise, which has little grain. */
  usual_grain = fminf (all.grain / histogram->total, request->settings->sigma > 0 ? FLT_MAX : 1);
  classes->texture = steadied (classes->texture, texture_of (&all, n_planes), slack);
  classes->active = identities->now.active;
  FOR_EACH (id, classes->active) {
    const bool is_seen = sums->count > 0;

    classes->mean[id] = identities->now.mean[id];
    classes->share[id] = sums->count / histogram->total;
    classes->grain[id] = is_seen ? own_grain (sums, usual_grain) : 1;
    classes->own_texture[id] =
        steadied (classes->own_texture[id], texture_of (sums, n_planes), slack);
    classes->roughness[id] =
        steadied (classes->roughness[id], is_seen ? sums->count / sums->smoothness : 0, slack);
    classes->light[id] = steadied (
        classes->light[id], is_seen ? sums->light / sums->count : 1, anew ? 0 : LIGHT_SLACK);
    classes->shade[id] = shade_of (&classes->mean[id], classes->light[id], n_planes);
    sums++;
  }
  /* A dormant class looks as it last did, and one that has never been is black. */
  FOR_EACH (id, all_below (classes->count) & ~classes->active) {
    const Point mean = has_member (identities->used, id) ? identities->last_seen[id]
                                                         : grey_point (UNITS_BLACK, n_planes);

    classes->shade[id] =
        shade_of (&mean, classes->light[id] > 0 ? classes->light[id] : 1, n_planes);
  }
}
