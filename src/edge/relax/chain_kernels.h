/* SPDX-License-Identifier: MIT */
/* The Deng-Iyengar update on lists of thin candidates. */
#pragma once

#include "edge/maps.h"
#include "edge/relax/dictionary.h"

#define MAX_SUBSETS (1 << MAX_MARKS)

typedef struct {
  /* 1 + the setting made of marks a < b < c, at [c][a][b]; 0 if the dictionary lacks it. */
  uint8_t setting[N_MARKS][N_MARKS][N_MARKS];
  /* By that number and edge label: P(setting | no edge) / P(setting | label); 0 for number 0. */
  float against[MAX_SETTINGS + 1][4];
} ChainTables;

/* Unsettled pixels, a column for each field. Places are offsets into a band's probabilities. */
typedef struct {
  int count;
  int32_t *place, *probability;
  int32_t *neighbour[MAX_MARKS];
  int32_t *against[MAX_SUBSETS]; /* float bits, for each subset of the neighbours but the empty */
} ChainList;

/* Most candidates have at most two others beside them, and take half the work of the rest. */
enum {
  LIST_OF_TWO,
  LIST_OF_THREE,
  N_LISTS
};

typedef struct {
  uint8_t *probability;       /* a copy of the band's rows, with the stride of the seeds */
  int32_t blank;              /* a place whose probability is always zero */
  int32_t own_first, own_end; /* the places outside the overlap with other bands */
  const uint8_t *seeds;
  int32_t stride;
  const ChainTables *tables;
  ChainList lists[N_LISTS];
} ChainBand;

typedef struct {
  /* Copies the seeds' probabilities at `width` places from `place`, and appends the unsettled ones
   * to `found`. Returns its new end. */
  int32_t *(*find) (const ChainBand *band, int32_t place, int width, int32_t *found);

  void (*enlist) (ChainBand *band, int32_t *found, int count);

  /* One round for every listed pixel; those that settle leave. Returns the band's own updates. */
  int (*relax) (ChainBand *band);
} ChainKernels;

ISA_DECLARE_KERNELS (ChainKernels, rlx_chain_kernels);
