/* SPDX-License-Identifier: MIT */
/* Wherever two neighbours are on different sides, the picture is read along the line through them.
 * A pixel there belongs to the other side by as much as its value has gone over to that side's. */
#include "render/matte_kernels.h"

#include "base/simd/squares.h"

#define N_TAPS (2 * PURE_FROM)
/* A step of less than this shows no blend that could be trusted. The boundary is then smoothed
 * instead, as if the nearest pixel were a quarter of the other side's. */
#define LEAST_STEP_QUANTA 12
#define LEAST_STEP_SIGMAS 3
/* A label may be a pixel out, but texture may not punch holes behind it. */
#define MOST_LEAK 191
#define MOST_FAR_LEAK 95
#define KEY_TANGENT 19660 /* of the furthest that a hue may be from the key's, in 32768ths */

typedef struct {
  const Scene *scene;
  ByteMap sides, matte; /* by the scene's rows */
  Band rows;
  int16_t least_step;
} Softening;

/* Halved, so that the planes' differences can be added. */
VECTOR_INLINE VecI16
load_pixels (const Scene *scene, int plane, Place at)
{
  const Plane *samples = pyramid_finest (&scene->picture, plane);
  const int16_t *row = plane_row_clamped (samples, at.y >> finest_scale (plane));

  return (plane ? zip_low_i16 (load_i16 (row + (at.x >> 1)), load_i16 (row + ((at.x + 1) >> 1)))
                : load_i16 (row + at.x)) >>
         1;
}

VECTOR_INLINE VecI16
load_bytes (const ByteMap *map, Place at)
{
  return (VecI16) load_widened_u8 (byte_row (map, at.y) + at.x);
}

/* How far the two pixels on either side of a boundary have gone over, and the whole way. */
typedef struct {
  VecI16 gone[2][2], step;
} Profile;

/* `own[side][n]` is set where the side reaches n + 1 pixels beyond its first. */
VECTOR_INLINE void
add_plane (Profile *profile, const VecI16 values[N_TAPS], VecI16 own[2][2])
{
  VecI16 pure[2], falls;

  UNROLLED
  for (int side = 0, out = -1; side < 2; side++, out = 1) {
    const VecI16 *first = values + PURE_FROM - 1 + side;

    pure[side] =
        select_i16 (own[side][1], first[2 * out], select_i16 (own[side][0], first[out], *first));
  }
  falls = (pure[1] - pure[0]) >> 15;
  profile->step = add_saturated_i16 (profile->step, abs_i16 (pure[1] - pure[0]));
  UNROLLED
  for (int i = 0; i < 4; i++) {
    const int side = i / 2, depth = i % 2;
    const VecI16 moved =
        side ? pure[1] - values[PURE_FROM + depth] : values[PURE_FROM - 1 - depth] - pure[0];

    profile->gone[side][depth] =
        add_saturated_i16 (profile->gone[side][depth], (moved ^ falls) - falls);
  }
}

VECTOR_INLINE void
leak (const Softening *work, Place at, VecI16 side, VecI16 amount)
{
  if (at.y >= work->rows.first && at.y < work->rows.end)
    store_narrowed_u8 (byte_row (&work->matte, at.y) + at.x,
        max_i16 (load_bytes (&work->matte, at) ^ side, amount) ^ side);
}

