/* SPDX-License-Identifier: MIT */
#include "render/output.h"

#include <string.h>

#include "geometry/regions/selection.h"
#include "render/fit_kernels.h"
#include "render/marks.h"
#include "render/matte_kernels.h"
#include "render/paint_kernels.h"
#include "render/stroke_kernels.h"

#define ROWS_PER_TASK 64
#define WORKER_ROWS (ROWS_PER_TASK + 2 * MATTE_REACH + 1) /* the last keeps workers apart */

struct Output {
  const Compute *compute;
  const Scene *scene;
  RelaxKind kind;
  const Analyser *analyser;
  const PaintKernels *kernels;
  Painter *painter;
  ByteMap labels, cover, sides; /* WORKER_ROWS rows for each worker */
  ByteMap blank;                /* one row of the frame */
  Nib nib;

  const Findings *findings;
  const RelaxImage *image;
  const Recipe *recipe;
  bool has_cover, has_marks, has_strokes, has_misfits;
  uint8_t label_table[RELAX_MAX_CLASSES], cover_table[RELAX_MAX_CLASSES];
};

Output *
rlx_output_new (Arena *arena, const Compute *compute, const Scene *scene, RelaxKind kind,
    const Analyser *analyser)
{
  Output *output = rlx_arena_alloc (arena, 1, sizeof *output);
  const int n_rows = WORKER_ROWS * compute->workers.capacity;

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
    output->blank = rlx_byte_map_new (arena, scene->roi.frame.width, 1);
    output->sides = rlx_byte_map_new (arena, scene->width + ROW_ALIGN, n_rows);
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
  return (ByteMap){ byte_row (map, worker * WORKER_ROWS), map->stride };
}

static const uint8_t *
map_row (const Output *output, int y, uint8_t *spare)
{
  return output->analyser->map_row (output->findings->state, output->recipe->map, y, spare);
}

/* Sets what is not `inside`, in a row whose window starts at `origin`. */
static void
fill_outside (uint8_t *row, int width, int origin, BandList inside, uint8_t value)
{
  int done = 0;

  for (const Band *band = inside.first; band < inside.end; done = origin + band++->end) {
    if (origin + band->first > done)
      memset (row + done, value, (size_t) (origin + band->first - done));
  }
  if (width > done)
    memset (row + done, value, (size_t) (width - done));
}

static void
stroke (const Output *output, Band rows, const ByteMap *cover)
{
  const Drawing drawing = output->analyser->drawing (output->findings->state);

  ISA_KERNELS (rlx_stroke_kernels, output->compute->isa)
      ->stroke (output->scene, &drawing, &output->nib, rows, cover);
}

/* Makes some rows of the scene's map in `made`, unless the analyser has them. */
static bool
make_map (const Output *output, int worker, Band rows, const ByteMap *made)
{
  const Findings *findings = output->findings;

  if (output->recipe->map == RELAX_OUTPUT_MATTE) {
    const bool invert = findings->settings->invert;
    const LabelSet chosen = invert ? ~findings->selected : findings->selected;
    const Key key = rlx_key_of (output->scene, output->analyser->shades (findings->state),
        rlx_selection_needs_color (findings->settings) ? chosen : 0);
    const MatteWork work = { output->scene, output->analyser->labels (findings->state), chosen, key,
      invert, rows_of_worker (&output->sides, worker) };

    ISA_KERNELS (rlx_matte_kernels, output->compute->isa)->make (&work, rows, made);
    return true;
  }
  if (output->has_strokes) {
    stroke (output, rows, made);
    output->kernels->translate (
        output->label_table, made->data, (rows.end - rows.first) * (int) made->stride, made->data);
  }
  return output->has_strokes;
}

