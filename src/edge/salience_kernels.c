#include "edge/salience_kernels.h"

#include "edge/gradient.h"

VECTOR_INLINE VecI16
weigh_chroma (VecI16 cb, VecI16 cr, const ChromaWeight *weight)
{
  return amplify_i16 (excess_i16 (length_i16 (cb, cr), weight->noise), weight->gain);
}

VECTOR_INLINE VecI16
plane_texture (const int16_t *const rows[3], int i)
{
  const VecI16 centre = load_i16 (rows[1] + i);

  return average_i16 (average_i16 (abs_i16 (load_i16 (rows[1] + i - 1) - centre),
                          abs_i16 (load_i16 (rows[1] + i + 1) - centre)),
      average_i16 (
          abs_i16 (load_i16 (rows[0] + i) - centre), abs_i16 (load_i16 (rows[2] + i) - centre)));
}

static void
texture (const Tuning *tuning, const CellRows *cells, int16_t *out)
{
  for (int i = 0; i < cells->n_cells; i += LANES_16) {
    VecI16 value = plane_texture (cells->rows[0], i);

    if (cells->n_planes > 1)
      value = length_i16 (value, weigh_chroma (plane_texture (cells->rows[1], i),
                                     plane_texture (cells->rows[2], i), &tuning->chroma_texture));
    store_i16 (out + i, value);
  }
}

VECTOR_INLINE VecI16
mean_121 (const int16_t *a, const int16_t *b, const int16_t *c)
{
  return average_i16 (average_i16 (load_i16 (a), load_i16 (c)), load_i16 (b));
}

VECTOR_INLINE VecI16
mean_down (const int16_t *const rows[3], int i)
{
  return mean_121 (rows[0] + i, rows[1] + i, rows[2] + i);
}

static void
smooth (const int16_t *const rows[3], int n_cells, int16_t *smoothed)
{
  for (int i = 0; i < n_cells; i += LANES_16)
    store_i16 (
        smoothed + i, average_i16 (average_i16 (mean_down (rows, i - 1), mean_down (rows, i + 1)),
                          mean_down (rows, i)));
}

/* Sobel's gradient, as a difference from one cell to the next. */
VECTOR_INLINE VecI16
plane_coarse (const int16_t *const rows[3], int i)
{
  const VecI16 across = mean_down (rows, i + 1) - mean_down (rows, i - 1);
  const VecI16 down = mean_121 (rows[2] + i - 1, rows[2] + i, rows[2] + i + 1) -
                      mean_121 (rows[0] + i - 1, rows[0] + i, rows[0] + i + 1);

  return length_i16 (abs_i16 (across) >> 1, abs_i16 (down) >> 1);
}

/* The quietest texture within two cells. An outline has a quiet side; an edge in texture has none.
 */
VECTOR_INLINE VecI16
quietest (const int16_t *const smoothed[5], int i)
{
  VecI16 least = splat_i16 (INT16_MAX);

  for (int row = 0; row < 5; row += 2) {
    for (int column = -2; column <= 2; column += 2)
      least = min_i16 (least, load_i16 (smoothed[row] + i + column));
  }
  return least;
}

VECTOR_INLINE VecF32
half_as_floats (VecI16 values, int odd)
{
  return __builtin_convertvector(odd ? (VecI32) values >> 16 : (VecI32) values & 0xffff, VecF32);
}

VECTOR_INLINE VecI32
gain_for (const Tuning *tuning, VecF32 coarse, VecF32 quiet, VecF32 age, VecF32 border)
{
  const VecF32 variance_left =
      (1 - tuning->temporal_share + tuning->temporal_share / age) * border * 0.01f;
  const VecF32 left = sqrt_f32 (variance_left);
  const VecF32 surroundings =
      max_f32 (quiet - tuning->texture_noise * left, splat_f32 (0)) + tuning->least_texture;
  const VecF32 threshold = max_f32 (tuning->noise_limit * left,
      (tuning->salience * surroundings + tuning->joint_noise * variance_left) / (coarse + 1));
  const float scale = 65536.0f / 4 * tuning->steps_per_threshold;

  return __builtin_convertvector(
      scale / max_f32 (threshold, splat_f32 (scale / UINT16_MAX)), VecI32);
}

static void
gains (const Tuning *tuning, const CellRows *cells, const int16_t *texture_row,
    const int16_t *const smoothed[5], const int16_t *ages, const int16_t *borders, int16_t *out)
{
  for (int i = 0; i < cells->n_cells; i += LANES_16) {
    const VecI16 quiet = quietest (smoothed, i), age = max_i16 (load_i16 (ages + i), splat_i16 (1)),
                 border = load_i16 (borders + i);
    VecI16 coarse = plane_coarse (cells->rows[0], i);
    VecI32 halves[2];

    if (cells->n_planes > 1)
      coarse = length_i16 (coarse, weigh_chroma (plane_coarse (cells->rows[1], i),
                                       plane_coarse (cells->rows[2], i), &tuning->chroma_coarse));
    /* A thin line has no gradient at this scale, but its cell stands out from those around it. */
    coarse = max_i16 (
        coarse, scale_i16 (load_i16 (texture_row + i) - quiet - (int16_t) tuning->texture_noise,
                    splat_i16 (tuning->t1)));
    for (int odd = 0; odd < 2; odd++)
      halves[odd] = gain_for (tuning, half_as_floats (coarse, odd), half_as_floats (quiet, odd),
          half_as_floats (age, odd), half_as_floats (border, odd));
    store_i16 (out + i, (VecI16) ((VecU32) halves[0] | (VecU32) halves[1] << 16));
  }
}

VECTOR_INLINE void
store_fourfold (int16_t *to, VecI16 values)
{
  const VecI16 low = zip_low_i16 (values, values), high = zip_high_i16 (values, values);

  store_i16 (to, zip_low_i16 (low, low));
  store_i16 (to + LANES_16, zip_high_i16 (low, low));
  store_i16 (to + 2 * LANES_16, zip_low_i16 (high, high));
  store_i16 (to + 3 * LANES_16, zip_high_i16 (high, high));
}

static void
spread (const int16_t *cell_gains, const int16_t *age, int n_cells, int16_t *pixel_gains,
    int16_t *still)
{
  for (int i = 0; i < n_cells; i += LANES_16) {
    store_fourfold (pixel_gains + CELL_SIZE * i, load_i16 (cell_gains + i));
    store_fourfold (still + CELL_SIZE * i, load_i16 (age + i) > 1);
  }
}

const SalienceKernels ISA_NAME (rlx_salience_kernels) = {
  .texture = texture, .smooth = smooth, .gains = gains, .spread = spread
};
