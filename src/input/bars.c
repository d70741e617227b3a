/* SPDX-License-Identifier: MIT */
#include "input/bars.h"

#include "input/format.h"

#define PROBES 32                             /* along a row or column */
#define BLACK_TOLERANCE (6 * UNITS_PER_LEVEL) /* covers a codec's noise */
/* A line belongs to the picture if more probes than this are lit. A caption in a bar lights fewer.
 */
#define MAX_LIT_IN_BAR (PROBES * 3 / 8)
/* With fewer changes from pixel to pixel it is a drawing, and black is one of its colours. */
#define MIN_GRAINY_PROBES (PROBES / 4)
#define SEARCH_STEPS 16    /* across the image, before bisecting */
#define JITTER 4           /* pixels by which ringing moves the edge of a bar */
#define FRAMES_TO_DEEPEN 8 /* a passing shadow is not a bar */

typedef struct {
  const RelaxImage *image;
  const Format *format;
  int black; /* the highest sample that counts as black */
} Survey;

static int
brightness (const Survey *survey, int x, int y)
{
  const Format *format = survey->format;
  const uint8_t *row = image_row (survey->image, 0, image_field_row (survey->image, y));
  int value = format_sample (format, row, 0, x);

  for (int c = 1; c < MAX_PLANES && format->family == FAMILY_RGB; c++)
    value = max_int (value, format_sample (format, row, c, x));
  return value;
}

static int
probe_position (int probe, int length)
{
  return (2 * probe + 1) * length / (2 * PROBES);
}

static bool
is_column (Side side)
{
  return side == SIDE_LEFT || side == SIDE_RIGHT;
}

static int
lines_across (const RelaxImage *image, Side side)
{
  return is_column (side) ? image->width : image->height;
}

static bool
is_lit (const Survey *survey, Side side, int depth)
{
  const RelaxImage *image = survey->image;
  const int line = side < SIDE_RIGHT ? depth : lines_across (image, side) - 1 - depth;
  int lit = 0;

  for (int i = 0; i < PROBES; i++) {
    const int x = is_column (side) ? line : probe_position (i, image->width);
    const int y = is_column (side) ? probe_position (i, image->height) : line;

    lit += brightness (survey, x, y) > survey->black;
  }
  return lit > MAX_LIT_IN_BAR;
}

/* The depth of the first lit line, or -1 if there is none short of the middle. */
static int
find_depth (const Survey *survey, Side side)
{
  const int lines = lines_across (survey->image, side), step = divide_up (lines, SEARCH_STEPS);
  int dark = -1, lit = 0;

  for (; !is_lit (survey, side, lit); lit += step) {
    dark = lit;
    if (2 * (lit + step) >= lines)
      return -1;
  }
  while (lit - dark > 1) {
    const int middle = (dark + lit) / 2;

    if (is_lit (survey, side, middle))
      lit = middle;
    else
      dark = middle;
  }
  return lit;
}

static Rect
inside (const RelaxImage *image, const int depth[SIDE_COUNT])
{
  return (Rect){ depth[SIDE_LEFT], depth[SIDE_TOP],
    image->width - depth[SIDE_LEFT] - depth[SIDE_RIGHT],
    image->height - depth[SIDE_TOP] - depth[SIDE_BOTTOM] };
}

static bool
has_grain (const Survey *survey, Rect picture)
{
  const int reach = min_int (JITTER, picture.width - 1);
  int changes = 0;

  for (int i = 0; i < PROBES; i++) {
    const int x = picture.x + probe_position (i, picture.width - reach);
    const int y = picture.y + probe_position (i, picture.height);

    changes += brightness (survey, x, y) != brightness (survey, x + reach, y);
  }
  return changes >= MIN_GRAINY_PROBES;
}

Rect
rlx_bars_follow (Bars *bars, const RelaxImage *image, const Levels *levels)
{
  const Survey survey = { image, rlx_format (image->format),
    (int) ((UNITS_BLACK + BLACK_TOLERANCE - levels->offset) / levels->gain) };
  int found[SIDE_COUNT];
  bool any_lit = false;

  for (Side side = 0; side < SIDE_COUNT; side++) {
    const int depth = find_depth (&survey, side);

    any_lit |= depth >= 0;
    found[side] = depth >= 0 ? depth : bars->depth[side];
  }
  if (!any_lit)
    return (Rect){ 0, 0, image->width, image->height };

  const bool may_deepen = has_grain (&survey, inside (image, found));

  for (Side side = 0; side < SIDE_COUNT; side++) {
    const bool deeper = may_deepen && found[side] > bars->depth[side] + (bars->known ? JITTER : 0);

    bars->frames_deeper[side] = deeper ? bars->frames_deeper[side] + 1 : 0;
    if (found[side] < bars->depth[side] ||
        (deeper && (!bars->known || bars->frames_deeper[side] >= FRAMES_TO_DEEPEN))) {
      bars->depth[side] = found[side];
      bars->frames_deeper[side] = 0;
    }
  }
  bars->known = true;

  const Rect picture = inside (image, bars->depth);

  /* Black that surrounds a picture and outweighs it is the background of an object. */
  if (picture.width < image->width && picture.height < image->height &&
      2 * picture.width * picture.height < image->width * image->height)
    return (Rect){ 0, 0, image->width, image->height };
  return picture;
}
