/* SPDX-License-Identifier: MIT */
#include "render/output.h"

#include <string.h>

#include "render/marks.h"
#include "render/paint_kernels.h"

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
  const PaintKernels *kernels;
  Painter *painter;
  ByteMap labels, cover; /* ROWS_PER_TASK rows for each worker */

  const Findings *findings;
  const RelaxImage *image;
  RelaxOutput map;
  bool has_cover, has_marks;
  uint8_t label_table[RELAX_MAX_CLASSES], cover_table[RELAX_MAX_CLASSES];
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

Output *
rlx_output_new (Arena *arena, const Compute *compute, const Scene *scene, RelaxKind kind,
    const Analyser *analyser)
{
  Output *output = rlx_arena_alloc (arena, 1, sizeof *output);
  const int n_rows = ROWS_PER_TASK * compute->workers.capacity;

  if (output) {
    output->compute = compute;
    output->scene = scene;
    output->kind = kind;
    output->analyser = analyser;
    output->kernels = ISA_KERNELS (rlx_paint_kernels, compute->isa);
    output->painter =
        rlx_painter_new (arena, scene->roi.frame.width, compute->workers.capacity, compute->isa);
    output->labels = rlx_byte_map_new (arena, scene->width, n_rows);
    output->cover = rlx_byte_map_new (arena, scene->width, n_rows);
  }
  return output;
}

static Band
task_rows (int task, int height)
{
  return (Band){ task * ROWS_PER_TASK, min_int ((task + 1) * ROWS_PER_TASK, height) };
}

static ByteMap
rows_of_worker (const ByteMap *map, int worker)
{
  return (ByteMap){ byte_row (map, worker * ROWS_PER_TASK), map->stride };
}

static const uint8_t *
map_row (const Output *output, int y, uint8_t *spare)
{
  return output->analyser->map_row (output->findings->state, output->map, y, spare);
}

/* Sets what is not `inside`, in a row whose window starts at `origin`. */
static void
fill_outside (uint8_t *row, int width, int origin, BandList inside, uint8_t value)
{
  int done = 0;

  for (const Band *band = inside.first; band < inside.end; done = origin + band++->end)
    memset (row + done, value, (size_t) (origin + band->first - done));
  memset (row + done, value, (size_t) (width - done));
}

static void
map_task (void *context, int task, int worker)
{
  const Output *output = context;
  const RelaxImage *image = output->image;
  const Roi *roi = &output->scene->roi;
  const Band rows = task_rows (task, image->height);
  const bool has_classes =
      output->kind == RELAX_KIND_SEGMENTS && output->map == RELAX_OUTPUT_LABELS;

  for (int y = rows.first; y < rows.end; y++) {
    const int scene_y = y - roi->window.y;
    const BandList inside = scene_y >= 0 && scene_y < roi->window.height
                                ? row_bands (&roi->inside, scene_y)
                                : (BandList){ 0 };
    const uint8_t *map =
        inside.first != inside.end
            ? map_row (output, scene_y, rows_of_worker (&output->labels, worker).data)
            : NULL;
    uint8_t *row = image_row (image, 0, y);

    fill_outside (row, image->width, roi->window.x, inside, has_classes ? RELAX_NO_CLASS : 0);
    for (const Band *band = inside.first; band != inside.end; band++)
      memcpy (
          row + roi->window.x + band->first, map + band->first, (size_t) (band->end - band->first));
  }
}

static bool
is_outside (const Roi *roi, Band rows)
{
  return roi->inside.starts[rows.first] == roi->inside.starts[rows.end];
}

static Band
rows_painted_with (const PaintBand *band, int y)
{
  return (Band){ y, min_int (y + PAINT_ROWS, band->rows.end) };
}

static void
compose (const Output *output, const PaintBand *band)
{
  const Roi *roi = &output->scene->roi;
  const int width = output->scene->width;

  for (int y = band->rows.first; y < band->rows.end; y++) {
    uint8_t *labels = byte_row (&band->labels, y - band->rows.first);

    if (!is_outside (roi, (Band){ y, y + 1 })) {
      const uint8_t *map = map_row (output, y, labels);

      output->kernels->translate (
          output->cover_table, map, width, byte_row (&band->cover, y - band->rows.first));
      output->kernels->translate (output->label_table, map, width, labels);
    }
  }
  if (output->has_marks)
    rlx_marks_draw (band, roi, output->findings->geometry);
  for (int y = band->rows.first; y < band->rows.end; y++)
    fill_outside (byte_row (&band->cover, y - band->rows.first), width, 0,
        row_bands (&roi->inside, y), COVER_OUTSIDE);
}

