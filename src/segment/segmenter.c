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
create (Arena *arena, const Frame *frame, const RelaxSettings *settings)
{
  const int n_classes = settings->n_means ? settings->n_means : settings->classes;
  Segmenter *segmenter = rlx_arena_alloc (arena, 1, sizeof *segmenter);

  if (segmenter) {
    segmenter->learner = rlx_learner_new (arena, n_classes);
    segmenter->labeller = rlx_labeller_new (arena, frame, n_classes);
  }
  return segmenter;
}

static void
report (const Classes *classes, const Tally *tally, const Frame *frame, RelaxStats *stats)
{
  const double pixels = (double) frame->width * frame->height;
  const float noise = rlx_noise_sigma (&frame->noise[0]);
  const Levels *levels = &frame->levels;

  stats->iterations = tally->effort.rounds;
  stats->updates = (double) tally->effort.updates / pixels;
  stats->n_classes = classes->count;
  for (int id = 0; id < classes->count; id++) {
    const float variance = noise * noise * classes->grain[id] + classes->own_texture[id];

    stats->classes[id] = (RelaxClass){
      .mean = (classes->shade[id].plane[0] - levels->offset) / levels->gain,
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
  rlx_likelihood_init (&likelihood, classes, request->frame, request->settings->p_e);
  rlx_labeller_run (segmenter->labeller, &labelling, &tally);
  report (classes, &tally, request->frame, stats);
}

static float
least_step (const void *state)
{
  const Segmenter *segmenter = state;

  return segmenter->classes->least_spacing > 0 ? segmenter->classes->least_spacing : UNITS_MAX;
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
  .least_step = least_step,
  .map_row = map_row,
  .shades = shades,
};
