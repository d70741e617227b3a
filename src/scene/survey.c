/* SPDX-License-Identifier: MIT */
#include "scene/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/gauge.h"

/* An estimate moves this share of the way each frame, but jumps if it is out by this ratio. */
#define EASING 0.125f
#define JUMP_RATIO 1.2f

/* The camera moves if most of the patches with the most structure are changing. */
#define STRUCTURED_SHARE 0.1f
#define STRUCTURE_SIGMAS 2.6f /* of a cell; noise gives such detail to one patch in a hundred */
#define LEAST_STRUCTURED 8
#define MOVING_SHARE 0.6f
#define STILL_MOVING_SHARE 0.35f /* a camera that was moving is likely to go on */
#define MOVING_SIGMAS 2.0f
/* At a cut, patches change on average by this share of the contrast. */
#define CUT_CHANGE 0.4f

#define REAL_NOISE (2 * NOISE_FLOOR) /* anything less may be rounding alone */
#define LEAST_SHARE 1e-4f /* tells a measured share from none, and never decays to a denormal */

/* What a plane's patches were in earlier frames. */
typedef struct {
  int16_t cells[2][2 * MAX_PATCHES];
  int16_t mean[MAX_PATCHES];
  int16_t lagging_mean[MAX_PATCHES]; /* over about four frames, so that a slow pan adds up */
} Memory;

struct Survey {
  const Scene *scene;
  Gauge gauge;
  PatchReader *reader;
  Patches *patches;
  Rect picture;
  bool comparable; /* the memory holds the same patches of the frame before */
  Findings findings;
  Memory memory[MAX_PLANES];
};

Survey *
rlx_survey_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  Survey *survey = rlx_arena_alloc (arena, 1, sizeof *survey);

  if (survey) {
    survey->scene = scene;
    survey->gauge.kernels = ISA_KERNELS (rlx_scene_kernels, compute->isa);
    survey->reader = rlx_patch_reader_new (arena, compute, scene);
    survey->patches = rlx_arena_alloc (arena, (size_t) scene->n_planes, sizeof (Patches));
  }
  return survey;
}

static float
patch_noise (const Noise *noise)
{
  return rlx_noise_of_mean (noise, PATCH_SIZE);
}

static bool
detect_cut (const Survey *survey)
{
  const Findings *findings = &survey->findings;
  float change = 0, limit = 0;

  for (int plane = 0; plane < survey->scene->n_planes; plane++) {
    const Patches *patches = &survey->patches[plane];
    int sum = 0;

    for (int i = 0; i < patches->count; i++)
      sum += abs (patches->mean[i] - survey->memory[plane].mean[i]);
    change += (float) sum / (float) patches->count;
    limit += CUT_CHANGE * findings->contrast[plane] + 2 * patch_noise (&findings->noise[plane]);
  }
  return change > limit;
}

/* A pan in heavy noise changes no one place by enough for the gate, but all edges at once. */
static bool
detect_camera_motion (const Survey *survey)
{
  Patches *patches = &survey->patches[0];
  const int limit = (int) (MOVING_SIGMAS * patch_noise (&survey->findings.noise[0]));
  const int strongest = rlx_gauge_rank (&survey->gauge, patches->detail[2], patches->count,
      (int) ((1 - STRUCTURED_SHARE) * (float) patches->count));
  const int structured = max_int (
      strongest, (int) (STRUCTURE_SIGMAS * survey->findings.noise[0].white[2] / CELL_SIZE));
  const float share = survey->findings.camera_moves ? STILL_MOVING_SHARE : MOVING_SHARE;
  int n_structured = 0, n_moving = 0;

  for (int i = 0; i < patches->count; i++) {
    const bool counts = patches->detail[2][i] >= structured;

    n_structured += counts;
    n_moving += counts & (abs (patches->mean[i] - survey->memory[0].lagging_mean[i]) > limit);
  }
  return (float) n_moving > share * (float) max_int (n_structured, LEAST_STRUCTURED);
}

static void
remember (Memory *memory, const Patches *patches, bool anew)
{
  for (int i = 0; i < patches->count; i++) {
    const int lag = anew ? 0 : (memory->lagging_mean[i] - patches->mean[i]) * 3 / 4;

    memory->lagging_mean[i] = (int16_t) (patches->mean[i] + lag);
  }
  memcpy (memory->cells, patches->cells, sizeof memory->cells);
  memcpy (memory->mean, patches->mean, sizeof memory->mean);
}

static void
ease (float *estimate, float measured, bool anew)
{
  if (anew || measured > *estimate * JUMP_RATIO || *estimate > measured * JUMP_RATIO)
    *estimate = measured;
  else
    *estimate += EASING * (measured - *estimate);
}

static void
measure_plane (Survey *survey, int plane, bool fresh)
{
  Patches *patches = &survey->patches[plane];
  Noise *noise = &survey->findings.noise[plane];

  const bool anew = fresh || survey->findings.cut;
  float white[NOISE_SCALES];

  if (plane == 0)
    ease (&survey->findings.activity, rlx_gauge_activity (&survey->gauge, patches), anew);
  rlx_gauge_noise (&survey->gauge, patches, white);
  for (int scale = 0; scale < NOISE_SCALES; scale++)
    ease (&noise->white[scale], white[scale], anew);
  ease (&survey->findings.contrast[plane], rlx_gauge_contrast (&survey->gauge, patches), anew);

  if (fresh) {
    noise->temporal_share = 0;
    survey->findings.changing_share[plane] = 0;
  }
  if (survey->comparable && !survey->findings.cut) {
    const float ratio =
        rlx_gauge_temporal_noise (&survey->gauge, patches, survey->memory[plane].cells) /
        noise->white[2];
    const float share =
        clamp_float (noise->white[2] > REAL_NOISE ? ratio * ratio : 0, LEAST_SHARE, 1);

    /* The running mean takes this long to fill with frames that have the new share. */
    noise->temporal_share +=
        (share - noise->temporal_share) / (noise->temporal_share > 0 ? MEAN_FRAMES : 1);
    survey->findings.changing_share[plane] = fmaxf (share, noise->temporal_share);
  }
}

static bool
is_repeat (const Survey *survey)
{
  const size_t size = 2 * (size_t) survey->patches[0].count * sizeof (int16_t);
  const Noise *noise = &survey->findings.noise[0];

  return noise->white[2] * sqrtf (survey->findings.changing_share[0]) > REAL_NOISE &&
         memcmp (survey->patches[0].cells[0], survey->memory[0].cells[0], size) == 0;
}

const Findings *
rlx_survey_take (Survey *survey, const Source *source, bool fresh, bool new_levels)
{
  const Scene *scene = survey->scene;
  Findings *findings = &survey->findings;

  if (fresh || new_levels || memcmp (&survey->picture, &scene->picture, sizeof (Rect)) != 0)
    survey->comparable = false;
  survey->picture = scene->picture;
  rlx_patches_read (survey->reader, source, survey->patches);

  findings->cut = survey->comparable && detect_cut (survey);
  findings->repeat = survey->comparable && is_repeat (survey);
  if (findings->repeat)
    return findings;
  findings->camera_moves = survey->comparable && detect_camera_motion (survey);
  for (int plane = 0; plane < scene->n_planes; plane++) {
    measure_plane (survey, plane, fresh);
    remember (
        &survey->memory[plane], &survey->patches[plane], !survey->comparable || findings->cut);
  }

  survey->comparable = true;
  return findings;
}
