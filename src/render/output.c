/* SPDX-License-Identifier: MIT */
#include "render/output.h"

#include <string.h>

#include "render/painter.h"

#define ROWS_PER_TASK 64

struct Output {
  const Compute *compute;
  const Scene *scene;
  const Analyser *analyser;
  Painter *painter;
  uint8_t *spare_rows; /* two for each worker */

  const void *state;
  const RelaxImage *image;
  RelaxOutput map;
};

static bool
is_picture (RelaxOutput output)
{
  return output >= RELAX_OUTPUT_OVERLAY;
}

static bool
kind_offers (RelaxKind kind, RelaxOutput output)
{
  switch (output) {
    case RELAX_OUTPUT_LABELS:
    case RELAX_OUTPUT_OVERLAY:
      return true;
    case RELAX_OUTPUT_EDGES:
    case RELAX_OUTPUT_PROBABILITY:
    case RELAX_OUTPUT_MASK:
      return kind == RELAX_KIND_EDGES;
    case RELAX_OUTPUT_CONFIDENCE:
    case RELAX_OUTPUT_MEAN:
      return kind == RELAX_KIND_SEGMENTS;
  }
  return false;
}

RelaxStatus
rlx_target_check (const RelaxTarget *target, const RelaxImage *input, RelaxKind kind)
{
  const RelaxImage *image = &target->image;

  if (!kind_offers (kind, target->output) || image->width != input->width ||
      image->height != input->height ||
      image->format != (is_picture (target->output) ? input->format : RELAX_FORMAT_GRAY8))
    return RELAX_ERROR_ARGUMENT;
  return rlx_image_check (image);
}

static size_t
spare_row_size (const Scene *scene)
{
  return (size_t) round_up (scene->width, ROW_ALIGN);
}

Output *
rlx_output_new (Arena *arena, const Compute *compute, const Scene *scene, const Analyser *analyser)
{
  Output *output = rlx_arena_alloc (arena, 1, sizeof *output);

  if (output) {
    output->compute = compute;
    output->scene = scene;
    output->analyser = analyser;
    output->painter =
        rlx_painter_new (arena, scene->width, compute->workers.capacity, compute->isa);
    output->spare_rows =
        rlx_arena_alloc (arena, 2 * (size_t) compute->workers.capacity, spare_row_size (scene));
  }
  return output;
}

static const uint8_t *
map_row (const Output *output, int worker, int y)
{
  uint8_t *spare =
      output->spare_rows + (size_t) (2 * worker + y % 2) * spare_row_size (output->scene);

  return output->analyser->map_row (
      output->state, output->map, min_int (y, output->scene->height - 1), spare);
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

  for (int y = task * ROWS_PER_TASK; y < end; y += 2) {
    const uint8_t *const rows[2] = { map_row (output, worker, y), map_row (output, worker, y + 1) };

    rlx_painter_paint (output->painter, worker, y, rows);
  }
}

void
rlx_output_write (Output *output, const void *state, const RelaxImage *input,
    const RelaxTarget *target, uint32_t overlay_color)
{
  const Scene *scene = output->scene;
  const int tasks = divide_up (scene->height, ROWS_PER_TASK);
  const bool overlay = target->output == RELAX_OUTPUT_OVERLAY;
  Painting painting = {
    .input = input, .output = &target->image, .levels = &scene->levels, .color = overlay_color
  };

  output->state = state;
  output->image = &target->image;
  if (!is_picture (target->output)) {
    output->map = target->output;
    rlx_workers_run (&output->compute->workers, tasks, copy_task, output);
    return;
  }

  if (output->analyser->shades) {
    output->map = RELAX_OUTPUT_LABELS;
    painting.style = overlay ? PAINT_TINTS : PAINT_MEANS;
    painting.shades = output->analyser->shades (state);
  } else {
    output->map = RELAX_OUTPUT_EDGES;
    painting.style = overlay ? PAINT_EDGES : PAINT_MASK;
  }
  rlx_painter_begin (output->painter, &painting);
  rlx_workers_run (&output->compute->workers, tasks, paint_task, output);
}
