#include "segment/likelihood.h"

#include "segment/window.h"

#include <math.h>

/* Pixels a side of the patch over which belief propagation pools evidence. Correlated noise is
 * charged at this scale, or its clumps would be taken for regions. */
#define POOLING_SIDE 4.0f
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
noise_variance (const Frame *frame, int plane)
{
  const float sigma =
      rlx_noise_white (&frame->noise[plane], plane ? POOLING_SIDE / 2 : POOLING_SIDE);

  return sigma * sigma * (plane ? PIXELS_PER_CHROMA : 1);
}

/* Where classes differ in noise, the frame's coarse scales already show part of the excess. */
static float
class_noise (const Frame *frame, float grain)
{
  const float pooled = noise_variance (frame, 0), fine = frame->noise[0].white[0];

  return grain < 1 ? grain * pooled : fmaxf (pooled, grain * fine * fine);
}

void
rlx_likelihood_init (Likelihood *likelihood, const Classes *classes, const Frame *frame, double p_e)
{
  const float score_per_nat = FULL_SUPPORT / (float) log ((1 - p_e) / p_e);
  const float noise = noise_variance (frame, 0), texture = classes->texture;

  const float blend = CHROMA_BLEND * classes->least_spacing;

  *likelihood = (Likelihood){ .n_planes = frame->n_planes, .active = classes->active };
  for (int plane = 0; plane < frame->n_planes; plane++) {
    const float gain = plane_gain (plane),
                chroma = fmaxf (noise_variance (frame, plane) + texture / (gain * gain),
                    blend * blend / (gain * gain));

    FOR_EACH (id, classes->active) {
      const float variance = plane ? chroma
                                   : class_noise (frame, classes->grain[id]) + texture +
                                         OWN_TEXTURE_SHARE * (classes->own_texture[id] - texture);

      likelihood->mean[plane][id] =
          (int16_t) clamp_float (classes->shade[id].plane[plane] + 0.5f, 0, UNITS_MAX);
      likelihood->steps_per_unit[plane][id] =
          to_u16 (fminf (65536 * STEPS_PER_SIGMA / sqrtf (variance), INT16_MAX));
      if (plane == 0)
        likelihood->handicap[id] =
            (int16_t) lrintf (score_per_nat * logf (variance / (noise + texture)) / 2);
    }
  }

  likelihood->settled_changes = SETTLED_IN_NOISE + (int) ((SETTLED_IN_TEXTURE - SETTLED_IN_NOISE) *
                                                          texture / (noise + texture));

  /* Noise averages away over frames, and texture does not. */
  for (int age = 1; age <= MEAN_FRAMES; age++) {
    const float left = rlx_noise_left (&frame->noise[0], age);
    const float trust = (noise + texture) / (noise * left * left + texture);

    likelihood->weight[age] =
        to_u16 (65536 * score_per_nat * trust / (2 * STEPS_PER_SIGMA * STEPS_PER_SIGMA));
  }
}
