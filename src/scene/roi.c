/* SPDX-License-Identifier: MIT */
#include "scene/roi.h"

#include <math.h>

#define MOST_BANDS (RELAX_MAX_ROI_POINTS / 2) /* in a row: each takes two sides of a shape */

/* The first pixel whose centre is not before `position`, from 0 to `size`. */
static int
pixel_from (double position, int size)
{
  return (int) ceil (fmin (fmax (position - 0.5, 0), size));
}

static void
insert_in_order (Band *bands, int count, Band band)
{
  for (; count > 0 && bands[count - 1].first > band.first; count--)
    bands[count] = bands[count - 1];
  bands[count] = band;
}

/* Where the sides of a shape cross the middle of row y, from left to right, as the firsts of
 * `crossings`. Returns how many do, which is even. */
static int
cross_shape (const RelaxPoint *points, int n_points, int y, int width, Band *crossings)
{
  const RelaxPoint corners[] = { points[0], { points[1].x, points[0].y }, points[1],
    { points[0].x, points[1].y } };
  const RelaxPoint *polygon = n_points == 2 ? corners : points;
  const int n_sides = n_points == 2 ? 4 : n_points;
  const double middle = y + 0.5;
  int count = 0;

  for (int i = 0; i < n_sides; i++) {
    const RelaxPoint a = polygon[i], b = polygon[(i + 1) % n_sides];
    /* From the top down, so that two shapes that share a side agree on it. */
    const RelaxPoint top = a.y < b.y ? a : b, bottom = a.y < b.y ? b : a;

    if (top.y <= middle && middle < bottom.y) {
      const double x =
          top.x + (middle - top.y) * ((double) bottom.x - top.x) / ((double) bottom.y - top.y);

      insert_in_order (crossings, count++, (Band){ pixel_from (x, width), 0 });
    }
  }
  return count;
}

/* Returns how many runs row y of the frame has. */
static int
draw_row (const RelaxRoi *shapes, int y, int width, Band bands[MOST_BANDS])
{
  const RelaxPoint *points = shapes->points;
  int n_pieces = 0, count = 0;

  if (shapes->n_shapes == 0)
    return bands_append (bands, 0, (Band){ 0, width });
  for (int shape = 0; shape < shapes->n_shapes; points += shapes->n_points[shape++]) {
    Band crossings[RELAX_MAX_ROI_POINTS];
    const int n_crossings = cross_shape (points, shapes->n_points[shape], y, width, crossings);

    for (int i = 0; i + 1 < n_crossings; i += 2) {
      if (crossings[i].first < crossings[i + 1].first)
        insert_in_order (bands, n_pieces++, (Band){ crossings[i].first, crossings[i + 1].first });
    }
  }
  for (int i = 0; i < n_pieces; i++)
    count = bands_append (bands, count, bands[i]);
  return count;
}

/* Sets the area and the rectangles. Returns how many runs there are. */
static int
measure (Roi *roi, const RelaxRoi *shapes)
{
  Band columns = { roi->frame.width, 0 }, rows = { roi->frame.height, 0 };
  int n_bands = 0;

  for (int y = 0; y < roi->frame.height; y++) {
    Band bands[MOST_BANDS];
    const int count = draw_row (shapes, y, roi->frame.width, bands);

    for (int i = 0; i < count; i++) {
      roi->area += bands[i].end - bands[i].first;
      columns = band_around (columns, bands[i]);
      rows = band_around (rows, (Band){ y, y + 1 });
    }
    n_bands += count;
  }
  if (n_bands > 0)
    roi->extent =
        (Rect){ columns.first, rows.first, columns.end - columns.first, rows.end - rows.first };
  else
    columns = rows = (Band){ 0, 1 };

  roi->window.x = columns.first / CELL_SIZE * CELL_SIZE;
  roi->window.y = rows.first / CELL_SIZE * CELL_SIZE;
  roi->window.width = min_int (round_up (columns.end, CELL_SIZE), roi->frame.width) - roi->window.x;
  roi->window.height = min_int (round_up (rows.end, CELL_SIZE), roi->frame.height) - roi->window.y;
  roi->is_whole = roi->area == roi->window.width * roi->window.height;
  return n_bands;
}

static void
mark (const Plane *plane, int y, Band columns, int side)
{
  for (int x = columns.first / side; x < divide_up (columns.end, side); x++)
    plane_row (plane, y)[x] = -1;
}

