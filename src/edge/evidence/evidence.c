/* SPDX-License-Identifier: MIT */
#include "edge/evidence/evidence.h"

#include <string.h>

#include "edge/evidence/salience.h"
#include "edge/evidence/seed_kernels.h"

/* The farthest that the stages read above and below a plane. */
#define ROW_REACH (MAX_BLUR_RADIUS + 3)

typedef struct {
  Salience salience;
  SeedRings rings;
  Plane promising; /* tiles, in this row of them and the last */
} Scratch;

struct Evidence {
  const SeedKernels *kernels;
  Scratch *scratch;
  Tuning tuning;
  const int16_t **rows[MAX_PLANES];
  SeedWork work;
};

/* Shifted so that a span's margin starts on a cache line. */
static Plane
new_ring (Arena *arena, int width, int margin)
{
  Plane ring = rlx_plane_new (arena, width + margin, RING_ROWS);

  if (ring.data)
    ring.data += margin;
  return ring;
}

static SeedRings
new_rings (Arena *arena, int width)
{
  SeedRings rings;
  Plane *const wide[] = { &rings.blurred[0], &rings.chroma_across, &rings.chroma_down,
    &rings.across, &rings.down, &rings.size, &rings.prior };

  for (size_t ring = 0; ring < sizeof wide / sizeof *wide; ring++)
    *wide[ring] = new_ring (arena, width, SPAN_MARGIN);
  for (int plane = 1; plane < MAX_PLANES; plane++)
    rings.blurred[plane] = new_ring (arena, width, SPAN_MARGIN / 2);
  rings.spare = new_ring (arena, width, 0);
  return rings;
}

Evidence *
rlx_evidence_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  Evidence *evidence = rlx_arena_alloc (arena, 1, sizeof *evidence);
  Scratch *scratch = rlx_arena_alloc (arena, (size_t) compute->workers.capacity, sizeof *scratch);

  if (arena->failed)
    return NULL;
  evidence->kernels = ISA_KERNELS (rlx_seed_kernels, compute->isa);
  evidence->scratch = scratch;
  evidence->work = (SeedWork){ .scene = scene, .tuning = &evidence->tuning };
  for (int plane = 0; plane < scene->n_planes; plane++)
    evidence->rows[plane] =
        rlx_arena_alloc (arena, (size_t) scene->height + 2 * ROW_REACH, sizeof (void *));
  for (int worker = 0; worker < compute->workers.capacity; worker++) {
    scratch[worker].salience = rlx_salience_new (arena, compute, scene);
    scratch[worker].rings = new_rings (arena, scene->width);
    scratch[worker].promising = rlx_plane_new (arena, scene->due.width, 2);
  }
  return evidence;
}

void
rlx_evidence_begin (Evidence *evidence, double sensitivity, const ByteMap *prior)
{
  rlx_tuning_choose (&evidence->tuning, evidence->work.scene, sensitivity);
  evidence->work.prior = prior;
  for (int plane = 0; plane < evidence->work.scene->n_planes; plane++) {
    const Plane *mean = pyramid_finest (&evidence->work.scene->picture, plane);

    for (int y = -ROW_REACH; y < mean->height + ROW_REACH; y++)
      evidence->rows[plane][y + ROW_REACH] = plane_row_clamped (mean, y);
    evidence->work.mean_rows[plane] = evidence->rows[plane] + ROW_REACH;
  }
}

static void
clear_block (const ByteMap *seeds, Band rows, int first, int end)
{
  for (int y = rows.first; y < rows.end && first < end; y++)
    memset (byte_row (seeds, y) + first, 0, (size_t) (end - first));
}

static bool
covers (const int16_t *marked, Span span)
{
  for (int tile = span.first / TILE_WIDTH; tile < span.end / TILE_WIDTH; tile++) {
    if (!marked[tile])
      return false;
  }
  return true;
}

static void
seed_tiles (
    const Evidence *evidence, const SeedWork *work, const Plane *promising, Band rows, bool follows)
{
  const int tile_y = rows.first / TILE_HEIGHT, width = work->scene->width;

  for (Span due = { 0 }; rlx_next_span (&work->scene->due, tile_y, &due);) {
    int done = due.first;

    for (Span span = { .end = done };
         rlx_next_span (promising, tile_y % 2, &span) && span.first < due.end;) {
      clear_block (work->seeds, rows, done, span.first);
      evidence->kernels->seed (
          work, rows, span, follows && covers (plane_row (promising, 1 - tile_y % 2), span));
      done = min_int (span.end, width);
    }
    clear_block (work->seeds, rows, done, due.end);
  }
}

void
rlx_evidence_measure (const Evidence *evidence, const ByteMap *seeds, Band band, int worker)
{
  const Scene *scene = evidence->work.scene;
  const Scratch *scratch = &evidence->scratch[worker];
  SeedWork work = evidence->work;

  work.seeds = seeds;
  work.gains = &scratch->salience.gains;
  work.rings = &scratch->rings;
  while (band.first < band.end && !rlx_any_marked (&scene->due, band.first / TILE_HEIGHT))
    band.first += TILE_HEIGHT;
  if (band.first >= band.end)
    return;

  rlx_salience_begin (&scratch->salience, scene, &evidence->tuning, band);
  for (int y = band.first; y < band.end; y += TILE_HEIGHT) {
    const int tile_y = y / TILE_HEIGHT;

    rlx_salience_judge (&scratch->salience, scene, &evidence->tuning, tile_y,
        plane_row (&scratch->promising, tile_y % 2));
    seed_tiles (evidence, &work, &scratch->promising,
        (Band){ y, min_int (y + TILE_HEIGHT, band.end) }, y > band.first);
  }
}
