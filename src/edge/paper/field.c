/* SPDX-License-Identifier: MIT */
#include "edge/paper/field.h"

#include <string.h>

#include "edge/paper/field_kernels.h"

#define MARGIN (MAX_VECTOR_BYTES / (int) sizeof (float))

struct Field {
  const Scene *scene;
  const FieldKernels *kernels;
  const Differences *differences;
  FieldShape shape;
  int iterations;
  ptrdiff_t layer_size; /* a layer is one round of a band, with a blank row above and below */
  float *layers;        /* two for each worker */
};

Field *
rlx_field_new (Arena *arena, const Compute *compute, const Scene *scene,
    const RelaxSettings *settings, const Dictionary *dictionary, const Support *support,
    const Differences *differences)
{
  const ptrdiff_t label_stride = round_up (scene->width, MARGIN) + 2 * MARGIN;
  const int rows = min_int (FIELD_BAND_ROWS + 2 * settings->iterations, scene->height) + 2;
  Field *field = rlx_arena_alloc (arena, 1, sizeof *field);

  if (!field)
    return NULL;
  *field = (Field){
    .scene = scene,
    .kernels = ISA_KERNELS (rlx_field_kernels, compute->isa),
    .differences = differences,
    .shape = { dictionary, support, settings->update == RELAX_UPDATE_DENG_IYENGAR, label_stride,
        RELAX_EDGE_LABELS * label_stride, scene->width },
    .iterations = settings->iterations,
    .layer_size = rows * RELAX_EDGE_LABELS * label_stride,
  };
  field->layers = rlx_arena_alloc (
      arena, 2 * (size_t) compute->workers.capacity * (size_t) field->layer_size, sizeof (float));
  return field;
}

static void
clear_row (const FieldShape *shape, float *row)
{
  memset (row - MARGIN, 0, (size_t) shape->row_stride * sizeof *row);
  for (ptrdiff_t x = -MARGIN; x < shape->label_stride - MARGIN; x++)
    row[x] = 1;
}

static void
load_row (const Field *field, int y, float *row)
{
  const FieldShape *shape = &field->shape;

  for (int x = 0; x < shape->width; x++) {
    float start[RELAX_EDGE_LABELS] = { 0 }, total = 0;

    rlx_differences_get (field->differences, x, y, start);
    for (int label = 0; label < RELAX_EDGE_LABELS; label++)
      total += start[label] *= shape->support->start[label];
    for (int label = 0; label < RELAX_EDGE_LABELS; label++)
      row[label * shape->label_stride + x] = start[label] / total;
  }
}

static void
store_row (const Field *field, const EdgeMaps *maps, int y, const float *row)
{
  const FieldShape *shape = &field->shape;

  for (Span span = { 0 }; next_span (&field->scene->due, y / TILE_HEIGHT, &span);) {
    for (int x = span.first; x < min_int (span.end, shape->width); x++) {
      int best = RELAX_EDGE_RIGHT;

      byte_row (&maps->probability, y)[x] = (uint8_t) (255 * (1 - row[x]) + 0.5f);
      for (int label = RELAX_EDGE_UP; label < RELAX_EDGE_LABELS; label++)
        best = row[label * shape->label_stride + x] > row[best * shape->label_stride + x] ? label
                                                                                          : best;
      byte_row (&maps->labels, y)[x] = (uint8_t) (best - 1);
    }
  }
}

Effort
rlx_field_relax (const Field *field, const EdgeMaps *maps, Band band, int worker)
{
  const FieldShape *shape = &field->shape;
  const ptrdiff_t stride = shape->row_stride;
  const Band reach = band_widen (band, field->iterations, field->scene->height);
  float *from = field->layers + 2 * worker * field->layer_size + stride + MARGIN;
  float *to = from + field->layer_size;
  Effort effort = { 0 };

  for (int row = -1; row <= reach.end - reach.first; row++) {
    clear_row (shape, from + row * stride);
    clear_row (shape, to + row * stride);
  }
  for (int y = reach.first; y < reach.end; y++)
    load_row (field, y, from + (y - reach.first) * stride);

  while (effort.rounds < field->iterations) {
    const Band rows =
        band_widen (band, field->iterations - effort.rounds - 1, field->scene->height);
    float *const last = from;
    int updates = 0;

    for (int y = rows.first; y < rows.end; y++) {
      const ptrdiff_t offset = (y - reach.first) * stride;
      const int in_row = field->kernels->relax_row (shape, from + offset, to + offset);

      updates += y >= band.first && y < band.end ? in_row : 0;
    }
    if (updates == 0)
      break;
    effort.updates += updates;
    effort.rounds++;
    from = to;
    to = last;
  }
  for (int y = band.first; y < band.end; y++)
    store_row (field, maps, y, from + (y - reach.first) * stride);
  return effort;
}
