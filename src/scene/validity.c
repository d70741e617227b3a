/* SPDX-License-Identifier: MIT */
#include "scene/validity.h"

#include <stdlib.h>

#define BLACK_TOLERANCE 6  /* quanta; covers a codec's noise */
#define FRAMES_TO_DEEPEN 8 /* a passing shadow is not a bar */
#define PROBES 16          /* each way, of what the black surrounds */
#define MOST 0.6f
#define NEARLY_ALL 0.85f
#define TELEMETRY_ROWS 2 /* of cells, at the top and at the bottom */

/* The invalid cells at the two ends of a row. */
typedef struct {
  int depth[2];
} Margins;

struct ValidityFinder {
  const Scene *scene;
  int *spanned; /* in each row, the cells that are not black or lie between such */
  Plane spare;
  Margins *found, *held;
  int *frames_deeper;
  Band *shown;
};

/* What a lattice of cells within the margins shows. */
typedef struct {
  int count, lit, varied;
  int lowest, highest; /* away from the rows that may hold telemetry */
} Interior;

ValidityFinder *
rlx_validity_finder_new (Arena *arena, Scene *scene)
{
  const Plane *cells = &scene->validity;
  ValidityFinder *finder = rlx_arena_alloc (arena, 1, sizeof *finder);

  if (finder) {
    finder->scene = scene;
    finder->spanned = rlx_arena_alloc (arena, (size_t) cells->height, sizeof (int));
    finder->spare = rlx_plane_new (arena, scene->width, 1);
    finder->found = rlx_arena_alloc (arena, (size_t) cells->height, sizeof (Margins));
    finder->held = rlx_arena_alloc (arena, (size_t) cells->height, sizeof (Margins));
    finder->frames_deeper = rlx_arena_alloc (arena, (size_t) cells->height, sizeof (int));
    scene->shown = finder->shown = rlx_arena_alloc (arena, (size_t) cells->height, sizeof (Band));
  }
  return finder;
}

static Margins
black_margins (const int16_t *row, int width, int black)
{
  int left = 0, right = 0;

  while (left < width && row[left] <= black)
    left++;
  while (left + right < width && row[width - 1 - right] <= black)
    right++;
  return (Margins){ { left, right } };
}

static int
cells_between (Margins margins, int width)
{
  return width - margins.depth[0] - margins.depth[1];
}

static int
black_of (const Scene *scene)
{
  return UNITS_BLACK + (int) (BLACK_TOLERANCE * scene->levels.quantum);
}

/* Cells see through noise, and pixels find the cells that are only partly black. */
void
rlx_validity_look (ValidityFinder *finder, int cell_y, const int16_t *cells,
    const int16_t *const pixels[CELL_SIZE])
{
  const Scene *scene = finder->scene;
  const int black = black_of (scene), n_cells = scene->validity.width;
  Margins margins = black_margins (cells, n_cells, black);

  finder->spanned[cell_y] = cells_between (margins, n_cells);
  for (int row = 0; row < CELL_SIZE && cells_between (margins, n_cells) > 0; row += CELL_SIZE - 1) {
    const Margins exact = black_margins (pixels[row], scene->width, black);

    margins.depth[0] = max_int (margins.depth[0], divide_up (exact.depth[0], CELL_SIZE));
    if (exact.depth[1] > 0)
      margins.depth[1] =
          max_int (margins.depth[1], n_cells - (scene->width - exact.depth[1]) / CELL_SIZE);
  }
  finder->found[cell_y] =
      cells_between (margins, n_cells) > 0 ? margins : (Margins){ { n_cells, 0 } };
}

/* Of the cells between the margins. Empty if there are none. */
static Rect
box_around (const Margins *margins, const Plane *cells)
{
  int left = cells->width, right = cells->width, top = cells->height, end = 0;

  for (int y = 0; y < cells->height; y++) {
    if (cells_between (margins[y], cells->width) > 0) {
      left = min_int (left, margins[y].depth[0]);
      right = min_int (right, margins[y].depth[1]);
      top = min_int (top, y);
      end = y + 1;
    }
  }
  return end ? (Rect){ left, top, cells->width - left - right, end - top } : (Rect){ 0 };
}

