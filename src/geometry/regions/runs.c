/* SPDX-License-Identifier: MIT */
#include "geometry/regions/runs.h"

RunTable
rlx_run_table_new (Arena *arena, int width, int height)
{
  const int capacity = max_int (width / SHORTEST_CROWDED_RUN, min_int (width, LEAST_ROW_CAPACITY));

  return (RunTable){ rlx_arena_alloc (arena, (size_t) capacity * (size_t) height, sizeof (Run)),
    rlx_arena_alloc (arena, (size_t) height, sizeof (Band)), capacity };
}

static int
find_root (Run *runs, int index)
{
  while (runs[index].parent >= 0) {
    run_flatten (runs, index);
    index = runs[index].parent;
  }
  return index;
}

static void
unite (Run *runs, int a, int b)
{
  const int root_a = find_root (runs, a), root_b = find_root (runs, b);
  const int first = min_int (root_a, root_b), second = max_int (root_a, root_b);

  if (first != second) {
    runs[first].parent += runs[second].parent;
    runs[second].parent = first;
  }
}

void
rlx_runs_join (const RunTable *table, int y)
{
  const Band upper = table->rows[y - 1], lower = table->rows[y];
  Run *runs = table->runs;

  for (int i = lower.first, start = upper.first; i < lower.end; i++) {
    Run *run = &runs[i];

    while (start < upper.end && runs[start].end < run->first)
      start++;
    for (int j = start; j < upper.end && runs[j].first <= run->end; j++) {
      if (runs[j].key != run->key)
        continue;
      run->above = (int16_t) (run->above == NO_RUN ? j - upper.first : run->above);
      runs[j].below = (int16_t) (i - lower.first);
      unite (runs, j, i);
    }
  }
}

Band
rlx_runs_within (const RunTable *table, int y, Band columns)
{
  const Band row = table->rows[y];
  Band found = row;

  while (found.first < found.end) {
    const int middle = found.first + (found.end - found.first) / 2;

    if (table->runs[middle].end <= columns.first)
      found.first = middle + 1;
    else
      found.end = middle;
  }
  while (found.end < row.end && table->runs[found.end].first < columns.end)
    found.end++;
  return found;
}
