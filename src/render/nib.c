/* SPDX-License-Identifier: MIT */
#include "render/nib.h"

#include <math.h>

#define UNSEEN_NOTCH 0.1f /* pixels deep */

void
rlx_nib_cut (Nib *nib, float width)
{
  const float radius = width / 2, rim = radius + 0.5f;
  uint8_t (*row)[NIB_STRIDE] = nib->rows;

  if (width == nib->width)
    return;
  nib->width = width;
  nib->reach = (int) ceilf (rim);
  nib->fills_diagonals = rim - sqrtf (rim * rim - 0.5f) > UNSEEN_NOTCH;
  for (int phase = 0; phase < NIB_PHASES * NIB_PHASES; phase++) {
    const Place eighths = { phase % NIB_PHASES, phase / NIB_PHASES };

    for (int y = 1 - nib->reach; y <= nib->reach; y++, row++) {
      for (int i = 0; i < NIB_STRIDE; i++) {
        const float across =
            (float) (i - NIB_ALIGN + 1 - nib->reach) - (float) eighths.x / NIB_PHASES;
        const float down = (float) y - (float) eighths.y / NIB_PHASES;

        (*row)[i] =
            (uint8_t) (COVER_INK * clamp_float (rim - sqrtf (across * across + down * down), 0, 1) +
                       0.5f);
      }
    }
  }
}
