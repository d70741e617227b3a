/* SPDX-License-Identifier: MIT */
#include "scene/intake.h"

#include "scene/picture_kernels.h"

/* In quanta. A pixel that is off by less leaves no mark on a result. */
#define LEAST_STUCK_JUMP 32

struct Intake {
  const Compute *compute;
  const PictureKernels *kernels;
  Plane rings; /* three rows of intensity for each worker */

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

static void
read_luma (const Intake *intake, int worker, int tile_y, bool follows, int16_t least_jump)
{
  const Plane *luma = &intake->frame->at[SCALE_FULL][0];
  const Band rows = plane_band (luma, TILE_HEIGHT, tile_y);

  for (int y = rows.first - 1; !follows && y <= rows.first; y++)
    read_ring_row (intake, worker, y);
  for (int y = rows.first; y < rows.end; y++) {
    const int16_t *const around[3] = { ring_row (intake, worker, y - 1),
      ring_row (intake, worker, y), ring_row (intake, worker, y + 1) };

    read_ring_row (intake, worker, y + 1);
    intake->kernels->mend (around, luma->width, least_jump, plane_row (luma, y));
    intake->kernels->extend (plane_row (luma, y), luma->width);
  }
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
rlx_intake_read (const Intake *intake, float quantum, int tile_y, bool follows, int worker)
{
  read_luma (intake, worker, tile_y, follows, (int16_t) (LEAST_STUCK_JUMP * quantum));
  if (intake->frame->n_planes > 1)
    read_chroma (intake, tile_y);
  for (int plane = 0; plane < intake->frame->n_planes; plane++)
    rlx_pyramid_reduce (intake->frame, intake->compute->isa, plane, tile_y);
}