static void
draw (Roi *roi, const RelaxRoi *shapes)
{
  const Rect *window = &roi->window;
  int n_bands = 0;

  for (int y = 0; y < window->height; y++) {
    Band bands[MOST_BANDS];
    const int count = draw_row (shapes, window->y + y, roi->frame.width, bands);

    for (int i = 0; i < count; i++) {
      const Band columns = { bands[i].first - window->x, bands[i].end - window->x };

      roi->inside.bands[n_bands++] = columns;
      mark (&roi->cells, y / CELL_SIZE, columns, CELL_SIZE);
      mark (&roi->tiles, y / TILE_HEIGHT, columns, TILE_WIDTH);
    }
    roi->inside.starts[y + 1] = n_bands;
  }
}

static void
find_spans (Roi *roi)
{
  const Plane *tiles = &roi->tiles;

  for (int tile_y = 0; tile_y < tiles->height; tile_y++) {
    const Band near = band_widen (
        (Band){ tile_y, tile_y + 1 }, divide_up (ROI_MARGIN, TILE_HEIGHT), tiles->height);
    Band *spans = roi->spans.bands + roi->spans.starts[tile_y];
    int count = 0;

    for (int tile = 0; tile < tiles->width; tile++) {
      const Band columns = band_widen (
          (Band){ tile * TILE_WIDTH, (tile + 1) * TILE_WIDTH }, ROI_MARGIN, roi->window.width);
      bool is_near = false;

      for (int y = near.first; y < near.end; y++)
        is_near |= plane_row (tiles, y)[tile] != 0;
      if (is_near)
        count = bands_append (spans, count,
            (Band){ columns.first / SPAN_WIDTH * SPAN_WIDTH,
                min_int (round_up (columns.end, SPAN_WIDTH), roi->window.width) });
    }
    roi->spans.starts[tile_y + 1] = roi->spans.starts[tile_y] + count;
  }
}

static void
list_cells (Roi *roi, Arena *arena)
{
  const Plane *cells = &roi->cells;
  int count = 0;

  for (int y = 0; y < cells->height; y++) {
    for (int x = 0; x < cells->width; x++)
      count -= plane_row (cells, y)[x];
  }
  if (count == cells->width * cells->height)
    return;
  roi->listed = rlx_arena_alloc (arena, (size_t) count, sizeof (Place));
  for (int y = 0; y < cells->height && roi->listed; y++) {
    for (int x = 0; x < cells->width; x++) {
      if (plane_row (cells, y)[x])
        roi->listed[roi->n_listed++] = (Place){ x, y };
    }
  }
}

static RowBands
row_bands_new (Arena *arena, int n_rows, int n_bands)
{
  Band *bands = rlx_arena_alloc (arena, (size_t) n_bands, sizeof (Band));

  return (RowBands){ bands, rlx_arena_alloc (arena, (size_t) n_rows + 1, sizeof (int)) };
}

Roi
rlx_roi_new (Arena *arena, const RelaxRoi *shapes, int width, int height)
{
  Roi roi = { .frame = { 0, 0, width, height } };
  const int n_bands = measure (&roi, shapes);
  const Rect window = roi.window;

  roi.inside = row_bands_new (arena, window.height, n_bands);
  roi.cells = rlx_plane_new (
      arena, divide_up (window.width, CELL_SIZE), divide_up (window.height, CELL_SIZE));
  roi.tiles = rlx_plane_new (
      arena, divide_up (window.width, TILE_WIDTH), divide_up (window.height, TILE_HEIGHT));
  roi.spans = row_bands_new (
      arena, roi.tiles.height, roi.tiles.height * divide_up (window.width, SPAN_WIDTH));
  if (!arena->failed) {
    draw (&roi, shapes);
    find_spans (&roi);
    list_cells (&roi, arena);
  }
  return roi;
}

bool
rlx_rois_are_equal (const RelaxRoi *a, const RelaxRoi *b)
{
  int n_points = 0;

  if (a->n_shapes != b->n_shapes)
    return false;
  for (int shape = 0; shape < a->n_shapes; shape++) {
    if (a->n_points[shape] != b->n_points[shape])
      return false;
    n_points += a->n_points[shape];
  }
  for (int i = 0; i < n_points; i++) {
    if (a->points[i].x != b->points[i].x || a->points[i].y != b->points[i].y)
      return false;
  }
  return true;
}
