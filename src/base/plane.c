/* SPDX-License-Identifier: MIT */
#include "base/plane.h"

Plane
rlx_plane_new (Arena *arena, int width, int height)
{
  /* An odd number of cache lines, so that the rows of a column do not compete for one cache set. */
  const ptrdiff_t stride = round_up (width, ROW_ALIGN) + 2 * ROW_ALIGN + ROW_ALIGN / 2;
  int16_t *memory = rlx_arena_alloc (arena, (size_t) stride * (size_t) height, sizeof *memory);

  return (Plane){ memory ? memory + ROW_ALIGN : NULL, stride, width, height };
}

void
rlx_plane_fill (const Plane *plane, Band rows, int16_t value)
{
  int16_t *first = plane_row (plane, rows.first) - ROW_ALIGN;

  for (ptrdiff_t i = 0; i < (rows.end - rows.first) * plane->stride; i++)
    first[i] = value;
}

void
rlx_row_extend (int16_t *row, int width)
{
  const int16_t first = row[0], last = row[width - 1];
  int16_t *padding = row + round_up (width, ROW_ALIGN);

  /* Runs of a fixed length compile to a few vector stores. */
  for (int x = 0; x < ROW_ALIGN; x++)
    row[x - ROW_ALIGN] = first;
  for (int x = 0; x < ROW_ALIGN; x++)
    row[width + x] = last;
  for (int x = 0; x < ROW_ALIGN; x++)
    padding[x] = last;
}
