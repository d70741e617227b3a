#include "edge/salience.h"

#include "edge/salience_kernels.h"

#define BAND_CELLS (SALIENCE_BAND_ROWS / CELL_SIZE)
#define QUIET_REACH 2 /* cells */

Salience
rlx_salience_new (Arena *arena, const Frame *frame)
{
  const int n_cells = frame->age.width;

  return (Salience){
    .texture = rlx_plane_new (arena, n_cells, 2 * BAND_CELLS),
    .smoothed = rlx_plane_new (arena, n_cells, 2 * BAND_CELLS),
    .border = rlx_plane_new (arena, n_cells, 2),
    .cell_gains = rlx_plane_new (arena, n_cells, 1),
    .gains = rlx_plane_new (arena, frame->width, BAND_CELLS + 2),
    .still = rlx_plane_new (arena, frame->width, BAND_CELLS + 2),
  };
}

static CellRows
cell_rows (const Frame *frame, int cell_y)
{
  CellRows cells = { .n_cells = frame->age.width, .n_planes = frame->n_planes };

  for (int plane = 0; plane < frame->n_planes; plane++) {
    for (int near = 0; near < 3; near++)
      cells.rows[plane][near] = plane_row_clamped (&frame->cells[plane], cell_y + near - 1);
  }
  return cells;
}

static void
ring_rows (const Plane *ring, const Frame *frame, int cell_y, int reach, const int16_t *rows[])
{
  for (int near = -reach; near <= reach; near++)
    rows[near + reach] =
        plane_row_wrapped (ring, clamp_int (cell_y + near, 0, frame->age.height - 1));
}

static Band
widen (const Frame *frame, Band cells, int reach)
{
  return (Band){ max_int (cells.first - reach, 0), min_int (cells.end + reach, frame->age.height) };
}

void
rlx_salience_measure (const Salience *salience, const Frame *frame, const Tuning *tuning, Band band)
{
  const SalienceKernels *kernels = ISA_KERNELS (rlx_salience_kernels, frame->isa);
  const int n_cells = frame->age.width;
  /* Maxima are judged against the rows on either side. */
  const Band own =
      widen (frame, (Band){ band.first / CELL_SIZE, divide_up (band.end, CELL_SIZE) }, 1);
  const Band smoothed = widen (frame, own, QUIET_REACH), textured = widen (frame, smoothed, 1);
  const int16_t *rows[2 * QUIET_REACH + 1];

  for (int x = 0; x < n_cells; x++) {
    plane_row (&salience->border, 0)[x] =
        x == 0 || x >= (frame->width - 3) / CELL_SIZE ? tuning->t2 : 100;
    plane_row (&salience->border, 1)[x] = tuning->t2;
  }
  for (int y = textured.first; y < textured.end; y++) {
    const CellRows cells = cell_rows (frame, y);

    kernels->texture (tuning, &cells, plane_row_wrapped (&salience->texture, y));
    rlx_row_extend (plane_row_wrapped (&salience->texture, y), n_cells);
  }
  for (int y = smoothed.first; y < smoothed.end; y++) {
    ring_rows (&salience->texture, frame, y, 1, rows);
    kernels->smooth (rows, n_cells, plane_row_wrapped (&salience->smoothed, y));
    rlx_row_extend (plane_row_wrapped (&salience->smoothed, y), n_cells);
  }
  for (int y = own.first; y < own.end; y++) {
    const CellRows cells = cell_rows (frame, y);

    ring_rows (&salience->smoothed, frame, y, QUIET_REACH, rows);
    kernels->gains (tuning, &cells, plane_row_wrapped (&salience->texture, y), rows,
        plane_row (&frame->age, y),
        plane_row (&salience->border, y == 0 || y >= (frame->height - 3) / CELL_SIZE),
        salience->cell_gains.data);
    kernels->spread (salience->cell_gains.data, plane_row (&frame->age, y), n_cells,
        plane_row_wrapped (&salience->gains, y), plane_row_wrapped (&salience->still, y));
  }
}
