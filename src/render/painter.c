/* SPDX-License-Identifier: MIT */
/* Every style blends a row of colours into the input by a row of weights. Each follows a map, or is
 * the same for every row. */
#include "render/painter.h"

#include <string.h>

#include "render/paint_kernels.h"

/* Which labels a byte follows. Pixels that share chroma give it their highest label, so an edge
 * one pixel wide keeps its colour. */
typedef enum {
  LABELS_EACH,
  LABELS_EVEN,
  LABELS_ODD,
  LABELS_SHARED,
  LABELS_KINDS,
} LabelRow;

typedef enum {
  OF_COLORS,
  OF_WEIGHTS,
  N_OPERANDS,
} Operand;

typedef struct {
  PlaneLayout layout;
  LabelRow follows[MAX_GROUP_BYTES];
  LabelTables tables[N_OPERANDS];
  uint8_t *constant[N_OPERANDS];
  bool replaces; /* nothing of the input is left */
} PlanePaint;

struct Painter {
  const PaintKernels *kernels;
  size_t row_size;  /* of any row of labels or groups, with its padding */
  uint8_t *scratch; /* LABELS_KINDS rows for each worker and operand; the first holds groups */

  RelaxImage input, output;
  Format format;
  bool varies[N_OPERANDS];
  bool minds_alpha; /* the ink is thin, and what lies under it may be transparent */
  PlanePaint planes[RELAX_MAX_PLANES];
};

Painter *
rlx_painter_new (Arena *arena, int width, int workers, Isa isa)
{
  Painter *painter = rlx_arena_alloc (arena, 1, sizeof *painter);

  if (painter) {
    painter->kernels = ISA_KERNELS (rlx_paint_kernels, isa);
    painter->row_size = (size_t) round_up (width, ROW_ALIGN) * MAX_GROUP_BYTES + ROW_ALIGN;
    painter->scratch =
        rlx_arena_alloc (arena, (size_t) workers * N_OPERANDS * LABELS_KINDS, painter->row_size);
    for (int p = 0; p < RELAX_MAX_PLANES; p++) {
      for (Operand operand = 0; operand < N_OPERANDS; operand++)
        painter->planes[p].constant[operand] = rlx_arena_alloc (arena, 1, painter->row_size);
    }
  }
  return painter;
}

static bool
has_blocks (const Format *format)
{
  return format->block_shift_x || format->block_shift_y;
}

/* Makes byte `offset` of each group blend towards each label's entry in `colors`. */
static void
plan_byte (PlanePaint *paint, const Inks *inks, int offset, const uint8_t colors[RELAX_MAX_CLASSES])
{
  memcpy (paint->tables[OF_COLORS].of_byte[offset], colors, RELAX_MAX_CLASSES);
  memcpy (paint->tables[OF_WEIGHTS].of_byte[offset], inks->weights, RELAX_MAX_CLASSES);
}

static void
plan_sample (PlanePaint *paint, const Format *format, const Inks *inks, int component, int offset)
{
  for (int i = 0; i < format_sample_bytes (format); i++) {
    const int shift = 8 * (format->big_endian ? 1 - i : i);
    uint8_t colors[RELAX_MAX_CLASSES];

    for (int label = 0; label < RELAX_MAX_CLASSES; label++)
      colors[label] = (uint8_t) (inks->samples[label][component] << format->low_bits >> shift);
    plan_byte (paint, inks, offset + i, colors);

    if (component > 0 && has_blocks (format))
      paint->follows[offset + i] = LABELS_SHARED;
    else if (paint->layout.shift_x)
      paint->follows[offset + i] = offset < format->component[0].step ? LABELS_EVEN : LABELS_ODD;
  }
}

static void
plan_fourth (PlanePaint *paint, const Format *format, const Inks *inks)
{
  for (int i = 0; i < format_sample_bytes (format); i++)
    plan_byte (paint, inks, format->fourth.offset + i, inks->alphas);
}

