#include "edge/evidence.h"

#include <string.h>

#include "edge/salience.h"
#include "edge/seed_kernels.h"

#define RING_ROWS 4 /* three are needed, but a power of two wraps faster */

/* Rings of rows, indexed by their place in their plane. */
typedef struct {
  Salience salience;
  Plane spare; /* two rows */
  Plane blurred[MAX_PLANES];
  Plane chroma_across, chroma_down;
  Plane across, down, size, prior;
} Scratch;

struct Evidence {
  const Frame *frame;
  const SeedKernels *kernels;
  Scratch *scratch;
  Tuning tuning;
  const ByteMap *prior;
};

Evidence *
rlx_evidence_new (Arena *arena, const Frame *frame)
{
  Evidence *evidence = rlx_arena_alloc (arena, 1, sizeof *evidence);
  Scratch *scratch = rlx_arena_alloc (arena, (size_t) frame->team.size, sizeof *scratch);

  if (arena->failed)
    return NULL;
  evidence->frame = frame;
  evidence->kernels = ISA_KERNELS (rlx_seed_kernels, frame->isa);
  evidence->scratch = scratch;
  for (int worker = 0; worker < frame->team.size; worker++, scratch++) {
    Plane *const rings[] = { &scratch->spare, &scratch->blurred[0], &scratch->blurred[1],
      &scratch->blurred[2], &scratch->chroma_across, &scratch->chroma_down, &scratch->across,
      &scratch->down, &scratch->size, &scratch->prior };

    scratch->salience = rlx_salience_new (arena, frame);
    for (size_t ring = 0; ring < sizeof rings / sizeof *rings; ring++)
      *rings[ring] = rlx_plane_new (arena, frame->width, RING_ROWS);
  }
  return evidence;
}

void
rlx_evidence_begin (Evidence *evidence, double sensitivity, const ByteMap *prior)
{
  rlx_tuning_choose (&evidence->tuning, evidence->frame, sensitivity);
  evidence->prior = prior;
}

static int16_t *
ring_row (const Plane *ring, int y)
{
  return plane_row (ring, y & (RING_ROWS - 1));
}

static void
rows_around (const Plane *ring, int y, const int16_t *rows[3])
{
  for (int near = 0; near < 3; near++)
    rows[near] = ring_row (ring, y + near - 1);
}

static void
blur_row (const Evidence *evidence, const Scratch *scratch, int plane, int y, Span span)
{
  const Blur *blur = plane ? &evidence->tuning.chroma_blur : &evidence->tuning.blur;
  const int16_t *rows[2 * MAX_BLUR_RADIUS + 1];

  for (int row = 0; row <= 2 * blur->radius; row++)
    rows[row] = plane_row_clamped (&evidence->frame->mean[plane], y + row - blur->radius);
  evidence->kernels->blur (
      blur, rows, span, scratch->spare.data, ring_row (&scratch->blurred[plane], y));
}

static ChromaRow
chroma_row (const Scratch *scratch, int y)
{
  return (ChromaRow){ ring_row (&scratch->chroma_across, y), ring_row (&scratch->chroma_down, y) };
}

/* Chroma row y, given that the rows before it are done unless it is the `first`. */
static void
measure_chroma (const Evidence *evidence, const Scratch *scratch, int y, bool first, Span luma_span)
{
  const Span span = { luma_span.first / 2, luma_span.end / 2 };
  const ChromaRow spare = { plane_row (&scratch->spare, 0), plane_row (&scratch->spare, 1) };
  const ChromaRow out = chroma_row (scratch, y);
  const int16_t *rows[MAX_PLANES][3];

  for (int plane = 1; plane < MAX_PLANES; plane++) {
    for (int row = first ? y - 1 : y + 1; row <= y + 1; row++)
      blur_row (evidence, scratch, plane, row, span);
    rows_around (&scratch->blurred[plane], y, rows[plane]);
  }
  evidence->kernels->chroma_gradient (&evidence->tuning, rows[1], rows[2], span, &spare, &out);
}

