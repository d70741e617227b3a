/* SPDX-License-Identifier: MIT */
/* What programs built against another release rely on. To change a size or an offset here is to
 * change the soname in src/meson.build. */
#include <relax/relax.h>

#define HAS_SIZE(Type, bytes) \
  _Static_assert(sizeof (Type) == (bytes), "a new field must come out of " #Type "'s spare room")
#define IS_AT(Type, field, offset) \
  _Static_assert(offsetof (Type, field) == (offset), "new fields go after " #Type "." #field)

HAS_SIZE (RelaxImage, 136);
HAS_SIZE (RelaxTarget, 144);
HAS_SIZE (RelaxMean, 16);
HAS_SIZE (RelaxSettings, 4096);
HAS_SIZE (RelaxClass, 64);
HAS_SIZE (RelaxStats, 2560);
HAS_SIZE (RelaxPoint, 8);
HAS_SIZE (RelaxRegion, 80);
HAS_SIZE (RelaxContour, 24);

IS_AT (RelaxImage, origin, 76);
IS_AT (RelaxSettings, transfer, 588);
IS_AT (RelaxSettings, background_color, 2808);
IS_AT (RelaxClass, color, 24);
IS_AT (RelaxStats, camera, 2088);
IS_AT (RelaxStats, truncated, 2128);
IS_AT (RelaxRegion, n_points, 64);
IS_AT (RelaxContour, closed, 12);

int
relax_version (void)
{
  return RELAX_VERSION;
}
