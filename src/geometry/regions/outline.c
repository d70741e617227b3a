/* SPDX-License-Identifier: MIT */
/* The walk goes down the right ends of runs and up their left ends, and never looks at a pixel. */
#include "geometry/regions/outline.h"

/* The run beyond `run` in its row, towards `way`, that also touches `shared`; NULL if none does. */
static const Run *
next_branch (const RunTable *table, const Run *run, int way, const Run *shared)
{
  const Band row = table->rows[run->y];

  for (int i = (int) (run - table->runs) + way; i >= row.first && i < row.end; i += way) {
    const Run *other = &table->runs[i];

    if (other->first > shared->end || other->end < shared->first)
      break;
    if (other->key == run->key)
      return other;
  }
  return NULL;
}

int
rlx_outline_trace (const RunTable *table, int root, Place origin, RelaxPoint *corners, int capacity)
{
  const Run *const start = &table->runs[root], *run = start;
  int count = 0, way = -1; /* up */

  do {
    const int link = way > 0 ? run->below : run->above;
    const int x = way > 0 ? run->end : run->first, y = run->y + (way > 0);
    const Run *ahead = link == NO_RUN ? NULL : &table->runs[table->rows[run->y + way].first + link];
    const Run *turn = ahead ? next_branch (table, run, way, ahead) : run;
    int next_x;

    run = turn ? turn : ahead;
    way = turn ? -way : way;
    next_x = way > 0 ? run->end : run->first;
    if (next_x == x)
      continue;
    if (count + 2 > capacity)
      return 0;
    corners[count++] = (RelaxPoint){ (float) (origin.x + x), (float) (origin.y + y) };
    corners[count++] = (RelaxPoint){ (float) (origin.x + next_x), (float) (origin.y + y) };
  } while (run != start || way > 0);
  return count;
}
