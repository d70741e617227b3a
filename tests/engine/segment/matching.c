/* SPDX-License-Identifier: MIT */
/* The assignment of classes to ids, against brute force. */
#include <glib.h>

#include "segment/classes/matching.h"

#define MOST_COLUMNS 6

static void
test_matching_is_cheapest (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int trial = 0; trial < 200; trial++) {
    const int n_columns = g_rand_int_range (rand, 1, MOST_COLUMNS + 1);
    const int n_rows = g_rand_int_range (rand, 1, n_columns + 1);
    double least[1 << MOST_COLUMNS] = { 0 }, cheapest = G_MAXDOUBLE, found = 0;
    int column_of[RELAX_MAX_CLASSES], taken = 0;
    Costs costs;

    for (int i = 0; i < n_rows * n_columns; i++)
      costs[i / n_columns][i % n_columns] = g_rand_int_range (rand, -10, 10);
    /* The least cost of giving each set of columns to as many of the first rows. */
    for (int set = 1; set < 1 << n_columns; set++) {
      const int row = __builtin_popcount (set) - 1;

      least[set] = G_MAXDOUBLE;
      for (int column = 0; column < n_columns && row < n_rows; column++) {
        if (set >> column & 1)
          least[set] = MIN (least[set], least[set ^ 1 << column] + costs[row][column]);
      }
      if (row == n_rows - 1)
        cheapest = MIN (cheapest, least[set]);
    }

    rlx_match_cheapest (costs, n_rows, n_columns, column_of);
    for (int row = 0; row < n_rows; row++) {
      found += costs[row][column_of[row]];
      taken |= 1 << column_of[row];
    }
    g_assert_cmpint (__builtin_popcount (taken), ==, n_rows);
    g_assert_cmpfloat (found, ==, cheapest);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/segment/matching-is-cheapest", test_matching_is_cheapest);
  return g_test_run ();
}