static void
repeat_first_entry (const LabelTables *tables, uint8_t *row, int bytes)
{
  for (int i = 0; i < tables->group_bytes; i++)
    row[i] = tables->of_byte[i][0];
  for (int done = tables->group_bytes; done < bytes; done *= 2)
    memcpy (row + done, row, (size_t) min_int (done, bytes - done));
}

static void
plan_plane (Painter *painter, int plane, const Inks *inks)
{
  const Format *format = &painter->format;
  const PlaneLayout layout = rlx_format_layout (format, plane);
  const int bytes =
      round_up (layout_groups (layout, painter->input.width) * layout.group_bytes, ROW_ALIGN);
  PlanePaint *paint = &painter->planes[plane];

  /* Bytes that nothing claims are left with no weight. */
  *paint = (PlanePaint){ .layout = layout,
    .tables = { { .group_bytes = layout.group_bytes }, { .group_bytes = layout.group_bytes } },
    .constant = { paint->constant[OF_COLORS], paint->constant[OF_WEIGHTS] } };

  for (int c = 0; c < format_components (format); c++) {
    const Component *component = &format->component[c];

    if (component->plane != plane)
      continue;
    for (int offset = component->offset; offset < layout.group_bytes; offset += component->step)
      plan_sample (paint, format, inks, c, offset);
  }
  if (inks->paints_fourth)
    plan_fourth (paint, format, inks);

  paint->replaces = !inks->weight_varies;
  for (int i = 0; i < layout.group_bytes; i++)
    paint->replaces &= paint->tables[OF_WEIGHTS].of_byte[i][0] == OPAQUE_WEIGHT;
  for (Operand operand = 0; operand < N_OPERANDS; operand++) {
    if (!painter->varies[operand])
      repeat_first_entry (&paint->tables[operand], paint->constant[operand], bytes);
  }
}

static bool
is_thin (uint8_t weight)
{
  return weight > 0 && weight < OPAQUE_WEIGHT;
}

void
rlx_painter_begin (Painter *painter, const Painting *painting)
{
  Inks inks;

  painter->input = *painting->input;
  painter->output = *painting->output;
  painter->format = rlx_image_format (painting->input);
  rlx_inks_mix (painting, &inks);
  painter->varies[OF_COLORS] = inks.color_varies;
  painter->varies[OF_WEIGHTS] = inks.weight_varies;
  painter->minds_alpha = false;
  for (int i = 0; i < RELAX_MAX_CLASSES; i++)
    painter->minds_alpha |= painter->format.has_alpha && is_thin (inks.weights[i]);
  for (int plane = 0; plane < rlx_format_planes (&painter->format); plane++)
    plan_plane (painter, plane, &inks);
}

static void
blend_row (const Painter *painter, BlendRows rows, int bytes)
{
  const int rest = bytes % ROW_ALIGN, body = bytes - rest;

  painter->kernels->blend (&painter->format, painter->minds_alpha, rows, body);
  if (rest > 0) {
    uint8_t tail[ROW_ALIGN] = { 0 };

    memcpy (tail, rows.input + body, (size_t) rest);
    painter->kernels->blend (&painter->format, painter->minds_alpha,
        (BlendRows){ tail, rows.color + body, rows.weight + body, tail }, ROW_ALIGN);
    memcpy (rows.output + body, tail, (size_t) rest);
  }
}

/* One operand's rows of labels, and where its groups go. */
typedef struct {
  const uint8_t *labels[LABELS_KINDS];
  uint8_t *scratch[LABELS_KINDS];
} OperandRows;

static const uint8_t *
spread_operand (
    const Painter *painter, const PlanePaint *paint, Operand operand, const OperandRows *rows)
{
  const uint8_t *followed[MAX_GROUP_BYTES];

  if (!painter->varies[operand])
    return paint->constant[operand];
  for (int i = 0; i < MAX_GROUP_BYTES; i++)
    followed[i] = rows->labels[paint->follows[i]];
  painter->kernels->spread (&paint->tables[operand], followed,
      layout_groups (paint->layout, painter->input.width), rows->scratch[0]);
  return rows->scratch[0];
}

