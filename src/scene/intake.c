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
/* Some blink, so rows that had one are searched in each of this many frames. */
#define WATCHED_FRAMES 255

#define RING_ROWS 3

/* In frames. */
typedef struct {
  uint8_t wait, watched;
} Search;

struct Intake {
  const Compute *compute;
  const PictureKernels *kernels;
  Search *searches; /* for each row of tiles */
  Plane rings;      /* RING_ROWS rows of intensity for each worker, and CELL_SIZE to spare */

  Mirror luma_mirror, chroma_mirror;

  const Scene *scene;
  const Frame *frame;
  ValidityFinder *validity;
};

Intake *
rlx_intake_new (Arena *arena, const Compute *compute, const Scene *scene, const Frame *frame,
    ValidityFinder *validity, bool interlaced)
{
  const Pyramid *pyramid = &frame->pyramid;
  Intake *intake = rlx_arena_alloc (arena, 1, sizeof *intake);

  if (!intake)
    return NULL;
  *intake = (Intake){
    .compute = compute,
    .kernels = ISA_KERNELS (rlx_picture_kernels, compute->isa),
    .rings = rlx_plane_new (arena, scene->width, ROWS_APART * compute->workers.capacity),
    .searches = rlx_arena_alloc (arena, (size_t) scene->due.height, sizeof (Search)),
    .scene = scene,
    .frame = frame,
    .validity = validity,
  };
  if (scene->roi.is_whole || arena->failed)
    return intake;
  intake->luma_mirror =
      rlx_mirror_new (arena, &scene->roi, pyramid_finest (pyramid, 0), SCALE_FULL, interlaced);
  if (scene->n_planes > 1)
    intake->chroma_mirror =
        rlx_mirror_new (arena, &scene->roi, pyramid_finest (pyramid, 1), SCALE_HALF, interlaced);
  rlx_pyramid_fill (pyramid, UNITS_OUTSIDE);
  rlx_plane_fill (&frame->last_cells, (Band){ 0, frame->last_cells.height }, UNITS_OUTSIDE);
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
      rlx_source_read_luma (intake->frame->source, worker, even, y, band->end - even, row + even);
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
  const int last = intake->scene->height - 1;
  const int mirrored = y < 0 ? min_int (1, last) : y > last ? max_int (last - 1, 0) : y;

  return plane_row (&intake->rings, ROWS_APART * worker + mirrored % RING_ROWS);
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

static Plane
spare_rows (const Intake *intake, int worker)
{
  return (Plane){ plane_row (&intake->rings, ROWS_APART * worker + RING_ROWS), intake->rings.stride,
    intake->rings.width, CELL_SIZE };
}

/* Returns whether there were stuck pixels. */
static bool
read_and_mend (const Intake *intake, int worker, int tile_y, bool keeps)
{
  const Plane *luma = &intake->frame->pyramid.at[SCALE_FULL][0];
  const Band rows = plane_band (luma, TILE_HEIGHT, tile_y);
  const BandList spans = row_bands (&intake->scene->roi.spans, tile_y);
  int16_t least_jump = UNITS_MAX;
  bool found = false;

  read_ring_row (intake, worker, tile_y, rows.first - 1);
  read_ring_row (intake, worker, tile_y, rows.first);
  for (int y = rows.first; y < rows.end; y++) {
    int16_t *mended = keeps ? plane_row (luma, y) : spare_rows (intake, worker).data;

    read_ring_row (intake, worker, tile_y, y + 1);
    if (least_jump == UNITS_MAX)
      least_jump = least_jump_in (intake, worker, y);
    for (const Band *span = spans.first; span < spans.end; span++) {
      const int16_t *const around[3] = { ring_row (intake, worker, y - 1) + span->first,
        ring_row (intake, worker, y) + span->first,
        ring_row (intake, worker, y + 1) + span->first };

      found |=
          intake->kernels->mend (around, span->end - span->first, least_jump, mended + span->first);
    }
  }
  return found;
}

static void
read_luma (Intake *intake, int tile_y, int worker)
{
  const Scene *scene = intake->scene;
  const Plane *luma = &intake->frame->pyramid.at[SCALE_FULL][0];
  const Band rows = plane_band (luma, TILE_HEIGHT, tile_y);
  Search *search = &intake->searches[tile_y];
  bool *is_kept = &intake->frame->keeps_luma[tile_y];
  const bool must_keep = frame_must_keep (intake->frame, &scene->roi, 0);
  /* Where there were stuck pixels in the last frame, there will be again. */
  const bool keeps = must_keep || *is_kept;

  *is_kept = must_keep;
  if (!scene->fresh && search->wait > 0) {
    search->wait--;
    for (int y = rows.first; y < rows.end && must_keep; y++)
      read_luma_row (intake, worker, tile_y, y, plane_row (luma, y));
  } else if (read_and_mend (intake, worker, tile_y, keeps)) {
    if (!keeps)
      read_and_mend (intake, worker, tile_y, true);
    *is_kept = true;
    *search = (Search){ .watched = WATCHED_FRAMES };
  } else if (scene->fresh) {
    /* The rows take turns from the start. */
    *search = (Search){ .wait = (uint8_t) (tile_y % SEARCH_INTERVAL) };
  } else if (search->watched > 0) {
    search->watched--;
  } else {
    search->wait = SEARCH_INTERVAL - 1;
  }
}

static void
read_chroma (const Intake *intake, int tile_y)
{
  const Roi *roi = &intake->scene->roi;
  const Plane *cb = &intake->frame->pyramid.at[SCALE_HALF][1],
              *cr = &intake->frame->pyramid.at[SCALE_HALF][2];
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
        rlx_source_read_chroma (intake->frame->source, x, y, divide_up (band->end, 2) - x,
            plane_row (cb, y) + x, plane_row (cr, y) + x);
    }
  }
}