/* For the first `count` pixels from `from` on, and their neighbours one `way`. */
VECTOR_INLINE void
soften (const Softening *work, int n_planes, Place from, Place way, int count)
{
  Place taps[N_TAPS];
  VecI16 sides[N_TAPS], own[2][2], crosses, doubt, per_step;
  VecF32 reciprocals[2];
  Profile profile = { 0 };

#pragma GCC unroll 6
  for (int i = 0; i < N_TAPS; i++) {
    taps[i] = (Place){ from.x + (i + 1 - PURE_FROM) * way.x, from.y + (i + 1 - PURE_FROM) * way.y };
    sides[i] = load_bytes (&work->sides, taps[i]);
  }
  crosses = (sides[PURE_FROM - 1] != sides[PURE_FROM]) &
            ((VecI16){ EACH_LANE_16 (LANE_SAME) } < (int16_t) count);
  UNROLLED
  for (int side = 0, out = -1; side < 2; side++, out = 1) {
    const VecI16 *first = sides + PURE_FROM - 1 + side;

    own[side][0] = first[out] == *first;
    own[side][1] = own[side][0] & (first[2 * out] == *first);
  }
  UNROLLED
  for (int plane = 0; plane < n_planes; plane++) {
    VecI16 values[N_TAPS];

#pragma GCC unroll 6
    for (int i = 0; i < N_TAPS; i++)
      values[i] = load_pixels (work->scene, plane, taps[i]);
    add_plane (&profile, values, own);
  }
  doubt = max_i16 (work->least_step - profile.step, (VecI16){ 0 });
  UNROLLED
  for (int odd = 0; odd < 2; odd++)
    reciprocals[odd] = UINT8_MAX * 32768.0f / half_to_f32 (profile.step + doubt, odd);
  per_step = join_halves_f32 (reciprocals);
  UNROLLED
  for (int side = 0, out = -1; side < 2; side++, out = 1) {
    const int first = PURE_FROM - 1 + side;
    const VecI16 near =
        crosses & min_i16 (splat_i16 (MOST_LEAK),
                      scale_i16 (add_saturated_i16 (profile.gone[side][0], doubt >> 2), per_step));
    const VecI16 far = min_i16 (
        min_i16 (near, splat_i16 (MOST_FAR_LEAK)), scale_i16 (profile.gone[side][1], per_step));

    leak (work, taps[first], sides[first], near);
    leak (work, taps[first + out], sides[first + out], far & own[side][1]);
  }
}

/* Labels count only in the tiles of the roi. */
VECTOR_INLINE bool
is_labelled (const Roi *roi, int x, int y)
{
  return x < roi->window.width && y < roi->window.height &&
         plane_row (&roi->tiles, y / TILE_HEIGHT)[x / TILE_WIDTH];
}

VECTOR_INLINE void
soften_row (const Softening *work, int n_planes, Place way, int y)
{
  const Roi *roi = &work->scene->roi;
  const uint8_t *row = byte_row (&work->sides, y),
                *next = byte_row (&work->sides, y + way.y) + way.x;

  for (int left = 0, width = work->scene->width; left < width; left += LANES_8) {
    uint64_t crossings = mask_bits_8 ((VecI8) (load_u8 (row + left) ^ load_u8 (next + left)));

    for (int x = left; crossings; x += LANES_16, crossings >>= LANES_16) {
      if ((crossings & ((UINT64_C (1) << LANES_16) - 1)) && is_labelled (roi, x, y) &&
          is_labelled (roi, x, y + way.y))
        soften (work, n_planes, (Place){ x, y }, way,
            LANES_16 - (way.x && !is_labelled (roi, x + LANES_16, y)));
    }
  }
}

