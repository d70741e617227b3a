/* SPDX-License-Identifier: MIT */
#include "input/format.h"

#include "input/source.h"

/* Each takes the plane or the byte at which the components are found. */
#define GREY(bytes) FAMILY_GREY, 8 * (bytes), .component = { { 0, 0, bytes } }
#define PLANAR(depth, bytes, cb, cr) \
  FAMILY_YUV, depth, .component = { { 0, 0, bytes }, { cb, 0, bytes }, { cr, 0, bytes } }
#define SEMI_PLANAR(depth, bytes, cb, cr) \
  FAMILY_YUV, depth,                      \
      .component = { { 0, 0, bytes }, { 1, cb, 2 * (bytes) }, { 1, cr, 2 * (bytes) } }
#define PACKED(y, cb, cr) FAMILY_YUV, 8, .component = { { 0, y, 2 }, { 0, cb, 4 }, { 0, cr, 4 } }
#define RGB(bytes, r, g, b) \
  FAMILY_RGB, 8, .component = { { 0, r, bytes }, { 0, g, bytes }, { 0, b, bytes } }
#define RGBX(r, g, b, x) RGB (4, r, g, b), .fourth = { 0, x, 4 }
#define RGBA(r, g, b, a) RGBX (r, g, b, a), .has_alpha = true
#define CHANNEL(index, bytes)         \
  {                                   \
    0, (index) * (bytes), 4 * (bytes) \
  }
#define UNPACKED(family, bytes, first, second, third, a)                                        \
  family, 8 * (bytes),                                                                          \
      .component = { CHANNEL (first, bytes), CHANNEL (second, bytes), CHANNEL (third, bytes) }, \
      .fourth = CHANNEL (a, bytes), .has_alpha = true, .is_unpacked = true
#define CHROMA_422 .chroma_shift_x = 1, .block_shift_x = 1
#define CHROMA_420 CHROMA_422, .chroma_shift_y = 1, .block_shift_y = 1

static const Format formats[RELAX_FORMAT_COUNT] = {
  [RELAX_FORMAT_GRAY8] = { GREY (1) },
  [RELAX_FORMAT_GRAY16_LE] = { GREY (2) },
  [RELAX_FORMAT_GRAY16_BE] = { GREY (2), .big_endian = true },
  [RELAX_FORMAT_I420] = { PLANAR (8, 1, 1, 2), CHROMA_420 },
  [RELAX_FORMAT_YV12] = { PLANAR (8, 1, 2, 1), CHROMA_420 },
  [RELAX_FORMAT_NV12] = { SEMI_PLANAR (8, 1, 0, 1), CHROMA_420 },
  [RELAX_FORMAT_NV21] = { SEMI_PLANAR (8, 1, 1, 0), CHROMA_420 },
  [RELAX_FORMAT_NV16] = { SEMI_PLANAR (8, 1, 0, 1), CHROMA_422 },
  [RELAX_FORMAT_Y42B] = { PLANAR (8, 1, 1, 2), CHROMA_422 },
  [RELAX_FORMAT_Y444] = { PLANAR (8, 1, 1, 2) },
  [RELAX_FORMAT_YUY2] = { PACKED (0, 1, 3), CHROMA_422 },
  [RELAX_FORMAT_UYVY] = { PACKED (1, 0, 2), CHROMA_422 },
  [RELAX_FORMAT_YVYU] = { PACKED (0, 3, 1), CHROMA_422 },
  [RELAX_FORMAT_P010_10LE] = { SEMI_PLANAR (10, 2, 0, 2), CHROMA_420, .low_bits = 6 },
  [RELAX_FORMAT_I420_10LE] = { PLANAR (10, 2, 1, 2), CHROMA_420 },
  [RELAX_FORMAT_RGB] = { RGB (3, 0, 1, 2) },
  [RELAX_FORMAT_BGR] = { RGB (3, 2, 1, 0) },
  [RELAX_FORMAT_RGBX] = { RGBX (0, 1, 2, 3) },
  [RELAX_FORMAT_BGRX] = { RGBX (2, 1, 0, 3) },
  [RELAX_FORMAT_XRGB] = { RGBX (1, 2, 3, 0) },
  [RELAX_FORMAT_XBGR] = { RGBX (3, 2, 1, 0) },
  [RELAX_FORMAT_RGBA] = { RGBA (0, 1, 2, 3) },
  [RELAX_FORMAT_BGRA] = { RGBA (2, 1, 0, 3) },
  [RELAX_FORMAT_ARGB] = { RGBA (1, 2, 3, 0) },
  [RELAX_FORMAT_ABGR] = { RGBA (3, 2, 1, 0) },
  [RELAX_FORMAT_I422_10LE] = { PLANAR (10, 2, 1, 2), CHROMA_422 },
  [RELAX_FORMAT_VUYA] = { UNPACKED (FAMILY_YUV, 1, 2, 1, 0, 3) },
  [RELAX_FORMAT_AYUV] = { UNPACKED (FAMILY_YUV, 1, 1, 2, 3, 0) },
  [RELAX_FORMAT_AYUV64] = { UNPACKED (FAMILY_YUV, 2, 1, 2, 3, 0) },
  [RELAX_FORMAT_ARGB64] = { UNPACKED (FAMILY_RGB, 2, 1, 2, 3, 0) },
};

