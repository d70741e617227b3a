/* SPDX-License-Identifier: MIT */
/* Stretches of selected pixels in each row, joined into components by union and find. Pixels that
 * meet at a corner are joined. */
#pragma once

#include "base/plane.h"

#define NO_RUN (-1)
/* A row has room for as many runs as fit in it at this length, and for the second number. */
#define SHORTEST_CROWDED_RUN 4
#define LEAST_ROW_CAPACITY 512

typedef struct {
  int16_t first, end, y;
  uint8_t key; /* only runs with the same one are joined */
  /* The first run that it touches in the row above and the last in the row below, counted from the
   * start of that row. */
  int16_t above, below;
  /* An earlier run of its component. The first run, the root, has minus the component's area. */
  int32_t parent;
} Run;

typedef struct {
  Run *runs;
  Band *rows;       /* the runs of each, from left to right */
  int row_capacity; /* the runs of the rows from y on start no later than y times this */
} RunTable;

RunTable rlx_run_table_new (Arena *arena, int width, int height);

static inline Run
run_new (int first, int end, int y, uint8_t key)
{
  return (Run){ (int16_t) first, (int16_t) end, (int16_t) y, key, NO_RUN, NO_RUN, first - end };
}

/* Joins the runs of row y to those of the row above. */
void rlx_runs_join (const RunTable *table, int y);

/* Points a run straight at its root. Call it for each in turn, once all have been joined. */
static inline void
run_flatten (Run *runs, int index)
{
  const int parent = runs[index].parent;

  if (parent >= 0 && runs[parent].parent >= 0)
    runs[index].parent = runs[parent].parent;
}

/* Of a run that has been flattened. */
static inline int
run_root (const Run *runs, int index)
{
  return runs[index].parent < 0 ? index : runs[index].parent;
}

/* The runs of row y that overlap some columns. */
Band rlx_runs_within (const RunTable *table, int y, Band columns);
