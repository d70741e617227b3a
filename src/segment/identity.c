#include "segment/identity.h"

#include <float.h>
#include <math.h>

/* A class has stayed put if it moved less than this share of the way to its nearest neighbour. */
#define STAYING_SHARE 0.3f
/* More than any sum of squared distances, so that one preference outranks them all. */
#define RANK_COST 1e12

typedef double Costs[RELAX_MAX_CLASSES][RELAX_MAX_CLASSES];

/* The Hungarian method: gives each row its own column at the least total cost, by adding the rows
 * one at a time along the cheapest chain of displacements. */
static void
assign_cheapest (Costs costs, int n_rows, int n_columns, int *column_of)
{
  double row_price[RELAX_MAX_CLASSES] = { 0 }, column_price[RELAX_MAX_CLASSES] = { 0 };
  int row_of[RELAX_MAX_CLASSES];

  for (int column = 0; column < n_columns; column++)
    row_of[column] = -1;
  for (int added = 0; added < n_rows; added++) {
    double distance[RELAX_MAX_CLASSES], reached = 0;
    int via[RELAX_MAX_CLASSES] = { 0 }, row = added, end = 0;
    uint32_t open = UINT32_MAX >> (32 - n_columns), closed = 0;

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

float
rlx_centre_clearance (const Centres *centres, int index)
{
  float nearest = FLT_MAX;

  for (int i = 0; i < centres->count; i++) {
    if (i != index)
      nearest = fminf (nearest, squared_distance (&centres->centre[index], &centres->centre[i]));
  }
  return nearest;
}

/* A class that is where it was keeps its id, whatever the rest do. */
static void
pin_stayers (const Identities *identities, const Centres *centres, Costs costs)
{
  for (int i = 0; i < centres->count; i++) {
    const float reach = STAYING_SHARE * STAYING_SHARE * rlx_centre_clearance (centres, i);

    FOR_EACH (id, identities->active) {
      if (squared_distance (&centres->centre[i], &identities->mean[id]) < reach)
        costs[i][id] -= RANK_COST;
    }
  }
}

/* The least sum of squared distances is the same matching however the whole picture is brightened
 * or dimmed, which is what carries ids through fades, exposure steps and cuts. */
void
rlx_identities_match (const Identities *identities, const Centres *centres, int *ids)
{
  Costs costs;

  for (int i = 0; i < centres->count; i++) {
    for (int id = 0; id < identities->count; id++) {
      const int rank =
          3 - (int) (identities->active >> id & 1) - (int) (identities->used >> id & 1);

      costs[i][id] =
          rank * RANK_COST + squared_distance (&centres->centre[i], &identities->mean[id]);
    }
  }
  pin_stayers (identities, centres, costs);
  assign_cheapest (costs, centres->count, identities->count, ids);
}
