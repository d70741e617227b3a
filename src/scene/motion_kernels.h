/* SPDX-License-Identifier: MIT */
/* Matches a block of one picture with another, and moves cells by fractions of their size. */
#pragma once

#include "scene/scene.h"

#define BLOCK_SIDE 8 /* samples, at any scale */

/* In samples, from a block to where it was. */
typedef struct {
  float x, y;
} Displacement;

/* A block of `now` and the picture that it may have come from, at one scale. */
typedef struct {
  const Plane *now, *before;
  int x, y;
  float noise;        /* the variance of a difference between the two */
  float pixel;        /* its size in samples */
  float least_motion; /* in pixels */
} Block;

typedef struct {
  Displacement offset; /* the first guess, unless the block clearly prefers another */
  bool differs;
  Displacement likeliest; /* whether clear or not */
  float xx, xy, yy;       /* the sums of products of its gradients, which say how sure that is */
  float misfit;           /* the variance of the differences, or of noise if that is more */
  bool is_alike;          /* the likeliest offset leaves little of the block unexplained */
} Match;

/* The cells of a tile that one of its two shifts explains better by a margin. */
typedef struct {
  uint32_t for_subject, for_camera;
  int undecided; /* how much better the subject's explains the rest, in all */
} Preference;

typedef struct {
  /* Tries the guesses, and refines the best by Lucas and Kanade's steps. */
  Match (*match) (const Block *block, const Displacement *guesses, int n_guesses);

  /* Interpolates some cells of the row of tiles that starts at row y, and may run on beyond them.
   */
  void (*fetch) (const Plane *before, Band cells, int y, Shift shift, const Plane *to);

  /* These are for the tile whose first cell is (x, y). The first fetches its subject's cells, up
   * to a cap. */
  void (*fetch_subject) (
      const Plane *before, int x, int y, const TileMotion *motion, int16_t cap, const Plane *to);
  Preference (*prefer) (const Plane *now, const Plane *before, int x, int y,
      const TileMotion *motion, int16_t margin);
} MotionKernels;

ISA_DECLARE_KERNELS (MotionKernels, rlx_motion_kernels);