/* For LANES_8 pixels from x on. Any of their neighbours will do, as chroma blends at a boundary. */
VECTOR_INLINE VecU8
has_key (const Scene *scene, Key key, int x, int y)
{
  static const Place near[] = { { 0, 0 }, { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
  VecI16 found = { 0 };

  for (size_t i = 0; i < sizeof near / sizeof *near && any_i8 ((VecI8) ~found); i++) {
    const VecI16 cb =
        load_i16 (plane_row_clamped (pyramid_finest (&scene->picture, 1), y / 2 + near[i].y) +
                  x / 2 + near[i].x) -
        UNITS_NEUTRAL;
    const VecI16 cr =
        load_i16 (plane_row_clamped (pyramid_finest (&scene->picture, 2), y / 2 + near[i].y) +
                  x / 2 + near[i].x) -
        UNITS_NEUTRAL;
    const VecI16 along = scale_i16 (cb, splat_i16 (key.cb)) + scale_i16 (cr, splat_i16 (key.cr));
    const VecI16 across =
        abs_i16 (scale_i16 (cb, splat_i16 (key.cr)) - scale_i16 (cr, splat_i16 (key.cb)));

    found |=
        (across - key.noise < scale_i16 (along, splat_i16 (KEY_TANGENT))) & (along > key.faintest);
  }
  return (VecU8) found;
}

static void
find_sides (const MatteWork *work, const Softening *softening)
{
  const int width = work->scene->width;
  const Key key = work->key;
  const uint8_t inversion = work->invert ? UINT8_MAX : 0;
  uint8_t table[RELAX_MAX_CLASSES];

  for (int label = 0; label < RELAX_MAX_CLASSES; label++)
    table[label] = work->chosen >> label & 1 ? UINT8_MAX : 0;
  for (int y = softening->rows.first - MATTE_REACH; y < softening->rows.end + MATTE_REACH; y++) {
    const int scene_y = clamp_int (y, 0, work->scene->height - 1);
    const uint8_t *labels = byte_row (&work->labels, scene_y);
    uint8_t *sides = byte_row (&softening->sides, y);

    for (int x = 0; x < width; x += LANES_8) {
      VecU8 chosen = lookup_u8 (table, load_u8 (labels + x));

      if ((key.cb || key.cr) && any_i8 ((VecI8) chosen))
        chosen &= has_key (work->scene, key, x, scene_y);
      store_u8 (sides + x, chosen ^ inversion);
    }
    memset (sides - PURE_FROM, sides[0], PURE_FROM);
    memset (sides + width, sides[width - 1], ROW_ALIGN + PURE_FROM);
    if (y >= softening->rows.first && y < softening->rows.end)
      memcpy (byte_row (&softening->matte, y), sides, (size_t) width);
  }
}

static void
make (const MatteWork *work, Band rows, const ByteMap *matte)
{
  const Scene *scene = work->scene;
  const float least_step = max_float (LEAST_STEP_QUANTA * scene->levels.quantum,
      LEAST_STEP_SIGMAS * rlx_noise_sigma (&scene->noise[0]));
  const Softening softening = {
    .scene = scene,
    .sides = { byte_row (&work->sides, MATTE_REACH - rows.first), work->sides.stride },
    .matte = { byte_row (matte, -rows.first), matte->stride },
    .rows = rows,
    .least_step = (int16_t) clamp_float (least_step / 2, UINT8_MAX + 1, INT16_MAX),
  };

  find_sides (work, &softening);
  for (int y = max_int (rows.first - PURE_FROM + 1, 0); y <= rows.end; y++) {
    const bool is_own = y >= rows.first && y < rows.end;

    if (scene->n_planes == 1)
      soften_row (&softening, 1, (Place){ 0, 1 }, y);
    else
      soften_row (&softening, MAX_PLANES, (Place){ 0, 1 }, y);
    if (is_own && scene->n_planes == 1)
      soften_row (&softening, 1, (Place){ 1, 0 }, y);
    else if (is_own)
      soften_row (&softening, MAX_PLANES, (Place){ 1, 0 }, y);
  }
}

/* Rounds exactly. */
VECTOR_INLINE uint32_t
times_share (uint32_t value, uint32_t share)
{
  return (value * share + UINT8_MAX / 2) / UINT8_MAX;
}

static void
cut (const Format *format, const uint8_t *restrict matte, int count, uint8_t *restrict pixels)
{
  const int shift = 8 * format->fourth.offset;

  if (!format->has_alpha) {
    for (int x = 0; x < count; x++)
      pixels[x] = (uint8_t) ((uint16_t) (pixels[x] * matte[x] + UINT8_MAX / 2) / UINT8_MAX);
  } else if (format_sample_bytes (format) == 1) {
    for (int x = 0; x < count; x++, pixels += sizeof (uint32_t)) {
      uint32_t pixel, alpha;

      memcpy (&pixel, pixels, sizeof pixel);
      alpha = pixel >> shift & UINT8_MAX;
      pixel ^= (alpha ^ times_share (alpha, matte[x])) << shift;
      memcpy (pixels, &pixel, sizeof pixel);
    }
  } else {
    for (int x = 0; x < count; x++, pixels += sizeof (uint64_t)) {
      uint64_t pixel;
      uint32_t alpha;

      memcpy (&pixel, pixels, sizeof pixel);
      alpha = (uint16_t) (pixel >> shift);
      pixel ^= (uint64_t) (alpha ^ times_share (alpha, matte[x])) << shift;
      memcpy (pixels, &pixel, sizeof pixel);
    }
  }
}

const MatteKernels ISA_NAME (rlx_matte_kernels) = { .make = make, .cut = cut };
