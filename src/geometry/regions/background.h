/* SPDX-License-Identifier: MIT */
/* The class that fills most of the picture, and those that merely shade into it. */
#pragma once

#include "geometry/regions/segmentation.h"

/* Of the places where two classes meet, with the latest frames counting most. */
typedef struct {
  float count;
  float steps; /* in the picture, each as a share of the difference between the classes */
} Boundary;

/* All zero at first. */
typedef struct {
  unsigned turn;
  Shade shades[RELAX_MAX_CLASSES];
  float areas[RELAX_MAX_CLASSES];                            /* in probes a frame, of late */
  Boundary boundaries[RELAX_MAX_CLASSES][RELAX_MAX_CLASSES]; /* the lower id first */
  float roughness; /* the usual difference between cells that are near each other, in units */
  int main;

  LabelSet classes;
  LabelSet of_bars; /* seen only where the frame shows no scene */
} Background;

void rlx_background_follow (Background *background, const Segmentation *segmentation);
