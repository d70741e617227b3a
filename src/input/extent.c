/* SPDX-License-Identifier: MIT */
#include "input/extent.h"

#include <math.h>
#include <string.h>

#include "input/format.h"

#define ZONES 16 /* either way */
#define ROWS_PER_ZONE 2
#define PHASE_STRIDE 7        /* visits every phase, each far from the one before */
#define RUN 4                 /* pixels side by side that make an object; fewer may be stuck */
#define MIN_SENSOR_WHITE 1023 /* the top code of a 10-bit sensor */
#define MAX_CAPTION_SHARE 4   /* one zone in this many; more are the scene's own black or white */
#define BIAS 32768            /* SSE2 compares only signed words */

typedef struct {
  Extent extent;
  bool black, clipped; /* touches black; touches black or white */
} Zone;

typedef struct {
  int columns, rows;
  Zone zone[ZONES][ZONES];
} Zones;

static inline int16_t
lesser (int16_t a, int16_t b)
{
  return a < b ? a : b;
}

static inline int16_t
greater (int16_t a, int16_t b)
{
  return a > b ? a : b;
}

/* Returns whether any word has two different bytes. */
static bool
read_biased (const RelaxImage *image, int y, int16_t *restrict codes)
{
  const uint8_t *row = image_row (image, 0, image_field_row (image, y));
  const bool big_endian = rlx_format (image->format)->big_endian;
  const int width = image->width;
  uint16_t differences = 0;

  for (int x = 0; x < width; x++) {
    uint16_t word;

    memcpy (&word, row + x * sizeof word, sizeof word);
    const uint16_t swapped = (uint16_t) (word << 8 | word >> 8);

    differences |= word ^ swapped;
    codes[x] = (int16_t) ((big_endian ? swapped : word) ^ BIAS);
  }
  /* Runs that start near the end go on with earlier pixels, since repeats could be stuck ones. */
  for (int i = 0; i < RUN - 1; i++)
    codes[width + i] = codes[max_int (0, width - RUN + i)];
  return differences != 0;
}

static void
survey_runs (const int16_t *codes, int count, Extent *extent)
{
  int16_t low = INT16_MAX, high = INT16_MIN;
  uint32_t steps = 0;

  for (int x = 0; x < count; x++) {
    const int16_t *run = codes + x;
    const int16_t least = lesser (run[0], run[1]), most = greater (run[0], run[1]);

    low = lesser (low, greater (most, greater (run[2], run[3])));
    high = greater (high, lesser (least, lesser (run[2], run[3])));
    steps += (uint16_t) (most - least);
  }
  extent->low = min_int (extent->low, low + BIAS);
  extent->high = max_int (extent->high, high + BIAS);
  extent->grain += (int) (steps / (uint32_t) (count * ROWS_PER_ZONE));
}

static bool
survey_zones (const RelaxImage *image, int phase, int16_t *codes, Zones *zones)
{
  const int lines = zones->rows * ROWS_PER_ZONE;
  const int shift = (phase * PHASE_STRIDE + EXTENT_PHASES / 2) % EXTENT_PHASES;
  bool deep = false;

  for (int line = 0; line < lines; line++) {
    deep |= read_biased (
        image, (line * EXTENT_PHASES + shift) * image->height / (lines * EXTENT_PHASES), codes);
    for (int i = 0; i < zones->columns; i++) {
      const int first = i * image->width / zones->columns,
                end = (i + 1) * image->width / zones->columns;
      Extent *extent = &zones->zone[line / ROWS_PER_ZONE][i].extent;

      if (line % ROWS_PER_ZONE == 0)
        *extent = (Extent){ .low = UINT16_MAX };
      survey_runs (codes + first, end - first, extent);
    }
  }
  return deep;
}

/* Bars and captions are drawn at the very ends of the range, or of the sensor's. */
static void
mark_clipped (Zones *zones, const Levels *nominal)
{
  const long black = lrintf ((UNITS_BLACK - nominal->offset) / nominal->gain);
  const long white = lrintf ((UNITS_WHITE - nominal->offset) / nominal->gain);

  for (int y = 0; y < zones->rows; y++) {
    for (int x = 0; x < zones->columns; x++) {
      Zone *zone = &zones->zone[y][x];
      const int low = zone->extent.low, high = zone->extent.high;
      const bool all_ones = high >= MIN_SENSOR_WHITE && (high & (high + 1)) == 0;

      zone->black = low == 0 || low == black;
      zone->clipped = zone->black || high == white || all_ones;
    }
  }
}

typedef struct {
  int black, clipped;
} Tally;

static Tally
tally (const Zones *zones, Rect area)
{
  Tally sum = { 0 };

  for (int y = max_int (area.y, 0); y < min_int (area.y + area.height, zones->rows); y++) {
    for (int x = max_int (area.x, 0); x < min_int (area.x + area.width, zones->columns); x++) {
      sum.black += zones->zone[y][x].black;
      sum.clipped += zones->zone[y][x].clipped;
    }
  }
  return sum;
}

static Rect
strip_bars (const Zones *zones)
{
  const int columns = zones->columns, rows = zones->rows;
  int left = 0, right = columns, top = 0, bottom = rows;

  while (left < right && tally (zones, (Rect){ left, 0, 1, rows }).black == rows)
    left++;
  while (left < right && tally (zones, (Rect){ right - 1, 0, 1, rows }).black == rows)
    right--;
  while (top < bottom && tally (zones, (Rect){ 0, top, columns, 1 }).black == columns)
    top++;
  while (top < bottom && tally (zones, (Rect){ 0, bottom - 1, columns, 1 }).black == columns)
    bottom--;
  return (Rect){ left, top, right - left, bottom - top };
}

/* Returns false if no zone counted. A caption's soft edges may reach the zones beside it. */
static bool
merge (const Zones *zones, Rect area, bool avoid_clipped, Extent *extent)
{
  bool any = false;

  *extent = (Extent){ UINT16_MAX, 0, UINT16_MAX };
  for (int y = area.y; y < area.y + area.height; y++) {
    for (int x = area.x; x < area.x + area.width; x++) {
      const Extent *part = &zones->zone[y][x].extent;

      if (avoid_clipped && tally (zones, (Rect){ x - 1, y - 1, 3, 3 }).clipped > 0)
        continue;
      /* Low passes high where the texture is finer than a run. */
      extent->low = min_int (extent->low, min_int (part->low, part->high));
      extent->high = max_int (extent->high, max_int (part->low, part->high));
      extent->grain = min_int (extent->grain, part->grain);
      any = true;
    }
  }
  return any;
}

bool
rlx_extent_survey (
    const RelaxImage *image, const Levels *nominal, int phase, int16_t *spare, Extent *extent)
{
  Zones zones = { .columns = clamp_int (image->width / (2 * RUN), 1, ZONES),
    .rows = min_int (image->height, ZONES) };

  if (!survey_zones (image, phase, spare, &zones))
    return false;
  mark_clipped (&zones, nominal);

  const Rect picture = strip_bars (&zones);
  const bool few_clipped =
      tally (&zones, picture).clipped * MAX_CAPTION_SHARE <= picture.width * picture.height;

  if (!few_clipped || !merge (&zones, picture, true, extent))
    merge (&zones, (Rect){ 0, 0, zones.columns, zones.rows }, false, extent);
  return true;
}
