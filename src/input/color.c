/* SPDX-License-Identifier: MIT */
#include "input/color.h"

#define MAX_SD_ROWS 576

/* Limited range, in 8-bit values. */
#define LIMITED_BLACK 16
#define LIMITED_LUMA_STEPS 219
#define LIMITED_CHROMA_STEPS 224

static const struct {
  float red, blue;
} luma_weights[] = {
  [RELAX_MATRIX_BT601] = { 0.299f, 0.114f },
  [RELAX_MATRIX_BT709] = { 0.2126f, 0.0722f },
  [RELAX_MATRIX_BT2020] = { 0.2627f, 0.0593f },
};

static bool
is_limited (const RelaxImage *image)
{
  if (image->range == RELAX_RANGE_DEFAULT)
    return rlx_format (image->format)->family == FAMILY_YUV;
  return image->range == RELAX_RANGE_LIMITED;
}

static float
nominal_gain (const RelaxImage *image, int limited_steps)
{
  const int depth = rlx_image_format (image).depth;
  const int steps = is_limited (image) ? limited_steps << (depth - 8) : (1 << depth) - 1;

  return (float) (UNITS_WHITE - UNITS_BLACK) / (float) steps;
}

/* Only YUV has a convention that goes by size. The rest have the luma of JPEG and OpenCV. */
static RelaxMatrix
usual_matrix (const RelaxImage *image)
{
  const bool is_hd =
      rlx_format (image->format)->family == FAMILY_YUV && image->height > MAX_SD_ROWS;

  return is_hd ? RELAX_MATRIX_BT709 : RELAX_MATRIX_BT601;
}

Levels
rlx_nominal_levels (const RelaxImage *image)
{
  const int depth = rlx_image_format (image).depth;
  const int black = is_limited (image) ? LIMITED_BLACK << (depth - 8) : 0;
  Levels levels = { .gain = nominal_gain (image, LIMITED_LUMA_STEPS), .matrix = image->matrix };

  levels.quantum = UNITS_PER_LEVEL;
  levels.offset = UNITS_BLACK - levels.gain * (float) black;
  if (levels.matrix == RELAX_MATRIX_DEFAULT)
    levels.matrix = usual_matrix (image);
  return levels;
}

RelaxImage
rlx_image_crop (const RelaxImage *image, Rect part)
{
  const Format *format = rlx_format (image->format);
  RelaxImage cropped = *image;

  /* The default goes by the height. */
  cropped.matrix = rlx_nominal_levels (image).matrix;
  cropped.width = part.width;
  cropped.height = part.height;
  for (int plane = 0; plane < rlx_format_planes (format); plane++) {
    const PlaneLayout layout = rlx_format_layout (format, plane);

    cropped.data[plane] = image_row (image, plane, part.y >> layout.shift_y) +
                          (part.x >> layout.shift_x) * layout.group_bytes;
  }
  return cropped;
}

float
rlx_chroma_gain (const RelaxImage *image)
{
  return nominal_gain (image, LIMITED_CHROMA_STEPS);
}

void
rlx_rgb_weights (RelaxMatrix matrix, float weights[MAX_PLANES][MAX_PLANES])
{
  const float red = luma_weights[matrix].red, blue = luma_weights[matrix].blue;
  const float luma[MAX_PLANES] = { red, 1 - red - blue, blue };

  for (int c = 0; c < MAX_PLANES; c++) {
    weights[0][c] = luma[c];
    weights[1][c] = ((float) (c == 2) - luma[c]) / (2 * (1 - blue));
    weights[2][c] = ((float) (c == 0) - luma[c]) / (2 * (1 - red));
  }
}

static void
units_to_rgb (RelaxMatrix matrix, const float units[MAX_PLANES], float rgb[MAX_PLANES])
{
  const float red = luma_weights[matrix].red, blue = luma_weights[matrix].blue;
  const float more_red = 2 * (1 - red) * (units[2] - UNITS_NEUTRAL);
  const float more_blue = 2 * (1 - blue) * (units[1] - UNITS_NEUTRAL);

  rgb[0] = units[0] + more_red;
  rgb[1] = units[0] - (red * more_red + blue * more_blue) / (1 - red - blue);
  rgb[2] = units[0] + more_blue;
}

static int
round_sample (float value, int depth)
{
  return (int) (clamp_float (value, 0, (float) ((1 << depth) - 1)) + 0.5f);
}

void
rlx_units_from_rgb (const Levels *levels, const float rgb[MAX_PLANES], float units[MAX_PLANES])
{
  float weights[MAX_PLANES][MAX_PLANES];

  rlx_rgb_weights (levels->matrix, weights);
  for (int p = 0; p < MAX_PLANES; p++) {
    units[p] = p == 0 ? UNITS_BLACK : UNITS_NEUTRAL;
    for (int c = 0; c < MAX_PLANES; c++)
      units[p] += weights[p][c] * (rgb[c] * UNITS_PER_LEVEL);
  }
}

void
rlx_units_from_color (const Levels *levels, uint32_t color, float units[MAX_PLANES])
{
  const float rgb[MAX_PLANES] = { (uint8_t) (color >> 16), (uint8_t) (color >> 8),
    (uint8_t) color };

  rlx_units_from_rgb (levels, rgb, units);
}

uint32_t
rlx_units_to_color (const Levels *levels, const float units[MAX_PLANES])
{
  float rgb[MAX_PLANES];
  uint32_t color = 0;

  units_to_rgb (levels->matrix, units, rgb);
  for (int c = 0; c < MAX_PLANES; c++)
    color = color << 8 | (uint32_t) round_sample ((rgb[c] - UNITS_BLACK) / UNITS_PER_LEVEL, 8);
  return color;
}

void
rlx_units_to_samples (const RelaxImage *image, const Levels *levels, const float units[MAX_PLANES],
    int samples[MAX_PLANES])
{
  const Format described = rlx_image_format (image), *format = &described;
  const float neutral = (float) (1 << (format->depth - 1));
  float rgb[MAX_PLANES];

  units_to_rgb (levels->matrix, units, rgb);
  for (int c = 0; c < MAX_PLANES; c++) {
    const float value = format->family == FAMILY_RGB ? rgb[c] : units[c];

    if (c == 0 || format->family == FAMILY_RGB)
      samples[c] = round_sample (levels_to_sample (levels, value), format->depth);
    else
      samples[c] =
          round_sample (neutral + (value - UNITS_NEUTRAL) / rlx_chroma_gain (image), format->depth);
  }
}
