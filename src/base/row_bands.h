/* SPDX-License-Identifier: MIT */
/* A set of pixels, as the runs of columns that it has in each row. */
#pragma once

#include "base/plane.h"

/* Runs go from left to right, and do not touch. */
typedef struct {
  Band *bands;
  int *starts; /* of each row's, and the end of the last one's */
} RowBands;

typedef struct {
  const Band *first, *end;
} BandList;

static inline BandList
row_bands (const RowBands *set, int y)
{
  return (BandList){ set->bands + set->starts[y], set->bands + set->starts[y + 1] };
}

/* Adds a run to a row of `count`, none of which starts after it. Returns the new count. */
static inline int
bands_append (Band *row, int count, Band band)
{
  if (count > 0 && band.first <= row[count - 1].end) {
    row[count - 1].end = max_int (row[count - 1].end, band.end);
    return count;
  }
  row[count] = band;
  return count + 1;
}
