/* SPDX-License-Identifier: MIT */
#include "geometry/census.h"

#include "geometry/regions/run_kernels.h"

void
rlx_census_take (const Scene *scene, Isa isa, const Analyser *analyser, const void *state,
    uint8_t *spare, int32_t counts[RELAX_MAX_CLASSES])
{
  const RunKernels *kernels = ISA_KERNELS (rlx_run_kernels, isa);

  for (int y = 0; y < scene->height; y++) {
    const BandList inside = row_bands (&scene->roi.inside, y);
    const uint8_t *labels =
        inside.first < inside.end ? analyser->map_row (state, RELAX_OUTPUT_LABELS, y, spare) : NULL;

    for (const Band *band = inside.first; band < inside.end; band++)
      kernels->count (labels, *band, counts);
  }
}
