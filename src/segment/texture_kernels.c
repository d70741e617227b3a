/* SPDX-License-Identifier: MIT */
#include "segment/texture_kernels.h"

#include "base/simd/lanes.h"

VECTOR_INLINE VecI16
detail_at (const int16_t *const rows[3], int x)
{
  const VecI16 across = average_i16 (load_i16 (rows[1] + x - 1), load_i16 (rows[1] + x + 1));
  const VecI16 down = average_i16 (load_i16 (rows[0] + x), load_i16 (rows[2] + x));

  return abs_i16 (load_i16 (rows[1] + x) - average_i16 (across, down));
}

static void
measure_detail (const Plane *fine, int y, int width, int16_t *detail)
{
  const int16_t *rows[5];

  for (int i = 0; i < 5; i++)
    rows[i] = plane_row_clamped (fine, 4 * y + i - 1);
  for (int x = 0; x < width; x += LANES_16) {
    VecI16 parts[4];

    UNROLLED
    for (int i = 0; i < 4; i++) {
      const int at = 4 * x + i * LANES_16;

      parts[i] = average_i16 (detail_at (rows, at), detail_at (rows + 2, at));
    }
    store_i16 (
        detail + x, pair_means (pair_means (parts[0], parts[1]), pair_means (parts[2], parts[3])));
  }
}

const TextureKernels ISA_NAME (rlx_texture_kernels) = {
  .measure_detail = measure_detail,
};
