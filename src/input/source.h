/* SPDX-License-Identifier: MIT */
/* Reads the caller's image, in any format, as rows of working units. */
#pragma once

#include <relax/relax.h>

#include "base/row_bands.h"
#include "base/simd/isa.h"
#include "input/levels.h"

typedef struct Source Source;

RelaxStatus rlx_image_check (const RelaxImage *image);
bool rlx_format_has_color (RelaxFormat format);

/* The same memory. The part must start on a whole block of chroma, in both fields. */
RelaxImage rlx_image_crop (const RelaxImage *image, Rect part);

/* Whether a sample value means the same in both. */
bool rlx_images_are_coded_alike (const RelaxImage *a, const RelaxImage *b);

/* Full-range 0xRRGGBB to and from luma, Cb and Cr in working units. */
void rlx_units_from_color (const Levels *levels, uint32_t color, float units[MAX_PLANES]);
uint32_t rlx_units_to_color (const Levels *levels, const float units[MAX_PLANES]);

Source *rlx_source_new (Arena *arena, int width, int workers, Isa isa);

/* Drops the window found in earlier frames. */
void rlx_source_forget (Source *source);

/* Turns to the stream's next image. For GRAY16, finds the window of codes to spread over the
 * working range, which holds steady from frame to frame and includes those that are `named`.
 * Unless `inside` is NULL, only those pixels count. */
void rlx_source_open (Source *source, const RelaxImage *image, const RowBands *inside,
    CodeRange named, Levels *levels);

/* `count` samples from (x, y), all inside the image, with x even. Writes no more than that. */
void rlx_source_read_luma (
    const Source *source, int worker, int x, int y, int count, int16_t *luma);

/* The same, in the coordinates of a plane of half the size, rounded up. */
void rlx_source_read_chroma (
    const Source *source, int x, int y, int count, int16_t *cb, int16_t *cr);

/* Whether a plane is stored as it is read, a byte for each sample, which needs no scratch. */
bool rlx_source_is_plain (const Source *source, int plane);
void rlx_source_read_plain (
    const Source *source, int plane, int x, int y, int count, int16_t *samples);
