/* SPDX-License-Identifier: MIT */
#include "segment/belief/likelihood.h"

#include <math.h>

#include "segment/belief/window.h"

/* Pixels a side of the patch over which belief propagation pools evidence. Correlated noise is
 * charged at this scale, or its clumps would be taken for regions. */
#define POOLING_SIDE 3.0f
/* Of a run's 256 pixels. Noise takes many rounds to clear, a few pixels at a time; in texture the
 * last few changes only trade one fair answer for another. */
#define SETTLED_IN_NOISE 3
#define SETTLED_IN_TEXTURE 16
/* Classes mostly share their texture, which puts a boundary near halfway between two means, where
 * a person would draw it. With all of its own, a broad class swallows the rim of a narrow one. */
#define OWN_TEXTURE_SHARE 0.15f
/* A chroma sample serves this many pixels, and must not be counted that many times. */
#define PIXELS_PER_CHROMA 4
/* On an edge it is also a blend of two classes. A sigma of at least this share of the way between
 * classes keeps such a strip from being taken for a third. */
#define CHROMA_BLEND 0.4f

static uint16_t
to_u16 (float value)
{
  return (uint16_t) clamp_float (value + 0.5f, 0, UINT16_MAX);
}

static float
noise_variance (const Scene *scene, int plane)
{
  const Noise noise = rlx_noise_without_texture (&scene->noise[plane]);
  const float sigma = rlx_noise_white (&noise, plane ? POOLING_SIDE / 2 : POOLING_SIDE);

  return sigma * sigma * (plane ? PIXELS_PER_CHROMA : 1);
}

static float
luma_variance (const Classes *classes, const Scene *scene, int id)
{
  const float pooled = noise_variance (scene, 0), fine = scene->noise[0].white[0],
              grain = classes->grain[id];
  /* Grain speaks only for the finest scale, and the coarser ones already show part of an excess. */
  const float noise = grain < 1 ? pooled - (1 - grain) * fminf (fine * fine, pooled)
                                : fmaxf (pooled, grain * fine * fine);

  return noise + classes->texture +
         OWN_TEXTURE_SHARE * (classes->own_texture[id] - classes->texture);
}

static float
chroma_variance (const Classes *classes, const Scene *scene, int plane)
{
  const float blend = CHROMA_BLEND * classes->least_spacing / CHROMA_GAIN;

  return fmaxf (noise_variance (scene, plane) + classes->texture / (CHROMA_GAIN * CHROMA_GAIN),
      blend * blend);
}

static void
set_plane (Likelihood *likelihood, int plane, int id, const Shade *shade, float variance)
{
  likelihood->mean[plane][id] = (int16_t) clamp_float (shade->plane[plane] + 0.5f, 0, UNITS_MAX);
  /* The limit keeps a squared step, with its linear tail, within 15 bits. */
  likelihood->steps_per_unit[plane][id] =
      to_u16 (fminf (65536 * STEPS_PER_SIGMA / sqrtf (variance), INT16_MAX));
}

void
rlx_likelihood_init (Likelihood *likelihood, const Classes *classes, const Scene *scene, double p_e)
{
  const float score_per_nat = FULL_SUPPORT / (float) log ((1 - p_e) / p_e);
  const float noise = noise_variance (scene, 0), total = noise + classes->texture;
  const float textured = classes->texture / total;

  *likelihood = (Likelihood){
    .n_planes = scene->n_planes,
    .active = classes->active,
    .weight = 65536 * score_per_nat / (2 * STEPS_PER_SIGMA * STEPS_PER_SIGMA),
    .noise_share = 1 - textured,
    .settled_changes =
        SETTLED_IN_NOISE + (int) (textured * (SETTLED_IN_TEXTURE - SETTLED_IN_NOISE)),
  };
  FOR_EACH (id, classes->active) {
    const float variance = luma_variance (classes, scene, id);

    /* Against the common variance, so that classes which share it round alike. */
    likelihood->handicap[id] = (int16_t) lrintf (score_per_nat * logf (variance / total) / 2);
    set_plane (likelihood, 0, id, &classes->shade[id], variance);
    for (int plane = 1; plane < scene->n_planes; plane++)
      set_plane (
          likelihood, plane, id, &classes->shade[id], chroma_variance (classes, scene, plane));
  }
}
