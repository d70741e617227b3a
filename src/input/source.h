/* SPDX-License-Identifier: MIT */
/* Reads the caller's image, in any format, as rows of working units. */
#pragma once

#include <relax/relax.h>

#include "base/plane.h"
#include "base/simd/isa.h"

/* units = offset + gain * sample, for intensity in the input's own sample values. */
typedef struct {
  float gain, offset;
  float quantum; /* units: a level, or one code of 16-bit input whose narrow range is stretched */
  RelaxMatrix matrix; /* never the default */
} Levels;

/* A change of brightness: after = offset + gain * before, in working units. */
typedef struct {
  float gain, offset;
} Exposure;

static inline Exposure
levels_change (const Levels *from, const Levels *to)
{
  return (Exposure){ to->gain / from->gain, to->offset - from->offset * to->gain / from->gain };
}

typedef struct Source Source;

RelaxStatus rlx_image_check (const RelaxImage *image);
bool rlx_format_has_color (RelaxFormat format);

/* Full-range 0xRRGGBB to and from luma, Cb and Cr in working units. */
void rlx_units_from_color (const Levels *levels, uint32_t color, float units[MAX_PLANES]);
uint32_t rlx_units_to_color (const Levels *levels, const float units[MAX_PLANES]);

Source *rlx_source_new (Arena *arena, int width, int workers, Isa isa);

/* Drops the range and the bars found in earlier frames. */
void rlx_source_forget (Source *source);

/* Turns to the stream's next image. Finds the black bars and, for GRAY16, the window of values to
 * spread over the working range. Both hold steady from frame to frame. */
void rlx_source_open (Source *source, const RelaxImage *image, Levels *levels, Rect *picture);

/* `count` samples from (x, y), all inside the image, with x even. Writes no more than that. */
void rlx_source_read_luma (
    const Source *source, int worker, int x, int y, int count, int16_t *luma);

/* The same, in the coordinates of a plane of half the size, rounded up. */
void rlx_source_read_chroma (
    const Source *source, int x, int y, int count, int16_t *cb, int16_t *cr);
