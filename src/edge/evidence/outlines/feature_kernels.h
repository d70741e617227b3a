/* SPDX-License-Identifier: MIT */
/* The vector loops that describe a picture to the net. All rows that they read are extended. */
#pragma once

#include "base/simd/isa.h"
#include "edge/evidence/outlines/model.h"
#include "edge/evidence/outlines/tensor.h"

/* The net's input channels. A slope is the size of the difference between the samples on either
 * side of one, and a bump that of the difference between a sample and the four around it. */
typedef enum {
  FEATURE_INTENSITY,
  /* From single pixels: these tell texture from a smooth surface. */
  FEATURE_FINE_ACROSS,
  FEATURE_FINE_DOWN,
  FEATURE_FINE_BUMP,
  /* From the picture at half its size, with Sobel's weights. */
  FEATURE_ACROSS,
  FEATURE_DOWN,
  FEATURE_FALLING,
  FEATURE_RISING,
  FEATURE_BUMP,
  FEATURE_CB,
  FEATURE_CR,
  FEATURE_CB_SLOPE,
  FEATURE_CR_SLOPE,
  /* The features above are means over a cell. Those below come from whole cells. */
  FEATURE_COARSE_SLOPE,
  FEATURE_COARSE_CHROMA_SLOPE,
  FEATURE_NOISE,
  N_FEATURES,
} Feature;

#define N_GREY_MEANS FEATURE_CB
#define N_MEANS FEATURE_COARSE_SLOPE

typedef struct {
  /* The three fine features, at half size, of the middle two of four rows. */
  void (*fine) (const Plane rows[4], const Plane *to);

  /* The five features from FEATURE_ACROSS on. */
  void (*oriented) (const Plane rows[3], const Plane *to);

  /* The mean of the slopes across and down, and over the one or two channels given. */
  void (*slope) (const Plane rows[3], int16_t *to);

  /* value * gain + offset, kept from 0 to INT16_MAX. */
  void (*rescale) (const int16_t *from, int width, float gain, float offset, int16_t *to);

  /* log2 (1 + value * gain), straight between powers of two, in steps of 1 / NET_ONE. */
  void (*compress) (const int16_t *from, int width, float gain, int16_t *to);
} FeatureKernels;

ISA_DECLARE_KERNELS (FeatureKernels, rlx_feature_kernels);
