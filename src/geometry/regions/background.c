/* SPDX-License-Identifier: MIT */
/* Bands that are cut from one slope lie close together, and the picture has no step where they
 * meet. A thing's rim has a step, or if it is out of focus, the thing lies far from the rest. */
#include "geometry/regions/background.h"

#include <math.h>

#define PROBES 512   /* in a frame */
#define TURNS 8      /* frames before the same places are probed again */
#define STEP_REACH 1 /* pixels beyond the two that meet, either way */
#define LEAST_CROSSINGS 3

/* Two classes shade into each other if the step between them is less than this share of their
 * difference, and that is less than this many standard deviations of the background's class. */
#define SOFT_STEP 0.7f
#define NEAR_SIGMAS 4.0f
/* So do two that differ by no more than this many times the picture does over a few cells. They
 * are its grain. */
#define NEAR_ROUGHNESSES 6.0f
#define ROUGHNESS_QUANTILE 0.3f /* below the middle, as things may be packed closely */
/* What has been decided stands until the evidence is this many times against it. */
#define HYSTERESIS 1.2f
#define AREA_FRAMES 64 /* so that a large thing can pass without becoming the background */
#define BOUNDARY_FRAMES 16

static int
label_at (const Segmentation *segmentation, Place place)
{
  return byte_row (&segmentation->labels, place.y)[place.x];
}

static float
squared_difference (const Shade *a, const Shade *b)
{
  float sum = 0;

  for (int plane = 0; plane < MAX_PLANES; plane++)
    sum += (a->plane[plane] - b->plane[plane]) * (a->plane[plane] - b->plane[plane]);
  return sum;
}

static float
class_sigma (const Segmentation *segmentation, int label)
{
  const Levels *levels = &segmentation->scene->levels;

  return max_float (
      (float) segmentation->stats->classes[label].sigma * levels->gain, levels->quantum);
}

static Place
along (const Scene *scene, Place from, Place way, int distance)
{
  return (Place){ clamp_int (from.x + way.x * distance, 0, scene->width - 1),
    clamp_int (from.y + way.y * distance, 0, scene->height - 1) };
}

static float
value_at (const Scene *scene, int plane, Place place)
{
  const Scale scale = finest_scale (plane);

  return plane_row (pyramid_finest (&scene->picture, plane), place.y >> scale)[place.x >> scale];
}

/* Between `last` and the next pixel, as a share of the difference between their classes. */
static float
step_after (const Segmentation *segmentation, Place last, Place way)
{
  const Scene *scene = segmentation->scene;
  const Shade *a = &segmentation->shades[label_at (segmentation, last)];
  const Shade *b = &segmentation->shades[label_at (segmentation, along (scene, last, way, 1))];
  float change = 0;

  for (int plane = 0; plane < scene->n_planes; plane++)
    change += (b->plane[plane] - a->plane[plane]) *
              (value_at (scene, plane, along (scene, last, way, 1 + STEP_REACH)) -
                  value_at (scene, plane, along (scene, last, way, -STEP_REACH)));
  return change / max_float (squared_difference (a, b), 1);
}

/* Finds where the class at `from` ends, if another lies `length` pixels on. */
static void
cross (Background *background, const Segmentation *segmentation, Place from, Place way, int length)
{
  const Scene *scene = segmentation->scene;
  const Place to = along (scene, from, way, length);
  const int a = label_at (segmentation, from);
  Boundary *boundary;
  int b;

  if (label_at (segmentation, to) == a || !scene_is_valid_at (scene, to.x, to.y))
    return;
  while ((b = label_at (segmentation, along (scene, from, way, 1))) == a)
    from = along (scene, from, way, 1);
  boundary = &background->boundaries[min_int (a, b)][max_int (a, b)];
  boundary->count++;
  boundary->steps += step_after (segmentation, from, way);
}

static float
cell_at (const Scene *scene, Place place)
{
  return plane_row (&scene->picture.at[SCALE_CELL][0], place.y / CELL_SIZE)[place.x / CELL_SIZE];
}

/* Adds to each class's count of probes. Returns the roughness. */
static float
probe (Background *background, const Segmentation *segmentation, float areas[RELAX_MAX_CLASSES])
{
  const Scene *scene = segmentation->scene;
  const int length = max_int ((int) sqrtf ((float) scene->roi.area / PROBES), CELL_SIZE);
  const int turn = (int) (background->turn++ % TURNS);
  float differences[PROBES] = { 0 };
  int count = 0;

  for (int i = 0; i < PROBES; i++) {
    const Place place = scene_scatter (scene, i * TURNS + turn, PROBES * TURNS);
    const Place way = { i % 2, 1 - i % 2 };

    if (!scene_is_valid_at (scene, place.x, place.y))
      continue;
    areas[label_at (segmentation, place)]++;
    differences[count++] =
        fabsf (cell_at (scene, along (scene, place, way, (2 + i % 3) * CELL_SIZE)) -
               cell_at (scene, place));
    cross (background, segmentation, place, way, length);
  }
  return rlx_quantile (differences, max_int (count, 1), ROUGHNESS_QUANTILE);
}

