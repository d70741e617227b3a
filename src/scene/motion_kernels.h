/* SPDX-License-Identifier: MIT */
/* Matches a block of one picture with another, and moves cells by fractions of their size. */
#pragma once

#include "scene/scene.h"

#define BLOCK_SIDE 8 /* samples, at any scale */

/* In samples, from a block to where it was. */
typedef struct {
  float x, y;
} Offset;

/* A block of `now` and the picture that it may have come from, at one scale. */
typedef struct {
  const Plane *now, *before;
  int x, y;
  float noise; /* the variance of a difference between the two */
  float pixel; /* its size in samples */
} Block;

typedef struct {
  Offset offset; /* the first guess, unless the block clearly prefers another */
  bool differs;
  bool is_poor;     /* the first guess leaves more than noise and interpolation would */
  Offset likeliest; /* whether clear or not */
  float xx, xy, yy; /* the sums of products of its gradients, which say how sure that is */
  float misfit;     /* the variance of the differences, or of noise if that is more */
  bool is_alike;    /* the likeliest offset leaves little of the block unexplained */
} Match;

typedef struct {
  /* Tries the guesses, and refines the best by Lucas and Kanade's steps. */
  Match (*match) (const Block *block, const Offset *guesses, int n_guesses);

  /* The cells of the tile at (x, y), interpolated from where `shift` says they were. */
  void (*fetch_cells) (
      const Plane *cells, int x, int y, Shift shift, int16_t *to, ptrdiff_t stride);
} MotionKernels;

ISA_DECLARE_KERNELS (MotionKernels, rlx_motion_kernels);
