/* SPDX-License-Identifier: MIT */
/* Candidates and points on the crests of the net's map. */
#pragma once

#include "edge/chains/fragments.h"
#include "edge/evidence/noise.h"

/* All have the size and the stride of the map. */
typedef struct {
  const Scene *scene;
  Scale scale;
  Plane log_odds;     /* a running mean of the net's, moved along */
  Plane across, down; /* the picture's gradient */
  Plane height;       /* the log-odds, and some of the gradient's logarithm, which is sharper */
  ByteMap candidates;

  float threshold; /* of the log-odds */
  float contrast;
  ChromaWeight chroma;
} Crests;

typedef struct {
  /* Fills in a row of the log-odds from the net's and from two estimates of what they were. */
  void (*blend) (const Crests *crests, const int16_t *fresh, const int16_t *const before[2], int y);

  /* Fills in up to BAND_ROWS rows of the gradient and the height. */
  void (*raise) (const Crests *crests, Band rows);

  /* Fills in a row of candidates, once the rows around it are raised. */
  void (*find) (const Crests *crests, int y);

  /* Fills in the band's points from their places. */
  void (*measure) (const Crests *crests, const int32_t *traced, BandChains *band);
} CrestKernels;

ISA_DECLARE_KERNELS (CrestKernels, rlx_crest_kernels);