const Format *
rlx_format (RelaxFormat format)
{
  return &formats[format];
}

Format
rlx_image_format (const RelaxImage *image)
{
  Format format = formats[image->format];

  if (format.is_unpacked) {
    format.low_bits = image->origin.depth ? format.depth - image->origin.depth : 0;
    format.depth -= format.low_bits;
    format.block_shift_x = image->origin.chroma_shift_x;
    format.block_shift_y = image->origin.chroma_shift_y;
  }
  return format;
}

bool
rlx_images_are_coded_alike (const RelaxImage *a, const RelaxImage *b)
{
  return a->format == b->format && a->range == b->range && a->matrix == b->matrix &&
         rlx_image_format (a).depth == rlx_image_format (b).depth;
}

bool
rlx_format_has_color (RelaxFormat format)
{
  return formats[format].family != FAMILY_GREY;
}

int
rlx_format_planes (const Format *format)
{
  return 1 + max_int (format->component[1].plane, format->component[2].plane);
}

PlaneLayout
rlx_format_layout (const Format *format, int plane)
{
  for (int c = format_components (format) - 1; c > 0; c--) {
    if (format->component[c].plane == plane)
      return (
          PlaneLayout){ format->component[c].step, format->chroma_shift_x, format->chroma_shift_y };
  }
  return (PlaneLayout){ .group_bytes = format->component[0].step };
}

static bool
plane_is_valid (const RelaxImage *image, int plane)
{
  /* Keeps the offset of every row within ptrdiff_t. */
  const ptrdiff_t longest = PTRDIFF_MAX / RELAX_MAX_SIZE;
  const PlaneLayout layout = rlx_format_layout (&formats[image->format], plane);
  const int row_bytes = layout_groups (layout, image->width) * layout.group_bytes;
  const ptrdiff_t stride = image->stride[plane];

  return image->data[plane] && (stride >= row_bytes || stride <= -row_bytes) && stride <= longest &&
         stride >= -longest;
}

static bool
origin_is_valid (const RelaxOrigin *origin, const Format *format)
{
  const unsigned most_shift = format->family == FAMILY_YUV ? MAX_CHROMA_SHIFT : 0;

  return (origin->depth == 0 || (origin->depth >= 8 && origin->depth <= format->depth)) &&
         (unsigned) origin->chroma_shift_x <= most_shift &&
         (unsigned) origin->chroma_shift_y <= most_shift;
}

RelaxStatus
rlx_image_check (const RelaxImage *image)
{
  if (!image || (unsigned) image->format >= RELAX_FORMAT_COUNT ||
      (unsigned) image->range > RELAX_RANGE_LIMITED ||
      (unsigned) image->matrix > RELAX_MATRIX_BT2020 || image->width < 1 || image->height < 1)
    return RELAX_ERROR_ARGUMENT;
  if (image->width > RELAX_MAX_SIZE || image->height > RELAX_MAX_SIZE)
    return RELAX_ERROR_TOO_LARGE;
  if (formats[image->format].is_unpacked &&
      !origin_is_valid (&image->origin, &formats[image->format]))
    return RELAX_ERROR_ARGUMENT;

  for (int plane = 0; plane < rlx_format_planes (&formats[image->format]); plane++) {
    if (!plane_is_valid (image, plane))
      return RELAX_ERROR_ARGUMENT;
  }
  return RELAX_OK;
}
