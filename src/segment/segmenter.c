/* SPDX-License-Identifier: MIT */
/* lbpsegment's analyser: learns the classes, then labels the frame by belief propagation.
 *
 * After S.-J. Xu, J.-Q. Han, J.-Q. Yu and L. Zhao, "Image segmentation using adaptive loopy belief
 * propagation" (2013). Equation numbers in this folder are that paper's. */
#include <math.h>

#include "segment/belief/labeller.h"

typedef struct {
  Learner *learner;
  Labeller *labeller;
  const Classes *classes;
} Segmenter;

static void *
create (Arena *arena, const Compute *compute, const Scene *scene, const RelaxSettings *settings)
{
  const int n_classes = settings->n_means ? settings->n_means : settings->classes;
  Segmenter *segmenter = rlx_arena_alloc (arena, 1, sizeof *segmenter);

  if (segmenter) {
    segmenter->learner = rlx_learner_new (arena, compute, n_classes);
    segmenter->labeller = rlx_labeller_new (arena, compute, scene, n_classes);
  }
  return segmenter;
}

static void
report (const Classes *classes, const Tally *tally, const Scene *scene, RelaxStats *stats)
{
  const double pixels = (double) scene->width * scene->height;
  const float noise = rlx_noise_sigma (&scene->noise[0]);
  const Levels *levels = &scene->levels;

  stats->iterations = tally->effort.rounds;
  stats->updates = (double) tally->effort.updates / pixels;
  stats->n_classes = classes->count;
  for (int id = 0; id < classes->count; id++) {
    const float variance = noise * noise * classes->grain[id] + classes->own_texture[id];

    stats->classes[id] = (RelaxClass){
      .mean = levels_to_sample (levels, classes->shade[id].plane[0]),
      .sigma = has_member (classes->active, id) ? sqrtf (variance) / levels->gain : 0,
      .area = (double) tally->pixels[id] / pixels,
      .color = rlx_units_to_color (levels, classes->shade[id].plane),
    };
  }
}

static void
analyse (void *state, const Request *request, RelaxStats *stats)
{
  Segmenter *segmenter = state;
  const Classes *classes = rlx_learner_update (segmenter->learner, request);
  Likelihood likelihood;
  const Labelling labelling = {
    .likelihood = &likelihood,
    .iterations = request->settings->iterations,
    .all_due = classes->moved,
    .holds_past = !request->restart,
    .wants_confidence = request->wants_confidence,
  };
  Tally tally;

  segmenter->classes = classes;
  rlx_likelihood_init (&likelihood, classes, request->scene, request->settings->p_e);
  rlx_labeller_run (segmenter->labeller, &labelling, &tally);
  report (classes, &tally, request->scene, stats);
}

static bool
same_mean (const RelaxMean *a, const RelaxMean *b)
{
  return a->is_color == b->is_color && (a->is_color ? a->color == b->color : a->grey == b->grey);
}

static Change
compare (const RelaxSettings *a, const RelaxSettings *b)
{
  if (a->n_means != b->n_means || (a->n_means == 0 && a->classes != b->classes))
    return CHANGE_ANALYSER;
  for (int i = 0; i < a->n_means; i++) {
    if (!same_mean (&a->means[i], &b->means[i]))
      return CHANGE_RESULT;
  }
  if (a->sigma != b->sigma || a->warm_start != b->warm_start)
    return CHANGE_RESULT;
  return a->p_e != b->p_e || a->iterations != b->iterations ? CHANGE_LABELS : CHANGE_NOTHING;
}

static const uint8_t *
map_row (const void *state, RelaxOutput map, int y, uint8_t *spare)
{
  const Segmenter *segmenter = state;

  (void) spare;
  return rlx_labeller_row (segmenter->labeller, map == RELAX_OUTPUT_CONFIDENCE, y);
}

static const Shade *
shades (const void *state)
{
  const Segmenter *segmenter = state;

  return segmenter->classes->shade;
}

const Analyser rlx_segment_analyser = {
  .create = create,
  .analyse = analyse,
  .compare = compare,
  .map_row = map_row,
  .shades = shades,
};
