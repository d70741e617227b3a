/* SPDX-License-Identifier: MIT */
#include "segment/belief/likelihood.h"

#include <float.h>
#include <math.h>

#include "segment/belief/graph.h"
#include "segment/texture.h"

#define STEPS_PER_SIGMA 16
/* Pixels a side of the patch over which belief propagation pools evidence. Correlated noise is
 * charged at this scale, or its clumps would be taken for regions. */
#define POOLING_SIDE 3.0f
/* Classes mostly share their texture, which puts a boundary near halfway between two means, where
 * a person would draw it. With all of its own, a broad class swallows the rim of a narrow one. */
#define OWN_TEXTURE_SHARE 0.2f
/* A chroma sample serves this many pixels, and must not be counted that many times. */
#define PIXELS_PER_CHROMA 4
/* On an edge it is also a blend of two classes. A sigma of at least this share of the way between
 * classes keeps such a strip from being taken for a third. */
#define CHROMA_BLEND 0.4f

/* Texture is correlated, so sites are not independent witnesses to a surface. The variance of the
 * classes' texture counts this many times in grey, and more with the root of the planes. */
#define CLASS_TEMPERING 1.15f
/* The square of the texture around a pixel counts this many times, but for no more than this many
 * of the classes': dense print is as busy as any texture, and only its contrast tells it apart. */
#define LOCAL_TEMPERING 20
#define MOST_LOCAL 6
/* A coarse site on a slope is a blend, with a sigma of this many times its distance from the nearer
 * side. That counts from this many times the classes' roughness. */
#define SLOPE_SIGMAS 2
#define USUAL_SLOPES 2

/* The rest have one value in noise and one in texture, and are halfway where the variance of the
 * texture is this share of the noise's. The scene's noise includes the finest texture, and pure
 * noise leaves the classes next to none. */
#define HALF_TEXTURED 0.15f
/* Of a block's 256 sites. Noise takes many rounds to clear, a few sites at a time; in texture the
 * last few changes only trade one fair answer for another. */
#define SETTLED_IN_NOISE 3
#define SETTLED_IN_TEXTURE 16
/* In noise, pixels know better than the coarse map. */
#define COARSE_LEAD_IN_TEXTURE (2 * FULL_SUPPORT)
/* What the last frame's label gains, in scores. The first stops a pixel between two classes from
 * dithering. The last also outweighs what the coarse map gets from a picture that slides under its
 * grid. */
#define HOLD_IN_NOISE 4
#define HOLD_IN_TEXTURE 16
#define HOLD_IN_MOTION 64

/* A class lies between two others if the way through it is no longer than this, over the straight
 * one. Its halo is steeper than this many times its roughness, and than this many sigmas
 * of noise. */
#define HALO_DETOUR 1.15f
#define HALO_SLOPES 1.75f
#define HALO_SIGMAS 1.5f
/* Sigmas from it to each of the two. Nearer, noise on a sharp boundary passes for a slope. */
#define HALO_CLEARANCE 6
#define CLEARLY_BEATEN 0.6f /* of the way to the next class */

typedef struct {
  float between[RELAX_MAX_CLASSES][RELAX_MAX_CLASSES];
  float least, most; /* zero for a single class */
} Spacing;

static float
square (float value)
{
  return value * value;
}

static float
mix (float from, float to, float share)
{
  return from + share * (to - from);
}

static void
measure_spacing (const Classes *classes, Spacing *spacing)
{
  spacing->least = is_contested (classes->active) ? FLT_MAX : 0;
  spacing->most = 0;
  FOR_EACH (a, classes->active) {
    FOR_EACH (b, classes->active & ~(1u << a)) {
      const float distance = sqrtf (squared_distance (&classes->mean[a], &classes->mean[b]));

      spacing->between[a][b] = distance;
      spacing->least = min_float (spacing->least, distance);
      spacing->most = max_float (spacing->most, distance);
    }
  }
}

