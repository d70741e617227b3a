/* SPDX-License-Identifier: MIT */
#include "segment/classes/matching.h"

#include <float.h>

#include "segment/sets.h"

/* The Hungarian method: adds the rows one at a time, each along the cheapest chain of
 * displacements. */
void
rlx_match_cheapest (Costs costs, int n_rows, int n_columns, int *column_of)
{
  double row_price[RELAX_MAX_CLASSES] = { 0 }, column_price[RELAX_MAX_CLASSES] = { 0 };
  int row_of[RELAX_MAX_CLASSES];

  for (int column = 0; column < n_columns; column++)
    row_of[column] = -1;
  for (int added = 0; added < n_rows; added++) {
    double distance[RELAX_MAX_CLASSES], reached = 0;
    int via[RELAX_MAX_CLASSES] = { 0 }, row = added, end = 0;
    uint32_t open = all_below (n_columns), closed = 0;

    for (int column = 0; column < RELAX_MAX_CLASSES; column++)
      distance[column] = DBL_MAX;
    for (; row >= 0; row = row_of[end]) {
      end = first_of (open);
      FOR_EACH (column, open) {
        const double through = reached + costs[row][column] - row_price[row] - column_price[column];

        if (through < distance[column]) {
          distance[column] = through;
          via[column] = row;
        }
        end = distance[column] < distance[end] ? column : end;
      }
      reached = distance[end];
      open &= ~(1u << end);
      closed |= (uint32_t) (row_of[end] >= 0) << end;
    }

    row_price[added] += reached;
    FOR_EACH (column, closed) {
      row_price[row_of[column]] += reached - distance[column];
      column_price[column] -= reached - distance[column];
    }
    while (row != added) {
      const int freed = via[end] == added ? 0 : column_of[via[end]];

      row = row_of[end] = via[end];
      column_of[row] = end;
      end = freed;
    }
  }
}
