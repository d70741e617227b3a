/* SPDX-License-Identifier: MIT */
#include "scene/intake.h"

#include <stdlib.h>

#include "scene/mirror.h"
#include "scene/picture_kernels.h"

/* In quanta. A pixel that is off by less leaves no mark on a result. */
#define LEAST_STUCK_JUMP 32
#define STUCK_STEPS 9 /* times the smaller of two steps between pixels, which makes six sigmas */
#define NOISE_PROBES 48
/* Stuck pixels stay where they are, so rows without any are searched in one frame of this many. */
#define SEARCH_INTERVAL 8

struct Intake {
  const Compute *compute;
  const PictureKernels *kernels;
  uint8_t *frames_to_search; /* for each row of tiles */
  Plane rings;               /* three rows of intensity for each worker */

  Mirror luma_mirror, chroma_mirror;

  const Scene *scene;
  const Source *source;
  const Pyramid *frame;
};

Intake *
rlx_intake_new (Arena *arena, const Compute *compute, const Scene *scene, const Source *source,
    const Pyramid *frame, bool interlaced)
{
  Intake *intake = rlx_arena_alloc (arena, 1, sizeof *intake);

  if (!intake)
    return NULL;
  *intake = (Intake){
    .compute = compute,
    .kernels = ISA_KERNELS (rlx_picture_kernels, compute->isa),
    .rings = rlx_plane_new (
        arena, frame->at[SCALE_FULL][0].width, ROWS_APART * compute->workers.capacity),
    .frames_to_search = rlx_arena_alloc (arena, (size_t) frame->at[SCALE_SIXTEENTH][0].height, 1),
    .scene = scene,
    .source = source,
    .frame = frame,
  };
  if (scene->roi.is_whole || arena->failed)
    return intake;
  intake->luma_mirror =
      rlx_mirror_new (arena, &scene->roi, pyramid_finest (frame, 0), SCALE_FULL, interlaced);
  if (frame->n_planes > 1)
    intake->chroma_mirror =
        rlx_mirror_new (arena, &scene->roi, pyramid_finest (frame, 1), SCALE_HALF, interlaced);
  rlx_pyramid_fill (frame, UNITS_OUTSIDE);
  rlx_pyramid_fill (&scene->picture, UNITS_OUTSIDE);
  return intake;
}

static void
fill_outside (int16_t *row, int first, int end)
{
  for (int x = first; x < end; x++)
    row[x] = UNITS_OUTSIDE;
}

/* Sets the spans of a row of tiles and a pixel on either side, from nothing but what is inside. */
static void
read_luma_row (const Intake *intake, int worker, int tile_y, int y, int16_t *row)
{
  const Roi *roi = &intake->scene->roi;
  const BandList spans = row_bands (&roi->spans, tile_y), inside = row_bands (&roi->inside, y);
  const Band *band = inside.first;

  for (const Band *span = spans.first; span < spans.end; span++) {
    int done = span->first - 1;

    while (band < inside.end && band->end <= span->first)
      band++;
    for (; band < inside.end && band->first < span->end; done = band++->end + 1) {
      const int even = band->first - band->first % 2, last = band->end - 1;

      fill_outside (row, done, band->first);
      rlx_source_read_luma (intake->source, worker, even, y, band->end - even, row + even);
      /* Mirrored, or a stuck pixel at the end would be its own neighbour. */
      row[band->first - 1] = row[min_int (band->first + 1, last)];
      row[band->end] = row[max_int (last - 1, band->first)];
    }
    fill_outside (row, done, span->end + 1);
  }
}

/* Rows beyond the frame are mirrored, or a stuck pixel in the first would be its own neighbour. */
static int16_t *
ring_row (const Intake *intake, int worker, int y)
{
  const int last = intake->frame->at[SCALE_FULL][0].height - 1;
  const int mirrored = y < 0 ? min_int (1, last) : y > last ? max_int (last - 1, 0) : y;

  return plane_row (&intake->rings, ROWS_APART * worker + mirrored % 3);
}

static void
read_ring_row (const Intake *intake, int worker, int tile_y, int y)
{
  if (y >= 0 && y < intake->scene->height)
    read_luma_row (intake, worker, tile_y, y, ring_row (intake, worker, y));
}

/* Noise is not known yet, so a few pixels of a row stand in. The smaller of two keeps edges out. */
static int16_t
least_stuck_jump (const int16_t *row, int width, float quantum)
{
  int sum = 0;

  for (int i = 0; i < NOISE_PROBES; i++) {
    const int16_t *first = row + i * width / (2 * NOISE_PROBES), *second = first + width / 2;

    sum += min_int (abs (first[1] - first[0]), abs (second[1] - second[0]));
  }
  return (int16_t) min_float (
      max_float (LEAST_STUCK_JUMP * quantum, STUCK_STEPS * (float) sum / NOISE_PROBES), UNITS_MAX);
}

