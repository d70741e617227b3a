/* SPDX-License-Identifier: MIT */
#include "scene/intake.h"

#include <stdlib.h>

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

  const Source *source;
  const Pyramid *frame;
};

Intake *
rlx_intake_new (Arena *arena, const Compute *compute, const Source *source, const Pyramid *frame)
{
  Intake *intake = rlx_arena_alloc (arena, 1, sizeof *intake);

  if (intake)
    *intake = (Intake){
      .compute = compute,
      .kernels = ISA_KERNELS (rlx_picture_kernels, compute->isa),
      .rings = rlx_plane_new (
          arena, frame->at[SCALE_FULL][0].width, ROWS_APART * compute->workers.capacity),
      .frames_to_search = rlx_arena_alloc (arena, (size_t) frame->at[SCALE_SIXTEENTH][0].height, 1),
      .source = source,
      .frame = frame,
    };
  return intake;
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
read_ring_row (const Intake *intake, int worker, int y)
{
  const Plane *luma = &intake->frame->at[SCALE_FULL][0];
  int16_t *row = ring_row (intake, worker, y);

  if (y < 0 || y >= luma->height)
    return;
  rlx_source_read_luma (intake->source, worker, 0, y, luma->width, row);
  row[-1] = row[min_int (1, luma->width - 1)];
  row[luma->width] = row[max_int (luma->width - 2, 0)];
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

/* Returns whether there were stuck pixels. */
static bool
read_and_mend (const Intake *intake, int worker, Band rows, float quantum)
{
  const Plane *luma = &intake->frame->at[SCALE_FULL][0];
  bool found = false;
  int16_t least_jump;

  read_ring_row (intake, worker, rows.first - 1);
  read_ring_row (intake, worker, rows.first);
  least_jump = least_stuck_jump (ring_row (intake, worker, rows.first), luma->width, quantum);
  for (int y = rows.first; y < rows.end; y++) {
    const int16_t *const around[3] = { ring_row (intake, worker, y - 1),
      ring_row (intake, worker, y), ring_row (intake, worker, y + 1) };

    read_ring_row (intake, worker, y + 1);
    found |= intake->kernels->mend (around, luma->width, least_jump, plane_row (luma, y));
  }
  return found;
}

static void
read_luma (Intake *intake, const Scene *scene, int tile_y, int worker)
{
  const Plane *luma = &intake->frame->at[SCALE_FULL][0];
  const Band rows = plane_band (luma, TILE_HEIGHT, tile_y);
  uint8_t *wait = &intake->frames_to_search[tile_y];

  if (!scene->fresh && *wait > 0) {
    --*wait;
    for (int y = rows.first; y < rows.end; y++)
      rlx_source_read_luma (intake->source, worker, 0, y, luma->width, plane_row (luma, y));
  } else if (read_and_mend (intake, worker, rows, scene->levels.quantum)) {
    *wait = 0;
  } else {
    /* The rows take turns from the start. */
    *wait = scene->fresh ? (uint8_t) (tile_y % SEARCH_INTERVAL) : SEARCH_INTERVAL - 1;
  }
  for (int y = rows.first; y < rows.end; y++)
    intake->kernels->extend (plane_row (luma, y), luma->width);
}

static void
read_chroma (const Intake *intake, int tile_y)
{
  const Plane *cb = &intake->frame->at[SCALE_HALF][1], *cr = &intake->frame->at[SCALE_HALF][2];
  const Band rows = plane_band (cb, TILE_HEIGHT / 2, tile_y);

  for (int y = rows.first; y < rows.end; y++) {
    rlx_source_read_chroma (intake->source, 0, y, cb->width, plane_row (cb, y), plane_row (cr, y));
    intake->kernels->extend (plane_row (cb, y), cb->width);
    intake->kernels->extend (plane_row (cr, y), cr->width);
  }
}

void
rlx_intake_read (Intake *intake, const Scene *scene, int tile_y, int worker)
{
  read_luma (intake, scene, tile_y, worker);
  if (intake->frame->n_planes > 1)
    read_chroma (intake, tile_y);
  for (int plane = 0; plane < intake->frame->n_planes; plane++)
    rlx_pyramid_reduce (intake->frame, intake->compute->isa, plane, tile_y);
}
