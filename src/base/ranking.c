/* SPDX-License-Identifier: MIT */
/* A heap with the least on top. qsort() would allocate. */
#include "base/ranking.h"

static void
replace_least (uint64_t *heap, int count, uint64_t key)
{
  int at = 0;

  for (int child = 1; child < count; at = child, child = 2 * at + 1) {
    child += child + 1 < count && heap[child + 1] < heap[child];
    if (key <= heap[child])
      break;
    heap[at] = heap[child];
  }
  heap[at] = key;
}

void
rlx_ranking_offer (Ranking *ranking, int size, int item)
{
  const uint64_t key = (uint64_t) size << 32 | ~(uint32_t) item;
  uint64_t *heap = ranking->keys;
  int at = ranking->count;

  if (at == ranking->capacity) {
    ranking->overflowed = true;
    if (key > heap[0])
      replace_least (heap, ranking->count, key);
    return;
  }
  for (; at > 0 && heap[(at - 1) / 2] > key; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = key;
  ranking->count++;
}

void
rlx_ranking_sort (Ranking *ranking)
{
  for (int last = ranking->count - 1; last > 0; last--) {
    const uint64_t least = ranking->keys[0];

    replace_least (ranking->keys, last, ranking->keys[last]);
    ranking->keys[last] = least;
  }
}
