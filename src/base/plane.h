/* SPDX-License-Identifier: MIT */
/* Working planes, and the scale of the values in them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/simd/isa.h"

/* A level is 1/255 of the way from black to white, in any format. These two leave room in 15 bits
 * for fractions and for the values beyond black and white that limited-range video can hold. */
#define UNITS_PER_LEVEL 96
#define UNITS_BLACK 2048
#define UNITS_WHITE (UNITS_BLACK + 255 * UNITS_PER_LEVEL)
#define UNITS_NEUTRAL (UNITS_BLACK + 128 * UNITS_PER_LEVEL) /* chroma without colour */
#define UNITS_MAX INT16_MAX                                 /* and none is negative */

/* Plane 0 is intensity. Planes 1 and 2 are Cb and Cr, always at half the size both ways. */
#define MAX_PLANES 3

/* Kernels may run on to the next multiple of this many samples, and read as many again on
 * either side of a row. */
#define ROW_ALIGN 64

/* Rows of scratch from one worker's to the next one's. Any nearer, the processor's prefetcher would
 * pull them back and forth between the cores. */
#define ROWS_APART 32

/* For a function that is to be compiled anew for the constants that each caller gives it. */
#define ALWAYS_INLINE static inline __attribute__ ((always_inline))

typedef struct {
  int first, end;
} Band;

typedef struct {
  int x, y, width, height;
} Rect;

typedef struct {
  int16_t *data;
  ptrdiff_t stride; /* in samples */
  int width, height;
} Plane;

static inline int
min_int (int a, int b)
{
  return a < b ? a : b;
}

static inline int
max_int (int a, int b)
{
  return a > b ? a : b;
}

static inline int
clamp_int (int value, int low, int high)
{
  return min_int (max_int (value, low), high);
}

/* Unlike fminf() and fmaxf(), these compile to one instruction. Neither value may be NaN. */
static inline float
min_float (float a, float b)
{
  return a < b ? a : b;
}

static inline float
max_float (float a, float b)
{
  return a > b ? a : b;
}

static inline float
clamp_float (float value, float low, float high)
{
  return value < low ? low : value > high ? high : value;
}

static inline int
divide_up (int value, int divisor)
{
  return (value + divisor - 1) / divisor;
}

static inline int
round_up (int value, int multiple)
{
  return divide_up (value, multiple) * multiple;
}

/* The band and `reach` more rows on either side, of `rows` in all. */
static inline Band
band_widen (Band band, int reach, int rows)
{
  return (Band){ max_int (band.first - reach, 0), min_int (band.end + reach, rows) };
}

/* It ends no later than it starts if they share nothing. */
static inline Band
band_overlap (Band a, Band b)
{
  return (Band){ max_int (a.first, b.first), min_int (a.end, b.end) };
}

static inline Band
band_around (Band a, Band b)
{
  return (Band){ min_int (a.first, b.first), max_int (a.end, b.end) };
}

/* Band `index` of those of `rows` rows that a plane is cut into. */
static inline Band
plane_band (const Plane *plane, int rows, int index)
{
  return (Band){ index * rows, min_int ((index + 1) * rows, plane->height) };
}

static inline int16_t *
plane_row (const Plane *plane, int y)
{
  return plane->data + y * plane->stride;
}

/* The top and bottom rows repeat beyond the plane. */
static inline int16_t *
plane_row_clamped (const Plane *plane, int y)
{
  return plane_row (plane, clamp_int (y, 0, plane->height - 1));
}

/* It cannot fault, so it may run beyond an array. */
ALWAYS_INLINE void
prefetch_bytes (const void *first, ptrdiff_t count)
{
  for (ptrdiff_t at = 0; at < count; at += CACHE_LINE_BYTES)
    __builtin_prefetch ((const void *) ((uintptr_t) first + (uintptr_t) at), 0, 2);
}

/* With their padding. The processor foresees neither short rows nor those that are only written. */
ALWAYS_INLINE void
plane_prefetch (const Plane *plane, Band rows)
{
  const int count = min_int (rows.end, plane->height) - rows.first;

  if (count > 0)
    prefetch_bytes (plane_row (plane, rows.first) - ROW_ALIGN,
        count * plane->stride * (ptrdiff_t) sizeof *plane->data);
}

Plane rlx_plane_new (Arena *arena, int width, int height);

/* Sets a band's rows, with their padding. */
void rlx_plane_fill (const Plane *plane, Band rows, int16_t value);

/* Repeats the first and last samples of a plane's row through its padding. */
void rlx_row_extend (int16_t *row, int width);
