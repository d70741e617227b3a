/* SPDX-License-Identifier: MIT */
/* The engine with a model that the fitter can change, and a quick way to score it. */
#include <stdlib.h>
#include <string.h>

/* Takes the place of the engine's constant, which the linker then leaves out. */
#define rlx_edge_model shipped_model
#include "edge/model.h"
#undef rlx_edge_model
#include "edge/relax/relaxer.h"

EdgeModel rlx_edge_model;
int64_t n_traced;

Effort __real_rlx_chains_relax (ChainRelaxer *, const ChainList *, const ChainRule *);
Effort __wrap_rlx_chains_relax (ChainRelaxer *, const ChainList *, const ChainRule *);
RelaxEngine *fitting_engine (RelaxEvidence evidence, double sensitivity, bool warm);
int fitting_detect (
    RelaxEngine *, uint8_t *picture, int width, int height, int depth, uint8_t *edges);
int fitting_pair (
    uint8_t *edges, int32_t *truth, int count, const int32_t *offsets, int n_offsets, int mark);

/* Counts the points of the chains, which the time of a frame follows. */
Effort
__wrap_rlx_chains_relax (ChainRelaxer *relaxer, const ChainList *list, const ChainRule *rule)
{
  for (int i = 0; i < list->count; i++)
    n_traced += list->chains[i].count;
  return __real_rlx_chains_relax (relaxer, list, rule);
}

RelaxEngine *
fitting_engine (RelaxEvidence evidence, double sensitivity, bool warm)
{
  RelaxEngine *engine = relax_engine_new (RELAX_KIND_EDGES);
  RelaxSettings settings;

  relax_settings_init (&settings, RELAX_KIND_EDGES);
  settings.evidence = evidence;
  settings.sensitivity = sensitivity;
  settings.warm_start = warm;
  settings.color = true;
  settings.n_threads = 1;
  relax_engine_configure (engine, &settings);
  return engine;
}

/* `depth` is 1 for grey and 3 for RGB. */
int
fitting_detect (
    RelaxEngine *engine, uint8_t *picture, int width, int height, int depth, uint8_t *edges)
{
  const RelaxImage input = { .format = depth == 1 ? RELAX_FORMAT_GRAY8 : RELAX_FORMAT_RGB,
    .width = width,
    .height = height,
    .data = { picture },
    .stride = { width * depth } };
  const RelaxTarget target = { RELAX_OUTPUT_EDGES, { .format = RELAX_FORMAT_GRAY8,
                                                       .width = width,
                                                       .height = height,
                                                       .data = { edges },
                                                       .stride = { width } } };

  return relax_engine_process (engine, &input, &target, 1, NULL);
}

/* Pairs one person's pixels with edge pixels, nearest first, and leaves `mark` on those. Spoils
 * `truth`, and returns how many pairs there are. */
int
fitting_pair (
    uint8_t *edges, int32_t *truth, int count, const int32_t *offsets, int n_offsets, int mark)
{
  int left = count;

  for (int offset = 0; offset < n_offsets; offset++) {
    const int tried = left;

    left = 0;
    for (int i = 0; i < tried; i++) {
      uint8_t *edge = edges + truth[i] + offsets[offset];

      if (*edge && *edge != mark)
        *edge = (uint8_t) mark;
      else
        truth[left++] = truth[i];
    }
  }
  return count - left;
}