static void
paint_task (void *context, int task, int worker)
{
  const Output *output = context;
  const PaintBand band = { rows_of_worker (&output->labels, worker),
    rows_of_worker (&output->cover, worker), task_rows (task, output->scene->height) };

  if (output->has_cover)
    compose (output, &band);
  for (int y = band.rows.first; y < band.rows.end; y += PAINT_ROWS) {
    const Band rows = rows_painted_with (&band, y);
    const uint8_t *map[PAINT_ROWS] = { 0 }, *cover[PAINT_ROWS] = { 0 };

    if (is_outside (&output->scene->roi, rows))
      continue;
    for (int i = 0, row = y - band.rows.first; i < rows.end - y; i++, row++) {
      map[i] = output->has_cover ? byte_row (&band.labels, row)
                                 : map_row (output, y + i, byte_row (&band.labels, i));
      cover[i] = output->has_cover ? byte_row (&band.cover, row) : map[i];
    }
    rlx_painter_paint (output->painter, worker, y, map, cover);
  }
}

static void
blacken_task (void *context, int task, int worker)
{
  const Output *output = context;
  const Band rows = task_rows (task, output->image->height);
  const uint8_t *const no_map[PAINT_ROWS] = { 0 };

  for (int y = rows.first; y < rows.end; y += PAINT_ROWS)
    rlx_painter_paint (output->painter, worker, y, no_map, no_map);
}

static void
copy_task (void *context, int task, int worker)
{
  const Output *output = context;
  const RelaxImage *from = output->findings->input, *to = output->image;
  const Format *format = rlx_format (from->format);
  const Band rows = task_rows (task, from->height);

  (void) worker;
  for (int plane = 0; plane < rlx_format_planes (format); plane++) {
    const PlaneLayout layout = rlx_format_layout (format, plane);

    for (int y = rows.first >> layout.shift_y; y < divide_up (rows.end, 1 << layout.shift_y); y++) {
      if (image_row (to, plane, y) != image_row (from, plane, y))
        memcpy (image_row (to, plane, y), image_row (from, plane, y),
            (size_t) layout_groups (layout, from->width) * (size_t) layout.group_bytes);
    }
  }
}

/* Paints `part` of the image, over the same part of `ground`. */
static void
paint (Output *output, PaintStyle style, const RelaxImage *ground, Rect part, TaskFunc task)
{
  const Findings *findings = output->findings;
  const RelaxImage painted = rlx_image_crop (output->image, part);
  RelaxImage under = rlx_image_crop (ground, part);
  const Painting painting = {
    .style = style,
    .has_cover = output->has_cover && style != PAINT_BLACK,
    .input = &under,
    .output = &painted,
    .levels = &output->scene->levels,
    .color = findings->settings->overlay_color,
    .shades = style == PAINT_MEANS ? output->analyser->shades (findings->state) : NULL,
    .kind = output->kind,
    .transfer = findings->settings->transfer,
  };

  under.interlaced = findings->input->interlaced;
  rlx_painter_begin (output->painter, &painting);
  rlx_workers_run (&output->compute->workers, divide_up (part.height, ROWS_PER_TASK), task, output);
}

/* With regions, only their classes are tinted. The others' labels become the lowest, so that the
 * chroma that they share with a thing has the thing's colour. */
static void
plan_cover (Output *output, const Recipe *recipe)
{
  const Findings *findings = output->findings;

  output->has_marks = recipe->style == PAINT_TINTS && findings->settings->regions;
  output->has_cover = output->has_marks || !output->scene->roi.is_whole;
  for (int label = 0; label < RELAX_MAX_CLASSES; label++) {
    const bool has_ink = recipe->map == RELAX_OUTPUT_EDGES
                             ? label > 0
                             : !output->has_marks || findings->selected >> label & 1;

    output->cover_table[label] = has_ink ? COVER_INK : COVER_BARE;
    output->label_table[label] = (uint8_t) (has_ink ? label : 0);
  }
}

void
rlx_output_write (Output *output, const Findings *findings, const RelaxTarget *target)
{
  const Recipe *recipe = &recipes[output->kind][target->output];
  const Workers *workers = &output->compute->workers;
  const Roi *roi = &output->scene->roi;
  const int n_tasks = divide_up (roi->frame.height, ROWS_PER_TASK);
  const bool is_partial = roi->area < roi->frame.width * roi->frame.height;

  output->findings = findings;
  output->image = &target->image;
  output->map = recipe->map;
  if (recipe->target == TARGET_MAP) {
    rlx_workers_run (workers, n_tasks, map_task, output);
    return;
  }
  plan_cover (output, recipe);
  if (is_partial && recipe->target == TARGET_DRAWING)
    paint (output, PAINT_BLACK, output->image, roi->frame, blacken_task);
  else if (is_partial)
    rlx_workers_run (workers, n_tasks, copy_task, output);
  if (roi->area > 0)
    paint (output, recipe->style,
        recipe->target == TARGET_DRAWING ? output->image : findings->input, roi->window,
        paint_task);
}
