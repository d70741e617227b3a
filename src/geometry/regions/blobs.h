/* SPDX-License-Identifier: MIT */
/* The connected parts of the selected classes in one frame, measured. */
#pragma once

#include "geometry/geometry.h"
#include "geometry/regions/segmentation.h"

#define NO_BLOB (-1)
#define MAX_SIDES 7 /* of a piece */

typedef enum {
  AXIS_X,
  AXIS_Y,
  N_AXES,
} Axis;

/* Where a thing is and how it lies, in the frame's coordinates. */
typedef struct {
  double centre[N_AXES];
  double low[N_AXES], high[N_AXES]; /* its box */
  double variance[N_AXES], covariance;
  int area;
} Body;

/* The points whose product with `normal` is less than `limit`. */
typedef struct {
  double normal[N_AXES], limit;
} HalfPlane;

typedef struct {
  Body body;
  double mean; /* in the input's own sample values */
  int label;
  int root; /* of its runs */

  /* A piece is the part of a blob that lies within all of these. */
  int n_sides;
  HalfPlane sides[MAX_SIDES];
} Blob;

typedef struct {
  Blob *at; /* from the largest down */
  int count;
  bool truncated;
} BlobList;

typedef struct BlobFinder BlobFinder;

BlobFinder *rlx_blob_finder_new (Arena *arena, const Compute *compute, const Scene *scene);

/* With `by_class`, pixels of different classes are never joined. The other calls are about the
 * frame of this one. */
BlobList rlx_blobs_find (
    BlobFinder *finder, const Segmentation *segmentation, LabelSet selected, bool by_class);

/* The blob that has most of the middle row of a body, and whose box holds its centre. */
int rlx_blobs_under (const BlobFinder *finder, const Body *body);

/* Measures a copy of a blob that has been given sides. Its area may come to 0. */
void rlx_blobs_measure_piece (BlobFinder *finder, Blob *piece);

/* Adds a blob's outline to the points. Returns how many it has, or 0 if they do not fit. */
int rlx_blobs_outline (BlobFinder *finder, const Blob *blob, Geometry *geometry);
