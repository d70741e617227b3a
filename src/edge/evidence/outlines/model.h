/* SPDX-License-Identifier: MIT */
/* The shape and the weights of the net. tools/outlines/model.py is its twin in floating point. */
#pragma once

#include <stdint.h>

#define NET_LEVELS 5 /* each has half the size of the one before */
#define NET_ONE 2048 /* an activation of 1 */

/* Convolves each channel with its own 3x3 weights, and takes the size of the result. */
#define FILTER_TAPS 9
#define FILTER_HEADROOM 8 /* divides the biases and the weights, which are in 32768ths */
typedef struct {
  const int16_t *weights; /* FILTER_TAPS for each channel */
  const int16_t *biases;
} NetFilter;

/* Sums weighted channels, each first rounded and clamped to a byte: from 0 to nearly 8. */
#define MIX_WEIGHT_ONE 64 /* and none is larger */
#define MIX_GROUP 4
#define MOST_MIX_INPUTS 64
typedef struct {
  int n_outputs;         /* a multiple of MIX_GROUP */
  int n_inputs;          /* even */
  const int8_t *weights; /* n_inputs for each output */
  const int16_t *biases;
} NetMix;

/* Adds mix (filter (x)) to x. */
typedef struct {
  NetFilter filter;
  NetMix mix;
} NetBlock;

typedef struct {
  NetMix entry; /* of the features, or of the level before, halved */
  /* The next level's result is added between the blocks on the way down and those on the way up.
   * The last level has none of those. */
  int n_down, n_up;
  const NetBlock *blocks;
  NetMix
      exit; /* for the level before; the first gives half the log-odds of each quarter of a cell */
} NetLevel;

extern const NetLevel rlx_net_levels[NET_LEVELS];
