/* SPDX-License-Identifier: MIT */
#include <glib.h>

#include "edge/paper/dictionary.h"

static void
test_counts_match_the_paper (void)
{
  int by_centre[RELAX_EDGE_LABELS] = { 0 }, permissible = 0, with_two_centres = 0, entries = 0;
  Dictionary dictionary;
  Support support;

  rlx_dictionary_build (&dictionary);
  rlx_dictionary_weigh (&dictionary, RELAX_UPDATE_DENG_IYENGAR, 0.03, &support);
  for (int setting = 0; setting < dictionary.n_settings; setting++) {
    const int centres = dictionary.settings[setting].centres;

    permissible += __builtin_popcount (centres);
    with_two_centres += __builtin_popcount (centres) == 2;
    for (int label = 0; label < RELAX_EDGE_LABELS; label++) {
      by_centre[label] += centres >> label & 1;
      entries += support.of[setting][label] > 0;
    }
  }
  g_assert_cmpint (permissible, ==, 165);
  g_assert_cmpint (by_centre[RELAX_EDGE_NONE], ==, 97);
  for (int label = RELAX_EDGE_RIGHT; label < RELAX_EDGE_LABELS; label++)
    g_assert_cmpint (by_centre[label], ==, 17);
  g_assert_cmpint (dictionary.n_settings, ==, 149);
  g_assert_cmpint (with_two_centres, ==, 16);
  g_assert_cmpint (entries, ==, 745);
}

/* Each of a label's 17 configurations has two edge neighbours, so is two errors from blank. */
static void
test_label_errors_follow_p_e (void)
{
  Dictionary dictionary;
  Support support;

  rlx_dictionary_build (&dictionary);
  for (int percent = 1; percent < 20; percent += 6) {
    const double p_e = percent / 100.0, right = (1 - p_e) * (1 - p_e) * (1 - p_e);

    rlx_dictionary_weigh (&dictionary, RELAX_UPDATE_DENG_IYENGAR, p_e, &support);
    g_assert_cmpfloat_with_epsilon (support.of[0][RELAX_EDGE_UP] / support.of[0][RELAX_EDGE_NONE],
        97 * p_e * p_e * right * right, 1e-6);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/dictionary/counts", test_counts_match_the_paper);
  g_test_add_func ("/dictionary/label-errors", test_label_errors_follow_p_e);
  return g_test_run ();
}
