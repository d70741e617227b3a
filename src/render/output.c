/* SPDX-License-Identifier: MIT */
#include "render/output.h"

#include <string.h>

#include "render/painter.h"

#define ROWS_PER_TASK 64

typedef enum {
  TARGET_NONE,    /* this kind has no such output */
  TARGET_MAP,     /* GRAY8, which the map is copied to */
  TARGET_PICTURE, /* in the input's format, and painted over it */
  TARGET_DRAWING, /* in any format, and painted from nothing */
} TargetType;

typedef struct {
  TargetType target;
  RelaxOutput map;  /* what the analyser is asked for */
  PaintStyle style; /* unless the target is a map */
} Recipe;

#define N_OUTPUTS (RELAX_OUTPUT_COLORS + 1)

static const Recipe edge_recipes[N_OUTPUTS] = {
  [RELAX_OUTPUT_LABELS] = { TARGET_MAP, .map = RELAX_OUTPUT_LABELS },
  [RELAX_OUTPUT_EDGES] = { TARGET_MAP, .map = RELAX_OUTPUT_EDGES },
  [RELAX_OUTPUT_PROBABILITY] = { TARGET_MAP, .map = RELAX_OUTPUT_PROBABILITY },
  [RELAX_OUTPUT_OVERLAY] = { TARGET_PICTURE, RELAX_OUTPUT_EDGES, PAINT_EDGES },
  [RELAX_OUTPUT_MASK] = { TARGET_PICTURE, RELAX_OUTPUT_EDGES, PAINT_MASK },
  [RELAX_OUTPUT_COLORS] = { TARGET_DRAWING, RELAX_OUTPUT_LABELS, PAINT_COLORS },
};

static const Recipe segment_recipes[N_OUTPUTS] = {
  [RELAX_OUTPUT_LABELS] = { TARGET_MAP, .map = RELAX_OUTPUT_LABELS },
  [RELAX_OUTPUT_CONFIDENCE] = { TARGET_MAP, .map = RELAX_OUTPUT_CONFIDENCE },
  [RELAX_OUTPUT_OVERLAY] = { TARGET_PICTURE, RELAX_OUTPUT_LABELS, PAINT_TINTS },
  [RELAX_OUTPUT_MEAN] = { TARGET_PICTURE, RELAX_OUTPUT_LABELS, PAINT_MEANS },
  [RELAX_OUTPUT_COLORS] = { TARGET_DRAWING, RELAX_OUTPUT_LABELS, PAINT_COLORS },
};

static const Recipe *const recipes[] = {
  [RELAX_KIND_EDGES] = edge_recipes,
  [RELAX_KIND_SEGMENTS] = segment_recipes,
};

struct Output {
  const Compute *compute;
  const Scene *scene;
  RelaxKind kind;
  const Analyser *analyser;
  Painter *painter;
  uint8_t *spare_rows; /* PAINT_ROWS for each worker */

  const void *state;
  const RelaxImage *image;
  RelaxOutput map;
};

static bool
takes_format (TargetType target, RelaxFormat format, const RelaxImage *input)
{
  return target == TARGET_DRAWING || (target == TARGET_MAP && format == RELAX_FORMAT_GRAY8) ||
         (target == TARGET_PICTURE && format == input->format);
}

RelaxStatus
rlx_target_check (const RelaxTarget *target, const RelaxImage *input, RelaxKind kind)
{
  const RelaxImage *image = &target->image;

  if ((unsigned) target->output >= N_OUTPUTS || image->width != input->width ||
      image->height != input->height ||
      !takes_format (recipes[kind][target->output].target, image->format, input))
    return RELAX_ERROR_ARGUMENT;
  return rlx_image_check (image);
}

static size_t
spare_row_size (const Scene *scene)
{
  return (size_t) round_up (scene->width, ROW_ALIGN);
}

Output *
rlx_output_new (Arena *arena, const Compute *compute, const Scene *scene, RelaxKind kind,
    const Analyser *analyser)
{
  Output *output = rlx_arena_alloc (arena, 1, sizeof *output);

  if (output) {
    output->compute = compute;
    output->scene = scene;
    output->kind = kind;
    output->analyser = analyser;
    output->painter =
        rlx_painter_new (arena, scene->width, compute->workers.capacity, compute->isa);
    output->spare_rows = rlx_arena_alloc (
        arena, PAINT_ROWS * (size_t) compute->workers.capacity, spare_row_size (scene));
  }
  return output;
}

static const uint8_t *
map_row (const Output *output, int worker, int y)
{
  uint8_t *spare = output->spare_rows +
                   (size_t) (PAINT_ROWS * worker + y % PAINT_ROWS) * spare_row_size (output->scene);

  return output->analyser->map_row (output->state, output->map, y, spare);
}

static void
copy_task (void *context, int task, int worker)
{
  const Output *output = context;
  const RelaxImage *image = output->image;
  const int end = min_int ((task + 1) * ROWS_PER_TASK, image->height);

  for (int y = task * ROWS_PER_TASK; y < end; y++)
    memcpy ((uint8_t *) image->data[0] + y * image->stride[0], map_row (output, worker, y),
        (size_t) image->width);
}

static void
paint_task (void *context, int task, int worker)
{
  const Output *output = context;
  const int end = min_int ((task + 1) * ROWS_PER_TASK, output->image->height);

  for (int y = task * ROWS_PER_TASK; y < end; y += PAINT_ROWS) {
    const uint8_t *rows[PAINT_ROWS] = { 0 };

    for (int i = 0; i < min_int (PAINT_ROWS, end - y); i++)
      rows[i] = map_row (output, worker, y + i);
    rlx_painter_paint (output->painter, worker, y, rows);
  }
}

static void
begin_painting (const Output *output, const Recipe *recipe, const RelaxImage *input,
    const RelaxSettings *settings)
{
  RelaxImage ground = recipe->target == TARGET_DRAWING ? *output->image : *input;
  const Painting painting = {
    .style = recipe->style,
    .input = &ground,
    .output = output->image,
    .levels = &output->scene->levels,
    .color = settings->overlay_color,
    .shades = recipe->style == PAINT_MEANS ? output->analyser->shades (output->state) : NULL,
    .kind = output->kind,
    .transfer = settings->transfer,
  };

  ground.interlaced = input->interlaced;
  rlx_painter_begin (output->painter, &painting);
}

void
rlx_output_write (Output *output, const void *state, const RelaxImage *input,
    const RelaxTarget *target, const RelaxSettings *settings)
{
  const Recipe *recipe = &recipes[output->kind][target->output];

  output->state = state;
  output->image = &target->image;
  output->map = recipe->map;
  if (recipe->target != TARGET_MAP)
    begin_painting (output, recipe, input, settings);
  rlx_workers_run (&output->compute->workers, divide_up (input->height, ROWS_PER_TASK),
      recipe->target == TARGET_MAP ? copy_task : paint_task, output);
}
