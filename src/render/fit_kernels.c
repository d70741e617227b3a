/* SPDX-License-Identifier: MIT */
#include "render/fit_kernels.h"

#include "base/simd/bytes.h"
#include "base/simd/lanes.h"

#define STEP_SHIFT 7 /* chroma is compared in bytes, of 4/3 of a level */
/* In those steps, summed over Cb and Cr: what passes for the same colour, and the cover that each
 * step beyond it takes away. */
#define SAME_COLOR 4
#define COVER_PER_STEP 3

/* Of each pixel's chroma and its neighbours', so that neither noise nor the blend at a boundary
 * counts as a misfit. */
typedef struct {
  VecU8 least, most;
} Spread;

VECTOR_INLINE VecU8
for_two_pixels (VecI16 units)
{
  return (VecU8) (((VecU16) units >> STEP_SHIFT) * 0x101);
}

VECTOR_INLINE Spread
spread_around (const Plane *chroma, int x, int y)
{
  const int16_t *at = plane_row (chroma, y) + x;
  const VecI16 near[] = { load_i16 (at - 1), load_i16 (at + 1),
    load_i16 (plane_row_clamped (chroma, y - 1) + x),
    load_i16 (plane_row_clamped (chroma, y + 1) + x) };
  VecI16 least = load_i16 (at), most = least;

  UNROLLED
  for (int i = 0; i < 4; i++) {
    least = min_i16 (least, near[i]);
    most = max_i16 (most, near[i]);
  }
  return (Spread){ for_two_pixels (least), for_two_pixels (most) };
}

VECTOR_INLINE VecU8
distance_to (Spread spread, VecU8 mean)
{
  return min_u8 (sub_saturated_u8 (spread.least, mean) | sub_saturated_u8 (mean, spread.most),
      splat_u8 (COVER_INK));
}

static void
cover_fits (
    const Scene *scene, const ByteMap *labels, const Shade *shades, Band rows, const ByteMap *cover)
{
  uint8_t means[2][RELAX_MAX_CLASSES];

  for (int i = 0; i < 2 * RELAX_MAX_CLASSES; i++)
    means[i % 2][i / 2] = (uint8_t) ((int) shades[i / 2].plane[1 + i % 2] >> STEP_SHIFT);
  for (int top = rows.first; top < rows.end; top += 2) {
    for (int x = 0, width = scene->width; x < width; x += LANES_8) {
      const Spread cb = spread_around (pyramid_finest (&scene->picture, 1), x / 2, top / 2),
                   cr = spread_around (pyramid_finest (&scene->picture, 2), x / 2, top / 2);

      for (int y = top; y < min_int (top + 2, rows.end); y++) {
        const VecU8 label = load_u8 (byte_row (labels, y) + x);
        const VecU8 misfit = sub_saturated_u8 (distance_to (cb, lookup_u8 (means[0], label)) +
                                                   distance_to (cr, lookup_u8 (means[1], label)),
            splat_u8 (SAME_COLOR));

        store_u8 (byte_row (cover, y - rows.first) + x,
            sub_saturated_u8 (splat_u8 (COVER_INK), misfit * COVER_PER_STEP));
      }
    }
  }
}

const FitKernels ISA_NAME (rlx_fit_kernels) = { .cover = cover_fits };