/* Black rows cut the frame into runs. Beside one that holds nearly all, the rest are subtitles. */
static void
drop_subtitles (Margins *margins, const Plane *cells)
{
  Band largest = { 0 };
  int most = 0, total = 0;

  for (int y = 0, first = 0, area = 0; y < cells->height; y++) {
    const int span = cells_between (margins[y], cells->width);

    area = span > 0 ? area + span : 0;
    first = span > 0 ? first : y + 1;
    total += span;
    if (area > most) {
      most = area;
      largest = (Band){ first, y + 1 };
    }
  }
  for (int y = 0; (float) most >= NEARLY_ALL * (float) total && y < cells->height; y++) {
    if (y < largest.first || y >= largest.end)
      margins[y] = (Margins){ { cells->width, 0 } };
  }
}

/* The black corners within the box are a surround's if they mirror each other, as a lens's or a
 * mask's do. Otherwise they are dark things in the scene. */
static void
keep_only_regular_corners (Margins *margins, Rect box, int width)
{
  const Margins straight = { { box.x, width - box.x - box.width } };
  int corners = 0, mirrored = 0;

  for (int y = 0; y < box.height; y++) {
    const Margins *row = &margins[box.y + y], *opposite = &margins[box.y + box.height - 1 - y];
    int least = box.width;

    for (int side = 0; side < 2; side++)
      least =
          min_int (least, min_int (row->depth[side], opposite->depth[side]) - straight.depth[side]);
    corners += box.width - cells_between (*row, width);
    mirrored += 2 * max_int (least, 0);
  }
  for (int y = 0; (float) mirrored < MOST * (float) corners && y < box.height; y++)
    margins[box.y + y] = straight;
}

static Interior
probe_interior (const Plane *cells, const Margins *margins, Rect box, int black)
{
  Interior interior = { .lowest = UNITS_MAX };

  for (int row = 0; row < PROBES; row++) {
    const int y = box.y + (2 * row + 1) * box.height / (2 * PROBES);
    const int span = cells_between (margins[y], cells->width);

    for (int column = 0; column < PROBES && span > 0; column++) {
      const int16_t *cell =
          plane_row (cells, y) + margins[y].depth[0] + (2 * column + 1) * span / (2 * PROBES);

      interior.count++;
      interior.lit += *cell > black;
      interior.varied += *cell != cell[1];
      if (y >= TELEMETRY_ROWS && y < cells->height - TELEMETRY_ROWS) {
        interior.lowest = min_int (interior.lowest, *cell);
        interior.highest = max_int (interior.highest, *cell);
      }
    }
  }
  return interior;
}

/* A framed picture is mostly lit and varied, as footage is, and fills half the frame or nearly all
 * of it one way. It holds most of the `spanned` cells, which are not black or lie between such.
 * Otherwise the black is the background of an object, or a colour in a drawing. */
static bool
is_framed_picture (
    const Interior *interior, const Margins *margins, Rect box, const Plane *cells, int spanned)
{
  const float across = (float) box.width / (float) cells->width;
  const float down = (float) box.height / (float) cells->height;
  int area = 0;

  for (int y = 0; y < cells->height; y++)
    area += cells_between (margins[y], cells->width);
  return interior->count > 0 && (float) area >= MOST * (float) spanned &&
         (float) min_int (interior->lit, 2 * interior->varied) >= MOST * (float) interior->count &&
         (2 * area >= cells->width * cells->height || max_float (across, down) >= NEARLY_ALL);
}

static void
draw_row (const ValidityFinder *finder, const Scene *scene, int y)
{
  const Plane *validity = &scene->validity;
  const Margins margins = finder->held[y];
  const int16_t *inside = plane_row (&scene->roi.cells, y);
  int16_t *row = plane_row (validity, y);

  for (int x = 0; x < validity->width; x++)
    row[x] = x >= margins.depth[0] && x < validity->width - margins.depth[1] ? inside[x] : 0;
  rlx_row_extend (row, validity->width);
  finder->shown[y] = (Band){ margins.depth[0] * CELL_SIZE,
    min_int ((validity->width - margins.depth[1]) * CELL_SIZE, scene->width) };
}

