#include "frame/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "frame/frame_kernels.h"
#include "frame/patches.h"

/* Noise is read from the quietest details, which edges and texture leave alone. */
#define QUIET_SHARE 0.15f
/* Their mean for Gaussian noise: that of the lowest 15% of (|a| + |b| + |c|) / 2, in sigmas. */
#define QUIET_MEAN 0.479f
/* Rounding to whole levels leaves this much noise in the cleanest picture. */
#define NOISE_FLOOR (0.29f * UNITS_PER_LEVEL)
/* Noise rises no faster than this from one scale to the next; what does is the picture. */
#define STEEPEST_RISE 2.6f
/* Patches this near black or white, or within their noise of it, have lost some of that noise. */
#define CLIPPING_MARGIN (2 * UNITS_PER_LEVEL)
/* At each end, so that a caption or a lamp does not set the contrast. */
#define CONTRAST_OUTLIERS 0.03f

/* An estimate moves this share of the way each frame, but jumps if it is out by this ratio. */
#define EASING 0.125f
#define JUMP_RATIO 1.3f

/* The camera moves if most of the patches with the most structure are changing. */
#define STRUCTURED_SHARE 0.1f
#define STRUCTURE_SIGMAS 2.6f /* of a cell; noise gives such detail to one patch in a hundred */
#define LEAST_STRUCTURED 8
#define MOVING_SHARE 0.6f
#define MOVING_SIGMAS 2.0f
/* At a cut, patches change on average by this share of the contrast. */
#define CUT_CHANGE 0.4f

#define LEAST_SHARE 1e-4f /* tells a measured share from none, and never decays to a denormal */
#define LEFT_OUT INT16_MAX

/* What a plane's patches were in earlier frames. */
typedef struct {
  int16_t cells[2][2 * MAX_PATCHES];
  int16_t mean[MAX_PATCHES];
  int16_t lagging_mean[MAX_PATCHES]; /* over about four frames, so that a slow pan adds up */
} Memory;

struct Survey {
  const Frame *frame;
  const FrameKernels *kernels;
  PatchReader *reader;
  Patches *patches;
  Rect picture;
  bool comparable; /* the memory holds the same patches of the frame before */
  Findings findings;
  Memory memory[MAX_PLANES];
  bool left_out[MAX_PATCHES];
  int16_t change[2][2 * MAX_PATCHES], change_mean[MAX_PATCHES], change_detail[MAX_PATCHES];
};

Survey *
rlx_survey_new (Arena *arena, const Frame *frame)
{
  Survey *survey = rlx_arena_alloc (arena, 1, sizeof *survey);

  if (survey) {
    survey->frame = frame;
    survey->kernels = ISA_KERNELS (rlx_frame_kernels, frame->isa);
    survey->reader = rlx_patch_reader_new (arena, frame);
    survey->patches = rlx_arena_alloc (arena, (size_t) frame->n_planes, sizeof (Patches));
  }
  return survey;
}

/* Pads `values` to whole vectors, and returns the one that `rank` others are below. */
static int
ranked (const Survey *survey, int16_t *values, int count, int rank)
{
  for (int i = count; i < round_up (count, ROW_ALIGN); i++)
    values[i] = LEFT_OUT;
  return survey->kernels->select (values, round_up (count, ROW_ALIGN), rank);
}

/* In whole or in part. Noise hardly ever leaves a cell flat, or two blocks of samples in a row. */
static bool
is_flat (const Patches *patches, int patch)
{
  int score = 0;

  for (int i = 4 * patch; i < 4 * patch + 4; i++)
    score += (patches->detail[0][i] == 0) + 2 * (patches->detail[1][i] == 0);
  return score >= 2;
}

/* Marks the patches that say nothing about noise: clipped ones, and flat ones such as captions
 * and masks. If most are flat, the picture is simply clean. Returns how many are left. */
static int
leave_out_noiseless (Survey *survey, Patches *patches)
{
  /* The median detail is a little over one sigma. */
  const int margin = max_int (
      ranked (survey, patches->detail[0], 4 * patches->count, 2 * patches->count), CLIPPING_MARGIN);
  int n_clipped = 0, n_flat = 0, n_left = 0;
  bool drop_flat;

  for (int i = 0; i < patches->count; i++) {
    survey->left_out[i] =
        (patches->mean[i] < UNITS_BLACK + margin) | (patches->mean[i] > UNITS_WHITE - margin);
    n_clipped += survey->left_out[i];
    n_flat += !survey->left_out[i] & is_flat (patches, i);
  }
  if (n_clipped > patches->count * 7 / 8) {
    memset (survey->left_out, false, sizeof survey->left_out);
    return patches->count;
  }
  drop_flat = 2 * n_flat < patches->count - n_clipped;
  for (int i = 0; i < patches->count; i++) {
    survey->left_out[i] |= drop_flat & is_flat (patches, i);
    n_left += !survey->left_out[i];
  }
  return n_left;
}

/* The sigma of the white noise that would give these details, of blocks of `side` samples. */
static float
noise_in (const Survey *survey, int16_t *details, int n_patches, int n_left, int side)
{
  const int each = side == CELL_SIZE ? 1 : 4;
  const int count = each * n_patches, padded = round_up (count, ROW_ALIGN);
  const int n_quiet = max_int ((int) (QUIET_SHARE * (float) (each * n_left)), 1);
  int cap, sum;

  for (int patch = 0; n_left < n_patches && patch < n_patches; patch++) {
    for (int i = 0; survey->left_out[patch] && i < each; i++)
      details[each * patch + i] = LEFT_OUT;
  }
  cap = ranked (survey, details, count, n_quiet - 1);
  sum = survey->kernels->capped_sum (details, padded, cap) - cap * (padded - n_quiet);
  return fmaxf ((float) side * (float) sum / (float) n_quiet / QUIET_MEAN, NOISE_FLOOR);
}

