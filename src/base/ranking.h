/* SPDX-License-Identifier: MIT */
/* Keeps the largest of any number of items, in memory of a fixed size. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Starts from the keys' memory and its capacity, with the rest zero. */
typedef struct {
  uint64_t *keys;
  int capacity, count;
  bool overflowed;
} Ranking;

/* Neither may be negative. Of two items of one size, the lower ranks first. */
void rlx_ranking_offer (Ranking *ranking, int size, int item);

/* Puts the largest first. Nothing more may be offered. */
void rlx_ranking_sort (Ranking *ranking);

static inline int
ranking_item (const Ranking *ranking, int rank)
{
  return (int) ~(uint32_t) ranking->keys[rank];
}
