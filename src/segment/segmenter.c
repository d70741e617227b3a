/* SPDX-License-Identifier: MIT */
/* lbpsegment's analyser: finds the shading and the texture, learns the classes, then labels the
 * frame by belief propagation.
 *
 * After S.-J. Xu, J.-Q. Han, J.-Q. Yu and L. Zhao, "Image segmentation using adaptive loopy belief
 * propagation" (2013). Equation numbers in this folder are that paper's. */
#include <math.h>

#include "segment/belief/labeller.h"
#include "segment/shading/page.h"
#include "segment/texture.h"

/* A slow camera shifts only some tiles by a whole pixel in each frame, and none in some frames. */
#define FULL_UNREST 0.25f /* of the tiles */
#define UNREST_KEPT 0.95f /* from frame to frame */

typedef struct {
  Light *light;
  PageFinder *page;
  TextureMeter *texture;
  Learner *learner;
  Labeller *labeller;

  /* Of the last frame. */
  float unrest;
  bool could_be_page; /* there were two classes */
  const Classes *classes;
} Segmenter;

static void *
create (Arena *arena, const Compute *compute, const Scene *scene, const RelaxSettings *settings)
{
  Segmenter *segmenter = rlx_arena_alloc (arena, 1, sizeof *segmenter);

  (void) settings;
  if (segmenter) {
    segmenter->light = rlx_light_new (arena, compute->isa, scene);
    segmenter->page = rlx_page_finder_new (arena, compute->isa, scene);
    segmenter->texture = rlx_texture_meter_new (arena, compute, scene);
    segmenter->learner = rlx_learner_new (arena, compute, scene);
    segmenter->labeller = rlx_labeller_new (arena, compute, scene);
  }
  return segmenter;
}

static Flattening
find_shading (Segmenter *segmenter, const Request *request)
{
  const RelaxSettings *settings = request->settings;
  const bool anew = request->relearn || request->scene->cut, could_be = segmenter->could_be_page;
  Flattening light;

  if (!request->of_surfaces)
    return (Flattening){ 0 };
  light = rlx_light_follow (segmenter->light, anew);
  /* With more classes, a stain can have one of its own. */
  segmenter->could_be_page = (settings->n_means ? settings->n_means : settings->classes) == 2;
  return segmenter->could_be_page ? rlx_page_follow (segmenter->page, light, anew || !could_be)
                                  : light;
}

static float
follow_unrest (Segmenter *segmenter, const Request *request)
{
  const Scene *scene = request->scene;
  const int n_tiles = scene->due.width * scene->due.height;
  int moving = 0;

  for (int tile = 0; tile < n_tiles && scene->moves; tile++)
    moving += scene->motion[tile].camera.x || scene->motion[tile].camera.y;
  segmenter->unrest = fmaxf (fminf ((float) moving / (FULL_UNREST * (float) n_tiles), 1),
      request->relearn ? 0 : UNREST_KEPT * segmenter->unrest);
  return segmenter->unrest;
}

static void
report (const Classes *classes, const int *areas, const Scene *scene, RelaxStats *stats)
{
  const double pixels = (double) scene->width * scene->height;
  const float noise = rlx_noise_sigma (&scene->noise[0]);
  const Levels *levels = &scene->levels;

  stats->n_classes = classes->count;
  for (int id = 0; id < classes->count; id++) {
    const float variance = noise * noise * classes->grain[id] + classes->own_texture[id];

    stats->classes[id] = (RelaxClass){
      .mean = levels_to_sample (levels, classes->shade[id].plane[0]),
      .sigma = has_member (classes->active, id) ? sqrtf (variance) / levels->gain : 0,
      .area = (double) areas[id] / pixels,
      .color = rlx_units_to_color (levels, classes->shade[id].plane),
    };
  }
}

static void
analyse (void *state, const Request *request, RelaxStats *stats)
{
  Segmenter *segmenter = state;
  const Scene *scene = request->scene;
  const Flattening flattening = find_shading (segmenter, request);
  const bool of_surfaces = request->of_surfaces && !flattening.of_page;
  const Appearance appearance = {
    .of_surfaces = of_surfaces,
    .boost = flattening.boost,
    .unrest = follow_unrest (segmenter, request),
    .coarse_scale = rlx_coarse_scale (scene),
    .texture = rlx_texture_measure (segmenter->texture, of_surfaces),
  };
  const Classes *classes =
      rlx_learner_update (segmenter->learner, request, &appearance, flattening.change);
  int areas[RELAX_MAX_CLASSES];
  const Effort effort =
      rlx_labeller_run (segmenter->labeller, &(Labelling){ request, &appearance, classes });

  rlx_labeller_count (segmenter->labeller, areas);
  segmenter->classes = classes;
  stats->iterations = effort.rounds;
  stats->updates = (double) effort.updates / ((double) scene->width * scene->height);
  report (classes, areas, scene, stats);
}

static bool
same_mean (const RelaxMean *a, const RelaxMean *b)
{
  return a->is_color == b->is_color && (a->is_color ? a->color == b->color : a->grey == b->grey);
}

static Change
compare (const RelaxSettings *a, const RelaxSettings *b)
{
  if (a->n_means != b->n_means || a->model != b->model || a->warm_start != b->warm_start)
    return CHANGE_RESULT;
  for (int i = 0; i < a->n_means; i++) {
    if (!same_mean (&a->means[i], &b->means[i]))
      return CHANGE_RESULT;
  }
  if (a->sigma != b->sigma || (a->n_means == 0 && a->classes != b->classes))
    return CHANGE_LABELS;
  return a->p_e != b->p_e || a->iterations != b->iterations ? CHANGE_LABELS : CHANGE_NOTHING;
}

static const uint8_t *
map_row (const void *state, RelaxOutput map, int y, uint8_t *spare)
{
  const Segmenter *segmenter = state;

  (void) spare;
  return byte_row (rlx_labeller_map (segmenter->labeller, map == RELAX_OUTPUT_CONFIDENCE), y);
}

static ByteMap
labels (const void *state)
{
  const Segmenter *segmenter = state;

  return *rlx_labeller_map (segmenter->labeller, false);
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
  .labels = labels,
  .shades = shades,
};