static void
measure_noise (const Survey *survey, Patches *patches, int n_left, float white[NOISE_SCALES])
{
  /* Among few patches, chance and edges pass for grain. */
  const float doubt = 1 + 2.5f / sqrtf ((float) n_left);

  for (int scale = 0; scale < NOISE_SCALES; scale++) {
    white[scale] = noise_in (survey, patches->detail[scale], patches->count, n_left, 1 << scale);
    if (scale > 0) {
      const float finer = white[scale - 1];

      white[scale] =
          clamp_float (white[scale] / doubt, fminf (white[scale], finer), STEEPEST_RISE * finer);
    }
  }
}

/* The noise that differs from the last frame, at the scale of cells. */
static float
measure_temporal_noise (Survey *survey, const Patches *patches, const Memory *memory, int n_left)
{
  for (int row = 0; row < 2; row++) {
    for (int i = 0; i < 2 * patches->count; i++)
      survey->change[row][i] =
          (int16_t) ((UNITS_MAX + patches->cells[row][i] - memory->cells[row][i]) >> 1);
  }
  survey->kernels->haar (survey->change[0], survey->change[1], patches->count, survey->change_mean,
      survey->change_detail);
  return sqrtf (2) * noise_in (survey, survey->change_detail, patches->count, n_left, CELL_SIZE);
}

static float
measure_contrast (const Survey *survey, Patches *patches)
{
  const int count = patches->count, outliers = (int) (CONTRAST_OUTLIERS * (float) count);
  const int low = ranked (survey, patches->mean, count, outliers);
  const int high = ranked (survey, patches->mean, count, count - 1 - outliers);
  int64_t sum = 0, squares = 0;

  for (int i = 0; i < count; i++) {
    const int value = clamp_int (patches->mean[i], low, high);

    sum += value;
    squares += (int64_t) (value * value);
  }
  return fmaxf (sqrtf ((float) (count * squares - sum * sum)) / (float) count, NOISE_FLOOR);
}

static float
measure_activity (const Patches *patches)
{
  int sum = 0;

  for (int i = 0; i < 2 * patches->count; i += 2) {
    const int16_t *top = &patches->cells[0][i], *bottom = &patches->cells[1][i];

    sum += abs (top[0] - top[1]) + abs (bottom[0] - bottom[1]) + abs (top[0] - bottom[0]) +
           abs (top[1] - bottom[1]);
  }
  return (float) sum / (float) (4 * patches->count);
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

  for (int plane = 0; plane < survey->frame->n_planes; plane++) {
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
  const int strongest = ranked (survey, patches->detail[2], patches->count,
      (int) ((1 - STRUCTURED_SHARE) * (float) patches->count));
  const int structured = max_int (
      strongest, (int) (STRUCTURE_SIGMAS * survey->findings.noise[0].white[2] / CELL_SIZE));
  int n_structured = 0, n_moving = 0;

  for (int i = 0; i < patches->count; i++) {
    const bool counts = patches->detail[2][i] >= structured;

    n_structured += counts;
    n_moving += counts & (abs (patches->mean[i] - survey->memory[0].lagging_mean[i]) > limit);
  }
  return (float) n_moving > MOVING_SHARE * (float) max_int (n_structured, LEAST_STRUCTURED);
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
  const int n_left = leave_out_noiseless (survey, patches);
  const bool anew = fresh || survey->findings.cut;
  float white[NOISE_SCALES];

  measure_noise (survey, patches, n_left, white);
  for (int scale = 0; scale < NOISE_SCALES; scale++)
    ease (&noise->white[scale], white[scale], anew);
  ease (&survey->findings.contrast[plane], measure_contrast (survey, patches), anew);

  if (fresh) {
    noise->temporal_share = 0;
    survey->findings.changing_share[plane] = 0;
  }
  if (survey->comparable && !survey->findings.cut) {
    const float ratio =
        measure_temporal_noise (survey, patches, &survey->memory[plane], n_left) / noise->white[2];
    const float share =
        clamp_float (noise->white[2] > 2 * NOISE_FLOOR ? ratio * ratio : 0, LEAST_SHARE, 1);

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

  return noise->white[2] * sqrtf (survey->findings.changing_share[0]) > 2 * NOISE_FLOOR &&
         memcmp (survey->patches[0].cells[0], survey->memory[0].cells[0], size) == 0;
}

const Findings *
rlx_survey_take (Survey *survey, const Source *source, bool fresh, bool new_levels)
{
  const Frame *frame = survey->frame;
  Findings *findings = &survey->findings;

  if (fresh || new_levels || memcmp (&survey->picture, &frame->picture, sizeof (Rect)) != 0)
    survey->comparable = false;
  survey->picture = frame->picture;
  rlx_patches_read (survey->reader, source, survey->patches);

  findings->cut = survey->comparable && detect_cut (survey);
  findings->repeat = survey->comparable && is_repeat (survey);
  if (findings->repeat)
    return findings;
  findings->camera_moves = survey->comparable && detect_camera_motion (survey);
  for (int plane = 0; plane < frame->n_planes; plane++) {
    measure_plane (survey, plane, fresh);
    remember (
        &survey->memory[plane], &survey->patches[plane], !survey->comparable || findings->cut);
  }
  ease (&findings->activity, measure_activity (&survey->patches[0]), fresh || findings->cut);
  survey->comparable = true;
  return findings;
}
