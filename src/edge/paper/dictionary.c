/* SPDX-License-Identifier: MIT */
#include "edge/paper/dictionary.h"

#include <math.h>
#include <string.h>

#define WINDOW 9
#define CENTRE 4

/* With equally likely configurations, Kittler and Hancock's update floods the picture
 * with edges. */
#define KITTLER_HANCOCK_BLANK_WEIGHT 100
/* Keeps the products in the updates clear of overflow and of denormal numbers. */
#define LEAST_SUPPORT 1e-9

/* A reconstruction of the paper's figure 2a that matches every count in its text. Each is a window
 * in reading order, and an arrow is the direction of travel. */
static const char *const patterns[] = {
  ".........",
  "v........",
  ".>.^.....",
  ".v.<.....",
  "v.....v..",
  ".v.v.....",
  "v..v.....",
  "v..v..v..",
  "v..v...v.",
  ".v..v..v.",
  "v...v...v",
  "v...v.v..",
  "v...>>...",
  "v...v...>",
  "v...v..v.",
};

typedef struct {
  uint8_t labels[WINDOW];
} Window;

/* Symmetries 0 to 15: bits 0 and 1 turn the window, bit 2 mirrors it, bit 3 reverses the arrows. */
static Window
transform (const char *pattern, int symmetry)
{
  static const char arrows[] = ".>^<v";
  Window window = { 0 };

  for (int i = 0; i < WINDOW; i++) {
    int x = i % 3 - 1, y = i / 3 - 1;
    int heading = (int) (strchr (arrows, pattern[i]) - arrows) - 1; /* in quarter turns */

    if (heading < 0)
      continue;
    if (symmetry & 4) {
      y = -y;
      heading = 4 - heading;
    }
    for (int turn = 0; turn < (symmetry & 3); turn++, heading++) {
      const int old_x = x;

      x = y;
      y = -old_x;
    }
    window.labels[3 * (y + 1) + x + 1] = (uint8_t) (1 + (heading + (symmetry & 8 ? 2 : 0)) % 4);
  }
  return window;
}

static void
add_configuration (Dictionary *dictionary, const Window *window)
{
  Setting setting = { .marks = { NO_MARK, NO_MARK, NO_MARK } };
  int index = 0, n_marks = 0;

  for (int neighbour = 0; neighbour < NEIGHBOURS; neighbour++) {
    const int label = window->labels[neighbour + (neighbour >= CENTRE)];

    setting.labels[neighbour] = (uint8_t) label;
    if (label != RELAX_EDGE_NONE)
      setting.marks[n_marks++] = (uint8_t) mark_of (neighbour, label);
  }
  while (index < dictionary->n_settings &&
         memcmp (dictionary->settings[index].labels, setting.labels, NEIGHBOURS) != 0)
    index++;
  if (index == dictionary->n_settings)
    dictionary->settings[dictionary->n_settings++] = setting;
  dictionary->settings[index].centres |= (uint8_t) (1 << window->labels[CENTRE]);
}

void
rlx_dictionary_build (Dictionary *dictionary)
{
  dictionary->n_settings = 0;
  for (size_t pattern = 0; pattern < sizeof patterns / sizeof *patterns; pattern++) {
    for (int symmetry = 0; symmetry < 16; symmetry++) {
      const Window window = transform (patterns[pattern], symmetry);

      add_configuration (dictionary, &window);
    }
  }
}

/* Equations 8 and 9: the chance that label errors turn a permissible configuration into
 * this one. */
static void
add_label_errors (const Dictionary *dictionary, double permissible[][RELAX_EDGE_LABELS], double p_e,
    double joint[][RELAX_EDGE_LABELS])
{
  double transition[NEIGHBOURS + 1];

  for (int errors = 0; errors <= NEIGHBOURS; errors++)
    transition[errors] = pow (1 - p_e, NEIGHBOURS - errors) * pow (p_e, errors);
  for (int to = 0; to < dictionary->n_settings; to++) {
    for (int from = 0; from < dictionary->n_settings; from++) {
      int errors = 0;

      for (int neighbour = 0; neighbour < NEIGHBOURS; neighbour++)
        errors += dictionary->settings[to].labels[neighbour] !=
                  dictionary->settings[from].labels[neighbour];
      for (int label = 0; label < RELAX_EDGE_LABELS; label++)
        joint[to][label] +=
            permissible[to][label] > 0 ? 0 : transition[errors] * permissible[from][label];
    }
  }
}

void
rlx_dictionary_weigh (
    const Dictionary *dictionary, RelaxUpdate update, double p_e, Support *support)
{
  const bool deng_iyengar = update == RELAX_UPDATE_DENG_IYENGAR;
  double permissible[MAX_SETTINGS][RELAX_EDGE_LABELS], joint[MAX_SETTINGS][RELAX_EDGE_LABELS];
  double prior[RELAX_EDGE_LABELS] = { 0 };

  for (int setting = 0; setting < dictionary->n_settings; setting++) {
    const double weight = setting == 0 && !deng_iyengar ? KITTLER_HANCOCK_BLANK_WEIGHT : 1;

    for (int label = 0; label < RELAX_EDGE_LABELS; label++) {
      permissible[setting][label] = weight * (dictionary->settings[setting].centres >> label & 1);
      joint[setting][label] = permissible[setting][label];
      prior[label] += permissible[setting][label];
    }
  }
  if (update != RELAX_UPDATE_KITTLER_HANCOCK)
    add_label_errors (dictionary, permissible, p_e, joint);

  for (int setting = 0; setting < dictionary->n_settings; setting++) {
    double factor = prior[RELAX_EDGE_NONE];

    for (int neighbour = 0; !deng_iyengar && neighbour < NEIGHBOURS; neighbour++)
      factor *= prior[RELAX_EDGE_NONE] / prior[dictionary->settings[setting].labels[neighbour]];
    for (int label = 0; label < RELAX_EDGE_LABELS; label++) {
      const double value = factor * joint[setting][label] / prior[label];

      support->of[setting][label] = value > 0 ? (float) fmax (value, LEAST_SUPPORT) : 0;
    }
  }
  for (int label = 0; label < RELAX_EDGE_LABELS; label++)
    support->start[label] = deng_iyengar ? 1 : (float) (prior[label] / prior[RELAX_EDGE_NONE]);
}