/* Of the widest run of a row; no pixel is stuck in a row that has none. */
static int16_t
least_jump_in (const Intake *intake, int worker, int y)
{
  const BandList inside = row_bands (&intake->scene->roi.inside, y);
  Band widest = { 0 };

  for (const Band *band = inside.first; band < inside.end; band++)
    widest = band->end - band->first > widest.end - widest.first ? *band : widest;
  return widest.end == 0 ? UNITS_MAX
                         : least_stuck_jump (ring_row (intake, worker, y) + widest.first,
                               widest.end - widest.first, intake->scene->levels.quantum);
}

/* Returns whether there were stuck pixels. */
static bool
read_and_mend (const Intake *intake, int worker, int tile_y)
{
  const Plane *luma = &intake->frame->at[SCALE_FULL][0];
  const Band rows = plane_band (luma, TILE_HEIGHT, tile_y);
  const BandList spans = row_bands (&intake->scene->roi.spans, tile_y);
  int16_t least_jump = UNITS_MAX;
  bool found = false;

  read_ring_row (intake, worker, tile_y, rows.first - 1);
  read_ring_row (intake, worker, tile_y, rows.first);
  for (int y = rows.first; y < rows.end; y++) {
    read_ring_row (intake, worker, tile_y, y + 1);
    if (least_jump == UNITS_MAX)
      least_jump = least_jump_in (intake, worker, y);
    for (const Band *span = spans.first; span < spans.end; span++) {
      const int16_t *const around[3] = { ring_row (intake, worker, y - 1) + span->first,
        ring_row (intake, worker, y) + span->first,
        ring_row (intake, worker, y + 1) + span->first };

      found |= intake->kernels->mend (
          around, span->end - span->first, least_jump, plane_row (luma, y) + span->first);
    }
  }
  return found;
}

static void
read_luma (Intake *intake, int tile_y, int worker)
{
  const Scene *scene = intake->scene;
  const Plane *luma = &intake->frame->at[SCALE_FULL][0];
  const Band rows = plane_band (luma, TILE_HEIGHT, tile_y);
  uint8_t *wait = &intake->frames_to_search[tile_y];

  if (!scene->fresh && *wait > 0) {
    --*wait;
    for (int y = rows.first; y < rows.end; y++)
      read_luma_row (intake, worker, tile_y, y, plane_row (luma, y));
  } else if (read_and_mend (intake, worker, tile_y)) {
    *wait = 0;
  } else {
    /* The rows take turns from the start. */
    *wait = scene->fresh ? (uint8_t) (tile_y % SEARCH_INTERVAL) : SEARCH_INTERVAL - 1;
  }
}

static void
read_chroma (const Intake *intake, int tile_y)
{
  const Roi *roi = &intake->scene->roi;
  const Plane *cb = &intake->frame->at[SCALE_HALF][1], *cr = &intake->frame->at[SCALE_HALF][2];
  const Band rows = plane_band (cb, TILE_HEIGHT / 2, tile_y);
  const BandList spans = row_bands (&roi->spans, tile_y);

  for (int y = rows.first; y < rows.end; y++) {
    const BandList upper = row_bands (&roi->inside, 2 * y);
    const BandList both = { upper.first,
      row_bands (&roi->inside, min_int (2 * y + 1, roi->window.height - 1)).end };

    for (const Band *span = spans.first; span < spans.end && !roi->is_whole; span++) {
      fill_outside (plane_row (cb, y), span->first / 2, divide_up (span->end, 2));
      fill_outside (plane_row (cr, y), span->first / 2, divide_up (span->end, 2));
    }
    for (const Band *band = both.first; band < both.end; band++) {
      const int x = band->first / 2;
      /* The two rows of pixels mostly have the same runs. */
      const Band *twin = band < upper.end ? upper.end : upper.first + (band - upper.end);

      if (twin >= upper.end || twin->first != band->first || twin->end != band->end)
        rlx_source_read_chroma (intake->source, x, y, divide_up (band->end, 2) - x,
            plane_row (cb, y) + x, plane_row (cr, y) + x);
    }
  }
}

void
rlx_intake_read (Intake *intake, int tile_y, int worker)
{
  read_luma (intake, tile_y, worker);
  if (intake->frame->n_planes > 1)
    read_chroma (intake, tile_y);
}

void
rlx_intake_finish (const Intake *intake, int tile_y)
{
  const Roi *roi = &intake->scene->roi;

  for (int plane = 0; plane < intake->frame->n_planes; plane++) {
    if (!roi->is_whole)
      rlx_mirror_fill (plane ? &intake->chroma_mirror : &intake->luma_mirror,
          pyramid_finest (intake->frame, plane), tile_y);
    rlx_pyramid_reduce (
        intake->frame, intake->compute->isa, plane, tile_y, row_bands (&roi->spans, tile_y));
  }
}
