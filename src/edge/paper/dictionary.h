/* SPDX-License-Identifier: MIT */
/* Deng and Iyengar's dictionary: what a thin edge may look like in a 3x3 window. */
#pragma once

#include <stdint.h>

#include <relax/relax.h>

#define NEIGHBOURS 8 /* in reading order */

#define MAX_SETTINGS 149
#define MAX_MARKS 3 /* no setting has more edge neighbours */

/* A mark is one neighbour with one edge label. */
#define NO_MARK 32
#define N_MARKS 33

static inline int
mark_of (int neighbour, int label)
{
  return (RELAX_EDGE_LABELS - 1) * neighbour + label - 1;
}

static inline int
neighbour_dx (int neighbour)
{
  return (neighbour + (neighbour >= 4)) % 3 - 1;
}

static inline int
neighbour_dy (int neighbour)
{
  return (neighbour + (neighbour >= 4)) / 3 - 1;
}

/* The labels of a pixel's eight neighbours. */
typedef struct {
  uint8_t labels[NEIGHBOURS];
  uint8_t marks[MAX_MARKS]; /* rising, then NO_MARK */
  uint8_t centres;          /* bit n: label n in the centre makes a permissible configuration */
} Setting;

typedef struct {
  int n_settings;
  Setting settings[MAX_SETTINGS]; /* the first is all blank */
} Dictionary;

/* For each setting and centre label, what the update multiplies by. */
typedef struct {
  float of[MAX_SETTINGS][RELAX_EDGE_LABELS];
  float start[RELAX_EDGE_LABELS]; /* scales the initial probabilities */
} Support;

void rlx_dictionary_build (Dictionary *dictionary);

/* For Deng-Iyengar, P(setting | centre) of equation 4, up to a factor for each setting. For
 * Kittler-Hancock, all of equation 7 but the neighbours' probabilities, up to one factor. */
void rlx_dictionary_weigh (
    const Dictionary *dictionary, RelaxUpdate update, double p_e, Support *support);
