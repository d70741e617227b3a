/* SPDX-License-Identifier: MIT */
/* Describes a picture to the net, cell by cell, in terms that do not depend on its exposure.
 * The weights are trained on exactly these numbers: after a change, run scripts/train-outlines. */
#pragma once

#include "base/compute.h"
#include "edge/evidence/outlines/feature_kernels.h"

#define NET_CELL 4 /* pixels a side, of the picture that the net is shown */

typedef struct {
  Plane planes[MAX_PLANES];   /* intensity, with rows extended, then Cb and Cr at half its size */
  float mean[MAX_PLANES];     /* in working units, like the next two */
  float contrast[MAX_PLANES]; /* standard deviations */
  float noise;                /* that of the noise in a mean of 2x2 pixels */
  /* As in Scene. The net's cell (x, y) has the sample at (x << sigma_shift, y << sigma_shift). */
  Plane sigma;
  int sigma_shift;
} NetPicture;

typedef struct Features Features;

/* For pictures of this size. The caller checks the arena. */
Features *rlx_features_new (
    Arena *arena, const Compute *compute, int width, int height, int n_planes);

/* The picture's sigma plane is read again for each slice. */
void rlx_features_measure (Features *features, const NetPicture *picture);

/* Fills a slice of N_FEATURES channels for row y of cells. Threads may call this at once. */
void rlx_features_slice (const Features *features, int y, const Plane *slice);