/* A coarse site stands for side * side pixels, and its edges for `side` of theirs. */
static float
noise_variance (const Scene *scene, int plane, float side)
{
  const Noise noise = rlx_noise_without_texture (&scene->noise[plane]);
  const float pooled = fmaxf (POOLING_SIDE, side);

  return square (rlx_noise_white (&noise, plane ? pooled / 2 : pooled)) *
         (plane ? PIXELS_PER_CHROMA : 1) / side;
}

/* Of a pixel, with the class's own grain and texture. */
static float
own_variance (const Classes *classes, const Scene *scene, int id, float tempering)
{
  const float pooled = noise_variance (scene, 0, 1), fine = square (scene->noise[0].white[0]);
  const float grain = classes->grain[id];
  /* Grain speaks only for the finest scale, and the coarser ones already show part of an excess. */
  const float noise =
      grain < 1 ? pooled - (1 - grain) * fminf (fine, pooled) : fmaxf (pooled, grain * fine);

  return noise + tempering * mix (classes->texture, classes->own_texture[id], OWN_TEXTURE_SHARE);
}

static void
set_plane (Likelihood *likelihood, int plane, int id, const Point *mean, float variance)
{
  likelihood->mean[plane][id] =
      (int16_t) clamp_float (mean->plane[plane] / plane_gain (plane) + 0.5f, 0, UNITS_MAX);
  /* The limit keeps a squared step, with its linear tail, within 15 bits. */
  likelihood->steps_per_unit[plane][id] =
      (uint16_t) fminf (65536 * STEPS_PER_SIGMA / sqrtf (variance) + 0.5f, INT16_MAX);
}

static void
set_classes (
    Likelihood *likelihood, const Labelling *labelling, const Spacing *spacing, bool coarse)
{
  const Scene *scene = labelling->request->scene;
  const Classes *classes = labelling->classes;
  const double p_e = labelling->request->settings->p_e;
  const float score_per_nat = FULL_SUPPORT / (float) log ((1 - p_e) / p_e);
  const float side = coarse ? (float) (1 << labelling->appearance->coarse_scale) : 1;
  const float tempering = labelling->appearance->of_surfaces
                              ? CLASS_TEMPERING * sqrtf ((float) scene->n_planes)
                              : 1 / side;
  const float noise = noise_variance (scene, 0, side), texture = tempering * classes->texture;
  /* Steps are lengthened, and weigh more, until the squares reach most of the way across the
   * classes; but the nearest two stay many steps apart. */
  const float longest =
      fminf (spacing->most * STEPS_PER_SIGMA / (1.5f * FURTHEST_STEP), spacing->least);
  const float stretch = fmaxf (square (longest) / (noise + texture), 1);

  likelihood->weighing = (Weighing){
    .unit = 65536 * score_per_nat / (2 * square (STEPS_PER_SIGMA)) * stretch * (noise + texture),
    .noise = noise / square (SIGMA_ONE),
    .texture = texture,
  };
  FOR_EACH (id, classes->active) {
    const float variance = coarse ? noise + texture : own_variance (classes, scene, id, tempering);

    /* Against the common variance, so that classes which share it round alike. */
    likelihood->handicap[id] =
        (int16_t) lrintf (score_per_nat * logf (variance / (noise + texture)) / 2);
    set_plane (likelihood, 0, id, &classes->mean[id], stretch * variance);
    for (int plane = 1; plane < scene->n_planes; plane++) {
      const float own = noise_variance (scene, plane, side) + texture / square (CHROMA_GAIN);
      const float blend = coarse ? 0 : square (CHROMA_BLEND * spacing->least / CHROMA_GAIN);

      set_plane (likelihood, plane, id, &classes->mean[id], stretch * fmaxf (own, blend));
    }
  }
}