void
rlx_intake_read (Intake *intake, int tile_y, int worker)
{
  read_luma (intake, tile_y, worker);
  if (intake->scene->n_planes > 1 && intake->frame->keeps_chroma)
    read_chroma (intake, tile_y);
}

static void
make_cells (const Intake *intake, int cell_y, BandList spans, int worker)
{
  const Plane spare = spare_rows (intake, worker);
  int16_t *cells = plane_row (&intake->frame->pyramid.at[SCALE_CELL][0], cell_y);
  const int16_t *rows[CELL_SIZE];

  plane_prefetch (&intake->frame->pyramid.at[SCALE_CELL][0], (Band){ cell_y + 1, cell_y + 2 });
  frame_cell_rows (intake->frame, cell_y, &spare, rows);
  for (const Band *span = spans.first; span < spans.end; span++)
    intake->kernels->quarter (rows, cells_under (*span), cells);
  rlx_validity_look (intake->validity, cell_y, cells, rows);
  for (int plane = 1; plane < intake->scene->n_planes; plane++) {
    for (int row = 0; row < 2; row++)
      rows[row] = frame_row (intake->frame, plane, 2 * cell_y + row, plane_row (&spare, row));
    for (const Band *span = spans.first; span < spans.end; span++) {
      const Band own = cells_under (*span);

      intake->kernels->halve (rows[0] + 2 * own.first, rows[1] + 2 * own.first, own.end - own.first,
          plane_row (&intake->frame->pyramid.at[SCALE_CELL][plane], cell_y) + own.first);
    }
  }
}

void
rlx_intake_finish (const Intake *intake, int tile_y, int worker)
{
  const Scene *scene = intake->scene;
  const Pyramid *pyramid = &intake->frame->pyramid;
  const BandList spans = row_bands (&scene->roi.spans, tile_y);
  const Band cells = plane_band (&scene->sigma, TILE_CELLS_Y, tile_y);

  for (int plane = 0; plane < scene->n_planes; plane++) {
    const Plane *finest = pyramid_finest (pyramid, plane);

    if (!scene->roi.is_whole)
      rlx_mirror_fill (plane ? &intake->chroma_mirror : &intake->luma_mirror, finest, tile_y);
    if (frame_keeps (intake->frame, plane, tile_y))
      intake->kernels->extend_rows (
          finest, plane_band (finest, TILE_HEIGHT >> finest_scale (plane), tile_y));
  }
  for (int cell_y = cells.first; cell_y < cells.end; cell_y++)
    make_cells (intake, cell_y, spans, worker);
  for (int plane = 0; plane < scene->n_planes; plane++)
    rlx_pyramid_reduce (pyramid, intake->compute->isa, plane, SCALE_CELL, tile_y, spans);
}