static void
copy_inside (const Output *output, const uint8_t *map, BandList inside, uint8_t *row)
{
  const int left = output->scene->roi.window.x;
  const bool has_classes =
      output->kind == RELAX_KIND_SEGMENTS && output->recipe->map == RELAX_OUTPUT_LABELS;

  fill_outside (row, output->image->width, left, inside, has_classes ? RELAX_NO_CLASS : 0);
  for (const Band *band = inside.first; band != inside.end && map != row; band++)
    memcpy (row + left + band->first, map + band->first, (size_t) (band->end - band->first));
}

static void
cut_inside (const Output *output, const uint8_t *matte, BandList inside, uint8_t *row)
{
  const Format *format = rlx_format (output->image->format);
  const int pixel_bytes = format->component[0].step, left = output->scene->roi.window.x;

  for (const Band *band = inside.first; band != inside.end; band++)
    ISA_KERNELS (rlx_matte_kernels, output->compute->isa)
        ->cut (format, matte + band->first, band->end - band->first,
            row + (left + band->first) * pixel_bytes);
}

static void
map_task (void *context, int task, int worker)
{
  const Output *output = context;
  const Roi *roi = &output->scene->roi;
  const Band rows = task_rows (task, output->image->height);
  const Band own = band_overlap ((Band){ rows.first - roi->window.y, rows.end - roi->window.y },
      (Band){ 0, roi->area > 0 ? roi->window.height : 0 });
  const ByteMap made = rows_of_worker (&output->labels, worker);
  const bool is_made = own.first < own.end && make_map (output, worker, own, &made);
  /* A row of the map then needs no padding and no more than copying, so it is made in its place. */
  const bool is_direct = output->recipe->target == TARGET_MAP &&
                         roi->window.width == output->image->width &&
                         roi->window.width % ROW_ALIGN == 0;

  for (int y = rows.first; y < rows.end; y++) {
    uint8_t *row = image_row (output->image, 0, y);
    const int scene_y = y - roi->window.y;
    const BandList inside = scene_y >= own.first && scene_y < own.end
                                ? row_bands (&roi->inside, scene_y)
                                : (BandList){ 0 };
    const uint8_t *map;

    prefetch_bytes (
        image_row (output->image, 0, min_int (y + 2, rows.end - 1)), output->image->width);
    map = inside.first == inside.end ? NULL
          : is_made                  ? byte_row (&made, scene_y - own.first)
                                     : map_row (output, scene_y, is_direct ? row : made.data);
    (output->recipe->target == TARGET_ALPHA ? cut_inside : copy_inside) (output, map, inside, row);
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
translate_map (const Output *output, const PaintBand *band)
{
  const int width = output->scene->width;

  for (int y = band->rows.first; y < band->rows.end; y++) {
    uint8_t *labels = byte_row (&band->labels, y - band->rows.first);

    if (!is_outside (&output->scene->roi, (Band){ y, y + 1 })) {
      const uint8_t *map = map_row (output, y, labels);

      output->kernels->translate (
          output->cover_table, map, width, byte_row (&band->cover, y - band->rows.first));
      output->kernels->translate (output->label_table, map, width, labels);
    }
  }
}

static void
uncover_misfits (const Output *output, const PaintBand *band)
{
  const void *state = output->findings->state;
  const ByteMap labels = output->analyser->labels (state);

  ISA_KERNELS (rlx_fit_kernels, output->compute->isa)
      ->cover (output->scene, &labels, output->analyser->shades (state), band->rows, &band->cover);
}

static void
compose (const Output *output, const PaintBand *band)
{
  const Roi *roi = &output->scene->roi;

  if (output->has_strokes)
    stroke (output, band->rows, &band->labels);
  else
    translate_map (output, band);
  if (output->has_marks)
    rlx_marks_draw (band, roi, output->findings->geometry);
  if (output->has_misfits)
    uncover_misfits (output, band);
  for (int y = 0; y < band->rows.end - band->rows.first && output->has_cover; y++) {
    uint8_t *cover = byte_row (&band->cover, y);

    if (output->has_strokes && output->recipe->style != PAINT_LINES)
      memcpy (cover, byte_row (&band->labels, y), (size_t) output->scene->width);
    else if (output->recipe->style == PAINT_LINES)
      memset (cover, COVER_INK, (size_t) output->scene->width);
    fill_outside (cover, output->scene->width, 0, row_bands (&roi->inside, band->rows.first + y),
        COVER_OUTSIDE);
  }
}

static void
paint_task (void *context, int task, int worker)
{
  const Output *output = context;
  const PaintBand band = { rows_of_worker (&output->labels, worker),
    rows_of_worker (&output->cover, worker), task_rows (task, output->scene->height) };
  const bool is_composed = output->has_cover || output->has_strokes;

  if (is_composed)
    compose (output, &band);
  for (int y = band.rows.first; y < band.rows.end; y += PAINT_ROWS) {
    const Band rows = rows_painted_with (&band, y);
    const uint8_t *map[PAINT_ROWS] = { 0 }, *cover[PAINT_ROWS] = { 0 };

    if (is_outside (&output->scene->roi, rows))
      continue;
    for (int i = 0, row = y - band.rows.first; i < rows.end - y; i++, row++) {
      map[i] = is_composed ? byte_row (&band.labels, row)
                           : map_row (output, y + i, byte_row (&band.labels, i));
      cover[i] = output->has_cover ? byte_row (&band.cover, row) : map[i];
    }
    rlx_painter_paint (output->painter, worker, y, map, cover);
  }
}

static void
blank_task (void *context, int task, int worker)
{
  const Output *output = context;
  const Band rows = task_rows (task, output->image->height);
  const uint8_t *blank = output->blank.data, *const map[PAINT_ROWS] = { blank, blank, blank,
    blank };

  for (int y = rows.first; y < rows.end; y += PAINT_ROWS)
    rlx_painter_paint (output->painter, worker, y, map, map);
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
    .has_cover = output->has_cover && task == paint_task,
    .background = findings->settings->background_color,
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
plan_cover (Output *output)
{
  const Findings *findings = output->findings;
  const Recipe *recipe = output->recipe;

  output->has_marks = recipe->style == PAINT_TINTS && findings->settings->regions;
  output->has_misfits =
      recipe->style == PAINT_MEANS && findings->of_surfaces && output->scene->n_planes > 1;
  output->has_cover = output->has_marks || output->has_misfits || !output->scene->roi.is_whole;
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
  const Recipe *recipe = rlx_recipe_of (target, output->kind);
  const Workers *workers = &output->compute->workers;
  const Roi *roi = &output->scene->roi;
  const int n_tasks = divide_up (roi->frame.height, ROWS_PER_TASK);
  const bool is_partial = roi->area < roi->frame.width * roi->frame.height;

  output->findings = findings;
  output->image = &target->image;
  output->recipe = recipe;
  output->has_strokes = draws_wide_lines (recipe, findings->settings);
  if (output->has_strokes)
    rlx_nib_cut (&output->nib, (float) findings->settings->line_width);
  if (recipe->target == TARGET_MAP || recipe->target == TARGET_ALPHA) {
    for (int cover = 0; cover < RELAX_MAX_CLASSES; cover++)
      output->label_table[cover] = 2 * cover > COVER_INK ? UINT8_MAX : 0;
    rlx_workers_run (workers, n_tasks, map_task, output);
    return;
  }
  plan_cover (output);
  if (is_partial && recipe->target == TARGET_PICTURE)
    rlx_workers_run (workers, n_tasks, copy_task, output);
  else if (is_partial)
    paint (output, recipe->target == TARGET_LAYER ? PAINT_LINES : PAINT_BLACK, output->image,
        roi->frame, blank_task);
  if (roi->area > 0)
    paint (output, recipe->style,
        recipe->target == TARGET_PICTURE ? findings->input : output->image, roi->window,
        paint_task);
}