static void
paint_row (const Painter *painter, int plane, int y, const OperandRows operands[N_OPERANDS])
{
  const PlanePaint *paint = &painter->planes[plane];
  const BlendRows rows = {
    .input = image_row (&painter->input, plane, y),
    .color = spread_operand (painter, paint, OF_COLORS, &operands[OF_COLORS]),
    .weight = spread_operand (painter, paint, OF_WEIGHTS, &operands[OF_WEIGHTS]),
    .output = image_row (&painter->output, plane, y),
  };
  const int bytes = layout_groups (paint->layout, painter->input.width) * paint->layout.group_bytes;

  if (paint->replaces)
    memcpy (rows.output, rows.color, (size_t) bytes);
  else
    blend_row (painter, rows, bytes);
}

static void
halve_labels (
    const Painter *painter, const uint8_t *const map[2], uint8_t *const rows[LABELS_KINDS])
{
  const int width = painter->input.width, last = width - 1;

  painter->kernels->halve (
      map, divide_up (width, 2), rows[LABELS_EVEN], rows[LABELS_ODD], rows[LABELS_SHARED]);
  if (width % 2) {
    rows[LABELS_ODD][last / 2] = map[0][last];
    rows[LABELS_SHARED][last / 2] = (uint8_t) max_int (map[0][last], map[1][last]);
  }
}

/* Fills in the labels of the blocks that row `index` of the map is part of. Returns false if their
 * chroma is stored once, and an earlier row has painted it. */
static bool
label_blocks (const Painter *painter, int y, int index, const uint8_t *const map[PAINT_ROWS],
    uint8_t *const rows[LABELS_KINDS])
{
  const Format *format = &painter->format;
  const bool interlaced = painter->input.interlaced;
  const int block_row = format_block_row (format, interlaced, y + index);
  const uint8_t *sharing[PAINT_ROWS] = { map[index], map[index], map[index], map[index] };

  for (int i = 0, count = 0; i < min_int (PAINT_ROWS, painter->input.height - y); i++) {
    if (format_block_row (format, interlaced, y + i) != block_row)
      continue;
    if (i < index && !format->is_unpacked)
      return false;
    sharing[count++] = map[i];
  }
  if (format->is_unpacked)
    painter->kernels->share (
        sharing, painter->input.width, format->block_shift_x, rows[LABELS_SHARED]);
  else
    halve_labels (painter, sharing, rows);
  return true;
}

void
rlx_painter_paint (const Painter *painter, int worker, int y, const uint8_t *const map[PAINT_ROWS],
    const uint8_t *const cover[PAINT_ROWS])
{
  const Format *format = &painter->format;
  const uint8_t *const *const maps[N_OPERANDS] = { map, cover };
  const int height = painter->input.height;
  uint8_t *scratch =
      painter->scratch + (size_t) worker * N_OPERANDS * LABELS_KINDS * painter->row_size;
  OperandRows operands[N_OPERANDS];

  for (OperandRows *rows = operands; rows < operands + N_OPERANDS; rows++) {
    for (int i = 0; i < LABELS_KINDS; i++, scratch += painter->row_size)
      rows->labels[i] = rows->scratch[i] = scratch;
  }
  for (int i = 0; i < min_int (PAINT_ROWS, height - y); i++) {
    const int chroma_y = format_block_row (format, painter->input.interlaced, y + i);
    bool has_chroma = true;

    for (Operand operand = 0; operand < N_OPERANDS; operand++) {
      operands[operand].labels[LABELS_EACH] = maps[operand][i];
      if (painter->varies[operand] && has_blocks (format))
        has_chroma = label_blocks (painter, y, i, maps[operand], operands[operand].scratch);
    }
    paint_row (painter, 0, y + i, operands);
    /* The bottom field's last row may have no chroma of its own. */
    if (has_chroma && chroma_y << format->chroma_shift_y < height) {
      for (int plane = 1; plane < rlx_format_planes (format); plane++)
        paint_row (painter, plane, chroma_y, operands);
    }
  }
}
