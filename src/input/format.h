/* SPDX-License-Identifier: MIT */
/* Where each format keeps its samples. */
#pragma once

#include <relax/relax.h>

#include "base/plane.h"

#define MAX_GROUP_BYTES 8
#define WORD_BITS 16
#define MAX_CHROMA_SHIFT 2

typedef enum {
  FAMILY_GREY,
  FAMILY_YUV,
  FAMILY_RGB,
} Family;

typedef struct {
  int plane;
  int offset; /* bytes into a row */
  int step;   /* bytes from one sample to the next */
} Component;

typedef struct {
  Family family;
  int depth;                       /* bits */
  Component component[MAX_PLANES]; /* Y, Cb and Cr, or R, G and B */
  int chroma_shift_x, chroma_shift_y;
  int low_bits; /* unused, below the sample in its word */
  bool big_endian;
  Component fourth; /* alpha, or an unused byte; a step of 0 if there is neither */
  bool has_alpha;
  bool is_unpacked; /* its images have a RelaxOrigin */
  /* Blocks of pixels have one chroma, whether it is stored once or was repeated by unpacking. */
  int block_shift_x, block_shift_y;
} Format;

/* A plane's rows are runs of equal groups of bytes, each for one pixel or two. */
typedef struct {
  int group_bytes;
  int shift_x, shift_y;
} PlaneLayout;

const Format *rlx_format (RelaxFormat format);
/* The same with what the image says of its origin. */
Format rlx_image_format (const RelaxImage *image);
int rlx_format_planes (const Format *format);
PlaneLayout rlx_format_layout (const Format *format, int plane);

static inline int
format_components (const Format *format)
{
  return format->family == FAMILY_GREY ? 1 : MAX_PLANES;
}

static inline int
format_sample_bytes (const Format *format)
{
  return divide_up (format->depth + format->low_bits, 8);
}

/* Its values are a sensor's counts, of which a picture may use only a few. */
static inline bool
format_is_grey16 (const Format *format)
{
  return format->family == FAMILY_GREY && format->depth == WORD_BITS;
}

static inline int
layout_groups (PlaneLayout layout, int width)
{
  return (width + layout.shift_x) >> layout.shift_x;
}

static inline uint8_t *
image_row (const RelaxImage *image, int plane, int y)
{
  return (uint8_t *) image->data[plane] + y * image->stride[plane];
}

/* The row of blocks that row y belongs to. Each field has blocks of its own, in alternate rows. */
static inline int
format_block_row (const Format *format, bool interlaced, int y)
{
  return interlaced ? (y / 2 >> format->block_shift_y) * 2 + y % 2 : y >> format->block_shift_y;
}

/* The nearest row at or above y that is analysed. */
static inline int
image_field_row (const RelaxImage *image, int y)
{
  return image->interlaced ? y - y % 2 : y;
}
