/* SPDX-License-Identifier: MIT */
#include "edge/evidence/noise.h"

#include <math.h>

#include "edge/model.h"

/* Both follow from the gradient's weights: the root of the sum of their squares, and the side of
 * the blocks that see grain much as they do. */
#define GRADIENT_NOISE 0.413f
#define GRADIENT_SIDE 2.6f

float
rlx_sample_noise (const Scene *scene, int plane, int scale, float side)
{
  const float size = exp2f ((float) (scale - (int) finest_scale (plane)));

  return rlx_noise_white (&scene->noise[plane], side * size) / size;
}

float
rlx_gradient_noise (const Scene *scene, int plane, int scale)
{
  return GRADIENT_NOISE * rlx_sample_noise (scene, plane, scale, GRADIENT_SIDE);
}

ChromaWeight
rlx_chroma_weight (const Scene *scene, int scale)
{
  float noise;

  if (scene->n_planes == 1)
    return (ChromaWeight){ 0 };
  noise = hypotf (rlx_gradient_noise (scene, 1, scale), rlx_gradient_noise (scene, 2, scale));
  return (ChromaWeight){ (uint16_t) min_float (rlx_edge_model.noise_sigmas * noise, INT16_MAX),
    (int16_t) min_float (CHROMA_GAIN_ONE * rlx_edge_model.chroma_weight, INT16_MAX) };
}
