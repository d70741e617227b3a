/* SPDX-License-Identifier: MIT */
#include "input/extent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "input/format.h"

#define SURVEYED_ROWS 32
#define PROBES_PER_ROW 32
#define PHASE_STRIDE 7        /* visits every phase, each far from the one before */
#define RUN 4                 /* pixels side by side that make an object; fewer may be stuck */
#define MIN_SENSOR_WHITE 1023 /* the top code of a 10-bit sensor */
/* The body of the scene is all but one part in this many at each end. */
#define OUTLYING_PART 20
/* How far the rest may widen it, if that is more than its own span. With headroom on both sides
 * this leaves six units to a code, which the running mean needs for a thermal camera's noise. */
#define OUTLIER_REACH 1300
#define BIAS 32768 /* SSE2 compares only signed words */

typedef struct {
  int16_t lowest, highest; /* of any run, biased */
  int count;
  uint16_t codes[SURVEYED_ROWS * PROBES_PER_ROW], steps[SURVEYED_ROWS * PROBES_PER_ROW];
} Probes;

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
read_biased (const RelaxImage *image, int y, Band columns, int16_t *restrict codes)
{
  const uint8_t *row = image_row (image, 0, y) + columns.first * sizeof (uint16_t);
  const bool big_endian = rlx_format (image->format)->big_endian;
  const int width = columns.end - columns.first;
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

/* The first row from y on, and round again, that is analysed and has pixels inside. */
static int
row_inside (const RelaxImage *image, const RowBands *inside, int y)
{
  for (int i = 0; inside && i < image->height; i++) {
    const int row = image_field_row (image, (y + i) % image->height);

    if (inside->starts[row] < inside->starts[row + 1])
      return row;
  }
  return image_field_row (image, y);
}

static void
survey_runs (const int16_t *codes, int count, Probes *probes)
{
  int16_t low = probes->lowest, high = probes->highest;

  for (int x = 0; x < count; x++) {
    const int16_t *run = codes + x;

    low = lesser (low, greater (greater (run[0], run[1]), greater (run[2], run[3])));
    high = greater (high, lesser (lesser (run[0], run[1]), lesser (run[2], run[3])));
  }
  probes->lowest = low;
  probes->highest = high;
}

/* Bars and captions are drawn at the very ends of the range, or of the sensor's. */
static bool
is_at_an_end (int code, CodeRange ends)
{
  return code == 0 || code == ends.low || code == ends.high ||
         (code >= MIN_SENSOR_WHITE && (code & (code + 1)) == 0);
}

static void
probe_row (const int16_t *codes, int width, CodeRange ends, Probes *probes)
{
  for (int i = 0; i < PROBES_PER_ROW; i++) {
    const int16_t *at = codes + (2 * i + 1) * width / (2 * PROBES_PER_ROW);

    probes->codes[probes->count] = (uint16_t) (at[0] + BIAS);
    probes->steps[probes->count] = (uint16_t) abs (at[1] - at[0]);
    probes->count += !is_at_an_end (at[0] + BIAS, ends);
  }
}

/* The value with `rank` others below it. */
static int
select_code (const uint16_t *values, int count, int rank)
{
  uint16_t found = 0;

  for (int bit = BIAS; bit; bit >>= 1) {
    const uint16_t trial = (uint16_t) (found | bit);
    uint16_t below = 0;

    for (int i = 0; i < count; i++)
      below += values[i] < trial;
    found = below <= rank ? trial : found;
  }
  return found;
}

bool
rlx_extent_survey (const RelaxImage *image, const RowBands *inside, const Levels *nominal,
    int phase, int16_t *spare, Extent *extent)
{
  const CodeRange ends = { (int) lrintf (levels_to_sample (nominal, UNITS_BLACK)),
    (int) lrintf (levels_to_sample (nominal, UNITS_WHITE)) };
  const int shift = (phase * PHASE_STRIDE + EXTENT_PHASES / 2) % EXTENT_PHASES;
  Probes probes = { .lowest = INT16_MAX, .highest = INT16_MIN };
  bool deep = false;

  for (int row = 0; row < SURVEYED_ROWS; row++) {
    const int y = row_inside (image, inside,
        (row * EXTENT_PHASES + shift) * image->height / (SURVEYED_ROWS * EXTENT_PHASES));
    const Band whole = { 0, image->width };
    const BandList bands = inside && inside->starts[y] < inside->starts[y + 1]
                               ? row_bands (inside, y)
                               : (BandList){ &whole, &whole + 1 };
    int width = 0;

    for (const Band *band = bands.first; band < bands.end; band++) {
      deep |= read_biased (image, y, *band, spare + width);
      width += band->end - band->first;
    }
    survey_runs (spare, width, &probes);
    probe_row (spare, width, ends, &probes);
  }
  /* The lowest passes the highest where all texture is finer than a run. */
  *extent = (Extent){ .codes = { lesser (probes.lowest, probes.highest) + BIAS,
                          greater (probes.lowest, probes.highest) + BIAS } };
  if (probes.count > 0) {
    const int outliers = probes.count / OUTLYING_PART;
    const int low = select_code (probes.codes, probes.count, outliers);
    const int high = select_code (probes.codes, probes.count, probes.count - 1 - outliers);
    const int reach = max_int (high - low, OUTLIER_REACH);

    extent->codes.low = clamp_int (extent->codes.low, low - reach, low);
    extent->codes.high = clamp_int (extent->codes.high, high, high + reach);
    extent->grain = select_code (probes.steps, probes.count, probes.count / 2);
  }
  return deep;
}
