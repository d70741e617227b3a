/* SPDX-License-Identifier: MIT */
/* The weight of each site's evidence, in vectors. Only *_kernels.c includes this. */
#pragma once

#include "base/simd/squares.h"
#include "segment/belief/likelihood.h"
#include "segment/shading/boost_vectors.h"

/* Unsigned. A boost raises the noise and the local texture with the picture. */
VECTOR_INLINE VecI16
weigh (const Weighing *weighing, VecI16 sigmas, VecI16 boost, VecI16 local)
{
  VecF32 weights[2];

  UNROLLED
  for (int odd = 0; odd < 2; odd++) {
    const VecF32 sigma = half_to_f32 (sigmas, odd), factor = boost_factors (boost, odd);
    const VecF32 usual = weighing->usual + weighing->usual_in_noise * sigma;
    const VecF32 measured = half_to_f32 (local, odd);
    const VecF32 excess = max_f32 (measured * measured - usual * usual, (VecF32){ 0 });
    const VecF32 variance = weighing->texture + factor * factor *
                                                    (weighing->noise * sigma * sigma +
                                                        min_f32 (weighing->local * excess,
                                                            splat_f32 (weighing->most_local)));

    weights[odd] =
        min_f32 (weighing->unit / max_f32 (variance, splat_f32 (1e-6f)), splat_f32 (UINT16_MAX));
  }
  return join_halves_f32 (weights);
}
