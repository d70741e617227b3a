/* SPDX-License-Identifier: MIT */
#include "geometry/regions/selection.h"

#include "geometry/regions/likeness.h"

#define LIKENESS_HYSTERESIS 1.15f
#define EXTREME_HYSTERESIS 2 /* quanta by which a class must pass the darkest or the brightest */

/* Given classes count even while they are empty, or an alarm would go off for the next hottest. */
static LabelSet
find_extreme (const Selector *selector, const Segmentation *segmentation, float way)
{
  const bool are_given = segmentation->request->settings->n_means > 0;
  const float margin =
      segmentation->request->relearn ? 0 : EXTREME_HYSTERESIS * segmentation->scene->levels.quantum;
  LabelSet found = 0;
  float most = 0;

  for (int label = 0; label < segmentation->stats->n_classes; label++) {
    const float value = way * segmentation->shades[label].plane[0] +
                        (selector->chosen & label_bit (label) ? margin : 0);
    const bool counts = are_given || (segmentation->stats->classes[label].area > 0 &&
                                         !(selector->background.of_bars & label_bit (label)));

    if (counts && (!found || value > most)) {
      found = label_bit (label);
      most = value;
    }
  }
  return found;
}

static LabelSet
find_alike (const Selector *selector, const Segmentation *segmentation)
{
  const Request *request = segmentation->request;
  const LabelSet before = request->relearn ? 0 : selector->chosen;
  LabelSet found = 0;

  for (int label = 0; label < segmentation->stats->n_classes; label++) {
    if (segmentation->stats->classes[label].area > 0 &&
        rlx_color_unlikeness (
            request->settings->select_color, segmentation->stats->classes[label].color) <
            (before & label_bit (label) ? LIKENESS_HYSTERESIS : 1))
      found |= label_bit (label);
  }
  return found;
}

static LabelSet
choose (const Selector *selector, const Segmentation *segmentation)
{
  const RelaxSettings *settings = segmentation->request->settings;

  switch (settings->select) {
    case RELAX_SELECT_FOREGROUND:
      return ~selector->background.classes;
    case RELAX_SELECT_DARKEST:
      return find_extreme (selector, segmentation, -1);
    case RELAX_SELECT_BRIGHTEST:
      return find_extreme (selector, segmentation, 1);
    case RELAX_SELECT_IDS:
      return settings->select_ids;
    case RELAX_SELECT_COLOR:
      return find_alike (selector, segmentation);
    case RELAX_SELECT_ALL:
      break;
  }
  return UINT32_MAX;
}

LabelSet
rlx_selector_follow (Selector *selector, const Segmentation *segmentation)
{
  rlx_background_follow (&selector->background, segmentation);
  selector->chosen = choose (selector, segmentation);
  return segmentation->request->settings->invert ? ~selector->chosen : selector->chosen;
}

bool
rlx_selection_needs_color (const RelaxSettings *settings)
{
  return settings->select == RELAX_SELECT_COLOR && !rlx_color_is_grey (settings->select_color);
}