/* Margins shrink at once, and grow only when they have been deeper for a while. */
static bool
hold_margins (ValidityFinder *finder, int y, bool at_once)
{
  const Margins found = finder->found[y], before = finder->held[y];
  const bool deeper = found.depth[0] > before.depth[0] || found.depth[1] > before.depth[1];
  Margins *held = &finder->held[y];

  finder->frames_deeper[y] = deeper && !at_once ? finder->frames_deeper[y] + 1 : 0;
  at_once |= finder->frames_deeper[y] >= FRAMES_TO_DEEPEN;
  for (int side = 0; side < 2; side++)
    held->depth[side] =
        at_once ? found.depth[side] : min_int (found.depth[side], held->depth[side]);
  return held->depth[0] != before.depth[0] || held->depth[1] != before.depth[1];
}

/* Cameras write numbers into the first or last rows. They lie as far outside the scene's values as
 * those reach; a real thing that does so is seen a few pixels further in. */
static void
mark_telemetry (
    const ValidityFinder *finder, const Frame *frame, int cell_y, const Interior *interior)
{
  const Scene *scene = finder->scene;
  const int reach = max_int (
      interior->highest - interior->lowest, (int) (BLACK_TOLERANCE * scene->levels.quantum));
  const int low = interior->lowest - reach, high = interior->highest + reach;
  /* What lies beyond a stretched range has been squeezed towards it, so each pixel counts. */
  const int least = scene->levels.is_stretched ? UNITS_BLACK : 0,
            most = scene->levels.is_stretched ? UNITS_WHITE : UNITS_MAX;
  int16_t *valid = plane_row (&scene->validity, cell_y);

  for (int y = 0; y < CELL_SIZE && interior->lowest <= interior->highest; y++) {
    const int16_t *row = frame_row (frame, 0, cell_y * CELL_SIZE + y, finder->spare.data);

    for (int x = 0, width = scene->validity.width; x < width; x++, row += CELL_SIZE) {
      const int mean = (row[0] + row[1] + row[2] + row[3]) / CELL_SIZE;
      bool is_usual = (mean >= low) & (mean <= high);

      for (int i = 0; i < CELL_SIZE; i++)
        is_usual &= (row[i] >= least) & (row[i] <= most);
      valid[x] &= (int16_t) -is_usual;
    }
  }
  rlx_row_extend (valid, scene->validity.width);
}

/* Black around a window in the middle of the frame is part of the scene. */
static bool
reaches_a_side (const Roi *roi)
{
  return roi->window.x == 0 || roi->window.y == 0 ||
         roi->window.x + roi->window.width == roi->frame.width ||
         roi->window.y + roi->window.height == roi->frame.height;
}

void
rlx_validity_follow (ValidityFinder *finder, const Frame *frame, Scene *scene)
{
  const Plane *cells = &frame->pyramid.at[SCALE_CELL][0];
  const int black = black_of (scene);
  const Rect whole = { 0, 0, cells->width, cells->height };
  Interior interior;
  Rect box;
  int spanned = 0;

  for (int y = 0; y < cells->height; y++)
    spanned += finder->spanned[y];
  drop_subtitles (finder->found, cells);
  box = box_around (finder->found, cells);
  keep_only_regular_corners (finder->found, box, cells->width);
  interior = probe_interior (cells, finder->found, box, black);
  if (!reaches_a_side (&scene->roi) ||
      !is_framed_picture (&interior, finder->found, box, cells, spanned)) {
    for (int y = 0; y < cells->height; y++)
      finder->found[y] = (Margins){ 0 };
    interior = probe_interior (cells, finder->found, whole, black);
  }

  for (int y = 0; y < cells->height; y++) {
    const int frame_y = scene->roi.window.y / CELL_SIZE + y;
    const bool is_outer =
        frame_y < TELEMETRY_ROWS ||
        frame_y >= divide_up (scene->roi.frame.height, CELL_SIZE) - TELEMETRY_ROWS;

    if (hold_margins (finder, y, scene->fresh) || scene->fresh || is_outer)
      draw_row (finder, scene, y);
    if (is_outer && cells->height >= PROBES)
      mark_telemetry (finder, frame, y, &interior);
  }
  box = box_around (finder->held, cells);
  scene->bounds = (Rect){ box.x * CELL_SIZE, box.y * CELL_SIZE,
    min_int (box.width * CELL_SIZE, scene->width - box.x * CELL_SIZE),
    min_int (box.height * CELL_SIZE, scene->height - box.y * CELL_SIZE) };
}
