/* SPDX-License-Identifier: MIT */
/* Every style blends a row of colours into the input by a row of weights. One of the two follows
 * the map, and the other is the same for every row. */
#include "render/painter.h"

#include <string.h>

#include "input/color.h"
#include "render/paint_kernels.h"

#define OPAQUE_WEIGHT 255
#define TINT_WEIGHT 128 /* the classes and the picture show equally */

/* Which labels a byte follows. Pixels that share chroma give it their highest label, so an edge
 * one pixel wide keeps its colour. */
typedef enum {
  LABELS_EACH,
  LABELS_EVEN,
  LABELS_ODD,
  LABELS_SHARED,
  LABELS_KINDS,
} LabelRow;

typedef struct {
  PlaneLayout layout;
  LabelRow follows[MAX_GROUP_BYTES];
  LabelTables tables;
  uint8_t *constant;
} PlanePaint;

/* What each label is painted with. */
typedef struct {
  int samples[RELAX_MAX_CLASSES][MAX_PLANES];
  uint8_t weights[RELAX_MAX_CLASSES];
} Inks;

struct Painter {
  const PaintKernels *kernels;
  size_t row_size;  /* of any row of labels or groups, with its padding */
  uint8_t *scratch; /* LABELS_KINDS rows for each worker; the first holds groups */

  RelaxImage input, output;
  const Format *format;
  PlanePaint planes[RELAX_MAX_PLANES];
};

Painter *
rlx_painter_new (Arena *arena, int width, int workers, Isa isa)
{
  Painter *painter = rlx_arena_alloc (arena, 1, sizeof *painter);

  if (painter) {
    painter->kernels = ISA_KERNELS (rlx_paint_kernels, isa);
    painter->row_size = (size_t) round_up (width, ROW_ALIGN) * MAX_GROUP_BYTES + ROW_ALIGN;
    painter->scratch = rlx_arena_alloc (arena, (size_t) workers * LABELS_KINDS, painter->row_size);
    for (int p = 0; p < RELAX_MAX_PLANES; p++)
      painter->planes[p].constant = rlx_arena_alloc (arena, 1, painter->row_size);
  }
  return painter;
}

static void
mix_color (const RelaxImage *image, const Levels *levels, uint32_t color, int samples[MAX_PLANES])
{
  float units[MAX_PLANES];

  rlx_units_from_color (levels, color, units);
  rlx_units_to_samples (image, levels, units, samples);
}

static void
mix_inks (const Painting *painting, Inks *inks)
{
  const RelaxImage *image = painting->input;
  /* Colours ignore the window on GRAY16, within which a screen could not tell them apart. */
  const Levels nominal = rlx_nominal_levels (image);

  switch (painting->style) {
    case PAINT_EDGES:
      mix_color (image, &nominal, painting->color, inks->samples[0]);
      inks->weights[RELAX_MAX_CLASSES - 1] = (uint8_t) (painting->color >> 24);
      break;
    case PAINT_MASK:
      mix_color (image, &nominal, 0, inks->samples[0]);
      inks->weights[0] = OPAQUE_WEIGHT;
      break;
    case PAINT_MEANS:
      for (int label = 0; label < RELAX_MAX_CLASSES; label++)
        rlx_units_to_samples (
            image, painting->levels, painting->shades[label].plane, inks->samples[label]);
      inks->weights[0] = OPAQUE_WEIGHT;
      break;
    case PAINT_TINTS:
      for (int label = 0; label < RELAX_MAX_CLASSES; label++)
        mix_color (
            image, &nominal, relax_label_color (RELAX_KIND_SEGMENTS, label), inks->samples[label]);
      inks->weights[0] = TINT_WEIGHT;
      break;
  }
}

/* Plans the bytes of one sample of a group, and their part of the constant row. */
static void
plan_sample (PlanePaint *paint, const Format *format, const Inks *inks, int component, int offset)
{
  for (int i = 0; i < format_sample_bytes (format); i++) {
    const int shift = 8 * (format->big_endian ? 1 - i : i);
    uint8_t colors[RELAX_MAX_CLASSES];

    for (int label = 0; label < RELAX_MAX_CLASSES; label++)
      colors[label] = (uint8_t) (inks->samples[label][component] << format->low_bits >> shift);
    memcpy (paint->tables.of_byte[offset + i], paint->tables.binary ? inks->weights : colors,
        sizeof colors);
    paint->constant[offset + i] = paint->tables.binary ? colors[0] : inks->weights[0];

    if (!paint->layout.shift_x)
      paint->follows[offset + i] = LABELS_EACH;
    else if (component > 0)
      paint->follows[offset + i] = LABELS_SHARED;
    else
      paint->follows[offset + i] = offset < format->component[0].step ? LABELS_EVEN : LABELS_ODD;
  }
}