/* Values that fade for ever would become denormal, which is slow. */
static float
faded (float value, int frames)
{
  return fabsf (value) < 1e-3f ? 0 : value - value / (float) frames;
}

/* An id that has jumped stands for another class, of which nothing is known. */
static LabelSet
follow_shades (Background *background, const Segmentation *segmentation)
{
  LabelSet jumped = 0;

  for (int label = 0; label < segmentation->stats->n_classes; label++) {
    Shade *shade = &background->shades[label];

    shade->plane[0] = exposure_apply (segmentation->scene->exposure, shade->plane[0]);
    if (sqrtf (squared_difference (shade, &segmentation->shades[label])) >
        NEAR_SIGMAS * class_sigma (segmentation, label))
      jumped |= label_bit (label);
    *shade = segmentation->shades[label];
  }
  return jumped;
}

static void
age_evidence (Background *background, int n_classes, LabelSet jumped)
{
  for (int a = 0; a < n_classes; a++) {
    for (int b = a + 1; b < n_classes; b++) {
      Boundary *boundary = &background->boundaries[a][b];

      *boundary = jumped & (label_bit (a) | label_bit (b))
                      ? (Boundary){ 0 }
                      : (Boundary){ faded (boundary->count, BOUNDARY_FRAMES),
                          faded (boundary->steps, BOUNDARY_FRAMES) };
    }
  }
}

static bool
shades_into (const Background *background, const Segmentation *segmentation, int known, int label)
{
  const Boundary *boundary =
      &background->boundaries[min_int (known, label)][max_int (known, label)];
  const float ease = background->classes & label_bit (label) ? HYSTERESIS : 1;
  const float difference =
      sqrtf (squared_difference (&segmentation->shades[known], &segmentation->shades[label]));

  return boundary->count * ease >= LEAST_CROSSINGS &&
         (difference < ease * NEAR_ROUGHNESSES * background->roughness ||
             (boundary->steps < ease * SOFT_STEP * boundary->count &&
                 difference < ease * NEAR_SIGMAS * class_sigma (segmentation, known)));
}

static LabelSet
spread_from_main (const Background *background, const Segmentation *segmentation)
{
  LabelSet found = label_bit (background->main), unvisited = found;

  while (unvisited) {
    const int known = __builtin_ctz (unvisited);

    unvisited &= unvisited - 1;
    for (int label = 0; label < segmentation->stats->n_classes; label++) {
      if (!(found & label_bit (label)) && shades_into (background, segmentation, known, label)) {
        found |= label_bit (label);
        unvisited |= label_bit (label);
      }
    }
  }
  return found;
}

static void
choose_main (Background *background, const Segmentation *segmentation, const float *areas,
    int turns, LabelSet jumped)
{
  int largest = 0;

  for (int label = 0; label < segmentation->stats->n_classes; label++) {
    const float area = areas[label] / (float) turns;
    float *kept = &background->areas[label];

    *kept = jumped & label_bit (label) || segmentation->stats->classes[label].area == 0
                ? area
                : faded (*kept, AREA_FRAMES) + area / AREA_FRAMES;
    largest = *kept > background->areas[largest] ? label : largest;
  }
  if (jumped & label_bit (background->main) ||
      background->areas[largest] > HYSTERESIS * background->areas[background->main])
    background->main = largest;
}

static LabelSet
find_bars (const Background *background, const Segmentation *segmentation)
{
  const Scene *scene = segmentation->scene;
  const int corner = label_at (segmentation, (Place){ 0, 0 });

  return scene->shown[0].first > 0 && background->areas[corner] == 0 ? label_bit (corner) : 0;
}

void
rlx_background_follow (Background *background, const Segmentation *segmentation)
{
  const bool anew =
      background->classes == 0 || segmentation->request->relearn || segmentation->scene->cut;
  float areas[RELAX_MAX_CLASSES] = { 0 }, roughness = 0;
  LabelSet jumped;
  int turns;

  if (anew)
    *background = (Background){ 0 };
  jumped = follow_shades (background, segmentation) | (anew ? UINT32_MAX : 0);
  turns = jumped ? TURNS : 1;
  age_evidence (background, segmentation->stats->n_classes, jumped);
  for (int turn = 0; turn < turns; turn++)
    roughness += probe (background, segmentation, areas) / (float) turns;
  background->roughness =
      jumped ? roughness
             : faded (background->roughness, BOUNDARY_FRAMES) + roughness / BOUNDARY_FRAMES;
  choose_main (background, segmentation, areas, turns, jumped);
  background->classes = spread_from_main (background, segmentation);
  background->of_bars = find_bars (background, segmentation);
}
