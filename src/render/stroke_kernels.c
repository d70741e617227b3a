/* SPDX-License-Identifier: MIT */
#include "render/stroke_kernels.h"

#include "base/simd/vector.h"

#define PHASE_SHIFT 3

_Static_assert(NIB_PHASES == 1 << PHASE_SHIFT, "as shifted");

typedef struct {
  Drawing drawing;
  const Nib *nib;
  int reach;
  Band rows;
  ByteMap cover;
} Canvas;

VECTOR_INLINE void
darken (uint8_t *restrict cover, const uint8_t *restrict ink)
{
#pragma GCC unroll 1
  for (int i = 0; i < NIB_CHUNK; i++)
    cover[i] = cover[i] > ink[i] ? cover[i] : ink[i];
}

/* In OFFSET_ONEs. */
VECTOR_INLINE Place
position_of (const Canvas *canvas, int x, int y)
{
  const Offset offset = *offset_at (&canvas->drawing.offsets, x, y);

  return (Place){ x * OFFSET_ONE + offset.x, y * OFFSET_ONE + offset.y };
}

VECTOR_INLINE void
stamp (const Canvas *canvas, int n_chunks, Place at)
{
  const int step = OFFSET_ONE / NIB_PHASES, side = 2 * canvas->reach;
  /* From a pixel outside the frame, so that nothing is negative. */
  const unsigned x = (unsigned) (at.x + OFFSET_ONE + step / 2) / step,
                 y = (unsigned) (at.y + OFFSET_ONE + step / 2) / step;
  const int left = (int) (x >> PHASE_SHIFT) - canvas->reach,
            top = (int) (y >> PHASE_SHIFT) - canvas->reach;
  const Band rows = band_overlap ((Band){ top, top + side }, canvas->rows);
  const int phase = (int) (y % NIB_PHASES * NIB_PHASES + x % NIB_PHASES),
            slack = left & (NIB_ALIGN - 1);

  for (int row = rows.first; row < rows.end; row++) {
    const uint8_t *ink = canvas->nib->rows[phase * side + row - top] + NIB_ALIGN - slack;
    uint8_t *cover = byte_row (&canvas->cover, row - canvas->rows.first) + left - slack;

    for (int chunk = 0; chunk < n_chunks; chunk++)
      darken (cover + chunk * NIB_CHUNK, ink + chunk * NIB_CHUNK);
  }
}

/* Halfway from each of `bits` to the pixel below it and `way` across. */
VECTOR_INLINE void
stamp_diagonals (const Canvas *canvas, int n_chunks, uint32_t bits, int left, int y, int way)
{
  for (; bits; bits &= bits - 1) {
    const int x = left + __builtin_ctz (bits);
    const Place from = position_of (canvas, x, y), to = position_of (canvas, x + way, y + 1);

    stamp (canvas, n_chunks, (Place){ (from.x + to.x) / 2, (from.y + to.y) / 2 });
  }
}

VECTOR_INLINE void
stroke_row (const Canvas *canvas, int n_chunks, const Roi *roi, int y)
{
  const int16_t *tiles = plane_row (&roi->tiles, y / TILE_HEIGHT);
  const BitMap *edges = &canvas->drawing.edges;

  for (int left = 0; left < roi->window.width; left += BIT_WORD_PIXELS) {
    const uint32_t word = *bit_word (edges, left, y), *below = bit_word (edges, left, y + 1);

    if (!word || !tiles[left / TILE_WIDTH])
      continue;
    for (uint32_t bits = word; bits; bits &= bits - 1) {
      const int x = left + __builtin_ctz (bits);

      __builtin_prefetch (
          offset_at (&canvas->drawing.offsets, x, y) + 3 * canvas->drawing.offsets.stride);
      stamp (canvas, n_chunks, position_of (canvas, x, y));
    }
    if (canvas->nib->fills_diagonals) {
      stamp_diagonals (canvas, n_chunks, word & (below[0] << 1 | below[-1] >> 31), left, y, -1);
      stamp_diagonals (canvas, n_chunks, word & (below[0] >> 1 | below[1] << 31), left, y, 1);
    }
  }
}

static void
stroke (const Scene *scene, const Drawing *drawing, const Nib *nib, Band rows, const ByteMap *cover)
{
  const Canvas canvas = { *drawing, nib, nib->reach, rows, *cover }; /* which stores cannot alias */
  const Band near = band_widen (rows, nib->reach + 2, scene->height);

  memset (cover->data, 0, (size_t) ((rows.end - rows.first) * cover->stride));
  for (int y = near.first; y < near.end; y++) {
    if (2 * nib->reach + NIB_ALIGN - 1 <= NIB_CHUNK)
      stroke_row (&canvas, 1, &scene->roi, y);
    else
      stroke_row (&canvas, 2, &scene->roi, y);
  }
}

const StrokeKernels ISA_NAME (rlx_stroke_kernels) = { .stroke = stroke };