static void
plan_plane (Painter *painter, int plane, const Inks *inks, bool binary)
{
  const Format *format = painter->format;
  const PlaneLayout layout = rlx_format_layout (format, plane);
  const int bytes =
      round_up (layout_groups (layout, painter->input.width) * layout.group_bytes, ROW_ALIGN);
  PlanePaint *paint = &painter->planes[plane];

  /* Bytes that no component claims, such as alpha, are left with no weight. */
  *paint = (PlanePaint){ .layout = layout,
    .tables = { .group_bytes = layout.group_bytes, .binary = binary },
    .constant = paint->constant };
  memset (paint->constant, 0, MAX_GROUP_BYTES);

  for (int c = 0; c < format_components (format); c++) {
    const Component *component = &format->component[c];

    if (component->plane != plane)
      continue;
    for (int offset = component->offset; offset < layout.group_bytes; offset += component->step)
      plan_sample (paint, format, inks, c, offset);
  }
  for (int done = layout.group_bytes; done < bytes; done *= 2)
    memcpy (paint->constant + done, paint->constant, (size_t) min_int (done, bytes - done));
}

void
rlx_painter_begin (Painter *painter, const Painting *painting)
{
  Inks inks = { 0 };

  painter->input = *painting->input;
  painter->output = *painting->output;
  painter->format = rlx_format (painting->input->format);
  mix_inks (painting, &inks);
  for (int plane = 0; plane < rlx_format_planes (painter->format); plane++)
    plan_plane (
        painter, plane, &inks, painting->style == PAINT_EDGES || painting->style == PAINT_MASK);
}

static void
blend_row (const Painter *painter, BlendRows rows, int bytes)
{
  const int rest = bytes % ROW_ALIGN, body = bytes - rest;

  painter->kernels->blend (painter->format, rows, body);
  if (rest > 0) {
    uint8_t tail[ROW_ALIGN] = { 0 };

    memcpy (tail, rows.input + body, (size_t) rest);
    painter->kernels->blend (painter->format,
        (BlendRows){ tail, rows.color + body, rows.weight + body, tail }, ROW_ALIGN);
    memcpy (rows.output + body, tail, (size_t) rest);
  }
}

static void
paint_row (const Painter *painter, int plane, int y, const uint8_t *const labels[LABELS_KINDS],
    uint8_t *varying)
{
  const PlanePaint *paint = &painter->planes[plane];
  const int groups = layout_groups (paint->layout, painter->input.width);
  const uint8_t *followed[MAX_GROUP_BYTES];

  for (int i = 0; i < MAX_GROUP_BYTES; i++)
    followed[i] = labels[paint->follows[i]];
  painter->kernels->spread (&paint->tables, followed, groups, varying);

  const BlendRows rows = {
    .input = image_row (&painter->input, plane, y),
    .color = paint->tables.binary ? paint->constant : varying,
    .weight = paint->tables.binary ? varying : paint->constant,
    .output = image_row (&painter->output, plane, y),
  };
  blend_row (painter, rows, groups * paint->layout.group_bytes);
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

void
rlx_painter_paint (const Painter *painter, int worker, int y, const uint8_t *const map[2])
{
  const Format *format = painter->format;
  const int n_rows = min_int (2, painter->input.height - y);
  uint8_t *scratch[LABELS_KINDS];

  for (int i = 0; i < LABELS_KINDS; i++)
    scratch[i] = painter->scratch + (size_t) (worker * LABELS_KINDS + i) * painter->row_size;

  for (int i = 0; i < n_rows; i++) {
    const uint8_t *const sharing[2] = { map[i], map[format->chroma_shift_y ? n_rows - 1 : i] };
    const uint8_t *const labels[LABELS_KINDS] = { map[i], scratch[LABELS_EVEN], scratch[LABELS_ODD],
      scratch[LABELS_SHARED] };
    const bool has_chroma = i == 0 || !format->chroma_shift_y;
    const int n_planes = has_chroma ? rlx_format_planes (format) : 1;

    if (has_chroma && format->chroma_shift_x)
      halve_labels (painter, sharing, scratch);
    for (int plane = 0; plane < n_planes; plane++)
      paint_row (
          painter, plane, (y + i) >> painter->planes[plane].layout.shift_y, labels, scratch[0]);
  }
}
