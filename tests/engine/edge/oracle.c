/* SPDX-License-Identifier: MIT */
#include "oracle.h"

#include <math.h>

#define KITTLER_HANCOCK_BLANK_WEIGHT 100

static double
permissible_weight (const Oracle *oracle, int setting, int label)
{
  const bool blank = setting == 0 && oracle->update != RELAX_UPDATE_DENG_IYENGAR;

  return (oracle->dictionary.settings[setting].centres >> label & 1) *
         (blank ? KITTLER_HANCOCK_BLANK_WEIGHT : 1);
}

/* Equations 8 and 9. */
static double
supporting_weight (const Oracle *oracle, int setting, int label, double p_e)
{
  const Setting *settings = oracle->dictionary.settings;
  double sum = 0;

  for (int other = 0; other < oracle->dictionary.n_settings; other++) {
    double transition = 1;

    for (int i = 0; i < NEIGHBOURS; i++)
      transition *= settings[setting].labels[i] == settings[other].labels[i] ? 1 - p_e : p_e;
    sum += transition * permissible_weight (oracle, other, label);
  }
  return sum;
}

void
oracle_init (Oracle *oracle, RelaxUpdate update, double p_e)
{
  *oracle = (Oracle){ .update = update };
  rlx_dictionary_build (&oracle->dictionary);
  for (int setting = 0; setting < oracle->dictionary.n_settings; setting++) {
    for (int label = 0; label < RELAX_EDGE_LABELS; label++) {
      const double weight = permissible_weight (oracle, setting, label);

      oracle->prior[label] += weight;
      oracle->joint[setting][label] = weight > 0 || update == RELAX_UPDATE_KITTLER_HANCOCK
                                          ? weight
                                          : supporting_weight (oracle, setting, label, p_e);
    }
  }
}

Probabilities
probabilities_normalised (Probabilities weights)
{
  double total = 0;

  for (int label = 0; label < RELAX_EDGE_LABELS; label++)
    total += weights.of[label];
  for (int label = 0; label < RELAX_EDGE_LABELS; label++)
    weights.of[label] /= total;
  return weights;
}

Probabilities
oracle_update (
    const Oracle *oracle, Probabilities centre, const Probabilities neighbours[NEIGHBOURS])
{
  const bool deng_iyengar = oracle->update == RELAX_UPDATE_DENG_IYENGAR;
  Probabilities next = { 0 };

  for (int setting = 0; setting < oracle->dictionary.n_settings; setting++) {
    const uint8_t *labels = oracle->dictionary.settings[setting].labels;
    Probabilities support;
    double weight = 1;

    /* Equation 5, or the product in equation 7. */
    for (int i = 0; i < NEIGHBOURS; i++)
      weight *= neighbours[i].of[labels[i]] / (deng_iyengar ? 1 : oracle->prior[labels[i]]);
    for (int label = 0; label < RELAX_EDGE_LABELS; label++)
      support.of[label] = centre.of[label] * oracle->joint[setting][label] / oracle->prior[label];
    if (deng_iyengar)
      support = probabilities_normalised (support); /* equation 4 */
    for (int label = 0; label < RELAX_EDGE_LABELS; label++)
      next.of[label] += weight * support.of[label]; /* equation 3 or 7 */
  }
  return probabilities_normalised (next); /* equation 6 */
}