static void
find_extents (Likelihood *likelihood)
{
  FOR_EACH (id, likelihood->active) {
    const float mean = likelihood->mean[0][id];

    likelihood->lowest[id] = -FLT_MAX;
    likelihood->highest[id] = FLT_MAX;
    FOR_EACH (other, likelihood->n_planes == 1 ? likelihood->active : 0) {
      const float limit = mix (mean, likelihood->mean[0][other], CLEARLY_BEATEN);

      if (limit < mean)
        likelihood->lowest[id] = max_float (likelihood->lowest[id], limit);
      else if (limit > mean)
        likelihood->highest[id] = min_float (likelihood->highest[id], limit);
    }
  }
}

static void
find_halos (Likelihood *likelihood, const Classes *classes, const Spacing *spacing, float noise)
{
  FOR_EACH (id, classes->active) {
    const float steepest = max_float (HALO_SLOPES * classes->roughness[id], HALO_SIGMAS * noise);
    const LabelSet others = classes->active & ~(1u << id);
    const float *from_id = spacing->between[id];

    likelihood->steepest[id] = (int16_t) min_float (steepest, UNITS_MAX);
    FOR_EACH (a, others) {
      FOR_EACH (c, others & ~all_below (a + 1)) {
        const float across = spacing->between[a][c];

        if (from_id[a] + from_id[c] < HALO_DETOUR * across &&
            max_float (from_id[a], from_id[c]) < across &&
            min_float (from_id[a], from_id[c]) > max_float (steepest, HALO_CLEARANCE * noise)) {
          likelihood->opposite[id][a] |= 1u << c;
          likelihood->has_halos = true;
        }
      }
    }
  }
}

static void
weigh_slopes (Weighing *weighing, const Classes *classes)
{
  weighing->local = square (SLOPE_SIGMAS);
  weighing->most_local = FLT_MAX;
  FOR_EACH (id, classes->active)
    weighing->usual +=
        USUAL_SLOPES * classes->roughness[id] / (float) count_members (classes->active);
}

void
rlx_likelihood_init (Likelihood *likelihood, const Labelling *labelling, bool coarse)
{
  const Scene *scene = labelling->request->scene;
  const Classes *classes = labelling->classes;
  const float textured =
      square (classes->texture) /
      (square (classes->texture) + square (HALF_TEXTURED * noise_variance (scene, 0, 1)));
  /* Levels are measurements: nothing but noise may move a pixel out of its range. */
  const float smoothing = labelling->appearance->of_surfaces ? textured : 0;
  const float hold = mix (HOLD_IN_NOISE,
      mix (HOLD_IN_TEXTURE, HOLD_IN_MOTION, labelling->appearance->unrest), smoothing);
  Spacing spacing;

  *likelihood = (Likelihood){
    .n_planes = scene->n_planes,
    .active = classes->active,
    .hold = labelling->request->restart || classes->are_new ? 0 : (uint8_t) hold,
    .coarse_lead = (uint16_t) (smoothing * COARSE_LEAD_IN_TEXTURE),
    .is_textured = textured > 0.5f,
    .settled_changes = (int) mix (SETTLED_IN_NOISE, SETTLED_IN_TEXTURE, coarse ? 0 : textured),
  };
  measure_spacing (classes, &spacing);
  set_classes (likelihood, labelling, &spacing, coarse);
  find_extents (likelihood);
  if (labelling->appearance->of_surfaces && coarse) {
    weigh_slopes (&likelihood->weighing, classes);
  } else if (smoothing > 0) {
    likelihood->weighing.local = smoothing * LOCAL_TEMPERING;
    likelihood->weighing.most_local = MOST_LOCAL * classes->texture;
    likelihood->weighing.usual_in_noise = rlx_texture_of_noise (scene) / SIGMA_ONE;
  }
  if (labelling->appearance->of_surfaces && !coarse)
    find_halos (likelihood, classes, &spacing, sqrtf (noise_variance (scene, 0, 1)));
}