static GradientRow
gradient_row (const Scratch *scratch, int y)
{
  return (GradientRow){ ring_row (&scratch->across, y), ring_row (&scratch->down, y),
    ring_row (&scratch->size, y), ring_row (&scratch->prior, y) };
}

/* Row y, given that the rows before it are done unless it is the `first`, which is odd. */
static void
measure_gradient (const Evidence *evidence, const Scratch *scratch, int y, bool first, Span span)
{
  const Frame *frame = evidence->frame;
  const int chroma_y = y >> 1, far_y = y & 1 ? chroma_y + 1 : chroma_y - 1;
  const ChromaRow near = chroma_row (scratch, chroma_y), far = chroma_row (scratch, far_y);
  const GradientRow out = gradient_row (scratch, y);
  GradientInput input = {
    .probability = evidence->prior ? byte_row (evidence->prior, y) : NULL,
    .still = plane_row_wrapped (
        &scratch->salience.still, clamp_int (y, 0, frame->height - 1) / CELL_SIZE),
  };

  for (int row = first ? y - 1 : y + 1; row <= y + 1; row++)
    blur_row (evidence, scratch, 0, row, span);
  rows_around (&scratch->blurred[0], y, input.blurred);
  if (frame->n_planes > 1) {
    if (first)
      measure_chroma (evidence, scratch, chroma_y, true, span);
    if (y & 1)
      measure_chroma (evidence, scratch, far_y, false, span);
    input.near_chroma = &near;
    input.far_chroma = &far;
  }
  evidence->kernels->gradient (&evidence->tuning, &input, span, &out);
}

/* Streams the rows through blur, gradient and thinning while they are in cache. */
static void
measure_block (
    const Evidence *evidence, const Scratch *scratch, const ByteMap *seeds, Band rows, Span span)
{
  const int width = evidence->frame->width;

  measure_gradient (evidence, scratch, rows.first - 1, true, span);
  measure_gradient (evidence, scratch, rows.first, false, span);
  for (int y = rows.first; y < rows.end; y++) {
    const GradientRow around[3] = { gradient_row (scratch, y - 1), gradient_row (scratch, y),
      gradient_row (scratch, y + 1) };

    measure_gradient (evidence, scratch, y + 1, false, span);
    evidence->kernels->seed (&evidence->tuning, around,
        plane_row_wrapped (&scratch->salience.gains, y / CELL_SIZE), evidence->prior, span,
        byte_row (seeds, y));
    if (span.end > width)
      memset (byte_row (seeds, y) + width, 0, (size_t) (span.end - width));
  }
}

static bool
same_tiles_due (const Frame *frame, int y, int other_y)
{
  return memcmp (plane_row (&frame->due, y / TILE_HEIGHT),
             plane_row (&frame->due, other_y / TILE_HEIGHT),
             (size_t) frame->due.width * sizeof (int16_t)) == 0;
}

void
rlx_evidence_measure (const Evidence *evidence, const ByteMap *seeds, Band band, int worker)
{
  const Frame *frame = evidence->frame;
  const Scratch *scratch = &evidence->scratch[worker];

  while (band.first < band.end && !rlx_any_due (frame, band.first / TILE_HEIGHT))
    band.first += TILE_HEIGHT;
  if (band.first >= band.end)
    return;
  rlx_salience_measure (&scratch->salience, frame, &evidence->tuning, band);

  for (Band rows = { band.first, band.first }; rows.first < band.end; rows.first = rows.end) {
    while (rows.end < band.end && same_tiles_due (frame, rows.first, rows.end))
      rows.end = min_int (rows.end + TILE_HEIGHT, band.end);
    for (Span span = { 0 }; rlx_next_due_span (frame, rows.first / TILE_HEIGHT, &span);)
      measure_block (evidence, scratch, seeds, rows, span);
  }
}
